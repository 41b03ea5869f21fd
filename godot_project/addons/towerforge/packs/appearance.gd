@tool
class_name TfAppearance
extends RefCounted
## A model seen from straight above, as a grid of points. Frames draw it, and the dresser reads it.

const SIDE: int = 24
## The pixels across a cell in the picture that a designer reads.
const DESCRIPTOR_SIDE: int = TfBriefPicture.CELL_PIXELS
const DESCRIPTOR_SIZE: int = DESCRIPTOR_SIDE * DESCRIPTOR_SIDE * 4 + 1

var _triangles: int
var _heights: PackedFloat32Array = []
var _colours: PackedColorArray = []


func _init(model: TfModel) -> void:
	_triangles = model.triangles
	_heights.resize(SIDE * SIDE)
	_heights.fill(-1.0)
	_colours.resize(SIDE * SIDE)
	for surface: TfModel.Surface in model.surfaces:
		_draw(surface)


## The cell around the origin in [param side] rows of as many tiles, with the model at
## [param placement]: each tile's mean [code]colours[/code], whose alpha is the share of it that is
## covered, and its greatest [code]heights[/code].
func tiles(placement: Transform3D, side: int) -> Dictionary:
	var colours: PackedColorArray = []
	colours.resize(side * side)
	colours.fill(Color(0, 0, 0, 0))
	var heights: PackedFloat32Array = []
	heights.resize(side * side)
	for point: int in _heights.size():
		var local: Vector3 = Vector3(point % SIDE + 0.5, 0, point / SIDE + 0.5) / SIDE
		var at: Vector3 = placement * (local + Vector3(-0.5, _heights[point], -0.5))
		if _heights[point] >= 0.0 and absf(at.x) < 0.5 and absf(at.z) < 0.5:
			var tile: int = int((at.z + 0.5) * side) * side + int((at.x + 0.5) * side)
			colours[tile] += _colours[point]
			heights[tile] = maxf(heights[tile], at.y)
	var share: float = pow(placement.basis.x.length() * side / SIDE, 2.0)
	for tile: int in colours.size():
		var count: float = colours[tile].a
		colours[tile] = Color(colours[tile] / maxf(count, 1.0), minf(count * share, 1.0))
	return {"colours": colours, "heights": heights}


## The height that [param share] of its outline, seen from above, rises to.
func height_of_top(share: float) -> float:
	var sorted: PackedFloat32Array = _heights.duplicate()
	sorted.sort()
	var covered: int = sorted.size() - sorted.count(-1.0)
	return maxf(sorted[-1 - int(covered * share)], 0.0)


## How much the middle of an edge differs from its ends, as it does where a road leaves a tile.
## [param side] indexes [constant TfGrid.SIDES].
func edge_contrast(side: int) -> float:
	var sum: float = 0.0
	for along: int in [-2, -1, 1, 2]:
		for end: int in [-1, 1]:
			var middle: int = _on_edge(side, along * 0.06)
			var outer: int = _on_edge(side, end * 0.48)
			var change: Color = _colours[middle] - _colours[outer]
			sum += Vector3(change.r, change.g, change.b).length()
			sum += 3 * minf(absf(_heights[middle] - _heights[outer]), 0.1)
	return sum


func height_at_edge(side: int) -> float:
	return maxf(_heights[_on_edge(side, 0.12)], 0.0)


## Off the very middle, where a road may have a line.
func colour_at_edge(side: int) -> Color:
	return _colours[_on_edge(side, 0.12)]


## Red, green, blue and cover for each pixel of a cell that holds the model at [param scale], row by
## row, and then its triangles.
func descriptor(scale: float) -> PackedFloat32Array:
	var placement: Transform3D = Transform3D.IDENTITY.scaled(Vector3.ONE * scale)
	var colours: PackedColorArray = tiles(placement, DESCRIPTOR_SIDE)["colours"]
	return colours.to_byte_array().to_float32_array() + PackedFloat32Array([_triangles])


func _on_edge(side: int, along: float) -> int:
	var at: Vector3 = (
		(TfGrid.SIDES[side] * 0.48 + TfGrid.SIDES[(side + 1) % 4] * along + Vector3.ONE * 0.5) * SIDE
	)
	return int(at.z) * SIDE + int(at.x)


func _draw(surface: TfModel.Surface) -> void:
	var shift: Vector3 = Vector3(SIDE - 1, 0, SIDE - 1) * 0.5
	var to_grid: Transform3D = Transform3D(Basis.from_scale(Vector3(SIDE, 1, SIDE)), shift)
	var corners: PackedVector3Array = to_grid * surface.vertices
	var indices: PackedInt32Array = surface.indices
	for first: int in range(0, indices.size(), 3):
		var a: Vector3 = corners[indices[first]]
		var b: Vector3 = corners[indices[first + 1]]
		var c: Vector3 = corners[indices[first + 2]]
		var low: Vector3 = a.min(b).min(c).ceil().maxf(0.0)
		var high: Vector3 = a.max(b).max(c).minf(SIDE - 1)
		var area: float = (b - a).cross(c - a).y
		if low.x > high.x or low.z > high.z or is_zero_approx(area):
			continue
		for z: int in range(low.z, high.z + 1):
			for x: int in range(low.x, high.x + 1):
				var at: Vector3 = Vector3(x, 0, z)
				var weights: Vector3 = (
					Vector3((b - at).cross(c - at).y, (c - at).cross(a - at).y, (a - at).cross(b - at).y)
					/ area
				)
				var height: float = maxf(weights.dot(Vector3(a.y, b.y, c.y)), 0.0)
				if weights[weights.min_axis_index()] > -1e-4 and height > _heights[z * SIDE + x]:
					_paint(z * SIDE + x, height, surface, first, weights)


func _paint(point: int, height: float, surface: TfModel.Surface, first: int, weights: Vector3) -> void:
	var colour: Color = Color(0, 0, 0, 0)
	var uv: Vector2 = Vector2.ZERO
	var upward: float = 0.0
	for corner: int in 3:
		var index: int = surface.indices[first + corner]
		colour += surface.colours[index] * weights[corner]
		uv += surface.uvs[index] * weights[corner]
		upward += absf(surface.normals[index].y) * weights[corner]
	if surface.image != null:
		var size: Vector2i = surface.image.get_size()
		colour *= surface.image.get_pixelv(Vector2i(uv.posmod(1.0) * Vector2(size)).min(size - Vector2i.ONE))
	if colour.a >= 0.5 or surface.material.transparency == BaseMaterial3D.TRANSPARENCY_DISABLED:
		_heights[point] = height
		_colours[point] = Color(colour * (0.75 + 0.25 * upward), 1.0)
