@tool
extends EditorPlugin
## Uses the Towerforge plugin by mouse and keyboard in the real editor, and prints what it saw as JSON.
##
## A test enables this as a second plugin, in a project of its own.

const PLUGIN: String = "towerforge_editor"
const Hands: GDScript = preload("hands.gd")

var _hands: Hands
var _dock: TfDock
var _request: Dictionary


func _ready() -> void:
	_request = JSON.parse_string(OS.get_environment("TOWERFORGE_REQUEST"))
	_hands = Hands.new()
	RenderingServer.render_loop_enabled = false
	var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
	await files.sources_changed
	if not EditorInterface.is_plugin_enabled(PLUGIN):
		await _settle()
		EditorInterface.set_plugin_enabled(PLUGIN, true)
		await _hands.until(func() -> bool: return files.get_file_type(_request["level"]) != "")
	get_window().size = Vector2i(1280, 800)
	await _settle()
	_dock = (
		get_tree().root.find_child("Towerforge", true, false).find_child("Message", true, false).get_parent()
	)
	var seen: Dictionary = {}
	for scene: String in _request["scenes"]:
		seen[scene] = await call("_" + scene)
	print(JSON.stringify(seen))
	get_tree().quit()


func _open() -> Dictionary:
	var files: FileSystemDock = EditorInterface.get_file_system_dock()
	files.navigate_to_path(_request["level"])
	await _hands.frames(3)
	var tree: Tree = files.find_children("*", "Tree", true, false)[0]
	tree.grab_focus()
	await _hands.key(KEY_ENTER)
	await _hands.until(func() -> bool: return _dock.node != null)
	await _hands.frames(5)
	return {
		"path": EditorInterface.get_edited_scene_root().scene_file_path,
		"meshes": _dock.node.model.find_children("*", "MeshInstance3D", true, false).size(),
		"in_3d_view": _view().is_visible_in_tree(),
		"dock_is_shown": _dock.is_visible_in_tree(),
	}


func _map() -> Dictionary:
	var seen: Dictionary = {}
	for stroke: Dictionary in _request["strokes"]:
		await _hands.press(_dock, stroke["tool"])
		await _hands.drag(
			_on_screen(stroke["from"]), _on_screen(stroke["to"]), MOUSE_BUTTON_LEFT, stroke["shift"]
		)
		seen[stroke["name"]] = {"program": _dock.node.program, "message": _dock.get_node("Message").text}
	await _hands.press(_dock, "Road")
	await _hands.photograph("editor-map")
	await _type("Gold", "333")
	return seen


func _waves() -> String:
	await _tab("Waves")
	var list: ItemList = _hands.find(_dock, "List")
	await _hands.click(list.global_position + list.get_item_rect(1).get_center())
	await _type("Count1", "17")
	await _hands.press(_dock, "Repeat")
	await _hands.press(_dock, "AddGroup")
	await _type("Health3", "140")
	await _hands.click(list.global_position + list.get_item_rect(0).get_center())
	await _hands.press(_dock, "Remove")
	return _dock.node.program


## The text after each undo, back to the start, and then after as many redos.
func _undo() -> Dictionary:
	var manager: EditorUndoRedoManager = get_undo_redo()
	var history: UndoRedo = manager.get_history_undo_redo(manager.get_object_history_id(_dock.node))
	var undone: Array[String] = []
	for _step: int in history.get_history_count():
		await _hands.key(KEY_Z, true)
		undone.append(_dock.node.program)
	for _step: int in undone.size():
		await _hands.key(KEY_Y, true)
	return {"undone": undone, "redone": _dock.node.program}


func _play_their_game() -> Dictionary:
	await _hands.press(_dock, "Play")
	var without: String = _dock.get_node("Message").text
	ProjectSettings.set_setting(TfLevelNode.PLAY_SCENE, _request["game"])
	return (await _play()).merged({"without_a_scene": without})


func _play() -> Dictionary:
	await _tab("Waves")
	var list: ItemList = _hands.find(_dock, "List")
	await _hands.click(list.global_position + list.get_item_rect(2).get_center())
	await _hands.press(_dock, "PlayFromHere")
	await _hands.until(func() -> bool: return FileAccess.file_exists("res://launched.json"))
	return JSON.parse_string(FileAccess.get_file_as_string("res://launched.json"))


func _save() -> Dictionary:
	var before: String = FileAccess.get_file_as_string(_request["level"])
	await _hands.key(KEY_S, true)
	await _hands.until(func() -> bool: return FileAccess.get_file_as_string(_request["level"]) != before)
	await _settle()
	return {"before": before}


func _export() -> Array:
	EditorInterface.open_scene_from_path(_request["level"])
	await _hands.frames(5)
	var messages: Array[String] = [await _export_scene(), await _export_by("Glb")]
	await _hands.until(
		func() -> bool: return ResourceLoader.exists(_request["level"].get_basename() + ".glb")
	)
	await _settle()
	return messages


func _export_scene() -> String:
	return await _export_by("Scene")


func _export_by(button: String) -> String:
	await _hands.press(_dock, button)
	await _accept_file()
	var message: String = _dock.get_node("Message").text
	await _settle()
	return message


func _generate() -> Dictionary:
	await _tab("Generate")
	await _type("Width", "9")
	await _type("Height", "8")
	await _hands.press(_dock, "GenerateALevel")
	var button: Button = _hands.find(_dock, "GenerateALevel")
	await _hands.until(func() -> bool: return not button.disabled)
	var seen: Dictionary = {"outcome": _hands.find(_dock, "Outcome").text}
	if _dock.get_node("Files").visible:
		var before: TfLevelNode = _dock.node
		await _accept_file()
		await _hands.until(func() -> bool: return _dock.node != before)
		seen.merge({"path": _dock.node.scene_file_path, "program": _dock.node.program})
	return seen


func _broken() -> Dictionary:
	EditorInterface.open_scene_from_path(_request["broken"])
	await _hands.until(func() -> bool: return _dock.node.scene_file_path == _request["broken"])
	await _hands.frames(5)
	await _hands.click(_view().get_global_rect().get_center())
	await _hands.photograph("editor-broken")
	var seen: Dictionary = {"message": _dock.get_node("Message").text}
	_dock.node.program = FileAccess.get_file_as_string(_request["level"])
	seen["mended"] = _dock.get_node("Message").text
	await _tab("Map")
	await _hands.press(_dock, "Road")
	await _hands.press(_dock, "RemoveRoad")
	seen["without_the_first_road"] = _dock.get_node("Message").text
	await _hands.drag(_on_screen([10, 4]), _on_screen([10, 3]))
	await _hands.press(_dock, "RemoveRoad")
	seen["without_the_second_road"] = _dock.node.program
	await _hands.key(KEY_S, true)
	await _settle()
	EditorInterface.close_scene()
	await _hands.until(
		func() -> bool: return _dock.node.scene_file_path != _request["broken"] if _dock.node else false
	)
	return seen


## The editor runs frames inside its scans, saves and imports, and takes no input during them.
func _settle() -> void:
	var progress: Node = get_tree().root.find_children("*", "ProgressDialog", true, false)[0]
	var calm_frames: int = 0
	while calm_frames < 20:
		await _hands.frames()
		var is_busy: bool = progress.visible or EditorInterface.get_resource_filesystem().is_scanning()
		calm_frames = 0 if is_busy else calm_frames + 1


func _accept_file() -> void:
	var dialog: EditorFileDialog = _dock.get_node("Files")
	await _hands.until(func() -> bool: return dialog.visible)
	await _hands.frames(5)
	await _hands.key(KEY_ENTER)
	await _hands.until(func() -> bool: return not dialog.visible)


func _tab(title: String) -> void:
	await _hands.frames(2)
	var tabs: TabContainer = _dock.find_children("*", "TabContainer", false, false)[0]
	var bar: TabBar = tabs.get_tab_bar()
	await _hands.click(
		bar.global_position + bar.get_tab_rect(tabs.get_node(title).get_index(false)).get_center()
	)
	await _hands.frames(2)


func _type(field: String, text: String) -> void:
	await _hands.press(_dock, field)
	await _hands.key(KEY_A, true)
	await _hands.write(text)
	await _hands.key(KEY_ENTER)
	await _hands.frames(2)


func _view() -> Control:
	return EditorInterface.get_editor_viewport_3d(0).get_parent()


func _on_screen(place: Array) -> Vector2:
	var level: TfLevel = _dock.node.level
	var centre: Vector3 = TfGrid.new(level).centre(level.cell_at(Vector2i(place[0], place[1])))
	var camera: Camera3D = EditorInterface.get_editor_viewport_3d(0).get_camera_3d()
	return _view().global_position + camera.unproject_position(_dock.node.model.to_global(centre))
