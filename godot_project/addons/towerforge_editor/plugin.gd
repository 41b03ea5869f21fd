@tool
extends EditorPlugin
## Adds the dock that edits, explains and exports the open level, and gives it the 3D view's clicks.
##
## An editor started with [code]-- --level=PATH[/code] opens that file, wherever it lies.

const LEVEL_ARGUMENT: String = "--level="
const FIRST_ANGLES: Vector3 = Vector3(-0.5, 0.5, 0)
const FIRST_DISTANCE: float = 4.0
const MAP_ANGLES: Vector3 = Vector3(-1.05, 0, 0)

var _dock: TfDock


func _enter_tree() -> void:
	# In a fresh project Godot registers the loader only after the scan that lists the files.
	if "level" not in ResourceLoader.get_recognized_extensions_for_type("PackedScene"):
		ResourceLoader.add_resource_format_loader(TfLevelLoader.new())
	TfLauncher.offer_setting()
	_dock = TfDock.new(get_undo_redo())
	add_control_to_dock(DOCK_SLOT_RIGHT_UL, _dock)
	scene_changed.connect(_on_scene_changed)
	set_input_event_forwarding_always_enabled()
	_dock.show_scene(EditorInterface.get_edited_scene_root())
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with(LEVEL_ARGUMENT):
			_open_once_started(argument.trim_prefix(LEVEL_ARGUMENT))


## The scan that found this addon passed over the project's levels.
func _enable_plugin() -> void:
	EditorInterface.get_resource_filesystem().scan()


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


## The editor restores its last tabs when its first scan ends, and opens no scene in that frame.
func _open_once_started(path: String) -> void:
	_dock.folder = path.get_base_dir()
	await EditorInterface.get_resource_filesystem().sources_changed
	await get_tree().process_frame
	_dock.open(path)
