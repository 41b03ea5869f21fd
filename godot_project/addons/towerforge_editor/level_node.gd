@tool
class_name TfLevelNode
extends Node3D
## An open level: its program's text, which is all that is saved, and the model made from it.

signal rebuilt
signal explained

## The project setting that names the scene which plays a level.
const PLAY_SCENE: String = "towerforge/editor/play_scene"
const NO_PLAY_SCENE: String = (
	"To play, name a scene of your game in Project Settings, under Towerforge > Editor > Play Scene. "
	+ "It is started with --level=PATH and --wave=N."
)
## The model's long side. A scene's camera starts four units from the origin and turns around it.
const SPAN: float = 4.6

@export_multiline var program: String = "":
	set(value):
		program = value
		if is_inside_tree():
			rebuild()
@export_storage var has_byte_order_mark: bool = false

var rules: TfRules
## Null while the program has a [member problem].
var level: TfLevel
var problem: String = ""
## What [method Towerforge.explain] says of this very program under these rules; empty until that is known.
var explanation: Dictionary = {}
## Null while there is no [member explanation].
var overlay: TfOverlay
## The level in its own units, one to a cell.
var model: Node3D
var marks: TfMarks

var _built: String = ""


## The path of the scene that [constant PLAY_SCENE] names, or nothing if there is no such scene.
static func play_scene() -> String:
	var scene: String = ProjectSettings.get_setting(PLAY_SCENE, "")
	if scene.begins_with("uid://"):
		var id: int = ResourceUID.text_to_id(scene)
		scene = ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else ""
	return scene if scene and ResourceLoader.exists(scene) else ""


func _ready() -> void:
	if not Engine.is_editor_hint() and get_parent() == get_tree().root:
		# This is Run Current Scene. The game finds the level among its arguments.
		if play_scene():
			get_tree().change_scene_to_file.call_deferred(play_scene())
			return
		push_warning(NO_PLAY_SCENE)
	child_order_changed.connect(update_configuration_warnings)
	rebuild()


func _get_configuration_warnings() -> PackedStringArray:
	var warnings: PackedStringArray = [problem] if problem else []
	if get_child_count() > 0:
		warnings.append("A level saves only its program. To add nodes, export it as a scene.")
	return warnings


## [param found] must be of the present [member level].
func show_explanation(found: Dictionary) -> void:
	explanation = found
	overlay = TfOverlay.new(level, found)
	model.add_child(overlay)
	explained.emit()


## The cell under a point of a camera's picture, or -1.
func cell_under(camera: Camera3D, point: Vector2) -> int:
	if level == null:
		return -1
	var inverse: Transform3D = model.global_transform.affine_inverse()
	var direction: Vector3 = (inverse.basis * camera.project_ray_normal(point)).normalized()
	return TfPicker.cell(level, inverse * camera.project_ray_origin(point), direction)


## Does nothing unless the program or the project's rules have changed.
func rebuild() -> void:
	if rules == TfProjectRules.current() and _built == program:
		return
	_built = program
	problem = TfProjectRules.problem()
	rules = TfProjectRules.current()
	explanation = {}
	if overlay != null:
		overlay.free()
		overlay = null
	level = null
	if rules.problems.is_empty():
		var file: TfLevelFile = TfLevelFile.parse(program, rules)
		level = file.level
		problem = file.problem
	if level != null:
		_build_model()
	update_configuration_warnings()
	rebuilt.emit()


func _build_model() -> void:
	if model != null:
		model.free()
	model = TfScenery.build(level, true)
	if owner == null and Engine.is_editor_hint():
		var cell_size: float = SPAN / maxi(level.width, level.height)
		model.scale = Vector3.ONE * cell_size
		# Just clear of the editor's grid, which would otherwise flicker through the ground.
		model.position = Vector3(-level.width * 0.5, 0.3, -level.height * 0.5) * cell_size
		_add_light()
	marks = TfMarks.new(level)
	model.add_child(marks)
	model.add_child(TfRoadSigns.build(level))
	add_child(model, false, INTERNAL_MODE_BACK)


## The game's light, in place of the editor's preview sun, which bleaches the colours.
func _add_light() -> void:
	var stage: TfStage = TfStage.new(level)
	stage.frame(1.0)
	var world: WorldEnvironment = WorldEnvironment.new()
	world.environment = stage.camera.environment
	world.environment.background_color = TfTheme.named(level.theme).colour("sky").darkened(0.55)
	model.add_child(world)
	stage.sun.directional_shadow_max_distance = SPAN * 3.0
	stage.sun.reparent(model, false)
	stage.free()
