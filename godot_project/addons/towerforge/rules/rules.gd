@tool
class_name TfRules
extends RefCounted
## Towers, enemies and limits, read from rules of format 1 or 2 as JSON. Check [member problems] before use.
##
## A [i]model[/i] is one tower that can stand on a slot, and a [i]line[/i] is a first model with all its
## upgrades. Each model comes straight before its upgrades. Games are played by [TfArms] and [TfKind].
## The other figures are in format 1's units, and for format 2 are rounded: reach and splash in tenths of
## a cell, times in ticks, speed in thousandths of a cell for each tick.

const BUILT_IN: String = "res://addons/towerforge/rules/rules.json"
const GAMES: Dictionary[String, String] = {
	"classic": BUILT_IN, "keep": "res://addons/towerforge/rules/keep.json"
}
const VARIABLE: String = "TOWERFORGE_RULES"
const OWN: String = "towerforge.rules.json"
const TICKS_PER_SECOND: int = 10
## Raise this when the code that plays a game changes its results: it is part of the hash.
const MECHANICS: int = 1
const MOST_PROBLEMS: int = 12


class Model:
	var name: String
	## The name of its line.
	var tower: String
	var tier: int
	var is_last_tier: bool
	## The model that it upgrades, or -1, and those that upgrade it.
	var parent: int = -1
	var upgrades: PackedInt32Array = []
	var cost: int
	## The cost of this tier and those below it.
	var invested: int
	## Every key of format 2 in the file's units, and a [code]title[/code] for the screen.
	var figures: Dictionary
	var arms: TfArms
	var reload: int
	var reach: int
	var splash_squared: int
	var slow_percent: int
	var slow_ticks: int
	var hits_air: bool
	## What one hit takes from each kind of enemy, after armour.
	var damage: PackedInt32Array = []


var problems: PackedStringArray = []
var format: int
var name: String
## Names everything that changes how a game plays out.
var fingerprint: String
var themes: PackedStringArray
var environment: Dictionary
## The economy in the keys of format 1, and in those of format 2.
var economy: Dictionary
var terms: Dictionary
## In thousandths of a cell.
var reach_per_height: int
var enemies: Array[Dictionary] = []
var enemy_names: PackedStringArray = []
var kinds: Array[TfKind] = []
var models: Array[Model] = []
## The first model of each line that may be built, by name.
var towers: Dictionary[String, int] = {}
## These rules as the core reads them.
var words: PackedInt64Array


## The rules in the JSON [param text]; [param settings] replace keys of its environment.
func _init(text: String = FileAccess.get_file_as_string(BUILT_IN), settings: Dictionary = {}) -> void:
	var json: JSON = JSON.new()
	if json.parse(text) != OK:
		problems.append(TfJsonText.fault(text, json))
		return
	var data: Variant = json.data
	var advice: String = TfJsonText.quoted_format(data)
	if advice:
		problems.append("format: " + advice)
	elif data is Dictionary and not (data.get("format") is float and data["format"] == 1.0):
		_read_format_2(data, settings)
	else:
		_read_format_1(data, settings)
	if problems.size() > MOST_PROBLEMS:
		var more: String = "and %d more" % (problems.size() - MOST_PROBLEMS)
		problems = problems.slice(0, MOST_PROBLEMS) + PackedStringArray([more])
	if problems.is_empty():
		words = TfCoreWords.of_rules(self)


## A built-in game: one of [constant GAMES].
static func named(game: String) -> TfRules:
	return TfRules.new(FileAccess.get_file_as_string(GAMES[game]))


## The rules of the game on screen and of the editor: the JSON file that [constant VARIABLE] names, else
## [constant OWN] beside the program or at the project's root, else classic.
static func in_use() -> TfRules:
	return TfRules.new(FileAccess.get_file_as_string(path_in_use()))


## The file that [method in_use] reads.
static func path_in_use() -> String:
	var beside: String = OS.get_executable_path().get_base_dir().path_join(OWN)
	var paths: Array[String] = [OS.get_environment(VARIABLE), beside, "res://" + OWN, BUILT_IN]
	return paths[paths.find_custom(FileAccess.file_exists)]


## The usual gap between two of one of [member enemies].
func ticks_between(enemy: Dictionary) -> float:
	return maxf(enemy["gap_percent"] / 100.0 / environment["enemy_spawn_rate"], 1.0)


func _read_format_1(given: Variant, settings: Dictionary) -> void:
	if given is Dictionary and given.get("environment") is Dictionary:
		given["environment"].merge(settings, true)
	var check: TfRulesCheck = TfRulesCheck.new()
	var data: Dictionary = check.checked(given)
	problems = check.problems
	if not problems.is_empty():
		return
	economy = data["economy"]
	enemies.assign(data["enemies"])
	_read(data.merged(TfFormat1.figures(data), true).merged({"name": "classic"}))
	var kept: Array = data["towers"].filter(func(tower: Dictionary) -> bool: return tower["name"] in towers)
	fingerprint = JSON.stringify([MECHANICS, environment, economy, kept, enemies]).sha256_text().left(16)


func _read_format_2(given: Dictionary, settings: Dictionary) -> void:
	if given.get("format") is float and given["format"] > 2:
		problems.append(
			"rules format %d is newer than this Towerforge reads; upgrade Towerforge" % given["format"]
		)
		return
	if given.get_or_add("environment", {}) is Dictionary:
		given["environment"].merge(settings, true)
	var check: TfFormat2Check = TfFormat2Check.new()
	var data: Dictionary = check.checked(given)
	problems = check.problems
	if not problems.is_empty():
		return
	_read(data)
	economy = {
		"sell_percent": roundi(terms["sell_share"] * 100),
		"wave_bonus": terms["wave_bonus"],
		"resource_income": terms["resource_income"],
		"wave_health_percent": roundi(terms["wave_health_growth"] * 100),
		"reach_per_height": reach_per_height / 100,
	}
	var healths: Array = kinds.map(func(kind: TfKind) -> int: return kind.health)
	healths.sort()
	for kind: TfKind in kinds:
		enemies.append(_rough_enemy(kind, healths[healths.size() / 2]))
		kind.gap = roundi(kind.gap * 0.1 / environment["enemy_spawn_rate"])
	var played: Array = [MECHANICS, format, _unusual(environment, TfFormat2.ENVIRONMENT)]
	played.append(_unusual(terms, TfFormat2.ECONOMY))
	for model: Model in models:
		played.append(_unusual(model.figures, TfFormat2.TOWER))
	for kind: TfKind in kinds:
		played.append(_unusual(kind.figures, TfFormat2.ENEMY))
	fingerprint = JSON.stringify(played, "", true, true).sha256_text().left(16)


## Defaults stay out of the hash, so that a new key changes that of no rules which lack it.
func _unusual(figures: Dictionary, keys: Dictionary) -> Dictionary:
	var found: Dictionary = {}
	for key: String in keys:
		if keys[key][0] != TfFormat2.Type.RANGE and figures[key] != keys[key][1]:
			found[key] = figures[key]
	return found


func _read(data: Dictionary) -> void:
	format = data["format"]
	name = data["name"]
	themes = PackedStringArray(data["themes"])
	environment = data["environment"]
	terms = data["economy"]
	reach_per_height = roundi(terms["reach_per_height"] * TfUnits.WHOLE)
	for enemy: Dictionary in data["enemies"]:
		enemy_names.append(enemy["name"])
	for enemy: Dictionary in data["enemies"]:
		kinds.append(TfKind.new(enemy, enemy_names))
	var lines: Array = []
	var allowed: Array = environment["tower_types"] if environment["tower_types"] else []
	for tower: Dictionary in data["towers"]:
		if not tower["upgrade_of"]:
			lines.append(tower["name"])
		if allowed.is_empty() or lines[-1] in allowed:
			_add_model(tower, lines[-1])
	for line: String in allowed:
		if line not in lines:
			problems.append("environment.tower_types has '%s'; choose from %s" % [line, ", ".join(lines)])
	environment["tower_types"] = towers.keys()


func _add_model(figures: Dictionary, line: String) -> void:
	var model: Model = Model.new()
	model.figures = figures
	model.name = figures["name"]
	model.tower = line
	model.cost = figures["cost"]
	model.invested = model.cost
	model.is_last_tier = true
	if figures["upgrade_of"]:
		model.parent = models.rfind_custom(func(one: Model) -> bool: return one.name == figures["upgrade_of"])
		var parent: Model = models[model.parent]
		parent.upgrades.append(models.size())
		parent.is_last_tier = false
		model.tier = parent.tier + 1
		model.invested += parent.invested
	else:
		towers[line] = models.size()
	model.arms = TfArms.new(figures, kinds, format)
	model.reload = maxi(roundi(figures["reload"] * TICKS_PER_SECOND), 1)
	model.reach = model.arms.reach / 100
	model.splash_squared = roundi(figures["splash"] * 10) ** 2
	model.slow_percent = roundi(figures["slow"] * 100)
	model.slow_ticks = model.arms.slow_time / TfUnits.TICK if model.slow_percent > 0 else 0
	model.hits_air = figures["hits"] != "ground"
	for kind: TfKind in kinds:
		var hit: TfArms.Hit = model.arms.hits[kind.index]
		var burnt: int = hit.burn / 2000 * model.arms.burn_time / 1000
		var points: int = (hit.blow - kind.armour) / TfUnits.POINT + burnt
		model.damage.append(clampi(points, 1, 1 << 20) if hit.lands else 0)
	models.append(model)


## A [code]pack[/code] is how many usually come together.
func _rough_enemy(kind: TfKind, usual_health: int) -> Dictionary:
	return {
		"name": kind.figures["name"],
		"health": maxi(kind.health / TfUnits.POINT, 1),
		"speed": maxi(kind.speed / TfArms.FORMAT_1_SPEED, 1),
		"armour": kind.armour / TfUnits.POINT,
		"bounty": kind.bounty,
		"lives": kind.lives,
		"gap_percent": maxi(kind.gap / 10, 1),
		"pack":
		1 if kind.figures["boss"] else clampi(roundi(7.0 * sqrt(float(usual_health) / kind.health)), 1, 14),
		"flying": kind.figures["flying"],
	}
