@tool
class_name TfBriefPage
extends VBoxContainer
## A form for a brief, which the designer turns into a new level file.

signal designed(program: String)

const SIDES: Vector2 = Vector2(TfBriefCheck.MIN_SIDE, TfGrammar.MAX_SIDE)

var _difficulty: SpinBox
var _width: SpinBox
var _height: SpinBox
var _theme: OptionButton
var _roads: SpinBox
var _road_length: SpinBox
var _seed: SpinBox
var _generate: Button
var _outcome: Label


func _init() -> void:
	name = "Generate"
	var table: GridContainer = TfForms.grid(self, 2)
	_difficulty = TfForms.number(TfForms.titled(table, "Difficulty"), "Difficulty", Vector2(0, 1), 0.4, 0.05)
	_difficulty.min_value = 0.1
	_difficulty.max_value = 0.8
	var size_row: HBoxContainer = TfForms.row(TfForms.titled(table, "Size"))
	_width = TfForms.number(size_row, "Width", SIDES, 12)
	_height = TfForms.number(size_row, "Height", SIDES, 10)
	_theme = TfForms.choice(TfForms.titled(table, "Theme"), "Theme", ["any"])
	_roads = TfForms.number(TfForms.titled(table, "Roads"), "Roads", TfGrammar.RANGES["ROAD"], 1)
	_road_length = TfForms.number(TfForms.titled(table, "Road length"), "Road length", Vector2(0, 400), 0)
	_road_length.tooltip_text = "In cells. With 0 the designer chooses."
	_seed = TfForms.number(TfForms.titled(table, "Seed"), "Seed", Vector2(0, 1e6), 1)
	_generate = TfForms.button(self, "Generate a level", _start, "New")
	_outcome = TfForms.text(self, "The level opens in a new tab, once you have named its file.")
	_outcome.name = "Outcome"


func show_rules(rules: TfRules) -> void:
	var chosen: String = _theme.text
	var themes: Array = ["any"] + Array(TfPacks.themes(rules))
	_theme.clear()
	for theme_name: String in themes:
		_theme.add_item(theme_name)
	_theme.select(maxi(themes.find(chosen), 0))


func _brief() -> Dictionary:
	var brief: Dictionary = {
		"difficulty": _difficulty.value,
		"size": [int(_width.value), int(_height.value)],
		"roads": int(_roads.value),
		"seed": int(_seed.value),
	}
	if _theme.selected > 0:
		brief["theme"] = _theme.text
	if _road_length.value > 0:
		brief["road_length"] = int(_road_length.value)
	return brief


func _start() -> void:
	_generate.disabled = true
	_outcome.text = "Designing and playtesting…"
	var forge: Towerforge = Towerforge.new(TfProjectRules.current())
	var design: Dictionary = await forge.generate_async(_brief())
	_generate.disabled = false
	_outcome.text = design["problem"]
	if not design["problem"]:
		var verdict: String = "On brief." if design["on_brief"] else design["note"]
		_outcome.text = "%s Difficulty %.2f." % [verdict, design["playtest"]["difficulty"]]
		_seed.value += 1
		designed.emit(design["program"])
