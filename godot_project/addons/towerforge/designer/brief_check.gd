@tool
class_name TfBriefCheck
extends RefCounted
## A caller's brief, checked and with its defaults filled in. A key whose value is null is left out.

const KEYS: Array[String] = [
	"size", "difficulty", "road_length", "theme", "roads", "resources", "seed", "tries", "picture"
]
const DEFAULTS: Dictionary = {"size": [10, 10], "roads": 1, "tries": 8}
const MIN_SIDE: int = 7
const MAX_TRIES: int = 1000
## A seed that went through JSON is a float, which is exact up to here.
const MAX_SEED: int = 1 << 53

## Shares nothing with the caller's, so that another thread may read it.
var brief: Dictionary = DEFAULTS.duplicate(true)
## The first thing that is wrong, or nothing.
var problem: String = ""


func _init(asked: Dictionary, rules: TfRules) -> void:
	# Not randi(), whose sequence the game may depend on.
	brief["seed"] = RandomNumberGenerator.new().randi()
	for key: Variant in asked:
		if str(key) not in KEYS:
			_fail("has no key '%s'; %s" % [key, TfGrammar.suggestion(str(key), KEYS).trim_suffix("?")])
		elif asked[key] != null:
			brief[str(key)] = asked[key]
	_check_size()
	if problem:
		return
	_check_whole("roads", 1, TfGrammar.MAX_ROADS)
	_check_whole("road_length", TfBuilder.MIN_ROAD, brief["size"][0] * brief["size"][1])
	_check_whole("resources", 0, TfGrammar.MAX_RESOURCES)
	_check_whole("tries", 1, MAX_TRIES)
	_check_whole("seed", -MAX_SEED, MAX_SEED)
	var difficulty: Variant = brief.get("difficulty", 0)
	if not (_is_number(difficulty) and difficulty >= 0 and difficulty <= 1):
		_refuse("difficulty", "a number from 0 to 1")
	var themes: Array = TfVocabulary.THEMES.filter(func(theme: String) -> bool: return theme in rules.themes)
	themes.append_array(TfPacks.own().keys())
	if themes.is_empty():
		problem = "The designer needs rules with one of the themes %s." % ", ".join(TfVocabulary.THEMES)
	elif "theme" in brief and str(brief["theme"]) not in themes:
		_refuse("theme", "one of " + ", ".join(themes))
	if "picture" in brief:
		if brief["picture"] is Image and not brief["picture"].is_empty():
			brief["picture"] = brief["picture"].duplicate()
		else:
			_refuse("picture", "an Image that is not empty")


func _check_size() -> void:
	var size: Variant = brief["size"]
	var sides: Array = []
	if size is Vector2i or size is Vector2:
		sides = [size.x, size.y]
	elif size is Array or size is PackedInt32Array:
		sides = Array(size)
	if sides.size() == 2 and sides.all(_is_whole.bind(MIN_SIDE, TfGrammar.MAX_SIDE)):
		brief["size"] = [int(sides[0]), int(sides[1])]
	else:
		_refuse("size", "[width, height], each from %d to %d" % [MIN_SIDE, TfGrammar.MAX_SIDE])


func _check_whole(key: String, least: int, most: int) -> void:
	if key not in brief:
		return
	if _is_whole(brief[key], least, most):
		brief[key] = int(brief[key])
	else:
		_refuse(key, "a whole number from %d to %d" % [least, most])


func _is_number(value: Variant) -> bool:
	return value is int or value is float


func _is_whole(value: Variant, least: int, most: int) -> bool:
	return _is_number(value) and value >= least and value <= most and value == int(value)


func _refuse(key: String, wanted: String) -> void:
	var given: String = '"%s"' % brief[key] if brief[key] is String else str(brief[key])
	_fail("needs as its %s %s, not %s" % [key, wanted, given.left(40)])


func _fail(complaint: String) -> void:
	if not problem:
		problem = "The brief %s." % complaint
