@tool
class_name TfRig
extends RefCounted
## Puts a skinned mesh into the pose of its joints. glTF ignores the mesh's own node for that.
##
## A converter from FBX leaves the vertices with Z up, and turns them upright only in the skeleton.

var _joints: Array[Transform3D] = []


## [param placements] has each node's transform in the scene.
func _init(skin: GLTFSkin, placements: Dictionary[int, Transform3D]) -> void:
	var binds: Array[Transform3D] = skin.get_inverse_binds()
	for at: int in skin.joints_original.size():
		var bind: Transform3D = binds[at] if at < binds.size() else Transform3D.IDENTITY
		_joints.append(placements.get(skin.joints_original[at], Transform3D.IDENTITY) * bind)


func posed(arrays: Array) -> Array:
	if arrays[Mesh.ARRAY_BONES] == null or arrays[Mesh.ARRAY_WEIGHTS] == null:
		return arrays
	var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX].duplicate()
	var normals: PackedVector3Array = []
	if arrays[Mesh.ARRAY_NORMAL] != null:
		normals = arrays[Mesh.ARRAY_NORMAL].duplicate()
	var bones: PackedInt32Array = arrays[Mesh.ARRAY_BONES]
	var weights: PackedFloat32Array = arrays[Mesh.ARRAY_WEIGHTS]
	var each: int = mini(bones.size(), weights.size()) / maxi(vertices.size(), 1)
	for vertex: int in vertices.size():
		var place: Vector3 = Vector3.ZERO
		var normal: Vector3 = Vector3.ZERO
		var total: float = 0.0
		for at: int in range(vertex * each, (vertex + 1) * each):
			if weights[at] > 0.0 and bones[at] >= 0 and bones[at] < _joints.size():
				place += _joints[bones[at]] * vertices[vertex] * weights[at]
				total += weights[at]
				if vertex < normals.size():
					normal += _joints[bones[at]].basis * normals[vertex] * weights[at]
		if total > 0.0:
			vertices[vertex] = place / total
			if vertex < normals.size():
				normals[vertex] = normal.normalized()
	var result: Array = arrays.duplicate()
	result[Mesh.ARRAY_VERTEX] = vertices
	if not normals.is_empty():
		result[Mesh.ARRAY_NORMAL] = normals
	return result
