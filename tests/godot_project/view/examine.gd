extends SceneTree
## Reports what the bridge does not carry: scene nodes, road positions, models and a reloaded GLB.

const TOWERS: Array[String] = ["basic", "cannon", "archer", "frost", "tesla"]
const ENEMIES: Array[String] = ["normal", "fast", "armoured", "flying", "boss", "ghost"]


func _initialize() -> void:
	await process_frame
	var request: String = OS.get_cmdline_user_args()[0]
	var programs: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(request))
	var report: Dictionary = {"towers": {}, "enemies": {}}
	var portrait: TfPortrait = TfPortrait.new(root)
	for title: String in programs:
		var level: TfLevel = TfLevelFile.parse(programs[title]).level
		var stem: String = request.get_base_dir().path_join(title)
		var before: Dictionary = level.to_dictionary().duplicate(true)
		portrait.draw(level, 320, 240).save_png(stem + ".png")
		portrait.draw_scene(_reloaded(level), level, 320, 240).save_png(stem + "-glb.png")
		var tower: Dictionary = {"slot": 0, "kind": "cannon", "tier": 2}
		var enemy: Dictionary = {"kind": "boss", "road": 0, "step": 2.5}
		portrait.draw(level, 320, 240, [tower]).save_png(stem + "-tower.png")
		portrait.draw(level, 320, 240, [], [enemy]).save_png(stem + "-enemy.png")
		report[title] = {"cost": TfScenery.cost(level), "counted": _counted(level), "walk": _walk(level)}
		report[title]["unchanged"] = before == level.to_dictionary()
	for kind: String in TOWERS:
		report["towers"][kind] = [0, 1, 2, 7].map(_tower.bind(kind))
	for kind: String in ENEMIES:
		var model: MeshInstance3D = TfEnemyModel.build(kind)
		report["enemies"][kind] = _listed(model.get_aabb().size)
		model.free()
	print(JSON.stringify(report))
	quit()


func _reloaded(level: TfLevel) -> Node3D:
	var document: GLTFDocument = GLTFDocument.new()
	var state: GLTFState = GLTFState.new()
	document.append_from_buffer(TfGlb.write(level, {}), "", state)
	return document.generate_scene(state)


func _counted(level: TfLevel) -> Dictionary:
	var scene: Node3D = TfScenery.build(level)
	var counts: Dictionary = {"triangles": 0, "draw_calls": 0}
	for node: MeshInstance3D in scene.find_children("*", "MeshInstance3D", true, false):
		counts["triangles"] += node.mesh.get_faces().size() / 3
		counts["draw_calls"] += node.mesh.get_surface_count()
	scene.free()
	return counts


## Positions along the first road, each followed by the height of the road's mesh under it.
func _walk(level: TfLevel) -> Array:
	var scene: Node3D = TfScenery.build(level)
	var faces: PackedVector3Array = (scene.get_node("Roads/Road1") as MeshInstance3D).mesh.get_faces()
	scene.free()
	var grid: TfGrid = TfGrid.new(level)
	var walk: Array = []
	for tenth: int in (level.roads[0].size() - 1) * 10 + 1:
		var at: Vector3 = grid.road_position(0, tenth / 10.0)
		var above: Vector3 = at + Vector3(0.001, 5.0, 0.002)
		var surface: float = -1.0
		for i: int in range(0, faces.size(), 3):
			var hit: Variant = Geometry3D.ray_intersects_triangle(
				above, Vector3.DOWN, faces[i], faces[i + 1], faces[i + 2]
			)
			surface = surface if hit == null else maxf(surface, hit.y)
		walk.append(_listed(at) + [surface])
	return walk


func _tower(tier: int, kind: String) -> Dictionary:
	var tower: Node3D = TfTowerModel.build(kind, tier)
	var head: MeshInstance3D = tower.get_node("Head")
	tower.position = Vector3(2, 0, 2)
	TfTowerModel.aim(tower, Vector3(5, 1, 6))
	var facts: Dictionary = {"top": head.position.y + head.get_aabb().end.y, "aim": _listed(-head.basis.z)}
	tower.free()
	return facts


func _listed(vector: Vector3) -> Array:
	return [vector.x, vector.y, vector.z]
