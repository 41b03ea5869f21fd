@tool
class_name TfAppraisal
extends RefCounted
## What the panel reads from the rules and the level: a rough worth for each tower on each slot.
##
## All of it is whole numbers, so that a seed gives the same game on every machine.

## A tower goes on firing while a wave streams past, as if it reached this many more steps.
const STREAM_STEPS: int = 14

var board: TfBoard
## For each slot, the steps' worth of firing that each model gets there.
var exposure: Array[PackedInt32Array] = []
## For each model, the damage it deals to each kind of enemy during one step of that enemy, x 100.
var punch: Array[PackedInt32Array] = []
var costs: PackedInt32Array = []


func _init(played_on: TfBoard) -> void:
	board = played_on
	var rules: TfRules = board.rules
	for model: TfRules.Model in rules.models:
		costs.append(model.cost)
		var row: PackedInt32Array = []
		for kind: int in rules.enemies.size():
			row.append(_punch(model, kind))
		punch.append(row)
	for slot: int in board.level.slots.size():
		var row: PackedInt32Array = []
		for model: int in rules.models.size():
			var steps: int = board.cover(slot, model)
			row.append(steps / board.level.roads.size() + mini(4 * steps, STREAM_STEPS))
		exposure.append(row)


## The health of each kind of enemy that a player expects, reading [param foresight] waves on.
func threat(wave: int, foresight: int) -> PackedInt64Array:
	var expected: PackedInt64Array = []
	expected.resize(board.rules.enemies.size())
	expected[0] = 1
	for ahead: int in mini(foresight, board.rosters.size() - wave):
		var healths: PackedInt64Array = board.rosters[wave + ahead].health_by_kind
		for kind: int in expected.size():
			expected[kind] += healths[kind] / (1 + ahead * ahead)
	return expected


func _punch(model: TfRules.Model, kind: int) -> int:
	var enemy: Dictionary = board.rules.enemies[kind]
	var ticks_apart: int = roundi(enemy["gap_percent"] / board.rules.environment["enemy_spawn_rate"])
	var tenths_apart: int = maxi(ticks_apart * enemy["speed"] / 10000, 1)
	var bystanders: int = (enemy["pack"] - 1) * 15
	var hits_percent: int = 100 + mini(int(sqrt(model.splash_squared)) * 80 / tenths_apart, bystanders)
	return model.damage[kind] * hits_percent * TfBoard.STEP / (model.reload * enemy["speed"])
