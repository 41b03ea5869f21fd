@tool
class_name TfPiece
extends RefCounted
## Flat-shaded triangles with sRGB colours: three entries a triangle, clockwise seen from outside.

static var _material: StandardMaterial3D

var name: String
var vertices: PackedVector3Array = []
var normals: PackedVector3Array = []
var colours: PackedColorArray = []
## For each triangle, 0 if it is left out of the view from above.
var overhead: PackedByteArray = []
## The piece from above, kept here by [method TfTopView.of].
var top_view: TfTopView

var _mesh: ArrayMesh


func _init(title: String = "") -> void:
	name = title


## The material that every piece shares.
static func material() -> StandardMaterial3D:
	if _material == null:
		_material = StandardMaterial3D.new()
		_material.vertex_color_use_as_albedo = true
		_material.vertex_color_is_srgb = true
	return _material


## What its nodes cost: triangles, those of them that are a pack's models, and draw calls.
func cost() -> Vector3i:
	return Vector3i(vertices.size() / 3, 0, 1)


func append(other: TfPiece, offset: Vector3) -> void:
	vertices.append_array(Transform3D(Basis.IDENTITY, offset) * other.vertices)
	normals.append_array(other.normals)
	colours.append_array(other.colours)
	overhead.append_array(other.overhead)


## The piece as a mesh, made once and shared by its nodes.
func mesh() -> ArrayMesh:
	if _mesh == null:
		var arrays: Array = []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = vertices
		arrays[Mesh.ARRAY_NORMAL] = normals
		arrays[Mesh.ARRAY_COLOR] = colours
		_mesh = ArrayMesh.new()
		_mesh.resource_name = name
		_mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		_mesh.surface_set_material(0, material())
	return _mesh


func node(title: String, placement: Transform3D = Transform3D.IDENTITY) -> MeshInstance3D:
	var instance: MeshInstance3D = MeshInstance3D.new()
	instance.name = title
	instance.mesh = mesh()
	instance.transform = placement
	return instance
