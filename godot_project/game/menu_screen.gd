class_name TfMenuScreen
extends Control
## The list of levels, beside the chosen one.

signal chosen(entry: TfEntry)
signal play_asked
signal endless_asked
signal replay_asked
signal save_asked
signal open_asked
signal new_level_asked

const FREE_AREA: Rect2 = Rect2(0.29, 0.02, 0.7, 0.8)
const TEXT_WIDTH: float = 300.0

var _entry: TfEntry
var _list: TfLevelList
var _column: BoxContainer
var _heading: Label
var _footer: BoxContainer
var _stage: TfStage
var _title: Label
var _blurb: Label
var _facts: Label
var _achieved: Label
var _save: Button


func _init(list: TfLevelList) -> void:
	name = "Menu"
	_list = list
	list.chosen.connect(chosen.emit)
	list.play_asked.connect(play_asked.emit)
	set_anchors_preset(PRESET_FULL_RECT)
	mouse_filter = MOUSE_FILTER_IGNORE
	_add_list()
	_add_details()


## Offers levels from the designer and from files.
func add_sources() -> void:
	var design: Button = TfWidgets.button(_column, "New level", new_level_asked.emit)
	_column.move_child(design, _footer.get_index())
	var open: Button = TfWidgets.button(_footer, "Open a file", open_asked.emit)
	open.size_flags_horizontal = SIZE_EXPAND_FILL
	_footer.move_child(open, 0)


## Names the campaign, and says how much of it is won.
func add_campaign(progress: TfProgress) -> void:
	var campaign: TfCampaign = progress.campaign
	var levels: int = campaign.entries.size()
	_heading.text = campaign.title
	_heading.add_theme_font_size_override("font_size", 30)
	var tally: String = "%d of %d won  ·  %d of %d stars"
	tally %= [progress.wins(), levels, progress.all_stars(), 3 * levels]
	if levels < campaign.count:
		tally += "\n%d more not made yet" % (campaign.count - levels)
	_column.move_child(TfWidgets.label(_column, tally, "Note"), _list.get_index())
	(_footer.get_child(0) as Button).size_flags_horizontal = SIZE_EXPAND_FILL


## Shows one of the entries with the player's [param achievements] on it, and gives its row the keys.
func show_entry(entry: TfEntry, achievements: PackedStringArray) -> void:
	if entry != _entry:
		_entry = entry
		if _stage != null:
			_stage.free()
		_stage = TfStage.new(entry.level)
		_stage.add_child(TfScenery.build(entry.level))
		_stage.add_child(TfOrbit.new(_stage, entry.level, FREE_AREA))
		add_child(_stage)
	_list.mark(entry)
	_achieved.text = TfWidgets.sentence(["  ·  ".join(achievements)])
	_achieved.visible = not achievements.is_empty()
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
	var difficulty: float = _entry.difficulty
	if difficulty != TfEntry.UNMEASURED:
		facts[-1] = "%s, difficulty %.2f" % [TfLook.difficulty_word(difficulty), difficulty]
	if not _entry.playtest.get("winnable", true):
		facts.append("no win is known")
	_facts.text = "  ·  ".join(facts)


func _add_list() -> void:
	var side: Control = TfWidgets.pin(self, PanelContainer.new(), Vector2.ZERO)
	side.set_anchor_and_offset(SIDE_BOTTOM, 1.0, -TfWidgets.EDGE)
	side.add_theme_stylebox_override("panel", TfLook.box(Color(TfLook.INK, 0.94), 18, Vector2(20, 18)))
	_column = TfWidgets.line(side, true)
	_column.custom_minimum_size.x = 280
	_heading = TfWidgets.label(_column, "Towerforge", "Title")
	_heading.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_column.add_child(_list)
	_footer = TfWidgets.line(_column, false)
	TfWidgets.button(_footer, "Quit", func() -> void: get_tree().quit())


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
	_achieved = TfWidgets.paragraph(words, "", TEXT_WIDTH, "Note")
	_achieved.add_theme_color_override("font_color", TfLook.GOLD)
	_save = TfWidgets.button(row, "Save", save_asked.emit)
	var replay: Button = TfWidgets.button(row, "Watch a win", replay_asked.emit)
	var endless: Button = TfWidgets.button(row, "Endless", endless_asked.emit)
	endless.tooltip_text = "This map, with waves that are written against your towers until you fall"
	var play: Button = TfWidgets.button(row, "Play", play_asked.emit, "Primary")
	play.custom_minimum_size.x = 120
	for button: Button in [_save, replay, endless, play]:
		button.size_flags_vertical = SIZE_SHRINK_CENTER
		button.custom_minimum_size.y = 48
