class_name TfSheet
extends ColorRect
## A card in the middle of a dimmed screen, which keeps the mouse and the keys to itself.

signal dismissed

const WIDTH: float = 340.0

var column: BoxContainer

var _focused: Control


func _init(title: String, colour: Color = TfLook.GOLD) -> void:
	name = "Sheet"
	color = Color(TfLook.INK, 0.45)
	mouse_force_pass_scroll_events = false
	set_anchors_preset(PRESET_FULL_RECT)
	var card: Control = TfWidgets.pin(self, PanelContainer.new(), Vector2(0.5, 0.5))
	card.add_theme_stylebox_override("panel", TfLook.box(TfLook.INK, 20, Vector2(30, 24)))
	column = TfWidgets.line(card, true, 10)
	column.custom_minimum_size.x = WIDTH
	var heading: Label = TfWidgets.paragraph(column, title, WIDTH, "Title")
	heading.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	heading.max_lines_visible = 2
	heading.add_theme_color_override("font_color", colour)


func _ready() -> void:
	get_viewport().gui_focus_changed.connect(_on_focus_changed)
	var buttons: Array[Node] = find_children("*", "Button", true, false)
	var primary: Array[Node] = buttons.filter(
		func(button: Button) -> bool: return button.theme_type_variation == &"Primary"
	)
	_focused = (primary + buttons)[0]
	_focused.grab_focus()


func _unhandled_input(event: InputEvent) -> void:
	get_viewport().set_input_as_handled()
	if event.is_action_pressed("ui_cancel"):
		dismissed.emit()


func add_text(text: String, variation: String = "") -> Label:
	var label: Label = TfWidgets.paragraph(column, text, WIDTH, variation)
	label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	return label


## Three stars, of which [param earned] shine.
func add_stars(earned: int) -> void:
	var row: BoxContainer = TfWidgets.line(column, false)
	row.alignment = BoxContainer.ALIGNMENT_CENTER
	for star: int in 3:
		var picture: TextureRect = TfWidgets.picture(row, TfLook.glyph("star", 52), 52)
		picture.modulate = TfLook.GOLD if star < earned else TfLook.SLATE


func add_table(rows: Dictionary[String, String]) -> void:
	var table: GridContainer = GridContainer.new()
	table.columns = 2
	table.add_theme_constant_override("h_separation", 18)
	table.add_theme_constant_override("v_separation", 1)
	column.add_child(table)
	for key: String in rows:
		TfWidgets.label(table, key, "Note").add_theme_color_override("font_color", TfLook.PAPER)
		TfWidgets.label(table, rows[key], "Note")


## Tab and the arrows would otherwise wander to the controls underneath.
func _on_focus_changed(control: Control) -> void:
	if is_ancestor_of(control):
		_focused = control
	elif can_process() and not is_queued_for_deletion():
		_focused.grab_focus.call_deferred()
