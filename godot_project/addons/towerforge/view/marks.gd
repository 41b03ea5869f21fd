@tool
class_name TfMarks
extends MeshInstance3D
## Flat washes and outlines laid over a level's cells. Add some, then [method present] them.

const LIFT: float = 0.05

static var _paint: StandardMaterial3D

var _level: TfLevel
var _grid: TfGrid
var _vertices: PackedVector3Array = []
var _colours: PackedColorArray = []


func _init(level: TfLevel) -> void:
	name = "Marks"
	_level = level
	_grid = TfGrid.new(level)
	if _paint == null:
		_paint = StandardMaterial3D.new()
		_paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		_paint.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
		_paint.vertex_color_use_as_albedo = true
		_paint.vertex_color_is_srgb = true
		_paint.cull_mode = BaseMaterial3D.CULL_DISABLED
	material_override = _paint
	cast_shadow = SHADOW_CASTING_SETTING_OFF


## The cells whose centres a tower on [param slot] reaches, by the rule that [TfBoard] plays by.
static func in_reach(board: TfBoard, slot: int, model: int) -> PackedInt32Array:
	var level: TfLevel = board.level
	var reach: int = board.reach(slot, model)
	var centre: Vector2i = level.place_of(level.slots[slot])
	var cells: PackedInt32Array = []
	for cell: int in level.disc(level.slots[slot], reach / 10 + 1):
		var distance: int = centre.distance_squared_to(level.place_of(cell))
		if distance <= board.far(slot, model) and distance >= board.rules.models[model].arms.near:
			cells.append(cell)
	return cells


func wash(cell: int, colour: Color, size: float = 1.0) -> void:
	_rectangle(_top(cell), Vector3.RIGHT * size * 0.5, Vector3.BACK * size * 0.5, colour)


## A line around the outside of [param cells].
func outline(cells: PackedInt32Array, colour: Color, width: float = 0.06) -> void:
	for cell: int in cells:
		for side: Vector3 in TfGrid.SIDES:
			if _grid.cell_under(_grid.centre(cell) + side) not in cells:
				var middle: Vector3 = _top(cell) + side * (0.5 - width * 0.5)
				_rectangle(middle, side * width * 0.5, side.cross(Vector3.UP) * 0.5, colour)


## Shows what was added since the last call, in place of what was shown.
func present() -> void:
	mesh = null
	if _vertices.is_empty():
		return
	var arrays: Array = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = _vertices
	arrays[Mesh.ARRAY_COLOR] = _colours
	var drawn: ArrayMesh = ArrayMesh.new()
	drawn.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	mesh = drawn
	_vertices = []
	_colours = []


## Just above the cell, and above the top of any ramp on it.
func _top(cell: int) -> Vector3:
	var climb: int = 0
	for side: int in 4:
		climb = maxi(climb, TfGrid.climb_of(_grid.junctions.get(cell, 0), side))
	return _grid.centre(cell) + Vector3.UP * (LIFT + climb * TfGrid.STEP)


func _rectangle(middle: Vector3, across: Vector3, along: Vector3, colour: Color) -> void:
	for corner: Vector3 in [-across - along, across - along, across + along]:
		_vertices.append(middle + corner)
	for corner: Vector3 in [-across - along, across + along, along - across]:
		_vertices.append(middle + corner)
	_colours.append_array([colour, colour, colour, colour, colour, colour])
