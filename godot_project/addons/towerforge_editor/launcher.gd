@tool
class_name TfLauncher
extends RefCounted
## Starts the scene that the project names for playing a level, in a process of its own.


## Lists the setting in Project Settings. Godot saves it only once it has a value.
static func offer_setting() -> void:
	var setting: String = TfLevelNode.PLAY_SCENE
	if not ProjectSettings.has_setting(setting):
		ProjectSettings.set_setting(setting, "")
	ProjectSettings.set_initial_value(setting, "")
	ProjectSettings.set_as_basic(setting, true)
	ProjectSettings.add_property_info(
		{"name": setting, "type": TYPE_STRING, "hint": PROPERTY_HINT_FILE, "hint_string": "*.tscn,*.scn"}
	)


## The game gets a copy, so that playing saves nothing. Returns what went wrong, or nothing.
static func play(node: TfLevelNode, wave: int) -> String:
	var scene: String = TfLevelNode.play_scene()
	if not scene:
		return TfLevelNode.NO_PLAY_SCENE
	var folder: String = EditorInterface.get_editor_paths().get_project_settings_dir().path_join("towerforge")
	DirAccess.make_dir_recursive_absolute(folder)
	var copy: String = ProjectSettings.globalize_path(folder.path_join(node.scene_file_path.get_file()))
	var file: FileAccess = FileAccess.open(copy, FileAccess.WRITE)
	if file == null or not file.store_string(node.program):
		return "%s cannot be written." % copy
	file.close()
	var project: String = ProjectSettings.globalize_path("res://")
	var arguments: PackedStringArray = ["--path", project, scene, "--", "--level=" + copy, "--wave=%d" % wave]
	return "" if OS.create_instance(arguments) > 0 else "Godot could not start the game."
