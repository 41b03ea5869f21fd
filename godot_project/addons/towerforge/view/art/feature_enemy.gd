@tool
class_name TfFeatureEnemy
extends RefCounted
## Sculpts an enemy from what it does. Its health gives the size, its gait the body, and each ability a part.

const BONE: Color = TfEnemyModel.BONE
const DARK: Color = TfEnemyModel.DARK
const STEEL: Color = Color("93a1bd")
const SIDES: Array[float] = TfEnemyModel.SIDES

var _pen: TfSculptor
var _figures: Dictionary
var _skin: Color
## The middle of its body, and the top of its head.
var _heart: Vector3 = Vector3(0, 0.22, 0)
var _crown: Vector3 = Vector3(0, 0.5, 0)


func _init(kind: TfKind, rules: TfRules, pen: TfSculptor) -> void:
	_pen = pen
	_figures = kind.figures
	_skin = TfFeatureTower.colour_of(kind.index + 1)
	var size: float = clampf(1.15 * (_figures["health"] / _usual(rules, "health")) ** 0.22, 0.7, 2.1)
	pen.frame = Transform3D.IDENTITY.scaled(Vector3.ONE * size)
	var is_spawn: bool = rules.kinds.any(func(other: TfKind) -> bool: return other.child == kind.index)
	if _figures["flying"]:
		_flyer(0.72 / size)
	elif kind.children > 0 or is_spawn:
		_blob(kind.children)
	elif _figures["speed"] > 1.5 * _usual(rules, "speed"):
		_runner()
	else:
		_walker()
	_outfit()


static func _usual(rules: TfRules, key: String) -> float:
	var values: Array = rules.kinds.map(func(kind: TfKind) -> float: return kind.figures[key])
	values.sort()
	return values[values.size() / 2]


func _flyer(height: float) -> void:
	_heart = Vector3.UP * height
	_crown = _heart + Vector3.UP * 0.1
	_pen.ball(_heart, Vector3(0.11, 0.11, 0.15), _skin)
	TfEnemyModel.eyes(_pen, _heart + Vector3(0.045, 0.03, -0.12), 0.03, BONE)
	for side: float in SIDES:
		var wrist: Vector3 = _heart + Vector3(side * 0.24, 0.15, -0.1)
		_pen.sheet(_heart, wrist, _heart + Vector3(side * 0.18, 0.02, 0.2), _skin.lightened(0.3))
		_pen.sheet(
			wrist, _heart + Vector3(side * 0.48, 0.05, 0.06), _heart + Vector3(side * 0.18, 0.02, 0.2), _skin
		)


func _blob(buds: int) -> void:
	_crown = Vector3.UP * 0.34
	_pen.lathe(Vector3.ZERO, [0.17, 0, 0.21, 0.08, 0.16, 0.22, 0.06, 0.31, 0, 0.4], 8, _skin)
	TfEnemyModel.eyes(_pen, Vector3(0.065, 0.18, -0.14), 0.045, BONE)
	for bud: int in mini(buds, 6):
		var at: Vector3 = TfSculptor.around(0.05 + 0.5 * bud / mini(buds, 6), 0.17, 0.2)
		_pen.ball(at, Vector3.ONE * 0.085, _skin.lightened(0.35))


func _runner() -> void:
	_crown = Vector3(0, 0.33, -0.12)
	_pen.rod(Vector3(0, 0.18, 0.18), Vector3(0, 0.19, -0.11), 0.065, 0.1, _skin, 6)
	_pen.turned(Vector3(0, 0.27, -0.06), Vector3(0, -0.15, -1), [0, 0, 0.09, 0.07, 0, 0.27], 5, _skin)
	_pen.crystal(Vector3(0, 0.19, 0.16), Vector3(0, 0.3, 0.4), 0.05, BONE)
	TfEnemyModel.eyes(_pen, Vector3(0.05, 0.29, -0.17), 0.022, BONE)
	for side: float in SIDES:
		_pen.rod(Vector3(side * 0.05, 0.16, -0.07), Vector3(side * 0.06, 0, -0.19), 0.032, 0.018, DARK, 4)
		_pen.rod(Vector3(side * 0.04, 0.17, 0.14), Vector3(side * 0.06, 0, 0.27), 0.036, 0.018, DARK, 4)


## Those who mend others, ward off a type of damage or hide wear robes.
func _walker() -> void:
	var wards: bool = _figures["takes"].values().any(func(share: float) -> bool: return share < 1)
	if wards or _figures["heal"] > 0 or _figures["hidden"]:
		_pen.lathe(Vector3.ZERO, [0.18, 0, 0.13, 0.2, 0.07, 0.34], 7, _skin)
		_pen.lathe(
			Vector3.UP * 0.45, [0, 0, 0.17 if wards else 0.11, 0, 0.07, 0.05, 0, 0.25], 6, _skin.darkened(0.3)
		)
	else:
		_pen.ball(_heart, Vector3(0.15, 0.15, 0.13), _skin, 0.0, 8)
		for side: float in SIDES:
			_pen.box(Vector3(side * 0.07, 0, side * 0.04), Vector3(0.07, 0.1, 0.11), DARK, 0.7)
			_pen.rod(
				Vector3(side * 0.13, 0.27, 0), Vector3(side * 0.21, 0.14, -side * 0.06), 0.035, 0.045, _skin
			)
	_pen.ball(Vector3.UP * 0.4, Vector3.ONE * 0.1, DARK if _figures["hidden"] else _skin.lightened(0.25))
	TfEnemyModel.eyes(_pen, Vector3(0.045, 0.41, -0.08), 0.03, BONE)


func _outfit() -> void:
	for side: float in SIDES if _figures["armour"] > 0 else []:
		_pen.ball(_heart + Vector3(side * 0.15, 0.09, 0), Vector3(0.08, 0.06, 0.1), STEEL)
	if _figures["armour"] > 0:
		_pen.lathe(_crown + Vector3.DOWN * 0.06, [0.115, 0, 0.09, 0.06, 0, 0.1], 6, STEEL)
	if _figures["shield"] > 0:
		_pen.turned(
			_heart + Vector3(-0.1, 0, -0.15), Vector3.FORWARD, [0, 0, 0.15, 0, 0, 0.05], 6, TfEffects.SHIELD
		)
	if _figures["heal"] > 0:
		var top: Vector3 = _crown + Vector3(0.22, 0.08, -0.05)
		_pen.rod(top + Vector3.DOWN * 0.55, top, 0.016, 0.016, TfTowerModel.WOOD, 4)
		_pen.box(top, Vector3(0.06, 0.19, 0.06), TfEffects.HEALING)
		_pen.box(top + Vector3.UP * 0.065, Vector3(0.19, 0.06, 0.06), TfEffects.HEALING)
	if _figures["regen"] > 0:
		_pen.crystal(_crown, _crown + Vector3(0.07, 0.17, 0.03), 0.05, TfEffects.HEALING)
	for point: int in 5 if _figures["boss"] else 0:
		_pen.lathe(_crown + TfSculptor.around(point / 5.0, 0.07), [0.04, 0, 0, 0.15], 4, TfTowerModel.GOLD)
