extends SceneTree
## Draws a GLB file from given cameras. Its one argument is a JSON file with the `model`, the picture's
## `size`, its field of view (`angle`), and `poses` as three rows of four. With `fitted`, poses are in
## units of the model's bounding sphere, from its centre.
##
## Beside that file it writes `0.rgba`, `1.rgba` and so on (premultiplied), and last `result.json`.

## Pictures are drawn at up to four times their size, within this many pixels a side, and averaged.
const LARGEST: int = 2048

var _viewport: SubViewport = SubViewport.new()
var _camera: Camera3D = Camera3D.new()


func _initialize() -> void:
	# A script error ends only the function that it is in, and the engine must still quit.
	await process_frame
	var file: String = OS.get_cmdline_user_args()[0]
	var folder: String = file.get_base_dir()
	var result: Dictionary = _photograph(JSON.parse_string(FileAccess.get_file_as_string(file)), folder)
	FileAccess.open(folder.path_join("result.json"), FileAccess.WRITE).store_string(
		JSON.stringify(result, "", false, true)
	)
	quit()


func _photograph(request: Dictionary, folder: String) -> Dictionary:
	var document: GLTFDocument = GLTFDocument.new()
	var state: GLTFState = GLTFState.new()
	if document.append_from_file(request["model"], state) != OK:
		return {"problem": "Godot cannot read it as glTF"}
	var scene: Node = document.generate_scene(state)
	if scene == null:
		return {"problem": "it has no scene"}
	var model: Node3D = Node3D.new()
	model.add_child(scene)
	_light()
	_viewport.add_child(model)
	var points: PackedVector3Array = _prepare(model)
	var box: AABB = AABB(points[0] if points else Vector3.ZERO, Vector3.ZERO)
	for point: Vector3 in points:
		box = box.expand(point)
	var centre: Vector3 = box.get_center()
	var radius: float = 0.0
	for point: Vector3 in points:
		radius = maxf(radius, point.distance_to(centre))
	if radius == 0.0:
		return {"problem": "it has no mesh to draw"}
	# Godot clips and culls badly at extreme scales, so it is always shown a model of radius 1.
	var to_unit: Transform3D = Transform3D(Basis.from_scale(Vector3.ONE / radius), -centre / radius)
	model.transform = to_unit
	_camera.fov = rad_to_deg(request["angle"])
	_camera.make_current()
	for index: int in request["poses"].size():
		var pose: Transform3D = _transform(request["poses"][index])
		if not request["fitted"]:
			pose.origin = to_unit * pose.origin
		var picture: Image = _draw(pose, int(request["size"]))
		FileAccess.open(folder.path_join("%d.rgba" % index), FileAccess.WRITE).store_buffer(
			picture.get_data()
		)
	return {"centre": [centre.x, centre.y, centre.z], "radius": radius}


## Lights stay put as the camera moves, so that a surface keeps its colour from picture to picture.
func _light() -> void:
	_viewport.own_world_3d = true
	_viewport.transparent_bg = true
	_viewport.mesh_lod_threshold = 0.0
	root.add_child(_viewport)
	_camera.environment = Environment.new()
	_camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	_camera.environment.ambient_light_color = Color.WHITE
	_camera.environment.ambient_light_energy = 0.45
	_viewport.add_child(_camera)
	for lamp: Vector3 in [Vector3(-0.9, -0.6, 0.65), Vector3(-0.3, 2.2, 0.25)]:
		var sun: DirectionalLight3D = DirectionalLight3D.new()
		sun.rotation = Vector3(lamp.x, lamp.y, 0)
		sun.light_energy = lamp.z
		_viewport.add_child(sun)


## Puts out the model's own lights, corrects its vertex colours, and returns its vertices in the world.
func _prepare(model: Node) -> PackedVector3Array:
	for light: Light3D in model.find_children("*", "Light3D", true, false):
		light.visible = false
	var points: PackedVector3Array = []
	for part: MeshInstance3D in model.find_children("*", "MeshInstance3D", true, false):
		var mesh: ArrayMesh = part.mesh
		var corrected: ArrayMesh = ArrayMesh.new()
		for surface: int in mesh.get_surface_count():
			var arrays: Array = mesh.surface_get_arrays(surface)
			var material: BaseMaterial3D = mesh.surface_get_material(surface)
			points.append_array(part.global_transform * (arrays[Mesh.ARRAY_VERTEX] as PackedVector3Array))
			if arrays[Mesh.ARRAY_COLOR] != null:
				# glTF's are linear, and the Compatibility renderer reads them as sRGB.
				var colours: PackedColorArray = arrays[Mesh.ARRAY_COLOR]
				for i: int in colours.size():
					colours[i] = colours[i].linear_to_srgb()
				material = material.duplicate() if material else StandardMaterial3D.new()
				material.vertex_color_use_as_albedo = true
			if material:
				# With nothing to mirror, a pure metal would be black.
				material.metallic = minf(material.metallic, 0.5)
			for custom: int in range(Mesh.ARRAY_CUSTOM0, Mesh.ARRAY_CUSTOM3 + 1):
				arrays[custom] = null
			var flags: int = mesh.surface_get_format(surface) & Mesh.ARRAY_FLAG_USE_8_BONE_WEIGHTS
			corrected.add_surface_from_arrays(mesh.surface_get_primitive_type(surface), arrays, [], {}, flags)
			corrected.surface_set_material(surface, material)
		part.mesh = corrected
	return points


func _draw(pose: Transform3D, size: int) -> Image:
	_viewport.size = Vector2i.ONE * size * (4 if size * 4 <= LARGEST else 2)
	_camera.transform = pose
	_camera.near = maxf(pose.origin.length() - 1.5, 0.01)
	_camera.far = pose.origin.length() + 1.5
	_viewport.propagate_call("force_update_transform")
	_viewport.render_target_update_mode = SubViewport.UPDATE_ONCE
	RenderingServer.force_draw(false)
	var picture: Image = _viewport.get_texture().get_image()
	picture.convert(Image.FORMAT_RGBA8)
	while picture.get_width() > size:
		picture.shrink_x2()
	return picture


static func _transform(rows: Array) -> Transform3D:
	var columns: Array[Vector3] = []
	for column: int in 4:
		columns.append(Vector3(rows[0][column], rows[1][column], rows[2][column]))
	return Transform3D(columns[0], columns[1], columns[2], columns[3])
