@tool
class_name TfGlb
extends RefCounted
## Writes a level's scene as binary glTF 2.0.
##
## Colours go into a small texture. glTF's vertex colours are linear, and Godot's Compatibility
## renderer reads them as sRGB, so no vertex colours would look right both there and elsewhere.

const FLOAT: int = 5126
const UNSIGNED_INT: int = 5125
const ARRAY_BUFFER: int = 34962
const ELEMENT_ARRAY_BUFFER: int = 34963
const NEAREST: int = 9728
## By [enum BaseMaterial3D.TextureFilter].
const FILTERS: Array[int] = [NEAREST, 9729, 9986, 9987]
const REPEAT: int = 10497
const CLAMP_TO_EDGE: int = 33071

var _nodes: Array[Dictionary] = []
var _accessors: Array[Dictionary] = []
var _views: Array[Dictionary] = []
var _binary: PackedByteArray = []
# The first of each is the swatches'.
var _materials: Array[Dictionary] = [
	{"name": "Painted", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}}
]
var _textures: Array[Dictionary] = [{"source": 0, "sampler": 0}]
var _samplers: Array[Dictionary] = [{"magFilter": NEAREST, "minFilter": NEAREST}]
var _images: Array[Dictionary] = [{"name": "swatches", "mimeType": "image/png"}]
var _mesh_indices: Dictionary[Mesh, int] = {}


## The bytes of a GLB file, with [param extras] on its root node. Needs no renderer.
static func write(level: TfLevel, extras: Dictionary) -> PackedByteArray:
	var scene: Node3D = TfScenery.build(level, true)
	scene.set_meta("extras", extras)
	var writer: TfGlb = TfGlb.new()
	writer._add_node(scene)
	scene.free()
	return writer._file()


func _add_node(node: Node3D) -> int:
	var index: int = _nodes.size()
	var entry: Dictionary = {"name": String(node.name)}
	_nodes.append(entry)
	if node.position != Vector3.ZERO:
		entry["translation"] = [node.position.x, node.position.y, node.position.z]
	var turn: Quaternion = node.quaternion
	if not turn.is_equal_approx(Quaternion.IDENTITY):
		entry["rotation"] = [turn.x, turn.y, turn.z, turn.w]
	if not node.scale.is_equal_approx(Vector3.ONE):
		entry["scale"] = [node.scale.x, node.scale.y, node.scale.z]
	if node is MeshInstance3D and node.mesh != null:
		entry["mesh"] = _mesh_indices.get_or_add((node as MeshInstance3D).mesh, _mesh_indices.size())
	if not node.get_meta("extras", {}).is_empty():
		entry["extras"] = node.get_meta("extras")
	if node.get_child_count() > 0:
		entry["children"] = node.get_children().map(_add_node)
	return index


func _mesh_entry(mesh: Mesh, swatches: TfSwatches) -> Dictionary:
	if not _is_sculpted(mesh):
		var primitives: Array = range(mesh.get_surface_count()).map(_model_primitive.bind(mesh, swatches))
		return {"name": mesh.resource_name, "primitives": primitives}
	var arrays: Array = mesh.surface_get_arrays(0)
	var attributes: Dictionary = {
		"POSITION": _add_accessor(arrays[Mesh.ARRAY_VERTEX], "VEC3"),
		"NORMAL": _add_accessor(arrays[Mesh.ARRAY_NORMAL], "VEC3"),
		"TEXCOORD_0": _add_accessor(swatches.coordinates(arrays[Mesh.ARRAY_COLOR]), "VEC2"),
	}
	_accessors[attributes["POSITION"]].merge(_bounds(arrays[Mesh.ARRAY_VERTEX]))
	return {"name": mesh.resource_name, "primitives": [{"attributes": attributes, "material": 0}]}


func _is_sculpted(mesh: Mesh) -> bool:
	return mesh.surface_get_material(0) == TfPiece.material()


## A surface's colours, if it has no texture and each of its triangles has one colour; else none.
func _plain_colours(surface: int, mesh: Mesh) -> PackedColorArray:
	if _is_sculpted(mesh) or mesh.surface_get_material(surface).albedo_texture != null:
		return []
	var arrays: Array = mesh.surface_get_arrays(surface)
	var colours: PackedColorArray = arrays[Mesh.ARRAY_COLOR]
	var indices: PackedInt32Array = arrays[Mesh.ARRAY_INDEX]
	for i: int in indices.size():
		if colours[indices[i]] != colours[indices[i - i % 3]]:
			return []
	return colours


## A pack's model keeps its own texture, and vertex colours that blend. Plain colours become swatches.
func _model_primitive(surface: int, mesh: Mesh, swatches: TfSwatches) -> Dictionary:
	var arrays: Array = mesh.surface_get_arrays(surface)
	var material: BaseMaterial3D = mesh.surface_get_material(surface)
	var attributes: Dictionary = {
		"POSITION": _add_accessor(arrays[Mesh.ARRAY_VERTEX], "VEC3"),
		"NORMAL": _add_accessor(arrays[Mesh.ARRAY_NORMAL], "VEC3"),
	}
	_accessors[attributes["POSITION"]].merge(_bounds(arrays[Mesh.ARRAY_VERTEX]))
	if material.albedo_texture != null:
		attributes["TEXCOORD_0"] = _add_accessor(arrays[Mesh.ARRAY_TEX_UV], "VEC2")
	var colours: PackedColorArray = arrays[Mesh.ARRAY_COLOR]
	var is_plain: bool = not _plain_colours(surface, mesh).is_empty()
	if is_plain:
		var places: PackedVector2Array = Array(colours).map(swatches.coordinate)
		attributes["TEXCOORD_0"] = _add_accessor(places, "VEC2")
	elif colours.count(Color.WHITE) < colours.size():
		for i: int in colours.size():
			colours[i] = colours[i].srgb_to_linear().clamp()
		attributes["COLOR_0"] = _add_accessor(colours, "VEC4")
	var indices: PackedInt32Array = arrays[Mesh.ARRAY_INDEX]
	var last: int = colours.size() - 1
	for i: int in indices.size():
		indices[i] = last - indices[i]
	var accessor: int = _add_accessor(indices, "SCALAR")
	_accessors[accessor]["componentType"] = UNSIGNED_INT
	_views[-1]["target"] = ELEMENT_ARRAY_BUFFER
	return {"attributes": attributes, "indices": accessor, "material": _add_material(material, is_plain)}


func _add_material(material: BaseMaterial3D, is_plain: bool) -> int:
	var paint: Dictionary = {"metallicFactor": 0}
	var entry: Dictionary = {"pbrMetallicRoughness": paint}
	entry["doubleSided"] = material.cull_mode == BaseMaterial3D.CULL_DISABLED
	entry["alphaMode"] = "MASK" if material.transparency else "OPAQUE"
	if is_plain:
		paint["baseColorTexture"] = {"index": 0}
	elif material.albedo_texture != null:
		var image: Image = material.albedo_texture.get_image().duplicate()
		image.clear_mipmaps()
		paint["baseColorTexture"] = {"index": _textures.size()}
		_textures.append({"source": _images.size(), "sampler": _samplers.size()})
		_images.append({"mimeType": "image/png", "bufferView": _add_view(image.save_png_to_buffer())})
		var filter: int = material.texture_filter
		var wrap: int = REPEAT if material.texture_repeat else CLAMP_TO_EDGE
		_samplers.append(
			{"magFilter": FILTERS[filter % 2], "minFilter": FILTERS[filter % 4], "wrapS": wrap, "wrapT": wrap}
		)
	_materials.append(entry)
	return _materials.size() - 1


func _add_accessor(vectors: Variant, type: String) -> int:
	var reversed: Variant = vectors.duplicate()
	# Godot's front faces are clockwise, and glTF's anticlockwise.
	reversed.reverse()
	var view: int = _add_view(reversed.to_byte_array())
	_views[view]["target"] = ARRAY_BUFFER
	_accessors.append({"bufferView": view, "componentType": FLOAT, "count": vectors.size(), "type": type})
	return _accessors.size() - 1


func _add_view(bytes: PackedByteArray) -> int:
	_views.append({"buffer": 0, "byteOffset": _binary.size(), "byteLength": bytes.size()})
	_binary.append_array(bytes)
	_binary.resize((_binary.size() + 3) & ~3)
	return _views.size() - 1


## The validator wants these exact, which a mesh's own box, kept as a corner and a size, is not.
static func _bounds(vertices: PackedVector3Array) -> Dictionary:
	var low: Vector3 = Vector3.INF
	var high: Vector3 = -Vector3.INF
	for vertex: Vector3 in vertices:
		low = low.min(vertex)
		high = high.max(vertex)
	return {"min": [low.x, low.y, low.z], "max": [high.x, high.y, high.z]}


func _file() -> PackedByteArray:
	var meshes: Array[Mesh] = _mesh_indices.keys()
	var plain: PackedColorArray = []
	for mesh: Mesh in meshes:
		for surface: int in mesh.get_surface_count():
			plain.append_array(_plain_colours(surface, mesh))
	var swatches: TfSwatches = TfSwatches.new(meshes.filter(_is_sculpted), plain)
	var entries: Array = meshes.map(_mesh_entry.bind(swatches))
	_images[0]["bufferView"] = _add_view(swatches.png())
	var document: Dictionary = {
		"asset": {"version": "2.0", "generator": "Towerforge"},
		"scene": 0,
		"scenes": [{"nodes": [0]}],
		"nodes": _nodes,
		"meshes": entries,
		"materials": _materials,
		"textures": _textures,
		"samplers": _samplers,
		"images": _images,
		"accessors": _accessors,
		"bufferViews": _views,
		"buffers": [{"byteLength": _binary.size()}],
	}
	var json: PackedByteArray = JSON.stringify(document, "", false, true).to_utf8_buffer()
	json.append_array(" ".repeat(posmod(-json.size(), 4)).to_ascii_buffer())
	var file: PackedByteArray = "glTF".to_ascii_buffer()
	file.append_array(PackedInt32Array([2, 28 + json.size() + _binary.size(), json.size()]).to_byte_array())
	file.append_array("JSON".to_ascii_buffer() + json)
	file.append_array(PackedInt32Array([_binary.size(), 0x004e4942]).to_byte_array())
	return file + _binary
