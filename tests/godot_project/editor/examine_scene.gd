extends SceneTree
## Opens level.tscn in a project that has nothing else, and prints what a game would find in it.


func _initialize() -> void:
	var level: Node3D = load("res://level.tscn").instantiate()
	root.add_child(level)
	await physics_frame
	await physics_frame
	var seen: Dictionary = {"roads": [], "slots": [], "gaps": [], "scripts": 0, "triangles": 0}
	for path: Path3D in level.find_children("*", "Path3D"):
		var points: Array[Array] = []
		for index: int in path.curve.point_count:
			var point: Vector3 = path.to_global(path.curve.get_point_position(index))
			points.append([point.x, point.z])
			seen["gaps"].append(point.y - _ground_under(level, point))
		seen["roads"].append(points)
	for marker: Marker3D in level.find_children("*", "Marker3D"):
		seen["slots"].append([marker.global_position.x, marker.global_position.z])
		seen["gaps"].append(marker.global_position.y - _ground_under(level, marker.global_position))
	for node: Node in level.find_children("*") + [level]:
		seen["scripts"] += int(node.get_script() != null)
		if node is MeshInstance3D:
			seen["triangles"] += node.mesh.surface_get_array_len(0) / 3
	seen["obstacles"] = level.get_node("Obstacles").get_child_count()
	print(JSON.stringify(seen))
	quit()


func _ground_under(level: Node3D, point: Vector3) -> float:
	var above: Vector3 = point + Vector3(0.003, 3, 0.001)
	var ray: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(above, above + Vector3.DOWN * 6)
	return level.get_world_3d().direct_space_state.intersect_ray(ray).get("position", Vector3.DOWN * 99).y
