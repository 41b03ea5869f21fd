@tool
class_name TfBriefPicture
extends RefCounted
## A picture as the designer reads it: on a plain page, stretched over the map, as RGB bytes.

const CELL_PIXELS: int = 4
const SAMPLES: int = 128
const LIGHT: float = 200.0 / 255.0


## Empty if the picture is compressed in a way that this engine cannot undo.
static func pixels(picture: Image, width: int, height: int) -> PackedByteArray:
	var layer: Image = picture.duplicate()
	if layer.is_compressed() and layer.decompress() != OK:
		return []
	layer.clear_mipmaps()
	layer.convert(Image.FORMAT_RGBA8)
	var whole: Rect2i = Rect2i(Vector2i.ZERO, layer.get_size())
	var page: Image = Image.create_empty(whole.size.x, whole.size.y, false, Image.FORMAT_RGBA8)
	page.fill(Color.BLACK if _is_light_ink(layer) else Color.WHITE)
	page.blend_rect(layer, whole, Vector2i.ZERO)
	page.convert(Image.FORMAT_RGB8)
	# Godot's bilinear filter skips pixels when it shrinks; Lanczos averages them, as training's filter does.
	page.resize(width * CELL_PIXELS, height * CELL_PIXELS, Image.INTERPOLATE_LANCZOS)
	return page.get_data()


## Whether it is mostly clear, and most of the rest would vanish on white.
static func _is_light_ink(layer: Image) -> bool:
	if layer.detect_alpha() == Image.ALPHA_NONE:
		return false
	var small: Image = layer.duplicate()
	small.resize(SAMPLES, SAMPLES, Image.INTERPOLATE_NEAREST)
	var drawn: int = 0
	var light: int = 0
	for at: int in SAMPLES * SAMPLES:
		var colour: Color = small.get_pixel(at % SAMPLES, at / SAMPLES)
		drawn += int(colour.a > 0.5)
		light += int(colour.a > 0.5 and colour.get_luminance() >= LIGHT)
	return light * 2 > drawn and drawn * 2 < SAMPLES * SAMPLES


## A policy's two inputs for [param picture], which is from [method pixels], or empty for none.
static func inputs(picture: PackedByteArray, width: int, height: int) -> Dictionary:
	var bytes: PackedByteArray = picture.duplicate()
	bytes.resize(width * height * CELL_PIXELS * CELL_PIXELS * 3)
	return {
		"picture": {"shape": [1, height, CELL_PIXELS, width, CELL_PIXELS, 3], "data": bytes},
		"has_picture": PackedFloat32Array([float(not picture.is_empty())]),
	}
