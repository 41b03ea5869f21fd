@tool
class_name TfRoadSigns
extends RefCounted
## Words that hang over a level and always face the camera.


## Each road's number over its spawn. A single road needs none.
static func build(level: TfLevel) -> Node3D:
	var signs: Node3D = Node3D.new()
	signs.name = "RoadSigns"
	var roads_by_spawn: Dictionary[int, Array] = {}
	for road: int in level.roads.size() if level.roads.size() > 1 else 0:
		roads_by_spawn.get_or_add(level.roads[road][0], []).append(road + 1)
	var grid: TfGrid = TfGrid.new(level)
	for cell: int in roads_by_spawn:
		var text: String = "Road " + ", ".join(roads_by_spawn[cell])
		signs.add_child(label(text, grid.centre(cell) + Vector3.UP * 1.5, Color.WHITE))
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
