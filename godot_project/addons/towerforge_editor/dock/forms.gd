@tool
class_name TfForms
extends RefCounted
## The dock's plain controls. Each is added to the parent that it is given.


## A child may be in the middle of its own signal.
static func clear(parent: Node) -> void:
	for child: Node in parent.get_children():
		parent.remove_child(child)
		child.queue_free()


static func row(parent: Node) -> HBoxContainer:
	var made: HBoxContainer = HBoxContainer.new()
	parent.add_child(made)
	return made


static func text(parent: Node, words: String, wraps: bool = true) -> Label:
	var made: Label = Label.new()
	made.text = words
	made.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	if wraps:
		made.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
		made.custom_minimum_size.x = 200 * EditorInterface.get_editor_scale()
	parent.add_child(made)
	return made


static func button(parent: Node, title: String, action: Callable, icon: String = "") -> Button:
	var made: Button = Button.new()
	made.name = title.to_pascal_case()
	made.text = title
	made.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	if icon:
		made.icon = EditorInterface.get_editor_theme().get_icon(icon, "EditorIcons")
	made.pressed.connect(action)
	parent.add_child(made)
	return made


static func number(parent: Node, title: String, bounds: Vector2, value: float, step: float = 1.0) -> SpinBox:
	var made: SpinBox = SpinBox.new()
	made.name = title.to_pascal_case()
	made.tooltip_text = title
	made.step = step
	made.min_value = bounds.x
	made.max_value = bounds.y
	made.value = value
	made.select_all_on_focus = true
	made.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	parent.add_child(made)
	return made


static func choice(parent: Node, title: String, items: Array, selected: int = 0) -> OptionButton:
	var made: OptionButton = OptionButton.new()
	made.name = title.to_pascal_case()
	made.tooltip_text = title
	made.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	made.fit_to_longest_item = false
	made.clip_text = true
	for item: String in items:
		made.add_item(item)
	made.select(selected)
	parent.add_child(made)
	return made


static func grid(parent: Node, columns: int) -> GridContainer:
	var made: GridContainer = GridContainer.new()
	made.columns = columns
	parent.add_child(made)
	return made


## A grid's next row, begun with its title. Returns the grid.
static func titled(table: GridContainer, title: String) -> GridContainer:
	text(table, title, false)
	return table
