@tool
class_name TfBoard
extends RefCounted
## A level under a set of rules, with the tables that every game on it shares.
##
## The roads, laid end to end, are the [i]route[/i]. A position on it counts thousandths of a
## cell, so that the step under an enemy is [code]position / STEP[/code].

const STEP: int = 1000
const NEVER: int = 1 << 50


## One wave's enemies, in the order they appear.
class Roster:
	var kinds: PackedInt32Array = []
	var healths: PackedInt64Array = []
	var speeds: PackedInt64Array = []
	var starts: PackedInt64Array = []
	var goals: PackedInt64Array = []
	## Ticks from each enemy's appearance to the next one's.
	var gaps: PackedInt64Array = []
	## The summed health of each kind of enemy.
	var health_by_kind: PackedInt64Array = []


## A model on a slot, with all that a shot needs at hand.
class Tower:
	var model: TfRules.Model
	var damage: PackedInt32Array
	var reload: int
	var blasts: bool
	var entries: PackedInt64Array


var level: TfLevel
var rules: TfRules
var route: Array[Vector2i] = []
## The first step of each road, and the route's length.
var road_starts: PackedInt32Array = [0]
var rosters: Array[Roster] = []
## For each resource, the slots beside it.
var miners: Array[PackedInt32Array] = []

var _entries: Dictionary[Vector2i, PackedInt64Array] = {}
var _covers: Dictionary[Vector2i, int] = {}
var _towers: Dictionary[Vector2i, Tower] = {}


func _init(built: TfLevel, played_by: TfRules) -> void:
	level = built
	rules = played_by
	for road: PackedInt32Array in level.roads:
		for cell: int in road:
			route.append(level.place_of(cell))
		road_starts.append(route.size())
	for wave: int in level.waves.size():
		rosters.append(_roster(wave))
	for resource: int in level.resources:
		var beside: PackedInt32Array = []
		for slot: int in level.slots.size():
			if level.touches(resource, level.slots[slot]):
				beside.append(slot)
		miners.append(beside)


## The health of one enemy in wave [param wave] (from 0), for health and strength in percent.
static func health_of(by: TfRules, kind: int, wave: int, health: int, strength: int) -> int:
	var growth: int = 100 + wave * by.economy["wave_health_percent"]
	return maxi(by.enemies[kind]["health"] * growth * health / 100 * strength / 10000, 1)


## How far [param model] shoots from [param slot], in tenths of a cell.
func reach(slot: int, model: int) -> int:
	return rules.models[model].reach + level.heights[level.slots[slot]] * rules.economy["reach_per_height"]


func tower(slot: int, model: int) -> Tower:
	var key: Vector2i = Vector2i(slot, model)
	if key not in _towers:
		var made: Tower = Tower.new()
		made.model = rules.models[model]
		made.damage = made.model.damage
		made.reload = made.model.reload
		made.blasts = made.model.splash_squared > 0 or made.model.slow_percent > 0
		made.entries = entries(slot, model)
		_towers[key] = made
	return _towers[key]


## For each step of the route, where its road next comes within reach of this tower.
func entries(slot: int, model: int) -> PackedInt64Array:
	return _entries[_surveyed(slot, model)]


## How many steps of the route this tower reaches.
func cover(slot: int, model: int) -> int:
	return _covers[_surveyed(slot, model)]


func _surveyed(slot: int, model: int) -> Vector2i:
	var key: Vector2i = Vector2i(slot, reach(slot, model))
	if key in _covers:
		return key
	var place: Vector2i = level.place_of(level.slots[slot])
	var limit: int = key.y * key.y / 100
	var table: PackedInt64Array = []
	table.resize(route.size())
	var steps: int = 0
	for road: int in level.roads.size():
		var entry: int = NEVER
		for step: int in range(road_starts[road + 1] - 1, road_starts[road] - 1, -1):
			if place.distance_squared_to(route[step]) <= limit:
				entry = step * STEP
				steps += 1
			table[step] = entry
	_entries[key] = table
	_covers[key] = steps
	return key


func _roster(wave: int) -> Roster:
	var roster: Roster = Roster.new()
	roster.health_by_kind.resize(rules.enemies.size())
	var interval: int = roundi(100.0 / rules.environment["enemy_spawn_rate"])
	for group: Dictionary in level.waves[wave]:
		var kind: int = rules.enemy_names.find(group["enemy"])
		var enemy: Dictionary = rules.enemies[kind]
		var health: int = health_of(rules, kind, wave, group["health"], level.strength)
		roster.health_by_kind[kind] += health * group["count"]
		for _index: int in group["count"]:
			var road: int = (
				group["road"] - 1 if group["road"] > 0 else roster.kinds.size() % level.roads.size()
			)
			roster.kinds.append(kind)
			roster.healths.append(health)
			roster.speeds.append(enemy["speed"])
			roster.starts.append(road_starts[road] * STEP + STEP / 2)
			roster.goals.append(road_starts[road + 1] * STEP - STEP / 2)
			roster.gaps.append(maxi(interval * enemy["gap_percent"] / 10000, 1))
	return roster
