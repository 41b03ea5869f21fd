@tool
class_name TfDock
extends VBoxContainer
## The Towerforge dock. Every change to a level passes through [method propose].

signal play_asked(wave: int)

## The level of the current scene tab, or null.
var node: TfLevelNode
var brush: TfBrush = TfBrush.new()

var _history: EditorUndoRedoManager
var _actions: HBoxContainer
var _message: Label
var _tabs: TabContainer = TabContainer.new()
var _map: TfMapPage = TfMapPage.new(brush)
var _waves: TfWavesPage = TfWavesPage.new()
var _playtest: TfPlaytestPage = TfPlaytestPage.new()
var _brief: TfBriefPage = TfBriefPage.new()
var _files: EditorFileDialog = EditorFileDialog.new()
var _content: Callable


func _init(history: EditorUndoRedoManager) -> void:
	name = "Towerforge"
	_history = history
	_actions = TfForms.row(self)
	TfForms.button(_actions, "Play", play_asked.emit.bind(1), "Play")
	TfForms.button(_actions, "Save", EditorInterface.save_scene, "Save")
	TfForms.button(_actions, "GLB", _export.bind("glb"), "MeshInstance3D").tooltip_text = "Export a model"
	TfForms.button(_actions, "Scene", _export.bind("tscn"), "PackedScene").tooltip_text = "Export a .tscn"
	_message = TfForms.text(self, "")
	_message.name = "Message"
	_tabs.size_flags_vertical = SIZE_EXPAND_FILL
	_tabs.clip_tabs = false
	add_child(_tabs)
	for page: Control in [_map, _waves, _playtest, _brief]:
		var scroll: ScrollContainer = ScrollContainer.new()
		scroll.name = page.name
		scroll.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
		page.size_flags_horizontal = SIZE_EXPAND_FILL
		page.size_flags_vertical = SIZE_EXPAND_FILL
		scroll.add_child(page)
		_tabs.add_child(scroll)
	_files.name = "Files"
	_files.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE
	_files.file_selected.connect(_write)
	add_child(_files)
	for source: Object in [brush, _map, _waves]:
		source.proposed.connect(propose)
	_waves.play_asked.connect(play_asked.emit)
	_brief.designed.connect(_on_designed)
	_refresh()


func show_scene(root: Node) -> void:
	if is_instance_valid(node):
		node.rebuilt.disconnect(_refresh)
	node = root as TfLevelNode
	if node != null:
		node.rebuilt.connect(_refresh)
	_refresh()


## Whether clicks in the 3D view edit the map.
func is_brushing() -> bool:
	return is_instance_valid(node) and _map.is_visible_in_tree()


## Makes [param program] the level's text, as a step that can be undone, unless it is no level.
func propose(action: String, program: String) -> void:
	var problem: String = TfLevelFile.parse(program, node.rules).problem
	if problem:
		_refresh()
		_say("Not done: %s." % RegEx.create_from_string("^line \\d+: ").sub(problem, ""), true)
	elif program != node.program:
		_history.create_action(action, UndoRedo.MERGE_DISABLE, node)
		_history.add_do_property(node, "program", program)
		_history.add_undo_property(node, "program", node.program)
		_history.commit_action()


func _refresh() -> void:
	var has_level: bool = node != null and node.level != null
	var had_level: bool = _actions.visible
	_actions.visible = has_level
	for tab: int in _tabs.get_tab_count() - 1:
		_tabs.set_tab_disabled(tab, not has_level)
	if has_level:
		_say("")
		for page: Control in [_map, _waves, _playtest]:
			page.show_level(node)
		if not had_level:
			_tabs.current_tab = 0
		return
	_tabs.current_tab = _tabs.get_tab_count() - 1
	if node == null:
		_say("Open a .level file from the FileSystem dock, or generate one.")
	else:
		_say("%s. Edit Program in the Inspector." % node.problem, true)


func _say(text: String, is_problem: bool = false) -> void:
	_message.text = text
	_message.visible = text != ""
	var colour: String = "warning_color" if is_problem else "font_color"
	_message.add_theme_color_override(
		"font_color", EditorInterface.get_editor_theme().get_color(colour, "Editor")
	)


func _export(extension: String) -> void:
	var extras: Dictionary = node.level.to_dictionary().merged({"program": node.program})
	var content: Callable = TfSceneFile.write.bind(node.level)
	if extension == "glb":
		content = TfGlb.write.bind(node.level, extras)
	_ask_where(node.scene_file_path.get_basename() + "." + extension, content)


func _on_designed(program: String) -> void:
	var folder: String = "res://levels" if DirAccess.dir_exists_absolute("res://levels") else "res://"
	var number: int = 1
	while FileAccess.file_exists(folder.path_join("level_%d.level" % number)):
		number += 1
	_ask_where(folder.path_join("level_%d.level" % number), TfLevelLoader.file_bytes.bind(program, false))


## The dialog asks before it lets a file be overwritten.
func _ask_where(suggestion: String, content: Callable) -> void:
	_content = content
	_files.filters = ["*." + suggestion.get_extension()]
	_files.current_path = suggestion
	_files.popup_file_dialog()


func _write(path: String) -> void:
	var bytes: PackedByteArray = _content.call()
	var file: FileAccess = null if bytes.is_empty() else FileAccess.open(path, FileAccess.WRITE)
	if file == null or not file.store_buffer(bytes):
		_say("%s cannot be written." % path, true)
		return
	file.close()
	if path in EditorInterface.get_open_scenes():
		EditorInterface.reload_scene_from_path(path)
	if path.get_extension() == "level":
		EditorInterface.get_resource_filesystem().update_file(path)
		EditorInterface.open_scene_from_path(path)
	else:
		EditorInterface.get_resource_filesystem().scan()
		_say("Exported %s." % path)
