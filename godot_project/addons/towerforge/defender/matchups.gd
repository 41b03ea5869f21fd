@tool
class_name TfMatchups
extends RefCounted
## How each tower, on each slot, measures up to the groups of enemies that come next.
##
## These are estimates from the rules' figures, not played games, and no tower is known by name.
## Each is worked out when first needed, and serves every game on the board.

## How many groups of enemies a defender reads ahead.
const GROUPS: int = 6
const OPTION_SIZE: int = GROUPS + 9
const LIMIT: float = 8.0


## Enemies of one kind that follow each other in a wave.
class Group:
	var wave: int
	var kind: int
	var count: int
	var health: int
	## Counts from 1; with 0 the enemies take the roads in turn.
	var road: int
	## Ticks between two of them.
	var gap: float
	var cells_per_tick: float


## A model with so many steps of each road in reach. Slots that reach as much share one, which
## spares most of a large level's work.
class Stand:
	var model: TfRules.Model
	var steps: PackedInt32Array
	## The share that it kills of each group, as far as any game has read.
	var kills: PackedFloat32Array = []
	## The end of the row for buying it.
	var figures: PackedFloat32Array
	## The whole of that row, in the wave for which it was last wanted.
	var row: PackedFloat32Array
	var wave: int = -1


var board: TfBoard

var _rules: TfRules
var _groups: Array[Group] = []
var _first_groups: PackedInt32Array = []
var _covers: Dictionary[Vector2i, PackedInt32Array] = {}
var _stands: Dictionary[Vector2i, Stand] = {}
var _shared: Dictionary[PackedInt32Array, Stand] = {}
## For each slot, the towers that can be built there.
var _offers: Dictionary[int, Array] = {}
var _options: Dictionary[Vector3i, PackedFloat32Array] = {}


func _init(played_on: TfBoard) -> void:
	board = played_on
	_rules = board.rules
	for wave: int in board.level.waves.size():
		_first_groups.append(_groups.size())
		for stated: Dictionary in board.level.waves[wave]:
			_groups.append(_group(stated, wave))
	_first_groups.append(_groups.size())


func coming(wave: int) -> Array[Group]:
	return _groups.slice(_first_groups[wave], _first_groups[wave] + GROUPS)


## How many steps of each road this tower reaches.
func covers(slot: int, model: int) -> PackedInt32Array:
	var key: Vector2i = Vector2i(slot, _rules.models[model].reach)
	if key not in _covers:
		var entries: PackedInt64Array = board.entries(slot, model)
		var counts: PackedInt32Array = []
		counts.resize(board.level.roads.size())
		for road: int in counts.size():
			var step: int = board.road_starts[road]
			while step < board.road_starts[road + 1] and entries[step] != TfBoard.NEVER:
				counts[road] += 1
				step = entries[step] / TfBoard.STEP + 1
		_covers[key] = counts
	return _covers[key]


## For each coming group, the share of it that this tower would kill alone. It may exceed 1.
## Other figures follow those.
func kills(slot: int, model: int, wave: int) -> PackedFloat32Array:
	var stand: Stand = _stand(slot, model)
	if stand.wave != wave:
		_move_on(stand, wave)
	return stand.row


## A row of [constant OPTION_SIZE] for building each tower on [param slot], then one for upgrading
## and one for selling what is [param standing] there. A move that cannot apply has zeros.
func options(slot: int, standing: int, wave: int) -> PackedFloat32Array:
	var key: Vector3i = Vector3i(slot, standing, wave)
	if key not in _options:
		var rows: PackedFloat32Array = []
		if standing == TfGame.EMPTY:
			if slot not in _offers:
				_offers[slot] = _rules.towers.values().map(
					func(model: int) -> Stand: return _stand(slot, model)
				)
			for stand: Stand in _offers[slot]:
				if stand.wave != wave:
					_move_on(stand, wave)
				rows.append_array(stand.row)
			rows.resize(rows.size() + 2 * OPTION_SIZE)
		else:
			rows.resize(_rules.towers.size() * OPTION_SIZE)
			rows.append_array(_changes(slot, standing, wave))
		_options[key] = rows
	return _options[key]


## The logarithm of [param value] over its [param usual] size, kept within bounds.
static func scaled(value: float, usual: float) -> float:
	return clampf(log((value + usual / 8.0) / usual), -LIMIT, LIMIT)


func _stand(slot: int, model: int) -> Stand:
	var place: Vector2i = Vector2i(slot, model)
	if place not in _stands:
		var steps: PackedInt32Array = covers(slot, model)
		var key: PackedInt32Array = steps + PackedInt32Array([model])
		if key not in _shared:
			_shared[key] = _new_stand(_rules.models[model], steps, board.cover(slot, model))
		_stands[place] = _shared[key]
	return _stands[place]


func _new_stand(model: TfRules.Model, steps: PackedInt32Array, cover: int) -> Stand:
	var stand: Stand = Stand.new()
	stand.model = model
	stand.steps = steps
	stand.figures = [
		minf(model.cost / 100.0, LIMIT),
		float(model.tier == 0),
		0.0,
		float(model.is_last_tier),
		model.slow_percent / 50.0,
		minf(sqrt(model.splash_squared) / 15.0, LIMIT),
		scaled(model.reload, 12.0),
		scaled(float(cover) / steps.size(), 8.0),
		float(steps.count(0)) / steps.size(),
	]
	return stand


func _move_on(stand: Stand, wave: int) -> void:
	var first: int = _first_groups[wave]
	var known: PackedFloat32Array = stand.kills
	if known.size() < first + GROUPS:
		for group: Group in _groups.slice(known.size(), first + GROUPS):
			known.append(_kill_share(stand.model, stand.steps, group))
		if known.size() == _groups.size():
			known.resize(known.size() + GROUPS)
	stand.row = known.slice(first, first + GROUPS) + stand.figures
	stand.wave = wave


## The rows for upgrading and for selling.
func _changes(slot: int, standing: int, wave: int) -> PackedFloat32Array:
	var model: TfRules.Model = _rules.models[standing]
	var now: PackedFloat32Array = kills(slot, standing, wave)
	var rows: PackedFloat32Array = []
	if not model.is_last_tier:
		rows.append_array(kills(slot, standing + 1, wave))
		for group: int in GROUPS:
			rows[group] -= now[group]
	rows.resize(OPTION_SIZE)
	for group: int in GROUPS:
		rows.append(0.0 - now[group])
	var refund: int = model.invested * _rules.economy["sell_percent"] / 100
	rows.append_array([minf(refund / 100.0, LIMIT), 0.0, 1.0])
	return rows + now.slice(GROUPS + 3)


func _kill_share(model: TfRules.Model, steps: PackedInt32Array, group: Group) -> float:
	var damage: int = model.damage[group.kind]
	var reached: PackedInt32Array = steps if group.road == 0 else steps.slice(group.road - 1, group.road)
	var roads: int = reached.size() - reached.count(0)
	if damage == 0 or roads == 0:
		return 0.0
	var cells: float = 0.0
	for count: int in reached:
		cells += count
	var ticks_in_reach: float = cells / roads / group.cells_per_tick
	var passing: float = float(roads) / reached.size()
	var followers: float = maxf(group.count * passing - 1.0, 0.0)
	var gap: float = group.gap / passing
	var shots: float = (ticks_in_reach + followers * minf(ticks_in_reach, gap)) / model.reload + 0.5
	var splashed: float = minf(0.12 * sqrt(model.splash_squared) / (gap * group.cells_per_tick), followers)
	# The last shot's excess is wasted, unless another tower has fired too: halfway between the two.
	var needed: float = float(group.health) / damage
	return minf(shots * (1.0 + splashed) * 2.0 / (needed + ceilf(needed)) / group.count, LIMIT)


func _group(stated: Dictionary, wave: int) -> Group:
	var group: Group = Group.new()
	group.wave = wave
	group.kind = _rules.enemy_names.find(stated["enemy"])
	group.count = stated["count"]
	group.health = TfBoard.health_of(_rules, group.kind, wave, stated["health"], board.level.strength)
	group.road = stated["road"]
	var enemy: Dictionary = _rules.enemies[group.kind]
	group.gap = _rules.ticks_between(enemy)
	group.cells_per_tick = float(enemy["speed"]) / TfBoard.STEP
	return group
