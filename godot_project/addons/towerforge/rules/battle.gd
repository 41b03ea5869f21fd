@tool
class_name TfBattle
extends RefCounted
## One wave: enemies walk and towers fire. In a tick, leaks come first, then a spawn, then each slot.
##
## No enemy is moved tick by tick. Its position is a function of the tick, and each tower sleeps
## until it has reloaded and an enemy could be in reach, so only ticks with events cost anything.
## Most of training is spent here, and a call costs as much as ten lines, so the loops write out
## [method position_of].

const STEP: int = TfBoard.STEP
const NEVER: int = TfBoard.NEVER
const LEAK: int = 0
const SPAWN: int = 1
const FIRST_TOWER: int = 2
## An enemy this far from a tower's reach has passed it for good.
const PASSED: int = NEVER / 2

var tick: int
var roster: TfBoard.Roster
## The enemies on the map, as indices into the roster.
var alive: PackedInt32Array = []
var healths: PackedInt64Array
var slowed_until: PackedInt64Array = []
var spawned: int = 0
## The tick at which each slot's tower has reloaded.
var loaded_at: PackedInt64Array = []
## Gold won and lives lost since the game last took them.
var bounty: int = 0
var lives_lost: int = 0
## With this on, each shot adds its tick, slot and target to [member shots], for a view to draw.
var records_shots: bool = false
var shots: Array[Vector3i] = []

var _board: TfBoard
var _speeds: PackedInt64Array
var _goals: PackedInt64Array
var _kinds: PackedInt32Array
var _origins: PackedInt64Array = []
var _lags: PackedInt64Array = []
var _route: Array[Vector2i]
var _max_enemies: int
var _slows_last_alike: bool
## The next tick at which a leak, a spawn or each tower needs attention. Too early is harmless.
var _due: Array[int] = [NEVER, NEVER]
## Beside [member _due], with the towers in the order of their slots.
var _slots: PackedInt32Array = [-1, -1]
var _towers: Array[TfBoard.Tower] = [null, null]


## [param towers] has the model on each slot, or -1.
func _init(board: TfBoard, wave: int, first_tick: int, towers: PackedInt32Array) -> void:
	_board = board
	tick = first_tick
	roster = board.rosters[wave]
	healths = roster.healths.duplicate()
	_speeds = roster.speeds
	_goals = roster.goals
	_kinds = roster.kinds
	_route = board.route
	_max_enemies = board.rules.environment["max_enemies"]
	_slows_last_alike = board.rules.slows_last_alike
	_origins.resize(healths.size())
	_lags.resize(healths.size())
	slowed_until.resize(healths.size())
	loaded_at.resize(towers.size())
	_due[SPAWN] = tick + 1
	for slot: int in towers.size():
		if towers[slot] >= 0:
			_slots.append(slot)
			_towers.append(board.tower(slot, towers[slot]))
			_due.append(NEVER)


## Puts a tower of [param model] on [param slot], or with -1 takes it away.
func arm(slot: int, model: int) -> void:
	var seat: int = _slots.bsearch(slot)
	if slot in _slots:
		_slots.remove_at(seat)
		_towers.remove_at(seat)
		_due.remove_at(seat)
	if model >= 0:
		_slots.insert(seat, slot)
		_towers.insert(seat, _board.tower(slot, model))
		_due.insert(seat, NEVER if alive.is_empty() else maxi(loaded_at[slot], tick + 1))


func is_cleared() -> bool:
	return alive.is_empty() and spawned == healths.size()


func position_of(enemy: int) -> int:
	return _origins[enemy] + _speeds[enemy] * tick + _lags[enemy] * maxi(slowed_until[enemy] - tick, 0)


## Plays to the end of tick [param last], or until the wave is cleared or [param lives] are lost.
func run(last: int, lives: int) -> void:
	while lives_lost < lives and (alive or spawned < healths.size()):
		var now: int = _due.min()
		if now > last:
			tick = last
			return
		tick = now
		if _due[LEAK] == now:
			_leak()
		elif _due[SPAWN] == now:
			_spawn()
		elif alive:
			_fire(mini(last, mini(_due[LEAK], _due[SPAWN]) - 1))
		else:
			_due[_due.find(now)] = NEVER


func _spawn() -> void:
	if alive.size() >= _max_enemies:
		_due[SPAWN] = tick + 1
		return
	var start: int = roster.starts[spawned]
	var speed: int = _speeds[spawned]
	var kind: int = _kinds[spawned]
	var origin: int = start - speed * tick
	_origins[spawned] = origin
	alive.append(spawned)
	_due[LEAK] = mini(_due[LEAK], (_goals[spawned] - origin - 1) / speed + 1)
	for seat: int in range(FIRST_TOWER, _towers.size()):
		var tower: TfBoard.Tower = _towers[seat]
		var arrival: int = (tower.entries[start / STEP] - origin + speed - 1) / speed
		if arrival < _due[seat] and tower.damage[kind] > 0:
			_due[seat] = maxi(maxi(arrival, tick), loaded_at[_slots[seat]])
	_due[SPAWN] = tick + roster.gaps[spawned] if spawned + 1 < healths.size() else NEVER
	spawned += 1


func _leak() -> void:
	var wait: int = NEVER
	for enemy: int in alive.duplicate():
		var left: int = _goals[enemy] - _origins[enemy] - _speeds[enemy] * tick
		if slowed_until[enemy] > tick:
			left -= _lags[enemy] * (slowed_until[enemy] - tick)
		if left <= 0:
			lives_lost += _board.rules.enemies[_kinds[enemy]]["lives"]
			alive.erase(enemy)
		elif left < wait * _speeds[enemy]:
			wait = mini(wait, _ticks_to_walk(enemy, left))
	_due[LEAK] = tick + wait


## Towers take their turns up to tick [param last]. Each shoots the enemy in reach nearest its base.
func _fire(last: int) -> void:
	var now: int = tick
	var position: int
	var target_position: int
	while now <= last and alive:
		tick = now
		var seat: int = _due.find(now)
		var tower: TfBoard.Tower = _towers[seat]
		var damage: PackedInt32Array = tower.damage
		var entries: PackedInt64Array = tower.entries
		var target: int = -1
		var least_left: int = NEVER
		for enemy: int in alive:
			position = _origins[enemy] + _speeds[enemy] * now
			if slowed_until[enemy] > now:
				position += _lags[enemy] * (slowed_until[enemy] - now)
			if entries[position / STEP] <= position:
				if _goals[enemy] - position < least_left:
					if damage[_kinds[enemy]] > 0:
						least_left = _goals[enemy] - position
						target_position = position
						target = enemy
		if target < 0:
			_due[seat] = _next_arrival(damage, entries)
		else:
			if records_shots:
				shots.append(Vector3i(now, _slots[seat], target))
			if tower.blasts:
				_blast(tower.model, target, _route[target_position / STEP])
			else:
				healths[target] -= damage[_kinds[target]]
				if healths[target] <= 0:
					_kill(target)
			now += tower.reload
			loaded_at[_slots[seat]] = now
			_due[seat] = now
		now = _due.min()


## When an enemy that the tower can hurt could first be in its reach.
func _next_arrival(damage: PackedInt32Array, entries: PackedInt64Array) -> int:
	var wait: int = NEVER
	for enemy: int in alive:
		var position: int = _origins[enemy] + _speeds[enemy] * tick
		if slowed_until[enemy] > tick:
			position += _lags[enemy] * (slowed_until[enemy] - tick)
		var ahead: int = entries[position / STEP] - position
		if ahead < PASSED and ahead < wait * _speeds[enemy] and damage[_kinds[enemy]] > 0:
			wait = mini(wait, _ticks_to_walk(enemy, ahead))
	return tick + wait


## The fewest ticks in which [param enemy] can cover [param distance].
func _ticks_to_walk(enemy: int, distance: int) -> int:
	var slow_left: int = slowed_until[enemy] - tick
	# Where towers slow for different times, a later shot can cut a slow short.
	if slow_left <= 0 or not _slows_last_alike:
		return (distance - 1) / _speeds[enemy] + 1
	var while_slow: int = (distance - 1) / (_speeds[enemy] - _lags[enemy])
	return mini(while_slow, (distance + _lags[enemy] * slow_left - 1) / _speeds[enemy]) + 1


func _blast(model: TfRules.Model, target: int, centre: Vector2i) -> void:
	var limit: int = model.splash_squared / 100
	var damage: PackedInt32Array = model.damage
	var slow_percent: int = model.slow_percent
	for enemy: int in alive.duplicate() if model.splash_squared > 0 else PackedInt32Array([target]):
		var position: int = _origins[enemy] + _speeds[enemy] * tick
		if slowed_until[enemy] > tick:
			position += _lags[enemy] * (slowed_until[enemy] - tick)
		if centre.distance_squared_to(_route[position / STEP]) > limit or damage[_kinds[enemy]] == 0:
			continue
		if slow_percent > 0:
			var lag: int = _speeds[enemy] * slow_percent / 100
			if lag > 0 and (lag >= _lags[enemy] or slowed_until[enemy] <= tick):
				_lags[enemy] = lag
				slowed_until[enemy] = tick + model.slow_ticks
				_origins[enemy] = position - _speeds[enemy] * tick - lag * model.slow_ticks
		healths[enemy] -= damage[_kinds[enemy]]
		if healths[enemy] <= 0:
			_kill(enemy)


func _kill(enemy: int) -> void:
	bounty += _board.rules.enemies[_kinds[enemy]]["bounty"]
	alive.erase(enemy)
