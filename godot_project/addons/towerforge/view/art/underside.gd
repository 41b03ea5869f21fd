@tool
class_name TfUnderside
extends RefCounted
## The layers of rock that hang below a level.

## For each layer's lower edge: its depth, its share of the level's width, and how ragged it is.
const LAYERS: Array[Vector3] = [
	Vector3(0.03, 1.0, 0.03),
	Vector3(0.2, 1.0, 0.07),
	Vector3(0.3, 0.985, 0.1),
	Vector3(0.56, 0.965, 0.15),
	Vector3(0.68, 0.92, 0.17),
	Vector3(1.05, 0.84, 0.26),
	Vector3(1.7, 0.55, 0.35),
]


static func triangle_count(width: int, height: int) -> int:
	return _rim_points(width, height) * (2 * LAYERS.size() + 2)


## Bigger levels stand on thicker rock.
static func thickness(width: int, height: int) -> float:
	return 1.5 * pow(minf(width, height) / 10.0, 0.75)


static func sculpt(theme: TfTheme, width: int, height: int) -> TfPiece:
	var pen: TfSculptor = TfSculptor.new("Underside")
	pen.grain = 0.05
	var top: float = TfTerrainTile.rank_height(-1)
	var middle: Vector3 = Vector3(width * 0.5, top, height * 0.5)
	var rim: PackedVector3Array = _rim(width, height, top)
	var deep: float = thickness(width, height)
	var upper: PackedVector3Array = rim
	for i: int in rim.size():
		pen.triangle(rim[i - 1], rim[i], middle, theme.colour("strata"))
	for index: int in LAYERS.size():
		var layer: Vector3 = LAYERS[index]
		var lower: PackedVector3Array = []
		for point: Vector3 in rim:
			var spoke: Vector3 = point - middle
			var shift: Vector3 = spoke.normalized() * (0.08 + pen.between(-layer.z, layer.z))
			shift.y = (pen.between(-layer.z, layer.z) * 0.45 - layer.x) * deep
			lower.append(middle + spoke * layer.y + shift)
		for i: int in rim.size():
			pen.triangle(lower[i - 1], lower[i], upper[i], theme.colour("strata", index))
			pen.triangle(lower[i - 1], upper[i], upper[i - 1], theme.colour("strata", index))
		upper = lower
	for i: int in rim.size():
		pen.triangle(upper[i], upper[i - 1], middle + Vector3.DOWN * 2.4 * deep, theme.colour("strata", -1))
	return pen.piece


static func _rim_points(width: int, height: int) -> int:
	return 2 * (_steps(width) + _steps(height))


static func _steps(length: int) -> int:
	return mini(length * 3 / 2, 40) + 1


static func _rim(width: int, height: int, y: float) -> PackedVector3Array:
	var corners: Array[Vector3] = [
		Vector3(0, y, 0), Vector3(width, y, 0), Vector3(width, y, height), Vector3(0, y, height)
	]
	var rim: PackedVector3Array = []
	for side: int in 4:
		var steps: int = _steps(height if side & 1 else width)
		var to: Vector3 = corners[(side + 1) % 4]
		var start: Vector3 = corners[side].move_toward(to, 0.2) + TfGrid.SIDES[side] * 0.09
		var end: Vector3 = to.move_toward(corners[side], 0.2) + TfGrid.SIDES[side] * 0.09
		for step: int in steps:
			rim.append(start.lerp(end, step / (steps - 1.0)))
	return rim
