@tool
class_name TfAtlas
extends RefCounted
## Draws levels from straight above, many to one picture, for scoring.
##
## The atlas is one column of levels, so its bytes are already in the order that is returned.
## Seen from above the art needs no depth buffer or lights, so it is painted on a 2D canvas: as
## triangles, or by [TfTileMaps] where cells are small.

## Drawn at twice the size and halved, for smooth edges.
const OVERSAMPLE: int = 2
## Beyond this many rows, 32-bit positions no longer land on the same subpixels.
const MAX_ROWS: int = 4096
## The proxy's palette entry for each [enum TfLevel.Ground].
const PROXY_KEYS: Array[String] = ["ground", "road", "pad", "crystal", "water", "needles", "rock"]

## Off, every level is drawn as triangles.
var uses_sprites: bool = true

var _tile_maps: TfTileMaps
var _viewport: SubViewport = SubViewport.new()
var _material: ShaderMaterial = ShaderMaterial.new()
var _points: PackedVector2Array = []
var _colours: PackedColorArray = []


func _init(root: Node) -> void:
	_material.shader = preload("atlas.gdshader")
	_viewport.disable_3d = true
	# An opaque viewport has 10-bit colour, which is slower to draw and to read back.
	_viewport.transparent_bg = true
	_viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	root.add_child(_viewport)
	_tile_maps = TfTileMaps.new(_viewport)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and is_instance_valid(_viewport):
		_viewport.queue_free()


## RGB bytes, shaped [levels, size, size, 3]. Each picture covers exactly its level's grid.
## [param proxy] draws one flat colour a cell.
func draw(levels: Array[TfLevel], size: int, proxy: bool) -> PackedByteArray:
	var has_sprites: Callable = func(level: TfLevel) -> bool:
		return uses_sprites and not proxy and TfTileMaps.suits(level, size)
	var pixels: Dictionary[bool, PackedByteArray] = {}
	for kind: bool in [false, true]:
		var own: Array[TfLevel] = levels.filter(
			func(level: TfLevel) -> bool: return has_sprites.call(level) == kind
		)
		pixels[kind] = _columns(own, size, kind, proxy)
		if own.size() == levels.size():
			return pixels[kind]
	var merged: PackedByteArray = []
	var taken: Dictionary[bool, int] = {false: 0, true: 0}
	for kind: bool in levels.map(has_sprites):
		merged.append_array(pixels[kind].slice(taken[kind], taken[kind] + size * size * 3))
		taken[kind] += size * size * 3
	return merged


func _columns(levels: Array[TfLevel], size: int, as_sprites: bool, proxy: bool) -> PackedByteArray:
	var batch: int = maxi(MAX_ROWS / (size if as_sprites else size * OVERSAMPLE), 1)
	var pixels: PackedByteArray = []
	var first: int = 0
	while first < levels.size():
		var some: Array[TfLevel] = levels.slice(first, first + batch)
		var image: Image = _tile_maps.draw(some, size) if as_sprites else _draw_triangles(some, size, proxy)
		image.convert(Image.FORMAT_RGB8)
		pixels.append_array(image.get_data())
		first += image.get_height() / size
	return pixels


func _draw_triangles(levels: Array[TfLevel], size: int, proxy: bool) -> Image:
	var edge: int = size * OVERSAMPLE
	var items: Array[RID] = []
	for level: TfLevel in levels:
		items.append(_item_for(level, Rect2(0, edge * items.size(), edge, edge), proxy))
	_material.set_shader_parameter("edge", float(edge))
	_viewport.size = Vector2i(edge, edge * levels.size())
	_viewport.render_target_update_mode = SubViewport.UPDATE_ONCE
	RenderingServer.force_draw(false)
	var image: Image = _viewport.get_texture().get_image()
	items.map(RenderingServer.free_rid)
	image.shrink_x2()
	return image


func _item_for(level: TfLevel, square: Rect2, proxy: bool) -> RID:
	var item: RID = RenderingServer.canvas_item_create()
	RenderingServer.canvas_item_set_parent(item, _viewport.world_2d.canvas)
	var place: Transform2D = Transform2D(0.0, square.position)
	if proxy:
		_paint_proxy(item, level, int(square.size.x))
	else:
		_paint(item, level)
		place = place.scaled_local(square.size / Vector2(level.width, level.height))
	RenderingServer.canvas_item_set_transform(item, place)
	return item


## In cells, which the shader turns into pixels.
func _paint(item: RID, level: TfLevel) -> void:
	var layout: TfLayout = TfLayout.new(level, false)
	var width: int = level.width
	_points.clear()
	_colours.clear()
	var terrain: Array[TfPiece] = layout.terrain
	for corner: int in terrain.size():
		var view: TfTopView = terrain[corner].top_view
		if view == null:
			view = TfTopView.of(terrain[corner], false)
		var at: Vector2 = Vector2(corner % (width + 1), corner / (width + 1))
		_points.append_array(Transform2D(Vector2.RIGHT, Vector2.DOWN, at) * view.points)
		_colours.append_array(view.colours)
	_add(layout.cover, width, true)
	for tiles: Dictionary in layout.roads:
		_add(tiles, width, false)
	for cell: int in layout.spawns:
		_add_landmark(TfLandmarks.portal(layout.theme), layout.spawn_transform(cell))
	for cell: int in layout.bases:
		_add_landmark(TfLandmarks.castle(layout.theme), layout.base_transform(cell))
	var whole: Rect2 = Rect2(0, 0, width, level.height)
	RenderingServer.canvas_item_set_material(item, _material.get_rid())
	# Otherwise the engine would visit every point to find this out.
	RenderingServer.canvas_item_set_custom_rect(item, true, whole)
	RenderingServer.canvas_item_add_rect(item, whole, layout.theme.colour("lip"))
	RenderingServer.canvas_item_add_triangle_array(item, [], _points, _colours)


func _add(pieces: Dictionary[int, TfPiece], width: int, stands: bool) -> void:
	for cell: int in pieces:
		var view: TfTopView = pieces[cell].top_view
		if view == null:
			view = TfTopView.of(pieces[cell], stands)
		var at: Vector2 = Vector2(cell % width + 0.5, cell / width + 0.5)
		_points.append_array(Transform2D(Vector2.RIGHT, Vector2.DOWN, at) * view.points)
		_colours.append_array(view.colours)


func _add_landmark(piece: TfPiece, placement: Transform3D) -> void:
	var view: TfTopView = TfTopView.of(piece, true)
	var turn: float = TfTileMaps.turn_of(placement)
	_points.append_array(Transform2D(turn, Vector2(placement.origin.x, placement.origin.z)) * view.points)
	_colours.append_array(view.colours)


func _paint_proxy(item: RID, level: TfLevel, edge: int) -> void:
	var theme: TfTheme = TfTheme.named(level.theme)
	var scale: Vector2 = Vector2(edge, edge) / Vector2(level.width, level.height)
	RenderingServer.canvas_item_add_rect(item, Rect2(0, 0, edge, edge), theme.colour("ground"))
	for cell: int in level.ground.size():
		var ground: int = level.ground[cell]
		if ground != TfLevel.Ground.OPEN:
			_fill(item, level.place_of(cell), scale, theme.colour(PROXY_KEYS[ground]))
		elif level.heights[cell] > 0:
			_fill(item, level.place_of(cell), scale, theme.colour("ground", level.heights[cell]))
	for road: PackedInt32Array in level.roads:
		if road.size() > 1:
			_fill(item, level.place_of(road[0]), scale, theme.colour("portal"))
			_fill(item, level.place_of(road[-1]), scale, theme.colour("roof"))


func _fill(item: RID, place: Vector2, scale: Vector2, colour: Color) -> void:
	var start: Vector2 = (place * scale).round()
	var end: Vector2 = ((place + Vector2.ONE) * scale).round()
	RenderingServer.canvas_item_add_rect(item, Rect2(start, end - start), colour)
