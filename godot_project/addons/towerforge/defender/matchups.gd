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


var board: TfBoard

var _rules: TfRules
var _groups: Array[Group] = []
var _first_groups: PackedInt32Array = []
var _covers: Dictionary[Vector2i, PackedInt32Array] = {}
var _kills: Dictionary[Array, PackedFloat32Array] = {}
var _options: Dictionary[Vector3i, PackedFloat32Array] = {}
var _purchases: Dictionary[Array, PackedFloat32Array] = {}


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
func kills(slot: int, model: int, wave: int) -> PackedFloat32Array:
	var steps: PackedInt32Array = covers(slot, model)
	var key: Array = [steps, model, wave]
	if key not in _kills:
		var shares: PackedFloat32Array = []
		for group: Group in coming(wave):
			shares.append(_kill_share(_rules.models[model], steps, group))
		shares.resize(GROUPS)
		_kills[key] = shares
	return _kills[key]


## A row of [constant OPTION_SIZE] for building each tower on [param slot], then one for upgrading
## and one for selling what is [param standing] there. A move that cannot apply has zeros.
func options(slot: int, standing: int, wave: int) -> PackedFloat32Array:
	var key: Vector3i = Vector3i(slot, standing, wave)
	if key not in _options:
		var rows: PackedFloat32Array = []
		if standing == TfGame.EMPTY:
			for model: int in _rules.towers.values():
				rows.append_array(_purchase(slot, model, wave))
			rows.resize(rows.size() + 2 * OPTION_SIZE)
		else:
			rows.resize(_rules.towers.size() * OPTION_SIZE)
			if not _rules.models[standing].is_last_tier:
				rows.append_array(_change(slot, standing, standing + 1, wave))
			rows.resize((_rules.towers.size() + 1) * OPTION_SIZE)
			rows.append_array(_change(slot, standing, TfGame.EMPTY, wave))
		_options[key] = rows
	return _options[key]


## The logarithm of [param value] over its [param usual] size, kept within bounds.
static func scaled(value: float, usual: float) -> float:
	return clampf(log((value + usual / 8.0) / usual), -LIMIT, LIMIT)


## Slots that reach as much of each road share one row, which spares most of a large level's work.
func _purchase(slot: int, model: int, wave: int) -> PackedFloat32Array:
	var key: Array = [covers(slot, model), model, wave]
	if key not in _purchases:
		_purchases[key] = _change(slot, TfGame.EMPTY, model, wave)
	return _purchases[key]


func _change(slot: int, before: int, after: int, wave: int) -> PackedFloat32Array:
	var is_sale: bool = after == TfGame.EMPTY
	var index: int = before if is_sale else after
	var model: TfRules.Model = _rules.models[index]
	var row: PackedFloat32Array = kills(slot, index, wave).duplicate()
	if before != TfGame.EMPTY:
		var lost: PackedFloat32Array = kills(slot, before, wave)
		for group: int in GROUPS:
			row[group] = (0.0 if is_sale else row[group]) - lost[group]
	var gold: int = model.invested * _rules.economy["sell_percent"] / 100 if is_sale else model.cost
	var roads: PackedInt32Array = covers(slot, index)
	(
		row
		. append_array(
			[
				minf(gold / 100.0, LIMIT),
				float(before == TfGame.EMPTY),
				float(is_sale),
				float(model.is_last_tier),
				model.slow_percent / 50.0,
				minf(sqrt(model.splash_squared) / 15.0, LIMIT),
				scaled(model.reload, 12.0),
				scaled(float(board.cover(slot, index)) / roads.size(), 8.0),
				float(roads.count(0)) / roads.size(),
			]
		)
	)
	return row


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
	group.gap = maxf(enemy["gap_percent"] / 100.0 / _rules.environment["enemy_spawn_rate"], 1.0)
	group.cells_per_tick = float(enemy["speed"]) / TfBoard.STEP
	return group
