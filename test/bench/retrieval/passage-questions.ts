// Model-labelled questions for passage search, about the game "highlands". A label is a test of one logged event.
// Each group is a label and its questions.

/** The map changes at this episode, so an earlier sighting is a wrong answer to "where". */
const CHANGED_AT = 5;

const matchEvent =
  (kinds, subject, pattern = /./) =>
  (event) =>
    kinds.split(' ').includes(event.kind) &&
    (!subject || event.subject === subject) &&
    pattern.test(event.text);
const matchPlace =
  (subject, region = '[a-z-]+') =>
  (event) =>
    event.episode >= CHANGED_AT &&
    matchEvent('found collected hurt died', subject, new RegExp(` in the ${region} at `))(event);
const matchEpisode = (episode, test) => (event) => event.episode === episode && test(event);
const matchAny =
  (...tests) =>
  (event) =>
    tests.some((test) => test(event));
const matchRecipe = (item) => matchEvent('crafted recipe', item);
const matchHarm = (subject) => matchEvent('hurt died', subject);
const matchFailure = (pattern) => matchEvent('failed', undefined, pattern);
const isAboutWin = matchEvent('lesson best strategy', undefined, /Reached the goal/);
const matchHazard = (region) =>
  matchAny(matchPlace('fire', region), matchPlace('pit', region), matchPlace('thorns', region));

const GROUPS = [
  [
    matchPlace('berry'),
    `Where did I find berries?|Where are the berry bushes?|I need berries, which way should I head?
    |berry location|Where can I pick some fruit?|Where's the closest patch of ripe berries?
    |Any idea where berries grow around here?|Which part of the map has fruit?`,
    `Where have I picked berries before?|Take me to the berries|I'm hungry, where's a berry?
    |Do you recall any berry spots?|berries?|Where would be a good place to harvest berries?
    |Where are the blueberries?|Can I find any berries near me?`,
  ],
  [
    matchPlace('wood'),
    `Where can I get wood?|Where was the wood last time?|Where do I find timber?
    |Is there any lumber on this map?|I'm short on wood. Where should I look?|Point me to some firewood
    |Where did I come across logs?|Which direction has wood?`,
    `Where should I go for wood?|wood whereabouts please|Where can I chop some timber?
    |Have I located any wood piles?|Which region was rich in wood?|Where are the planks?
    |I have run out of wood, where is more?|Do I know of a place with lumber?`,
  ],
  [
    matchPlace('stone'),
    `Where is stone?|Where did I collect stones?|Where can I find rocks?
    |Have I seen any rocks lying about?|Tell me where to gather stone|What's a reliable spot for stone?
    |Where are the boulders?|Where might I quarry some stone?`,
    `Where do I go to get stone?|Is there stone somewhere on this map?|Where did I notice rocks?
    |Give me the coordinates of some stone|Where are pebbles found?|How far is the nearest stone?
    |Where have I been getting my stone from?|I'm looking for a rock`,
  ],
  [
    matchPlace('mushroom'),
    `Where do mushrooms grow?|Where did I pick up a mushroom?|Where can I forage for fungi?
    |Where are the toadstools?|where r the mushroms|Have I ever spotted mushrooms?`,
    `Which spots had mushrooms?|Where can I harvest mushrooms?|Is there any fungus around?
    |I need three more mushrooms. Where to?|Where are the shrooms?|Did I gather mushrooms somewhere?`,
  ],
  [
    matchPlace('iron'),
    `Where is the iron?|Where can I mine iron ore?|Where do I get metal?
    |Is there an iron deposit anywhere?|What is the position of the iron?|Where did I last see steel?`,
    `Where did I get iron from?|Which way is the iron?|Have I discovered any metal?
    |Where does iron spawn?|Tell me about iron|Is there a vein of iron nearby?`,
  ],
  [
    matchAny(matchPlace('workbench'), matchEvent('crafted', 'torch')),
    `Where is a workbench?|How do I get to the work bench?|Where's the nearest bench?
    |Have I found a workbench yet?`,
    `Where can I find a workbench?|Which workbench is closest?|Where is the crafting table?
    |Do I know where any workbenches are?`,
  ],
  [
    matchAny(matchPlace('forge'), matchEvent('crafted', 'boots')),
    `Where is the forge?|Did I ever come across a forge?|Where's the smithy?
    |In which corner does the forge stand?`,
    `Where did I see a forge?|How do I find the forge?|Where is the furnace?
    |Is there a forge on this map?`,
  ],
  [
    matchPlace('berry', 'west'),
    `Are there berries in the west?|Did I see berries on the western side?`,
    `Which berries are to the west?|Can I pick berries out west?`,
  ],
  [
    matchPlace('stone', 'south-east'),
    `Is there stone in the south-east?|What stone lies to the southeast?`,
    `Did I collect stone in the southeast?|Are there rocks in the south-east corner?`,
  ],
  [
    matchPlace('wood', 'south-west'),
    `Any wood in the south west?|Where is the south-western wood?`,
    `Is there wood down in the southwest?|Have I gathered timber in the south-west?`,
  ],
  [
    matchPlace(undefined, 'north-west'),
    `What is in the north-west?|What did I see up in the northwest?`,
    `What lies to the north-west?|Describe the northwestern area`,
  ],
  [
    matchHazard('south'),
    `What dangers are in the south?|Is it safe to go south?`,
    `Which hazards lie to the south?|What could hurt me in the south?`,
  ],
  [
    matchHazard('east'),
    `What should I watch out for in the east?|Is the east side risky?`,
    `Are there threats in the east?|What is dangerous on the eastern side?`,
  ],
  [
    matchHazard('centre'),
    `Is anything dangerous in the middle of the map?|Are there hazards near the center?`,
    `What hazards are in the centre?|Is the central area dangerous?`,
  ],
  [
    matchPlace('fire'),
    `Where is the fire?|Where are the flames?|Where did I run into a blaze?|Which spots have fire?`,
    `Where have I seen fire?|Where are the fires burning?|Is there a bonfire anywhere?
    |List the places with flames`,
  ],
  [
    matchPlace('pit'),
    `Where are the pits?|Where is there a hole in the ground?|Show me the pit locations
    |Where could I fall into a pit?`,
    `Where did I spot a pit?|Are there any holes around?|Which parts of the map have pits?
    |Where are the pitfalls?`,
  ],
  [
    matchPlace('thorns'),
    `Where are the thorns?|Where did I see thorny bushes?|Where are the brambles?
    |Which area is full of spikes?`,
    `Where do thorns grow?|Are there thorns anywhere?|Where is the thorn patch?|Where are the prickles?`,
  ],
  [
    (event) => matchHazard(undefined)(event) && /hidden/.test(event.text),
    `Where are the hidden hazards?|Are there any invisible traps?`,
    `Which dangers are concealed?|Where are the traps that I can't see?`,
  ],
  [
    matchRecipe('torch'),
    `How do I craft a torch?|What do I need for a torch?|torch recipe
    |What are the ingredients of a torch?|Which station makes torches?|When did I last make a torch?
    |How can I put together a lantern?|What is a torch good for?|What can I build with wood and stone?
    |How do I reveal hidden dangers?`,
    `How is a torch made?|What goes into a torch?|Can I make a torch?|Steps to build a torch?
    |Where do I craft torches?|Have I ever crafted a torch?|How much wood does a torch take?
    |Why would I want a torch?|How do I make a flashlight?|What can I make at the workbench?`,
  ],
  [
    matchRecipe('boots'),
    `How do I make boots?|What materials go into boots?|How can I craft shoes?
    |What does it take to produce footwear?|What can be made at the forge?|What do boots do?
    |How can I walk faster?|What is iron used for?`,
    `What is the recipe for boots?|How do I get boots?|What are boots made of?
    |Which ingredients do shoes need?|Where are boots crafted?|Are boots worth making?
    |What can I craft with mushrooms?|Did I manage to make boots?`,
  ],
  [
    matchEvent('crafted recipe'),
    `What can I craft?|Which items have I built so far?`,
    `Which recipes do I know?|What things have I made?`,
  ],
  [
    matchEvent('died'),
    `What killed me?|How did I die?|What was my cause of death?|What has proved fatal?
    |Where did I lose my life?|Which hazard is the deadliest?`,
    `Why did I die?|What keeps killing me?|Where have I died?|Have I ever been killed?
    |Tell me about my deaths|What finished me off?`,
  ],
  [
    matchHarm(),
    `What hurt me?|What should I avoid?|Where did I take damage?|What has injured me before?
    |What makes me lose health?|Which things are harmful here?`,
    `What damaged me?|What is dangerous here?|Where did I get hurt?|What should I stay away from?
    |Where did I lose health?|What are the main threats?`,
  ],
  [
    matchHarm('fire'),
    `Is fire dangerous?|How much damage does fire do?|Did I ever get burned by flames?|Can fire kill me?`,
    `Does fire hurt?|How deadly is fire?|Should I be afraid of the flames?|Have I been harmed by fire?`,
  ],
  [
    matchHarm('pit'),
    `Did a pit ever hurt me?|How badly do pits hurt?|Have I fallen into a hole?
    |What happens if I step in a pit?`,
    `Are pits dangerous?|How much damage does a pit deal?|Was I injured by a hole?|Should I avoid pits?`,
  ],
  [
    matchHarm('thorns'),
    `Do thorns hurt?|How much health do thorns cost?`,
    `Are thorns harmful?|Have thorns ever damaged me?`,
  ],
  [
    matchEvent('survived'),
    `What should I do when health is low?|How did I survive with little health?
    |I'm badly wounded, what now?|What saved me when I was nearly dead?|My HP is critical, any advice?
    |How do I stay alive after a big hit?`,
    `My health is low, what do I do?|How have I survived being badly hurt?
    |What worked when I was almost out of health?|I'm about to die, help
    |Have I ever pulled through on low HP?|What is the safest move when I'm weak?`,
  ],
  [
    matchFailure(/^craft_item/),
    `Why did crafting fail?|Why couldn't I make the torch?|What went wrong when I tried to craft boots?
    |Why does craft_item keep getting rejected?`,
    `Why can't I craft?|Why did making boots fail?|What stopped me from crafting a torch?
    |What errors have I had while crafting?`,
  ],
  [
    matchFailure(/^move_to/),
    `Why did move_to fail?|What happens if I walk off the map?`,
    `Why was my move refused?|What went wrong with move_to?`,
  ],
  [
    matchFailure(/^explore/),
    `Why can't I explore?|Why did exploring east not work?`,
    `Why did explore fail?|What was the problem with exploring south?`,
  ],
  [
    matchFailure(/^collect/),
    `Why did collect fail?|What error did I get when collecting?`,
    `Why couldn't I collect?|When has collecting failed?`,
  ],
  [
    isAboutWin,
    `How did I win?|What strategy works best?|In what order should I gather things to reach the goal?
    |What did I do in my successful runs?`,
    `How do I complete the objective?|What was my winning plan?|Have I ever won?
    |Which approach led to success?`,
  ],
  [
    matchEvent('lesson best', undefined, /86\.6/),
    `What was my best score?|What's my high score?`,
    `What is the highest score I got?|What's my personal best?`,
  ],
  [
    matchEvent('lesson strategy'),
    `What have I learned?|Any lessons from earlier games?`,
    `What lessons have I drawn?|What should I do differently next time?`,
  ],
  [
    matchEpisode(6, matchEvent('died lesson')),
    `How did episode 6 end?|What killed me in episode 6?`,
    `What was the result of episode 6?|Why did I lose game 6?`,
  ],
  [
    matchEpisode(16, matchEvent('died lesson')),
    `What happened in the last episode?|How did my previous run go?`,
    `How did the last game end?|Summarize my latest episode`,
  ],
  [
    undefined,
    `Where did I find gold?|Where can I find water?|How do I craft a sword?|What is the recipe for bread?
    |Did a wolf attack me?|Where is the dragon?|What is the capital of France?|Who wrote Hamlet?
    |How do I swim?|Can I fly?|Where is the treasure chest?|Where did I leave the key?
    |How do I make a stone axe?|How do I craft an iron helmet?|Is lava dangerous?
    |How much damage do snakes do?|What is the weather like?|Is it going to rain?|Where can I catch fish?
    |Where are the diamonds?|Can I sell berries to a merchant?|Who lives in the village?
    |What happened in episode 40?|What did I score in episode 99?|How do I open the door?
    |How do I tame a horse?|Where is the exit?|Is there a cave in the north?|Did I ever drown?
    |How do I cast a spell?|Where can I buy a potion?|What is 17 times 23?|Where can I find coal?
    |How do I build a house?|Did zombies kill me?|Where do apples grow?`,
    `Where is the silver?|Where can I find sand?|How do I craft a bow?|What goes into a cake?
    |Did a bear hurt me?|Where is the castle?|What is the population of Spain?|Who painted the Mona Lisa?
    |How do I jump?|Can I teleport?|Where is the river?|Where did I drop my shield?
    |How do I make an iron sword?|How do I build a wood cabin?|Is poison dangerous?
    |How much damage do spiders do?|What time is it in Tokyo?|Is it snowing?|Where can I find wheat?
    |Where are the sheep?|Can I trade stone with a wizard?|Who is the king?|What happened in episode 23?
    |How did episode 500 end?|How do I unlock the gate?|How do I ride a boat?|Where is the ladder?
    |Is there a lake in the south?|Did I ever starve?|How do I level up?|Where can I sleep?
    |What is the meaning of love?|Where can I find clay?|How do I craft armor?|Did a skeleton kill me?
    |Where do carrots grow?`,
  ],
];

export const QUESTIONS = GROUPS.flatMap(([isRight, ...lists]) =>
  lists.flatMap((texts) => texts.split('|').map((text) => ({ text: text.trim(), isRight }))),
);
