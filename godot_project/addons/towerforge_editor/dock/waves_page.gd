@tool
class_name TfWavesPage
extends VBoxContainer
## The list of waves, and a form for the groups of the selected one.

signal proposed(action: String, program: String)
signal play_asked(wave: int)

var _node: TfLevelNode
var _waves: Array = []
var _selected: int = 0
var _list: ItemList = ItemList.new()
var _groups: GridContainer
## What the form was last built for. Building it again would take the focus from a field.
var _form: Array = []


func _init() -> void:
	name = "Waves"
	_list.name = "List"
	_list.size_flags_vertical = SIZE_EXPAND_FILL
	_list.custom_minimum_size.y = 80 * EditorInterface.get_editor_scale()
	_list.item_selected.connect(_on_selected)
	add_child(_list)
	var actions: HBoxContainer = TfForms.row(self)
	TfForms.button(actions, "Repeat", _repeat, "Duplicate").tooltip_text = "Add a copy after this wave"
	TfForms.button(actions, "Remove", _remove, "Remove")
	var play: Button = TfForms.button(actions, "Play from here", _play, "Play")
	play.tooltip_text = "Start the game at this wave"
	_groups = TfForms.grid(self, 5)
	TfForms.button(self, "Add group", _add_group, "Add")


func show_level(node: TfLevelNode) -> void:
	_node = node
	_waves = TfEdits.new(node.program).waves()
	_selected = mini(_selected, _waves.size() - 1)
	_list.clear()
	for wave: int in _waves.size():
		_list.add_item("%d.  %s" % [wave + 1, TfPrinter.line(_waves[wave]).trim_prefix("wave ")])
	_list.select(_selected)
	if _form != _form_of(_waves[_selected]):
		_build_form()


## [param wave] is counted from 0.
func select(wave: int) -> void:
	_selected = wave
	show_level(_node)
	_list.ensure_current_is_visible()


func _form_of(wave: Array) -> Array:
	return [wave.duplicate(true), _node.level.roads.size(), _node.rules.enemy_names]


func _build_form() -> void:
	_form = _form_of(_waves[_selected])
	TfForms.clear(_groups)
	for title: String in ["Count", "Enemy", "Health %", "Road", ""]:
		TfForms.text(_groups, title, false)
	var enemies: Array = Array(_node.rules.enemy_names)
	var roads: Array = ["all"] + range(1, _node.level.roads.size() + 1).map(str)
	for index: int in range(1, _waves[_selected].size()):
		var group: Array = _waves[_selected][index]
		var count: SpinBox = TfForms.number(_groups, "Count %d" % index, TfGrammar.RANGES["COUNT"], group[0])
		count.value_changed.connect(func(value: float) -> void: _change(index, 0, int(value)))
		var enemy: OptionButton = TfForms.choice(_groups, "Enemy %d" % index, enemies, enemies.find(group[1]))
		enemy.item_selected.connect(func(item: int) -> void: _change(index, 1, enemies[item]))
		enemy.custom_minimum_size.x = 90 * EditorInterface.get_editor_scale()
		var health: SpinBox = TfForms.number(
			_groups, "Health %d" % index, TfGrammar.RANGES["PERCENT"], group[2]
		)
		health.value_changed.connect(func(value: float) -> void: _change(index, 2, int(value)))
		for field: SpinBox in [count, health]:
			field.get_line_edit().add_theme_constant_override("minimum_character_width", 2)
		var road: OptionButton = TfForms.choice(_groups, "Road %d" % index, roads, group[3])
		road.item_selected.connect(func(item: int) -> void: _change(index, 3, item))
		road.fit_to_longest_item = true
		var drop: Button = TfForms.button(_groups, "Drop %d" % index, _drop_group.bind(index), "Close")
		drop.text = ""
		drop.tooltip_text = "Remove this group"
		drop.size_flags_horizontal = SIZE_FILL
		drop.disabled = _waves[_selected].size() == 2


func _on_selected(wave: int) -> void:
	_selected = wave
	_build_form()


func _change(group: int, field: int, value: Variant) -> void:
	_waves[_selected][group][field] = value
	_form = _form_of(_waves[_selected])
	_propose("Change wave %d" % (_selected + 1))


func _add_group() -> void:
	_waves[_selected].append([5, _node.rules.enemy_names[0], 100, 0])
	_propose("Add group")


func _drop_group(group: int) -> void:
	_waves[_selected].remove_at(group)
	_propose("Remove group")


func _repeat() -> void:
	_waves.insert(_selected + 1, _waves[_selected])
	_selected += 1
	_propose("Add wave")


func _remove() -> void:
	_waves.remove_at(_selected)
	_propose("Remove wave")


func _play() -> void:
	play_asked.emit(_selected + 1)


func _propose(action: String) -> void:
	proposed.emit(action, TfEdits.new(_node.program).set_waves(_waves))
