@tool
class_name TfRetuning
extends RefCounted
## Brings a level to a difficulty by changing few lines of it. See [method Towerforge.retune].
##
## Each round mends what the last playtest found, and fresh games then judge the result.

const MOST_ROUNDS: int = 6
## Rounds go on until it is this near, so that other games too find it within the tolerance.
const NEAR: float = 0.025
const UNMOVED: float = 0.03
## A result that passes is played again, in so many games, and only that counts as confirmed.
const CONFIRMING_GAMES: int = 400
## No further round or search is begun once these many waves, or a third of them, have been played.
const MOST_WAVES_PLAYED: int = 450000
## The search begins anew, up to so often, while it needs more lines than these.
const SEARCHES: int = 3
const FEW_LINES: int = 2
## After so many rounds, the tolerance itself is near enough.
const PATIENT_ROUNDS: int = 4

var _program: String
var _original: TfLevel
var _rules: TfRules
var _asked: Dictionary
var _target: float
var _pacing: Variant
## The conditions of pacing that it met before, and so must meet afterwards.
var _kept: Array = []
var _dice: TfDice
var _games: int = 0


class Trial:
	var level: TfLevel
	var report: Dictionary
	var faults: Dictionary = {}
	var error: float


## [param asked] has the [code]difficulty[/code], and may have a [code]seed[/code], the [code]pacing[/code],
## and the [code]playtest[/code] that the level carries. The core must be built.
func _init(program: String, level: TfLevel, rules: TfRules, asked: Dictionary) -> void:
	_program = program
	_original = level
	_rules = rules
	_asked = asked
	_target = asked["difficulty"]
	_dice = TfDice.new(asked.get("seed", 0), 7)


func run() -> Dictionary:
	var recorded: Dictionary = _asked.get("playtest", {})
	# On the seed of its record, a level that nothing has touched gives the recorded figures exactly.
	var first: Trial = _played(_original, recorded.get("seed", 0))
	var is_whole: bool = (
		recorded.get("pressure") is Array and recorded["pressure"].size() == _original.waves.size()
	)
	_learn_the_pacing(recorded if is_whole else first.report)
	if not _judged(first).faults:
		if (
			is_equal_approx(first.report["difficulty"], recorded.get("difficulty", -1.0))
			and first.error <= UNMOVED
		):
			return _result(first, first)
		var fresh: Trial = _confirmed(_original)
		if fresh.error <= UNMOVED:
			return _result(first, fresh)
		first = _judged(fresh)
	var best: Trial = _searched(first)
	for _search: int in SEARCHES - 1:
		if 3 * _games * _original.waves.size() > MOST_WAVES_PLAYED:
			break
		if best.faults or _changed_waves(best).size() + int(best.level.gold != _original.gold) > FEW_LINES:
			var other: Trial = _searched(first)
			best = other if _cost(other) < _cost(best) else best
	return _result(first, best)


func _searched(first: Trial) -> Trial:
	var mender: TfMender = TfMender.new(
		_original, _rules, _target, TfPacing.curve(_pacing, _original.waves.size())
	)
	var best: Trial = first
	var last: Trial = first
	for number: int in MOST_ROUNDS:
		var near: float = NEAR if number + 1 < PATIENT_ROUNDS else TfVerdict.TOLERANCE
		var level: TfLevel = mender.mended(last.report, _kept, _dice.below(1 << 31))
		last = _judged(_played(level, _dice.below(1 << 31)))
		if not last.faults:
			last = _judged(_confirmed(level))
		best = last if _distance(last) < _distance(best) else best
		if (
			(not best.faults and best.error <= near)
			or (_games + mender.games_played) * level.waves.size() > MOST_WAVES_PLAYED
		):
			break
	_games += mender.games_played
	return best


func _learn_the_pacing(report: Dictionary) -> void:
	var fits: Array = ["rising", "peaks"].map(
		func(name: String) -> float:
			return TfPacing.correlation(TfPacing.curve(name, _original.waves.size()), report["pressure"])
	)
	_pacing = _asked.get("pacing", "peaks" if fits[1] > fits[0] + 0.03 else "rising")
	var had: Dictionary = TfPacing.faults(_original, _rules, report, _pacing)
	_kept = TfVerdict.PACING.filter(func(name: String) -> bool: return name not in had)


func _confirmed(level: TfLevel) -> Trial:
	return _played(level, _dice.below(1 << 31) | CONFIRMING_GAMES << TfPlaytest.SEED_BITS)


func _played(level: TfLevel, of_seed: int) -> Trial:
	var judge: TfPlaytest = TfPlaytest.new()
	var trial: Trial = Trial.new()
	trial.level = level
	trial.report = judge.report(TfBoard.new(level, _rules), of_seed)
	trial.report["seed"] = TfPlaytest.seed_to_repeat(trial.report, of_seed % (1 << TfPlaytest.SEED_BITS))
	trial.error = absf(trial.report["difficulty"] - _target)
	_games += judge.games_played
	return trial


func _judged(trial: Trial) -> Trial:
	var faults: Dictionary = TfPacing.faults(trial.level, _rules, trial.report, _pacing)
	for name: String in faults.keys().filter(_kept.has):
		trial.faults[name] = faults[name]
	if not trial.report["winnable"] and _target < 1:
		trial.faults["winnable"] = "it was never won"
	if trial.error > TfVerdict.TOLERANCE:
		trial.faults["difficulty"] = (
			"its difficulty is %.2f, not %.2f" % [trial.report["difficulty"], _target]
		)
	return trial


func _distance(trial: Trial) -> float:
	return (
		trial.faults.size()
		+ 2 * float("difficulty" in trial.faults or "winnable" in trial.faults)
		+ trial.error
	)


func _cost(trial: Trial) -> float:
	return _distance(trial) + 0.03 * _changed_waves(trial).size()


## From 1.
func _changed_waves(trial: Trial) -> Array:
	return range(1, _original.waves.size() + 1).filter(
		func(wave: int) -> bool: return trial.level.waves[wave - 1] != _original.waves[wave - 1]
	)


func _result(first: Trial, best: Trial) -> Dictionary:
	return {
		"problem": "",
		"program": TfResizing.rewritten(_program, _original, best.level),
		"level": best.level,
		"playtest": best.report,
		"before": first.report,
		"changed_waves": _changed_waves(best),
		"on_target": best.faults.is_empty(),
		"note": "; ".join(best.faults.values()),
		"games": _games,
	}
