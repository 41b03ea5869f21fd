@tool
class_name TfCover
extends RefCounted
## What stands on a cell that is not road: a build pad, crystals, a grove, rocks or tufts.


static func sculpt(theme: TfTheme, ground: TfLevel.Ground, variant: int) -> TfPiece:
	var pen: TfSculptor = TfSculptor.new("%s_%d" % [TfLevel.GROUND_NAMES[ground], variant])
	pen.grain = 0.045
	match ground:
		TfLevel.Ground.SLOT:
			_pad(pen, theme)
		TfLevel.Ground.RESOURCE:
			_crystals(pen, theme)
		TfLevel.Ground.TREES:
			_group(pen, theme, "trees", [1.15, 0.8, 0.66] if variant & 1 else [1.3, 0.72])
		TfLevel.Ground.ROCKS:
			_group(pen, theme, "rocks", [1.1, 0.7, 0.55, 0.36])
		TfLevel.Ground.OPEN:
			_group(pen, theme, "tufts", [1.0, 0.8] if variant & 1 else [1.0])
	return pen.piece


## Sets meshes of one role in a ring, the small ones further out, so that all stay in the cell.
static func _group(pen: TfSculptor, theme: TfTheme, role: String, sizes: Array) -> void:
	var nature: TfNature = TfNature.new(pen, theme)
	var names: Array = theme.meshes[role]
	var turns: float = pen.between(0.0, 1.0)
	for size: float in sizes:
		var stretch: Vector3 = Vector3(1.0, pen.between(0.9, 1.2), 1.0) * size
		var basis: Basis = Basis(Vector3.UP, pen.between(0.0, TAU)).scaled(stretch)
		pen.frame = Transform3D(basis, TfSculptor.around(turns, 0.52 - 0.29 * size))
		nature.call(names[pen.pick(names.size())])
		turns += 1.0 / sizes.size() + pen.between(-0.03, 0.03)


static func _pad(pen: TfSculptor, theme: TfTheme) -> void:
	var top: float = TfGrid.PAD_TOP
	pen.lathe(Vector3.ZERO, [0.45, -0.04, 0.42, 0.07, 0.35, 0.075], 8, theme.colour("pad_rim"))
	pen.lathe(Vector3.ZERO, [0.36, 0.07, 0.34, top, 0.2, top], 8, theme.colour("pad"))
	pen.lathe(Vector3.ZERO, [0.2, top, 0.17, top - 0.015], 8, theme.colour("pad").darkened(0.22))
	pen.grain = 0.0
	pen.lathe(Vector3.ZERO, [0.17, top - 0.015, 0, top - 0.015], 8, theme.colour("pad"))


static func _crystals(pen: TfSculptor, theme: TfTheme) -> void:
	pen.lathe(Vector3.ZERO, [0.44, -0.04, 0.33, 0.07, 0, 0.1], 7, theme.colour("ore"), 0.08)
	var turns: float = pen.between(0.0, 1.0)
	for shard: int in 5:
		var foot: Vector3 = TfSculptor.around(turns + shard / 5.0, 0.12, 0.03)
		var tip: Vector3 = foot * 3.2 + Vector3.UP * pen.between(0.14, 0.36)
		pen.crystal(foot, tip, pen.between(0.085, 0.11), theme.colour("crystal", shard))
	pen.crystal(Vector3.ZERO, TfSculptor.around(turns, 0.05, 0.72), 0.14, theme.colour("crystal"))
