@tool
class_name TfTowerModel
extends RefCounted
## Towers: a body that stands on the origin, with a child "Head" that turns and shoots along -Z.

const CLASSIC: Array[String] = ["basic", "cannon", "archer", "frost"]
const TOP_TIER: int = 2
const STONE: Color = Color("cfc9bf")
const DARK_STONE: Color = Color("80808f")
const WOOD: Color = Color("a8703f")
const IRON: Color = Color("3d4150")
const GOLD: Color = Color("ffc933")
const BLUE: Color = Color("2f74e0")
const ORANGE: Color = Color("f07a24")
const GREEN: Color = Color("1fa88a")
const ICE: Color = Color("7fe3ff")
const ORIGIN: Vector3 = Vector3.ZERO
## The share of a skin's outline that a head stands on, so that it never balances on a spire.
const SEAT: float = 0.2

static var _made: Dictionary[String, TfTowerModel] = {}

var _body: TfSculptor
var _head: TfSculptor
var _neck: float
var _tier: int


func _init(kind: String, tier: int, model: TfRules.Model = null, rules: TfRules = null) -> void:
	_tier = tier
	_body = TfSculptor.new("%s_%d" % [kind, tier])
	_head = TfSculptor.new("%s_%d_head" % [kind, tier])
	_head.frame = Transform3D.IDENTITY.scaled(Vector3.ONE * (1.0 + 0.13 * tier))
	match kind:
		_ when model != null:
			_neck = TfFeatureTower.new(model, rules, _body, _head).neck
		"basic":
			_basic()
		"cannon":
			_cannon()
		"archer":
			_archer()
		"frost":
			_frost()
		_:
			_obelisk(Color.from_hsv((kind.hash() * 47 % 360) / 360.0, 0.7, 0.95))


## A tower of these [param rules]. All but the classic ones are built from their features.
## A pack may have a model for this very tower, or one for each tier of its line.
static func of(model: TfRules.Model, rules: TfRules, theme: TfTheme) -> Node3D:
	if model.parent >= 0 and model.name in theme.pack.towers and theme.tower_skin == null:
		return _modelled(theme.pack.towers[model.name][0], model.tier)
	var is_packed: bool = model.tower in theme.pack.towers and theme.tower_skin == null
	if is_packed or (rules.format == 1 and model.tower in CLASSIC):
		return build(model.tower, model.tier, theme)
	var key: String = rules.fingerprint + model.name
	if not _made.has(key):
		_made[key] = TfTowerModel.new(model.name, mini(model.tier, TOP_TIER), model, rules)
	return _assembled(_made[key], model.tier, theme)


## By name alone: an unknown [param kind] is an obelisk in a colour of its own.
## Tiers past the top look like it.
static func build(kind: String, tier: int, theme: TfTheme = null) -> Node3D:
	var models: Array = theme.pack.towers.get(kind, []) if theme else []
	if not models.is_empty() and theme.tower_skin == null:
		return _modelled(models[clampi(tier, 0, models.size() - 1)], tier)
	var shown: int = clampi(tier, 0, TOP_TIER)
	var key: String = "%s %d" % [kind, shown]
	if not _made.has(key):
		_made[key] = TfTowerModel.new(kind, shown)
	return _assembled(_made[key], tier, theme)


## A theme's tower skin is the body of every kind, under that kind's own head.
static func _assembled(model: TfTowerModel, tier: int, theme: TfTheme) -> Node3D:
	var tower: MeshInstance3D = model._body.piece.node("Tower")
	var neck: float = model._neck
	if theme != null and theme.tower_skin != null:
		var scale: float = theme.tower_skin.fit(TfModel.BOXES["tower"]) * _growth(tier)
		tower.mesh = TfModelMesh.of(theme.tower_skin, Transform3D.IDENTITY.scaled(Vector3.ONE * scale))
		neck = theme.tower_skin.appearance().height_of_top(SEAT) * scale
	tower.add_child(model._head.piece.node("Head", Transform3D(Basis.IDENTITY, Vector3.UP * neck)))
	return tower


## Turns the head to [param target], a position in the space of the tower's parent.
static func aim(tower: Node3D, target: Vector3) -> void:
	(tower.get_node("Head") as Node3D).basis = TfGrid.facing(tower.transform.affine_inverse() * target)


## What lies under the model's node named Head turns about the tower's axis.
static func _modelled(model: TfModel, tier: int) -> Node3D:
	var scale: float = model.fit(TfModel.BOXES["tower"]) * _growth(tier)
	var fitted: Transform3D = Transform3D.IDENTITY.scaled(Vector3.ONE * scale)
	var tower: MeshInstance3D = MeshInstance3D.new()
	tower.name = "Tower"
	tower.mesh = TfModelMesh.of(model, fitted, TfModelMesh.Part.BODY)
	var head: MeshInstance3D = MeshInstance3D.new()
	head.name = "Head"
	head.position.y = model.size.y * scale * 0.7
	head.mesh = TfModelMesh.of(model, fitted.translated(-head.position), TfModelMesh.Part.HEAD)
	tower.add_child(head)
	return tower


static func _growth(tier: int) -> float:
	return 1.0 + 0.12 * clampi(tier, 0, TOP_TIER)


func _basic() -> void:
	_neck = 0.4 + 0.17 * _tier
	_body.lathe(ORIGIN, [0.3, 0, 0.28, 0.09, 0.2, 0.1], 8, DARK_STONE)
	_body.lathe(ORIGIN, [0.24, 0.09, 0.2, _neck - 0.14], 8, STONE)
	_body.lathe(ORIGIN, [0.2, _neck - 0.14, 0.28, _neck - 0.06, 0.28, _neck, 0, _neck], 8, STONE)
	for ring: int in _tier + 1:
		_body.lathe(Vector3.UP * (0.15 + 0.17 * ring), [0.245, 0, 0.24, 0.05, 0.2, 0.06], 8, BLUE)
	_merlons(0.25, 8, _trim(STONE))
	_head.lathe(ORIGIN, [0.15, 0, 0.18, 0.13, 0.12, 0.25, 0, 0.29], 6, BLUE)
	for barrel: int in _tier + 1:
		var from: Vector3 = Vector3((barrel - _tier * 0.5) * 0.085, 0.16, 0)
		_head.rod(from, from + Vector3(0, 0.02, -0.36), 0.042, 0.036, IRON)
		_head.rod(from + Vector3(0, 0.017, -0.31), from + Vector3(0, 0.02, -0.37), 0.05, 0.05, _trim(STONE))


func _cannon() -> void:
	_neck = 0.2 + 0.12 * _tier
	_body.box(ORIGIN, Vector3(0.58, _neck - 0.05, 0.58), DARK_STONE, 0.86)
	_body.box(Vector3.UP * (_neck - 0.06), Vector3(0.56, 0.06, 0.56), ORANGE)
	for corner: int in 4 if _tier > 0 else 0:
		var foot: Vector3 = TfSculptor.around(corner / 4.0 + 0.125, 0.35)
		_body.lathe(foot, [0.085, 0, 0.07, _neck + 0.02, 0, _neck + 0.1], 5, _trim(STONE))
	_head.lathe(ORIGIN, [0.21, 0, 0.2, 0.05, 0, 0.05], 8, WOOD)
	var breech: Vector3 = Vector3(0, 0.12, 0.19)
	var bore: Vector3 = Vector3(0, 0.42, -1)
	_head.turned(breech, bore, [0, 0, 0.11, 0.04, 0.145, 0.15, 0.105, 0.48], 8, IRON)
	_head.turned(breech, bore, [0.1, 0.46, 0.14, 0.48, 0.14, 0.56, 0.09, 0.56], 8, _trim(ORANGE))
	_head.turned(breech, bore, [0.09, 0.56, 0, 0.5], 8, Color("15151c"))
	for side: float in [-1.0, 1.0]:
		_head.rod(Vector3(side * 0.12, 0.14, 0.02), Vector3(side * 0.19, 0.14, 0.02), 0.13, 0.11, WOOD, 8)


func _archer() -> void:
	_neck = 0.52 + 0.2 * _tier
	for corner: int in 4:
		var turns: float = corner / 4.0 + 0.125
		var top: Vector3 = TfSculptor.around(turns, 0.2, _neck - 0.04)
		_body.rod(TfSculptor.around(turns, 0.3), top, 0.045, 0.035, WOOD, 4)
		_body.rod(TfSculptor.around(turns + 0.25, 0.28, 0.08), top, 0.02, 0.02, WOOD.darkened(0.25), 4)
	if _tier > 0:
		_body.box(ORIGIN, Vector3(0.5, 0.19 * _tier, 0.5), STONE, 0.86)
	_body.box(Vector3.UP * (_neck - 0.06), Vector3(0.42, 0.12, 0.42), WOOD.lightened(0.15), 1.15)
	for corner: int in 4:
		_head.box(TfSculptor.around(corner / 4.0 + 0.125, 0.19), Vector3(0.03, 0.32, 0.03), WOOD)
	_head.lathe(ORIGIN, [0, 0.3, 0.29, 0.3, 0.11, 0.43, 0, 0.6], 4, GREEN)
	_head.rod(Vector3(0, 0.16, 0.1), Vector3(0, 0.16, -0.34), 0.03, 0.022, IRON, 4)
	_head.rod(Vector3(0, 0.16, -0.33), Vector3(0, 0.16, -0.44), 0.045, 0, _trim(STONE), 4)
	for side: float in [-1.0, 1.0]:
		_head.rod(Vector3(0, 0.16, -0.3), Vector3(side * 0.24, 0.16, -0.2), 0.03, 0.014, _trim(WOOD), 4)
	if _tier == TOP_TIER:
		_head.flag(Vector3.UP * 0.56, 0.18, GOLD)


func _frost() -> void:
	_neck = 0.34 + 0.15 * _tier
	_body.lathe(ORIGIN, [0.3, 0, 0.27, 0.08, 0.16, 0.13, 0.12, _neck - 0.1], 6, Color("4f5fa8"))
	_body.lathe(Vector3.UP * _neck, [0.12, -0.11, 0.22, -0.03, 0.22, 0, 0, -0.02], 6, _trim(Color("e6f2ff")))
	for shard: int in 3 + _tier:
		var foot: Vector3 = TfSculptor.around(shard / (3.0 + _tier), 0.19, 0.05)
		_body.crystal(foot, foot * 1.7 + Vector3.UP * (0.16 + 0.08 * _tier), 0.055, ICE)
	_head.grain = 0.1
	_head.lathe(ORIGIN, [0, 0.02, 0.16, 0.24, 0, 0.62], 5, ICE)
	for shard: int in 1 + _tier * 2:
		var at: Vector3 = TfSculptor.around(shard / (1.0 + _tier * 2) - 0.25, 0.25, 0.14)
		_head.lathe(at, [0, 0, 0.045, 0.08, 0, 0.22], 4, ICE.lightened(0.5))


func _obelisk(colour: Color) -> void:
	_neck = 0.45 + 0.2 * _tier
	_body.box(ORIGIN, Vector3(0.48, 0.1, 0.48), DARK_STONE)
	_body.box(Vector3.UP * 0.1, Vector3(0.36, _neck - 0.16, 0.36), STONE, 0.6)
	_body.box(Vector3.UP * (_neck - 0.06), Vector3(0.24, 0.06, 0.24), _trim(colour), 1.3)
	_head.ball(Vector3.UP * 0.17, Vector3.ONE * 0.16, colour)
	_head.rod(Vector3(0, 0.17, -0.1), Vector3(0, 0.17, -0.33), 0.07, 0, _trim(STONE))


func _merlons(radius: float, count: int, colour: Color) -> void:
	for merlon: int in count:
		_body.frame = Transform3D(Basis(Vector3.UP, TAU * merlon / count), ORIGIN)
		_body.box(Vector3(0, _neck, radius - 0.02), Vector3(0.1, 0.07, 0.06), colour)
	_body.frame = Transform3D.IDENTITY


## The top tier is gilded.
func _trim(plain: Color) -> Color:
	return GOLD if _tier == TOP_TIER else plain
