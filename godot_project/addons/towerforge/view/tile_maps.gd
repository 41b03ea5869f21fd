@tool
class_name TfTileMaps
extends RefCounted
## The lower level of detail of [TfAtlas]: a level is one rectangle, whose shader looks its pieces up
## in a [TfSpriteSheet]. So a frame costs by its pixels, and not by its triangles.

## With more pixels than this across a cell, a sprite's own would show.
const MOST_CELL_PIXELS: int = 10
const MOST_SPRITES: int = 4096
const ROW: int = 256
const CORNERS: Array[Vector2] = [
	Vector2.ZERO, Vector2.RIGHT, Vector2.ONE, Vector2.ZERO, Vector2.ONE, Vector2.DOWN
]

var _viewport: SubViewport
var _sheet: TfSpriteSheet
var _material: ShaderMaterial = ShaderMaterial.new()
var _item: RID = RenderingServer.canvas_item_create()
var _tiles: PackedFloat32Array = []
## By pack and size.
var _flat_tiles: Dictionary[Array, PackedFloat32Array] = {}
var _points: PackedVector2Array = []
var _uvs: PackedVector2Array = []


## It draws in [param viewport], which is empty meanwhile.
func _init(viewport: SubViewport) -> void:
	_viewport = viewport
	_sheet = TfSpriteSheet.new(viewport)
	_material.shader = preload("tile_map.gdshader")
	_material.set_shader_parameter("sheet", _sheet.texture())
	RenderingServer.canvas_item_set_parent(_item, viewport.world_2d.canvas)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		RenderingServer.free_rid(_item)


static func suits(level: TfLevel, size: int) -> bool:
	return size <= MOST_CELL_PIXELS * mini(level.width, level.height)


## A column of the levels' frames. It stops early if the sheet fills up.
func draw(levels: Array[TfLevel], size: int) -> Image:
	var rows: int = 0
	for level: TfLevel in levels:
		_add(level, Rect2(0, rows, size, size))
		rows += size
		if _is_full():
			break
	_material.set_shader_parameter("edge", float(size))
	_paint()
	_viewport.size = Vector2i(size, rows)
	_viewport.render_target_update_mode = SubViewport.UPDATE_ONCE
	RenderingServer.force_draw(false)
	_tidy()
	return _viewport.get_texture().get_image()


func _is_full() -> bool:
	return _sheet.count() > MOST_SPRITES or _flat_tiles.size() > MOST_SPRITES


func _add(level: TfLevel, place: Rect2) -> void:
	var layout: TfLayout = TfLayout.new(level, false)
	var numbers: Dictionary[TfPiece, int] = _sheet.numbers
	var width: int = level.width
	var lip: Color = layout.theme.colour("lip")
	var kind: Array = [layout.theme.pack, width, level.height]
	if kind not in _flat_tiles:
		_flat_tiles[kind] = PackedFloat32Array(layout.flat_terrain.map(_sheet.number_of.bind(false, lip)))
	var first: int = _tiles.size()
	var tiles: PackedFloat32Array = _tiles
	tiles.append_array(_flat_tiles[kind])
	for corner: int in layout.uneven:
		var piece: TfPiece = layout.terrain[corner]
		tiles[first + corner] = numbers[piece] if piece in numbers else _sheet.number_of(piece, false, lip)
	var cells: int = tiles.size()
	tiles.resize(cells + width * level.height)
	for pieces: Dictionary in [layout.cover] + layout.roads:
		for cell: int in pieces:
			var piece: TfPiece = pieces[cell]
			tiles[cells + cell] = (
				numbers[piece] if piece in numbers else _sheet.number_of(piece, cell in layout.cover)
			)
	for cell: int in layout.spawns:
		var turn: float = turn_of(layout.spawn_transform(cell))
		tiles[cells + cell] = _sheet.topped(int(tiles[cells + cell]), TfLandmarks.portal(layout.theme), turn)
	for cell: int in layout.bases:
		var turn: float = turn_of(layout.base_transform(cell))
		tiles[cells + cell] = _sheet.topped(int(tiles[cells + cell]), TfLandmarks.castle(layout.theme), turn)
	for corner: Vector2 in CORNERS:
		_points.append(place.position + place.size * corner)
		_uvs.append(Vector2(first, width << 8 | level.height))


static func turn_of(placement: Transform3D) -> float:
	return -placement.basis.get_euler().y


func _paint() -> void:
	var rows: int = ceili(float(_tiles.size()) / ROW)
	_tiles.resize(rows * ROW)
	var image: Image = Image.create_from_data(ROW, rows, false, Image.FORMAT_RF, _tiles.to_byte_array())
	_material.set_shader_parameter("tiles", ImageTexture.create_from_image(image))
	RenderingServer.canvas_item_set_material(_item, _material.get_rid())
	RenderingServer.canvas_item_add_triangle_array(_item, [], _points, [Color.WHITE], _uvs)
	_sheet.paint()


func _tidy() -> void:
	RenderingServer.canvas_item_clear(_item)
	_tiles.clear()
	_points.clear()
	_uvs.clear()
	_sheet.tidy()
	if _is_full():
		_sheet.clear()
		_flat_tiles.clear()
