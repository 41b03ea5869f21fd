@tool
class_name TfGame
extends RefCounted
## One game on a board: gold, lives, towers and the moves that change them.
##
## Time passes only while a wave runs. An illegal move changes nothing and returns false.

const EMPTY: int = -1

var board: TfBoard
var gold: int
var lives: int
var tick: int = 0
## How many waves have been started.
var wave: int = 0
## The model that stands on each slot, or [constant EMPTY].
var towers: PackedInt32Array = []
## The running wave, or null between waves.
var battle: TfBattle
## Lives lost in each wave.
var losses: PackedInt32Array = []
## Every move so far: [code][tick, "build", slot, tower][/code], [code][tick, "upgrade", slot][/code],
## [code][tick, "sell", slot][/code] or [code][tick, "wave"][/code].
var replay: Array[Array] = []

var _rules: TfRules


func _init(played_on: TfBoard) -> void:
	board = played_on
	_rules = board.rules
	gold = board.level.gold
	lives = board.level.lives
	towers.resize(board.level.slots.size())
	towers.fill(EMPTY)
	losses.resize(board.rosters.size())


## The game that [param moves] lead to, with its last wave played out; null if a move is illegal.
## [param stride] is the most ticks to advance at once, which never changes the result.
static func replayed(played_on: TfBoard, moves: Array, stride: int = TfBoard.NEVER) -> TfGame:
	var game: TfGame = TfGame.new(played_on)
	for move: Array in moves:
		while game.battle != null and game.tick < move[0]:
			game.advance(mini(stride, int(move[0]) - game.tick))
		if game.tick != move[0] or not game.make(move):
			return null
	while game.battle != null:
		game.advance(stride)
	return game


func is_won() -> bool:
	return lives > 0 and battle == null and wave == losses.size()


func is_over() -> bool:
	return lives <= 0 or (battle == null and wave == losses.size())


func has_room() -> bool:
	return towers.size() - towers.count(EMPTY) < _rules.environment["max_towers"]


func can_build(slot: int, tower: String) -> bool:
	if tower not in _rules.towers or gold < _rules.models[_rules.towers[tower]].cost:
		return false
	return _is_open(slot) and towers[slot] == EMPTY and has_room()


func can_upgrade(slot: int) -> bool:
	if not can_sell(slot) or _rules.models[towers[slot]].is_last_tier:
		return false
	return gold >= _rules.models[towers[slot] + 1].cost


func can_sell(slot: int) -> bool:
	return _is_open(slot) and towers[slot] != EMPTY


func can_start_wave() -> bool:
	return battle == null and not is_over()


func refund(slot: int) -> int:
	return _rules.models[towers[slot]].invested * _rules.economy["sell_percent"] / 100


func build(slot: int, tower: String) -> bool:
	if not can_build(slot, tower):
		return false
	gold -= _rules.models[_rules.towers[tower]].cost
	_place(slot, _rules.towers[tower], [tick, "build", slot, tower])
	return true


func upgrade(slot: int) -> bool:
	if not can_upgrade(slot):
		return false
	gold -= _rules.models[towers[slot] + 1].cost
	_place(slot, towers[slot] + 1, [tick, "upgrade", slot])
	return true


func sell(slot: int) -> bool:
	if not can_sell(slot):
		return false
	gold += refund(slot)
	_place(slot, EMPTY, [tick, "sell", slot])
	return true


func start_wave() -> bool:
	if not can_start_wave():
		return false
	battle = TfBattle.new(board, wave, tick, towers)
	wave += 1
	replay.append([tick, "wave"])
	return true


## Makes a move of a [member replay] now, whatever its tick.
func make(move: Array) -> bool:
	match move:
		[_, "build", var slot, var tower]:
			return build(int(slot), tower)
		[_, "upgrade", var slot]:
			return upgrade(int(slot))
		[_, "sell", var slot]:
			return sell(int(slot))
		[_, "wave"]:
			return start_wave()
	return false


## Plays up to [param ticks] of the running wave; by default, all of it.
func advance(ticks: int = TfBoard.NEVER) -> void:
	if battle == null:
		return
	battle.run(tick + ticks, lives)
	tick = battle.tick
	gold += battle.bounty
	var lost: int = mini(battle.lives_lost, lives)
	lives -= lost
	losses[wave - 1] += lost
	battle.bounty = 0
	battle.lives_lost = 0
	if lives <= 0:
		battle = null
	elif battle.is_cleared():
		battle = null
		gold += income()


## What clearing a wave pays: the bonus, and each resource that has a tower beside it.
func income() -> int:
	var total: int = _rules.economy["wave_bonus"]
	for resource: int in board.miners.size():
		if is_mined(resource):
			total += _rules.economy["resource_income"]
	return total


func is_mined(resource: int) -> bool:
	for slot: int in board.miners[resource]:
		if towers[slot] != EMPTY:
			return true
	return false


func state_hash() -> String:
	var state: Array = [tick, wave, gold, lives, towers, losses]
	if battle != null:
		state.append_array([battle.spawned, battle.healths, battle.slowed_until, battle.loaded_at])
		state.append(Array(battle.alive).map(battle.position_of))
	return JSON.stringify(state).sha256_text().left(16)


func _is_open(slot: int) -> bool:
	return slot >= 0 and slot < towers.size() and lives > 0 and (battle != null or wave < losses.size())


func _place(slot: int, model: int, move: Array) -> void:
	towers[slot] = model
	replay.append(move)
	if battle != null:
		battle.arm(slot, model)
