@tool
class_name TfPacing
extends RefCounted
## The curve that a level's pressure is to follow, and whether a played level is paced.

const NAMES: Array[String] = ["rising", "peaks", "boss"]
const LEAST_CORRELATION: float = 0.8
const MOST_EARLY_LOSSES: float = 0.1
const LEAST_LATE_LOSSES: float = 0.65
const BREATHER: float = 0.17


## For each wave, 0 at the least pressure and 1 at the most. [param pacing] is a name or a list of numbers.
static func curve(pacing: Variant, waves: int) -> PackedFloat64Array:
	var values: Array[float] = []
	for wave: int in waves:
		var along: float = wave / maxf(waves - 1, 1)
		if pacing is Array:
			var at: float = along * (pacing.size() - 1)
			along = lerpf(pacing[floori(at)], pacing[ceili(at)], at - floorf(at))
		elif pacing == "boss" and wave < waves - 1:
			along *= 0.85
		elif pacing == "peaks" and wave >= 3 and (waves - 1 - wave) % 4 == mini(3, waves - 4):
			along = maxf(along - BREATHER - 1.0 / waves, 0.05)
		values.append(along)
	var least: float = values.min()
	var span: float = values.max() - least
	return values.map(func(value: float) -> float: return (value - least) / span if span > 1e-9 else 1.0)


## The last wave with the most pressure. Its size settles the difficulty.
static func climax(heights: PackedFloat64Array) -> int:
	return Array(heights).rfind_custom(func(height: float) -> bool: return height > 1 - 1e-9)


## What keeps a level from being paced, as sentences by name: [code]curve[/code], [code]losses[/code],
## [code]opening[/code], [code]newcomers[/code] and [code]repeats[/code].
static func faults(
	level: TfLevel, rules: TfRules, playtest: Dictionary, pacing: Variant
) -> Dictionary[String, String]:
	var found: Dictionary[String, String] = _faults_of_waves(level, rules)
	if playtest["pressure"] != null:
		var agreement: float = correlation(curve(pacing, level.waves.size()), playtest["pressure"])
		if agreement < LEAST_CORRELATION:
			found["curve"] = "its pressure follows the curve with a rank correlation of only %.2f" % agreement
	var shares: Vector2 = early_and_late_shares(playtest["per_wave"])
	if shares.x > MOST_EARLY_LOSSES + 1e-6 or shares.y < LEAST_LATE_LOSSES - 1e-6:
		var words: String = "its first quarter takes %d%% of the lives lost, and its second half %d%%"
		found["losses"] = words % [roundi(100 * shares.x), roundi(100 * shares.y)]
	return found


## The faults that a curve of one's own asks for.
static func waived(pacing: Variant, waves: int) -> Array[String]:
	var heights: PackedFloat64Array = curve(pacing, waves)
	if not heights.has(0.0):
		return ["curve", "losses"]
	var early: float = Array(heights.slice(0, (waves + 1) / 2)).max()
	var first: float = Array(heights.slice(0, (waves + 3) / 4)).max()
	var names: Array[String] = []
	if pacing is Array and (early > 0.75 or first > 0.5):
		names.append("losses")
	return names


## Of the lives lost: those of the first quarter, rounded up to a wave, and of the second half, rounded down.
static func early_and_late_shares(per_wave: Array) -> Vector2:
	var sums: Vector3 = Vector3.ZERO
	for wave: int in per_wave.size():
		sums += per_wave[wave] * Vector3(4 * wave < per_wave.size(), 2 * wave >= per_wave.size(), 1)
	return Vector2(sums.x, sums.y) / sums.z if sums.z > 0 else Vector2(0, 1)


## Spearman's. A wave that nobody lived to see, whose value is null, counts as the hardest.
static func correlation(first: Array, second: Array) -> float:
	var ours: Array[float] = _centred_ranks(first)
	var theirs: Array[float] = _centred_ranks(
		second.map(func(one: Variant) -> float: return INF if one == null else one)
	)
	var sums: Vector3 = Vector3.ZERO
	for at: int in ours.size():
		sums += Vector3(ours[at] * theirs[at], ours[at] ** 2, theirs[at] ** 2)
	return sums.x / sqrt(sums.y * sums.z) if sums.y * sums.z > 0 else 0.0


static func _centred_ranks(values: Array) -> Array[float]:
	var ordered: Array = values.duplicate()
	ordered.sort()
	var ranks: Array[float] = []
	for value: float in values:
		ranks.append((ordered.bsearch(value) + ordered.bsearch(value, false) - values.size()) / 2.0)
	return ranks


static func _faults_of_waves(level: TfLevel, rules: TfRules) -> Dictionary[String, String]:
	var found: Dictionary[String, String] = {}
	var known: Dictionary[String, bool] = {}
	var before: Array = []
	for wave: int in level.waves.size():
		var had: int = known.size()
		var seen: Array = []
		for group: Dictionary in level.waves[wave]:
			known[group["enemy"]] = true
			seen.append([group["enemy"], group["count"]])
			if wave == 0 and TfCast.is_boss(rules, rules.enemy_names.find(group["enemy"])):
				found["opening"] = "wave 1 has a boss"
		if known.size() - had > (2 if wave == 0 else 1):
			found["newcomers"] = "wave %d brings %d new kinds of enemy" % [wave + 1, known.size() - had]
		if seen == before:
			found["repeats"] = "wave %d repeats the one before" % (wave + 1)
		before = seen
	return found
