# gdlint: disable=max-public-methods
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
## [code][tick, "sell", slot][/code] or [code][tick, "wave"][/code]. An upgrade of a tower that has
## several ends with the name of the one chosen.
var replay: Array[Array] = []

var _rules: TfRules


func _init(played_on: TfBoard) -> void:
	board = played_on
	_rules = board.rules
	gold = board.level.gold
	lives = board.level.lives
	towers.resize(board.level.slots.size())
	towers.fill(EMPTY)
	losses.resize(board.level.waves.size())


## The game that [param moves] lead to, with its last wave played out; null if a move is illegal.
## [param stride] is the most ticks to advance at once, which never changes the result.
static func replayed(played_on: TfBoard, moves: Array, stride: int = TfBoard.NEVER) -> TfGame:
	var game: TfGame = TfGame.new(played_on)
	return game.finished_wave(stride) if game.follow(moves, stride) else null


## Makes each of [param moves] at its tick. Returns whether all were legal.
func follow(moves: Array, stride: int = TfBoard.NEVER) -> bool:
	for move: Array in moves:
		while battle != null and tick < move[0]:
			advance(mini(stride, int(move[0]) - tick))
		if tick != move[0] or not make(move):
			return false
	return true


## This game, once the running wave has been played out.
func finished_wave(stride: int = TfBoard.NEVER) -> TfGame:
	while battle != null:
		advance(stride)
	return self


func is_won() -> bool:
	return lives > 0 and battle == null and wave == losses.size()


func is_over() -> bool:
	return lives <= 0 or (battle == null and wave == losses.size())


func has_room() -> bool:
	return towers.size() - towers.count(EMPTY) < _rules.environment["max_towers"]


func can_build(slot: int, tower: String) -> bool:
	if not board.allows(tower) or gold < _rules.models[_rules.towers[tower]].cost:
		return false
	return _is_open(slot) and towers[slot] == EMPTY and has_room()


## With no name to upgrade [param into], it is the tower's first upgrade.
func can_upgrade(slot: int, into: String = "") -> bool:
	return (
		can_sell(slot) and _upgrade(slot, into) != EMPTY and gold >= _rules.models[_upgrade(slot, into)].cost
	)


func can_sell(slot: int) -> bool:
	return _is_open(slot) and towers[slot] != EMPTY


func can_start_wave() -> bool:
	return battle == null and not is_over()


func refund(slot: int) -> int:
	return TfUnits.share(_rules.models[towers[slot]].invested, roundi(_rules.terms["sell_share"] * 1000))


func build(slot: int, tower: String) -> bool:
	return can_build(slot, tower) and _place(slot, _rules.towers[tower])


func upgrade(slot: int, into: String = "") -> bool:
	return can_upgrade(slot, into) and _place(slot, _upgrade(slot, into))


func sell(slot: int) -> bool:
	return can_sell(slot) and _place(slot, EMPTY)


func start_wave() -> bool:
	if not can_start_wave():
		return false
	replay.append([tick, "wave"])
	_begin_battle()
	return true


## The move that puts [param model] on [param slot], or with [constant EMPTY] sells what is there.
static func move_for(rules: TfRules, at_tick: int, slot: int, model: int) -> Array:
	if model == EMPTY:
		return [at_tick, "sell", slot]
	var bought: TfRules.Model = rules.models[model]
	if bought.parent < 0:
		return [at_tick, "build", slot, bought.name]
	return (
		[at_tick, "upgrade", slot]
		+ ([bought.name] if rules.models[bought.parent].upgrades.size() > 1 else [])
	)


## Makes a move of a [member replay] now, whatever its tick.
func make(move: Array) -> bool:
	match move:
		[_, "build", var slot, var tower]:
			return build(int(slot), tower)
		[_, "upgrade", var slot]:
			return upgrade(int(slot))
		[_, "upgrade", var slot, var into]:
			return upgrade(int(slot), into)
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
	_earn(battle.bounty)
	var lost: int = mini(battle.lives_lost, lives)
	lives -= lost
	losses[wave - 1] += lost
	battle.bounty = 0
	battle.lives_lost = 0
	if lives <= 0:
		battle = null
	elif battle.is_cleared():
		battle = null
		_earn(income())


## What clearing a wave pays: the bonus, interest, the towers' income, and each resource beside a tower.
func income() -> int:
	var total: int = (
		_rules.economy["wave_bonus"] + TfUnits.share(gold, roundi(_rules.terms["interest"] * 1000))
	)
	for model: int in towers:
		total += 0 if model == EMPTY else _rules.models[model].arms.income
	for resource: int in board.miners.size():
		if is_mined(resource):
			total += _rules.economy["resource_income"]
	return total


func is_mined(resource: int) -> bool:
	for slot: int in board.miners[resource]:
		if towers[slot] != EMPTY:
			return true
	return false


## All that decides how the game goes on. [method TfCoreGame.restored] takes it up.
func state() -> PackedInt64Array:
	var words: PackedInt64Array = [tick, wave, gold, lives]
	words.append_array(Array(towers + losses))
	words.append(int(battle != null))
	return words if battle == null else words + battle.state()


## How long a [method state] is between waves.
static func state_size(played_on: TfBoard) -> int:
	return 5 + played_on.level.slots.size() + played_on.level.waves.size()


## Goes on from a [method state] that was saved between waves.
func take_up(saved: PackedInt64Array) -> void:
	tick = saved[0]
	wave = saved[1]
	gold = saved[2]
	lives = saved[3]
	towers = Array(saved.slice(4, 4 + towers.size()))
	losses = Array(saved.slice(4 + towers.size(), 4 + towers.size() + losses.size()))


func state_hash() -> String:
	var between_waves: Array = [tick, wave, gold, lives, towers, losses]
	return JSON.stringify(between_waves if battle == null else state()).sha256_text().left(16)


func _is_open(slot: int) -> bool:
	return slot >= 0 and slot < towers.size() and lives > 0 and (battle != null or wave < losses.size())


func _upgrade(slot: int, into: String) -> int:
	for model: int in _rules.models[towers[slot]].upgrades:
		if into in ["", _rules.models[model].name]:
			return model
	return EMPTY


func _earn(amount: int) -> void:
	gold = mini(gold + amount, TfUnits.MOST_GOLD)


func _place(slot: int, model: int) -> bool:
	replay.append(move_for(_rules, tick, slot, model))
	_pay_and_arm(slot, model)
	return true


func _pay_and_arm(slot: int, model: int) -> void:
	_earn(refund(slot) if model == EMPTY else -_rules.models[model].cost)
	towers[slot] = model
	if battle != null:
		battle.arm(slot, model)


func _begin_battle() -> void:
	battle = TfBattle.new(board, wave, tick, towers)
	wave += 1
