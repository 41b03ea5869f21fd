@tool
class_name TfSwatches
extends RefCounted
## Every colour of some meshes as one small texture, and the coordinates that pick them from it.

## A swatch is one block of the usual GPU compression formats, so importers cannot blur it.
const EDGE: int = 4

var _indices: Dictionary[Color, int] = {}
var _columns: int


## [param meshes] are of flat-coloured triangles without indices.
func _init(meshes: Array[Mesh], more: PackedColorArray = []) -> void:
	for mesh: Mesh in meshes:
		var colours: PackedColorArray = mesh.surface_get_arrays(0)[Mesh.ARRAY_COLOR]
		for i: int in range(0, colours.size(), 3):
			_indices.get_or_add(colours[i], _indices.size())
	for colour: Color in more:
		_indices.get_or_add(colour, _indices.size())
	_columns = nearest_po2(ceili(sqrt(_indices.size())))


## For the vertices of flat-coloured triangles.
func coordinates(colours: PackedColorArray) -> PackedVector2Array:
	var places: PackedVector2Array = []
	for i: int in range(0, colours.size(), 3):
		var middle: Vector2 = coordinate(colours[i])
		places.append_array([middle, middle, middle])
	return places


func coordinate(colour: Color) -> Vector2:
	return (Vector2(_place(colour)) + Vector2(0.5, 0.5)) / _columns


func png() -> PackedByteArray:
	var image: Image = Image.create_empty(_columns, _columns, false, Image.FORMAT_RGB8)
	for colour: Color in _indices:
		image.set_pixelv(_place(colour), colour)
	image.resize(_columns * EDGE, _columns * EDGE, Image.INTERPOLATE_NEAREST)
	return image.save_png_to_buffer()


func _place(colour: Color) -> Vector2i:
	return Vector2i(_indices[colour] % _columns, _indices[colour] / _columns)
