@tool
class_name TfEnemyModel
extends RefCounted
## Enemies: one mesh each, which stands on the origin (a flyer hovers over it) and faces -Z.

const BONE: Color = Color("fff3dc")
const DARK: Color = Color("2a2136")
const FIRE: Color = Color("ffe23d")
const CLASSIC: Array[String] = ["normal", "fast", "armoured", "flying", "boss"]
const SIDES: Array[float] = [-1.0, 1.0]

static var _made: Dictionary[String, TfPiece] = {}


## The model of an enemy of these [param rules]. All but the classic ones are built from their features.
static func of(kind: TfKind, rules: TfRules, theme: TfTheme) -> Node3D:
	var name: String = kind.figures["name"]
	if rules.format == 1 and name in CLASSIC:
		return build(name, theme)
	var key: String = rules.fingerprint + name
	if not _made.has(key):
		var pen: TfSculptor = TfSculptor.new(name)
		TfFeatureEnemy.new(kind, rules, pen)
		_made[key] = pen.piece
	return _themed(_made[key], name, theme)


## A blocker, in the colour of its tower's line.
static func soldier(line: int) -> Node3D:
	var key: String = "soldier %d" % line
	if not _made.has(key):
		var pen: TfSculptor = TfSculptor.new("soldier")
		pen.frame = Transform3D.IDENTITY.scaled(Vector3.ONE * 0.85)
		_knight(pen, Color("e9ecf2"), TfFeatureTower.colour_of(line))
		_made[key] = pen.piece
	return _made[key].node("Soldier")


## By name alone: an unknown [param kind] is a slime in a colour of its own.
static func build(kind: String, theme: TfTheme = null) -> Node3D:
	if not _made.has(kind):
		var pen: TfSculptor = TfSculptor.new(kind)
		pen.frame = Transform3D.IDENTITY.scaled(Vector3.ONE * 1.15)
		match kind:
			"normal":
				_imp(pen)
			"fast":
				_hound(pen)
			"armoured":
				_knight(pen, Color("6f7f9e"), Color("d0303f"))
			"flying":
				_bat(pen)
			"boss":
				_ogre(pen)
			_:
				_slime(pen, Color.from_hsv((kind.hash() * 47 % 360) / 360.0, 0.7, 0.9))
		_made[kind] = pen.piece
	return _themed(_made[kind], kind, theme)


## A theme's own model is as large as the built-in one, and as high above the road.
static func _themed(piece: TfPiece, kind: String, theme: TfTheme) -> Node3D:
	var enemy: MeshInstance3D = piece.node("Enemy")
	if theme != null and kind in theme.pack.enemies:
		var model: TfModel = theme.pack.enemies[kind]
		var bounds: AABB = enemy.get_aabb()
		var scale: Vector3 = Vector3.ONE * model.fit(Vector2.ONE * bounds.get_longest_axis_size())
		var foot: Vector3 = Vector3.UP * maxf(bounds.position.y, 0.0)
		enemy.mesh = TfModelMesh.of(model, Transform3D(Basis.from_scale(scale), foot))
	return enemy


static func _imp(pen: TfSculptor) -> void:
	var skin: Color = Color("e0454f")
	pen.ball(Vector3(0, 0.23, 0), Vector3(0.15, 0.17, 0.14), skin, 0.0, 8)
	eyes(pen, Vector3(0.06, 0.27, -0.115), 0.04, BONE)
	for side: float in SIDES:
		pen.box(Vector3(side * 0.07, 0, side * 0.04), Vector3(0.07, 0.1, 0.11), DARK, 0.7)
		pen.rod(Vector3(side * 0.07, 0.34, 0), Vector3(side * 0.15, 0.49, -0.02), 0.04, 0, BONE)
		pen.rod(Vector3(side * 0.13, 0.24, 0), Vector3(side * 0.21, 0.14, -side * 0.06), 0.035, 0.04, skin)


static func _hound(pen: TfSculptor) -> void:
	var fur: Color = Color("ff8c1a")
	pen.rod(Vector3(0, 0.18, 0.16), Vector3(0, 0.19, -0.11), 0.055, 0.09, fur, 6)
	pen.turned(Vector3(0, 0.27, -0.06), Vector3(0, -0.15, -1), [0, 0, 0.085, 0.07, 0, 0.27], 5, fur)
	pen.crystal(Vector3(0, 0.19, 0.14), Vector3(0, 0.33, 0.38), 0.05, BONE)
	eyes(pen, Vector3(0.05, 0.29, -0.17), 0.022, BONE)
	for side: float in SIDES:
		pen.rod(Vector3(side * 0.04, 0.31, -0.12), Vector3(side * 0.08, 0.45, -0.04), 0.035, 0, DARK, 4)
		pen.rod(Vector3(side * 0.05, 0.16, -0.07), Vector3(side * 0.06, 0, -0.19), 0.032, 0.018, DARK, 4)
		pen.rod(Vector3(side * 0.04, 0.17, 0.12), Vector3(side * 0.06, 0, 0.25), 0.036, 0.018, DARK, 4)


static func _knight(pen: TfSculptor, steel: Color, crest: Color) -> void:
	pen.box(Vector3(0, 0.09, 0), Vector3(0.22, 0.23, 0.18), steel, 1.3)
	pen.lathe(Vector3(0, 0.32, -0.01), [0.105, 0, 0.105, 0.11, 0, 0.18], 6, steel.lightened(0.3))
	pen.box(Vector3(0, 0.37, -0.09), Vector3(0.13, 0.03, 0.05), DARK)
	pen.box(Vector3(0, 0.46, 0.02), Vector3(0.035, 0.1, 0.15), crest, 1.4)
	var shield: Vector3 = Vector3(-0.09, 0.2, -0.14)
	pen.turned(shield, Vector3.FORWARD, [0, 0, 0.16, 0, 0.16, 0.025, 0.12, 0.03], 6, steel.lightened(0.5))
	pen.turned(shield, Vector3.FORWARD, [0.12, 0.03, 0, 0.07], 6, crest)
	pen.crystal(Vector3(0.21, 0.16, -0.06), Vector3(0.24, 0.58, -0.14), 0.03, BONE)
	for side: float in SIDES:
		pen.box(Vector3(side * 0.07, 0, side * 0.03), Vector3(0.09, 0.1, 0.13), DARK)
		pen.ball(Vector3(side * 0.17, 0.3, 0), Vector3(0.08, 0.07, 0.09), steel.lightened(0.3))


static func _bat(pen: TfSculptor) -> void:
	var hide: Color = Color("6b35b8")
	var heart: Vector3 = Vector3(0, 0.66, 0)
	pen.ball(heart, Vector3(0.1, 0.1, 0.14), hide)
	pen.rod(heart, heart + Vector3(0, -0.05, 0.32), 0.05, 0, hide, 4)
	eyes(pen, heart + Vector3(0.045, 0.03, -0.11), 0.028, FIRE)
	for side: float in SIDES:
		var wrist: Vector3 = heart + Vector3(side * 0.22, 0.15, -0.1)
		var trailing: Array[Vector3] = [
			Vector3(side * 0.46, 0.07, 0.04),
			Vector3(side * 0.3, 0.06, 0.07),
			Vector3(side * 0.25, 0.02, 0.18),
			Vector3(side * 0.14, 0.03, 0.1),
			Vector3(0, 0, 0.12),
			Vector3(0, 0, -0.06)
		]
		for rib: int in trailing.size() - 1:
			pen.sheet(wrist, heart + trailing[rib], heart + trailing[rib + 1], Color("b562f0"))
		pen.rod(heart, wrist, 0.025, 0.018, hide, 4)
		pen.rod(wrist, heart + trailing[0], 0.018, 0, hide, 4)
		pen.rod(
			heart + Vector3(side * 0.04, 0.06, -0.06),
			heart + Vector3(side * 0.08, 0.2, -0.07),
			0.035,
			0,
			hide
		)


static func _ogre(pen: TfSculptor) -> void:
	var hide: Color = Color("7d2450")
	pen.ball(Vector3(0, 0.42, 0.02), Vector3(0.26, 0.28, 0.2), hide, 0.05, 7)
	pen.ball(Vector3(0, 0.7, -0.09), Vector3(0.13, 0.12, 0.13), hide.lightened(0.15))
	pen.lathe(Vector3(0, 0.18, 0.02), [0.22, 0, 0.24, 0.08], 7, DARK)
	eyes(pen, Vector3(0.055, 0.71, -0.2), 0.03, FIRE)
	for point: int in 5:
		var foot: Vector3 = Vector3(0, 0.77, -0.09) + TfSculptor.around(point / 5.0, 0.07)
		pen.lathe(foot, [0.045, 0, 0, 0.15], 4, FIRE)
	for side: float in SIDES:
		pen.box(Vector3(side * 0.13, 0, side * 0.05), Vector3(0.16, 0.22, 0.21), DARK, 0.8)
		pen.ball(Vector3(side * 0.26, 0.6, 0), Vector3.ONE * 0.12, DARK)
		pen.rod(Vector3(side * 0.28, 0.66, 0), Vector3(side * 0.42, 0.87, 0), 0.05, 0, BONE)
		pen.rod(Vector3(side * 0.29, 0.56, 0), Vector3(side * 0.35, 0.26, -0.1), 0.07, 0.095, hide)
	pen.crystal(Vector3(0.35, 0.24, -0.08), Vector3(0.38, 0.56, -0.5), 0.085, Color("8a5a36"))


static func _slime(pen: TfSculptor, colour: Color) -> void:
	pen.lathe(Vector3.ZERO, [0.17, 0, 0.21, 0.08, 0.16, 0.22, 0.06, 0.31, 0, 0.4], 8, colour)
	eyes(pen, Vector3(0.065, 0.18, -0.14), 0.045, BONE)


## [param right] is the place of the right eye.
static func eyes(pen: TfSculptor, right: Vector3, radius: float, colour: Color) -> void:
	for side: float in SIDES:
		var eye: Vector3 = right * Vector3(side, 1, 1)
		pen.ball(eye, Vector3.ONE * radius, colour, 0.0, 5)
		pen.rod(eye, eye + Vector3.FORWARD * radius * 1.15, radius * 0.5, radius * 0.45, DARK, 4)
