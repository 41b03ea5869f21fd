@tool
class_name TfSpikes
extends RefCounted
## Finds the waves that press far harder than those around them.

const LEAST_RATIO: float = 1.5
const LEAST_EXCESS: float = 0.13
## A last wave is meant to stand out by this much.
const FINALE: float = 1.3
## The first waves often rise steeply, and no more than this is expected of a whole level.
const WHOLE_RISE: float = 5.0
const NEIGHBOURS: int = 4
## Below this a wave troubles nobody, and its ratio to its neighbours says little.
const LEAST_PRESSURE: float = 0.1


## Each has its [code]wave[/code], from 1, its [code]pressure[/code], and the [code]expected[/code] one.
## The sharpest is first. A wave that nobody saw has null for its pressure.
static func among(pressures: Array) -> Array[Dictionary]:
	var logs: Array = pressures.slice(0, pressures.find(null) if null in pressures else pressures.size()).map(
		func(one: float) -> float: return log(maxf(one, LEAST_PRESSURE))
	)
	var slope: float = minf(_usual_rise(logs), log(WHOLE_RISE) / pressures.size())
	var found: Array[Dictionary] = []
	for wave: int in logs.size():
		var expected: float = (
			exp(_expected(logs, wave, slope)) * (FINALE if wave == pressures.size() - 1 else 1.0)
		)
		# With no other wave seen, it is a spike if it kept everyone from seeing one.
		expected = expected if logs.size() > 1 else 0.5 if pressures.size() > 1 else INF
		if pressures[wave] >= maxf(LEAST_RATIO * expected, expected + LEAST_EXCESS):
			found.append({"wave": wave + 1, "pressure": pressures[wave], "expected": expected})
	found.sort_custom(
		func(a: Dictionary, b: Dictionary) -> bool:
			return a["pressure"] / a["expected"] > b["pressure"] / b["expected"]
	)
	return found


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
