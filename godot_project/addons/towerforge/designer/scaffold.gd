@tool
class_name TfScaffold
extends RefCounted
## What a brief keeps of another level: whole parts, a rectangle of the map, or both.
##
## A brief's [code]keep[/code] has that level's [code]program[/code], its [code]parts[/code], and
## may have a [code]rectangle[/code]: x, y, width and height. A road through the rectangle is kept
## from its spawn until it last leaves it. Where a later road enters, every road is kept whole.

const PARTS: Array[String] = [
	"theme", "roads", "slots", "resources", "scenery", "heights", "gold", "lives", "waves"
]
const MAP_PARTS: Array[String] = ["roads", "slots", "resources", "scenery", "heights"]
## The part that each kind of ground belongs to, in the order of [enum TfLevel.Ground].
const GROUND_PARTS: Array[String] = ["", "", "slots", "resources", "scenery", "scenery", "scenery"]

## Null if nothing is kept.
var source: TfLevel
var parts: Array = []
var roads: Array[PackedInt32Array] = []
## Whether the designer goes on from the end of the kept road.
var road_is_open: bool = false
## The cells whose ground stays as it is.
var reserved: PackedInt32Array = []
var slots: PackedInt32Array = []
## For a keyword, the cells from which it would spill into the rectangle.
var too_near: Dictionary[String, PackedInt32Array] = {}

var _rectangle: Rect2i


func _init(keep: Dictionary, rules: TfRules) -> void:
	if keep.is_empty():
		return
	source = TfLevelFile.parse(keep["program"], rules).level
	parts = keep["parts"]
	var box: Array = keep.get("rectangle", [0, 0, 0, 0])
	_rectangle = Rect2i(box[0], box[1], box[2], box[3])
	var by_open_ground: PackedInt32Array = []
	var by_any_ground: PackedInt32Array = []
	for cell: int in source.ground.size():
		if _is_inside(cell):
			by_any_ground.append_array(source.disc(cell, 1))
			if source.ground[cell] == TfLevel.Ground.OPEN:
				by_open_ground.append_array(source.disc(cell, 1))
		if _is_inside(cell) or GROUND_PARTS[source.ground[cell]] in parts:
			reserved.append(cell)
	too_near = {"hill": by_any_ground, "water": by_open_ground, "trees": by_open_ground}
	slots = Array(source.slots).filter(func(cell: int) -> bool: return cell in reserved)
	_choose_roads()


## The cells that a new road must leave alone. One old slot is spared, so that a level can have one.
func closed_to_roads() -> PackedInt32Array:
	return reserved + source.slots.slice(0, 1) if source else reserved


## Whether [param level] has all that is kept of the map.
func holds_in(level: TfLevel) -> bool:
	if source == null:
		return true
	var ours: Dictionary = level.to_dictionary()
	var theirs: Dictionary = source.to_dictionary()
	if parts.any(func(part: String) -> bool: return part in MAP_PARTS and ours[part] != theirs[part]):
		return false
	return range(source.ground.size()).filter(_is_inside).all(
		func(cell: int) -> bool:
			return level.ground[cell] == source.ground[cell] and level.heights[cell] == source.heights[cell]
	)


func keep_roads_whole() -> void:
	roads = source.roads
	road_is_open = false


func road_statements() -> Array[Array]:
	return TfTranscriber.roads(source, roads)


## The kept statements of a part other than the roads. [param road_count] is the new level's.
func statements(part: String, road_count: int) -> Array[Array]:
	if source == null:
		return []
	match part:
		"slots":
			return TfTranscriber.ground(source, slots)
		"scenery":
			var cells: Array = Array(source.resources).filter(
				func(cell: int) -> bool: return cell in reserved
			)
			for cell: int in reserved:
				if source.ground[cell] >= TfLevel.Ground.WATER:
					cells.append(cell)
			var raised: Array = range(source.ground.size())
			raised = raised if "heights" in parts else raised.filter(_is_inside)
			return TfTranscriber.ground(source, cells) + TfTranscriber.heights(source, raised)
		"waves" when part in parts:
			return TfTranscriber.waves(source, road_count)
		"gold", "lives" when part in parts:
			return [[part, source.get(part)]]
	return []


func _choose_roads() -> void:
	var first: PackedInt32Array = source.roads[0]
	var a_later_road_enters: bool = source.roads.slice(1).any(
		func(road: PackedInt32Array) -> bool:
			return Array(road).any(func(cell: int) -> bool: return _is_inside(cell) and cell not in first)
	)
	var last_inside: int = Array(first).rfind_custom(_is_inside)
	if "roads" in parts or a_later_road_enters:
		keep_roads_whole()
	elif last_inside >= 0:
		roads = [first.slice(0, last_inside + 2)]
		road_is_open = last_inside + 1 < first.size()


func _is_inside(cell: int) -> bool:
	return _rectangle.has_point(source.place_of(cell))
