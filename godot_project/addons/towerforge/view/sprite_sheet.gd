@tool
class_name TfSpriteSheet
extends RefCounted
## Pieces from above, each painted once into a square of one texture. Number 0 is left clear.

const SIDE: int = 32
const COLUMNS: int = 64
## It grows by this many rows at a time.
const ROWS: int = 32

var numbers: Dictionary[TfPiece, int] = {}

var _viewport: SubViewport = SubViewport.new()
var _material: ShaderMaterial = ShaderMaterial.new()
var _topped: Dictionary[Array, int] = {}
## For each number: its points, their colours, and the colour behind them.
var _sprites: Array[Array] = [[]]
var _painted: int = 1
var _items: Array[RID] = []


## It is drawn before [param user], in the same frame.
func _init(user: Viewport) -> void:
	_material.shader = preload("atlas.gdshader")
	_material.set_shader_parameter("edge", float(SIDE))
	_viewport.disable_3d = true
	_viewport.transparent_bg = true
	_viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	user.add_child(_viewport)


func count() -> int:
	return _sprites.size()


func texture() -> Texture2D:
	return _viewport.get_texture()


func number_of(piece: TfPiece, stands: bool, behind: Color = Color(0, 0, 0, 0)) -> int:
	if piece not in numbers:
		var view: TfTopView = TfTopView.of(piece, stands)
		numbers[piece] = _sprites.size()
		_sprites.append([view.points, view.colours, behind])
	return numbers[piece]


## The number of the sprite [param below] with [param piece] standing on it.
func topped(below: int, piece: TfPiece, turn: float) -> int:
	var key: Array = [below, piece, turn]
	if key not in _topped:
		var view: TfTopView = TfTopView.of(piece, true)
		var points: PackedVector2Array = _sprites[below][0] + Transform2D(turn, Vector2.ZERO) * view.points
		_topped[key] = _sprites.size()
		_sprites.append([points, _sprites[below][1] + view.colours, _sprites[below][2]])
	return _topped[key]


func clear() -> void:
	numbers.clear()
	_topped.clear()
	_sprites.resize(1)
	_painted = 1


## Has the next frame paint those that are new. Call [method tidy] after it.
func paint() -> void:
	if _painted == _sprites.size():
		return
	var size: Vector2i = Vector2i(COLUMNS, ROWS * ceili(float(_sprites.size()) / COLUMNS / ROWS)) * SIDE
	var starts_anew: bool = _painted == 1 or _viewport.size != size
	_viewport.size = size
	_viewport.render_target_clear_mode = (
		SubViewport.CLEAR_MODE_ALWAYS if starts_anew else SubViewport.CLEAR_MODE_NEVER
	)
	_viewport.render_target_update_mode = SubViewport.UPDATE_ONCE
	for number: int in range(1 if starts_anew else _painted, _sprites.size()):
		_paint.callv([Vector2(number % COLUMNS, number / COLUMNS) * SIDE] + _sprites[number])
	_painted = _sprites.size()


func tidy() -> void:
	_items.map(RenderingServer.free_rid)
	_items.clear()


func _paint(corner: Vector2, points: PackedVector2Array, colours: PackedColorArray, behind: Color) -> void:
	var item: RID = RenderingServer.canvas_item_create()
	_items.append(item)
	RenderingServer.canvas_item_set_parent(item, _viewport.world_2d.canvas)
	RenderingServer.canvas_item_set_material(item, _material.get_rid())
	RenderingServer.canvas_item_set_transform(item, Transform2D(0.0, Vector2.ONE * SIDE, 0.0, corner))
	RenderingServer.canvas_item_add_rect(item, Rect2(0, 0, 1, 1), behind)
	if points:
		RenderingServer.canvas_item_add_triangle_array(
			item, [], Transform2D(0.0, Vector2(0.5, 0.5)) * points, colours
		)
