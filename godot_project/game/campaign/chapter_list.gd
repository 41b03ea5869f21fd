class_name TfChapterList
extends TfLevelList
## A campaign's levels as numbered tiles under their chapters, with the stars won or a lock.

const COLUMNS: int = 5
const TILE: Vector2 = Vector2(49, 52)

var _star: Texture2D = TfLook.glyph("star", 12)
var _lock: Texture2D = TfLook.glyph("lock", 12)


func _init(progress: TfProgress) -> void:
	super([])
	var campaign: TfCampaign = progress.campaign
	var reached: int = progress.reached().size()
	var tiles: GridContainer
	var rows: Array[Array] = []
	for place: int in campaign.entries.size():
		var entry: TfEntry = campaign.entries[place]
		if place == 0 or campaign.chapters[entry] != campaign.chapters[campaign.entries[place - 1]]:
			tiles = _add_chapter(campaign, campaign.chapters[entry])
		_add_tile(tiles, entry, campaign.numbers[entry], progress.stars(entry), place < reached)
		if place < reached:
			if _choices[entry].get_index() % COLUMNS == 0:
				rows.append([])
			rows[-1].append(_choices[entry])
	_link(rows)


func _add_chapter(campaign: TfCampaign, chapter: int) -> GridContainer:
	if chapter > 0:
		var themes: Dictionary[String, bool] = {}
		for entry: TfEntry in campaign.entries:
			if campaign.chapters[entry] == chapter:
				themes[entry.level.theme.capitalize()] = true
		var text: String = "Chapter %d  ·  %s" % [chapter, ", ".join(themes.keys())]
		var heading: Label = TfWidgets.label(_column, text, "Note")
		heading.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
		heading.vertical_alignment = VERTICAL_ALIGNMENT_BOTTOM
		heading.custom_minimum_size.y = HEADROOM - 6
	var tiles: GridContainer = GridContainer.new()
	tiles.columns = COLUMNS
	tiles.add_theme_constant_override("h_separation", 5)
	tiles.add_theme_constant_override("v_separation", 5)
	_column.add_child(tiles)
	return tiles


func _add_tile(tiles: Node, entry: TfEntry, number: int, stars: int, is_reached: bool) -> void:
	var tile: Button = _add_choice(tiles, entry)
	tile.custom_minimum_size = TILE
	tile.tooltip_text = entry.title if is_reached else "Win the level before it first"
	var face: BoxContainer = TfWidgets.line(tile, true, 0)
	face.set_anchors_and_offsets_preset(PRESET_FULL_RECT)
	face.alignment = BoxContainer.ALIGNMENT_CENTER
	TfWidgets.label(face, str(number)).horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	var marks: BoxContainer = TfWidgets.line(face, false, 1)
	marks.alignment = BoxContainer.ALIGNMENT_CENTER
	if is_reached:
		for star: int in 3:
			TfWidgets.picture(marks, _star, 12).modulate = TfLook.GOLD if star < stars else TfLook.INK
	else:
		TfWidgets.picture(marks, _lock, 12)
		face.modulate = Color(TfLook.FAINT, 0.55)
		tile.disabled = true
		tile.focus_mode = FOCUS_NONE
		tile.mouse_default_cursor_shape = CURSOR_ARROW
