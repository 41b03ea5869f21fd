@tool
class_name TfRoadSigns
extends RefCounted
## Words that hang over a level and always face the camera.

## A larger level is seen from farther away, so its signs grow with it.
const USUAL_SIDE: float = 14.0


## Each road's number over its spawn, and over its base if there are several. A single road needs none.
static func build(level: TfLevel) -> Node3D:
	var signs: Node3D = Node3D.new()
	signs.name = "RoadSigns"
	var spawns: Dictionary[int, Array] = {}
	var bases: Dictionary[int, Array] = {}
	for road: int in level.roads.size() if level.roads.size() > 1 else 0:
		spawns.get_or_add(level.roads[road][0], []).append(road + 1)
		bases.get_or_add(level.roads[road][-1], []).append(road + 1)
	_add_signs(signs, level, spawns, "Road ", 1.5)
	if bases.size() > 1:
		_add_signs(signs, level, bases, "End of ", 2.1)
	return signs


static func label(text: String, at: Vector3, colour: Color) -> Label3D:
	var made: Label3D = Label3D.new()
	made.text = text
	made.position = at
	made.modulate = colour
	made.outline_modulate = Color("1b2036")
	made.pixel_size = 0.011
	made.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	made.no_depth_test = true
	return made


static func _add_signs(signs: Node, level: TfLevel, roads: Dictionary, words: String, lift: float) -> void:
	var grid: TfGrid = TfGrid.new(level)
	var growth: float = maxf(maxi(level.width, level.height) / USUAL_SIDE, 1.0)
	for cell: int in roads:
		var at: Vector3 = grid.centre(cell) + Vector3.UP * (lift + 0.2 * (growth - 1.0))
		var made: Label3D = label(words + ", ".join(roads[cell]), at, Color.WHITE)
		made.pixel_size *= growth
		signs.add_child(made)
