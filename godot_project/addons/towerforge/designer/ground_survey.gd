@tool
class_name TfGroundSurvey
extends RefCounted
## What is known of each cell once the roads are laid, kept current as slots and scenery are written.

const SLOT_REACH: int = 2

## 1 where something new may stand.
var open: PackedByteArray = []
var open_around: PackedByteArray = []
## The steps of road in reach of the shortest tower.
var cover: PackedByteArray = []
var slots_beside: PackedByteArray = []
## The cells nearby that hold the kind of thing that was placed last.
var kin: PackedByteArray = []

var _level: TfLevel
var _kin_by_kind: Dictionary[int, PackedByteArray] = {}
var _taken: PackedByteArray = []


func _init(level: TfLevel, reserved: PackedInt32Array) -> void:
	_level = level
	for plane: PackedByteArray in [open, open_around, cover, slots_beside, kin, _taken]:
		plane.resize(level.ground.size())
	for cell: int in open.size():
		if level.ground[cell] == TfLevel.Ground.OPEN:
			open[cell] = 1
			for around: int in level.disc(cell, 1):
				open_around[around] += 1
		else:
			_taken[cell] = 1
			for around: int in level.disc(cell, SLOT_REACH):
				cover[around] += 1
	for cell: int in reserved:
		_close(cell)


## Takes note of what a statement on a cell has placed.
func follow(statement: Array) -> void:
	for cell: int in _level.disc(_level.cell_at(Vector2i(statement[1], statement[2])), 1):
		var kind: int = _level.ground[cell]
		if kind == TfLevel.Ground.OPEN or _taken[cell] == 1:
			continue
		_taken[cell] = 1
		_close(cell)
		if kind not in _kin_by_kind:
			_kin_by_kind[kind] = PackedByteArray()
			_kin_by_kind[kind].resize(open.size())
		kin = _kin_by_kind[kind]
		for near: int in _level.disc(cell, 2):
			kin[near] += 1
			if kind == TfLevel.Ground.SLOT and _level.touches(near, cell):
				slots_beside[near] += 1


func _close(cell: int) -> void:
	if open[cell] == 1:
		open[cell] = 0
		for around: int in _level.disc(cell, 1):
			open_around[around] -= 1
