class_name TfShop
extends PanelContainer
## One card for each line of towers that the level allows, with its price and its key.

const CARD: Vector2 = Vector2(76, 104)
## With more cards, it scrolls.
const IN_VIEW: int = 6

var _game: TfGame
var _cursor: TfCursor
var _cards: Dictionary[String, Button] = {}
var _prices: Dictionary[String, Label] = {}


func _init(game: TfGame, cursor: TfCursor) -> void:
	_game = game
	_cursor = cursor
	add_theme_stylebox_override("panel", TfLook.box(Color(TfLook.INK, 0.94), 14, Vector2(8, 8)))


func _ready() -> void:
	var rules: TfRules = _game.board.rules
	var lines: Array[String] = _game.board.lines()
	var window: ScrollContainer = ScrollContainer.new()
	window.vertical_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	window.custom_minimum_size.x = mini(lines.size(), IN_VIEW) * (CARD.x + 4) - 4
	add_child(window)
	var row: BoxContainer = TfWidgets.line(window, false, 4)
	for tower: String in lines:
		var figures: Dictionary = rules.models[rules.towers[tower]].figures
		var card: Button = TfWidgets.button(row, "", func() -> void: _cursor.tower = tower)
		card.name = tower.to_pascal_case()
		card.toggle_mode = true
		card.custom_minimum_size = CARD
		card.tooltip_text = "\n".join(PackedStringArray([figures["title"]]) + TfSayings.of_tower(figures))
		var column: BoxContainer = TfWidgets.line(card, true, -2)
		column.set_anchors_and_offsets_preset(PRESET_FULL_RECT)
		column.alignment = BoxContainer.ALIGNMENT_CENTER
		TfWidgets.picture(column, TfLikeness.of_tower(self, _game.board, rules.towers[tower]), 56)
		var title: Label = TfWidgets.label(column, TfWidgets.title(figures), "Note")
		title.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
		title.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
		var price: BoxContainer = TfWidgets.line(column, false, 4)
		price.alignment = BoxContainer.ALIGNMENT_CENTER
		TfWidgets.picture(price, TfLook.glyph("coin", 14), 14)
		_prices[tower] = TfWidgets.label(price, str(rules.models[rules.towers[tower]].cost))
		_cards[tower] = card
		if _cards.size() <= 9:
			TfWidgets.label(card, str(_cards.size()), "Note").position = Vector2(8, 3)


func refresh() -> void:
	var rules: TfRules = _game.board.rules
	for tower: String in _cards:
		_cards[tower].set_pressed_no_signal(tower == _cursor.tower)
		var is_affordable: bool = _game.gold >= rules.models[rules.towers[tower]].cost
		_prices[tower].modulate = Color.WHITE if is_affordable else TfLook.RED
