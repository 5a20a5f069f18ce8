// The words that steer a passage search. None is a word of any one game.
import type { PassageKind } from '../passages.ts';
import { extractTerms } from '../../common/words.ts';

/** Words that select the kinds of passage. */
export interface IntentRule {
  words: string;
  kinds: Partial<Record<PassageKind, number>>;
  /** Affects only the ranking. */
  isWeak?: boolean;
  /** Replaces the other intents: "nearly dead" is not about dying. */
  isExclusive?: boolean;
  /** A passage of another kind that has this word answers too. */
  relatedWord?: string;
}

export const INTENT_RULES: IntentRule[] = [
  {
    words: `where whereabouts location locate place spot site position coordinates direction area region part
      side corner nearest closest near nearby zone section patch cluster pile heap stack deposit coords`,
    kinds: { collected: 0.5, found: 0.5, hurt: 0.4, died: 0.4, crafted: 0.2, event: 0.1 },
    isWeak: true,
  },
  {
    words: `find found see saw seen spotted notice discover look search seek encounter across grow lie lies lying spawn appear sit located stumble bump observe
      sighting exist stand hunt`,
    kinds: { found: 1, collected: 1, hurt: 0.5, died: 0.5 },
  },
  {
    words: `collect gather pick harvest obtain acquire grab fetch stock restock source supply resource forage loot`,
    kinds: { collected: 1, found: 0.8, crafted: 0.5, recipe: 0.5 },
  },
  {
    words: 'get got gotten need want',
    kinds: { collected: 0.3, found: 0.3, crafted: 0.3, recipe: 0.3 },
    isWeak: true,
  },
  {
    words: `craft make made build built recipe ingredient material create assemble construct produce
      manufacture component require combine together fashion`,
    kinds: { crafted: 1, recipe: 0.9 },
  },
  {
    words: 'use useful purpose benefit effect advantage',
    kinds: { recipe: 0.5, strategy: 0.3, crafted: 0.3 },
    isWeak: true,
  },
  { words: 'station', kinds: { crafted: 0.5, recipe: 0.5 }, relatedWord: 'station' },
  {
    words: `hurt damage harm harmful hurtful injure injury wound hit attack pain painful burn burnt sting stung bite
      bitten scratch prick drain suffer fall fell fallen`,
    kinds: { hurt: 1, died: 0.8 },
  },
  {
    words: `danger dangerous hazard hazardous threat risk risky avoid beware careful caution unsafe safe trap
      peril watch clear away afraid fear worry`,
    kinds: { died: 1, hurt: 0.95 },
    relatedWord: 'hazard',
  },
  {
    words: 'die died dying death dead deadly kill killer deadliest fatal lethal perish slain demise life',
    kinds: { died: 1.2, hurt: 0.4 },
  },
  { words: 'health hp hitpoints', kinds: { hurt: 0.5, healed: 0.5, survived: 0.5, died: 0.4 } },
  {
    words: `low weak critical critically badly nearly almost barely survive survival alive save escape
      emergency brink`,
    kinds: { survived: 1.2, healed: 1.2, died: 1.15 },
    isExclusive: true,
  },
  { words: 'heal recover restore regain regenerate cure', kinds: { healed: 1.2 } },
  {
    words: `fail failure error mistake wrong refuse reject problem trouble unable cant cannot couldnt wont
      wouldnt unsuccessful blocked stuck`,
    kinds: { failed: 1.5, lesson: 0.3 },
  },
  {
    words: 'lesson learn learnt takeaway teach taught conclusion outcome result end finish',
    kinds: { lesson: 1, strategy: 0.5 },
  },
  {
    words: 'strategy tactic plan approach advice advise tip improve better recommend habit route order',
    kinds: { strategy: 1, lesson: 0.9, best: 0.8 },
  },
  {
    words: 'win won victory succeed success successful goal objective complete beat achieve',
    kinds: { best: 0.8, lesson: 0.6, strategy: 0.5 },
    relatedWord: 'success',
  },
  { words: 'score points', kinds: { best: 0.8, lesson: 0.7 } },
  { words: 'best high highest record top fastest quickest maximum', kinds: { best: 0.5 }, isWeak: true },
  {
    words: 'work',
    kinds: { strategy: 0.5, best: 0.5, lesson: 0.4, failed: 0.4, crafted: 0.4 },
    isWeak: true,
  },
  {
    words: 'happen event occur summary summarize recap',
    kinds: {
      event: 0.5,
      lesson: 0.5,
      died: 0.4,
      hurt: 0.3,
      crafted: 0.3,
      failed: 0.3,
      collected: 0.2,
      found: 0.1,
    },
    isWeak: true,
  },
];

export const ARTICLES = new Set('a an the some any my our that this those these no more'.split(' '));
export const PREPOSITIONS = new Set('of in at on and or to for from with by near into'.split(' '));
/** What follows one of these is a verb. */
export const VERB_PREDECESSORS = new Set('i we you to who what ever never not please it me that'.split(' '));

/** Words that say nothing of what is asked about. */
export const STOP_WORDS = new Set(
  `${[...ARTICLES, ...VERB_PREDECESSORS].join(' ')}
  able about above after again against agent ago ahead all along already also always am among amount and
  another anyone anything anywhere are around as ask at attempt available back bad be became because become
  been before began begin behind being below beside between beyond big bit both bring but by came can carry
  case cause certain chance check close come common confirm contact cost could count cross current day deal
  dealt decent describe detail did didnt different do does doesnt doing done dont down during each earlier
  early easy else empty enough enter episode even every everything everywhere example experience explain
  extra false far few fine first for frequent fresh from full game gave give given go goes going gone good
  great ground guess had hand handle happy hard has have havent having head hello help here hey him his hold
  hope how hurry id idea if im important in info information inside instead into is isnt item its itself ive
  just keep kept kind knew know known lack large last late later latest lead least leave led left less let
  like likely list little long lose loss lost lot main manage many map matter may maybe mean meet memory
  mention met might missing moment most much must myself name new next nice none note nothing now number of
  off often ok okay old on once one ones only onto or other ought out over overall own pass past per piece
  play player plenty point possible previous proper put quick quite ran rather reach real reason recall
  recent remember remind report right roam round run rush said same sat say seem send sent session set
  several shall short should show since small so somebody someone something sometimes somewhere soon sort
  spend spent start stay steer step still stood stop stuff such suggest suppose sure take taken tell than
  thanks their them then there theres they thing think though through time told too took total touch tough
  toward towards travel tried trip true try turn two type under unsure until up upon us usual very visit
  walk wander was wasnt way wear well went were whats when whenever wheres whether which while whom why will
  wish with within without wonder world worst worth would yes yet your yourself`
    .split(/\s+/)
    .flatMap(extractTerms),
);

/** Other ways to say the words that passages are written in. */
export const SYNONYMS = new Map(
  Object.entries({
    centre: 'center middle central',
    hidden: 'invisible concealed unseen',
    move: 'movement',
    explore: 'exploration scout',
  }).flatMap(([word, others]) => extractTerms(others).map((term) => [term, extractTerms(word)[0]!] as const)),
);
