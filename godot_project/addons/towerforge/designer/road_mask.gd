@tool
class_name TfRoadMask
extends RefCounted
## Knows where the road being written may go: never beside itself, so that it stays readable,
## and beside another road only to join it head on.
##
## It works on the map with a border of one cell around it, which saves every bounds check.

const BLOCKED: int = 100
## A cell that no road may enter, but that is not the map's edge.
const RESERVED: int = 50
## Room ahead is counted up to this many cells.
const MAX_ROOM: int = 30
const MIN_BRANCH: int = 4

var _level: TfLevel
var _stride: int
var _offsets: PackedInt32Array
## The number of road cells beside each cell; at least BLOCKED on roads and off the map.
var _near: PackedByteArray = []
var _junctions: Dictionary[int, bool] = {}
var _paved: int = 0
var _cursor: int
var _last_direction: int = -1
var _last_run: int = 0


func _init(level: TfLevel, reserved: PackedInt32Array) -> void:
	_level = level
	_stride = level.width + 2
	_offsets = [-_stride, 1, _stride, -1]
	_near.resize(_stride * (level.height + 2))
	_near.fill(BLOCKED)
	for cell: int in level.ground.size():
		_near[_padded(cell)] = 0
	for cell: int in reserved:
		_near[_padded(cell)] = RESERVED


## 1 on each border cell where a road can start and take a step, else 0.
func starts() -> PackedByteArray:
	var plane: PackedByteArray = []
	plane.resize(_level.ground.size())
	for cell: int in plane.size():
		var at: int = _padded(cell)
		var on_border: bool = false
		var can_move: bool = false
		if _near[at] == 0:
			for offset: int in _offsets:
				on_border = on_border or _near[at + offset] >= BLOCKED
				can_move = can_move or _near[at + offset] == 0
		plane[cell] = int(on_border and can_move)
	return plane


## Takes note of the cells that the last statement added to the level's newest road.
func follow(statement: Array) -> void:
	var road: PackedInt32Array = _level.roads[-1]
	if statement[0] == "road":
		_paved = 0
		for earlier: PackedInt32Array in _level.roads.slice(0, -1):
			for step: int in range(2, earlier.size() - 2):
				_junctions[_padded(earlier[step])] = true
	_last_direction = TfGrammar.DIRECTIONS.keys().find(statement[1]) if statement[0] == "go" else -1
	_last_run = road.size() - _paved
	for cell: int in road.slice(_paved):
		_cursor = _padded(cell)
		if _near[_cursor] < BLOCKED:
			_pave(_near, _cursor)
	_paved = road.size()


## Lets the next run go straight on, as it may where the last one was not the designer's.
func allow_any_heading() -> void:
	_last_direction = -1


func has_met_another_road() -> bool:
	return _cursor in _junctions


## Every legal run from the road's end: its direction, its length, its last cell, and the room
## that is left beyond it, which is -1 where it joins another road.
func runs() -> Array[Vector4i]:
	var found: Array[Vector4i] = []
	for direction: int in _offsets.size():
		if direction == _last_direction and _last_run < TfVocabulary.MAX_RUN:
			continue
		var offset: int = _offsets[direction]
		var trial: PackedByteArray = _near.duplicate()
		var at: int = _cursor
		for run: int in range(1, TfVocabulary.MAX_RUN + 1):
			at += offset
			if trial[at] != 1:
				var joins: bool = trial[at] == 2 and at + offset in _junctions
				if joins and run < TfVocabulary.MAX_RUN and _paved + run >= MIN_BRANCH:
					found.append(Vector4i(direction, run + 1, _unpadded(at + offset), -1))
				break
			_pave(trial, at)
			found.append(Vector4i(direction, run, _unpadded(at), _room(trial.duplicate(), at, offset)))
	return found


## Counts the cells that could still be paved after a turn at [param from]. It spoils [param near].
func _room(near: PackedByteArray, from: int, heading: int) -> int:
	var queue: PackedInt32Array = []
	for offset: int in _offsets:
		if offset != heading and near[from + offset] == 1:
			queue.append(from + offset)
	var next: int = 0
	while next < queue.size() and queue.size() < MAX_ROOM:
		var at: int = queue[next]
		next += 1
		for offset: int in _offsets:
			if near[at + offset] == 0:
				near[at + offset] = BLOCKED
				queue.append(at + offset)
	return mini(queue.size(), MAX_ROOM)


func _pave(near: PackedByteArray, at: int) -> void:
	near[at] += BLOCKED
	for offset: int in _offsets:
		near[at + offset] += 1


func _padded(cell: int) -> int:
	return cell + cell / _level.width * 2 + _stride + 1


func _unpadded(at: int) -> int:
	return (at / _stride - 1) * _level.width + at % _stride - 1
