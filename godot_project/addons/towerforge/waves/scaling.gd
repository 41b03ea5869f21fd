@tool
class_name TfScaling
extends RefCounted
## Brings waves that are already written to a difficulty, by whole games, with one factor for them all.
##
## The strength takes as much of the factor as the rules' range of health allows. The rest goes to the
## number of enemies, or for waves that must stay as they are, to the gold.

const LIMIT: float = 4.0
## About how much the difficulty grows with the factor's logarithm.
const SLOPE: float = 0.6
const GROWING_STEP: float = 1.6

var keeps_waves: bool = false
var keeps_gold: bool = false

var _level: TfLevel
var _rules: TfRules


func _init(level: TfLevel, rules: TfRules) -> void:
	_level = level
	_rules = rules


## By stochastic approximation: steps grow until the difficulty is crossed, and shrink with each crossing.
## Null if [param judge] gave no report.
func fitted(difficulty: float, judge: TfPlaytest, rounds: int, games: int, first_seed: int) -> TfLevel:
	var amount: float = 0.0
	var gain: float = 1.0
	var before: float = 0.0
	var crossings: int = 0
	var asked_games: int = judge.games
	judge.games = games
	for trial: int in rounds:
		var report: Dictionary = judge.report(TfBoard.new(scaled(exp(amount)), _rules), first_seed + trial)
		if report.is_empty():
			return null
		var error: float = report["lives_lost_share"] - difficulty
		crossings += int(error * before < 0)
		gain = (
			1.0 / (1 + crossings)
			if crossings
			else gain * (GROWING_STEP if trial and absf(error) > 0.08 else 1.0)
		)
		amount = clampf(amount - clampf(gain * error / SLOPE, -1.5, 1.5), -LIMIT, LIMIT)
		before = error if error != 0 else before
	judge.games = asked_games
	return scaled(exp(amount))


func scaled(factor: float) -> TfLevel:
	var level: TfLevel = _level.copy()
	var healths: Array = []
	for wave: Array in level.waves:
		healths.append_array(wave.map(func(group: Dictionary) -> int: return group["health"]))
	var limits: Array = _rules.terms["health_range"]
	var least: int = ceili(1e4 * limits[0] / healths.min() - 1e-6)
	var most: int = floori(1e4 * limits[1] / healths.max() + 1e-6)
	if least <= most:
		level.strength = clampi(roundi(level.strength * factor), least, most)
		level.strength = clampi(level.strength, TfPlaytest.STRENGTHS.x, TfPlaytest.STRENGTHS.y)
	var rest: float = factor * _level.strength / level.strength
	if absf(rest - 1) * level.strength < 1:
		return level
	if not keeps_waves:
		for wave: Array in level.waves:
			_multiply(wave, rest)
	elif not keeps_gold:
		var gold: Vector2i = TfWaveWriter.allowed(_rules, "gold")
		level.gold = clampi(roundi(level.gold / rest), gold.x, gold.y)
	return level


## More enemies come in the same time, since a longer stream would only pay for more towers.
func _multiply(wave: Array, factor: float) -> void:
	var enemies: int = wave.reduce(func(sum: int, group: Dictionary) -> int: return sum + group["count"], 0)
	factor = minf(factor, float(TfGrammar.MAX_WAVE_ENEMIES - wave.size()) / enemies)
	for group: Dictionary in wave:
		group["count"] = maxi(roundi(group["count"] * factor), 1)
		if factor > 1:
			var usual: float = _rules.kinds[_rules.enemy_names.find(group["enemy"])].gap / 1000.0
			group["gap"] = roundf(100 * group.get("gap", usual) / factor) / 100
