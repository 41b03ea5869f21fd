@tool
class_name TfLayout
extends RefCounted
## Which piece stands where in a level. The scene, its cost and the atlas all read this one answer.

const FLAT_VARIANTS: int = 16
const EDGE_VARIANTS: int = 3
const ROAD_VARIANTS: int = 3
## By [enum TfLevel.Ground]; 0 where nothing stands.
const COVER_VARIANTS: PackedInt32Array = [16, 0, 1, 3, 6, 10, 6]
## Each rule that is tried on a cell has a roll of its own.
const NEXT_DIE: int = 1031

## One random number for each place, the same in every level.
static var _dice: PackedInt32Array = _roll_dice()

var theme: TfTheme
var grid: TfGrid
## One tile for each grid corner, row by row: (width + 1) * (height + 1).
var terrain: Array[TfPiece] = []
## For each road, the tiles by cell that no earlier road has laid.
var roads: Array[Dictionary] = []
## Pads, crystals, trees, rocks and a pack's props by cell.
var cover: Dictionary[int, TfPiece] = {}
var tufts: Dictionary[int, TfPiece] = {}
## The roads that start or end at each cell.
var spawns: Dictionary[int, Array] = {}
var bases: Dictionary[int, Array] = {}

var _level: TfLevel


func _init(level: TfLevel) -> void:
	_level = level
	theme = TfTheme.of(level)
	grid = TfGrid.new(level)
	_lay_terrain()
	_lay_roads()
	_lay_cover()


## Where the portal of the spawn at [param cell] stands.
func spawn_transform(cell: int) -> Transform3D:
	return _end_transform(cell, _level.roads[spawns[cell][0]][1])


## Where the castle of the base at [param cell] stands.
func base_transform(cell: int) -> Transform3D:
	return _end_transform(cell, _level.roads[bases[cell][0]][-2])


func _end_transform(cell: int, next: int) -> Transform3D:
	var basis: Basis = TfGrid.facing(TfGrid.SIDES[grid.side_towards(cell, next)])
	return Transform3D(basis, grid.centre(cell) + Vector3.UP * TfGrid.hub_lift(grid.junctions[cell]))


func _lay_terrain() -> void:
	var width: int = _level.width
	var heights: PackedByteArray = _level.heights
	var ground: PackedByteArray = _level.ground
	var pieces: Dictionary[int, TfPiece] = theme.terrain_pieces
	var dice: PackedInt32Array = _dice
	var above: PackedByteArray = []
	above.resize(width + 1)
	for y: int in _level.height + 1:
		var columns: int = width if y < _level.height else 0
		# Four bits for each of the four cells around a corner, holding its rank plus one.
		var ranks: int = 0
		for x: int in width + 1:
			var here: int = 0
			if x < columns:
				var cell: int = y * width + x
				here = heights[cell] * 2 + (1 if ground[cell] == TfLevel.Ground.WATER else 2)
			ranks = (ranks << 8 | above[x] << 4 | here) & 0xffff
			above[x] = here
			var variants: int = FLAT_VARIANTS if ranks == here * 0x1111 else EDGE_VARIANTS
			var key: int = ranks | dice[(y * 67 + x) & 4095] % variants << 16
			if not pieces.has(key):
				pieces[key] = _terrain_tile(key)
			terrain.append(pieces[key])


func _terrain_tile(key: int) -> TfPiece:
	var ranks: PackedInt32Array = []
	for shift: int in [12, 4, 0, 8]:
		ranks.append((key >> shift & 15) - 1)
	return TfTerrainTile.new(theme, ranks, key >> 16).sculpt()


func _lay_roads() -> void:
	var unlaid: Dictionary[int, int] = grid.junctions.duplicate()
	var pieces: Dictionary[int, TfPiece] = theme.road_pieces
	for index: int in _level.roads.size():
		var road: PackedInt32Array = _level.roads[index]
		var tiles: Dictionary[int, TfPiece] = {}
		roads.append(tiles)
		if road.size() < 2:
			continue
		for cell: int in road:
			if unlaid.erase(cell):
				var key: int = grid.junctions[cell] | _dice[cell & 4095] % ROAD_VARIANTS << 12
				if not pieces.has(key):
					pieces[key] = TfRoadTile.new(theme, key & 4095, key >> 12).sculpt()
				tiles[cell] = pieces[key]
		spawns.get_or_add(road[0], []).append(index)
		bases.get_or_add(road[-1], []).append(index)


func _lay_cover() -> void:
	var pieces: Dictionary[int, TfPiece] = theme.cover_pieces
	var dice: PackedInt32Array = _dice
	var placings: Array[Array] = theme.placings
	var cell: int = -1
	for ground: int in _level.ground:
		cell += 1
		var place: int = cell
		for placing: TfTheme.Placing in placings[ground]:
			var roll: int = dice[place & 4095]
			place += NEXT_DIE
			if (roll >> 2 & 0xc0 | roll >> 10 & 0x3f) < placing.least_roll:
				continue
			if placing.is_choosy and not placing.rule.suits(_level, cell):
				continue
			var key: int = placing.key | roll % COVER_VARIANTS[ground]
			if not pieces.has(key):
				pieces[key] = TfCover.sculpt(theme, placing, key & 15)
			if placing.is_tuft:
				tufts[cell] = pieces[key]
			elif not placing.is_bare:
				cover[cell] = pieces[key]
			break


static func _roll_dice() -> PackedInt32Array:
	var dice: PackedInt32Array = []
	for place: int in 4096:
		dice.append(hash(Vector2i(place, 1)) & 0xffffff)
	return dice
