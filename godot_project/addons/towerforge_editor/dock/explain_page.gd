@tool
class_name TfExplainPage
extends VBoxContainer
## Advice to apply, cheap wins, who loses lives and to what, and the choice of marks on the map.

signal proposed(action: String, program: String)

var _node: TfLevelNode
var _layers: HBoxContainer
var _findings: VBoxContainer = VBoxContainer.new()


func _init() -> void:
	name = "Explain"
	_layers = TfForms.row(self)
	_layers.name = "Layers"
	for layer: String in TfOverlay.LAYERS:
		var box: CheckBox = CheckBox.new()
		box.name = layer
		box.text = layer
		box.tooltip_text = TfOverlay.LAYERS[layer]
		box.button_pressed = true
		box.size_flags_horizontal = SIZE_EXPAND_FILL
		box.toggled.connect(_show_layers.unbind(1))
		_layers.add_child(box)
	_findings.name = "Findings"
	add_child(_findings)


## Advice holds a whole program, so none may outlast the text that it was made for.
func show_explanation(node: TfLevelNode) -> void:
	_node = node
	_layers.visible = TfCore.is_built()
	_show_layers()
	TfForms.clear(_findings)
	var found: Dictionary = node.explanation
	if not found or found["problem"]:
		return
	for note: String in found["notes"]:
		TfForms.text(_findings, note)
	if "advice" in found:
		_add_advice(found["advice"])
		var wins: Array = found["cheap_wins"].map(func(win: Dictionary) -> String: return win["text"])
		TfForms.text(_findings, "Cheap wins: %s." % ("; ".join(wins) if wins else "none")).name = "CheapWins"
		_findings.add_child(HSeparator.new())
	var columns: HFlowContainer = HFlowContainer.new()
	_findings.add_child(columns)
	_add_column(columns, "Lives lost", found["by_player"], "%.1f", found["lives"])
	_add_column(columns, "Leaks", found.get("leaked", {}), "%.1f", 1)
	_add_column(columns, "Gold", found.get("towers", {}), "%.0f%%", 100)


func _add_advice(advice: Array) -> void:
	for index: int in advice.size():
		var row: HBoxContainer = TfForms.row(_findings)
		TfForms.text(row, advice[index]["text"]).size_flags_horizontal = SIZE_EXPAND_FILL
		var apply: Button = TfForms.button(
			row, "Apply", proposed.emit.bind("Apply advice", advice[index]["program"])
		)
		apply.name = "Apply%d" % (index + 1)
		apply.size_flags_horizontal = SIZE_FILL
		apply.size_flags_vertical = SIZE_SHRINK_CENTER
	if advice.is_empty():
		TfForms.text(_findings, "No change that was tried made a clear difference.")
	_findings.add_child(HSeparator.new())


func _add_column(parent: Node, title: String, figures: Dictionary, style: String, factor: float) -> void:
	if figures.is_empty():
		return
	var column: VBoxContainer = VBoxContainer.new()
	column.size_flags_horizontal = SIZE_EXPAND_FILL
	column.add_theme_constant_override("separation", 0)
	parent.add_child(column)
	TfForms.text(column, title, false).modulate.a = 0.7
	var keys: Array = figures.keys()
	keys.sort_custom(func(one: String, other: String) -> bool: return figures[one] > figures[other])
	for key: String in keys:
		TfForms.text(column, "%s %s" % [style % (figures[key] * factor), key], false)


func _show_layers() -> void:
	if is_instance_valid(_node) and _node.overlay != null:
		for box: CheckBox in _layers.get_children():
			_node.overlay.get_node(NodePath(box.name)).visible = box.button_pressed
