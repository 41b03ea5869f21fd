@tool
class_name TfTower
extends RefCounted
## A tower during a wave: whom it aims at, and whom the shot reaches.
##
## All distances are between the centres of cells. An enemy counts as on the cell under it.

var slot: int
var arms: TfArms
var place: Vector2i
## Its squared reach from this slot.
var far: int
## What other towers add to its damage and to its rate.
var boost_damage: int = 0
var boost_rate: int = 0
## With soldiers, it does not shoot.
var soldiers: Array[TfSoldier] = []

var _route: Array[Vector2i]


func _init(board: TfBoard, on_slot: int, model: int) -> void:
	slot = on_slot
	arms = board.rules.models[model].arms
	place = board.level.place_of(board.level.slots[slot])
	far = board.far(slot, model)
	_route = board.route
	for number: int in arms.blockers:
		soldiers.append(TfSoldier.new(slot, number, arms.blocker_health, _nearest_road()))


## Boosts add up, and no tower boosts itself.
func gather_boosts(towers: Array[TfTower]) -> void:
	boost_damage = 0
	boost_rate = 0
	for other: TfTower in towers:
		if other != self and place.distance_squared_to(other.place) <= other.far:
			boost_damage = mini(boost_damage + other.arms.boost_damage, TfUnits.MOST_BOOST)
			boost_rate = mini(boost_rate + other.arms.boost_rate, TfUnits.MOST_BOOST)


func detects(cell: Vector2i) -> bool:
	return arms.detects and place.distance_squared_to(cell) <= far


## When a weapon that was loaded at [param loaded_at], and is used [param now], is loaded again.
func reloaded(loaded_at: int, now: int) -> int:
	var reload: int = arms.reload * TfUnits.WHOLE / (TfUnits.WHOLE + boost_rate)
	return TfUnits.next_due(loaded_at, now * TfUnits.FINE, reload, TfUnits.TICK * TfUnits.FINE)


func fire(battle: TfBattle) -> void:
	while battle.loaded_at[slot] <= battle.now * TfUnits.FINE:
		var target: TfEnemy = _target(battle)
		if target == null:
			return
		battle.loaded_at[slot] = reloaded(battle.loaded_at[slot], battle.now)
		var splashed: Array[TfEnemy] = _splashed(battle, target)
		var chained: Array[TfEnemy] = _chained(battle, target, splashed)
		for enemy: TfEnemy in splashed:
			strike(enemy, TfUnits.WHOLE, battle.now)
		var share: int = TfUnits.WHOLE
		for enemy: TfEnemy in chained:
			share = TfUnits.share(share, arms.chain_keeps)
			strike(enemy, share, battle.now)
		battle.record({"slot": slot, "target": target, "chained": chained})
		battle.bury()


## [param share] of the damage, and all of the effects.
func strike(enemy: TfEnemy, share: int, now: int) -> void:
	var hit: TfArms.Hit = arms.hits[enemy.kind.index]
	enemy.take_blow(TfUnits.share(TfUnits.share(hit.blow, TfUnits.WHOLE + boost_damage), share))
	enemy.slow(hit.lag, arms.slow_time, now)
	enemy.stun(hit.stun, now)
	enemy.knock_back(hit.knockback, now)
	enemy.ignite(TfUnits.share(hit.burn, TfUnits.WHOLE + boost_damage), arms.burn_time, now)


## Of equals it takes the one that appeared first.
func _target(battle: TfBattle) -> TfEnemy:
	var best: TfEnemy = null
	for enemy: TfEnemy in battle.alive:
		var distance: int = place.distance_squared_to(_route[enemy.position / TfUnits.CELL])
		if distance <= far and distance >= arms.near and _may_aim_at(battle, enemy):
			if best == null or _rank(enemy) < _rank(best):
				best = enemy
	return best


func _may_aim_at(battle: TfBattle, enemy: TfEnemy) -> bool:
	return arms.hits[enemy.kind.index].lands and battle.is_seen(enemy)


func _rank(enemy: TfEnemy) -> int:
	match arms.aim:
		TfArms.Aim.FIRST:
			return enemy.goal - enemy.position
		TfArms.Aim.LAST:
			return enemy.position - enemy.goal
		TfArms.Aim.STRONGEST:
			return -enemy.health - enemy.shield
		TfArms.Aim.WEAKEST:
			return enemy.health + enemy.shield
	return place.distance_squared_to(_route[enemy.step()])


## A splash needs no aim, so it also reaches hidden enemies.
func _splashed(battle: TfBattle, target: TfEnemy) -> Array[TfEnemy]:
	var splashed: Array[TfEnemy] = []
	for enemy: TfEnemy in battle.alive:
		if enemy == target or (arms.splash >= 0 and battle.distance(enemy, target) <= arms.splash):
			splashed.append(enemy)
	return splashed


## Each jump goes to the nearest enemy that the shot has not reached.
func _chained(battle: TfBattle, target: TfEnemy, splashed: Array[TfEnemy]) -> Array[TfEnemy]:
	var chained: Array[TfEnemy] = []
	for _jump: int in arms.chain:
		var from: TfEnemy = chained[-1] if chained else target
		var next: TfEnemy = null
		var least: int = arms.chain_reach + 1
		for enemy: TfEnemy in battle.alive:
			var distance: int = battle.distance(enemy, from)
			if distance < least and enemy not in splashed + chained and _may_aim_at(battle, enemy):
				least = distance
				next = enemy
		if next == null:
			break
		chained.append(next)
	return chained


func _nearest_road() -> Vector2i:
	var nearest: Vector2i = TfSoldier.NOWHERE
	var least: int = far + 1
	for cell: Vector2i in _route:
		var distance: int = place.distance_squared_to(cell)
		if distance < least and distance >= arms.near:
			least = distance
			nearest = cell
	return nearest
