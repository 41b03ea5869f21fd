@tool
class_name TfBriefPicture
extends RefCounted
## A picture as the designer reads it: on white, stretched over the map, as RGB bytes.

const CELL_PIXELS: int = 4


## Empty if the picture is compressed in a way that this engine cannot undo.
static func pixels(picture: Image, width: int, height: int) -> PackedByteArray:
	var layer: Image = picture.duplicate()
	if layer.is_compressed() and layer.decompress() != OK:
		return []
	layer.clear_mipmaps()
	layer.convert(Image.FORMAT_RGBA8)
	var whole: Rect2i = Rect2i(Vector2i.ZERO, layer.get_size())
	var page: Image = Image.create_empty(whole.size.x, whole.size.y, false, Image.FORMAT_RGBA8)
	page.fill(Color.WHITE)
	page.blend_rect(layer, whole, Vector2i.ZERO)
	page.convert(Image.FORMAT_RGB8)
	# Godot's bilinear filter skips pixels when it shrinks; Lanczos averages them, as training's filter does.
	page.resize(width * CELL_PIXELS, height * CELL_PIXELS, Image.INTERPOLATE_LANCZOS)
	return page.get_data()


## A policy's two inputs for [param picture], which is from [method pixels], or empty for none.
static func inputs(picture: PackedByteArray, width: int, height: int) -> Dictionary:
	var bytes: PackedByteArray = picture.duplicate()
	bytes.resize(width * height * CELL_PIXELS * CELL_PIXELS * 3)
	return {
		"picture": {"shape": [1, height, CELL_PIXELS, width, CELL_PIXELS, 3], "data": bytes},
		"has_picture": PackedFloat32Array([float(not picture.is_empty())]),
	}
