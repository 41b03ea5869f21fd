@tool
class_name TfLandmarks
extends RefCounted
## The two ends of a road. Both face -Z, and have footings deep enough to stand on a ramp.

const SHADE: Color = Color("2b2233")


static func portal(theme: TfTheme) -> TfPiece:
	if not theme.named_pieces.has("portal"):
		theme.named_pieces["portal"] = _modelled(theme.spawn, "spawn") if theme.spawn else _portal(theme)
	return theme.named_pieces["portal"]


static func castle(theme: TfTheme) -> TfPiece:
	if not theme.named_pieces.has("castle"):
		theme.named_pieces["castle"] = _modelled(theme.base, "base") if theme.base else _castle(theme)
	return theme.named_pieces["castle"]


static func _modelled(model: TfModel, role: String) -> TfPiece:
	return TfModelPiece.new(TfPiece.new(role), [TfModelPiece.part("Model", model, role)])


static func _portal(theme: TfTheme) -> TfPiece:
	var pen: TfSculptor = TfSculptor.new("portal")
	var stone: Color = theme.colour("portal_stone")
	var glow: Color = theme.colour("portal")
	pen.lathe(Vector3.ZERO, [0.47, -0.3, 0.5, 0.0, 0.48, 0.04, 0.43, 0.04], 10, stone)
	pen.lathe(Vector3.ZERO, [0.43, 0.04, 0.27, 0.042], 10, glow)
	pen.lathe(Vector3.ZERO, [0.27, 0.042, 0, 0.044], 10, theme.colour("portal", 1))
	var eye: Vector3 = Vector3(0, 0.5, 0.08)
	pen.grain = 0.1
	for face: Vector3 in [Vector3.FORWARD, Vector3.BACK]:
		for ring: int in 3:
			var profile: PackedFloat32Array = [
				0.36 - ring * 0.12, ring * 0.02, 0.24 - ring * 0.12, 0.02 + ring * 0.02
			]
			pen.turned(eye, face, profile, 9, theme.colour("portal", ring))
	for block: int in 9:
		var outer: Transform3D = Transform3D(Basis(Vector3.BACK, (block - 4) * 0.62), eye)
		pen.frame = outer
		pen.box(Vector3(0, 0.31, 0), Vector3(0.2, 0.14, 0.17 + 0.04 * (block & 1)), stone, 1.25)
		if block & 1 == 0 and block > 0 and block < 8:
			pen.crystal(Vector3(0, 0.42, 0), Vector3(0, 0.72 if block == 4 else 0.63, 0), 0.06, glow)
	pen.frame = Transform3D.IDENTITY
	for side: float in [-1.0, 1.0]:
		pen.box(Vector3(side * 0.33, 0, 0.08), Vector3(0.26, 0.24, 0.32), stone, 0.75)
	# The gate bulges, so that it still glows when seen edge on.
	pen.overhead = false
	pen.frame = Transform3D(Basis(Vector3.RIGHT, PI * 0.5), eye)
	pen.lathe(Vector3.ZERO, [0.16, -0.2, 0.29, -0.09, 0.29, 0.09, 0.16, 0.2], 9, theme.colour("portal", 1))
	pen.lathe(Vector3.ZERO, [0, -0.25, 0.16, -0.2], 9, theme.colour("portal", 2))
	pen.lathe(Vector3.ZERO, [0.16, 0.2, 0, 0.25], 9, theme.colour("portal", 2))
	return pen.piece


static func _castle(theme: TfTheme) -> TfPiece:
	var pen: TfSculptor = TfSculptor.new("castle")
	var wall: Color = theme.colour("wall")
	var roof: Color = theme.colour("roof")
	pen.box(Vector3(0, -0.3, 0), Vector3(0.94, 0.33, 0.94), wall.darkened(0.25))
	pen.box(Vector3.ZERO, Vector3(0.74, 0.42, 0.74), wall.darkened(0.06))
	pen.box(Vector3(0, 0.42, 0), Vector3(0.42, 0.48, 0.42), wall)
	pen.box(Vector3(0, 0.88, 0), Vector3(0.44, 0.08, 0.44), wall.darkened(0.12), 1.15)
	pen.lathe(Vector3.ZERO, [0, 0.96, 0.41, 0.96, 0.2, 1.16, 0, 1.48], 4, roof)
	pen.flag(Vector3(0, 1.44, 0), 0.3, theme.colour("banner"))
	# Roads may arrive from every side, so every side has a gate.
	for side: int in 4:
		pen.frame = Transform3D(Basis(Vector3.UP, side * PI * 0.5), Vector3.ZERO)
		var turret: Vector3 = Vector3(0.32, 0, 0.32)
		pen.lathe(turret, [0.16, 0, 0.13, 0.5, 0.16, 0.55, 0.16, 0.63], 6, wall)
		pen.lathe(turret, [0, 0.63, 0.2, 0.63, 0.08, 0.8, 0, 0.98], 6, roof)
		pen.box(Vector3(0, 0.03, -0.37), Vector3(0.2, 0.2, 0.03), SHADE)
		pen.turned(Vector3(0, 0.22, -0.36), Vector3.FORWARD, [0.105, 0, 0.105, 0.026, 0, 0.026], 8, SHADE)
		pen.box(Vector3(0, 0.66, -0.21), Vector3(0.08, 0.14, 0.02), SHADE, 0.8)
		for merlon: float in [-0.08, 0.08]:
			pen.box(Vector3(merlon, 0.42, -0.335), Vector3(0.09, 0.07, 0.07), wall)
	return pen.piece
