@tool
class_name TfTerrainTile
extends RefCounted
## The ground around one grid corner, out to the middles of the four cells that meet there.
##
## Tiles on corners, not cells, let cliffs and shores round off. Each cell has a rank: twice its
## height for water, one more for land, -1 beyond the level. A tile stacks one layer for each rank,
## and its rim depends only on the two cells along that rim, so any two tiles join.

const WATER_DEPTH: float = 0.09
const CORNERS: Array[Vector3] = [
	Vector3(-0.5, 0, -0.5), Vector3(0.5, 0, -0.5), Vector3(0.5, 0, 0.5), Vector3(-0.5, 0, 0.5)
]
const OUTLINE_POINTS: int = 5

var _theme: TfTheme
var _ranks: PackedInt32Array
var _variant: int
var _pen: TfSculptor


## [param ranks] go clockwise from the north-west cell.
func _init(theme: TfTheme, ranks: PackedInt32Array, variant: int) -> void:
	_theme = theme
	_ranks = ranks
	_variant = variant
	_pen = TfSculptor.new("Terrain%s" % ranks, variant)


static func rank_height(rank: int) -> float:
	return (rank >> 1) * TfGrid.STEP - (0.0 if rank & 1 else WATER_DEPTH)


func sculpt() -> TfPiece:
	var lowest: int = Array(_ranks).min()
	if lowest >= 0:
		_floor(lowest)
	for rank: int in range(lowest + 1, Array(_ranks).max() + 1):
		for first: int in 4:
			if _ranks[first] >= rank and _ranks[first - 1] < rank:
				_layer(rank, first)
	return _pen.piece


func _floor(rank: int) -> void:
	var rim: PackedVector3Array = []
	for corner: Vector3 in CORNERS:
		rim.append(corner + Vector3.UP * rank_height(rank))
	var hub: Vector3 = Vector3(_pen.between(-0.3, 0.3), rank_height(rank), _pen.between(-0.3, 0.3))
	if _ranks.count(rank) == 4:
		# Only ever a dip, since a bump would break through a road.
		hub.y -= _pen.between(0.0, 0.035)
	_surface(rank, rim, hub)


func _surface(rank: int, rim: PackedVector3Array, hub: Vector3) -> void:
	_pen.grain = 0.02
	var colour: Color = _theme.colour("ground", rank >> 1) if rank & 1 else _theme.colour("water")
	for i: int in rim.size():
		_pen.triangle(rim[i - 1], rim[i], hub, colour)


## One layer over the run of cells, clockwise from [param first], that reach [param rank].
func _layer(rank: int, first: int) -> void:
	var last: int = first
	var inner: PackedVector3Array = [CORNERS[first]]
	var shows: bool = _ranks[first] == rank
	while _ranks[(last + 1) % 4] >= rank:
		last = (last + 1) % 4
		inner.append(CORNERS[last])
		shows = shows or _ranks[last] == rank
	var upper: PackedVector3Array = _outline(rank, first, last, 0.0)
	var lower: PackedVector3Array = _outline(rank - 1, first, last, 0.0)
	for i: int in OUTLINE_POINTS - 1:
		var inside: int = _ranks[last if i < 2 else first]
		var outside: int = _ranks[(last + 1) % 4 if i < 2 else first - 1]
		if rank & 1 and outside == rank - 1:
			_surf(rank - 1, first, last, i)
		var colour: Color = _wall_colour(rank, inside, outside)
		_pen.grain = 0.02 if inside == rank else 0.05
		_pen.overhead = outside >= 0 and inside == rank
		_pen.triangle(lower[i], lower[i + 1], upper[i + 1], colour)
		_pen.triangle(lower[i], upper[i + 1], upper[i], colour)
		_pen.overhead = true
	if shows:
		var hub: Vector3 = Vector3.UP * rank_height(rank)
		for corner: Vector3 in inner:
			hub += corner * 0.7 / inner.size()
			upper.append(corner + Vector3.UP * rank_height(rank))
		_surface(rank, upper, hub)


func _wall_colour(rank: int, inside: int, outside: int) -> Color:
	if inside != rank:
		return _theme.colour("cliff", rank)
	if rank & 1 == 0:
		return _theme.colour("shallows")
	if outside == rank - 1:
		return _theme.colour("shore")
	return _theme.colour("ground", rank >> 1).lerp(_theme.colour("lip"), 0.6)


## Foam and shallows along one stretch of shore.
func _surf(rank: int, first: int, last: int, i: int) -> void:
	var lift: Vector3 = Vector3.UP * 0.008
	var near: PackedVector3Array = _outline(rank, first, last, -0.02)
	_pen.grain = 0.0
	for strip: Array in [[0.035, "foam"], [0.13, "shallows"]]:
		var far: PackedVector3Array = _outline(rank, first, last, strip[0])
		_pen.quad(
			far[i] + lift, far[i + 1] + lift, near[i + 1] + lift, near[i] + lift, _theme.colour(strip[1])
		)
		near = far


## The edge of a run of cells at the height of [param rank], pushed out by [param extra].
func _outline(rank: int, first: int, last: int, extra: float) -> PackedVector3Array:
	var start: Vector3 = (CORNERS[last] + CORNERS[(last + 1) % 4]) * 0.5
	var end: Vector3 = (CORNERS[first] + CORNERS[first - 1]) * 0.5
	var start_out: Vector3 = CORNERS[(last + 1) % 4] - CORNERS[last]
	var end_out: Vector3 = CORNERS[first - 1] - CORNERS[first]
	var line: PackedVector3Array = [
		start, start * 0.56 + end * 0.04, (start + end) * 0.21, end * 0.56 + start * 0.04, end
	]
	for i: int in OUTLINE_POINTS:
		var is_brink: bool = _ranks[last if i <= 2 else first] == rank and rank & 1
		var push: float = extra + (-0.03 if is_brink else 0.05 + 0.03 * (rank & 1))
		if i > 0 and i < OUTLINE_POINTS - 1:
			push += _wobble(Vector3i(i, _variant, 99)) * 0.025
			push += 0.0 if is_brink else _wobble(Vector3i(i, _variant, rank)) * 0.025
		line[i] += start_out.lerp(end_out, i / 4.0).normalized() * push
		line[i].y = rank_height(rank)
	return line


## From -1 to 1. Not the pen's chance, because two layers must agree on the line between them.
static func _wobble(key: Vector3i) -> float:
	return (hash(key) & 255) / 127.5 - 1.0
