@tool
class_name TfAtlas
extends RefCounted
## Draws levels from straight above, many to one picture, for scoring.
##
## The atlas is one column of levels, so its bytes are already in the order that is returned.
## Seen from above the art needs no depth buffer or lights, so it is painted on a 2D canvas.

## Drawn at twice the size and halved, for smooth edges.
const OVERSAMPLE: int = 2
## Beyond this many rows, 32-bit positions no longer land on the same subpixels.
const MAX_ROWS: int = 4096
## The proxy's palette entry for each [enum TfLevel.Ground].
const PROXY_KEYS: Array[String] = ["ground", "road", "pad", "crystal", "water", "needles", "rock"]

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


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and is_instance_valid(_viewport):
		_viewport.queue_free()


## RGB bytes, shaped [levels, size, size, 3]. Each picture covers exactly its level's grid.
## [param proxy] draws one flat colour a cell.
func draw(levels: Array[TfLevel], size: int, proxy: bool) -> PackedByteArray:
	var edge: int = size * OVERSAMPLE
	var batch: int = maxi(MAX_ROWS / edge, 1)
	var pixels: PackedByteArray = []
	_material.set_shader_parameter("edge", float(edge))
	for first: int in range(0, levels.size(), batch):
		pixels.append_array(_draw_column(levels.slice(first, first + batch), edge, proxy))
	return pixels


func _draw_column(levels: Array[TfLevel], edge: int, proxy: bool) -> PackedByteArray:
	_viewport.size = Vector2i(edge, edge * levels.size())
	var items: Array[RID] = []
	for level: TfLevel in levels:
		var item: RID = RenderingServer.canvas_item_create()
		RenderingServer.canvas_item_set_parent(item, _viewport.world_2d.canvas)
		var place: Transform2D = Transform2D(0.0, Vector2(0, edge * items.size()))
		if proxy:
			_paint_proxy(item, level, edge)
		else:
			_paint(item, level)
			place = place.scaled_local(Vector2(edge, edge) / Vector2(level.width, level.height))
		RenderingServer.canvas_item_set_transform(item, place)
		items.append(item)
	_viewport.render_target_update_mode = SubViewport.UPDATE_ONCE
	RenderingServer.force_draw(false)
	var image: Image = _viewport.get_texture().get_image()
	for item: RID in items:
		RenderingServer.free_rid(item)
	image.shrink_x2()
	image.convert(Image.FORMAT_RGB8)
	return image.get_data()


## In cells, which the shader turns into pixels.
func _paint(item: RID, level: TfLevel) -> void:
	var layout: TfLayout = TfLayout.new(level)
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
	var turn: float = -placement.basis.get_euler().y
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
