@tool
class_name TfCover
extends RefCounted
## What stands on a cell that is not road: a build pad, crystals, a skin, a tile, or a rule's group of props.

## How far a prop on water lies below the bank.
const DRAUGHT: float = TfTerrainTile.WATER_DEPTH + 0.04


static func sculpt(theme: TfTheme, placing: TfTheme.Placing, variant: int) -> TfPiece:
	if placing.is_tile:
		return theme.pack.tiles.ground_piece(TfLevel.GROUND_NAMES[placing.ground], variant)
	var pen: TfSculptor = TfSculptor.new("%s_%d" % [TfLevel.GROUND_NAMES[placing.ground], variant])
	var parts: Array[Array] = []
	pen.grain = 0.045
	if placing.ground == TfLevel.Ground.SLOT:
		_pad(pen, theme)
		if placing.skin != null:
			parts.append(TfModelPiece.part("Tower", placing.skin, "tower", 0, TfGrid.PAD_TOP))
	elif placing.skin != null:
		parts.append(TfModelPiece.part("Skin", placing.skin, "prop", variant))
	elif placing.rule == null:
		_crystals(pen, theme)
	elif not placing.is_bare:
		parts = _group(pen, theme, placing.rule, variant)
	return pen.piece if parts.is_empty() else TfModelPiece.new(pen.piece, parts)


## Sets props in a ring, the small ones further out, so that all stay in the cell. Shapes are
## sculpted, and models are returned as parts.
static func _group(pen: TfSculptor, theme: TfTheme, rule: TfPropRule, variant: int) -> Array[Array]:
	var nature: TfNature = TfNature.new(pen, theme)
	var parts: Array[Array] = []
	var sizes: Array = rule.groups[variant % rule.groups.size()]
	var level: float = -DRAUGHT if rule.ground == TfLevel.Ground.WATER else 0.0
	var turns: float = pen.between(0.0, 1.0)
	for size: float in sizes:
		var stretch: Vector3 = Vector3(1.0, pen.between(0.9, 1.2), 1.0) * size
		var turn: Basis = Basis(Vector3.UP, pen.between(0.0, TAU))
		var at: Vector3 = TfSculptor.around(turns, 0.52 - 0.29 * size, level)
		var prop: Variant = rule.models[pen.pick(rule.models.size())]
		if prop is TfModel:
			var scale: Vector3 = Vector3.ONE * size * prop.fit(TfModel.BOXES["in a group"])
			parts.append(["Model%d" % (parts.size() + 1), prop, Transform3D(turn.scaled(scale), at)])
		else:
			pen.frame = Transform3D(turn.scaled(stretch), at)
			nature.call(prop)
		turns += 1.0 / sizes.size() + pen.between(-0.03, 0.03)
	return parts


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
