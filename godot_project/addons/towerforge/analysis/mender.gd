@tool
class_name TfMender
extends RefCounted
## The search behind [TfRetuning]: which waves to resize, and by how much. It turns first to those that
## it has changed already, and to the gold where the first waves take too many lives or no wave will do.

const GAMES: Vector2i = Vector2i(40, 2)
const EARLY_GAMES: Vector2i = Vector2i(60, 0)
## The first quarter's and the first half's shares of the lives lost: where it steps in, and what it aims for.
const EARLY_ALARMS: Vector2 = Vector2(0.09, 0.33)
const EARLY_AIMS: Vector2 = Vector2(0.06, 0.26)
const EARLY_EASINGS: Array[float] = [0.85, 0.7, 0.55, 0.4]
const MORE_GOLD: Array[float] = [1.1, 1.2, 1.35]
## The rank correlation at which it steps in, and that it aims for.
const CORRELATIONS: Vector2 = Vector2(0.82, 0.86)
const FACTORS: Vector2 = Vector2(0.15, 8.0)
## Of the enemies, the least share that is left where only their number is changed.
const THINNEST: float = 0.5
const HALVINGS: int = 5
const NEAR: float = 0.008
const CLIFF: float = 0.025

var games_played: int = 0

var _original: TfLevel
var _rules: TfRules
var _target: float
var _heights: PackedFloat64Array
var _gold: int
## By wave, over the original.
var _factors: Dictionary = {}
var _numbers: Dictionary = {}
## The waves that were resized for the difficulty.
var _levers: Array[int] = []
## Each wave's pressure at its original size, smoothed over the rounds, since a playtest's is noisy.
var _pressures: Dictionary[int, float] = {}
var _seed: int
## Those of this round. Near factors often come to the same waves.
var _samples: Dictionary[Array, TfSample] = {}


func _init(level: TfLevel, rules: TfRules, difficulty: float, heights: PackedFloat64Array) -> void:
	_original = level
	_rules = rules
	_target = difficulty
	_heights = heights
	_gold = level.gold


## The next level to try. [param report] is on the one before, and [param kept] names conditions of pacing.
func mended(report: Dictionary, kept: Array, of_seed: int) -> TfLevel:
	_seed = of_seed
	_samples.clear()
	var level: TfLevel = _level({})
	var factors: Dictionary = _factors.duplicate()
	var before: TfSample = _played(level, GAMES)
	var waves: int = _heights.size()
	for part: int in 2 if "losses" in kept else 0:
		var end: int = (waves + 3) / 4 if part == 0 else (waves + 1) / 2
		if TfSample.sum(report["per_wave"].slice(0, end)) > EARLY_ALARMS[part] * _target:
			_spare_the_opening(end, EARLY_AIMS[part] * _target * level.lives)
	var pressures: Array[float] = []
	for wave: int in waves:
		var found: float = (
			TfCohort.MOST_LOAD if report["pressure"][wave] == null else report["pressure"][wave]
		)
		found /= factors.get(wave, 1.0)
		_pressures[wave] = lerpf(_pressures.get(wave, found), found, 0.8 if wave in factors else 0.5)
		pressures.append(_pressures[wave] * _factors.get(wave, 1.0))
	if "curve" in kept and TfPacing.correlation(_heights, pressures) < CORRELATIONS.x:
		_straighten(pressures)
	# The report has more games, and the sample tells how far a change moves them.
	_reach(_target - report["difficulty"] + before.difficulty().x, pressures, kept)
	return _level({})


func _level(more: Dictionary, thinner: Dictionary = {}) -> TfLevel:
	var level: TfLevel = TfResizing.resized(_original, _rules, _times(more), _times(thinner, _numbers))
	level.gold = _gold
	return level


func _times(more: Dictionary, so_far: Dictionary = _factors) -> Dictionary:
	var factors: Dictionary = so_far.duplicate()
	for wave: int in more:
		factors[wave] = clampf(factors.get(wave, 1.0) * more[wave], FACTORS.x, FACTORS.y)
	return factors


func _played(level: TfLevel, games: Vector2i) -> TfSample:
	var key: Array = [level.waves, level.gold, games]
	if key not in _samples:
		games_played += 4 * games.x + games.y
		_samples[key] = TfSample.new(level, _rules, games, _seed).play()
	return _samples[key]


## The lives lost in each wave before [param end].
func _early_losses(end: int, more: Dictionary) -> Array:
	var level: TfLevel = _level(more)
	level.waves.resize(mini(end + TfWaveWriter.PLANNED_AHEAD, level.waves.size()))
	return _played(level, EARLY_GAMES).lost.slice(0, end)


func _spare_the_opening(end: int, most: float) -> void:
	var losses: Array = _with_more_gold(end, most)
	var tried: Array[int] = []
	while TfSample.sum(losses) > most and tried.size() < end:
		var wave: int = _costliest(range(end).filter(func(one: int) -> bool: return one not in tried), losses)
		var had: float = TfSample.sum(losses)
		var chosen: Dictionary = {}
		tried.append(wave)
		for factor: float in EARLY_EASINGS if losses[wave] > 0.15 * most else []:
			var found: Array = _early_losses(end, {wave: factor})
			if TfSample.sum(found) < TfSample.sum(losses) - 0.08 * had:
				chosen = {wave: factor}
				losses = found
			if TfSample.sum(losses) <= most or found[wave] < 0.15 * most:
				break
		_factors = _times(chosen)


## Takes the least more gold that clearly helps, within the rules' range. Returns the losses with it.
func _with_more_gold(end: int, most: float) -> Array:
	var losses: Array = _early_losses(end, {})
	for factor: float in MORE_GOLD:
		var had: int = _gold
		_gold = maxi(mini(snappedi(_original.gold * factor, 5), _gold_range().y), had)
		var found: Array = _early_losses(end, {}) if _gold > had and TfSample.sum(losses) > most else losses
		if TfSample.sum(found) < 0.8 * TfSample.sum(losses):
			losses = found
		else:
			_gold = had
	return losses


func _costliest(waves: Array, losses: Array) -> int:
	var cost: Callable = func(wave: int) -> float: return losses[wave] * (3.0 if wave in _factors else 1.0)
	return waves.reduce(
		func(one: int, other: int) -> int: return one if cost.call(one) > cost.call(other) else other
	)


## Moves the waves that are most out of order towards the pressure that is due to their place on the curve.
func _straighten(pressures: Array[float]) -> void:
	var untried: Array = range(pressures.size())
	while untried and TfPacing.correlation(_heights, pressures) < CORRELATIONS.y:
		var best: Vector3 = Vector3(-INF, 0, 0)
		for wave: int in untried:
			var factor: float = clampf(_due(pressures, wave, 0) / pressures[wave], 0.35, 2.5)
			var moved: Array = pressures.duplicate()
			moved[wave] *= factor
			var gain: float = TfPacing.correlation(_heights, moved) - 0.03 * float(wave in _levers)
			gain += 0.01 * float(wave in _factors) + 0.005 * float(factor < 1)
			best = Vector3(gain, wave, factor) if gain > best.x else best
		untried.erase(int(best.y))
		pressures[int(best.y)] *= best.z
		_factors = _times({int(best.y): best.z})


## The pressure of the wave that is so many places [param below] this one's on the curve.
func _due(pressures: Array[float], wave: int, below: int) -> float:
	var ordered: Array = pressures.duplicate()
	var heights: Array = Array(_heights)
	ordered.sort()
	heights.sort()
	return ordered[maxi(heights.bsearch(_heights[wave]) - below, 0)]


## Takes in one wave after another until, at their limits, they pass [param aim], and then halves back.
func _reach(aim: float, pressures: Array[float], kept: Array) -> void:
	var keeps_the_curve: bool = "curve" in kept
	var now: TfSample = _played(_level({}), GAMES)
	var near: Vector2 = Vector2(0, now.difficulty().x - aim)
	if absf(near.y) < 2 * NEAR:
		return
	var far: Vector2 = near
	var limits: Dictionary = {}
	var first: int = (_heights.size() + 1) / 2 if near.y < 0 and (keeps_the_curve or "losses" in kept) else 0
	var untried: Array = range(first, _heights.size())
	while untried and far.y * near.y > 0:
		var wave: int = _costliest(untried, now.lost if near.y > 0 else _heights)
		untried.erase(wave)
		if near.y > 0:
			var least: float = _due(pressures, wave, _heights.size() / 3) / pressures[wave]
			limits[wave] = clampf(least, 0.3, 0.85) if keeps_the_curve else 0.3
		else:
			limits[wave] = 3.0 if limits.is_empty() else clampf(pressures.max() / pressures[wave], 1.3, 2.5)
		# More enemies also pay for more towers, so a smaller step may do what a large one does not.
		for step: float in [limits[wave]] if near.y > 0 else [limits[wave], sqrt(limits[wave])]:
			limits[wave] = step
			var found: TfSample = _played(_level(limits), GAMES)
			if (far.y - found.difficulty().x + aim) * signf(near.y) > NEAR / 2:
				now = found
				far = Vector2(1, now.difficulty().x - aim)
				break
			limits.erase(wave)
	_levers.append_array(limits.keys())
	var ends: Array[Vector2] = _between(
		near, far, func(share: float) -> TfLevel: return _level(_part_of(limits, share)), aim
	)
	var is_a_cliff: bool = absf(ends[0].y) > CLIFF and ends[0].y * ends[1].y < 0
	var chosen: Vector2 = ends[int(is_a_cliff and ends[1].y > 0)]
	_factors = _times(_part_of(limits, chosen.x))
	if is_a_cliff:
		_thin_out(limits.keys(), chosen.y, aim)
	elif absf(chosen.y) > CLIFF:
		_change_the_gold(chosen.y, aim)


## For what no wave can do.
func _change_the_gold(excess: float, aim: float) -> void:
	var ends: Vector2 = Vector2(_gold, _gold_range()[int(excess > 0)])
	var level_at: Callable = func(share: float) -> TfLevel:
		var level: TfLevel = _level({})
		level.gold = roundi(lerpf(ends.x, ends.y, share))
		return level
	var far: Vector2 = Vector2(1, _played(level_at.call(1.0), GAMES).difficulty().x - aim)
	_gold = level_at.call(_between(Vector2(0, excess), far, level_at, aim)[0].x).gold


## Within the rules' range, unless the level was beyond it already.
func _gold_range() -> Vector2i:
	var allowed: Vector2i = (
		TfWaveWriter.allowed(_rules, "gold") if _rules.format > 1 else TfGrammar.RANGES["GOLD"]
	)
	var gold: int = _original.gold
	return Vector2i(clampi(allowed.x, gold * 2 / 3, gold), clampi(allowed.y, gold, gold * 3 / 2))


## Difficulty jumps where an enemy takes one more hit. From just above that, fewer enemies lower it gently.
func _thin_out(waves: Array, excess: float, aim: float) -> void:
	var limits: Dictionary = {}
	for wave: int in waves:
		limits[wave] = THINNEST
		_factors.get_or_add(wave, 1.0)
	var level_at: Callable = func(share: float) -> TfLevel: return _level({}, _part_of(limits, share))
	var far: Vector2 = Vector2(1, _played(level_at.call(1.0), GAMES).difficulty().x - aim)
	_numbers = _times(_part_of(limits, _between(Vector2(0, excess), far, level_at, aim)[0].x), _numbers)


## An end has a share of the way, and the difficulty's excess there. Returns two, the nearer first.
func _between(one: Vector2, other: Vector2, level_at: Callable, aim: float) -> Array[Vector2]:
	for _halving: int in HALVINGS if one.y * other.y < 0 else 0:
		var share: float = lerpf(one.x, other.x, clampf(inverse_lerp(one.y, other.y, 0), 0.2, 0.8))
		var found: Vector2 = Vector2(share, _played(level_at.call(share), GAMES).difficulty().x - aim)
		if found.y * one.y > 0:
			one = found
		else:
			other = found
		if absf(found.y) < NEAR:
			break
	var ends: Array[Vector2] = [one, other]
	if absf(other.y) < absf(one.y):
		ends.reverse()
	return ends


func _part_of(limits: Dictionary, share: float) -> Dictionary:
	var factors: Dictionary = {}
	for wave: int in limits if share > 0 else {}:
		factors[wave] = limits[wave] ** share
	return factors
