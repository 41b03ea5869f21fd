class_name TfWidgets
extends RefCounted
## Small controls in the game's look. Each is added to the parent that it is given.

const EDGE: int = 14


static func label(parent: Node, text: String, variation: String = "") -> Label:
	var made: Label = Label.new()
	made.text = text
	made.theme_type_variation = variation
	parent.add_child(made)
	return made


## What a tower or an enemy is called on screen.
static func title(figures: Dictionary) -> String:
	return sentence([figures["title"].replace("_", " ")])


static func sentence(parts: PackedStringArray) -> String:
	var text: String = ", ".join(parts)
	return text.left(1).to_upper() + text.substr(1)


static func paragraph(parent: Node, text: String, width: float, variation: String = "") -> Label:
	var made: Label = label(parent, text, variation)
	made.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	made.custom_minimum_size.x = width
	return made


static func button(parent: Node, text: String, action: Callable, variation: String = "") -> Button:
	var made: Button = Button.new()
	made.text = text
	made.name = text.to_pascal_case() if text else "Button"
	made.theme_type_variation = variation
	made.mouse_default_cursor_shape = Control.CURSOR_POINTING_HAND
	made.pressed.connect(action)
	parent.add_child(made)
	return made


static func picture(parent: Node, texture: Texture2D, size: float) -> TextureRect:
	var made: TextureRect = TextureRect.new()
	made.texture = texture
	made.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
	made.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_CENTERED
	made.custom_minimum_size = Vector2(size, size)
	made.mouse_filter = Control.MOUSE_FILTER_IGNORE
	parent.add_child(made)
	return made


static func line(parent: Node, is_vertical: bool, separation: int = 8) -> BoxContainer:
	var made: BoxContainer = BoxContainer.new()
	made.vertical = is_vertical
	made.mouse_filter = Control.MOUSE_FILTER_IGNORE
	made.add_theme_constant_override("separation", separation)
	parent.add_child(made)
	return made


## Holds [param control] at a place in its parent: 0, 0.5 or 1 across and down. It grows inwards.
static func pin(parent: Node, control: Control, place: Vector2, inset: float = EDGE) -> Control:
	var growth: Array[int] = [
		Control.GROW_DIRECTION_END, Control.GROW_DIRECTION_BOTH, Control.GROW_DIRECTION_BEGIN
	]
	parent.add_child(control)
	for side: int in 4:
		control.set_anchor(side as Side, place[side % 2], true)
	for side: int in 4:
		control.set_offset(side as Side, inset * (1.0 - 2.0 * place[side % 2]))
	control.grow_horizontal = growth[int(place.x * 2.0)] as Control.GrowDirection
	control.grow_vertical = growth[int(place.y * 2.0)] as Control.GrowDirection
	return control


static func clear(parent: Node) -> void:
	for child: Node in parent.get_children():
		parent.remove_child(child)
		child.queue_free()
