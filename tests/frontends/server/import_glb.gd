extends SceneTree
## Says what Godot's own importer made of level.glb.


func _initialize() -> void:
	var scene: Node = load("res://level.glb").instantiate()
	var box: AABB = AABB()
	for mesh: MeshInstance3D in scene.find_children("*", "MeshInstance3D"):
		box = box.merge(mesh.get_aabb())
	var extras: Dictionary = {}
	for node: Node in [scene] + scene.get_children():
		extras.merge(node.get_meta("extras", {}))
	print(JSON.stringify({"span": [box.size.x, box.size.z], "program": extras.get("program")}))
	scene.free()
	quit()
