@tool
class_name TfSceneFile
extends RefCounted
## Writes a level as a .tscn that needs no script and no other file.
##
## Beside the meshes it has a Path3D for each road, a Marker3D for each slot, and collision.

## Points on a road's curve for each cell, which is enough to follow a bend.
const POINTS_PER_CELL: int = 4
const OBSTACLES: Array[TfLevel.Ground] = [TfLevel.Ground.TREES, TfLevel.Ground.ROCKS, TfLevel.Ground.RESOURCE]


## The file's bytes; none if Godot could not save it. Needs no renderer.
static func write(level: TfLevel) -> PackedByteArray:
	var root: Node3D = TfScenery.build(level, true)
	root.set_meta("extras", level.to_dictionary())
	var grid: TfGrid = TfGrid.new(level)
	root.add_child(_paths(level, grid))
	root.add_child(_markers(level, grid))
	root.add_child(_ground(root))
	root.add_child(_obstacles(level, grid))
	for node: Node in root.find_children("*", "", true, false):
		node.owner = root
	var scene: PackedScene = PackedScene.new()
	scene.pack(root)
	root.free()
	# Godot writes a scene's text only to a file.
	var path: String = OS.get_temp_dir().path_join(
		Crypto.new().generate_random_bytes(12).hex_encode() + ".tscn"
	)
	if ResourceSaver.save(scene, path) != OK:
		return []
	var bytes: PackedByteArray = FileAccess.get_file_as_bytes(path)
	DirAccess.remove_absolute(path)
	return bytes


static func _paths(level: TfLevel, grid: TfGrid) -> Node3D:
	var group: Node3D = Node3D.new()
	group.name = "Paths"
	for road: int in level.roads.size():
		var path: Path3D = Path3D.new()
		path.name = "Road%d" % (road + 1)
		path.curve = Curve3D.new()
		for point: int in (level.roads[road].size() - 1) * POINTS_PER_CELL + 1:
			path.curve.add_point(grid.road_position(road, float(point) / POINTS_PER_CELL))
		group.add_child(path)
	return group


static func _markers(level: TfLevel, grid: TfGrid) -> Node3D:
	var group: Node3D = Node3D.new()
	group.name = "SlotMarkers"
	for slot: int in level.slots.size():
		var marker: Marker3D = Marker3D.new()
		marker.name = "Slot%d" % (slot + 1)
		marker.position = grid.slot_position(slot)
		marker.set_meta("cell", level.place_of(level.slots[slot]))
		group.add_child(marker)
	return group


## What can be stood on: the terrain, the roads and the slots' pads, just as they are drawn.
static func _ground(root: Node3D) -> StaticBody3D:
	var faces: PackedVector3Array = []
	for node: Node in (
		[root.get_node("Terrain")]
		+ root.get_node("Roads").get_children()
		+ root.get_node("Slots").get_children()
	):
		if node is MeshInstance3D:
			faces.append_array(node.transform * node.mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX])
	var shape: ConcavePolygonShape3D = ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	var body: StaticBody3D = StaticBody3D.new()
	body.name = "Ground"
	body.add_child(_collider("Shape", shape, Vector3.ZERO))
	return body


static func _obstacles(level: TfLevel, grid: TfGrid) -> StaticBody3D:
	var body: StaticBody3D = StaticBody3D.new()
	body.name = "Obstacles"
	var box: BoxShape3D = BoxShape3D.new()
	box.size = Vector3(0.8, 0.8, 0.8)
	for cell: int in level.ground.size():
		if level.ground[cell] in OBSTACLES:
			var title: String = "%s%d" % [TfLevel.GROUND_NAMES[level.ground[cell]].capitalize(), cell]
			body.add_child(_collider(title, box, grid.centre(cell) + Vector3.UP * box.size.y * 0.5))
	return body


static func _collider(title: String, shape: Shape3D, at: Vector3) -> CollisionShape3D:
	var collider: CollisionShape3D = CollisionShape3D.new()
	collider.name = title
	collider.shape = shape
	collider.position = at
	return collider
