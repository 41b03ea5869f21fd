@tool
class_name TfRules
extends RefCounted
## Towers, enemies and limits, read from a rules file. Check [member problems] before use.
##
## Reach and splash are in tenths of a cell, speed in thousandths of a cell for each tick.
## A [i]model[/i] is one tier of one tower; the tiers of a tower are consecutive models.

const BUILT_IN: String = "res://addons/towerforge/rules/rules.json"
const TICKS_PER_SECOND: int = 10
## Raise this when the code that plays a game changes its results: it is part of the hash.
const MECHANICS: int = 1


class Model:
	var tower: String
	var tier: int
	var is_last_tier: bool
	var cost: int
	## The cost of this tier and those below it.
	var invested: int
	var reload: int
	var reach: int
	var splash_squared: int
	var slow_percent: int
	var slow_ticks: int
	var hits_air: bool
	## What one hit takes from each kind of enemy, after armour.
	var damage: PackedInt32Array = []


var problems: PackedStringArray = []
## Names everything that changes how a game plays out.
var fingerprint: String
var themes: PackedStringArray
var environment: Dictionary
var economy: Dictionary
var enemies: Array[Dictionary] = []
var enemy_names: PackedStringArray = []
var models: Array[Model] = []
## The first-tier model of each tower that may be built, by name.
var towers: Dictionary[String, int] = {}
## Whether all towers that slow do so for the same time.
var slows_last_alike: bool


## The rules in the JSON [param text]; [param settings] replace keys of its environment.
func _init(text: String = FileAccess.get_file_as_string(BUILT_IN), settings: Dictionary = {}) -> void:
	var json: JSON = JSON.new()
	if json.parse(text) != OK:
		problems.append("line %d: %s" % [json.get_error_line() + 1, json.get_error_message()])
		return
	if json.data is Dictionary and json.data.get("environment") is Dictionary:
		json.data["environment"].merge(settings, true)
	var check: TfRulesCheck = TfRulesCheck.new()
	var data: Dictionary = check.checked(json.data)
	problems = check.problems
	if problems.is_empty():
		_read(data)


func _read(data: Dictionary) -> void:
	themes = PackedStringArray(data["themes"])
	environment = data["environment"]
	economy = data["economy"]
	enemies.assign(data["enemies"])
	for enemy: Dictionary in enemies:
		enemy_names.append(enemy["name"])
	var names: Array = data["towers"].map(func(tower: Dictionary) -> String: return tower["name"])
	var allowed: Array = names if environment["tower_types"] == null else environment["tower_types"]
	for name: String in allowed:
		if name not in names:
			problems.append("environment.tower_types has '%s'; choose from %s" % [name, ", ".join(names)])
	var kept: Array = data["towers"].filter(func(tower: Dictionary) -> bool: return tower["name"] in allowed)
	for tower: Dictionary in kept:
		_add_tower(tower)
	var slowing: Array = models.filter(func(model: Model) -> bool: return model.slow_percent > 0)
	slows_last_alike = slowing.all(func(model: Model) -> bool: return model.slow_ticks == slowing[0].slow_ticks)
	environment["tower_types"] = towers.keys()
	fingerprint = JSON.stringify([MECHANICS, environment, economy, kept, enemies]).sha256_text().left(16)


func _add_tower(tower: Dictionary) -> void:
	towers[tower["name"]] = models.size()
	for tier: int in tower["tiers"].size():
		var figures: Dictionary = tower["tiers"][tier]
		var model: Model = Model.new()
		model.tower = tower["name"]
		model.tier = tier
		model.is_last_tier = tier == tower["tiers"].size() - 1
		model.cost = figures["cost"]
		model.invested = model.cost + (models[-1].invested if tier > 0 else 0)
		model.reload = figures["reload"]
		model.reach = figures["reach"]
		model.splash_squared = tower["splash"] * tower["splash"]
		model.slow_percent = tower["slow_percent"]
		model.slow_ticks = tower["slow_ticks"]
		model.hits_air = tower["air_percent"] > 0
		for enemy: Dictionary in enemies:
			var blow: int = figures["damage"] * (tower["air_percent"] if enemy["flying"] else 100) / 100
			var missed: bool = enemy["flying"] and not model.hits_air
			model.damage.append(0 if missed else maxi(blow - enemy["armour"], 1))
		models.append(model)
