@tool
class_name TfCampaignPlan
extends RefCounted
## A campaign's description, checked, and turned into a brief for each level.
##
## Its keys are all optional. [code]difficulty[/code], [code]waves[/code], [code]size[/code] and
## [code]roads[/code] take one value, or a pair that runs from the first level to the last.
## [code]themes[/code] come in chapters of equal length. [code]unlock[/code] has the level that brings a
## tower or an enemy in, and [code]level[/code] has, by number, keys of a brief for that level alone.

const KEYS: Array[String] = [
	"levels", "seed", "tries", "difficulty", "waves", "size", "roads", "themes", "unlock", "level"
]
const DEFAULTS: Dictionary = {
	"levels": 12,
	"seed": 0,
	"tries": 48,
	"difficulty": [0.1, 0.7],
	"waves": [6, 16],
	"size": ["10x8", "18x14"],
	"roads": [1, 3],
	"unlock": {},
	"level": {},
}
const MOST_LEVELS: int = 200
const MOST_SIDE: int = 32

## The first thing that is wrong, or nothing.
var problem: String = ""
var briefs: Array[Dictionary] = []
## For each level, its chapter, from 1.
var chapters: PackedInt32Array = []
## The towers and enemies for which there were too few levels.
var left_out: Array[String] = []

var _asked: Dictionary
var _rules: TfRules


func _init(description: Dictionary, rules: TfRules) -> void:
	_rules = rules
	_asked = description.merged(DEFAULTS).merged({"themes": _usual_themes()})
	problem = _first_problem()
	if problem:
		return
	var count: int = _asked["levels"]
	var unlocks: TfUnlocks = TfUnlocks.new(rules, count, _asked["unlock"])
	problem = unlocks.problem
	left_out = unlocks.left_out
	for number: int in count if not problem else 0:
		chapters.append(1 + number * mini(_asked["themes"].size(), count) / count)
		briefs.append(_brief_for(number, unlocks))
		var check: TfBriefCheck = TfBriefCheck.new(briefs[-1], rules)
		if check.problem:
			problem = "Level %d: t%s" % [number + 1, check.problem.substr(1)]
			briefs = []
			return


func _usual_themes() -> Array:
	return TfPacks.own().keys() if TfPacks.own() else TfVocabulary.THEMES.filter(_rules.themes.has)


func _first_problem() -> String:
	for key: Variant in _asked:
		if str(key) not in KEYS:
			return (
				"A campaign has no key '%s'; %s" % [str(key).left(40), TfGrammar.suggestion(str(key), KEYS)]
			)
	var wanted: Dictionary = {
		"levels": [_is_within(_asked["levels"], 1, MOST_LEVELS), "a whole number from 1 to %d" % MOST_LEVELS],
		"seed": [_is_within(_asked["seed"], 0, 1 << 31), "a whole number from 0 to 2147483648"],
		"difficulty":
		[
			_are_numbers("difficulty") and _ends("difficulty")[0] <= _ends("difficulty")[1],
			"a number, or a pair that rises"
		],
		"waves": [_are_numbers("waves"), "a number or a pair"],
		"roads": [_are_numbers("roads"), "a number or a pair"],
		"size":
		[
			_ends("size").map(_sides).all(_is_a_size),
			'a size such as "12x9", or a pair, with sides of 7 to %d' % MOST_SIDE
		],
		"themes": [_asked["themes"] is Array and not _asked["themes"].is_empty(), "a list of names"],
		"unlock": [_asked["unlock"] is Dictionary, "a table of names and levels"],
		"level":
		[
			(
				_asked["level"] is Dictionary
				and _asked["level"].values().all(func(one: Variant) -> bool: return one is Dictionary)
			),
			"a table for each level's number"
		],
	}
	for key: String in wanted:
		if not wanted[key][0]:
			return (
				"A campaign needs as its %s %s, not %s."
				% [key, wanted[key][1], JSON.stringify(_asked[key]).left(60)]
			)
	for number: Variant in _asked["level"]:
		if not _is_within(str(number).to_float(), 1, _asked["levels"]):
			return "A campaign of %d levels has no level %s." % [_asked["levels"], str(number).left(20)]
	return ""


func _is_within(value: Variant, least: int, most: int) -> bool:
	return (value is int or value is float) and value >= least and value <= most and value == int(value)


func _are_numbers(key: String) -> bool:
	return _ends(key).all(func(end: Variant) -> bool: return (end is int or end is float) and absf(end) < 1e6)


func _is_a_size(sides: Vector2) -> bool:
	return minf(sides.x, sides.y) >= TfBriefCheck.MIN_SIDE and maxf(sides.x, sides.y) <= MOST_SIDE


## The values for the first level and the last.
func _ends(key: String) -> Array:
	var value: Variant = _asked[key]
	return value if value is Array and value.size() == 2 else [value, value]


func _sides(size: Variant) -> Vector2:
	if size is Vector2i:
		return size
	var parts: PackedStringArray = str(size).to_lower().replace(" ", "").replace("×", "x").split("x")
	var is_whole: bool = parts.size() == 2 and parts[0].is_valid_int() and parts[1].is_valid_int()
	return Vector2(parts[0].to_int(), parts[1].to_int()) if is_whole else Vector2.ZERO


func _between(key: String, along: float) -> float:
	return lerpf(_ends(key)[0], _ends(key)[1], along)


func _brief_for(number: int, unlocks: TfUnlocks) -> Dictionary:
	var count: int = _asked["levels"]
	var along: float = number / maxf(count - 1, 1)
	var size: Vector2i = _sides(_ends("size")[0]).lerp(_sides(_ends("size")[1]), along).round()
	var ends_a_chapter: bool = 1 + (number + 1) * mini(_asked["themes"].size(), count) / count > chapters[-1]
	var brief: Dictionary = (
		unlocks
		. at(number + 1)
		. merged(
			{
				"size": [size.x, size.y],
				"difficulty": roundf(1e4 * _between("difficulty", along)) / 1e4,
				"waves": roundi(_between("waves", along)),
				"roads": roundi(_between("roads", along)),
				"theme": _asked["themes"][chapters[-1] - 1],
				"seed": TfDice.first_state(_asked["seed"], number),
				"tries": _asked["tries"],
			}
		)
	)
	var has_a_boss: bool = brief["enemies"].any(
		func(name: String) -> bool: return TfCast.is_boss(_rules, _rules.enemy_names.find(name))
	)
	brief["pacing"] = (
		"boss"
		if ends_a_chapter and has_a_boss
		else "peaks" if number % 3 == 2 and brief["waves"] >= 10 else "rising"
	)
	# Half the step from one level to the next keeps neighbours in order.
	if count > 1 and _between("difficulty", 1) > _between("difficulty", 0):
		brief["leeway"] = (_between("difficulty", 1) - _between("difficulty", 0)) / (count - 1) / 2
	for key: Variant in _asked["level"]:
		if str(key).to_int() == number + 1:
			brief.merge(_asked["level"][key], true)
	if brief["size"] is String:
		brief["size"] = [_sides(brief["size"]).x, _sides(brief["size"]).y]
	for key: String in ["towers", "enemies"]:
		if brief.get(key) is Array:
			brief["new_" + key] = brief["new_" + key].filter(brief[key].has)
	return brief
