@tool
class_name TfObserver
extends RefCounted
## What a designer is told about its brief and its program so far, as numbers of about -2 to 2.
##
## The order and meaning of these numbers belong to [constant TfVocabulary.VERSION].

const BRIEF_SIZE: int = 7
const ROAD_SIZE: int = 8
const COUNT_SIZE: int = 3
const DEFENCE_SIZE: int = 11
const PRESSURE_SIZE: int = 5 + TfVocabulary.ENEMIES
const SIZE: int = (
	TfBuilder.Section.FINISHED + 1 + BRIEF_SIZE + ROAD_SIZE + COUNT_SIZE + DEFENCE_SIZE + PRESSURE_SIZE
)
const LIMIT: float = 8.0

var _builder: TfBuilder
var _level: TfLevel
var _brief: PackedFloat32Array
var _defence: PackedFloat32Array = []


func _init(builder: TfBuilder) -> void:
	_builder = builder
	_level = builder.level
	var brief: Dictionary = builder.brief
	var difficulty: float = brief.get("difficulty", 0.45)
	_brief = [
		float("difficulty" in brief),
		(difficulty - 0.45) * 4.0,
		log((difficulty + 0.05) / (1.05 - difficulty)),
		float("road_length" in brief),
		minf(brief.get("road_length", 0) * 4.0 / _level.ground.size(), LIMIT),
		brief.get("roads", 1) - 1.0,
		log(_level.ground.size() / 100.0),
	]


## The cell at the end of the newest road, or 0 before there is one.
func cursor() -> int:
	return 0 if _level.roads.is_empty() else _level.roads[-1][-1]


func state() -> PackedFloat32Array:
	var values: PackedFloat32Array = []
	values.resize(TfBuilder.Section.FINISHED + 1)
	values[_builder.section] = 1.0
	values.append_array(_brief)
	values.append_array(_road())
	var cells: float = _level.ground.size()
	for count: float in [
		_level.slots.size() * 20 / cells, _builder.scenery * 20 / cells, _level.waves.size() / 3.0
	]:
		values.append(minf(count, LIMIT))
	if _builder.section > TfBuilder.Section.SCENERY and _builder is not TfMapBuilder:
		if _defence.is_empty():
			_defence = _measure_defence()
		values.append_array(_defence)
		values.append_array(_pressure())
	values.resize(SIZE)
	return values


func _road() -> PackedFloat32Array:
	var length: int = 0 if _level.roads.is_empty() else _level.roads[0].size()
	var left: float = _builder.brief.get("road_length", length) - length
	var place: Vector2i = _level.place_of(cursor())
	return [
		minf(length * 4.0 / _level.ground.size(), LIMIT),
		clampf(left / 15.0, -LIMIT, LIMIT),
		clampf(left / 3.0, -2.0, 2.0),
		float(left <= 0 and "road_length" in _builder.brief),
		float(_level.roads.size() > 1),
		minf(_level.roads[-1].size() / 10.0, LIMIT) if _level.roads.size() > 1 else 0.0,
		2.0 * place.x / (_level.width - 1) - 1.0,
		2.0 * place.y / (_level.height - 1) - 1.0,
	]


## How much road the best slots reach, with the shortest and with the longest tower.
func _measure_defence() -> PackedFloat32Array:
	var rules: TfRules = _builder.rules
	var board: TfBoard = TfBoard.new(_level, rules)
	var by_reach: Array = rules.towers.values()
	by_reach.sort_custom(func(a: int, b: int) -> bool: return rules.models[a].reach < rules.models[b].reach)
	var values: PackedFloat32Array = []
	for model: int in [by_reach[0], by_reach[-1]]:
		var covers: Array = range(_level.slots.size()).map(board.cover.bind(model))
		covers.sort()
		covers.reverse()
		for best: int in [2, 5, covers.size()]:
			values.append(_scaled(_mean(covers.slice(0, best)) / _level.roads.size(), 8.0) * 2.0)
	var lengths: Array = _level.roads.map(func(road: PackedInt32Array) -> int: return road.size())
	var mined: Array = board.miners.filter(func(slots: PackedInt32Array) -> bool: return not slots.is_empty())
	values.append(_scaled(_mean(lengths), 30.0))
	values.append(_scaled(lengths.min(), 30.0))
	values.append(minf(mined.size(), LIMIT))
	values.append(_scaled(_level.slots.size(), 9.0))
	values.append(_scaled(_least_guarded(board, by_reach[0]), 40.0))
	return values


## The steps in reach, summed over all slots, of the road that has fewest.
func _least_guarded(board: TfBoard, model: int) -> int:
	var guarded: Array[int] = []
	guarded.resize(_level.roads.size())
	for slot: int in _level.slots.size():
		var entries: PackedInt64Array = board.entries(slot, model)
		for road: int in guarded.size():
			for step: int in range(board.road_starts[road], board.road_starts[road + 1]):
				guarded[road] += int(entries[step] == step * TfBoard.STEP)
	return guarded.min()


## Gold and lives, then each wave's health for the gold that a player can have earned by then:
## its most for each kind of enemy, its most, its mean and its first.
func _pressure() -> PackedFloat32Array:
	var rules: TfRules = _builder.rules
	var values: PackedFloat32Array = [_scaled(_level.gold, 160.0) * 3.0, _scaled(_level.lives, 17.0) * 2.0]
	values.resize(2 + TfVocabulary.ENEMIES)
	var earned: float = maxi(_level.gold, 1)
	var totals: Array[float] = []
	for wave: int in _level.waves.size():
		var total: float = 0.0
		var bounty: int = rules.economy["wave_bonus"]
		for group: Dictionary in _level.waves[wave]:
			var kind: int = rules.enemy_names.find(group["enemy"])
			var health: int = TfBoard.health_of(rules, kind, wave, group["health"], 100)
			var share: float = health * group["count"] / earned
			var place: int = 2 + mini(kind, TfVocabulary.ENEMIES - 1)
			values[place] = clampf(share / 2.0, values[place], LIMIT)
			total += share
			bounty += rules.enemies[kind]["bounty"] * group["count"]
		totals.append(total)
		earned += bounty
	if not totals.is_empty():
		for total: float in [totals.max(), _mean(totals), totals[0]]:
			values.append(_scaled(total * 10.0, 22.0) * 2.0)
	return values


func _scaled(value: float, usual: float) -> float:
	return clampf(log((value + 1.0) / (usual + 1.0)), -LIMIT / 3.0, LIMIT / 3.0)


func _mean(values: Array) -> float:
	var total: float = 0.0
	for value: float in values:
		total += value
	return total / values.size()
