class_name TfMenuScreen
extends Control
## The list of levels, beside the chosen one.

signal chosen(entry: TfEntry)
signal play_asked
signal replay_asked
signal save_asked
signal open_asked
signal new_level_asked

const FREE_AREA: Rect2 = Rect2(0.29, 0.02, 0.7, 0.8)
const TEXT_WIDTH: float = 300.0

var _entries: Array[TfEntry]
var _entry: TfEntry
var _rows: ButtonGroup = ButtonGroup.new()
var _scroll: ScrollContainer = ScrollContainer.new()
var _stage: TfStage
var _title: Label
var _blurb: Label
var _facts: Label
var _save: Button


func _init(entries: Array[TfEntry]) -> void:
	name = "Menu"
	_entries = entries
	set_anchors_preset(PRESET_FULL_RECT)
	mouse_filter = MOUSE_FILTER_IGNORE
	_add_list()
	_add_details()


## Shows one of the entries, and gives its row the keys.
func show_entry(entry: TfEntry) -> void:
	if entry != _entry:
		_entry = entry
		if _stage != null:
			_stage.free()
		_stage = TfStage.new(entry.level)
		_stage.add_child(TfScenery.build(entry.level))
		_stage.add_child(TfOrbit.new(_stage, entry.level, FREE_AREA))
		add_child(_stage)
	var row: BaseButton = _rows.get_buttons().filter(_is_row_of.bind(entry))[0]
	row.button_pressed = true
	row.grab_focus()
	refresh()


## Call when the entry has gained its playtest.
func refresh() -> void:
	var level: TfLevel = _entry.level
	_title.text = _entry.title
	_blurb.text = _entry.blurb
	_blurb.visible = _entry.blurb != ""
	_save.visible = _entry.path == ""
	var facts: PackedStringArray = [
		"%d × %d" % [level.width, level.height],
		"1 road" if level.roads.size() == 1 else "%d roads" % level.roads.size(),
		"1 wave" if level.waves.size() == 1 else "%d waves" % level.waves.size(),
		"playtesting…",
	]
	if not _entry.playtest.is_empty():
		var difficulty: float = _entry.playtest["difficulty"]
		facts[-1] = "%s, difficulty %.2f" % [TfLook.difficulty_word(difficulty), difficulty]
		if not _entry.playtest["winnable"]:
			facts.append("no win is known")
	_facts.text = "  ·  ".join(facts)


func _is_row_of(row: BaseButton, entry: TfEntry) -> bool:
	return row.get_meta("entry") == entry


func _add_list() -> void:
	var side: Control = TfWidgets.pin(self, PanelContainer.new(), Vector2.ZERO)
	side.set_anchor_and_offset(SIDE_BOTTOM, 1.0, -TfWidgets.EDGE)
	side.add_theme_stylebox_override("panel", TfLook.box(Color(TfLook.INK, 0.94), 18, Vector2(20, 18)))
	var column: BoxContainer = TfWidgets.line(side, true)
	column.custom_minimum_size.x = 280
	TfWidgets.label(column, "Towerforge", "Title")
	_scroll.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	_scroll.size_flags_vertical = SIZE_EXPAND_FILL
	_scroll.follow_focus = true
	column.add_child(_scroll)
	var list: BoxContainer = TfWidgets.line(_scroll, true, 6)
	list.size_flags_horizontal = SIZE_EXPAND_FILL
	for entry: TfEntry in _entries:
		_add_row(list, entry)
	TfWidgets.button(column, "New level", new_level_asked.emit)
	var row: BoxContainer = TfWidgets.line(column, false)
	TfWidgets.button(row, "Open a file", open_asked.emit).size_flags_horizontal = SIZE_EXPAND_FILL
	TfWidgets.button(row, "Quit", func() -> void: get_tree().quit())


func _add_row(list: Node, entry: TfEntry) -> void:
	var row: Button = TfWidgets.button(list, entry.title, func() -> void: chosen.emit(entry))
	row.set_meta("entry", entry)
	row.icon = _map_of(entry.level)
	row.alignment = HORIZONTAL_ALIGNMENT_LEFT
	row.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	row.texture_filter = TEXTURE_FILTER_LINEAR
	row.toggle_mode = true
	row.button_group = _rows
	row.add_theme_constant_override("h_separation", 12)
	row.add_theme_stylebox_override("focus", StyleBoxEmpty.new())
	row.focus_entered.connect(func() -> void: _on_row_focused.call_deferred(row))
	row.gui_input.connect(_on_row_input)


func _on_row_focused(row: Button) -> void:
	if row.has_focus() and not _is_row_of(row, _entry):
		chosen.emit(row.get_meta("entry"))


func _on_row_input(event: InputEvent) -> void:
	var is_double_click: bool = event is InputEventMouseButton and event.double_click
	if is_double_click or event.is_action_pressed("ui_accept"):
		accept_event()
		play_asked.emit()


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


func _add_details() -> void:
	var card: Control = TfWidgets.pin(self, PanelContainer.new(), Vector2.ONE)
	card.set_anchor_and_offset(SIDE_LEFT, 0.0, 320 + 2 * TfWidgets.EDGE)
	card.add_theme_stylebox_override("panel", TfLook.box(Color(TfLook.INK, 0.94), 18, Vector2(20, 14)))
	var row: BoxContainer = TfWidgets.line(card, false)
	var words: BoxContainer = TfWidgets.line(row, true, 2)
	words.size_flags_horizontal = SIZE_EXPAND_FILL
	_title = TfWidgets.label(words, "", "Heading")
	_title.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_blurb = TfWidgets.paragraph(words, "", TEXT_WIDTH)
	_facts = TfWidgets.paragraph(words, "", TEXT_WIDTH, "Note")
	_save = TfWidgets.button(row, "Save", save_asked.emit)
	var replay: Button = TfWidgets.button(row, "Watch a win", replay_asked.emit)
	var play: Button = TfWidgets.button(row, "Play", play_asked.emit, "Primary")
	play.custom_minimum_size.x = 120
	for button: Button in [_save, replay, play]:
		button.size_flags_vertical = SIZE_SHRINK_CENTER
		button.custom_minimum_size.y = 48
