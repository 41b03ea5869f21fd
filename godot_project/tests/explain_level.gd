@tool
extends "edit_level.gd"
## Further scenes for a sitting in the editor: explanations, rules, and a file from outside the project.


## What the dock and the map show, once the open level has been explained.
func _explanation() -> Dictionary:
	await _hands.until(func() -> bool: return _dock.node != null and not _dock.node.explanation.is_empty())
	var signs: Dictionary = {}
	for layer: TfMarks in _dock.node.overlay.get_children():
		var labels: Array = layer.get_children().map(func(label: Label3D) -> String: return label.text)
		signs[layer.name] = {"is_drawn": layer.mesh != null and layer.visible, "labels": labels}
	var graph: TfWaveGraph = _dock.find_child("Graph", true, false)
	var findings: Array = _dock.find_child("Findings", true, false).find_children("*", "Label", true, false)
	return {
		"program": _dock.node.program,
		"rules": _dock.get_node("Rules").text,
		"hash": _dock.node.explanation.get("rules"),
		"verdict": _dock.find_child("Verdict", true, false).text,
		"waves": graph.waves,
		"spikes": graph.spikes,
		"findings": findings.map(func(label: Label) -> String: return label.text),
		"map": signs,
	}


func _advice() -> Dictionary:
	await _tab("Explain")
	var seen: Dictionary = {"before": await _explanation()}
	await _hands.photograph("editor-explain")
	await _hands.press(_dock, "Deaths")
	await _hands.press(_dock, "Apply1")
	seen["applied"] = await _explanation()
	await _hands.press(_dock, "Deaths")
	await _hands.key(KEY_Z, true)
	seen["undone"] = _dock.node.program
	await _explanation()
	var graph: TfWaveGraph = _hands.find(_dock, "Graph")
	await _hands.click(graph.global_position + graph.size * Vector2(0.85, 0.5))
	await _hands.frames(2)
	seen["wave_chosen"] = _hands.find(_dock, "List").get_selected_items()[0]
	await _hands.photograph("editor-waves")
	return seen


## Edits while an earlier text is being played.
func _overtaken() -> Dictionary:
	var node: TfLevelNode = _dock.node
	var program: String = node.program
	var seen: Dictionary = {"explained": [], "most_jobs": 0}
	var note: Callable = func() -> void: seen["explained"].append(node.explanation["difficulty"])
	node.explained.connect(note)
	await _start_a_job()
	for gold: int in [40, 50, 60]:
		node.program = TfEdits.new(program).set_figure("gold", gold)
	node.program = program
	seen["meanwhile"] = {
		"verdict": _hands.find(_dock, "Verdict").text,
		"is_dimmed": _hands.find(_dock, "Graph").modulate.a < 1,
		"has_marks": node.model.has_node("Overlay"),
		"has_advice": _dock.find_child("Apply1", true, false) != null,
	}
	while node.explanation.is_empty():
		seen["most_jobs"] = maxi(seen["most_jobs"], _jobs())
		await _hands.frames()
	node.explained.disconnect(note)
	return seen


## Returns the jobs that were running once the tab was gone.
func _close_while_busy() -> int:
	await _start_a_job()
	EditorInterface.close_scene()
	var running: int = _jobs()
	await _hands.until(func() -> bool: return _jobs() == 0)
	return running


func _disable_while_busy() -> int:
	await _start_a_job()
	EditorInterface.set_plugin_enabled(PLUGIN, false)
	var running: int = _jobs()
	await _hands.until(func() -> bool: return _jobs() == 0)
	return running


## The editor quits after its last scene.
func _quit_while_busy() -> int:
	await _start_a_job()
	return _jobs()


func _rules() -> Dictionary:
	var seen: Dictionary = {}
	for step: Array in _request["rules"]:
		var before: String = _dock.get_node("Rules").text
		FileAccess.open(_request["rules_file"], FileAccess.WRITE).store_string(step[1])
		await _hands.until(func() -> bool: return _dock.get_node("Rules").text != before)
		seen[step[0]] = {"rules": _dock.get_node("Rules").text, "message": _dock.get_node("Message").text}
		if _dock.node.level != null:
			seen[step[0]].merge(await _explanation())
	return seen


func _given_file() -> Dictionary:
	var seen: Dictionary = await _explanation()
	await _hands.frames(5)
	await _tab("Map")
	await _type("Gold", "333")
	return seen


func _open_by_path() -> Dictionary:
	_dock.open(_request["level"])
	return await _explanation()


func _start_a_job() -> void:
	await _hands.until(func() -> bool: return _jobs() == 0 and not _dock.node.explanation.is_empty())
	_dock.node.program = TfEdits.new(_dock.node.program).set_figure("gold", 5000)
	await _hands.until(func() -> bool: return _jobs() > 0)


func _jobs() -> int:
	var is_job: Callable = func(link: Dictionary) -> bool:
		return link["callable"].get_object() is TfBackgroundJob
	return get_tree().process_frame.get_connections().filter(is_job).size()
