// Questions about crafting: how, from what in all, whether something is needed, and what an item is for.
import type { Position } from '../../../common/geometry.ts';
import { plural, sum } from '../../../common/lists.ts';
import { loadHistory } from '../../../memory/history/store.ts';
import { equals } from '../../../memory/query/contract.ts';
import type { PlaceRow } from '../../../memory/query/place-source.ts';
import {
  hasTag,
  listNames,
  type Evidence,
  type Finding,
  type PlanContext,
  type Question,
  type QuestionKind,
  type Token,
} from '../../../memory/query/question.ts';
import type { RecipeRow } from '../../../memory/query/strategy-sources.ts';
import type { EventRow } from '../../../memory/history/event-source.ts';
import { addCounts, countOf, formatCounts, type Counts } from '../../../protocol/world.ts';
import { citeEvent, joinSentences } from '../citations.ts';
import { takeNegation } from '../clauses.ts';
import { formatList } from '../episode-selector.ts';
import { describePlace } from './place-reports.ts';

interface Item {
  token: Token;
  name: string;
  count?: number;
  isNegated: boolean;
}

interface RecipeRequest {
  items: Item[];
  asksPurpose: boolean;
  asksAdvice: boolean;
  /** The station is the one nearest to this. */
  from?: Position;
  asksRaw: boolean;
  asksCount: boolean;
  asksWhere: boolean;
  /** A named station must be that of the last step. */
  asksStation: boolean;
  isYesNo: boolean;
  /** It asks whether the named materials are enough, and not whether they are needed. */
  asksSufficiency: boolean;
  asksWhetherCraftable: boolean;
  /** It lists all that the agent has. */
  isExhaustive: boolean;
  asksStepCount: boolean;
  /** It asks about recipes alone, and not about the goal. */
  excludesGoal?: boolean;
}

const CUES = 'craft|recipe|ingredient|need|raw|use|enough|should me aux? with';
const PURPOSE =
  'purpose|worth|it (into|ingredient (for|of|in)) $|where _* use it|craft (with|from) it|(type|it) for $|do _? type _? do|it (use|need) type|type ingredient (for|of|in) $|happen at type|type (get|which) me|(use|need) _? for|type use (in|to|by)|type into $|type _* craft it in $|why _* (need|craft|collect)|(which|where) _* (use|ingredient) _? ~number? type $|how _* me use type $|do with|(collect|need) before _{0,3} ~is_station $|craft (with|from|at|in) type|^ which (category|recipe)? (need|use|get|craft) type $|^ which _* not (need|use) type';

export const recipeKind: QuestionKind = {
  name: 'recipes',
  examples: {
    'How do I craft X?': ['How do I forge X?', 'How do I smelt X?', 'How do I cook X?', 'How is X prepared?'],
    'Can I craft X without Y?': ['Can I forge X without Y?', 'Can I smelt X without Y?'],
    'What is X used for?': ['What good is X?', 'What does X serve for?', 'Why would anyone carry X?'],
    'What raw materials do I need for X in total?': ['What does X boil down to in basic resources?'],
  },
  plan(question) {
    if (question.has('^ _{0,3} past me|type me past? craft $') && !question.has('need|use')) return undefined;
    if (question.has('win') && !question.has('is_craftable|is_input|is_station|is_needed|recipe|craft'))
      return undefined;
    if (
      (question.has('past') && question.has('win|episode')) ||
      question.has('why _? not|count (ticks|decisions)')
    )
      return undefined;
    const items = takeItems(question);
    const isCraftable = items.some(({ token }) => hasTag(token, 'is_craftable'));
    const hasProduct = items.length > 1 || !question.has('~type') || isCraftable;
    // "I have A and B. Where do I go?" asks what they are for.
    const areInHand =
      question.has('^ me? (have|get|with) ~number? ~is_input') &&
      question.has('(which|where) (should|do|modal) me (go|do|craft) next? $');
    const asksPurpose =
      areInHand ||
      (items.length === 1 &&
        !(isCraftable && question.has('(which _? station|where) _* craft ~type')) &&
        ((question.has(PURPOSE.replaceAll('type', '~type').replaceAll('not', '~not')) &&
          !(
            isCraftable &&
            question.has(
              '(need|ingredient|raw|get) _* for ~number? ~type|which (aux ~type|aux me) (need|use (?! in|for|to|by))|ingredient (?<! into) (of|in|for)? ~type|into ~number? ~type|which category? craft ~type|need _* for craft ~type|need _* craft ~type $|ingredient _* craft _? ~type $',
            )
          )) ||
          (!isCraftable && question.has(`${CUES}|member`))));
    if (
      !asksPurpose &&
      !(
        hasProduct &&
        (question.has(CUES) ||
          (isCraftable && question.has('how|where|get|count|deal|station|which|order|should|lack')))
      )
    )
      return undefined;
    if (items.length === 0 && !question.has('recipe|modal _* craft|count _* craft|raw')) return undefined;
    if ((items.length === 1 && !isCraftable && question.has('where')) || question.has('distance'))
      return undefined;
    if (isCraftable) question.take('number (?= ingredient)');
    if (isCraftable)
      question.take(
        '(number (?= area|ingredient|category))? (area (?! of) | (?<= ~number) ingredient | number (?= ingredient|category))',
      );
    const request = {
      items,
      asksPurpose,
      asksAdvice:
        question.has('should|(fail|unable) _* need|present me lack') && !question.has('count|yes_no'),
      from: question.has('where|station') ? question.take('position')?.[0]!.position : undefined,
      asksRaw: question.has('raw|total|all|order|resource|collect'),
      asksCount: question.has('count'),
      asksWhere: question.has('where|station'),
      asksStation: question.has('where|station|craft _* (at|in) ~is_station') && !question.has('~not'),
      isYesNo: question.isYesNo,
      isExhaustive: question.has('only|enough'),
      asksStepCount: question.has('count craft? (order|craft) (?! ~type)'),
      excludesGoal: question.has('recipe|craft|ingredient'),
      asksSufficiency:
        question.has('enough|only') ||
        (question.has('modal _* craft') && items.every(({ isNegated }) => !isNegated)),
      asksWhetherCraftable: items.length === 1 && !question.has('need|use|ingredient|member|purpose|worth'),
    };
    if (request.isYesNo && question.has('worth|should')) return undefined;
    question.takeAll(
      `${CUES}|how|where|station|count|all|purpose|worth|why|resource|member|only|if|each|collect|happen|variety|place`,
    );
    if (isCraftable && !question.has('episode|win')) question.takeAll('order|step');
    if (isCraftable && items.length === 1 && question.has('~where|~need'))
      question.take('before attempt? (?= ~craft | ~me ~craft)');
    if (asksPurpose && question.has('~is_station')) question.take('before');
    if (asksPurpose) question.take('next');
    if (asksPurpose && !isCraftable) question.take('(?<= ~to | ~for) (win|goal|finish)');
    // The recipe is the advice, whatever went wrong with it.
    if (
      (request.asksAdvice || question.has('~need|lack')) &&
      !question.has('yes_no|~why|~past ~lack') &&
      question.has('~is_craftable|~is_station')
    )
      question.takeAll('attempt|fail|start|different|not|work|first|ticks|low|future|when|before|say|lack');
    return { run: (context) => reportRecipes(context, request) };
  },
};

function takeItems(question: Question): Item[] {
  return question.takeAll('type').flatMap((token) => {
    const previous = question.getNeighbour(token, -1);
    const isCounted = hasTag(previous, 'number');
    if (isCounted) question.use(previous!);
    const verb = question.getNeighbour(token, isCounted ? -2 : -1);
    const isNegated =
      takeNegation(question, token) || (hasTag(verb, 'need|use') && takeNegation(question, verb!));
    return listNames([token], 'type')
      .slice(0, 1)
      .map((name) => ({ token, name, count: isCounted ? previous!.number : undefined, isNegated }));
  });
}

export function describeRecipe({ item, inputs, station, complete }: RecipeRow, count = 1): string {
  const needs = formatCounts(multiply(inputs, count));
  if (!needs)
    return `I do not know yet what ${item} takes${station ? `, but it is made at the ${station}` : ''}.`;
  return `To craft ${count === 1 ? '' : `${count} `}${item}, bring ${complete ? '' : 'at least '}${needs}${station ? ` to the ${station}` : ''}.`;
}

function multiply(counts: Counts, factor: number): Counts {
  return Object.fromEntries(Object.entries(counts).map(([item, count]) => [item, count * factor]));
}

export async function citeRecipes(context: PlanContext, recipes: readonly RecipeRow[]): Promise<Evidence[]> {
  const evidence: Evidence[] = [];
  const latest = (await loadHistory(context.view)).findLatestFacts(context.scenario);
  for (const recipe of recipes.slice(0, context.evidenceCount)) {
    const where = [equals('kind', 'crafted'), equals('subject', recipe.item)];
    const { rows, count } = await context.lookUp<EventRow>({ from: 'events', where, count: 1 });
    const source = latest?.outcome ? 'past' : 'current';
    const text = joinSentences(describeRecipe(recipe), recipe.description);
    if (rows[0]) evidence.push(await citeEvent(context, rows[0], count));
    else if (latest)
      evidence.push({
        episode: latest.episode,
        tick: 0,
        text,
        kind: 'recipe',
        subject: recipe.item,
        source,
        times: 1,
      });
  }
  return evidence;
}

async function reportRecipes(context: PlanContext, request: RecipeRequest): Promise<Finding> {
  const { items, asksPurpose, isYesNo } = request;
  const { rows: recipes } = await context.lookUp<RecipeRow>({ from: 'recipes', count: Infinity });
  const findRecipe = ({ name }: Item) => recipes.find(({ item }) => item === name);
  // Of several craftable items, the product is one that no other takes.
  const products = items.filter(
    (item) => findRecipe(item) && !items.some((other) => findRecipe(other)?.requires.includes(item.name)),
  );
  if (asksPurpose || products.length === 0) return reportUses(context, request, recipes);
  const product = products.findLast(({ token }) => !hasTag(token, 'is_input')) ?? products.at(-1)!;
  const materials = items.filter((item) => item !== product && (isYesNo || !products.includes(item)));
  await context.query({
    from: 'recipes',
    where: [
      equals(
        'item',
        products.map(({ name }) => name),
      ),
    ],
    count: 0,
  });
  const recipe = findRecipe(product)!;
  const count = product.count ?? 1;
  const all = multiply(addCounts(recipe.raw, recipe.intermediates), count);
  const chain = recipes.filter(({ item }) => Object.hasOwn(recipe.intermediates, item));
  const raw =
    chain.length > 0 &&
    `In all, ${count} ${recipe.item} takes ${formatCounts(multiply(recipe.raw, count))}: ${plural(count * sum(Object.values(recipe.raw)), 'item')}.`;
  const stations = [...new Set([...chain, recipe].flatMap(({ station }) => station ?? []))];
  const needs = materials.map(({ name }) => {
    if (products.length > 1 && !isYesNo)
      return `Together they take ${sum(products.map((it) => (it.count ?? 1) * countOf(addCounts(findRecipe(it)!.raw, findRecipe(it)!.intermediates), name)))} ${name}.`;
    if (!recipe.requires.includes(name)) return `${recipe.item} does not need ${name}.`;
    return countOf(all, name) > 0
      ? `It takes ${countOf(all, name)} ${name} to craft ${count} ${recipe.item}.`
      : `${recipe.item} needs the ${name}.`;
  });

  let verdict: boolean | undefined;
  let possible: string | undefined;
  const supplies = materials.filter(({ token }) => !hasTag(token, 'is_station'));
  if (request.asksSufficiency && supplies.length > 0) {
    const getBatches = (inputs: Counts) =>
      Math.min(
        ...Object.entries(inputs).map(([name, needed]) => {
          const supply = supplies.find((it) => it.name === name);
          return Math.floor(
            (supply ? (supply.count ?? Infinity) : request.asksCount ? Infinity : 0) / needed,
          );
        }),
      );
    const batches = Math.max(
      ...[recipe.inputs, recipe.raw]
        .filter((inputs) => supplies.some(({ name }) => Object.hasOwn(inputs, name)))
        .map(getBatches),
      0,
    );
    const isPartial =
      !isYesNo ||
      request.isExhaustive ||
      supplies.some((it) => it.count !== undefined) ||
      supplies.length > 1;
    verdict = isPartial ? batches >= count : recipe.requires.includes(supplies[0]!.name);
    if (Number.isFinite(batches) && isPartial) possible = `That is enough for ${batches} ${recipe.item}.`;
  } else if ((request.asksSufficiency || request.asksStation) && materials.length > supplies.length)
    verdict = materials.every(({ name }) => name === recipe.station);
  else
    verdict = materials.every(
      ({ name, isNegated, count: asked }) =>
        (recipe.requires.includes(name) && (asked ?? countOf(all, name)) === countOf(all, name)) !==
        isNegated,
    );

  const {
    rows: [place],
  } = await context.lookUp<PlaceRow>({
    from: 'places',
    where: [equals('type', recipe.station ?? [])],
    ...(request.from && {
      near: [{ label: 'the point', position: request.from }],
      measure: 'distance',
      order: 'lowest',
    }),
    count: 1,
  });
  const made = recipe.last_made;
  const isRawFirst = request.asksRaw && !request.asksWhere;
  const others = products
    .filter((item) => item !== product && !materials.includes(item))
    .map((item) => findRecipe(item)!);
  return {
    verdict: isYesNo ? verdict : undefined,
    text: joinSentences(
      request.from && place && `Go to the ${describePlace(place)}.`,
      !request.asksAdvice && possible,
      others.length > 0 &&
        materials.length === 0 &&
        `Together they take ${formatCounts(products.map((item) => multiply(findRecipe(item)!.raw, item.count ?? 1)).reduce((a, b) => addCounts(a, b)))}.`,
      request.asksStepCount &&
        `It takes ${plural(count * (1 + sum(Object.values(recipe.intermediates))), 'craft')}, by ${plural(chain.length + 1, 'recipe')}.`,
      ...(request.asksAdvice ||
      (request.asksWhere && !request.asksCount) ||
      (!isYesNo && supplies.length === 0)
        ? []
        : needs),
      isRawFirst && raw,
      describeRecipe(recipe, count),
      !isRawFirst && raw,
      ...(isRawFirst || materials.length > 0 ? chain : []).map((it) => describeRecipe(it)),
      stations.length > 1 && (request.asksWhere || isRawFirst) && `The stations are ${formatList(stations)}.`,
      recipe.station &&
        !(request.from && place) &&
        (place
          ? `I know the ${describePlace({ ...place, names: [] })}.`
          : `I know of no ${recipe.station} on this map.`),
      made ? `It worked in episode ${made.episode} at tick ${made.tick}.` : 'I have not made it yet.',
      recipe.description,
      ...others.map((it) => describeRecipe(it)),
    ),
    evidence: await citeRecipes(context, [recipe, ...others, ...chain]),
    caveat: recipe.is_chain_complete ? undefined : 'I do not know all of the recipe yet.',
  };
}

/** What the items are for or, with none, every recipe. */
export async function reportUses(
  context: PlanContext,
  request: Pick<RecipeRequest, 'items' | 'isYesNo' | 'asksWhetherCraftable'> & Partial<RecipeRequest>,
  recipes: RecipeRow[],
): Promise<Finding> {
  const { items, isYesNo } = request;
  const where = items.map(({ name, isNegated }) => ({
    field: 'requires',
    op: isNegated ? ('!=' as const) : ('=' as const),
    value: name,
  }));
  const { rows } = await context.query<RecipeRow>({ from: 'recipes', where, count: Infinity });
  const isDirect = ({ inputs, station }: RecipeRow) =>
    items.every(({ name, isNegated }) => isNegated || Object.hasOwn(inputs, name) || station === name);
  const [direct, indirect] = [rows.filter(isDirect), rows.filter((row) => !isDirect(row))];
  const [item] = items;
  const own = recipes.find((recipe) => recipe.item === item?.name);
  const needed =
    item && !item.isNegated
      ? countOf((await loadHistory(context.view)).findLatestFacts(context.scenario)?.needs ?? {}, item.name)
      : 0;
  const names = formatList(items.map(({ name }) => name));
  const list = formatList(direct.map((recipe) => recipe.item));
  const lead = !item
    ? `I know ${plural(rows.length, 'recipe')}: ${list}.`
    : item.isNegated
      ? `These do not need ${names}: ${list}.`
      : `${names} is used to craft ${list}.`;
  const text = joinSentences(
    own?.description && `${own.item}: ${own.description}`,
    direct.length > 0 && !request.asksAdvice && !request.asksWhere && lead,
    ...direct.map((recipe) => describeRecipe(recipe)),
    indirect.length > 0 &&
      `${direct.length > 0 ? 'Through that, it' : names} leads to ${formatList(indirect.map((recipe) => recipe.item))}.`,
    needed > 0 && `The goal needs ${needed} ${item!.name}.`,
  );
  const isEmpty = text === '';
  return {
    verdict: !isYesNo
      ? undefined
      : request.asksWhetherCraftable && item && !hasTag(item.token, 'is_station')
        ? own !== undefined
        : rows.length + (request.excludesGoal ? 0 : needed) > 0,
    text: isEmpty
      ? joinSentences(
          `No recipe that I know ${item?.isNegated ? `does without ${names}` : item ? `uses ${names}` : 'exists'}.`,
          own && describeRecipe(own),
        )
      : text,
    evidence: await citeRecipes(context, [...(own ? [own] : []), ...direct]),
    caveat: isEmpty && item && !item.isNegated && !isYesNo ? `I know of no use for ${names}.` : undefined,
    isEmpty,
  };
}
