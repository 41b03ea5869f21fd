@tool
extends EditorPlugin
## Adds the dock that edits, playtests and exports the open level, and gives it the 3D view's clicks.

const FIRST_ANGLES: Vector3 = Vector3(-0.5, 0.5, 0)
const FIRST_DISTANCE: float = 4.0
const MAP_ANGLES: Vector3 = Vector3(-1.05, 0, 0)

var _dock: TfDock


func _enter_tree() -> void:
	_dock = TfDock.new(get_undo_redo())
	_dock.play_asked.connect(_play)
	add_control_to_dock(DOCK_SLOT_RIGHT_UL, _dock)
	scene_changed.connect(_on_scene_changed)
	set_input_event_forwarding_always_enabled()
	_dock.show_scene(EditorInterface.get_edited_scene_root())


func _exit_tree() -> void:
	scene_changed.disconnect(_on_scene_changed)
	remove_control_from_docks(_dock)
	_dock.free()


func _forward_3d_gui_input(camera: Camera3D, event: InputEvent) -> int:
	var is_taken: bool = _dock.is_brushing() and _dock.brush.handle(_dock.node, camera, event)
	return AFTER_GUI_INPUT_STOP if is_taken else AFTER_GUI_INPUT_PASS


func _on_scene_changed(root: Node) -> void:
	_dock.show_scene(root)
	if root is TfLevelNode:
		EditorInterface.set_main_screen_editor("3D")
		_bring_dock_forward()
		_look_down()


## A scene's first camera is too flat for a map. One that the user has moved is left alone.
func _look_down() -> void:
	await get_tree().process_frame
	var camera: Camera3D = EditorInterface.get_editor_viewport_3d(0).get_camera_3d()
	var first: Basis = Basis.from_euler(FIRST_ANGLES)
	if _dock.node != null and camera.global_position.distance_to(first.z * FIRST_DISTANCE) < 0.05:
		var steep: Basis = Basis.from_euler(MAP_ANGLES)
		camera.global_transform = Transform3D(steep, steep.z * FIRST_DISTANCE)


func _bring_dock_forward() -> void:
	var page: Node = _dock
	while page != null and page.get_parent() is not TabContainer:
		page = page.get_parent()
	if page != null:
		page.show()


## The game gets a copy, so that playing saves nothing.
func _play(wave: int) -> void:
	var folder: String = EditorInterface.get_editor_paths().get_project_settings_dir().path_join("towerforge")
	DirAccess.make_dir_recursive_absolute(folder)
	var copy: String = ProjectSettings.globalize_path(folder.path_join(_dock.node.scene_file_path.get_file()))
	FileAccess.open(copy, FileAccess.WRITE).store_string(_dock.node.program)
	var project: String = ProjectSettings.globalize_path("res://")
	OS.create_instance(["--path", project, TfLevelNode.GAME, "--", "--level=" + copy, "--wave=%d" % wave])
