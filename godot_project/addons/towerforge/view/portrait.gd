@tool
class_name TfPortrait
extends RefCounted
## Draws the lit, angled picture of a level, for people.

var _viewport: SubViewport = SubViewport.new()


func _init(root: Node) -> void:
	_viewport.own_world_3d = true
	_viewport.msaa_3d = Viewport.MSAA_4X
	_viewport.positional_shadow_atlas_size = 0
	_viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	root.add_child(_viewport)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and is_instance_valid(_viewport):
		_viewport.queue_free()


## An RGB picture. [param towers] are [code]{slot, kind, tier}[/code] and [param enemies] are
## [code]{kind, road, step}[/code], with slot and road as indices. Either may bring its own
## [code]model[/code]. Towers aim at the nearest enemy.
## With neither, the level's tower skin stands on every slot.
func draw(level: TfLevel, width: int, height: int, towers: Array = [], enemies: Array = []) -> Image:
	var scene: Node3D = TfScenery.build(level, towers.is_empty() and enemies.is_empty())
	var grid: TfGrid = TfGrid.new(level)
	var theme: TfTheme = TfTheme.of(level)
	var targets: PackedVector3Array = []
	for enemy: Dictionary in enemies:
		var walker: Node3D = enemy["model"] if "model" in enemy else TfEnemyModel.build(enemy["kind"], theme)
		walker.transform = grid.road_transform(int(enemy["road"]), enemy["step"])
		targets.append(walker.position)
		scene.add_child(walker)
	for tower: Dictionary in towers:
		var model: Node3D = (
			tower["model"] if "model" in tower else TfTowerModel.build(tower["kind"], tower["tier"], theme)
		)
		model.position = grid.slot_position(int(tower["slot"]))
		TfTowerModel.aim(model, _nearest(model.position, targets))
		scene.add_child(model)
	return draw_scene(scene, level, width, height)


## Draws any [param scene] with the light and framing of [param level], and frees it.
func draw_scene(scene: Node3D, level: TfLevel, width: int, height: int) -> Image:
	var stage: TfStage = set_stage(scene, level, Vector2i(width, height))
	var image: Image = capture(stage)
	stage.free()
	return image


## The caller frees the stage, once it has taken all the pictures that it wants.
func set_stage(scene: Node3D, level: TfLevel, size: Vector2i) -> TfStage:
	var stage: TfStage = TfStage.new(level)
	stage.frame(float(size.x) / size.y)
	stage.add_child(scene)
	_viewport.size = size
	_viewport.add_child(stage)
	return stage


func capture(stage: TfStage) -> Image:
	# Transforms otherwise reach the renderer only at the end of the frame.
	stage.propagate_call("force_update_transform")
	_viewport.render_target_update_mode = SubViewport.UPDATE_ONCE
	RenderingServer.force_draw(false)
	var image: Image = _viewport.get_texture().get_image()
	image.convert(Image.FORMAT_RGB8)
	return image


## Without enemies, a tower looks towards the viewer's left.
static func _nearest(from: Vector3, targets: PackedVector3Array) -> Vector3:
	var nearest: Vector3 = from + Vector3(-0.5, 0, 1) if targets.is_empty() else targets[0]
	for target: Vector3 in targets:
		if from.distance_squared_to(target) < from.distance_squared_to(nearest):
			nearest = target
	return nearest
