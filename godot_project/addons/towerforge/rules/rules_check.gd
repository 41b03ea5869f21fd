@tool
class_name TfRulesCheck
extends RefCounted
## Checks the data of a rules file of format 1, and turns JSON's floats back into whole numbers.

## A pair is the range of a number; a dictionary, the keys of an object; one item, a list of it.
const SHAPE: Dictionary = {
	"format": [1, 1],
	"themes": ["name"],
	"environment":
	{
		"max_towers": [1, 4096],
		"max_enemies": [1, 1000],
		"enemy_spawn_rate": [0.01, 1.0],
		"tower_types": ["name"],
	},
	"economy":
	{
		"sell_percent": [0, 100],
		"wave_bonus": [0, 100000],
		"resource_income": [0, 100000],
		"wave_health_percent": [0, 1000],
		"reach_per_height": [0, 100],
	},
	"towers":
	[
		{
			"name": "name",
			"air_percent": [0, 1000],
			"splash": [0, 100],
			"slow_percent": [0, 90],
			"slow_ticks": [0, 10000],
			"tiers": [{"cost": [1, 100000], "damage": [1, 100000], "reload": [1, 1000], "reach": [10, 200]}],
		}
	],
	"enemies":
	[
		{
			"name": "name",
			"health": [1, 1000000],
			"speed": [10, 1000],
			"armour": [0, 100000],
			"bounty": [0, 100000],
			"lives": [1, 1000],
			"gap_percent": [1, 1000],
			"pack": [1, 100],
			"flying": true,
		}
	],
}
const MAX_ITEMS: int = 16

var problems: PackedStringArray = []


## [param value] in its checked form. What is wrong with it is added to [member problems].
func checked(value: Variant, shape: Variant = SHAPE, place: String = "rules") -> Variant:
	if shape is Dictionary:
		return _object(value, shape, place)
	if shape is Array:
		return _list(value, shape[0], place) if shape.size() == 1 else _number(value, shape, place)
	if shape is bool:
		_require(value is bool, place, "true or false")
	else:
		var plain: bool = value is String and value.is_valid_ascii_identifier() and value == value.to_lower()
		_require(plain, place, "one lower-case word")
	return value


func _object(value: Variant, shape: Dictionary, place: String) -> Dictionary:
	var result: Dictionary = {}
	if not _require(value is Dictionary, place, "an object"):
		return result
	for key: String in value:
		_require(key in shape, place + "." + key, "removed; the keys are " + ", ".join(shape.keys()))
	for key: String in shape:
		if _require(key in value, place + "." + key, "given"):
			var all_towers: bool = key == "tower_types" and value[key] == null
			result[key] = null if all_towers else checked(value[key], shape[key], place + "." + key)
	return result


func _list(value: Variant, shape: Variant, place: String) -> Array:
	var result: Array = []
	var sized: bool = value is Array and value.size() >= 1 and value.size() <= MAX_ITEMS
	if _require(sized, place, "a list of 1 to %d items" % MAX_ITEMS):
		var names: Array = []
		for index: int in value.size():
			var item: Variant = checked(value[index], shape, "%s[%d]" % [place, index])
			var name: Variant = item.get("name") if item is Dictionary else item
			_require(name == null or name not in names, "%s[%d]" % [place, index], "named only once")
			names.append(name)
			result.append(item)
	return result


func _number(value: Variant, bounds: Array, place: String) -> Variant:
	var whole: bool = bounds[0] is int
	var fits: bool = (value is int or value is float) and value >= bounds[0] and value <= bounds[1]
	var wanted: String = "a %snumber from %s to %s" % ["whole " if whole else "", bounds[0], bounds[1]]
	if not _require(fits and (not whole or value == int(value)), place, wanted):
		return bounds[0]
	return int(value) if whole else float(value)


func _require(holds: bool, place: String, wanted: String) -> bool:
	if not holds:
		problems.append("%s must be %s" % [place, wanted])
	return holds
