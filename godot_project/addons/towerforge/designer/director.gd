@tool
class_name TfDirector
extends RefCounted
## Writes the next wave of a game that is being played, against that player's own towers and gold.
##
## It takes the gold in hand to be spent as a veteran would spend it. It needs the core.

## Kinds of enemy arrive as in a level of this many waves.
const ARRIVALS: int = 16
const OFFERED: int = 12
const PLANS: int = 3
## The most that a wave may pay where gold must be minded, as a share of all that the player has.
const MOST_PAY: float = 0.8
const MOST_PRESSES: int = 6
const HALVINGS: int = 6
const NEAR_ENOUGH: float = 0.05
const PRESSURES: Vector2 = Vector2(0.05, 3.0)

## Why it cannot work, or nothing.
var problem: String = ""
## After so many milliseconds it begins no further search, and hands in the nearest.
var patience: int = 35

var _rules: TfRules
var _board: TfBoard
var _menu: TfWaveMenu
var _dice: TfDice
var _before: TfWavePlan
var _last_arrival: int
var _began: int


## Of [param level] it uses only the map, the lines of towers and the strength.
func _init(level: TfLevel, rules: TfRules, of_seed: int = 0) -> void:
	_rules = rules
	_dice = TfDice.new(of_seed, 3)
	if not TfCore.is_built() or rules.towers.is_empty():
		problem = (
			"The director cannot work: %s." % (TfPlaytest.NO_TOWERS if TfCore.is_built() else TfCore.MISSING)
		)
		return
	_board = TfBoard.new(level.copy(), rules)
	_menu = TfWaveMenu.new(_board, {}, TfPacing.curve("rising", ARRIVALS), _dice)
	_last_arrival = mini(_menu.arrivals.values().max(), ARRIVALS - 2)
	_before = _menu.offer(0, null, 1)[0]
	_board.level.waves = [_before.groups(_before.usual_size())]


## The [code]wave[/code] that comes nearest to [param pressure], as groups of [member TfLevel.waves], and
## the [code]pressure[/code] that it was measured at. [param game] is between waves, and is not changed.
func next_wave(game: TfGame, pressure: float) -> Dictionary:
	var refusal: String = problem if problem else _refusal(game, pressure)
	if refusal:
		return {"problem": refusal, "wave": [], "pressure": 0.0}
	var cohort: TfCohort = TfCohort.new(_board, [0, 0, 0, 1, 0], false, _dice.below(1 << 30), game)
	_began = Time.get_ticks_msec()
	cohort.earlier_waves = game.wave
	var best: Dictionary = {"error": INF}
	for plan: TfWavePlan in _plans(game, cohort, pressure):
		var found: Dictionary = _sized(plan, cohort, game, pressure)
		best = found if found["error"] < best["error"] else best
		if (
			best["error"] < 3 * NEAR_ENOUGH
			or (plan.is_debut and best["pressure"] < 1.15 * pressure)
			or _is_late()
		):
			break
	_before = best["plan"]
	return {"problem": "", "wave": best["wave"], "pressure": best["pressure"]}


func _refusal(game: TfGame, pressure: float) -> String:
	if game.battle != null or game.towers.size() != _board.level.slots.size():
		return "The director needs a game on its own level, between two waves."
	if not (pressure >= PRESSURES.x and pressure <= PRESSURES.y):
		return "The director needs a pressure from %.2f to %.0f." % [PRESSURES.x, PRESSURES.y]
	return ""


## Those that can reach the pressure come first. After a new kind come some with known ones, in case
## the player has no answer to it.
func _plans(game: TfGame, cohort: TfCohort, pressure: float) -> Array[TfWavePlan]:
	var place: int = mini(game.wave, maxi(_last_arrival + 1, ARRIVALS - 2))
	var plans: Array[TfWavePlan] = _menu.offer(place, _before if game.wave else null, 2)
	if game.wave > 0:
		plans = plans.slice(0, int(plans[0].is_debut)) + _menu.offer(place, _before, OFFERED, false)
	cohort.rewrite(0, plans[0].groups(plans[0].usual_size()))
	cohort.shop()
	var scores: Dictionary[TfWavePlan, float] = {}
	for plan: TfWavePlan in plans:
		plan.is_fine = not TfPurse.is_tight(_rules)
		var most: float = cohort.gauge(plan.groups(_most_size(plan, game)))[TfCohort.Seat.VETERAN]
		scores[plan] = minf(most / pressure, 1.5) - 1e-3 * scores.size() + 0.5 * float(plan.is_debut)
	plans.sort_custom(func(a: TfWavePlan, b: TfWavePlan) -> bool: return scores[a] > scores[b])
	return plans.slice(0, PLANS)


## Where health is held to a range, a greater wave would only pay for a defence that nothing can beat.
func _most_size(plan: TfWavePlan, game: TfGame) -> float:
	if not TfPurse.is_tight(_rules):
		return minf(plan.greatest_size(), 1e5 * plan.usual_size())
	var wealth: float = game.gold
	for model: int in game.towers:
		wealth += _rules.models[model].invested if model != TfGame.EMPTY else 0
	return clampf(MOST_PAY * wealth / TfPurse.rate_of(_rules, plan), plan.least_size(), plan.greatest_size())


func _sized(plan: TfWavePlan, cohort: TfCohort, game: TfGame, pressure: float) -> Dictionary:
	cohort.rewrite(0, plan.groups(plan.usual_size()))
	cohort.shop()
	var size: float = cohort.fitted(plan, log(plan.usual_size()), pressure, 4)
	var best: Dictionary = {"error": INF}
	var before: Array[Dictionary] = []
	var bracket: Vector2 = Vector2(-INF, INF)
	for _press: int in MOST_PRESSES:
		size = clampf(size, log(plan.least_size()), log(_most_size(plan, game)))
		var groups: Array[Dictionary] = plan.groups(exp(size))
		if groups == before or (before and _is_late()):
			break
		before = groups
		var found: float = cohort.press(groups, 1, HALVINGS)
		var error: float = log(found / pressure)
		if absf(error) < best["error"]:
			best = {"error": absf(error), "plan": plan, "wave": groups, "pressure": found}
		if absf(error) < NEAR_ENOUGH:
			break
		# Pressure rises in steps, where an enemy takes one more hit.
		bracket[int(error > 0)] = size
		size = (bracket.x + bracket.y) / 2 if bracket.is_finite() else size - clampf(error, -1.5, 1.5)
	return best


func _is_late() -> bool:
	return Time.get_ticks_msec() - _began > patience
