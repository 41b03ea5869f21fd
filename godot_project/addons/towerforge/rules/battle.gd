@tool
class_name TfBattle
extends RefCounted
## One wave: enemies walk and towers fire. In a tick, leaks come first, then a spawn, then each slot.
##
## No enemy is moved tick by tick. Its position is a function of the tick, and each tower sleeps
## until it has reloaded and an enemy could be in reach, so only ticks with events cost anything.

const STEP: int = TfBoard.STEP
const NEVER: int = TfBoard.NEVER
const LEAK: int = 0
const SPAWN: int = 1
const FIRST_SLOT: int = 2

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
var _armed: PackedInt32Array = []
var _models: Array[TfRules.Model] = []
var _entries: Array[PackedInt64Array] = []
var _max_enemies: int
## The next tick at which a leak, a spawn or each slot needs attention. Too early is harmless.
var _due: Array[int] = []


func _init(board: TfBoard, wave: int, first_tick: int) -> void:
	_board = board
	tick = first_tick
	roster = board.rosters[wave]
	healths = roster.healths.duplicate()
	_speeds = roster.speeds
	_goals = roster.goals
	_kinds = roster.kinds
	_max_enemies = board.rules.environment["max_enemies"]
	_origins.resize(healths.size())
	_lags.resize(healths.size())
	slowed_until.resize(healths.size())
	var slots: int = board.level.slots.size()
	loaded_at.resize(slots)
	_models.resize(slots)
	_entries.resize(slots)
	_due.resize(FIRST_SLOT + slots)
	_due.fill(NEVER)
	_due[SPAWN] = tick + 1


## Puts a tower of [param model] on [param slot], or with -1 takes it away.
func arm(slot: int, model: int) -> void:
	_armed.erase(slot)
	_due[FIRST_SLOT + slot] = NEVER
	if model >= 0:
		_armed.append(slot)
		_models[slot] = _board.rules.models[model]
		_entries[slot] = _board.entries(slot, model)
		if not alive.is_empty():
			_due[FIRST_SLOT + slot] = maxi(loaded_at[slot], tick + 1)


func is_cleared() -> bool:
	return alive.is_empty() and spawned == healths.size()


func position_of(enemy: int) -> int:
	return _origins[enemy] + _speeds[enemy] * tick + _lags[enemy] * maxi(slowed_until[enemy] - tick, 0)


## Plays to the end of tick [param last], or until the wave is cleared or [param lives] are lost.
func run(last: int, lives: int) -> void:
	var total: int = healths.size()
	while lives_lost < lives and (spawned < total or not alive.is_empty()):
		var now: int = _due.min()
		if now > last:
			tick = last
			return
		tick = now
		var event: int = _due.find(now)
		if event >= FIRST_SLOT:
			_due[event] = _aim(event - FIRST_SLOT)
		elif event == SPAWN:
			_spawn()
		else:
			_leak()


func _spawn() -> void:
	if alive.size() >= _max_enemies:
		_due[SPAWN] = tick + 1
		return
	var start: int = roster.starts[spawned]
	var speed: int = _speeds[spawned]
	_origins[spawned] = start - speed * tick
	alive.append(spawned)
	_due[LEAK] = mini(_due[LEAK], tick + (_goals[spawned] - start) / speed)
	var step: int = start / STEP
	for slot: int in _armed:
		var arrival: int = tick + maxi(_entries[slot][step] - start, 0) / speed
		if arrival < _due[FIRST_SLOT + slot]:
			_due[FIRST_SLOT + slot] = maxi(arrival, loaded_at[slot])
	_due[SPAWN] = tick + roster.gaps[spawned] if spawned + 1 < healths.size() else NEVER
	spawned += 1


func _leak() -> void:
	var wait: int = NEVER
	for enemy: int in alive.duplicate():
		var left: int = _goals[enemy] - position_of(enemy)
		if left <= 0:
			lives_lost += _board.rules.enemies[_kinds[enemy]]["lives"]
			alive.erase(enemy)
		else:
			wait = mini(wait, (left - 1) / _speeds[enemy] + 1)
	_due[LEAK] = tick + wait


## Shoots the enemy in reach that is nearest its base. Returns when to look again.
func _aim(slot: int) -> int:
	var model: TfRules.Model = _models[slot]
	var damage: PackedInt32Array = model.damage
	var entries: PackedInt64Array = _entries[slot]
	var target: int = -1
	var least_left: int = NEVER
	var wait: int = NEVER
	for enemy: int in alive:
		# This is position_of(), written out: a call here costs a third of a game's time.
		var position: int = _origins[enemy] + _speeds[enemy] * tick
		if slowed_until[enemy] > tick:
			position += _lags[enemy] * (slowed_until[enemy] - tick)
		var ahead: int = entries[position / STEP] - position
		if ahead <= 0:
			if _goals[enemy] - position < least_left and damage[_kinds[enemy]] > 0:
				least_left = _goals[enemy] - position
				target = enemy
		elif target < 0 and damage[_kinds[enemy]] > 0:
			wait = mini(wait, (ahead - 1) / _speeds[enemy] + 1)
	if target < 0:
		return tick + wait
	if records_shots:
		shots.append(Vector3i(tick, slot, target))
	if model.splash_squared > 0 or model.slow_percent > 0:
		_blast(model, target)
	else:
		_hurt(target, damage[_kinds[target]])
	loaded_at[slot] = tick + model.reload
	return loaded_at[slot]


func _blast(model: TfRules.Model, target: int) -> void:
	var route: Array[Vector2i] = _board.route
	var centre: Vector2i = route[position_of(target) / STEP]
	var limit: int = model.splash_squared / 100
	var damage: PackedInt32Array = model.damage
	var slow_percent: int = model.slow_percent
	for enemy: int in alive.duplicate() if model.splash_squared > 0 else PackedInt32Array([target]):
		var slow_left: int = maxi(slowed_until[enemy] - tick, 0)
		var position: int = _origins[enemy] + _speeds[enemy] * tick + _lags[enemy] * slow_left
		if centre.distance_squared_to(route[position / STEP]) > limit or damage[_kinds[enemy]] == 0:
			continue
		var lag: int = _speeds[enemy] * slow_percent / 100
		if lag > 0 and (slow_left == 0 or lag >= _lags[enemy]):
			_lags[enemy] = lag
			slowed_until[enemy] = tick + model.slow_ticks
			_origins[enemy] = position - _speeds[enemy] * tick - lag * model.slow_ticks
		_hurt(enemy, damage[_kinds[enemy]])


func _hurt(enemy: int, damage: int) -> void:
	healths[enemy] -= damage
	if healths[enemy] <= 0:
		bounty += _board.rules.enemies[_kinds[enemy]]["bounty"]
		alive.erase(enemy)
