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
var _battle: TfBattle
var _shots_seen: int = 0
var _spawns_seen: int = 0
var _walkers: Dictionary[int, TfWalker] = {}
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
	for enemy: int in range(_spawns_seen, _battle.spawned):
		_add_walker(enemy)
	_spawns_seen = _battle.spawned
	for enemy: int in _walkers:
		var health: float = maxf(_battle.healths[enemy], 0.0) / _battle.roster.healths[enemy]
		_walkers[enemy].walk_to(_step_of(enemy), health, _battle.slowed_until[enemy] > _battle.tick)
	for shot: Vector3i in _battle.shots.slice(_shots_seen):
		_shoot(shot.y, _walkers[shot.z].heart())
	_shots_seen = _battle.shots.size()
	for enemy: int in _walkers.keys():
		if enemy not in _battle.alive:
			_see_off(enemy)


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
	_battle.records_shots = true
	_shots_seen = _battle.shots.size()
	_spawns_seen = _battle.spawned
	for enemy: int in _battle.alive:
		_add_walker(enemy)


func _stand_towers(with_dust: bool) -> void:
	for slot: int in _models.size():
		if _models[slot] == _game.towers[slot]:
			continue
		_models[slot] = _game.towers[slot]
		if slot in _towers:
			_towers[slot].free()
			_towers.erase(slot)
			_aims.erase(slot)
		if _models[slot] != TfGame.EMPTY:
			var model: TfRules.Model = _game.board.rules.models[_models[slot]]
			_towers[slot] = TfTowerModel.build(model.tower, model.tier, _theme)
			_towers[slot].position = _grid.slot_position(slot)
			add_child(_towers[slot])
		if with_dust:
			_effects.burst(_grid.slot_position(slot), TfEffects.SMOKE, 0)


func _add_walker(enemy: int) -> void:
	var kind: String = _game.board.rules.enemy_names[_battle.roster.kinds[enemy]]
	var road: int = _game.board.road_starts.find(_battle.roster.starts[enemy] / TfBoard.STEP)
	_walkers[enemy] = TfWalker.new(TfEnemyModel.build(kind, _theme), _grid, road, _step_of(enemy))
	_walkers[enemy].show_between(0.0)
	add_child(_walkers[enemy])


func _step_of(enemy: int) -> float:
	return float(_battle.position_of(enemy) - _battle.roster.starts[enemy]) / TfBoard.STEP


func _shoot(slot: int, target: Vector3) -> void:
	var tower: Node3D = _towers[slot]
	var muzzle: Vector3 = tower.position + (tower.get_node("Head") as Node3D).position + Vector3.UP * 0.18
	_aims[slot] = TfGrid.facing(target - muzzle).get_euler().y
	_effects.shoot(_game.board.rules.models[_models[slot]], muzzle, target)


func _see_off(enemy: int) -> void:
	var kind: Dictionary = _game.board.rules.enemies[_battle.roster.kinds[enemy]]
	var heart: Vector3 = _walkers[enemy].heart()
	if _battle.healths[enemy] > 0:
		_effects.burst(heart, TfEffects.HARM, 1)
		_effects.figure("-%d" % kind["lives"], heart + Vector3.UP, TfEffects.HARM, 1, 2.0)
	else:
		_effects.burst(heart, TfEffects.SMOKE, 1)
		_effects.figure("+%d" % kind["bounty"], heart, TfEffects.GOLD, 1)
	_leaving.append(_walkers[enemy])
	_walkers.erase(enemy)
