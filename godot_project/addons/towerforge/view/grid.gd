@tool
class_name TfGrid
extends RefCounted
## The one owner of cell and world coordinates.
##
## A cell is one unit wide and y is up. Cell (x, y) covers x..x+1 along world X and y..y+1 along
## world Z. Ground of height 0 lies at y = 0.

## World units for one step of [member TfLevel.heights].
const STEP: float = 0.3
const ROAD_TOP: float = 0.025
const PAD_TOP: float = 0.12
## North, east, south and west: clockwise from above.
const SIDES: Array[Vector3] = [Vector3.FORWARD, Vector3.RIGHT, Vector3.BACK, Vector3.LEFT]

## For each road cell, three bits a side: 0 for no road, else 1 plus the steps that it climbs.
var junctions: Dictionary[int, int] = {}

var _level: TfLevel
var _road_top: float


func _init(level: TfLevel) -> void:
	_level = level
	_road_top = TfPacks.named(level.theme).tiles.road_top
	for road: PackedInt32Array in level.roads:
		for step: int in range(1, road.size()):
			var from: int = road[step - 1]
			var to: int = road[step]
			var side: int = side_towards(from, to)
			var climb: int = level.heights[to] - level.heights[from]
			junctions[from] = junctions.get(from, 0) | (maxi(climb, 0) + 1) << side * 3
			junctions[to] = junctions.get(to, 0) | (maxi(-climb, 0) + 1) << (side ^ 2) * 3


## The steps that a junction's road climbs to reach [param side], or -1 if it does not go there.
static func climb_of(junction: int, side: int) -> int:
	return (junction >> side * 3 & 7) - 1


## How far a junction's middle is raised. A ramp fills the lower of its two cells.
static func hub_lift(junction: int) -> float:
	var arms: int = 0
	var climbs: int = 0
	for side: int in 4:
		if climb_of(junction, side) >= 0:
			arms += 1
			climbs += climb_of(junction, side)
	return STEP * climbs / arms if arms > 1 else 0.0


## The index into [constant SIDES] that leads from a cell to its neighbour.
func side_towards(from: int, to: int) -> int:
	if absi(to - from) == _level.width:
		return 2 if to > from else 0
	return 1 if to > from else 3


## The middle of a cell, on the ground.
func centre(cell: int) -> Vector3:
	return Vector3(cell % _level.width + 0.5, _level.heights[cell] * STEP, cell / _level.width + 0.5)


## The cell under a world position, or -1 outside the level.
func cell_under(position: Vector3) -> int:
	var place: Vector2i = Vector2i(floori(position.x), floori(position.z))
	return _level.cell_at(place) if _level.contains(place) else -1


## Where a tower stands on the slot with this index.
func slot_position(slot: int) -> Vector3:
	return centre(_level.slots[slot]) + Vector3.UP * PAD_TOP


## The road's surface at [param step]: 0 is its first cell, 1 the next. Follows bends and ramps.
func road_position(road: int, step: float) -> Vector3:
	var cells: PackedInt32Array = _level.roads[road]
	var along: float = clampf(step, 0.0, cells.size() - 1.0)
	var index: int = roundi(along)
	var offset: float = along - index
	var cell: int = cells[index]
	var back: int = side_towards(cell, cells[index - 1]) if index > 0 else -1
	var ahead: int = side_towards(cell, cells[index + 1]) if index + 1 < cells.size() else -1
	var side: int = back if offset < 0.0 else ahead
	var lift: float = hub_lift(junctions.get(cell, 0))
	var shift: Vector3 = Vector3.ZERO
	if side >= 0:
		lift = lerpf(lift, climb_of(junctions[cell], side) * STEP, absf(offset) * 2.0)
		shift = SIDES[side] * absf(offset)
	if back >= 0 and ahead >= 0 and back != ahead:
		shift = (SIDES[back] * pow(0.5 - offset, 2.0) + SIDES[ahead] * pow(0.5 + offset, 2.0)) * 0.5
	return centre(cell) + shift + Vector3.UP * (lift + _road_top)


## Something that stands upright at [param step], its -Z facing the way that the road goes.
func road_transform(road: int, step: float) -> Transform3D:
	var along: float = clampf(step, 0.0, _level.roads[road].size() - 1.0)
	var here: Vector3 = road_position(road, along)
	var heading: Vector3 = road_position(road, along + 0.05) - here
	if heading.is_zero_approx():
		heading = here - road_position(road, along - 0.05)
	return Transform3D(facing(heading), here)


## The turn about y that points -Z along [param heading].
static func facing(heading: Vector3) -> Basis:
	return Basis(Vector3.UP, atan2(-heading.x, -heading.z))
