@tool
class_name TfNature
extends RefCounted
## The plants and stones that a pack's rules may name. Each of [constant TfPropRule.SHAPES] is a
## method whose mesh stands on the origin within a radius of about 0.3.

const ORIGIN: Vector3 = Vector3.ZERO

var _pen: TfSculptor
var _theme: TfTheme


func _init(pen: TfSculptor, theme: TfTheme) -> void:
	_pen = pen
	_theme = theme


func oak() -> void:
	var leaves: Color = _any("leaves")
	_pen.lathe(ORIGIN, [0.075, -0.05, 0.04, 0.12, 0.04, 0.4], 5, _any("bark"))
	_pen.ball(Vector3(0.13, 0.42, 0.06), Vector3(0.18, 0.15, 0.18), leaves.darkened(0.08), 0.12, 5)
	_pen.ball(Vector3(-0.02, 0.58, 0), Vector3(0.27, 0.27, 0.27), leaves, 0.12)


func pine() -> void:
	_conifer(false)


func snowy_pine() -> void:
	_conifer(true)


func palm() -> void:
	var crown: Vector3 = Vector3(0.07, 0.78, 0)
	_pen.rod(Vector3(-0.04, -0.05, 0), Vector3(-0.02, 0.36, 0), 0.055, 0.04, _any("bark"))
	_pen.rod(Vector3(-0.02, 0.34, 0), crown, 0.046, 0.028, _any("bark").lightened(0.1))
	for leaf: int in 7:
		var turns: float = leaf / 7.0 + _pen.between(-0.02, 0.02)
		var ridge: Vector3 = crown + TfSculptor.around(turns, 0.19, _pen.between(0.07, 0.12))
		var tip: Vector3 = crown + TfSculptor.around(turns, 0.39, _pen.between(-0.14, -0.04))
		var colour: Color = _any("leaves")
		for wing: float in [-0.075, 0.075]:
			var edge: Vector3 = crown + TfSculptor.around(turns + wing, 0.21, 0.02)
			_pen.sheet(crown, ridge, edge, colour)
			_pen.sheet(ridge, tip, edge, colour)


func cactus() -> void:
	var green: Color = _any("needles")
	_pen.lathe(ORIGIN, [0.085, -0.05, 0.105, 0.52, 0.065, 0.62, 0, 0.65], 6, green)
	for arm: Vector3 in [Vector3(0.21, 0.22, 0), Vector3(-0.2, 0.32, 0)]:
		_pen.rod(Vector3(0, arm.y - 0.02, 0), arm, 0.05, 0.055, green)
		_pen.lathe(arm, [0, -0.06, 0.062, -0.03, 0.066, 0.17, 0, 0.23], 5, green)
	_pen.lathe(Vector3(0, 0.63, 0), [0, 0, 0.05, 0.05, 0, 0.04], 5, _any("flowers"))


func boulder() -> void:
	_pen.lathe(ORIGIN, [0.25, -0.06, 0.3, 0.12, 0.19, 0.32, 0, 0.38], 6, _any("rock"), 0.18)


func snowy_boulder() -> void:
	_pen.lathe(ORIGIN, [0.26, -0.06, 0.3, 0.14, 0.16, 0.38, 0, 0.4], 6, _any("rock"), 0.14)
	_pen.lathe(ORIGIN, [0.12, 0.33, 0.17, 0.38, 0, 0.47], 6, _any("cap"), 0.1)


func crag() -> void:
	_pen.lathe(ORIGIN, [0.29, -0.06, 0.23, 0.24, 0.12, 0.52, 0, 0.63], 5, _any("rock"), 0.2)


func mesa() -> void:
	var top: float = _pen.between(0.42, 0.62)
	_pen.lathe(ORIGIN, [0.31, -0.06, 0.24, 0.17, 0, 0.19], 6, _theme.colour("rock", 0), 0.1)
	_pen.lathe(ORIGIN, [0.22, 0.12, 0.17, top - 0.1], 6, _theme.colour("rock", 1), 0.1)
	_pen.lathe(ORIGIN, [0.12, top - 0.17, 0.23, top - 0.1, 0.19, top, 0, top + 0.01], 6, _any("rock"), 0.08)


func grass() -> void:
	for blade: int in 4:
		var tip: Vector3 = TfSculptor.around(blade / 4.0, 0.07, _pen.between(0.09, 0.17))
		_pen.turned(tip * Vector3(0.3, -0.2, 0.3), tip, [0.026, 0, 0, tip.y + 0.03], 3, _any("tuft"))


func flowers() -> void:
	var petals: Color = _any("flowers")
	for bloom: int in 3:
		var head: Vector3 = TfSculptor.around(bloom / 3.0, 0.075, _pen.between(0.05, 0.11))
		_pen.lathe(head, [0.014, -0.14, 0, 0], 3, _any("tuft"))
		_pen.lathe(head, [0.038, 0, 0, 0.02], 5, petals)


func bush() -> void:
	_pen.lathe(ORIGIN, [0.09, -0.04, 0.125, 0.06, 0.07, 0.14, 0, 0.16], 5, _any("tuft"), 0.15)


func pebbles() -> void:
	_pen.lathe(ORIGIN, [0.08, -0.035, 0.055, 0.04, 0, 0.055], 5, _any("rock"), 0.15)
	_pen.lathe(Vector3(0.11, 0, 0.03), [0.06, -0.035, 0, 0.045], 4, _any("rock"), 0.15)


func drift() -> void:
	_pen.lathe(ORIGIN, [0.21, -0.035, 0.11, 0.045, 0, 0.07], 6, _any("cap"), 0.18)


func _conifer(snowy: bool) -> void:
	var needles: Color = _any("needles")
	_pen.lathe(ORIGIN, [0.055, -0.05, 0.04, 0.2], 5, _any("bark"))
	for tier: int in 3:
		var at: Vector3 = Vector3.UP * (0.15 + tier * 0.22)
		var radius: float = 0.3 - tier * 0.068
		var colour: Color = needles.lightened(tier * 0.05)
		if snowy:
			_pen.lathe(at, [0, 0, radius, 0, radius * 0.6, 0.15], 6, colour)
			_pen.lathe(at, [radius * 0.6, 0.15, 0, 0.38], 6, _any("cap"))
		else:
			_pen.lathe(at, [0, 0, radius, 0, 0, 0.42], 6, colour, 0.07)


func _any(key: String) -> Color:
	return _theme.colour(key, _pen.pick(60))
