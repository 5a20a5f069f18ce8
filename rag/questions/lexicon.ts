// General English, by tag. `_` joins the words of a phrase. A key with several tags makes one token for each,
// and `+` gives one token several tags. Names come from the game: see memory/query/vocabulary.ts.

/** These have no token. None of them may change what a question asks. */
export const FILLER_WORDS = `a an the some that these those this their its his her your my our own please pls plz
  thanks thank hey hi hello ok okay so well just really actually exactly precisely roughly approximately basically
  generally quite very too also even still again already yet ever so_far thus_far up_to_now until_now to_date now
  currently right_now up out off down over back away around along about regarding concerning here be been being
  as like then but however though anyway anyhow hmm um uh oh kindly simply specific specifically particular certain
  known remembered recorded logged stored actual whole entire complete full various separate individual distinct
  unique single one's able manage managed possible possibly maybe perhaps probably somewhere anywhere someplace
  kind_of sort_of kinds_of sorts_of types_of type_of kind kinds types sort at_all at_any_point at_some_point
  at_least_once in_the_past previously before_now on_the_map around_the_map on_this_map of_the_map in_the_world in_this_world
  in_the_game in_this_game of_the_game of_this_game this_game on_this_level map world memory memories record_of
  according_to based_on experience history from_experience in_general quick_question question remind remind_me
  tell_me show_me give_me let_me_know i_wonder wondering curious i_forgot i_forget want_to_know like_to_know
  need_to_know any_idea idea check look_up confirm sure think guess suppose seem seems seemed appears_to end_up ended_up
  keep keeps kept keep_on stuff exist exists existed available located situated sit sits lie lies lying stand
  stands standing straight_line in_a_straight_line as_the_crow_flies units unit metres meters pixels px s piece pieces
  pieces_of worth_of play played playing himself itself myself yourself personal personally all_time other_than_that
  properly directly immediately straight_away right_away briefly quickly_tell exact right correct proper secret good decent
  nice fresh anymore any_more these_days ok_so supposed meant called named labelled labeled would_you_say the_others the_rest other_runs other_episodes
  pair_of pairs_of even_though although despite it_turns_out type accounts_for account_for accounted_for overall_speaking of_the_field of_the_arena of_the_board of_the_screen of_the_level
  perfect literally truly honestly genuinely definitely clearly obviously apparently eventually ultimately essentially
  specifically merely somehow anyone_know approx ish in_the_end as_far_as_i_know as_far_as_you_know as_far_as_i_can_tell
  to_my_knowledge from_memory from_what_i_know from_what_i_have_seen from_what_ive_seen judging_by judging_from looking_back
  in_hindsight in_retrospect looking_at going_by remind_me_again help_me sanity_check double_check proved prove proven turned_out_to_be
  stay stayed remain remained remains ask_for asks_for my_inventory the_inventory in_hand on_hand in_the_way
  on_record on_file to_this_point up_to_this_point at_this_point till_now thus hence therefore anyways btw lol hm
  in_terms_of when_it_comes_to as_for with_respect_to wise figure_out work_out find_out planning_to plan_to going_to gonna
  about_to try_to_find pull_off pulled_off wind_up wound_up happen_to_be situated_at positioned placed parked
  physically geographically on_foot direct straight line_distance flat ground_distance at_the_moment today marked marked_as listed_as counted_as
  suddenly abruptly unexpectedly constantly repeatedly totally completely entirely absolutely fully barely_even solid
  pretty rather fairly somewhat slightly noticeably significantly much_at_all a_bit a_little_bit on_earth the_heck
  hmmm alright yo dude quick_one debugging debug the_log the_logs my_log my_logs in_the_logs my_bag my_pack my_backpack
  my_pockets inventory bag backpack of_the_sky in_the_sky of_the_world of_the_grid of_the_terrain
  on_the_board on_the_field on_the_screen as_a_whole on_the_whole all_things_considered by_any_chance by_the_way
  out_of_curiosity for_the_record for_reference just_checking to_be_clear roughly_speaking give_or_take tucked
  tucked_away lurk lurks lurking hang hangs hanging floating resting hover hovering at_any_time at_any_stage at_any_moment on_the_current_map the_current_map guessing guesswork
  wear wearing wore equip equipped bring_along along_the_way this_far in_practice for_sure for_certain career in_line in_the_queue put_on_the_board of_any_type of_any_kind of_any_sort regardless_of_type
  track_record mere bother_to get_around_to got_around_to gimme compass if_any if_at_all and_what_is_it_called
  else kinda sorta thats lets whatever whichever wherever such much important importantly sensible wisely namely people
  folks guy guys buddy mate man yeah yep yes_please nope oops ugh argh huh right_then well_then anyhoo fyi imo tbh rn atm
  set_of sets_of batch_of batches_of bunch_of bit_of chunks_of chunk_of lumps_of lump_of ends_up ending_up comes_to come_to
  looking_from looking_across looking_over looking_through thinking_back think_back not_even_once even_once
  since_the_start since_the_beginning in_one_piece once_you once_i once_we once_its once_everything tempted_to thinking_of
  thinking_about intend_to hoping_to trying_to_remember cant_remember dont_remember numerically net
  realistically reasonably technically effectively officially physically precise accurate approximate rough estimated
  real genuine very_same plain simple ordinary regular standard normal_play if_anything if_so if_ever if_possible
  for_me_please on_me on_us in_my_life to_begin_with of_course after_all at_last instead_of_guessing or_so more_or_less
  other_than_itself besides_itself apart_from_itself excluding_itself
  spare extra_one and_if_so_what and_if_so_which`;

export const PHRASES: Record<string, string> = {
  // Function words
  which: 'what which whats list name show identify enumerate state',
  'aux+present': 'is are am im',
  'aux+present+do': 'do does',
  'aux+past': 'was were did',
  'aux+past+have': 'have has had ive having',
  'aux+modal': 'can could may might will would',
  'aux+modal+should': 'should shall ought had_better',
  'aux+modal+need': 'must',
  'aux+present not': 'isnt arent aint',
  'aux+present+do not': 'dont doesnt',
  'aux+past not': 'wasnt werent didnt',
  'aux+past+have not': 'havent hasnt hadnt',
  'aux+modal not+unable': 'cant cannot couldnt wont wouldnt',
  'aux+modal+should not': 'shouldnt mustnt',
  'not+unable': 'unable',
  preamble: `do_you_know do_you_remember do_you_recall do_i_know do_we_know do_i_remember can_you could_you
    can_you_say can_you_tell_me could_you_tell_me can_you_recall`,
  'aux+yes_no':
    'whether know_if tell_me_if wonder_if check_if is_it_true is_it_the_case is_it_correct is_it_right am_i_right true_or_false yes_or_no am_i_right_in_thinking am_i_right_that am_i_correct would_it_be_fair_to_say is_it_fair_to_say',
  me: 'i me we us you u agent player bot the_agent my_team our_team my_side our_side my_character ourselves',
  it: 'it they them one ones something anything everything',
  'it+category': 'thing things item items object objects',
  know: 'know knew remember recall aware record records familiar',
  get: 'get got gotten getting take took taken taking receive received give gave given earn earned achieve achieved rack_up racked_up put_up posted notch notched clocked clocked_in chalk_up chalked_up soak_up soaked_up absorb absorbed taken_off took_off gets gives giving takes receives receiving earns earning achieves achieving netted reached',
  'get me': 'make_me makes_me made_me lets_me let_me left_me leave_me leaves_me',
  go: 'go goes went gone going heading headed head visit visits visiting visited come came comes doing done reach get_to heads goes_to go_after went_after gone_after',
  in: 'in inside during across throughout on onto into among amongst out_of',
  of: 'of',
  to: 'to towards toward',
  from: 'from',
  for: 'for',
  at: 'at',
  by: 'by due_to because_of thanks_to',
  with: 'with carrying holding containing involving including',
  'with+use': 'using',
  and: 'and plus as_well_as',
  both: 'both either',
  there: 'there theres',
  any: 'any any_other anyone anybody someone',
  all: 'all all_other all_the_other all_the_others every_other',
  'all+each': 'each every',
  'all+always': 'always every_time every_single_time without_fail without_exception each_time consistently',
  each: 'per apiece breakdown break_down respectively',
  or: 'or nor',
  not: 'not no never without none zero nothing neither ignore ignored safely_ignore safely_skip leave_out leave_alone skip skipped left_out never_once not_once free_of free_from devoid_of',
  except: 'except except_for excluding other_than apart_from aside_from besides',
  only: 'only solely alone sole',
  'with only': 'with_just using_just',
  'me slay': 'i_kill we_kill you_kill',
  if: 'if while whilst supposing assuming given_that whenever',
  because: 'because',
  unnumbered: 'unnumbered with_no_number without_a_number without_any_number without_number no_number',
  ally: 'teammate teammates ally allies team_mate team_mates',
  'at start': 'at_spawn',

  // What is asked for
  where: `where wheres whereabouts location locations position positions coordinates coordinate coords locate loc pos
    how_do_i_get_to how_can_i_get_to how_to_get_to take_me_to point_me_to lead_me_to directions x_and_z xz x_z x_and_y point_me_at what_number which_number`,
  'where+direction': 'direction which_way what_way',
  when: 'when what_time at_what_point',
  'when+ticks': 'what_tick which_tick',
  why: 'why what_made how_come reason reasons explain explanation y game_say game_tell_me game_said',
  'why not': 'what_stopped what_prevented what_kept',
  cause:
    'cause causes caused causing source_of sources_of responsible culprit blame lead_to led_to leads_to behind',
  who: 'who whom whose which_team what_team winner',
  'which area+who': 'which_side what_side',
  how: 'how way ways method',
  count: 'how_many number_of count tally no_of num',
  'count variety': 'how_many_kinds how_many_types how_many_different how_many_sorts',
  'count+amount': 'how_much amount quantity',
  'count+often': 'how_often how_many_times number_of_times how_frequently frequency',
  'count+amount ticks+length': 'how_long',
  'count+amount ticks': 'how_fast how_quickly how_quick',
  'count+amount hurt': 'how_bad_is how_badly how_painful how_hard',
  often: 'times occasions instances occurrences often frequently',
  happen: `happen happened happens happening occur occurred event events summary summarize summarise recap describe
    description overview rundown detail details stats statistics info information report go_on going_on tell_me_about walk_me_through take_me_through talk_me_through run_me_through`,
  'happen+touch': 'happens_if happens_when happen_if happen_when',
  outcome: 'outcome outcomes result results end ended ending turn_out turned_out',

  // Aggregation and comparison
  total: `total totals in_total in_all overall altogether combined sum cumulative lifetime all_told all_together together
    added_up add_up adding_up summed summing summed_up tallied counting_everything in_sum grand_total tot ttl aggregate collectively in_aggregate all_combined`,
  'total+raw': 'all_in all_up',
  median: 'median',
  streak: 'streak in_a_row consecutive consecutively straight_wins back_to_back',
  mean: 'average avg mean on_average typical typically usual usually normally tend_to',
  rate: 'rate ratio percent percentage fraction share proportion',
  'win rate': 'winrate',
  most: 'most highest maximum max greatest peak main mainly mostly primary',
  'all episode': 'past_runs past_episodes past_games previous_runs previous_episodes',
  'size hit+hurt': 'single_hit one_hit single_blow',
  'most+size': 'biggest largest richest densest heaviest',
  'most+often': 'most_often most_common most_commonly most_frequent most_frequently commonest',
  least: 'least lowest minimum min fewest rarest scarcest',
  'least+size': 'smallest',
  'best+top': 'top',
  best: 'finest best optimal ideal strongest most_successful',
  'best ticks+speed': 'record_time',
  'best score': 'high_score highscore record_score personal_best hiscore',
  'worst score': 'all_time_low_score all_time_low record_low',
  worst: 'worst poorest weakest least_successful',
  'more hurt+hit': 'harder',
  'more hurt': 'rougher harsher bloodier costlier',
  'most hurt': 'roughest harshest bloodiest costliest',
  'best lose': 'narrowest_loss narrowest_defeat closest_loss closest_defeat',
  'worst lose': 'heaviest_loss heaviest_defeat biggest_loss biggest_defeat',
  'most hurt+hit': 'hardest',
  'less hurt': 'cleaner gentler milder',
  'least hurt': 'cleanest gentlest mildest',
  more: 'more higher greater bigger larger',
  less: 'less lower fewer smaller',
  better:
    'better beat outperform outperformed outscore outscored beaten beats outdo outdid outdone surpass surpassed',
  worse: 'worse poorer',
  high: 'high big large lot lots so_much so_many so_well',
  low: 'nearly almost barely critical weak low bad badly poor poorly little',
  than: 'than',
  'compare+same danger': 'as_bad_as as_dangerous_as',
  same: 'same equal identical tie tied',
  compare:
    'compare compared comparison versus vs against contrast differ differs difference differences gap save saved shave shaved relative stack_up',
  'compare+different': 'different differently otherwise instead',
  'compare+change': 'change changed changes changing',
  above: 'above exceed exceeded exceeding exceeds beyond upwards_of',
  below: 'below under in_under underneath',
  'below+within': 'within inside_of',
  at_least: 'at_least no_less_than no_fewer_than',
  at_most: 'at_most no_more_than up_to',
  trend: `trend trending trends over_time progress progressed progressing progression evolve evolved develop developed
    learning_curve with_practice with_experience over_the_course as_i_gain_experience as_i_play as_i_play_more as_i_go as_i_learn as_time_goes_on with_more_practice with_more_experience match_to_match game_to_game trajectory episode_to_episode run_to_run`,
  'trend+later': 'later lately recently earlier early nowadays i_used_to first_half second_half at_first',
  improve: 'improve improved improving improvement improves am_i_learning',
  rise: 'creep_up creeping_up crept_up climb_up climbing climbed trending_up trend_upward increase increased increasing rise rising rose risen go_up going_up gone_up went_up goes_up upward raise boost',
  fall: `trending_down tail_off tailing_off taper_off dwindle come_down coming_down came_down decrease decreased decreasing decline declining declined drop dropped dropping go_down going_down gone_down
    went_down goes_down shrink shrinking reduce reduced downward cut_down cut_my`,
  first:
    'kick_off kicks_off kicked_off lead_off leads_off opens opened_with open_with opener first earliest initial opening very_first for_the_first_time first_time initially',
  'collect last': 'leave_for_last left_for_last save_for_last saved_for_last leave_until_last',
  penultimate: 'second_to_last second_last next_to_last penultimate last_but_one',
  last: 'closing concludes last latest final most_recent most_recently recent newest previous very_last finally past',
  'last+last_time': 'last_time',
  'current episode': 'this_episode this_run this_round this_attempt this_time current_episode current_run',
  after: 'after following follows follow followed subsequent',
  'after+next': 'next',
  before: 'before preceding precedes precede prior_to ahead_of',
  since: 'since starting_from starting_with',
  onward: 'onward onwards',
  until: 'until till through thru',
  between: 'between',

  // Episodes and their measures
  episode:
    'episode episodes ep eps run runs game games round rounds match matches session playthrough expedition outing bout trial epi eppisode',
  'episode+attempt': 'attempt attempts try tries',
  attempt: 'tried trying try_to attempted attempting guesses guessed',
  scenario_noun: 'scenario level',
  future:
    'replay replayed redo redid retry new_episode new_run new_game next_match next_try next_time next_episode next_run next_game next_round next_attempt in_future in_the_future going_forward',
  score: 'score scores scored scoring points pts perform performed performance how_well scoreboard',
  ticks:
    'tick ticks duration time speed pace lasted frames drag dragged dragged_on drag_on dragged_out playtime runtime',
  'ticks+length': 'length',
  'ticks+time_limit': 'time_limit tick_limit deadline',
  'ticks+speed least': 'fastest quickest speediest most_efficient',
  'ticks least': 'shortest briefest',
  'ticks most': 'slowest longest lengthiest',
  'ticks+speed+finish least': 'soonest',
  'me aux+present at': 'i_camp i_wait i_park i_stop_at',
  'ticks+speed less': 'faster quicker sooner speed_up speeding_up sped_up more_quickly more_efficient',
  'ticks less': 'shorter',
  'ticks more': 'slower longer slow_down slowing_down',
  'ticks high': 'slow slowly long ages forever',
  'ticks low': 'fast quick quickly soon',
  decisions: 'decision decisions',
  win: `win wins won winning victory victories victorious succeed succeeded succeeds success successes successful
    reach_the_goal reached_the_goal meet_the_goal met_the_goal achieve_the_goal complete_the_goal complete_the_objective
    completed_the_objective completed_the_goal beat_the_game beat_the_level solve solved solves solution clean_win hit_the_goal hit_the_target meet_the_objective reach_the_objective`,
  finish:
    'finish finished finishing completed completing completion to_complete i_complete wrap_up wrapped_up clinch clinched seal sealed close_out closed_out finish_off',
  lose: 'lose loses lost losing loss losses defeat defeats defeated fell_short fall_short',
  partial: 'partial partially partly',
  interrupted: 'interrupted aborted cut_off cut_short abandoned',
  timeout:
    'timeout timeouts time_out timed_out out_of_time time_ran_out time_run_out run_out_of_time ran_out_of_time running_out_of_time time_running_out clock_running_out clock_ran_out clock_run_out clock_runs_out timer_ran_out timer_run_out timer_running_out time_expired hit_the_time_limit out_the_clock timer_expired timer_expire go_to_the_time_limit reach_the_time_limit reached_the_time_limit',
  survive: 'survive survived survives surviving survival alive',

  // Events
  see: `see saw seen find found finding spotted notice noticed discover discovered encounter encountered come_across
    came_across run_into ran_into look look_for looking_for search seek observe observed sighted charted catalogued lay_eyes_on laid_eyes_on stumble_on stumbled_on stumble_upon stumbled_upon mapped spawn spawns
    grow grows appear appears meet met`,
  collect: `collect collected collecting gather gathered pick picked pick_up picked_up pickup pickups harvest harvested
    obtain obtained acquire acquired grab grabbed fetch forage foraged loot haul bring_back brought_back bring_in brought_in bring_home brought_home gain gained accumulate accumulated amass amassed extract extracted scoop_up dig dug dig_up change_hands changed_hands stock_up restock snag snagged scavenge scavenged stockpile stockpiled hauled_in get_hold_of got_hold_of get_my_hands_on got_my_hands_on`,
  craft: `craft crafted crafting make made making build built create created assemble construct produce produced
    manufacture put_together convert converted process processed refine refined turn turns turned turn_into turned_into combine combined_into combine_into combines_into put_it_together joined fashion forged_into`,
  hurt: `hurt hurts hurting damage damaged damaging dmg harm harmed injure injured injury injuries wound wounded attack
    attacked pain painful sting stings stung bite bites bite_out_of chip_off take_off_me drain drained knock_off knocks_off scorch scorched singed beaten_up beat_up banged_up roughed_up battered punished punishing scratch scratched a_scratch burn burned burnt suffer suffered lose_health lost_health health_lost health_loss lose_hp lost_hp`,
  'hurt+hit': 'hit hits blow blows struck',
  'hurt+touch':
    'touch touched touching step_in stepped_in step_on stepped_on step_into stepped_into fall_in fell_in fall_into fell_into fallen_into fallen_in walk_into walked_into bump_into contact stumble_into blunder_into wander_into falling_in falling_into',
  deal: 'deal deals dealt inflict inflicted cost costs sustain sustained',
  'not hurt':
    'without_a_scratch scratch_free no_hit unhurt unharmed unscathed uninjured undamaged untouched flawless flawlessly damage_free damageless avoid_damage avoided_damage avoid_all_damage',
  health: 'health hp hitpoints hit_points',
  die: 'die died dies dying death deaths dead kill kills killed killer killing fatal fatally lethal deadly perish perished slain finished_me_off finish_me_off bite_the_dust bitten_the_dust bit_the_dust wiped_out demise done_me_in take_me_out took_me_out taken_me_out did_me_in does_me_in',
  'most die+danger': 'deadliest',
  'more die+danger': 'deadlier',
  heal: 'heal healed heals healing recover restore restores regain regenerate cure',
  fail: `fail fails failed failing failure failures error errors unsuccessful reject rejected refuse refused didnt_work
    doesnt_work not_work not_working nothing_happen nothing_happens nothing_happened did_nothing_happen does_nothing_happen no_effect turned_down turned_away turn_me_down turned_me_down complain complained complain_about complained_about fizzle fizzled flop flopped denied bounce bounced botch botched wrong incorrect incorrectly misfire get_nowhere got_nowhere getting_nowhere no_luck`,
  'fail+mistake':
    'out_of_order wrong_order out_of_turn out_of_sequence without_success in_vain mistake mistakes blunder trouble problem problems mess_up messed_up screw_up screwed_up issue issues',
  'why fail+mistake':
    'went_wrong go_wrong gone_wrong goes_wrong do_wrong did_wrong doing_wrong done_wrong was_wrong is_wrong whats_wrong',
  lack: 'fall_short_on fell_short_on come_up_short came_up_short miss missing lack lacked short short_of shortfall forget_to forgot_to neglect neglected',
  'why score': 'cost_me_points costing_me_points lose_points lost_points',
  'not win': 'fail_to_win failed_to_win fail_to_finish failed_to_finish fail_to_complete failed_to_complete',
  successfully: 'successfully correctly',
  work: 'work works worked respond responded react go_through went_through accept accepted register',
  waste: 'waste wasted wasting wasteful detour detours backtrack backtracking',
  say: 'say said says tell told message messages chat announce announced mention mentioned',
  move: 'move moved moving movement moves walk walked walking travel trek hike journey cross crossing cut_through cut_across pass_through passing_through wander wandering roam stumble blunder_around trip trips',
  act: 'action actions command commands call calls',

  // Places
  place: `place places spot spots site sites patch patches cluster clusters group groups pile piles heap stack source
    sources supply deposit deposits node nodes`,
  area: 'part_of_the_map parts_of_the_map region regions area areas zone zones part parts side corner quadrant sector section',
  half: 'half',
  'category+hazard': 'hazard hazards threat threats trap traps peril enemy enemies dangers',
  danger: 'danger dangerous hazardous risky risk unsafe harmful afraid worry fear',
  'most danger':
    'biggest_threat greatest_threat biggest_danger biggest_menace scariest meanest riskiest nastiest',
  'more danger':
    'bigger_threat greater_threat bigger_danger bigger_menace bigger_worry more_of_a_threat scarier meaner riskier nastier',
  safe: 'safe safely harmless',
  'least danger': 'safest',
  'less danger': 'safer',
  'category+resource': 'resource resources collectible collectibles collectable',
  'category+station': 'station stations workstation crafting_station crafting_stations',
  'category+obstacle': 'obstacle obstacles',
  hidden: 'hidden invisible concealed unseen camouflaged i_cannot_see i_cant_see i_couldnt_see',
  visible: 'visible in_plain_sight in_plain_view',

  likely: 'likely reliable reliably dependable confident confidence chance probability odds',
  distance:
    'distance dist distances how_many_units how_many_pixels how_many_metres how_many_meters straight_line_gap how_long_a_walk how_big_is_the_gap how_much_ground how_many_units_apart separation how_far how_far_away how_close how_near apart far far_away separate_from separates',
  'distance least':
    'handiest most_convenient shortest_hop nearest closest shortest_distance shortest_walk shortest_trip least_far least_distant',
  'distance most': 'farthest furthest longest_walk longest_trip most_distant remotest most_remote',
  'distance less': 'nearer closer shorter_walk shorter_trip shorter_distance less_far',
  'distance more': 'farther further longer_walk longer_trip',
  near: 'around_the around_my near nearby close close_to next_to beside adjacent neighbouring neighboring vicinity surrounding',
  neighbour: 'neighbour neighbor neighbours neighbors',
  each_other: 'each_other one_another pair',
  start: `my_spawn_point the_spawn_point from_spawn_point spawn_location spawn_position spawn_area starting_area start_area home_base start starting_point start_point starting_position start_position starting_spot starting_location
    start_location spawn_point my_spawn the_spawn from_spawn to_spawn of_spawn near_spawn begin began beginning started starting
    where_i_start where_i_started where_i_spawn where_i_begin where_i_began where_we_start where_you_start`,
  origin: 'origin',
  'region+north': 'north northerly',
  'region+south': 'south southerly',
  'region+east': 'east easterly',
  'region+west': 'west westerly',
  'region+northeast': 'northeast ne upper_right top_right',
  'region+northwest': 'northwest nw upper_left top_left',
  'region+southeast': 'southeast se lower_right bottom_right',
  'region+southwest': 'southwest sw lower_left bottom_left',
  'region+centre': 'centre center middle central',
  'region+south+side_view': 'bottom',
  'region+north+side_view': 'the_top_of at_the_top',
  'region+west+side_view': 'on_the_left to_the_left to_my_left left_of left_side',
  'distance most region+west': 'furthest_left farthest_left',
  'distance most region+east': 'furthest_right farthest_right',
  'region+east+side_view': 'on_the_right to_the_right to_my_right right_of right_side',
  'most region+north': 'highest_up northernmost northmost topmost uppermost',
  'most region+south': 'southernmost southmost bottommost lowermost',
  'most region+east': 'easternmost eastmost rightmost',
  'most region+west': 'westernmost westmost leftmost',

  // Recipes, order and advice
  recipe: 'recipe recipes formula blueprint craftable rcp',
  ingredient: `ingredient ingredients material materials mats component components input inputs goes_into go_into
    intermediate intermediates subcomponents sub_components precursor precursors supplies made_of made_from consist consists shopping_list bill_of_materials`,
  raw: 'raw base basic from_scratch from_nothing starting_from_nothing starting_from_scratch starting_with_nothing from_the_ground_up start_to_finish empty_handed empty_inventory empty_bag empty_pack empty_backpack empty_pockets empty_hands starting_with_an_empty_inventory starting_from_an_empty_inventory starting_empty_handed starting_from_zero from_zero all_the_way_down broken_down boil_down boils_down unprocessed counting_every_step once_you_count break_it_all_down break_it_down break_everything_down breaking_it_down fully_broken_down',
  need: `have_ready have_on_me need needs needed require requires required requirement requirements necessary essential have_to has_to want
    prerequisite prerequisites depend depends call_for short_on low_on run_out_of ran_out_of bring brought carry gotta have_got_to wanna needing requiring brings bringing carried should_have_had`,
  into: 'turn_into turned_into go_into goes_into',
  enough: 'enough sufficient',
  use: 'eat_up eats_up use_up uses_up use uses used consume consumes consumed spend spent feed feeds load_into',
  purpose:
    'what_good what_use gain_from benefit_of perk perks bonus purpose good_for useful_for use_of the_point_of function role what_for',
  worth: `worth bother bother_with worthwhile worth_it help helps helped helpful useful benefit benefits advantage effect affect affects
    impact pay_off pays_off matter matters make_a_difference waste_time_on waste_my_time_on spend_time_on`,
  order:
    'retrace first_to_last from_first_to_last one_by_one chronologically chronological order sequence ordering steps route path plan chain walkthrough step_by_step combination pattern',
  step: 'step',
  'not member':
    'waste_of_time a_waste_of_time red_herring red_herrings dud duds dead_end dead_ends useless pointless distraction distractions decoy decoys unused unnecessary unneeded irrelevant',
  member: 'part_of belong belongs included include includes involved make_up makes_up form forms',
  goal: 'goal goals objective objectives aim mission task win_condition',
  advice: `advice advise tip tips suggest suggestion suggestions recommend recommendation lesson lessons learn learned
    learnt takeaway takeaways teach taught fix work_on focus_on strategy strategies tactic tactics approach habit habits prioritise prioritize priority concentrate_on`,
  avoid: `avoid avoiding stay_away keep_away stay_out keep_out steer_clear stay_clear keep_clear beware watch_out
    look_out careful prevent stop route_around go_around walk_around steer_around dodge sidestep wary cautious give_a_wide_berth`,
  'better+advice': 'smarter wiser',
  'which aux+modal+should me go after+next': 'where_to_now where_next where_to_next what_next what_now',
  seize: 'flip flips flipping flipped cap capped capping retake recapture take_back take_over',
};

/** A plan may leave these unused. */
export const OPTIONAL_TAGS = `which aux me it know get go in of to from for at by with and both any there total preamble
  cause deal successfully`;

/** In a game with nothing to collect, "grab" and the like mean the event that has one of these names. */
export const SEIZING_VERBS = 'capture claim seize conquer occupy take';

/** The forms that a stemmer cannot reduce, so that a game's own verbs are recognized in them. */
export const IRREGULAR_VERBS = `ring:rang,rung fly:flew,flown send:sent take:took,taken light:lit shoot:shot
  throw:threw,thrown buy:bought sell:sold eat:ate,eaten drink:drank,drunk fight:fought catch:caught hold:held
  swim:swam,swum speak:spoke,spoken ride:rode,ridden drive:drove,driven break:broke,broken dig:dug hide:hid
  steal:stole,stolen swing:swung sleep:slept choose:chose,chosen write:wrote,written draw:drew,drawn`;
