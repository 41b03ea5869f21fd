@tool
class_name TfOverlay
extends Node3D
## An explanation laid over its level. Each of [constant LAYERS] is a child of that name.

const LAYERS: Dictionary[String, String] = {
	"Deaths": "Squares on the road: the larger and redder, the more enemies die there.",
	"Leaks": "Over a base: the lives lost there in a mean game.",
	"Slots": "On a slot: its share of the damage. The bolder its frame, the more games build there.",
}
const FEW_DEATHS: Color = Color(0.35, 0.2, 0.75, 0.75)
const MANY_DEATHS: Color = Color(0.95, 0.1, 0.15, 0.9)
const LEAK: Color = Color("ff8a80")
const SLOT: Color = Color("1a8cff")
const IDLE_SLOT: Color = Color("c3c8d6")
## Less would be written as nought.
const LEAST_LIVES: float = 0.05

var _level: TfLevel
var _grid: TfGrid


func _init(level: TfLevel, explanation: Dictionary) -> void:
	name = "Overlay"
	_level = level
	_grid = TfGrid.new(level)
	_add_deaths(explanation.get("deaths", []))
	_add_leaks(explanation.get("leaks", []))
	_add_slots(explanation.get("slots", []))


func _add_deaths(deaths: Array) -> void:
	var marks: TfMarks = _layer("Deaths")
	var most: Variant = deaths.map(func(one: Dictionary) -> float: return one["enemies"]).max()
	for one: Dictionary in deaths:
		if one["enemies"] > 0:
			var share: float = one["enemies"] / most
			marks.wash(_cell_of(one), FEW_DEATHS.lerp(MANY_DEATHS, share), 0.1 + 0.6 * sqrt(share))
	marks.present()


func _add_leaks(leaks: Array) -> void:
	var marks: TfMarks = _layer("Leaks")
	var growth: float = maxf(maxi(_level.width, _level.height) / TfRoadSigns.USUAL_SIDE, 1.0)
	for one: Dictionary in leaks:
		if one["lives"] >= LEAST_LIVES:
			marks.outline([_cell_of(one)], MANY_DEATHS, 0.1)
			marks.add_child(_label("-%.1f" % one["lives"], _cell_of(one), 0.9, LEAK, 1.3 * growth))
	marks.present()


func _add_slots(slots: Array) -> void:
	var marks: TfMarks = _layer("Slots")
	for one: Dictionary in slots:
		var is_used: bool = one["built"] > 0
		if is_used:
			marks.outline([_cell_of(one)], SLOT, 0.02 + 0.08 * one["built"])
		var text: String = "%d%%" % roundi(100 * one["damage"]) if is_used else "idle"
		marks.add_child(_label(text, _cell_of(one), 0.25, Color.WHITE if is_used else IDLE_SLOT, 0.9))
	marks.present()


func _layer(title: String) -> TfMarks:
	var marks: TfMarks = TfMarks.new(_level)
	marks.name = title
	add_child(marks)
	return marks


func _label(text: String, cell: int, lift: float, colour: Color, size: float) -> Label3D:
	var label: Label3D = TfRoadSigns.label(text, _grid.centre(cell) + Vector3.UP * lift, colour)
	label.pixel_size *= size
	# Over the marks, which are transparent too.
	label.outline_render_priority = 1
	label.render_priority = 2
	return label


func _cell_of(finding: Dictionary) -> int:
	return _level.cell_at(Vector2i(finding["cell"][0], finding["cell"][1]))
