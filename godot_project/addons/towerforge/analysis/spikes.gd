@tool
class_name TfSpikes
extends RefCounted
## Finds the waves that press far harder than those around them, or somewhat harder and are far larger.

const LEAST_RATIO: float = 1.5
const LEAST_EXCESS: float = 0.13
const LEAST_SHARPNESS: float = 2.0
## A last wave is meant to stand out by this much, in pressure and in size.
const FINALE: Vector2 = Vector2(1.3, 2.0)
## The first waves often rise steeply, and no more than this is expected of a whole level.
const WHOLE_RISE: float = 5.0
const NEIGHBOURS: int = 4
## Below this a wave troubles nobody, and its ratio to its neighbours says little.
const LEAST_PRESSURE: float = 0.1


## Each has its [code]wave[/code], from 1, its [code]pressure[/code] and the [code]expected[/code] one, and
## its [code]size[/code] over the expected one. The sharpest is first. A wave that nobody saw has null for
## its pressure.
static func among(pressures: Array, board: TfBoard) -> Array[Dictionary]:
	var logs: Array = pressures.slice(0, pressures.find(null) if null in pressures else pressures.size()).map(
		func(one: float) -> float: return log(maxf(one, LEAST_PRESSURE))
	)
	var sizes: Array = _sizes(board)
	var rise: Vector2 = Vector2(
		minf(_usual_rise(logs), log(WHOLE_RISE) / pressures.size()), _usual_rise(sizes)
	)
	var found: Array[Dictionary] = []
	for wave: int in logs.size() if pressures.size() > 1 else 0:
		var allowed: Vector2 = FINALE if wave == pressures.size() - 1 else Vector2.ONE
		# With no other wave seen, it has kept everyone from seeing one.
		var expected: float = exp(_expected(logs, wave, rise.x)) * allowed.x if logs.size() > 1 else 0.5
		var spike: Dictionary = {"wave": wave + 1, "pressure": pressures[wave], "expected": expected}
		spike["size"] = exp(sizes[wave] - _expected(sizes, wave, rise.y)) / allowed.y
		var presses: bool = pressures[wave] >= maxf(LEAST_RATIO * expected, expected + LEAST_EXCESS)
		if presses or (pressures[wave] >= expected and _sharpness(spike) >= LEAST_SHARPNESS):
			found.append(spike)
	found.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return _sharpness(a) > _sharpness(b))
	return found


## A longer stream of enemies raises the pressure by much less than its size.
static func _sharpness(spike: Dictionary) -> float:
	return spike["pressure"] / spike["expected"] * sqrt(spike["size"])


## As logarithms.
static func _sizes(board: TfBoard) -> Array:
	var weights: Dictionary[int, float] = {}
	var sizes: Array = []
	for wave: int in board.level.waves.size():
		var size: float = 1e-9
		for group: TfBoard.Group in board.groups(wave):
			if group.kind not in weights:
				weights[group.kind] = TfCast.weight(board.rules, group.kind)
			size += weights[group.kind] * group.count * group.scale
		sizes.append(log(size))
	return sizes


## Theil and Sen's slope, which a spike does not sway. Too few waves have none to speak of.
static func _usual_rise(logs: Array) -> float:
	var slopes: Array[float] = []
	for later: int in logs.size() if logs.size() > NEIGHBOURS else 0:
		for earlier: int in later:
			slopes.append((logs[later] - logs[earlier]) / (later - earlier))
	return maxf(_median(slopes), 0)


static func _expected(logs: Array, wave: int, slope: float) -> float:
	var first: int = clampi(wave - NEIGHBOURS / 2, 0, maxi(logs.size() - NEIGHBOURS - 1, 0))
	var guesses: Array[float] = []
	for other: int in range(first, mini(first + NEIGHBOURS + 1, logs.size())):
		if other != wave:
			guesses.append(logs[other] + slope * (wave - other))
	return _median(guesses)


static func _median(values: Array[float]) -> float:
	values.sort()
	return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2 if values else 0.0
