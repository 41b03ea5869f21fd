@tool
class_name TfGlb
extends RefCounted
## Writes a level's scene as binary glTF 2.0.
##
## Godot's own exporter writes vertex colours unconverted, where glTF wants linear ones.

const FLOAT: int = 5126
const ARRAY_BUFFER: int = 34962

var _nodes: Array[Dictionary] = []
var _meshes: Array[Dictionary] = []
var _accessors: Array[Dictionary] = []
var _views: Array[Dictionary] = []
var _binary: PackedByteArray = []
var _mesh_indices: Dictionary[Mesh, int] = {}


## The bytes of a GLB file, with [param extras] on its root node. Needs no renderer.
static func write(level: TfLevel, extras: Dictionary) -> PackedByteArray:
	var scene: Node3D = TfScenery.build(level)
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
	if node is MeshInstance3D:
		entry["mesh"] = _add_mesh((node as MeshInstance3D).mesh)
	if not node.get_meta("extras", {}).is_empty():
		entry["extras"] = node.get_meta("extras")
	if node.get_child_count() > 0:
		entry["children"] = node.get_children().map(_add_node)
	return index


func _add_mesh(mesh: Mesh) -> int:
	if not _mesh_indices.has(mesh):
		var arrays: Array = mesh.surface_get_arrays(0)
		var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
		var normals: PackedVector3Array = arrays[Mesh.ARRAY_NORMAL]
		var colours: PackedVector3Array = []
		for colour: Color in arrays[Mesh.ARRAY_COLOR]:
			var linear: Color = colour.srgb_to_linear()
			colours.append(Vector3(linear.r, linear.g, linear.b).minf(1.0))
		var attributes: Dictionary = {
			"POSITION": _add_accessor(vertices), "NORMAL": _add_accessor(normals), "COLOR_0": _add_accessor(colours)
		}
		_accessors[attributes["POSITION"]].merge(_bounds(vertices))
		_mesh_indices[mesh] = _meshes.size()
		_meshes.append({"name": mesh.resource_name, "primitives": [{"attributes": attributes, "material": 0}]})
	return _mesh_indices[mesh]


func _add_accessor(values: PackedVector3Array) -> int:
	var reversed: PackedVector3Array = values.duplicate()
	# Godot's front faces are clockwise, and glTF's anticlockwise.
	reversed.reverse()
	var bytes: PackedByteArray = reversed.to_byte_array()
	_accessors.append({"bufferView": _views.size(), "componentType": FLOAT, "count": values.size(), "type": "VEC3"})
	_views.append({"buffer": 0, "byteOffset": _binary.size(), "byteLength": bytes.size(), "target": ARRAY_BUFFER})
	_binary.append_array(bytes)
	return _accessors.size() - 1


## The validator wants these exact, which a mesh's own box, kept as a corner and a size, is not.
static func _bounds(vertices: PackedVector3Array) -> Dictionary:
	var low: Vector3 = Vector3.INF
	var high: Vector3 = -Vector3.INF
	for vertex: Vector3 in vertices:
		low = low.min(vertex)
		high = high.max(vertex)
	return {"min": [low.x, low.y, low.z], "max": [high.x, high.y, high.z]}


func _file() -> PackedByteArray:
	var document: Dictionary = {
		"asset": {"version": "2.0", "generator": "Towerforge"},
		"scene": 0,
		"scenes": [{"nodes": [0]}],
		"nodes": _nodes,
		"meshes": _meshes,
		"materials": [{"name": "Painted", "pbrMetallicRoughness": {"metallicFactor": 0}}],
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
