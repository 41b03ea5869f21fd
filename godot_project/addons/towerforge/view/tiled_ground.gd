@tool
class_name TfTiledGround
extends RefCounted
## The terrain of a pack that has ground tiles: a tile on each dry cell, over plain cliffs and water.

## By cell. Those that have a tile of road or of scenery need none.
var tiles: Dictionary[int, TfTilePiece] = {}
var cliffs: TfPiece

var _level: TfLevel
var _theme: TfTheme


func _init(level: TfLevel, layout: TfLayout) -> void:
	_level = level
	_theme = layout.theme
	var taken: Dictionary = layout.cover.duplicate()
	for road: Dictionary in layout.roads:
		taken.merge(road)
	var pen: TfSculptor = TfSculptor.new("Terrain")
	pen.grain = 0.02
	for cell: int in level.ground.size():
		if level.ground[cell] != TfLevel.Ground.WATER and taken.get(cell) is not TfTilePiece:
			tiles[cell] = _tile(posmod(hash(level.place_of(cell)), TfTileSet.MAX_VARIANTS))
		_sculpt(pen, cell, layout.grid.centre(cell) * Vector3(1, 0, 1))
	cliffs = pen.piece


func _tile(variant: int) -> TfTilePiece:
	var key: String = "ground %d" % (variant % _theme.pack.tiles.models["ground"].size())
	if key not in _theme.named_pieces:
		_theme.named_pieces[key] = _theme.pack.tiles.ground_piece("ground", variant)
	return _theme.named_pieces[key]


## The height to which a cell is filled: its water, or the foot of its tile.
func _top(place: Vector2i) -> float:
	if not _level.contains(place):
		return TfTilePiece.DEEPEST
	var cell: int = _level.cell_at(place)
	var is_water: bool = _level.ground[cell] == TfLevel.Ground.WATER
	var below: float = -TfTerrainTile.WATER_DEPTH if is_water else _theme.pack.tiles.foot
	return _level.heights[cell] * TfGrid.STEP + maxf(below, TfTilePiece.DEEPEST)


func _sculpt(pen: TfSculptor, cell: int, middle: Vector3) -> void:
	var place: Vector2i = _level.place_of(cell)
	var is_water: bool = _level.ground[cell] == TfLevel.Ground.WATER
	var corners: Array = TfTerrainTile.CORNERS.map(func(corner: Vector3) -> Vector3: return middle + corner)
	var top: Vector3 = Vector3.UP * _top(place)
	if is_water:
		pen.quad(
			corners[0] + top, corners[1] + top, corners[2] + top, corners[3] + top, _theme.colour("water")
		)
	for side: int in 4:
		var out: Vector3 = TfGrid.SIDES[side]
		var bottom: Vector3 = Vector3.UP * _top(place + Vector2i(int(out.x), int(out.z)))
		if bottom.y < top.y:
			var colour: Color = _theme.colour("shallows" if is_water else "cliff", _level.heights[cell])
			var left: Vector3 = corners[side]
			var right: Vector3 = corners[(side + 1) % 4]
			pen.quad(left + bottom, right + bottom, right + top, left + top, colour)
