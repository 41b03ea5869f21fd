@tool
class_name TfDock
extends VBoxContainer
## The Towerforge dock. Every change to a level passes through [method propose].

## How often the rules' file is looked at. It may lie outside the project, where Godot watches nothing.
const RULES_SECONDS: float = 1.0

## The level of the current scene tab, or null.
var node: TfLevelNode
var brush: TfBrush = TfBrush.new()
## Where new levels are offered a place.
var folder: String = "res://levels"

var _history: EditorUndoRedoManager
var _rules: TfRules
var _rules_line: Label
var _actions: HBoxContainer
var _message: Label
var _explainer: TfExplainer = TfExplainer.new()
var _summary: TfSummary = TfSummary.new()
var _tabs: TabContainer = TabContainer.new()
var _map: TfMapPage = TfMapPage.new(brush)
var _waves: TfWavesPage = TfWavesPage.new()
var _explain: TfExplainPage = TfExplainPage.new()
var _brief: TfBriefPage = TfBriefPage.new()
var _files: EditorFileDialog = EditorFileDialog.new()
var _content: Callable


func _init(history: EditorUndoRedoManager) -> void:
	name = "Towerforge"
	_history = history
	_actions = TfForms.row(self)
	TfForms.button(_actions, "Play", _play.bind(1), "Play")
	TfForms.button(_actions, "Save", EditorInterface.save_scene, "Save")
	TfForms.button(_actions, "GLB", _export.bind("glb"), "MeshInstance3D").tooltip_text = "Export a model"
	TfForms.button(_actions, "Scene", _export.bind("tscn"), "PackedScene").tooltip_text = "Export a .tscn"
	_rules_line = TfForms.text(self, "")
	_rules_line.name = "Rules"
	_rules_line.modulate.a = 0.7
	_rules_line.mouse_filter = MOUSE_FILTER_PASS
	_message = TfForms.text(self, "")
	_message.name = "Message"
	add_child(_summary)
	_tabs.size_flags_vertical = SIZE_EXPAND_FILL
	_tabs.clip_tabs = false
	add_child(_tabs)
	for page: Control in [_map, _waves, _explain, _brief]:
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
	for source: Object in [brush, _map, _waves, _explain]:
		source.proposed.connect(propose)
	_waves.play_asked.connect(_play)
	_summary.graph.wave_chosen.connect(_on_wave_chosen)
	_brief.designed.connect(_on_designed)
	add_child(_explainer)
	var watch: Timer = Timer.new()
	watch.wait_time = RULES_SECONDS
	watch.autostart = true
	watch.timeout.connect(_follow_rules)
	add_child(watch)


func show_scene(root: Node) -> void:
	if is_instance_valid(node):
		node.rebuilt.disconnect(_refresh)
		node.explained.disconnect(_show_explanation)
	node = root as TfLevelNode
	if node != null:
		node.rebuild()
		node.rebuilt.connect(_refresh)
		node.explained.connect(_show_explanation)
	_refresh()


## Opens a level's file, in the project or not, in a tab.
func open(path: String) -> void:
	var local: String = TfLinks.in_project(path)
	if not local:
		_say("%s is outside the project, and no link to it can be made." % path, true)
		return
	EditorInterface.get_resource_filesystem().update_file(local)
	EditorInterface.open_scene_from_path(local)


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


func _follow_rules() -> void:
	if _rules != TfProjectRules.current():
		_refresh()


func _show_rules() -> void:
	_rules = TfProjectRules.current()
	var title: String = "not valid" if _rules.problems else _rules.name
	_rules_line.text = "Rules: %s, %s" % [title, TfProjectRules.source()]
	_rules_line.tooltip_text = (
		"%s\nHash %s\n`towerforge rules export` writes a project's own."
		% [TfRules.path_in_use(), _rules.fingerprint]
	)
	_brief.show_rules(_rules)


func _refresh() -> void:
	if not is_instance_valid(node):
		node = null
	if _rules != TfProjectRules.current():
		_show_rules()
		if node != null:
			node.rebuild()
	_explainer.follow(node)
	var has_level: bool = node != null and node.level != null
	var had_level: bool = _actions.visible
	_actions.visible = has_level
	_summary.visible = has_level
	for tab: int in _tabs.get_tab_count() - 1:
		_tabs.set_tab_disabled(tab, not has_level)
	if has_level:
		_say("")
		_map.show_level(node)
		_waves.show_level(node)
		_show_explanation()
		if not had_level:
			_tabs.current_tab = 0
		return
	_tabs.current_tab = _tabs.get_tab_count() - 1
	if _rules.problems:
		_say(TfProjectRules.problem() + ".", true)
	elif node == null:
		_say("Open a .level file from the FileSystem dock, or generate one.")
	else:
		_say("%s. Edit Program in the Inspector." % node.problem, true)


func _show_explanation() -> void:
	_summary.show_explanation(node)
	_explain.show_explanation(node)


func _on_wave_chosen(wave: int) -> void:
	_waves.get_parent().show()
	_waves.select(wave)


func _play(wave: int) -> void:
	_say(TfLauncher.play(node, wave), true)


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
	_ask_where(TfLinks.target_of(node.scene_file_path).get_basename() + "." + extension, content)


func _on_designed(program: String) -> void:
	var place: String = folder if DirAccess.dir_exists_absolute(folder) else "res://"
	var number: int = 1
	while FileAccess.file_exists(place.path_join("level_%d.level" % number)):
		number += 1
	_ask_where(place.path_join("level_%d.level" % number), TfLevelLoader.file_bytes.bind(program, false))


## The dialog asks before it lets a file be overwritten.
func _ask_where(suggestion: String, content: Callable) -> void:
	_content = content
	var is_outside: bool = not suggestion.begins_with("res://")
	_files.access = EditorFileDialog.ACCESS_FILESYSTEM if is_outside else EditorFileDialog.ACCESS_RESOURCES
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
	for scene: String in EditorInterface.get_open_scenes():
		if scene and path in [scene, TfLinks.target_of(scene)]:
			EditorInterface.reload_scene_from_path(scene)
	if path.get_extension() == "level":
		open(path)
	else:
		EditorInterface.get_resource_filesystem().scan()
		_say("Exported %s." % path)
