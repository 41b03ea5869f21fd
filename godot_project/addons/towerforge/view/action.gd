class_name TfAction
extends Node3D
## The towers, enemies and shots of a running game. It reads the game and never changes its course.
##
## It draws between the last two ticks, so a shot of the newest tick is in flight and lands with it.

const TURN_PER_TICK: float = 4.0

var _game: TfGame
var _grid: TfGrid
var _theme: TfTheme
var _effects: TfEffects = TfEffects.new()
var _towers: Dictionary[int, Node3D] = {}
var _models: PackedInt32Array = []
var _aims: Dictionary[int, float] = {}
var _guards: Dictionary[int, Array] = {}
var _battle: TfBattle
var _walkers: Dictionary[TfEnemy, TfWalker] = {}
var _leaving: Array[TfWalker] = []
var _shown_time: float = 0.0


func _init(game: TfGame) -> void:
	name = "Action"
	_game = game
	_grid = TfGrid.new(game.board.level)
	_theme = TfTheme.of(game.board.level)
	add_child(_effects)
	_models.resize(game.towers.size())
	_models.fill(TfGame.EMPTY)
	_stand_towers(false)
	_adopt_battle()


## Call after every move.
func note_move() -> void:
	_stand_towers(true)
	_adopt_battle()


## Call after every tick, and as often between waves, so that effects run out.
func note_tick() -> void:
	_effects.now += 1
	for walker: TfWalker in _leaving:
		walker.free()
	_leaving.clear()
	if _battle == null:
		return
	for event: Dictionary in _battle.events:
		if "entered" in event:
			_add_walker(event["entered"])
	for enemy: TfEnemy in _walkers:
		var health: float = maxf(enemy.health, 0.0) / enemy.full_health
		_walkers[enemy].walk_to(step_of(enemy), health, enemy.slowed_until > _battle.now)
		_walkers[enemy].show_state(enemy, _battle)
	for event: Dictionary in _battle.events:
		_show(event)
	_battle.events.clear()
	for enemy: TfEnemy in _walkers.keys():
		if enemy not in _battle.alive:
			_see_off(enemy)
	for tower: TfTower in _battle.towers:
		for number: int in _guards.get(tower.slot, []).size() if _models[tower.slot] >= 0 else 0:
			var fights: bool = _game.battle != null and number < tower.soldiers.size()
			_guards[tower.slot][number].show_state(
				tower.soldiers[number] if fights else null, tower.arms.blocker_health, _battle.now
			)


## How far along its road [param enemy] is, in cells.
static func step_of(enemy: TfEnemy) -> float:
	return float(mini(enemy.position, enemy.goal) - enemy.start) / TfUnits.CELL


## Draws the moment that lies [param share] of the way to the newest tick.
func show_between(share: float) -> void:
	var time: float = _effects.now + share
	for walker: TfWalker in _walkers.values() + _leaving:
		walker.show_between(share)
	for slot: int in _aims:
		var head: Node3D = _towers[slot].get_node("Head")
		head.rotation.y = rotate_toward(head.rotation.y, _aims[slot], (time - _shown_time) * TURN_PER_TICK)
	_effects.show_at(time)
	_shown_time = time


func _adopt_battle() -> void:
	if _game.battle == null or _game.battle == _battle:
		return
	_battle = _game.battle
	_battle.records = true
	for enemy: TfEnemy in _battle.alive:
		_add_walker(enemy)


func _stand_towers(with_dust: bool) -> void:
	for slot: int in _models.size():
		if _models[slot] == _game.towers[slot]:
			continue
		_models[slot] = _game.towers[slot]
		if slot in _towers:
			for node: Node in [_towers[slot]] + _guards[slot]:
				node.free()
			for by_slot: Dictionary in [_towers, _aims, _guards]:
				by_slot.erase(slot)
		if _models[slot] != TfGame.EMPTY:
			_stand_tower(slot, _game.board.rules.models[_models[slot]])
		if with_dust:
			_effects.burst(_grid.slot_position(slot), TfEffects.SMOKE, 0)


func _stand_tower(slot: int, model: TfRules.Model) -> void:
	var rules: TfRules = _game.board.rules
	_towers[slot] = TfTowerModel.of(model, rules, _theme)
	_towers[slot].position = _grid.slot_position(slot)
	add_child(_towers[slot])
	_guards[slot] = []
	for soldier: TfSoldier in TfTower.new(_game.board, slot, _models[slot]).soldiers:
		if soldier.post != TfSoldier.NOWHERE:
			var post: Vector3 = _grid.centre(_game.board.level.cell_at(soldier.post))
			_guards[slot].append(TfGuard.new(rules.towers.keys().find(model.tower), post, soldier.number))
			add_child(_guards[slot][-1])


func _add_walker(enemy: TfEnemy) -> void:
	var body: Node3D = TfEnemyModel.of(enemy.kind, _game.board.rules, _theme)
	_walkers[enemy] = TfWalker.new(body, _grid, enemy.road, step_of(enemy))
	# What an enemy splits into is all on one spot, so each keeps to a side of its own.
	var others: Array = _battle.alive.filter(
		func(other: TfEnemy) -> bool: return other.position == enemy.position
	)
	if others.size() > 1:
		body.position.x = lerpf(-0.28, 0.28, maxf(others.find(enemy), 0) / (others.size() - 1))
	_walkers[enemy].show_between(0.0)
	add_child(_walkers[enemy])


func _show(event: Dictionary) -> void:
	if "healer" in event:
		_effects.heal(_heart_of(event["healer"]), _heart_of(event["healed"]))
	elif "soldier" in event:
		_guards[event["slot"]][event["soldier"].number % TfSoldier.MOST].lunge()
		_effects.spark(_heart_of(event["target"]))
	elif "slot" in event:
		_shoot(event["slot"], _heart_of(event["target"]), event["chained"])
	elif event["parent"] != null:
		_effects.split(_heart_of(event["parent"]), TfFeatureTower.colour_of(event["parent"].kind.index + 1))


func _heart_of(enemy: TfEnemy) -> Vector3:
	return _walkers[enemy].heart()


func _shoot(slot: int, target: Vector3, chained: Array) -> void:
	var tower: Node3D = _towers[slot]
	var model: TfRules.Model = _game.board.rules.models[_models[slot]]
	var muzzle: Vector3 = tower.position + (tower.get_node("Head") as Node3D).position + Vector3.UP * 0.18
	_aims[slot] = TfGrid.facing(target - muzzle).get_euler().y
	if model.arms.chain > 0:
		_effects.bolt([muzzle + Vector3.UP * 0.3, target] + chained.map(_heart_of))
	else:
		_effects.shoot(model, muzzle, target)


func _see_off(enemy: TfEnemy) -> void:
	var heart: Vector3 = _heart_of(enemy)
	if enemy.health > 0:
		_effects.burst(heart, TfEffects.HARM, 1)
		_effects.figure("-%d" % enemy.kind.lives, heart + Vector3.UP, TfEffects.HARM, 1, 2.0)
	else:
		_effects.burst(heart, TfEffects.SMOKE, 1)
		_effects.figure("+%d" % enemy.kind.bounty, heart, TfEffects.GOLD, 1)
	_leaving.append(_walkers[enemy])
	_walkers.erase(enemy)
