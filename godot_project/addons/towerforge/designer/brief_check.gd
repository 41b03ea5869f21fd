@tool
class_name TfBriefCheck
extends RefCounted
## A caller's brief, checked and with its defaults filled in. A key whose value is null is left out.

const KEYS: Array[String] = [
	"size",
	"difficulty",
	"road_length",
	"theme",
	"roads",
	"resources",
	"seed",
	"tries",
	"picture",
	"waves",
	"pacing",
	"enemies",
	"towers",
	"new_enemies",
	"new_towers",
	"games",
	"unlike",
	"leeway",
]
const DEFAULTS: Dictionary = {"size": [10, 10], "roads": 1, "tries": 8, "waves": 10, "pacing": "rising"}
const USUAL_DIFFICULTY: float = 0.4
const WAVES: Vector2i = Vector2i(5, 50)
const MIN_SIDE: int = 7
const MAX_TRIES: int = 1000
## A seed that went through JSON is a float, which is exact up to here.
const MAX_SEED: int = 1 << 53

## Shares nothing with the caller's, so that another thread may read it.
var brief: Dictionary = DEFAULTS.duplicate(true)
## The keys that the caller gave.
var given: Array
## The first thing that is wrong, or nothing.
var problem: String = ""


func _init(asked: Dictionary, rules: TfRules) -> void:
	given = asked.keys().filter(func(key: Variant) -> bool: return asked[key] != null).map(str)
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
	_check_whole("waves", WAVES.x, WAVES.y)
	_check_whole("games", 1, 1000000)
	for key: String in ["difficulty", "leeway"]:
		var share: Variant = brief.get(key, 0)
		if not (_is_number(share) and share >= 0 and share <= 1):
			_refuse(key, "a number from 0 to 1")
	_check_pacing()
	_check_cast(rules)
	_check_unlike()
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


## Those of them that the caller gave.
func keys_of_version_2() -> Array:
	return KEYS.slice(KEYS.find("waves")).filter(given.has)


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


func _check_pacing() -> void:
	var pacing: Variant = brief["pacing"]
	if (
		pacing is Array
		or pacing is PackedFloat32Array
		or pacing is PackedFloat64Array
		or pacing is PackedInt32Array
	):
		brief["pacing"] = Array(pacing).duplicate()
		var is_a_height: Callable = func(one: Variant) -> bool:
			return _is_number(one) and one >= 0 and one < INF
		if pacing.size() not in range(2, WAVES.y + 1) or not brief["pacing"].all(is_a_height):
			_refuse("pacing", "2 to %d numbers from 0 up" % WAVES.y)
	elif str(pacing) not in TfPacing.NAMES:
		_refuse("pacing", "a list of numbers, or one of " + ", ".join(TfPacing.NAMES))


func _check_cast(rules: TfRules) -> void:
	for key: String in ["towers", "new_towers", "enemies", "new_enemies"].filter(brief.keys().has):
		var known: Array = rules.towers.keys() if key.ends_with("towers") else Array(rules.enemy_names)
		var names: Variant = brief[key]
		if (
			not (names is Array or names is PackedStringArray)
			or (names.is_empty() and not key.begins_with("new"))
		):
			_refuse(key, "a list of names")
			return
		brief[key] = []
		for name: String in Array(names).map(str):
			if name not in known and not known.is_empty():
				_fail(
					(
						"has '%s' among its %s; %s"
						% [name.left(40), key, TfGrammar.suggestion(name, known).trim_suffix("?")]
					)
				)
			elif name not in brief[key]:
				brief[key].append(name)
	if problem or rules.towers.is_empty():
		return
	var lines: Array = brief.get("towers", rules.towers.keys())
	var is_stoppable: Callable = func(name: String) -> bool:
		return TfCast.can_be_stopped(rules, rules.enemy_names.find(name), lines)
	for name: String in brief.get("enemies", []):
		if not is_stoppable.call(name):
			_fail("has the enemy %s, which none of its towers (%s) can stop" % [name, ", ".join(lines)])
	if not Array(rules.enemy_names).any(is_stoppable):
		_fail("has no tower that can stop any enemy")


## Each becomes a list of its road's cells.
func _check_unlike() -> void:
	var others: Variant = brief.get("unlike", [])
	if others is not Array or not others.all(func(one: Variant) -> bool: return one is TfLevel):
		_refuse("unlike", "a list of TfLevel")
		return
	brief["unlike"] = []
	for level: TfLevel in others:
		var cells: Array = range(level.ground.size()).filter(
			func(cell: int) -> bool: return level.ground[cell] == TfLevel.Ground.ROAD
		)
		brief["unlike"].append(cells.map(level.place_of))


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
	var shown: String = '"%s"' % brief[key] if brief[key] is String else str(brief[key])
	_fail("needs as its %s %s, not %s" % [key, wanted, shown.left(40)])


func _fail(complaint: String) -> void:
	if not problem:
		problem = "The brief %s." % complaint
