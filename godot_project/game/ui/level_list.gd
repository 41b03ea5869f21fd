class_name TfLevelList
extends ScrollContainer
## Levels to choose from, each a row with its map. The choice follows the focus.

signal chosen(entry: TfEntry)
signal play_asked

## What stays in view above and below the chosen level.
const HEADROOM: int = 32

var _column: BoxContainer
var _group: ButtonGroup = ButtonGroup.new()
var _choices: Dictionary[TfEntry, Button] = {}
var _marked: TfEntry


func _init(entries: Array[TfEntry]) -> void:
	name = "List"
	horizontal_scroll_mode = SCROLL_MODE_DISABLED
	size_flags_vertical = SIZE_EXPAND_FILL
	_column = TfWidgets.line(self, true, 6)
	_column.size_flags_horizontal = SIZE_EXPAND_FILL
	for entry: TfEntry in entries:
		_add_row(entry)
	_link(_choices.values().map(func(row: Button) -> Array: return [row]))


## Shows [param entry] as the chosen one, and gives it the keys.
func mark(entry: TfEntry) -> void:
	_marked = entry
	_choices[entry].button_pressed = true
	_choices[entry].grab_focus()
	# A new list has no layout until the frame ends.
	if not get_tree().process_frame.is_connected(_reveal):
		get_tree().process_frame.connect(_reveal, CONNECT_ONE_SHOT)


func _reveal() -> void:
	var choice: Button = _choices[_marked]
	var top: float = choice.global_position.y - _column.global_position.y
	scroll_vertical = int(clampf(scroll_vertical, top + choice.size.y + HEADROOM - size.y, top - HEADROOM))


## Godot's own search for the next control up or down loses its way beyond what is in view.
func _link(rows: Array) -> void:
	for row: int in range(1, rows.size()):
		for place: int in maxi(rows[row - 1].size(), rows[row].size()):
			var upper: Button = rows[row - 1][mini(place, rows[row - 1].size() - 1)]
			var lower: Button = rows[row][mini(place, rows[row].size() - 1)]
			if upper.focus_neighbor_bottom.is_empty():
				upper.focus_neighbor_bottom = upper.get_path_to(lower)
			if lower.focus_neighbor_top.is_empty():
				lower.focus_neighbor_top = lower.get_path_to(upper)


func _add_choice(parent: Node, entry: TfEntry) -> Button:
	var choice: Button = TfWidgets.button(parent, "", func() -> void: chosen.emit(entry))
	choice.name = entry.title.to_pascal_case() if entry.title.to_pascal_case() else "Level"
	choice.toggle_mode = true
	choice.button_group = _group
	choice.add_theme_stylebox_override("focus", StyleBoxEmpty.new())
	choice.focus_entered.connect(func() -> void: _on_focused.call_deferred(entry))
	choice.gui_input.connect(_on_input.bind(entry))
	_choices[entry] = choice
	return choice


func _on_focused(entry: TfEntry) -> void:
	if _choices[entry].has_focus() and entry != _marked:
		chosen.emit(entry)


func _on_input(event: InputEvent, entry: TfEntry) -> void:
	var is_double_click: bool = event is InputEventMouseButton and event.double_click
	if entry == _marked and (is_double_click or event.is_action_pressed("ui_accept")):
		accept_event()
		play_asked.emit()


func _add_row(entry: TfEntry) -> void:
	var row: Button = _add_choice(_column, entry)
	row.text = entry.title
	row.icon = _map_of(entry.level)
	row.alignment = HORIZONTAL_ALIGNMENT_LEFT
	row.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	row.texture_filter = TEXTURE_FILTER_LINEAR
	row.add_theme_constant_override("h_separation", 12)


## The level's roads on its ground, as a small square.
func _map_of(level: TfLevel) -> Texture2D:
	var palette: TfTheme = TfTheme.named(level.theme)
	var side: int = maxi(level.width, level.height)
	var corner: Vector2i = Vector2i(side - level.width, side - level.height) / 2
	var image: Image = Image.create_empty(side, side, false, Image.FORMAT_RGBA8)
	for cell: int in level.ground.size():
		var kinds: Dictionary = {TfLevel.Ground.ROAD: "road", TfLevel.Ground.WATER: "water"}
		image.set_pixelv(
			corner + level.place_of(cell), palette.colour(kinds.get(level.ground[cell], "ground"))
		)
	image.resize(80, 80, Image.INTERPOLATE_NEAREST)
	var texture: ImageTexture = ImageTexture.create_from_image(image)
	texture.set_size_override(Vector2i(40, 40))
	return texture
