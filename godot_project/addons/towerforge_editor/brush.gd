@tool
class_name TfBrush
extends RefCounted
## Turns clicks and drags on a level's cells into new text for its program.

signal proposed(action: String, program: String)
signal road_chosen

enum Tool { SLOT, RESOURCE, ROAD, NEW_ROAD }

const HINTS: Array[String] = [
	"Click a cell to add a slot, or a slot to remove it. Drag a slot to move it.",
	"Click a cell to add a resource, or a resource to remove it. Drag one to move it.",
	"Drag a stretch sideways. Click a cell to carry the road there. Shift-click the road to end it there.",
	"Drag from the new road's spawn to its end. If that is on a road, the two join.",
]
const CURSOR: Color = Color("ffcb3d")
const CHOSEN_ROAD: Color = Color(1, 1, 1, 0.9)
const REACH: Color = Color(0.1, 0.55, 1.0, 0.3)

var tool: Tool = Tool.SLOT
## The road that a click extends.
var road: int = 0

var _pressed: int = -1


## Returns whether the event was the brush's.
func handle(node: TfLevelNode, camera: Camera3D, event: InputEvent) -> bool:
	# With Alt, the left button steers the camera in some navigation schemes.
	if event is not InputEventMouse or node.level == null or event.alt_pressed:
		return false
	var cell: int = node.cell_under(camera, event.position)
	var is_click: bool = event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT
	if is_click and event.pressed:
		_pressed = cell
	elif is_click:
		if _pressed >= 0 and cell >= 0:
			_finish(node, node.level.place_of(_pressed), node.level.place_of(cell), event.shift_pressed)
		_pressed = -1
	mark(node, cell)
	return is_click


## Outlines the cell under the mouse, with a slot's reach or the chosen road.
func mark(node: TfLevelNode, cell: int = -1) -> void:
	var level: TfLevel = node.level
	if tool == Tool.ROAD:
		node.marks.outline(level.roads[road], CHOSEN_ROAD)
	elif tool == Tool.SLOT and cell in level.slots and node.rules.models:
		for reached: int in TfMarks.in_reach(TfBoard.new(level, node.rules), level.slots.find(cell), 0):
			node.marks.wash(reached, REACH)
	for end: int in [_pressed, cell]:
		if end >= 0 and end < level.ground.size():
			node.marks.outline([end], CURSOR, 0.1)
	node.marks.present()


func _finish(node: TfLevelNode, from: Vector2i, to: Vector2i, with_shift: bool) -> void:
	var level: TfLevel = node.level
	var edits: TfEdits = TfEdits.new(node.program)
	match tool:
		Tool.SLOT, Tool.RESOURCE:
			var keyword: String = "slot" if tool == Tool.SLOT else "resource"
			var is_there: bool = TfLevel.GROUND_NAMES[level.ground[level.cell_at(from)]] == keyword
			if from == to:
				proposed.emit(("Remove " if is_there else "Add ") + keyword, edits.toggle(keyword, to))
			elif is_there:
				proposed.emit("Move " + keyword, edits.move(keyword, from, to))
		Tool.ROAD:
			_change_road(level, edits, from, to, with_shift)
		Tool.NEW_ROAD:
			if from != to:
				proposed.emit("Add road", edits.add_road(from, to, _can_join(level, level.roads.size(), to)))


func _change_road(level: TfLevel, edits: TfEdits, from: Vector2i, to: Vector2i, cuts: bool) -> void:
	if from == to and not cuts:
		proposed.emit("Extend road", edits.extend_road(road, to, _can_join(level, road, to)))
		return
	for candidate: int in [road] + range(level.roads.size()):
		if edits.lays(candidate, from):
			road = candidate
			road_chosen.emit()
			if from == to:
				proposed.emit("Shorten road", edits.cut_road(road, to))
			else:
				proposed.emit("Move road", edits.shift_road(road, from, to))
			return


func _can_join(level: TfLevel, joiner: int, place: Vector2i) -> bool:
	return range(joiner).any(func(earlier: int) -> bool: return level.cell_at(place) in level.roads[earlier])
