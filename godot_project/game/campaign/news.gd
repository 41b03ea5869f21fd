class_name TfNews
extends TfSheet
## Introduces the towers and enemies that a level is the first to have.

const TALLEST: float = 400.0
const KEY_STEP: int = 60

var _window: ScrollContainer = ScrollContainer.new()
var _sections: BoxContainer


func _init(title: String, board: TfBoard, towers: Array, enemies: Array) -> void:
	super(title)
	_window.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	column.add_child(_window)
	_sections = TfWidgets.line(_window, true, 6)
	_sections.minimum_size_changed.connect(_fit)
	var columns: int = 1 if towers.size() + enemies.size() <= 4 else 2
	if towers:
		var list: Node = _add_section("New tower" if towers.size() == 1 else "New towers", columns)
		for tower: String in towers:
			_add_tower(list, board, board.rules.towers[tower])
	if enemies:
		var list: Node = _add_section("New enemy" if enemies.size() == 1 else "New enemies", columns)
		for enemy: String in enemies:
			_add_enemy(list, board, board.rules.enemy_names.find(enemy))
	TfWidgets.button(column, "Begin", dismissed.emit, "Primary").gui_input.connect(_scroll_by_key)
	_fit()


func _fit() -> void:
	_window.custom_minimum_size.y = minf(_sections.get_combined_minimum_size().y, TALLEST)


func _scroll_by_key(event: InputEvent) -> void:
	var way: int = int(event.is_action_pressed("ui_down", true)) - int(event.is_action_pressed("ui_up", true))
	if way != 0:
		_window.scroll_vertical += way * KEY_STEP
		accept_event()


func _add_section(heading: String, columns: int) -> Node:
	TfWidgets.label(_sections, heading).add_theme_color_override("font_color", TfLook.GOLD)
	var list: GridContainer = GridContainer.new()
	list.columns = columns
	list.add_theme_constant_override("h_separation", 16)
	_sections.add_child(list)
	return list


func _add_tower(list: Node, board: TfBoard, index: int) -> void:
	var model: TfRules.Model = board.rules.models[index]
	var facts: PackedStringArray = ["%d gold" % model.cost, "reach %.1f" % (model.reach / 10.0)]
	facts.append_array(TfSayings.of_tower(model.figures))
	_add_item(list, TfLikeness.of_tower(self, board, index), model.figures, facts)


func _add_enemy(list: Node, board: TfBoard, kind: int) -> void:
	var figures: Dictionary = board.rules.kinds[kind].figures
	var lives: int = board.rules.kinds[kind].lives
	var facts: PackedStringArray = ["speed " + TfSayings.number(figures["speed"])]
	facts.append("costs 1 life" if lives == 1 else "costs %d lives" % lives)
	facts.append_array(TfSayings.of_enemy(figures))
	_add_item(list, TfLikeness.of_enemy(self, board, kind), figures, facts)


func _add_item(list: Node, likeness: Texture2D, figures: Dictionary, facts: PackedStringArray) -> void:
	var row: BoxContainer = TfWidgets.line(list, false, 10)
	TfWidgets.picture(row, likeness, 64)
	var words: BoxContainer = TfWidgets.line(row, true, 0)
	words.alignment = BoxContainer.ALIGNMENT_CENTER
	TfWidgets.paragraph(words, TfWidgets.title(figures), WIDTH - 74)
	TfWidgets.paragraph(words, TfWidgets.sentence(facts), WIDTH - 74, "Note")
