@tool
class_name TfMapPage
extends VBoxContainer
## Chooses what the mouse does in the 3D view, and sets gold, lives and strength.

signal proposed(action: String, program: String)

const TOOLS: Array[String] = ["Slots", "Resources", "Road", "New road"]
const FIGURES: Dictionary[String, String] = {"gold": "GOLD", "lives": "LIVES", "strength": "PERCENT"}

var _node: TfLevelNode
var _brush: TfBrush
var _hint: Label
var _road_row: HBoxContainer
var _roads: OptionButton
var _figures: Dictionary[String, SpinBox] = {}


func _init(brush: TfBrush) -> void:
	name = "Map"
	_brush = brush
	visibility_changed.connect(_mark)
	_brush.road_chosen.connect(func() -> void: _roads.select(_brush.road))
	var tools: HBoxContainer = TfForms.row(self)
	var group: ButtonGroup = ButtonGroup.new()
	for tool: int in TOOLS.size():
		var button: Button = TfForms.button(tools, TOOLS[tool], _choose.bind(tool))
		button.toggle_mode = true
		button.button_group = group
		button.button_pressed = tool == brush.tool
	_hint = TfForms.text(self, "")
	_road_row = TfForms.row(self)
	_roads = TfForms.choice(_road_row, "Road to change", [], -1)
	_roads.item_selected.connect(_on_road_selected)
	TfForms.button(_road_row, "Remove road", _remove_road, "Remove")
	add_child(HSeparator.new())
	var table: GridContainer = TfForms.grid(self, 2)
	for keyword: String in FIGURES:
		var bounds: Vector2i = TfGrammar.RANGES[FIGURES[keyword]]
		_figures[keyword] = TfForms.number(TfForms.titled(table, keyword.capitalize()), keyword, bounds, 1)
		_figures[keyword].value_changed.connect(_on_figure_changed.bind(keyword))
	_figures["strength"].suffix = "%"


func show_level(node: TfLevelNode) -> void:
	_node = node
	_mark()
	_hint.text = TfBrush.HINTS[_brush.tool]
	_road_row.visible = _brush.tool == TfBrush.Tool.ROAD and node.level.roads.size() > 1
	_roads.clear()
	for road: int in node.level.roads.size():
		_roads.add_item("Road %d" % (road + 1))
	_roads.select(_brush.road)
	for keyword: String in _figures:
		_figures[keyword].set_value_no_signal(node.level.get(keyword))


func _mark() -> void:
	if not is_instance_valid(_node) or _node.level == null:
		return
	_brush.road = mini(_brush.road, _node.level.roads.size() - 1)
	if is_visible_in_tree():
		_brush.mark(_node)
	else:
		_node.marks.present()


func _choose(tool: TfBrush.Tool) -> void:
	_brush.tool = tool
	show_level(_node)


func _on_road_selected(road: int) -> void:
	_brush.road = road
	_mark()


func _remove_road() -> void:
	proposed.emit("Remove road", TfEdits.new(_node.program).remove_road(_brush.road))


func _on_figure_changed(value: float, keyword: String) -> void:
	proposed.emit("Set " + keyword, TfEdits.new(_node.program).set_figure(keyword, int(value)))
