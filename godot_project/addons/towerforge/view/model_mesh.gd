@tool
class_name TfModelMesh
extends RefCounted
## A pack's model as a mesh, matt like the sculpted art. Each is made once, and shared by its nodes.

enum Part { WHOLE, BODY, HEAD }

static var _meshes: Dictionary[Array, ArrayMesh] = {}
static var _materials: Dictionary[TfModel.Surface, StandardMaterial3D] = {}


## [param placement] moves and scales it evenly, and does not turn it.
static func of(
	model: TfModel, placement: Transform3D = Transform3D.IDENTITY, part: Part = Part.WHOLE
) -> ArrayMesh:
	var key: Array = [model, placement, part]
	if key not in _meshes:
		var mesh: ArrayMesh = ArrayMesh.new()
		mesh.resource_name = model.name
		for surface: TfModel.Surface in model.surfaces:
			if part == Part.WHOLE or surface.is_head == (part == Part.HEAD):
				add(mesh, surface, placement, surface)
		_meshes[key] = mesh
	return _meshes[key]


## It shares the material of [param like]. Without that, it has one of its own that is not kept.
static func add(
	mesh: ArrayMesh, surface: TfModel.Surface, placement: Transform3D, like: TfModel.Surface = null
) -> void:
	var arrays: Array = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = placement * surface.vertices
	arrays[Mesh.ARRAY_NORMAL] = surface.normals
	arrays[Mesh.ARRAY_COLOR] = surface.colours
	arrays[Mesh.ARRAY_TEX_UV] = surface.uvs
	arrays[Mesh.ARRAY_INDEX] = surface.indices
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	if like != null and like not in _materials:
		_materials[like] = _material(like)
	mesh.surface_set_material(mesh.get_surface_count() - 1, _materials[like] if like else _material(surface))


static func _material(surface: TfModel.Surface) -> StandardMaterial3D:
	var material: StandardMaterial3D = TfPiece.material().duplicate()
	material.cull_mode = surface.material.cull_mode
	if surface.image != null:
		material.texture_filter = surface.material.texture_filter
		material.texture_repeat = surface.material.texture_repeat
		var image: Image = surface.image.duplicate()
		if material.texture_filter > BaseMaterial3D.TEXTURE_FILTER_LINEAR:
			image.generate_mipmaps()
		material.albedo_texture = ImageTexture.create_from_image(image)
		if surface.material.transparency != BaseMaterial3D.TRANSPARENCY_DISABLED:
			material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
	return material
