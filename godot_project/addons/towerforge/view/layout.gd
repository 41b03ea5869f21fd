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
const MOST_FLAT_SIZES: int = 256

## One random number for each place, the same in every level.
static var _dice: PackedInt32Array = _roll_dice()

var theme: TfTheme
var grid: TfGrid
## One tile for each grid corner, row by row: (width + 1) * (height + 1).
var terrain: Array[TfPiece] = []
## The same for a level of this size with no water and no heights, and the corners that differ from that.
var flat_terrain: Array[TfPiece]
var uneven: Dictionary[int, bool] = {}
## For each road, the tiles by cell that no earlier road has laid.
var roads: Array[Dictionary] = []
## Pads, crystals, trees, rocks and a pack's props by cell.
var cover: Dictionary[int, TfPiece] = {}
var tufts: Dictionary[int, TfPiece] = {}
## The roads that start or end at each cell.
var spawns: Dictionary[int, Array] = {}
var bases: Dictionary[int, Array] = {}

var _level: TfLevel


## Frames show no [member tufts], and are laid out sooner without them.
func _init(level: TfLevel, with_tufts: bool = true) -> void:
	_level = level
	theme = TfTheme.of(level)
	grid = TfGrid.new(level)
	_lay_terrain()
	_lay_roads()
	_lay_cover(with_tufts)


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
	var size: Vector2i = Vector2i(_level.width, _level.height)
	if size not in theme.flat_terrains:
		if theme.flat_terrains.size() == MOST_FLAT_SIZES:
			theme.flat_terrains.clear()
		var flat: TfLevel = TfLevel.new(size.x, size.y)
		for corner: int in (size.x + 1) * (size.y + 1):
			flat_terrain.append(_terrain_at(flat, corner))
		theme.flat_terrains[size] = flat_terrain
	flat_terrain = theme.flat_terrains[size]
	terrain = flat_terrain.duplicate()
	var cells: PackedInt32Array = TfLevel.cells_with(_level.ground, TfLevel.Ground.WATER)
	for height: int in range(1, TfLevel.MAX_HEIGHT + 1):
		cells.append_array(TfLevel.cells_with(_level.heights, height))
	for cell: int in cells:
		var corner: int = cell + cell / size.x
		uneven[corner] = true
		uneven[corner + 1] = true
		uneven[corner + size.x + 1] = true
		uneven[corner + size.x + 2] = true
	for corner: int in uneven:
		terrain[corner] = _terrain_at(_level, corner)


func _terrain_at(level: TfLevel, corner: int) -> TfPiece:
	var width: int = level.width
	var heights: PackedByteArray = level.heights
	var ground: PackedByteArray = level.ground
	var x: int = corner % (width + 1)
	var y: int = corner / (width + 1)
	# Four bits for each of the four cells around the corner, holding its rank plus one.
	var ranks: int = 0
	for at: int in 4:
		var column: int = x - 1 + (at >> 1)
		var cell: int = (y - 1 + (at & 1)) * width + column
		ranks <<= 4
		if column >= 0 and column < width and cell >= 0 and cell < ground.size():
			ranks |= heights[cell] * 2 + (1 if ground[cell] == TfLevel.Ground.WATER else 2)
	var variants: int = FLAT_VARIANTS if ranks == (ranks & 15) * 0x1111 else EDGE_VARIANTS
	var key: int = ranks | _dice[(y * 67 + x) & 4095] % variants << 16
	if not theme.terrain_pieces.has(key):
		theme.terrain_pieces[key] = _terrain_tile(key)
	return theme.terrain_pieces[key]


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
					pieces[key] = _road_tile(key & 4095, key >> 12)
				tiles[cell] = pieces[key]
		spawns.get_or_add(road[0], []).append(index)
		bases.get_or_add(road[-1], []).append(index)


func _road_tile(junction: int, variant: int) -> TfPiece:
	var modelled: TfPiece = theme.pack.tiles.road_piece(junction, variant)
	return modelled if modelled else TfRoadTile.new(theme, junction, variant).sculpt()


func _lay_cover(with_tufts: bool) -> void:
	var pieces: Dictionary[int, TfPiece] = theme.cover_pieces
	var dice: PackedInt32Array = _dice
	var placings: Array[Array] = theme.placings
	var shows: Callable = func(placing: TfTheme.Placing) -> bool:
		return not (placing.is_tuft or placing.is_bare)
	var least: int = (
		TfLevel.Ground.OPEN if with_tufts or placings[TfLevel.Ground.OPEN].any(shows) else TfLevel.Ground.SLOT
	)
	var cell: int = -1
	for ground: int in _level.ground:
		cell += 1
		if ground < least:
			continue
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
