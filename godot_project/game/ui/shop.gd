class_name TfShop
extends PanelContainer
## One card for each kind of tower, with its price and its key.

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
	var row: GridContainer = GridContainer.new()
	row.columns = mini(rules.towers.size(), 6)
	add_child(row)
	for tower: String in rules.towers:
		var card: Button = TfWidgets.button(row, "", func() -> void: _cursor.tower = tower)
		card.name = tower.to_pascal_case()
		card.toggle_mode = true
		card.custom_minimum_size = Vector2(84, 104)
		var column: BoxContainer = TfWidgets.line(card, true, -2)
		column.set_anchors_and_offsets_preset(PRESET_FULL_RECT)
		column.alignment = BoxContainer.ALIGNMENT_CENTER
		TfWidgets.picture(column, TfLikeness.of_tower(self, _game.board.level, tower, 0), 56)
		TfWidgets.label(column, tower.capitalize(), "Note").horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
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
