@tool
class_name TfSoldier
extends RefCounted
## A tower's blocker. It stands on a road cell, holds one walking enemy there, and fights it.

const MOST: int = 16
const NOWHERE: Vector2i = Vector2i(-1, -1)

## No other soldier on the map has this one.
var number: int
var post: Vector2i
var health: int
## It has fallen, and is away until then.
var back_at: int = 0
var loaded_at: int = 0


func _init(slot: int, in_tower: int, full_health: int, cell: Vector2i) -> void:
	number = slot * MOST + in_tower
	health = full_health
	post = cell


func guard(battle: TfBattle, tower: TfTower) -> void:
	var foe: TfEnemy = null if battle.now < back_at else _foe(battle)
	if foe == null:
		return
	foe.holder = number if battle.now < foe.weary_at else TfEnemy.NOBODY
	while _is_fighting(foe) and loaded_at <= battle.now * TfUnits.FINE:
		loaded_at = tower.reloaded(loaded_at, battle.now)
		tower.strike(foe, TfUnits.WHOLE, battle.now)
		battle.record({"slot": tower.slot, "target": foe, "soldier": self})
	if _is_fighting(foe) and foe.stunned_until <= battle.now:
		_suffer(foe, tower.arms, battle.now)
	battle.bury()


## The enemy that it holds, or else the first that it could.
func _foe(battle: TfBattle) -> TfEnemy:
	var first: TfEnemy = null
	for enemy: TfEnemy in battle.alive:
		if enemy.holder == number:
			return enemy
		if first == null and battle.cell_of(enemy) == post and enemy.holder == TfEnemy.NOBODY:
			if enemy.kind.blockable and battle.now < enemy.weary_at and battle.is_seen(enemy):
				first = enemy
	return first


func _is_fighting(foe: TfEnemy) -> bool:
	return foe.health > 0 and foe.holder == number


func _suffer(foe: TfEnemy, arms: TfArms, now: int) -> void:
	health -= foe.kind.attack * TfUnits.TICK
	if health <= 0:
		health = arms.blocker_health
		back_at = now + arms.blocker_respawn
		foe.holder = TfEnemy.NOBODY
