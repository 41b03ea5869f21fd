@tool
class_name TfFeatureTower
extends RefCounted
## Sculpts a tower from what it does. Its line gives the colour and the plinth, and each ability a part.

const STONE: Color = TfTowerModel.STONE
const WOOD: Color = TfTowerModel.WOOD
const IRON: Color = TfTowerModel.IRON
const GOLD: Color = TfTowerModel.GOLD
const FLAME: Color = Color("ff7a1f")
const BOLT: Color = Color("fff06a")
const ORIGIN: Vector3 = Vector3.ZERO

## How high the head stands.
var neck: float

var _body: TfSculptor
var _head: TfSculptor
var _figures: Dictionary
var _colour: Color


func _init(model: TfRules.Model, rules: TfRules, body: TfSculptor, head: TfSculptor) -> void:
	_body = body
	_head = head
	_figures = model.figures
	var line: int = rules.towers.keys().find(model.tower)
	_colour = colour_of(line)
	neck = 0.3 + 0.16 * mini(model.tier, 3)
	_plinth([8, 4, 6, 5, 3][line % 5], rules.models.find(model) - rules.towers[model.tower])
	_weapon()
	_effects()
	_supports()


## Neighbours in the list lie far apart on the colour wheel.
static func colour_of(index: int) -> Color:
	return Color.from_hsv(fposmod(0.6 + index * 0.382, 1.0), 0.72, 0.92 - 0.22 * (index / 8 % 3))


## Each upgrade of a line has one more stud, and a trim of its own.
func _plinth(sides: int, in_line: int) -> void:
	var wide: float = 0.27 / sqrt(cos(PI / sides))
	_body.lathe(ORIGIN, [wide * 1.15, 0, wide * 1.05, 0.09, wide * 0.8, 0.1], sides, TfTowerModel.DARK_STONE)
	_body.lathe(ORIGIN, [wide * 0.9, 0.09, wide * 0.75, neck - 0.1], sides, STONE)
	_body.lathe(Vector3.UP * neck, [wide * 0.75, -0.12, wide, -0.05, wide, 0, 0, 0], sides, _colour)
	var trim: Color = [GOLD, Color.WHITE, IRON][in_line % 3]
	for stud: int in in_line + 3 * mini(in_line, 1):
		_body.lathe(TfSculptor.around(stud / (in_line + 3.0), wide * 0.9, neck), [0.04, 0, 0, 0.11], 4, trim)


func _weapon() -> void:
	var length: float = clampf(0.14 + 0.075 * _figures["reach"], 0.25, 0.5)
	if _figures["blockers"] > 0:
		_head.box(ORIGIN, Vector3(0.34, 0.2, 0.3), STONE)
		_head.lathe(ORIGIN, [0, 0.2, 0.31, 0.2, 0, 0.44], 4, _colour)
		_head.box(Vector3(0, 0, -0.15), Vector3(0.11, 0.15, 0.02), IRON)
		_head.flag(Vector3.UP * 0.42, 0.2, Color.WHITE)
	elif _figures["chain"] > 0:
		_head.rod(ORIGIN, Vector3.UP * 0.42, 0.05, 0.03, IRON)
		for coil: int in mini(_figures["chain"], 5):
			_head.lathe(
				Vector3.UP * (0.06 + 0.07 * coil), [0, 0, 0.18 - 0.02 * coil, 0.02, 0, 0.04], 8, _colour
			)
		_head.ball(Vector3.UP * 0.48, Vector3.ONE * 0.11, BOLT)
	elif _figures["burn"] > 0:
		_head.lathe(ORIGIN, [0.1, 0, 0.21, 0.1, 0.18, 0.22, 0, 0.2], 8, IRON)
		for tongue: int in 5:
			var foot: Vector3 = TfSculptor.around(tongue / 4.0, 0.1 * int(tongue < 4), 0.19)
			_head.crystal(
				foot, foot + Vector3.UP * (0.17 + 0.04 * tongue), 0.06, FLAME.lerp(BOLT, tongue / 6.0)
			)
	elif _figures["splash"] > 0 and _figures["damage"] > 0:
		var bore: Vector3 = Vector3(0, 1.4 if _figures["min_reach"] > 0 else 0.35, -1)
		_head.turned(Vector3(0, 0.08, 0.12), bore, [0, 0, 0.15, 0.06, 0.13, 0.34], 8, IRON)
		_head.turned(Vector3(0, 0.08, 0.12), bore, [0.13, 0.32, 0.17, 0.34, 0.17, 0.42, 0, 0.36], 8, _colour)
	elif _figures["damage"] > 0:
		var barrels: int = clampi(roundi(1.0 / _figures["reload"]), 1, 4)
		_head.lathe(ORIGIN, [0.13, 0, 0.16, 0.12, 0.1, 0.22, 0, 0.25], 6, _colour)
		for barrel: int in barrels:
			var from: Vector3 = Vector3((barrel - (barrels - 1) * 0.5) * 0.08, 0.15, 0)
			_head.rod(from, from + Vector3.FORWARD * length, 0.036, 0.028, IRON)
		for side: float in [-1.0, 1.0] if _figures["reach"] >= 3.2 else []:
			_head.rod(
				Vector3(0, 0.15, 0.1 - length),
				Vector3(side * 0.3, 0.15, 0.25 - length),
				0.035,
				0.014,
				WOOD,
				4
			)


func _effects() -> void:
	for shard: int in 5 if _figures["slow"] > 0 else 0:
		var foot: Vector3 = TfSculptor.around(shard / 5.0, 0.2, 0.05)
		_body.crystal(foot, foot * 1.9 + Vector3.UP * 0.26, 0.06, TfTowerModel.ICE)
	if _figures["slow"] > 0 and _figures["damage"] + _figures["burn"] == 0:
		_head.crystal(ORIGIN, Vector3.UP * 0.5, 0.15, TfTowerModel.ICE)
	for ray: int in 6 if _figures["stun_seconds"] > 0 else 0:
		_head.rod(Vector3.UP * 0.3, TfSculptor.around(ray / 6.0, 0.3, 0.42), 0.03, 0, BOLT, 4)
	for side: float in [-1.0, 1.0] if _figures["knockback"] > 0 else []:
		_head.rod(Vector3(side * 0.12, 0.12, 0), Vector3(side * 0.3, 0.2, -0.08), 0.07, 0.055, Color.IVORY)
		_head.rod(Vector3(side * 0.3, 0.2, -0.06), Vector3(side * 0.24, 0.2, -0.34), 0.055, 0, Color.IVORY)


func _supports() -> void:
	if _figures["boost_damage"] > 0:
		_head.rod(ORIGIN, Vector3.UP * 0.3, 0.03, 0.015, WOOD, 4)
		_head.flag(Vector3.UP * 0.18, 0.48, _colour)
	for side: float in [-1.0, 1.0] if _figures["boost_rate"] > 0 else []:
		_head.lathe(Vector3(side * 0.16, 0, 0), [0.09, 0, 0.13, 0.1, 0.12, 0.19], 8, Color.FIREBRICK)
		_head.lathe(Vector3(side * 0.16, 0.19, 0), [0.12, 0, 0, 0.01], 8, Color.IVORY)
	for pile: int in 3 if _figures["income"] > 0 else 0:
		var high: float = 0.12 + 0.07 * pile
		_head.lathe(TfSculptor.around(pile / 3.0, 0.15), [0.09, 0, 0.09, high, 0, high], 8, GOLD)
	if _figures["detects"]:
		var eye: Vector3 = Vector3(-0.17, 0.4, 0.1)
		_head.rod(eye * Vector3(1, 0, 1), eye, 0.018, 0.018, IRON, 4)
		_head.ball(eye, Vector3.ONE * 0.08, Color.WHITE)
		_head.rod(eye, eye + Vector3.FORWARD * 0.09, 0.045, 0.04, Color.TEAL, 6)
