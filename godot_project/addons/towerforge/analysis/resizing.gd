@tool
class_name TfResizing
extends RefCounted
## Makes single waves of a level greater or smaller, and puts such changes into its program's text.

## Health changes first, but by no more than these factors where the number of enemies can take the rest.
const HEALTH_STEP: Vector2 = Vector2(0.75, 1.33)
## A group of so few changes by its health as far as the rules allow.
const FEW: int = 2


## A copy of [param level] in which each wave in [param factors], from 0, is so many times its size.
## Those that are also in [param numbers] then have so many times as many enemies.
static func resized(level: TfLevel, rules: TfRules, factors: Dictionary, numbers: Dictionary = {}) -> TfLevel:
	var other: TfLevel = level.copy()
	var allowed: Vector2 = Vector2(rules.terms["health_range"][0], rules.terms["health_range"][1])
	for wave: int in factors:
		var groups: Array = other.waves[wave]
		var enemies: float = TfSample.sum(groups.map(func(one: Dictionary) -> int: return one["count"]))
		var room: float = maxf((TfGrammar.MAX_WAVE_ENEMIES - groups.size()) / enemies, 1)
		for group: Dictionary in groups:
			var rest: float = _change_health(group, factors[wave], allowed * 1e4 / level.strength)
			_change_count(group, minf(rest * numbers.get(wave, 1.0), room), rules)
	return other


## [param program] made [param level], and comes back with the waves, gold, towers and last slot of
## [param other]. Every other line and every comment stays.
static func rewritten(program: String, level: TfLevel, other: TfLevel) -> String:
	var text: TfProgramText = TfProgramText.new(program)
	var wanted: Array = text.at(text.find(["wave"]))
	var stated: Array = TfTranscriber.waves(other, other.roads.size())
	for wave: int in wanted.size():
		if level.waves[wave] != other.waves[wave]:
			wanted[wave] = stated[wave - wanted.size()]
	text = TfProgramText.new(text.replaced(text.find(["wave"]), wanted))
	if level.gold != other.gold:
		text = _with(text, ["gold", other.gold])
	if level.towers != other.towers:
		text = _with(text, stated[0])
	var slots: Array[int] = text.find(["slot"])
	return text.replaced(slots, text.at(slots) + TfTranscriber.ground(other, other.slots.slice(slots.size())))


static func _with(text: TfProgramText, statement: Array) -> TfProgramText:
	return TfProgramText.new(
		text.replaced(text.find([statement[0]]), [statement], text.find(["wave"])[0] - 1)
	)


## Returns what is left of [param factor]. Health that is out of the range goes no further out.
static func _change_health(group: Dictionary, factor: float, allowed: Vector2) -> float:
	var health: int = group["health"]
	var least: int = mini(health, maxi(ceili(allowed.x - 1e-3), TfPlaytest.STRENGTHS.x))
	var most: int = maxi(health, mini(floori(allowed.y + 1e-3), TfPlaytest.STRENGTHS.y))
	if group["count"] > FEW:
		least = maxi(least, mini(roundi(health * HEALTH_STEP.x), 100))
		most = mini(most, roundi(health * HEALTH_STEP.y))
	var wanted: int = roundi(health * factor)
	group["health"] = clampi(wanted, least, most)
	return 1.0 if group["health"] == wanted else factor * health / group["health"]


## More enemies come in the same time, since a longer stream would only pay for more towers.
static func _change_count(group: Dictionary, factor: float, rules: TfRules) -> void:
	var count: int = maxi(roundi(group["count"] * factor), 1)
	if count > group["count"]:
		var gap: float = group.get("gap", rules.kinds[rules.enemy_names.find(group["enemy"])].gap / 1000.0)
		group["gap"] = minf(gap, maxf(roundf(100 * gap * group["count"] / count) / 100, TfWavePlan.LEAST_GAP))
	group["count"] = count
