@tool
class_name TfWaveWriter
extends RefCounted
## Writes a level's gold and waves one decision at a time, with a [TfCohort] playing each wave.
##
## A wave is planned as far ahead as players read. When its turn comes it is sized and played, and then
## accepted, or sized and played again. An [i]amount[/i] is the logarithm of a size over [member guess].

enum Step { GOLD, PLAN, SIZE, REVIEW, FINISHED }
## The options of the steps that size and review.
enum { PLAY, ACCEPT }

const OPTIONS: int = 6
const PLANNED_AHEAD: int = 3
const MOST_TRIES: int = 7
const MOST_AMOUNT: float = 3.0
## As a logarithm: how far a wave may be below the one before, beyond what the curve asks.
const MOST_FALL: float = 1.8
const USUAL_GAMES: int = 110
const EXPERT_GAMES: int = 6
## The real expert plays so many games of a climax whose difficulty seems this near.
const CONSULTED_GAMES: int = 2
const PROMISING: float = 0.05
## About how much a defence grows from one wave to the next.
const GROWTH: float = 1.22
## The most pressure that a level aims at, for difficulties of 0 and 1, and the bounds of its least,
## as shares of that.
const TOP: Vector2 = Vector2(0.68, 1.6)
const CALM: Vector2 = Vector2(0.16, 0.28)
## Where gold must be minded, the most is only this share of that.
const TIGHT_TOP: float = 0.8
## A wave aims this far above [method pressure_to_beat], but for that at no more than this share of the most.
const LEAST_RISE: float = 1.1
const MOST_LIFT: float = 0.9
const STRAIGHTNESS: float = 0.15
## If this share of games leaks even wave 1, pressure must grow in a straight line to show above theirs.
const MANY_HELPLESS: float = 0.05
## The most of the lives that a champion may take, how much tougher it is made at a time, and how often.
const CHAMPION_LIVES: float = 0.26
const CHAMPION_STEP: float = 1.3
const RUNGS: int = 16
## A plan is ample if it could have this many times its pressure against the towers of today.
const AMPLE: float = 1.8
## Waves are made sparse if the first quarter would take more than this share of the lives lost.
const EARLY_LOSSES: float = 0.085
const LEAST_THRIFT: float = 0.55
const USUAL_SLOPE: float = 0.5
const CLASSIC_GOLD: Vector2i = Vector2i(120, 220)
const CLASSIC_LIVES: Vector2i = Vector2i(10, 25)

var step: Step = Step.GOLD
var level: TfLevel
var rules: TfRules
var cohort: TfCohort
var difficulty: float
var heights: PackedFloat64Array
var climax: int
var golds: Array[int] = []
## The plans on offer, and those that were chosen.
var offered: Array[TfWavePlan] = []
var plans: Array[TfWavePlan] = []
## The logarithm of the size from which an amount counts, and of each accepted wave's.
var guess: float
var sizes: Array[float] = []
## For the wave at hand: the first guess, and each size that was played with its outcome.
var first_guess: float
var tried: Array[float] = []
var outcomes: Array[TfCohort.Outcome] = []
## The outcome of the last accepted wave, those of them all, and how far each lay from its first guess.
var before: TfCohort.Outcome = TfCohort.Outcome.new()
var history: Array[TfCohort.Outcome] = []
var corrections: Array[float] = []
## About how fast difficulty grows with the climax's amount.
var slope: float = USUAL_SLOPE
var games: Array = []
## The share of the usual rise in pressure that a wave can have, as [TfPurse] allows.
var thrift: float = 1.0
var consults_expert: bool = true

var _brief: Dictionary
var _dice: TfDice
var _board: TfBoard
var _menu: TfWaveMenu
var _purse: TfPurse
## With 0 pressure grows by a steady factor, and with 1 by a steady amount.
var _straightness: float = STRAIGHTNESS
## About the pressure of the smallest first wave.
var _least_pressure: float = 0.0
## The size of the last champion that was tried, and how many were.
var _champion: float
var _rung: int = 0
## How much more the real expert has lost at the climax than the cohort foretold.
var _expert_error: float = 0.0


## It fills in [param map]. Of the brief it reads [code]difficulty[/code], [code]waves[/code],
## [code]gold[/code], [code]lives[/code], [code]cohort[/code] and what [TfWaveMenu] does.
func _init(map: TfLevel, played_by: TfRules, brief: Dictionary, dice: TfDice) -> void:
	level = map
	rules = played_by
	_brief = brief
	_dice = dice
	difficulty = brief["difficulty"]
	heights = TfPacing.curve(brief["pacing"], brief["waves"])
	climax = TfPacing.climax(heights)
	var lives: Vector2i = allowed(rules, "lives")
	lives.x = clampi(TfPanel.MIN_LIVES, lives.x, lives.y)
	# With few lives, one early leak is too great a share of what an easy level may take.
	var harshness: float = clampf(1.5 * difficulty - 0.35 + dice.between(-30, 30) / 100.0, 0, 1)
	level.lives = brief.get("lives", _rounded(lerpf(lives.y, lives.x, harshness), lives, 5))
	var gold: Vector2i = allowed(rules, "gold")
	for option: int in OPTIONS:
		golds.append(brief.get("gold", _rounded(lerpf(gold.x, gold.y, option / (OPTIONS - 1.0)), gold, 10)))
	_share_games(brief.get("cohort", USUAL_GAMES))


## The least and the most [code]gold[/code] or [code]lives[/code] that a level may start with.
static func allowed(by: TfRules, key: String) -> Vector2i:
	if by.format == 1:
		return CLASSIC_GOLD if key == "gold" else CLASSIC_LIVES
	return Vector2i(by.terms[key][0], by.terms[key][1])


## About the pressure that [param wave] should have.
func aim(wave: int) -> float:
	var top: float = lerpf(TOP.x, TOP.y, difficulty) * (TIGHT_TOP if TfPurse.is_tight(rules) else 1.0)
	var calm: float = clampf(_least_pressure / top, CALM.x, CALM.y)
	var share: float = lerpf(calm ** (1 - heights[wave]), lerpf(calm, 1, heights[wave]), _straightness)
	if wave == climax:
		return top
	return maxf(top * lerpf(calm, share, thrift), minf(LEAST_RISE * pressure_to_beat(wave), MOST_LIFT * top))


## Of the waves so far that are lower on the curve, the mean pressure of the two that had the most.
func pressure_to_beat(wave: int) -> float:
	var pressures: Array[float] = []
	for earlier: int in history.size():
		if heights[earlier] < heights[wave]:
			pressures.append(history[earlier].pressure)
	pressures.sort()
	return (pressures[-1] + pressures[maxi(pressures.size() - 2, 0)]) / 2 if pressures else 0.0


## The most of the lives that should be lost once the wave at hand is over.
func loss_limit() -> float:
	var sums: Vector2 = Vector2.ZERO
	for wave: int in heights.size():
		sums += Vector2(wave <= cohort.wave, 1) * exp(4.5 * heights[wave]) * (2.0 if wave == climax else 1.0)
	return difficulty * (1.0 if cohort.wave >= climax else sums.x / sums.y)


## How many of the options, from the first on, are legal.
func choices() -> int:
	return 1 if step == Step.SIZE else 2 if step == Step.REVIEW else OPTIONS


func groups_at(size: float) -> Array[Dictionary]:
	return plans[cohort.wave].groups(exp(size))


## The nearest that the wave at hand may have.
func allowed_size(size: float) -> float:
	var wave: int = cohort.wave
	if wave != climax and wave > 0:
		size = maxf(size, sizes[-1] - MOST_FALL + log(aim(wave) / aim(wave - 1)))
	return maxf(minf(size, log(most_size(wave, plans[wave]))), log(plans[wave].least_size()))


func most_size(wave: int, plan: TfWavePlan) -> float:
	return minf(
		plan.greatest_size(), INF if wave == climax else _purse.most_for(wave, plan) * (1 + heights[wave])
	)


func _fitted(plan: TfWavePlan, pressure: float, rounds: int) -> float:
	return cohort.fitted(plan, sizes[-1] if sizes else log(plan.usual_size()), pressure, rounds)


## [param amount] counts only where a wave is played.
func act(option: int, amount: float = 0.0) -> void:
	if step == Step.GOLD:
		_muster(golds[option])
	elif step == Step.PLAN:
		plans.append(offered[option])
		_look_ahead()
	elif option == PLAY:
		_play(guess + clampf(amount, -MOST_AMOUNT, MOST_AMOUNT))
	else:
		_accept()


## For a finished level: makes the climax so much harder, with nothing played.
func revise(change: float) -> void:
	sizes[climax] += change / slope
	level.waves[climax] = plans[climax].groups(exp(sizes[climax]))


func _rounded(value: float, limits: Vector2i, unit: int) -> int:
	return clampi(snappedi(value, unit if value >= 2 * unit else 1), limits.x, limits.y)


## Most games go to the players whose losses are most in doubt at this difficulty.
func _share_games(total: int) -> void:
	var doubts: Array = range(TfCohort.Seat.EXPERT).map(
		func(seat: int) -> float: return 0.6 + exp(-((seat - 4.4 * difficulty + 0.6) / 1.3) ** 2)
	)
	var sum: float = doubts.reduce(func(first: float, second: float) -> float: return first + second)
	games = doubts.map(
		func(doubt: float) -> int: return maxi(roundi((total - EXPERT_GAMES) * doubt / sum), 1)
	)
	games.append(EXPERT_GAMES)


func _muster(gold: int) -> void:
	level.gold = gold
	_board = TfBoard.new(level, rules)
	_menu = TfWaveMenu.new(_board, _brief, heights, _dice)
	_purse = TfPurse.new(_board, _menu.arrivals.keys(), heights, difficulty)
	plans = _menu.offer(0, null, 1)
	level.waves.resize(heights.size())
	level.waves.fill(plans[0].groups(plans[0].usual_size()))
	cohort = TfCohort.new(_board, games, _may_be_cheap(), _dice.below(1 << 30))
	plans = []
	cohort.shop()
	_look_ahead()


func _look_ahead() -> void:
	if plans.size() < mini(cohort.wave + 1 + PLANNED_AHEAD, heights.size()):
		offered = _plans_for(plans.size())
		step = Step.PLAN
		return
	if cohort.wave == 0:
		_foresee(_fitted(plans[0], aim(0), 2))
		_least_pressure = TfCohort.mean_load(cohort.gauge(plans[0].groups(plans[0].least_size())))
	_economise()
	# The appraisal of a wave that the players are not yet ready for can be far off.
	var plain: float = _fitted(plans[0], aim(cohort.wave), 2)
	first_guess = clampf(_fitted(plans[cohort.wave], aim(cohort.wave), 3), plain - 1.6, plain + 1.0)
	first_guess = allowed_size(first_guess)
	guess = first_guess
	_foresee(allowed_size(guess + (corrections[-1] if corrections else 0.0)))
	step = Step.SIZE


## Where gold must be minded, more are drawn, and those that could not reach the pressure go last.
func _plans_for(wave: int) -> Array[TfWavePlan]:
	var is_choosy: bool = TfPurse.is_tight(rules) and wave != climax and not sizes.is_empty()
	var drawn: Array[TfWavePlan] = _menu.offer(
		wave, plans[-1] if plans else null, OPTIONS * (3 if is_choosy else 1)
	)
	if not is_choosy:
		return drawn
	var reach: Dictionary[TfWavePlan, float] = {}
	for plan: TfWavePlan in drawn:
		var most: float = TfCohort.mean_load(cohort.gauge(plan.groups(most_size(wave, plan))))
		reach[plan] = minf(most / aim(wave) * thrift, AMPLE) - 1e-4 * reach.size()
	drawn.sort_custom(func(a: TfWavePlan, b: TfWavePlan) -> bool: return reach[a] > reach[b])
	return drawn.slice(0, OPTIONS)


## Thrift changes slowly, so that pressure keeps to the curve.
func _economise() -> void:
	var wave: int = cohort.wave
	var usual: float = plans[0].usual_size() * 2
	var afforded: float = (
		TfCohort.mean_load(cohort.gauge(plans[0].groups(usual))) * (_purse.size_for(wave) / usual) ** 0.8
	)
	var wanted: float = clampf(thrift * afforded / aim(wave), LEAST_THRIFT, 1.0)
	if wave != climax:
		thrift = wanted if wave == 0 else maxf(wanted, thrift * 0.4 ** (1.0 / heights.size()))


## Gives the planned waves the sizes that they would have if the one at hand had [param size].
func _foresee(size: float) -> void:
	var now: int = cohort.wave
	for wave: int in range(now, plans.size()):
		var scaling: float = float(TfBoard.scale_of(rules, now, 1, 1)) / TfBoard.scale_of(rules, wave, 1, 1)
		var growth: float = GROWTH ** ((wave - now) * minf(8.0 / (now + 1), 1))
		cohort.rewrite(wave, plans[wave].groups(exp(size) * growth * scaling * aim(wave) / aim(now)))
	cohort.shop()


func _play(size: float) -> void:
	size = allowed_size(size)
	if cohort.wave == climax and _may_be_cheap():
		_foil_recipes(size)
	tried.append(size)
	outcomes.append(cohort.try(groups_at(size)))
	if _costs_too_much_too_early(outcomes[-1]) and not plans[cohort.wave].is_sparse:
		for wave: int in range(cohort.wave, mini(plans.size(), (heights.size() + 3) / 4)):
			plans[wave].is_sparse = true
		outcomes[-1] = cohort.try(groups_at(size))
	if consults_expert and cohort.wave == climax and climax == heights.size() - 1:
		_consult_expert(outcomes[-1])
	guess = _next_guess() if cohort.wave == climax else size
	step = Step.REVIEW
	if tried.size() == MOST_TRIES or tried.count(size) > 1:
		_accept()


## How much the real expert saves by going back varies from level to level, and is most of the error of a
## hard one. So it plays each promising try that the cohort's experts do not get through unhurt.
func _consult_expert(outcome: TfCohort.Outcome) -> void:
	if outcome.lost[TfCohort.Seat.EXPERT] == 0:
		return
	outcome.correct_expert_loss(_expert_error)
	if absf(outcome.difficulty - difficulty) >= PROMISING:
		return
	var error: float = cohort.consult(CONSULTED_GAMES) - outcome.expert_loss
	_expert_error += error
	for one: TfCohort.Outcome in outcomes:
		if not one.is_consulted and one.lost[TfCohort.Seat.EXPERT] > 0:
			one.correct_expert_loss(error)
	outcome.is_consulted = true


## Some players have nothing that shoots at first. They lose a life to each enemy, however weak it is.
func _costs_too_much_too_early(outcome: TfCohort.Outcome) -> bool:
	var along: float = (cohort.wave + 1.0) / ((heights.size() + 3) / 4)
	return along <= 1 and cohort.wave != climax and outcome.difficulty > EARLY_LOSSES * difficulty * along


func _may_be_cheap() -> bool:
	return difficulty >= TfVerdict.CHEAP_FROM - TfVerdict.TOLERANCE and _board.lines().size() > 1


## Where one line of towers would still lose no life, the climax is led by a champion that is just too
## tough for it. Being alone, a champion costs the other players little.
func _foil_recipes(size: float) -> void:
	var plan: TfWavePlan = plans[climax]
	if _rung >= RUNGS or not cohort.lets_a_recipe_win(groups_at(size)):
		return
	var kinds: Array = [plan.lead]
	for wave: Array in level.waves.slice(0, climax):
		kinds.append(rules.enemy_names.find(wave[-1]["enemy"]))
		kinds.append(rules.enemy_names.find(wave[0]["enemy"]))
	var most_lives: float = maxf(CHAMPION_LIVES * level.lives, 1)
	kinds = kinds.filter(
		func(kind: int) -> bool: return rules.kinds[kind].lives in range(1, int(most_lives) + 1)
	)
	while kinds and _rung < RUNGS:
		var kind: int = TfCast.heaviest(rules, kinds)
		_champion = _champion * CHAMPION_STEP if _rung else exp(size) * 0.1
		_rung += 1
		plan.vanguard = plan.champions(kind, _champion, plan.roads.x)
		if plan.vanguard["count"] * rules.kinds[kind].lives > 2 * most_lives:
			break
		if not cohort.lets_a_recipe_win(groups_at(size)):
			# The climax may yet be made smaller.
			plan.vanguard = plan.champions(kind, _champion * CHAMPION_STEP ** 0.6, plan.roads.x)
			tried = []
			outcomes = []
			return
	plan.vanguard = {}
	_rung = RUNGS


## Between the nearest tries on either side of the difficulty, or else a step beyond them.
func _next_guess() -> float:
	var below: Vector2 = Vector2(-INF, 0)
	var above: Vector2 = Vector2(INF, 0)
	for at: int in tried.size():
		var point: Vector2 = Vector2(tried[at], outcomes[at].difficulty - difficulty)
		below = point if point.y < 0 and point.x > below.x else below
		above = point if point.y >= 0 and point.x < above.x else above
	if below.is_finite() and above.is_finite():
		return lerpf(below.x, above.x, clampf(inverse_lerp(below.y, above.y, 0), 0.1, 0.9))
	var nearest: Vector2 = below if below.is_finite() else above
	return nearest.x - clampf(2 * nearest.y * tried.size(), -1.2, 1.2)


func _accept() -> void:
	level.waves[cohort.wave] = groups_at(tried[-1])
	sizes.append(tried[-1])
	corrections.append(tried[-1] - first_guess)
	if cohort.wave == climax and absf(tried[-1] - tried[0]) > 0.05:
		slope = clampf((outcomes[-1].difficulty - outcomes[0].difficulty) / (tried[-1] - tried[0]), 0.2, 2.0)
	if cohort.wave == 0:
		var helpless: float = 0.0
		for seat: int in TfCohort.Seat.EXPERT:
			helpless += outcomes[-1].leaked[seat] / TfCohort.Seat.RECIPE
		var room: float = clampf(3 * difficulty - 0.15, 0, 1) * (0.5 if TfPurse.is_tight(rules) else 1.0)
		_straightness = maxf(STRAIGHTNESS, room * minf(helpless / MANY_HELPLESS, 1))
	before = outcomes[-1]
	history.append(before)
	tried = []
	outcomes = []
	cohort.accept()
	if cohort.wave == heights.size():
		step = Step.FINISHED
		return
	cohort.shop()
	_look_ahead()
