@tool
class_name TfBoard
extends RefCounted
## A level under a set of rules, with the tables that every game on it shares.
##
## The roads, laid end to end, are the [i]route[/i], and each cell of it is a [i]step[/i].
## A table is made when it is first read. A board serves one thread at a time.

## [method entries] counts thousandths of a step.
const STEP: int = 1000
const NEVER: int = 1 << 50


## Enemies of one kind that follow each other, in [TfUnits].
class Group:
	var kind: int
	var count: int
	var health: int
	var scale: int
	## Counts from 1; with 0 the enemies take the roads in turn.
	var road: int
	var gap: int
	var delay: int


var level: TfLevel
var rules: TfRules
var route: Array[Vector2i] = []:
	get:
		if route.is_empty():
			for road: PackedInt32Array in level.roads:
				for cell: int in road:
					route.append(level.place_of(cell))
		return route
## The first step of each road, and the route's length.
var road_starts: PackedInt32Array = [0]
## For each resource, the slots beside it.
var miners: Array[PackedInt32Array] = []:
	get:
		while miners.size() < level.resources.size():
			miners.append(_slots_beside(level.resources[miners.size()]))
		return miners
## This board in the core, once [method TfCore.of] has put it there.
var core: RefCounted

var _entries: Dictionary[Vector3i, PackedInt64Array] = {}
var _covers: Dictionary[Vector3i, int] = {}


func _init(built: TfLevel, played_by: TfRules) -> void:
	level = built
	rules = played_by
	for road: PackedInt32Array in level.roads:
		road_starts.append(road_starts[-1] + road.size())


## The whole points of health of one enemy in wave [param wave] (from 0), for health and strength in percent.
static func health_of(by: TfRules, kind: int, wave: int, health: int, strength: int) -> int:
	var exact: int = TfUnits.scaled(by.kinds[kind].health, scale_of(by, wave, health, strength))
	if by.format > 1 or exact == TfUnits.MOST_HEALTH:
		return maxi(exact / TfUnits.POINT, 1)
	var growth: int = 100 + wave * by.economy["wave_health_percent"]
	return maxi(by.enemies[kind]["health"] * growth * health / 100 * strength / 10000, 1)


static func scale_of(by: TfRules, wave: int, health: int, strength: int) -> int:
	return roundi((1.0 + wave * by.terms["wave_health_growth"]) * health * strength * 100.0)


## Those of the level's [param wave] (from 0), or of another one that is [param given] for its place.
func groups(wave: int, given: Array = []) -> Array[Group]:
	var found: Array[Group] = []
	for stated: Dictionary in given if given else level.waves[wave]:
		var group: Group = Group.new()
		group.kind = rules.enemy_names.find(stated["enemy"])
		group.count = stated["count"]
		group.road = stated["road"]
		group.scale = scale_of(rules, wave, stated["health"], level.strength)
		if rules.format == 1:
			group.health = (
				TfUnits.POINT * health_of(rules, group.kind, wave, stated["health"], level.strength)
			)
		else:
			group.health = maxi(TfUnits.scaled(rules.kinds[group.kind].health, group.scale), 1)
		group.gap = roundi(stated["gap"] * 1000) if "gap" in stated else rules.kinds[group.kind].gap
		group.delay = roundi(stated.get("delay", 0) * 1000)
		if group.count > 0:
			found.append(group)
	return found


## Whether this level lets the [param line] of towers be built.
func allows(line: String) -> bool:
	return line in rules.towers and (level.towers.is_empty() or line in level.towers)


## The lines that may be built.
func lines() -> Array[String]:
	return rules.towers.keys().filter(allows)


func first_models() -> Array:
	return lines().map(func(line: String) -> int: return rules.towers[line])


## How far [param model] reaches from [param slot], in tenths of a cell.
func reach(slot: int, model: int) -> int:
	return _exact_reach(slot, model) / 100


## The same as a squared distance.
func far(slot: int, model: int) -> int:
	return TfUnits.squared(_exact_reach(slot, model))


## For each step of the route, where its road next comes within reach of this tower.
func entries(slot: int, model: int) -> PackedInt64Array:
	return _entries[_surveyed(slot, model)]


## How many steps of the route this tower reaches.
func cover(slot: int, model: int) -> int:
	return _covers[_surveyed(slot, model)]


func _exact_reach(slot: int, model: int) -> int:
	return rules.models[model].arms.reach + level.heights[level.slots[slot]] * rules.reach_per_height


func _surveyed(slot: int, model: int) -> Vector3i:
	var key: Vector3i = Vector3i(slot, rules.models[model].arms.near, far(slot, model))
	if key in _covers:
		return key
	var place: Vector2i = level.place_of(level.slots[slot])
	var cells: Array[Vector2i] = route
	var table: PackedInt64Array = []
	table.resize(cells.size())
	var steps: int = 0
	for road: int in level.roads.size():
		var entry: int = NEVER
		for step: int in range(road_starts[road + 1] - 1, road_starts[road] - 1, -1):
			var distance: int = place.distance_squared_to(cells[step])
			if distance <= key.z and distance >= key.y:
				entry = step * STEP
				steps += 1
			table[step] = entry
	_entries[key] = table
	_covers[key] = steps
	return key


func _slots_beside(resource: int) -> PackedInt32Array:
	var beside: PackedInt32Array = []
	for slot: int in level.slots.size():
		if level.touches(resource, level.slots[slot]):
			beside.append(slot)
	return beside
