@tool
class_name TfBattle
extends RefCounted
## One wave, tick by tick. With [TfEnemy], [TfTower] and [TfSoldier], it is the definition of the rules.
##
## The core plays the same waves faster. Whatever changes here changes in its [code]battle.c[/code] too.

## The game's tick, and the milliseconds since the wave began.
var tick: int
var now: int = 0
## The enemies on the map, in the order they appeared.
var alive: Array[TfEnemy] = []
## How many of the wave's own enemies have appeared.
var spawned: int = 0
## In the order of their slots.
var towers: Array[TfTower] = []
## When each slot's tower has reloaded. It outlasts a sale.
var loaded_at: PackedInt64Array = []
## Gold won and lives lost since the game last took them.
var bounty: int = 0
var lives_lost: int = 0
## With this on, [member events] gathers what a view draws. Each has its [code]tick[/code], and is a
## shot ([code]slot, target, chained[/code]), a soldier's blow ([code]slot, target, soldier[/code]), a healing
## ([code]healer, healed[/code]) or an arrival ([code]entered, parent[/code]).
var records: bool = false
var events: Array[Dictionary] = []

var _board: TfBoard
var _route: Array[Vector2i]
var _groups: Array[TfBoard.Group]
var _group: int = 0
var _of_group: int = 0
var _spawn_at: int


## [param models] has the model on each slot, or -1. With no board it stands for a wave in the core.
func _init(board: TfBoard = null, wave: int = 0, first_tick: int = 0, models: PackedInt32Array = []) -> void:
	if board == null:
		return
	_board = board
	_route = board.route
	_groups = board.groups(wave)
	_spawn_at = TfUnits.TICK + (_groups[0].delay if _groups else 0)
	tick = first_tick
	loaded_at.resize(models.size())
	for slot: int in models.size():
		if models[slot] >= 0:
			towers.append(TfTower.new(board, slot, models[slot]))
	_share_boosts()


## Puts a tower of [param model] on [param slot], or with -1 takes it away. Its soldiers are new.
func arm(slot: int, model: int) -> void:
	towers = towers.filter(func(tower: TfTower) -> bool: return tower.slot != slot)
	for enemy: TfEnemy in alive:
		if enemy.holder != TfEnemy.NOBODY and enemy.holder / TfSoldier.MOST == slot:
			enemy.holder = TfEnemy.NOBODY
	if model >= 0:
		towers.append(TfTower.new(_board, slot, model))
		towers.sort_custom(func(first: TfTower, second: TfTower) -> bool: return first.slot < second.slot)
	_share_boosts()


func is_cleared() -> bool:
	return alive.is_empty() and _group == _groups.size()


## How many enemies have yet to appear.
func to_come() -> int:
	return _groups.reduce(func(sum: int, group: TfBoard.Group) -> int: return sum + group.count, -spawned)


## Plays to the end of tick [param last], or until the wave is cleared or [param lives] are lost.
func run(last: int, lives: int) -> void:
	while tick < last and not is_cleared():
		tick += 1
		now += TfUnits.TICK
		_walk_and_leak()
		if lives_lost >= lives:
			return
		_spawn()
		_burn_and_mend()
		for tower: TfTower in towers:
			for soldier: TfSoldier in tower.soldiers:
				soldier.guard(self, tower)
			if tower.soldiers.is_empty():
				tower.fire(self)


func cell_of(enemy: TfEnemy) -> Vector2i:
	return _route[enemy.position / TfUnits.CELL]


## Squared.
func distance(first: TfEnemy, second: TfEnemy) -> int:
	return cell_of(first).distance_squared_to(cell_of(second))


func is_seen(enemy: TfEnemy) -> bool:
	if not enemy.kind.hidden:
		return true
	return towers.any(func(tower: TfTower) -> bool: return tower.detects(cell_of(enemy)))


## Pays for the dead, and puts what they split into in their places.
func bury() -> void:
	for enemy: TfEnemy in alive.duplicate():
		if enemy.health <= 0:
			alive.erase(enemy)
			bounty = mini(bounty + enemy.kind.bounty, TfUnits.MOST_GOLD)
			for _child: int in enemy.kind.children:
				var kind: TfKind = _board.rules.kinds[enemy.kind.child]
				_enter(
					kind, enemy.road, enemy.scale, maxi(TfUnits.scaled(kind.health, enemy.scale), 1), enemy
				)


func record(event: Dictionary) -> void:
	if records:
		events.append(event.merged({"tick": tick}))


## All that decides how the wave goes on.
func state() -> PackedInt64Array:
	var words: PackedInt64Array = [now, _group, _of_group, spawned, _spawn_at]
	words.append_array(loaded_at)
	words.append(alive.size())
	for enemy: TfEnemy in alive:
		words.append_array(enemy.state())
	for tower: TfTower in towers:
		for soldier: TfSoldier in tower.soldiers:
			words.append_array([soldier.health, soldier.back_at, soldier.loaded_at])
	return words


func _share_boosts() -> void:
	for tower: TfTower in towers:
		tower.gather_boosts(towers)


func _walk_and_leak() -> void:
	for enemy: TfEnemy in alive.duplicate():
		enemy.walk(now)
		if enemy.position >= enemy.goal:
			lives_lost += enemy.kind.lives
			alive.erase(enemy)


## Groups follow each other. On a full map the next enemy waits.
func _spawn() -> void:
	while (
		_group < _groups.size()
		and _spawn_at <= now
		and alive.size() < _board.rules.environment["max_enemies"]
	):
		var group: TfBoard.Group = _groups[_group]
		var road: int = group.road - 1 if group.road > 0 else spawned % _board.level.roads.size()
		_enter(_board.rules.kinds[group.kind], road, group.scale, group.health, null)
		_spawn_at = TfUnits.next_due(_spawn_at, now, group.gap)
		spawned += 1
		_of_group += 1
		if _of_group == group.count:
			_of_group = 0
			_group += 1
			_spawn_at += _groups[_group].delay if _group < _groups.size() else 0


func _enter(kind: TfKind, road: int, scale: int, health: int, parent: TfEnemy) -> void:
	var enemy: TfEnemy = TfEnemy.new()
	enemy.kind = kind
	enemy.road = road
	enemy.scale = scale
	enemy.start = _board.road_starts[road] * TfUnits.CELL + TfUnits.CELL / 2
	enemy.goal = _board.road_starts[road + 1] * TfUnits.CELL - TfUnits.CELL / 2
	enemy.position = enemy.start if parent == null else parent.position
	enemy.health = health
	enemy.full_health = health
	enemy.shield = TfUnits.scaled(kind.shield, scale)
	enemy.full_shield = enemy.shield
	enemy.heals_at = now + kind.heal_every
	enemy.weary_at = now + (enemy.goal - enemy.position) / kind.speed + TfEnemy.PATIENCE
	alive.append(enemy)
	record({"entered": enemy, "parent": parent})


func _burn_and_mend() -> void:
	for enemy: TfEnemy in alive:
		enemy.smoulder(now)
		enemy.regenerate()
	bury()
	for enemy: TfEnemy in alive:
		while enemy.kind.heal > 0 and enemy.heals_at <= now:
			enemy.heals_at += enemy.kind.heal_every
			_heal_around(enemy)


func _heal_around(healer: TfEnemy) -> void:
	for enemy: TfEnemy in alive:
		if enemy != healer and enemy.health < enemy.full_health:
			if distance(enemy, healer) <= healer.kind.heal_reach:
				enemy.mend(healer.kind.heal)
				record({"healer": healer, "healed": enemy})
