@tool
class_name TfDefenderObserver
extends RefCounted
## What a defender is told about a game between waves, and which of its actions are legal.
##
## It keeps nothing of a game, so it can take one up at any point. Action 0 starts the wave;
## action [code]1 + slot * choices + choice[/code] builds each tower in turn, then upgrades, then sells.
## The order and meaning of all these numbers belong to [constant VERSION].

const VERSION: int = 1
const START_WAVE: int = 0
const ECONOMY_SIZE: int = 12
const WAVE_SIZE: int = 14
const MOVES: int = 3
const MOVE_SIZE: int = 6
const SLOT_SIZE: int = 11
const MOVE_KINDS: Array[String] = ["build", "upgrade", "sell", "wave"]
## Towers help each other less with distance, and not at all from this many cells.
const NEIGHBOURHOOD: float = 5.0
const LIMIT: float = TfMatchups.LIMIT

var board: TfBoard
## The actions of each slot.
var choices: int

var _rules: TfRules
var _matchups: TfMatchups
var _places: PackedVector2Array = []
var _sites: Array[PackedFloat32Array] = []
var _site_covers: Array[PackedInt32Array] = []
## What does not change within a wave, by wave; and what no move changes, by the weakest road.
var _wave_rows: Dictionary[int, PackedFloat32Array] = {}
var _site_rows: Dictionary[int, PackedFloat32Array] = {}
var _group_rows: Dictionary[TfMatchups.Group, PackedFloat32Array] = {}
var _neighbours: Dictionary[int, Dictionary] = {}


func _init(played_on: TfBoard) -> void:
	board = played_on
	_rules = board.rules
	_matchups = TfMatchups.new(board)
	choices = _rules.towers.size() + 2
	for slot: int in board.level.slots.size():
		_places.append(board.level.place_of(board.level.slots[slot]))
		_site_covers.append(_matchups.covers(slot, 0))
		_sites.append(_site(slot))


## The shape of each array that [method observe] gives, on a level with this many [param slots].
static func shapes(rules: TfRules, slots: int) -> Dictionary[String, Array]:
	return {
		"economy": [ECONOMY_SIZE],
		"waves": [TfMatchups.GROUPS, WAVE_SIZE],
		"history": [MOVES, MOVE_SIZE],
		"slots": [slots, SLOT_SIZE],
		"options": [slots, rules.towers.size() + 2, TfMatchups.OPTION_SIZE],
	}


## The move, for [method TfGame.make], that [param action] stands for.
func move(game: TfGame, action: int) -> Array:
	if action == START_WAVE:
		return [game.tick, "wave"]
	var slot: int = (action - 1) / choices
	var choice: int = (action - 1) % choices
	if choice < choices - 2:
		return [game.tick, "build", slot, _rules.towers.keys()[choice]]
	return [game.tick, "upgrade" if choice == choices - 2 else "sell", slot]


func action_of(made: Array) -> int:
	return action_under(_rules, made)


static func action_under(rules: TfRules, made: Array) -> int:
	if made[1] == "wave":
		return START_WAVE
	var lines: int = rules.towers.size()
	var choice: int = (
		rules.towers.keys().find(made[3]) if made[1] == "build" else lines + int(made[1] == "sell")
	)
	return 1 + int(made[2]) * (lines + 2) + choice


## 1 for each legal action. Between two waves sales come before purchases, so no game is endless.
func mask(game: TfGame) -> PackedByteArray:
	var legal: PackedByteArray = [1]
	var on_empty: PackedByteArray = []
	var empty: int = game.towers.find(TfGame.EMPTY)
	for tower: String in _rules.towers:
		on_empty.append(int(game.can_build(empty, tower)))
	on_empty.resize(choices)
	var may_sell: bool = game.replay.is_empty() or game.replay[-1][1] in ["wave", "sell"]
	for slot: int in game.towers.size():
		if game.towers[slot] == TfGame.EMPTY:
			legal.append_array(on_empty)
		else:
			legal.resize(legal.size() + choices)
			legal[-2] = int(game.can_upgrade(slot))
			legal[-1] = int(may_sell and game.can_sell(slot))
	return legal


## Flat arrays by name, with the [method shapes] given and values within [constant LIMIT].
func observe(game: TfGame) -> Dictionary[String, PackedFloat32Array]:
	var built: PackedInt32Array = []
	var options: PackedFloat32Array = []
	var towers: PackedInt32Array = game.towers
	var wave: int = game.wave
	for slot: int in towers.size():
		options.append_array(_matchups.options(slot, towers[slot], wave))
		if towers[slot] != TfGame.EMPTY:
			built.append(slot)
	var guards: Array[float] = _guards(game, built)
	return {
		"economy": _economy(game, built.size(), guards),
		"waves": _waves(game, built),
		"history": _history(game),
		"slots": _slots(game, built, guards.find(guards.min())),
		"options": options,
	}


## For each road, the gold that guards it, weighted by the steps that it reaches.
func _guards(game: TfGame, built: PackedInt32Array) -> Array[float]:
	var guards: Array[float] = []
	guards.resize(board.level.roads.size())
	for slot: int in built:
		var steps: PackedInt32Array = _matchups.covers(slot, game.towers[slot])
		for road: int in guards.size():
			guards[road] += steps[road] * _rules.models[game.towers[slot]].invested
	return guards


func _economy(game: TfGame, built: int, guards: Array[float]) -> PackedFloat32Array:
	var waves_left: int = game.losses.size() - game.wave
	var room: int = mini(_rules.environment["max_towers"], game.towers.size()) - built
	return [
		TfMatchups.scaled(game.gold, 80.0),
		minf(game.gold / 50.0, 4.0),
		TfMatchups.scaled(game.lives, 15.0),
		float(game.lives) / board.level.lives,
		minf(waves_left / 4.0, 2.0),
		float(waves_left == 1),
		minf(room / 4.0, 2.0),
		minf(built / 4.0, 3.0),
		TfMatchups.scaled(game.income(), 40.0),
		guards.size() - 1.0,
		(guards.min() + 1.0) / (guards.max() + 1.0),
		TfMatchups.scaled(guards.min(), 2000.0),
	]


## A row for each coming group. Its second figure is the share of it that the towers can kill.
func _waves(game: TfGame, built: PackedInt32Array) -> PackedFloat32Array:
	var capacities: PackedFloat32Array = []
	capacities.resize(TfMatchups.GROUPS)
	for slot: int in built:
		var kills: PackedFloat32Array = _matchups.kills(slot, game.towers[slot], game.wave)
		for group: int in TfMatchups.GROUPS:
			capacities[group] += kills[group]
	if game.wave not in _wave_rows:
		_wave_rows[game.wave] = _coming(game.wave)
	var rows: PackedFloat32Array = _wave_rows[game.wave].duplicate()
	for group: int in rows.size() / WAVE_SIZE:
		rows[group * WAVE_SIZE + 1] = minf(capacities[group], LIMIT)
		rows[group * WAVE_SIZE + 2] = TfMatchups.scaled(capacities[group], 1.0) * 0.75
	rows.resize(TfMatchups.GROUPS * WAVE_SIZE)
	return rows


func _coming(wave: int) -> PackedFloat32Array:
	var rows: PackedFloat32Array = []
	for group: TfMatchups.Group in _matchups.coming(wave):
		if group not in _group_rows:
			_group_rows[group] = _group_row(group)
		rows.append_array([1.0, 0.0, 0.0, float(group.wave == wave), (group.wave - wave) / 2.0])
		rows.append_array(_group_rows[group])
	return rows


func _group_row(group: TfMatchups.Group) -> PackedFloat32Array:
	var enemy: Dictionary = _rules.enemies[group.kind]
	return [
		float(group.wave == board.level.waves.size() - 1),
		minf(board.level.waves[group.wave].size() - 1.0, 2.0),
		TfMatchups.scaled(group.count, 8.0),
		TfMatchups.scaled(group.health, 100.0),
		TfMatchups.scaled(enemy["speed"], 160.0),
		minf(enemy["armour"] / 6.0, LIMIT),
		float(enemy["flying"]),
		TfMatchups.scaled(float(group.count) * enemy["lives"] / board.level.lives, 0.5),
		TfMatchups.scaled(group.count * enemy["bounty"], 35.0),
	]


## The latest moves, newest first: the kind of each, its reward, and the gold now on its slot.
func _history(game: TfGame) -> PackedFloat32Array:
	var rows: PackedFloat32Array = []
	rows.resize(MOVES * MOVE_SIZE)
	var wave: int = game.wave
	for age: int in mini(MOVES, game.replay.size()):
		var made: Array = game.replay[-1 - age]
		rows[age * MOVE_SIZE + MOVE_KINDS.find(made[1])] = 1.0
		if made[1] == "wave":
			wave -= 1
			rows[age * MOVE_SIZE + 4] = -float(game.losses[wave]) / board.level.lives
		elif game.towers[made[2]] != TfGame.EMPTY:
			rows[age * MOVE_SIZE + 5] = minf(_rules.models[game.towers[made[2]]].invested / 100.0, LIMIT)
	return rows


func _slots(game: TfGame, built: PackedInt32Array, weakest_road: int) -> PackedFloat32Array:
	if weakest_road not in _site_rows:
		var sites: PackedFloat32Array = []
		for slot: int in _sites.size():
			sites.append_array(_sites[slot])
			sites[slot * SLOT_SIZE + 4] = minf(_site_covers[slot][weakest_road] / 6.0, LIMIT)
		_site_rows[weakest_road] = sites
	var rows: PackedFloat32Array = _site_rows[weakest_road].duplicate()
	for slot: int in built:
		var model: TfRules.Model = _rules.models[game.towers[slot]]
		rows[slot * SLOT_SIZE + 5] = minf(model.invested / 100.0, LIMIT)
		rows[slot * SLOT_SIZE + 6] = model.slow_percent / 50.0
		var column: int = 8 if model.slow_percent > 0 else 7
		var amount: float = model.slow_percent / 50.0 if model.slow_percent > 0 else model.invested / 100.0
		var near: Dictionary = _near(slot)
		for other: int in near:
			var at: int = other * SLOT_SIZE + column
			rows[at] = minf(rows[at] + near[other] * amount, LIMIT)
	var waves_left: float = minf(game.losses.size() - game.wave - 1, 6.0)
	var pay: float = maxf(waves_left, 0.0) * _rules.economy["resource_income"] / 50.0
	for resource: int in board.miners.size():
		var mined: bool = game.is_mined(resource)
		for slot: int in board.miners[resource]:
			var at: int = slot * SLOT_SIZE + 9 + int(mined)
			rows[at] = minf(rows[at] + pay, LIMIT)
	return rows


## What no move changes: that the slot exists, its cover, and how far along a road it starts.
func _site(slot: int) -> PackedFloat32Array:
	var steps: PackedInt32Array = _site_covers[slot]
	var road: int = steps.find(Array(steps).max())
	var start: int = board.road_starts[road]
	var length: int = board.road_starts[road + 1] - start
	var row: PackedFloat32Array = [
		1.0,
		TfMatchups.scaled(float(board.cover(slot, 0)) / steps.size(), 5.0),
		minf(float(board.entries(slot, 0)[start] / TfBoard.STEP - start) / length, 1.0) * 2.0 - 1.0,
		board.level.heights[board.level.slots[slot]] / 2.0,
	]
	row.resize(SLOT_SIZE)
	return row


## The other slots around [param slot], each with its nearness from 0 to 1.
func _near(slot: int) -> Dictionary:
	if slot not in _neighbours:
		_neighbours[slot] = {}
		for other: int in _places.size():
			var distance: float = _places[slot].distance_to(_places[other])
			if other != slot and distance < NEIGHBOURHOOD:
				_neighbours[slot][other] = 1.0 - distance / NEIGHBOURHOOD
	return _neighbours[slot]
