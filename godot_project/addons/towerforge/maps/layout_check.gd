@tool
class_name TfLayoutCheck
extends RefCounted
## Whether a map is well laid out.

const MOST_ON_BORDER: float = 0.15
## At most this share of the cells may be further than [constant NEAR] from every road.
const MOST_FAR: float = 0.15
const NEAR: int = 3
## The game's camera looks from the south-east. These are the cells between it and a slot.
const IN_FRONT: Array[Vector2i] = [
	Vector2i(0, 1), Vector2i(1, 0), Vector2i(1, 1), Vector2i(1, 2), Vector2i(2, 1)
]
## The line of sight starts at a slot's pad, and rises so much for each cell at the far side of a map.
const PAD: float = 0.12
const RISE: float = 0.61
## World heights: of a step of ground, and of the bulk of what stands on each [enum TfLevel.Ground].
const STEP: float = 0.3
const TOPS: Array[float] = [0.0, 0.0, PAD, 0.4, 0.0, 1.1, 0.7]
const SPAWN_TOP: float = 0.9
const BASE_TOP: float = 1.3


## What is wrong with it, as sentences by name: [code]border[/code], [code]gaps[/code],
## [code]dead_lines[/code] and [code]hidden_slots[/code].
static func faults(file: TfLevelFile) -> Dictionary[String, String]:
	var level: TfLevel = file.level
	var found: Dictionary[String, String] = {}
	var shares: Vector2 = border_and_far_shares(level)
	if shares.x > MOST_ON_BORDER + 1e-6:
		found["border"] = "%d%% of its road is on the border" % roundi(100 * shares.x)
	if shares.y > MOST_FAR + 1e-6:
		found["gaps"] = "%d%% of its cells are far from any road" % roundi(100 * shares.y)
	if not file.dead_lines().is_empty():
		found["dead_lines"] = "line %d does nothing" % file.dead_lines()[0]
	for slot: int in level.slots:
		if is_hidden(level, slot):
			var place: Vector2i = level.place_of(slot)
			found["hidden_slots"] = "the slot at %d %d is hidden from the camera" % [place.x, place.y]
	return found


static func border_and_far_shares(level: TfLevel) -> Vector2:
	var near: PackedByteArray = []
	near.resize(level.ground.size())
	var on_border: float = 0.0
	for cell: int in near.size():
		if level.ground[cell] == TfLevel.Ground.ROAD:
			var place: Vector2i = level.place_of(cell)
			on_border += float(place.x % (level.width - 1) == 0 or place.y % (level.height - 1) == 0)
			for around: int in level.disc(cell, NEAR):
				near[around] = 1
	return Vector2(on_border / level.ground.count(TfLevel.Ground.ROAD), float(near.count(0)) / near.size())


static func is_hidden(level: TfLevel, slot: int) -> bool:
	var room: Dictionary[int, float] = headroom(level, slot)
	for cell: int in room:
		var top: float = TOPS[level.ground[cell]]
		for road: PackedInt32Array in level.roads:
			top = maxf(top, BASE_TOP if road[-1] == cell else SPAWN_TOP * float(road[0] == cell))
		if top > room[cell]:
			return true
	return false


## For each cell in front of [param slot], how tall a thing on it may be.
static func headroom(level: TfLevel, slot: int) -> Dictionary[int, float]:
	var room: Dictionary[int, float] = {}
	for offset: Vector2i in IN_FRONT:
		if level.contains(level.place_of(slot) + offset):
			var cell: int = slot + level.cell_at(offset)
			room[cell] = PAD + RISE * offset.length() + STEP * (level.heights[slot] - level.heights[cell])
	return room
