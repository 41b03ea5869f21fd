@tool
class_name TfAppraisal
extends RefCounted
## What panel 1 reads from the rules and the level: a rough worth for each tower on each slot.
##
## All of it is whole numbers, so that a seed gives the same game on every machine.

## A tower goes on firing while a wave streams past, as if it reached this many more steps.
const STREAM_STEPS: int = 14
const MOST_PUNCH: int = (1 << 31) - 1

var board: TfBoard:
	set(value):
		board = value
		_threats.clear()
## For each slot, the steps' worth of firing that each model gets there.
var exposure: Array[PackedInt32Array] = []
## For each kind of enemy, the damage that each model deals during one step of that enemy, x 100.
var punch: Array[PackedInt32Array] = []
var costs: PackedInt32Array = []
var cheapest: int
var first_tiers: PackedInt32Array
## For each model, the next tier, or -1.
var upgrades: PackedInt32Array = []
var slow_percents: PackedInt32Array = []

var _threats: Dictionary[Vector2i, PackedInt64Array] = {}


func _init(played_on: TfBoard) -> void:
	board = played_on
	var rules: TfRules = board.rules
	for model: TfRules.Model in rules.models:
		costs.append(model.cost)
		upgrades.append(-1 if model.is_last_tier else costs.size())
		slow_percents.append(model.slow_percent)
	for kind: int in rules.enemies.size():
		punch.append(PackedInt32Array(rules.models.map(punch_of.bind(rules, kind))))
	cheapest = Array(costs).min()
	first_tiers = board.first_models()
	var roads: int = board.level.roads.size()
	for slot: int in board.level.slots.size():
		var row: PackedInt32Array = []
		for model: int in rules.models.size():
			var steps: int = played_on.cover(slot, model)
			row.append(steps / roads + mini(4 * steps, STREAM_STEPS))
		exposure.append(row)


## The health of each kind of enemy that a player expects, reading [param foresight] waves on,
## in thousandths of the largest. A kind with under a fiftieth of that is ignored.
func threat(wave: int, foresight: int) -> PackedInt64Array:
	var key: Vector2i = Vector2i(wave, foresight)
	if key not in _threats:
		var expected: PackedInt64Array = []
		expected.resize(board.rules.enemies.size())
		expected[0] = 1
		for ahead: int in mini(foresight, board.level.waves.size() - wave):
			var healths: PackedInt64Array = []
			healths.resize(expected.size())
			for group: TfBoard.Group in board.groups(wave + ahead):
				healths[group.kind] += group.health / TfUnits.POINT * group.count
			for kind: int in expected.size():
				expected[kind] += healths[kind] / (1 + ahead * ahead)
		var largest: int = Array(expected).max()
		for kind: int in expected.size():
			expected[kind] = 0 if expected[kind] * 50 < largest else 1000 * expected[kind] / largest
		_threats[key] = expected
	return _threats[key]


static func punch_of(model: TfRules.Model, rules: TfRules, kind: int) -> int:
	var enemy: Dictionary = rules.enemies[kind]
	var ticks_apart: int = roundi(enemy["gap_percent"] / rules.environment["enemy_spawn_rate"])
	var tenths_apart: int = maxi(ticks_apart * enemy["speed"] / 10000, 1)
	var bystanders: int = (enemy["pack"] - 1) * 15
	var hits_percent: int = 100 + mini(int(sqrt(model.splash_squared)) * 80 / tenths_apart, bystanders)
	return mini(
		model.damage[kind] * hits_percent * TfBoard.STEP / (model.reload * enemy["speed"]), MOST_PUNCH
	)
