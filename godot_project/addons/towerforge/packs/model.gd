@tool
class_name TfModel
extends RefCounted
## The triangles and base colours of a glTF file, whatever its units and origin were.
##
## It stands on the origin, faces -Z, and its longer side on the ground is one unit.

const MAX_TRIANGLES: int = 200000
const MAX_TEXTURE_SIDE: int = 1024
const SQUARE_COVER: float = 0.95
## The width and height, in cells, that a model is fitted into.
const BOXES: Dictionary[String, Vector2] = {
	"tower": Vector2(0.74, 1.0),
	"base": Vector2(0.98, 1.7),
	"spawn": Vector2(0.98, 1.3),
	"prop": Vector2(0.94, 1.3),
	"in a group": Vector2(0.58, 0.9),
}


## Triangles that share a material, clockwise seen from outside. Colours are sRGB, and tint the image.
class Surface:
	var vertices: PackedVector3Array = []
	var normals: PackedVector3Array = []
	var colours: PackedColorArray = []
	var uvs: PackedVector2Array = []
	var indices: PackedInt32Array = []
	var image: Image
	var material: BaseMaterial3D
	var is_head: bool


## What is wrong with the file, as words to follow its name, or nothing.
var problem: String = ""
var name: String
var surfaces: Array[Surface] = []
var size: Vector3
var triangles: int = 0
var turn: float
var is_rigged: bool
## Its buffers' and textures' own files, from the pack's folder.
var side_files: PackedStringArray

var _scale: float
var _surfaces_by_paint: Dictionary[Array, Surface] = {}
var _appearance: TfAppearance


## [param degrees] is its [member turn], anticlockwise from above. [param scale] applies after the fit.
## [param root] is the pack's folder.
func _init(path: String, degrees: float = 0.0, scale: float = 1.0, root: String = "") -> void:
	name = path.get_file().get_basename()
	turn = degrees
	_scale = scale
	var file: TfModelFile = TfModelFile.new(path, root)
	side_files = file.side_files
	problem = file.problem
	if problem:
		return
	is_rigged = file.is_rigged()
	# glTF's models face +Z.
	var facing: Transform3D = Transform3D(Basis(Vector3.UP, deg_to_rad(180.0 + turn)), Vector3.ZERO)
	for part: Dictionary in file.parts():
		_add(part["arrays"], facing * part["placement"], part["material"], part["is_head"])
		if triangles > MAX_TRIANGLES:
			problem = "has more than %d triangles; simplify it" % MAX_TRIANGLES
		if problem:
			return
	surfaces = _surfaces_by_paint.values()
	_normalise()


## The scale at which it just fits [param box], a width and a height.
func fit(box: Vector2) -> float:
	return minf(box.x, box.y / maxf(size.y, 1e-6)) * _scale


## Whether it would fill a cell, as a tile must.
func is_square() -> bool:
	return appearance().tiles(Transform3D.IDENTITY, 1)["colours"][0].a >= SQUARE_COVER


func appearance() -> TfAppearance:
	if _appearance == null:
		_appearance = TfAppearance.new(self)
	return _appearance


func _add(arrays: Array, placement: Transform3D, material: BaseMaterial3D, is_head: bool) -> void:
	var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var indices: Array = Array(_channel(arrays, Mesh.ARRAY_INDEX, range(vertices.size())))
	if indices.is_empty() or indices.size() % 3 or indices.min() < 0 or indices.max() >= vertices.size():
		problem = "is damaged: its triangles do not match its vertices; export it again"
		return
	if is_zero_approx(placement.basis.orthonormalized().determinant()):
		return
	if placement.basis.determinant() < 0.0:
		indices.reverse()
	var surface: Surface = _surface_for(material, is_head)
	var first: int = surface.vertices.size()
	surface.vertices.append_array(placement * vertices)
	surface.indices.append_array(indices.map(func(index: int) -> int: return first + index))
	triangles += indices.size() / 3
	var normals: PackedVector3Array = _channel(arrays, Mesh.ARRAY_NORMAL, [])
	var colours: PackedColorArray = _channel(arrays, Mesh.ARRAY_COLOR, [])
	var uvs: PackedVector2Array = _channel(arrays, Mesh.ARRAY_TEX_UV, [])
	var for_normals: Basis = placement.basis.inverse().transposed()
	var tint: Color = material.albedo_color.srgb_to_linear()
	var stretch: Vector2 = Vector2(material.uv1_scale.x, material.uv1_scale.y)
	var shift: Vector2 = Vector2(material.uv1_offset.x, material.uv1_offset.y)
	for i: int in vertices.size():
		var normal: Vector3 = (for_normals * normals[i]).normalized() if i < normals.size() else Vector3.ZERO
		surface.normals.append(normal if normal.is_normalized() else Vector3.UP)
		surface.colours.append(Color(tint * colours[i] if i < colours.size() else tint, 1).linear_to_srgb())
		surface.uvs.append(
			uvs[i] * stretch + shift if i < uvs.size() and uvs[i].is_finite() else Vector2.ZERO
		)


func _channel(arrays: Array, index: int, otherwise: Array) -> Variant:
	return otherwise if arrays[index] == null else arrays[index]


## Plain colours go into the vertices, so a model of many of them is still one draw call.
func _surface_for(material: BaseMaterial3D, is_head: bool) -> Surface:
	var paint: Array = [material.albedo_texture, material.cull_mode, material.transparency, is_head]
	if paint not in _surfaces_by_paint:
		var surface: Surface = Surface.new()
		surface.material = material
		surface.is_head = is_head
		if material.albedo_texture != null:
			surface.image = material.albedo_texture.get_image().duplicate()
			surface.image.clear_mipmaps()
			while maxi(surface.image.get_width(), surface.image.get_height()) > MAX_TEXTURE_SIDE:
				surface.image.shrink_x2()
		_surfaces_by_paint[paint] = surface
	return _surfaces_by_paint[paint]


func _normalise() -> void:
	var low: Vector3 = Vector3.INF
	var high: Vector3 = -Vector3.INF
	var is_finite_everywhere: bool = true
	for surface: Surface in surfaces:
		for vertex: Vector3 in surface.vertices:
			low = low.min(vertex)
			high = high.max(vertex)
			is_finite_everywhere = is_finite_everywhere and vertex.is_finite()
	var width: float = maxf(high.x - low.x, high.z - low.z)
	if not is_finite_everywhere:
		problem = "is damaged: some of its positions are not numbers; export it again"
	elif not width > 0.0:
		problem = "has no triangles with any width; export a mesh"
	if problem:
		return
	size = (high - low) / width
	var foot: Vector3 = Vector3((low.x + high.x) * 0.5, low.y, (low.z + high.z) * 0.5)
	var to_unit: Transform3D = Transform3D.IDENTITY.scaled(Vector3.ONE / width)
	for surface: Surface in surfaces:
		surface.vertices = to_unit * (Transform3D(Basis.IDENTITY, -foot) * surface.vertices)
