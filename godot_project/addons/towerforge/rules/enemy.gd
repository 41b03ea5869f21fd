@tool
class_name TfEnemy
extends RefCounted
## One enemy on the map: how it walks, mends and suffers. Times count from the wave's start.

const NOBODY: int = -1
## This long after it would have arrived, nothing stops it any more, so every wave ends.
const PATIENCE: int = 120_000

var kind: TfKind
var road: int
## What its group's health was multiplied by. Its shield and what it splits into follow that.
var scale: int
## On the route, between [member start] and [member goal].
var position: int
var start: int
var goal: int
var health: int
var full_health: int
var shield: int
var full_shield: int
var lag: int = 0
var slowed_until: int = 0
var stunned_until: int = 0
var burn: int = 0
var burning_until: int = 0
var heals_at: int
var weary_at: int
## The number of the soldier that holds it.
var holder: int = NOBODY


## The step of the route under it.
func step() -> int:
	return position / TfUnits.CELL


func walk(now: int) -> void:
	if holder != NOBODY:
		return
	var stunned: int = TfUnits.part_of_tick(stunned_until, now)
	var slowed: int = maxi(TfUnits.part_of_tick(slowed_until, now) - stunned, 0)
	position += kind.speed * (TfUnits.TICK - stunned) - lag * slowed


## The shield takes it first.
func hurt(amount: int) -> void:
	var absorbed: int = mini(shield, amount)
	shield -= absorbed
	health -= amount - absorbed


## Armour leaves at least one point of a blow.
func take_blow(blow: int) -> void:
	hurt(maxi(blow - kind.armour, mini(blow, TfUnits.POINT)))


## It replaces a slow that is no stronger.
func slow(by: int, time: int, now: int) -> void:
	var would_stop_it: bool = now >= weary_at and by * 10 > kind.speed * 9
	if by > 0 and (by >= lag or slowed_until <= now) and not would_stop_it:
		lag = by
		slowed_until = now + time


func stun(time: int, now: int) -> void:
	if time > 0 and now < weary_at:
		stunned_until = maxi(stunned_until, now + time)


func knock_back(distance: int, now: int) -> void:
	if distance > 0 and now < weary_at:
		position = maxi(position - distance, start)
		holder = NOBODY


## It replaces a burn that is no stronger.
func ignite(rate: int, time: int, now: int) -> void:
	if rate > 0 and (rate >= burn or burning_until <= now):
		burn = rate
		burning_until = now + time


## A burn passes armour.
func smoulder(now: int) -> void:
	hurt(burn * TfUnits.part_of_tick(burning_until, now))


func regenerate() -> void:
	if health > 0:
		mend(kind.regen * TfUnits.TICK)
		shield = mini(shield + kind.shield_regen * TfUnits.TICK, full_shield)


func mend(amount: int) -> void:
	health = mini(health + amount, full_health)


func state() -> PackedInt64Array:
	var body: PackedInt64Array = [kind.index, road, scale, position, health, full_health, shield, full_shield]
	var effects: PackedInt64Array = [lag, slowed_until, stunned_until, burn, burning_until]
	return body + effects + PackedInt64Array([heals_at, weary_at, holder])
