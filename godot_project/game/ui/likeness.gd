class_name TfLikeness
extends SubViewport
## A small picture of a tower or an enemy, drawn once from its model.

const PIXELS: int = 128


func _init(model: MeshInstance3D) -> void:
	size = Vector2i(PIXELS, PIXELS)
	own_world_3d = true
	transparent_bg = true
	positional_shadow_atlas_size = 0
	render_target_update_mode = UPDATE_ONCE
	add_child(model)
	var bounds: AABB = model.get_aabb()
	for part: MeshInstance3D in model.get_children():
		bounds = bounds.merge(part.transform * part.get_aabb())
	var camera: Camera3D = Camera3D.new()
	camera.set_orthogonal(bounds.get_longest_axis_size() * 1.22, 0.1, 10.0)
	camera.rotation = Vector3(-0.35, PI - 0.6, 0)
	camera.position = bounds.get_center() + camera.basis.z * 4.0
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color(0.8, 0.8, 0.85)
	add_child(camera)
	var light: DirectionalLight3D = DirectionalLight3D.new()
	light.rotation = Vector3(-0.7, PI - 1.2, 0)
	light.light_energy = 0.7
	add_child(light)


## The picture of a tower. [param keeper] holds it, and gives the same one next time.
static func of_tower(keeper: Node, board: TfBoard, model: int) -> Texture2D:
	var build: Callable = TfTowerModel.of.bind(
		board.rules.models[model], board.rules, TfTheme.of(board.level)
	)
	return _kept(keeper, "tower %d" % model, build)


static func of_enemy(keeper: Node, board: TfBoard, kind: int) -> Texture2D:
	var build: Callable = TfEnemyModel.of.bind(board.rules.kinds[kind], board.rules, TfTheme.of(board.level))
	return _kept(keeper, "enemy %d" % kind, build)


static func _kept(keeper: Node, key: String, build: Callable) -> Texture2D:
	var title: String = key.validate_node_name()
	if not keeper.has_node(title):
		var likeness: TfLikeness = TfLikeness.new(build.call())
		likeness.name = title
		keeper.add_child(likeness)
	return (keeper.get_node(title) as SubViewport).get_texture()
