@tool
class_name TfModelFile
extends RefCounted
## A glTF or GLB file, checked and read without the editor's importer, so that it may lie anywhere.

const MAX_BYTES: int = 1 << 26
const MAX_NODES: int = 4096
const MAX_VALUES: int = 1 << 22
const HEADER_BYTES: int = 20
const COMPRESSIONS: Array[String] = [
	"KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_mesh_quantization", "KHR_texture_basisu"
]
const COMPONENT_TYPES: Array[int] = [5120, 5121, 5122, 5123, 5125, 5126]
const UNREADABLE: String = "is damaged: its contents cannot be read; export it again"

## What is wrong, as words to follow the file's name, or nothing.
var problem: String = ""
## The other files that it is made of, from the pack's folder.
var side_files: PackedStringArray = []

var _state: GLTFState = GLTFState.new()
var _document: Dictionary


## It may refer to files within [param root], which is its own folder if empty.
func _init(path: String, root: String = "") -> void:
	var file: FileAccess = FileAccess.open(path, FileAccess.READ)
	if file == null or file.get_length() > MAX_BYTES:
		problem = (
			"cannot be read" if file == null else "is larger than the limit of %d MB" % (MAX_BYTES >> 20)
		)
		return
	var bytes: PackedByteArray = file.get_buffer(file.get_length())
	var is_text: bool = path.get_extension().to_lower() == "gltf" and not _has_header(bytes)
	problem = _json_problem(bytes) if is_text else _container_problem(bytes)
	if problem:
		return
	var beside: TfSideFiles = TfSideFiles.new(
		root if root else path.get_base_dir(), path, MAX_BYTES - bytes.size()
	)
	for entry: Dictionary in _entries(_document, "buffers") + _entries(_document, "images"):
		beside.embed(entry)
	problem = beside.problem
	side_files = beside.files
	if problem:
		return
	if is_text or not side_files.is_empty():
		bytes = _repacked(PackedByteArray() if is_text else bytes.slice(HEADER_BYTES + bytes.decode_u32(12)))
	_state.set_handle_binary_image(GLTFState.HANDLE_BINARY_EMBED_AS_UNCOMPRESSED)
	if GLTFDocument.new().append_from_buffer(bytes, "", _state) != OK:
		problem = UNREADABLE
	elif _state.get_images().has(null):
		problem = "is damaged: a texture in it cannot be read; export it again"


func is_rigged() -> bool:
	return not _state.get_skins().is_empty()


## Each surface of its scene: its [code]arrays[/code], [code]material[/code] and
## [code]placement[/code], and whether it [code]is_head[/code], which lies under a node named Head.
func parts() -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	var nodes: Array[GLTFNode] = _state.get_nodes()
	var meshes: Array[GLTFMesh] = _state.get_meshes()
	var placements: Dictionary[int, Transform3D] = {}
	var heads: Dictionary[int, bool] = {}
	var waiting: Array = Array(_state.root_nodes).map(
		func(root: int) -> Array: return [root, Transform3D.IDENTITY, false]
	)
	var next: int = 0
	while next < mini(waiting.size(), MAX_NODES):
		var index: int = waiting[next][0]
		placements[index] = waiting[next][1] * nodes[index].xform
		heads[index] = waiting[next][2] or nodes[index].original_name.to_lower() == "head"
		next += 1
		for child: int in nodes[index].children:
			waiting.append([child, placements[index], heads[index]])
	for index: int in placements:
		var node: GLTFNode = nodes[index]
		var mesh: ImporterMesh = meshes[node.mesh].mesh if node.mesh >= 0 else ImporterMesh.new()
		var rig: TfRig = TfRig.new(_state.get_skins()[node.skin], placements) if node.skin >= 0 else null
		for surface: int in mesh.get_surface_count():
			if mesh.get_surface_primitive_type(surface) == Mesh.PRIMITIVE_TRIANGLES:
				var material: Material = mesh.get_surface_material(surface)
				var arrays: Array = mesh.get_surface_arrays(surface)
				var part: Dictionary = {"arrays": _with_normals(rig.posed(arrays) if rig else arrays)}
				part["material"] = material if material is BaseMaterial3D else StandardMaterial3D.new()
				part["placement"] = Transform3D.IDENTITY if rig else placements[index]
				found.append(part.merged({"is_head": heads[index]}))
	return found


## glTF asks for flat shading where a mesh has no normals.
func _with_normals(arrays: Array) -> Array:
	var indices: Array = Array(arrays[Mesh.ARRAY_INDEX]) if arrays[Mesh.ARRAY_INDEX] != null else []
	var is_damaged: bool = not indices.is_empty() and indices.max() >= arrays[Mesh.ARRAY_VERTEX].size()
	if arrays[Mesh.ARRAY_NORMAL] != null or is_damaged:
		return arrays
	var tool: SurfaceTool = SurfaceTool.new()
	tool.create_from_arrays(arrays)
	tool.deindex()
	var flat: Array = tool.commit_to_arrays()
	var corners: PackedVector3Array = flat[Mesh.ARRAY_VERTEX]
	var normals: PackedVector3Array = []
	for i: int in range(0, corners.size() - 2, 3):
		var normal: Vector3 = (corners[i + 2] - corners[i]).cross(corners[i + 1] - corners[i]).normalized()
		normals.append_array([normal, normal, normal])
	flat[Mesh.ARRAY_NORMAL] = normals
	return flat


## A GLB of the document as it now is, followed by the file's [param other_chunks].
func _repacked(other_chunks: PackedByteArray) -> PackedByteArray:
	var json: PackedByteArray = JSON.stringify(_document, "", false, true).to_utf8_buffer()
	json.append_array(" ".repeat(-json.size() & 3).to_ascii_buffer())
	var header: PackedByteArray = "glTF------------JSON".to_ascii_buffer()
	header.encode_u32(4, 2)
	header.encode_u32(8, HEADER_BYTES + json.size() + other_chunks.size())
	header.encode_u32(12, json.size())
	return header + json + other_chunks


func _has_header(bytes: PackedByteArray) -> bool:
	return bytes.size() >= HEADER_BYTES and bytes.slice(0, 4) == "glTF".to_ascii_buffer()


## Godot's reader trusts the lengths and indices that a file states.
func _container_problem(bytes: PackedByteArray) -> String:
	if not _has_header(bytes) or bytes.decode_u32(4) != 2:
		return "is not a GLB file; export it as binary glTF 2.0"
	if bytes.decode_u32(8) > bytes.size() or HEADER_BYTES + bytes.decode_u32(12) > bytes.size():
		return "is cut short, at %d of %d bytes; copy it again" % [bytes.size(), bytes.decode_u32(8)]
	return _json_problem(bytes.slice(HEADER_BYTES, HEADER_BYTES + bytes.decode_u32(12)))


func _json_problem(bytes: PackedByteArray) -> String:
	var json: JSON = JSON.new()
	if json.parse(bytes.get_string_from_utf8()) != OK or json.data is not Dictionary:
		return UNREADABLE
	_document = json.data
	for extension: String in COMPRESSIONS:
		if extension in str(json.data.get("extensionsRequired")):
			return "needs %s, which Godot cannot read; export it without compression" % extension
	return _document_problem(json.data)


func _document_problem(document: Dictionary) -> String:
	var nodes: Array = _entries(document, "nodes")
	var accessors: Array = _entries(document, "accessors")
	var counts: Array = accessors.map(_number.bind("count")) + [0.0]
	if nodes.size() > MAX_NODES or counts.max() > MAX_VALUES:
		return "has more than %d nodes or %d vertices; simplify it" % [MAX_NODES, MAX_VALUES]
	var meshes: int = _entries(document, "meshes").size()
	var scenes: Array = _entries(document, "scenes")
	var skins: Array = _entries(document, "skins")
	if meshes == 0 or scenes.is_empty():
		return "has no triangles; export a mesh"
	var is_sound: bool = counts.min() >= 0 and _is_index(document.get("scene", 0.0), scenes.size())
	for accessor: Dictionary in accessors:
		is_sound = is_sound and int(_number(accessor, "componentType")) in COMPONENT_TYPES
	for node: Dictionary in nodes:
		is_sound = is_sound and _is_index(node.get("mesh", 0.0), meshes)
		is_sound = is_sound and _are_indices(node.get("children", []), nodes.size())
		is_sound = is_sound and ("skin" not in node or _is_index(node["skin"], skins.size()))
	for skin: Dictionary in skins:
		is_sound = is_sound and _are_indices(skin.get("joints"), nodes.size())
	for scene: Dictionary in scenes:
		is_sound = is_sound and _are_indices(scene.get("nodes", []), nodes.size())
	return "" if is_sound and _form_trees(nodes) else UNREADABLE


## Whether no node has two parents, and none is its own ancestor.
func _form_trees(nodes: Array) -> bool:
	var parents: Dictionary[int, int] = {}
	for index: int in nodes.size():
		for child: int in nodes[index].get("children", []):
			var above: int = index
			while above >= 0 and above != child:
				above = parents.get(above, -1)
			if above == child or child in parents:
				return false
			parents[child] = index
	return true


func _is_index(value: Variant, count: int) -> bool:
	return value is float and value >= 0 and value < count


func _are_indices(value: Variant, count: int) -> bool:
	return value is Array and value.all(_is_index.bind(count))


func _entries(document: Dictionary, key: String) -> Array:
	var entries: Array = document[key] if document.get(key) is Array else []
	return entries.filter(func(entry: Variant) -> bool: return entry is Dictionary)


func _number(entry: Dictionary, key: String) -> float:
	return entry[key] if entry.get(key) is float else 0.0
