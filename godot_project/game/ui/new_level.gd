class_name TfNewLevel
extends TfSheet
## Asks for a brief: how hard, how large and where.

signal briefed(brief: Dictionary)

const SIZES: Dictionary[String, Array] = {"Small": [10, 10], "Medium": [14, 10], "Large": [16, 14]}

var _difficulty: HSlider = HSlider.new()
var _reading: Label
var _status: Label
var _design: Button
var _sizes: ButtonGroup = ButtonGroup.new()
var _themes: ButtonGroup = ButtonGroup.new()


func _init(rules: TfRules) -> void:
	super("New level")
	_reading = TfWidgets.label(column, "")
	_difficulty.name = "Difficulty"
	_difficulty.min_value = 0.1
	_difficulty.max_value = 0.8
	_difficulty.step = 0.05
	_difficulty.value_changed.connect(_on_slid)
	_difficulty.value = 0.4
	_on_slid(_difficulty.value)
	column.add_child(_difficulty)
	_add_choices(SIZES.keys(), _sizes)
	_add_choices(Array(TfPacks.themes(rules)), _themes)
	_status = add_text("Difficulty is the share of their lives that the scripted players lose.", "Note")
	_design = TfWidgets.button(column, "Design it", _on_design_pressed, "Primary")
	TfWidgets.button(column, "Back", dismissed.emit)


## Shows why there is no level, and lets the player ask again.
func refuse(problem: String) -> void:
	_status.text = problem
	_status.add_theme_color_override("font_color", TfLook.RED)
	_design.disabled = false


func _add_choices(choices: Array, group: ButtonGroup) -> void:
	var row: HFlowContainer = HFlowContainer.new()
	column.add_child(row)
	for choice: String in choices:
		var button: Button = Button.new()
		button.text = choice.capitalize()
		button.name = button.text
		button.set_meta("choice", choice)
		button.toggle_mode = true
		button.button_group = group
		button.button_pressed = choice == choices[0]
		button.size_flags_horizontal = SIZE_EXPAND_FILL
		row.add_child(button)


func _on_slid(difficulty: float) -> void:
	_reading.text = "Difficulty %.2f: %s" % [difficulty, TfLook.difficulty_word(difficulty).to_lower()]


func _on_design_pressed() -> void:
	_design.disabled = true
	_status.text = "Designing and playtesting…"
	_status.remove_theme_color_override("font_color")
	var brief: Dictionary = {
		"difficulty": _difficulty.value,
		"size": SIZES[_sizes.get_pressed_button().get_meta("choice")],
		"theme": _themes.get_pressed_button().get_meta("choice"),
		"seed": randi(),
	}
	briefed.emit(brief)
