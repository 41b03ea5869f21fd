@tool
class_name TfTopView
extends RefCounted
## A piece seen from straight above: the faces that show, lowest first, with the light painted in.

const TO_SUN: Vector3 = Vector3(-0.48, 0.8, 0.36)
## Corners this close become one. It is half a pixel at six pixels a cell, and a software
## rasteriser spends nearly as long on a face that small as on a large one.
const WELD: float = 0.085
## Less for the ground, whose thin lips are what outlines a cliff.
const GROUND_WELD: float = 0.062
const LEAST_AREA: float = 0.001
const SHADOW: Color = Color(0.05, 0.05, 0.2, 0.2)

var points: PackedVector2Array = []
var colours: PackedColorArray = []

var _welded: PackedVector2Array = []


## Ground and roads are sculpted bottom to top already; what [param stands] on them is not.
static func of(piece: TfPiece, stands: bool) -> TfTopView:
	if piece.top_view == null:
		piece.top_view = TfTopView.new()
		piece.top_view._flatten(piece, stands)
	return piece.top_view


func _flatten(piece: TfPiece, stands: bool) -> void:
	var corners: PackedVector3Array = piece.vertices
	var faces: Array[Vector2] = []
	for i: int in range(0, corners.size(), 3):
		if piece.normals[i].y > 0.1 and piece.overhead[i / 3]:
			faces.append(Vector2(corners[i].y + corners[i + 1].y + corners[i + 2].y if stands else 0.0, i))
	faces.sort()
	faces.reverse()
	for face: Vector2 in faces:
		var first: int = int(face.y)
		var flat: PackedVector2Array = []
		for i: int in range(first, first + 3):
			flat.append(_weld(Vector2(corners[i].x, corners[i].z), WELD if stands else GROUND_WELD))
		if (flat[1] - flat[0]).cross(flat[2] - flat[0]) > LEAST_AREA * 2.0 and not (stands and _hides(flat)):
			var light: float = 0.6 + 0.5 * maxf(piece.normals[first].dot(TO_SUN), 0.0)
			# Whole bytes, so that rounding cannot differ from one place in the atlas to another.
			_add(flat, Color.hex(Color(piece.colours[first] * light, 1.0).clamp().to_rgba32()))
	if stands:
		_cast_shadow(corners)
	points.reverse()
	colours.reverse()
	_welded.clear()


func _add(triangle: PackedVector2Array, colour: Color) -> void:
	points.append_array(triangle)
	colours.append_array([colour, colour, colour])


func _weld(point: Vector2, reach: float) -> Vector2:
	# A corner on the cell's edge stays there, or a crack would open to the next piece.
	var is_on_edge: bool = is_equal_approx(maxf(absf(point.x), absf(point.y)), 0.5)
	for other: Vector2 in _welded:
		if point.distance_squared_to(other) < reach * reach:
			if not is_on_edge or is_equal_approx(point.x, other.x) or is_equal_approx(point.y, other.y):
				return other
	_welded.append(point)
	return point


## Whether the faces kept so far, which lie higher, cover this one.
func _hides(triangle: PackedVector2Array) -> bool:
	var middle: Vector2 = (triangle[0] + triangle[1] + triangle[2]) / 3.0
	for corner: Vector2 in triangle:
		if not _covers(corner.lerp(middle, 0.3)):
			return false
	return _covers(middle)


func _covers(point: Vector2) -> bool:
	for i: int in range(0, points.size(), 3):
		if Geometry2D.point_is_inside_triangle(point, points[i], points[i + 1], points[i + 2]):
			return true
	return false


func _cast_shadow(corners: PackedVector3Array) -> void:
	var cast: PackedVector2Array = []
	for corner: Vector3 in corners:
		var spot: Vector3 = corner - TO_SUN * maxf(corner.y, 0.0) * 0.35
		cast.append(Vector2(spot.x, spot.z).clampf(-0.5, 0.5))
	var hull: PackedVector2Array = Geometry2D.convex_hull(cast)
	var stride: int = maxi(hull.size() / 6, 1)
	for i: int in range(stride, hull.size() - stride - 1, stride):
		_add([hull[0], hull[i], hull[i + stride]], SHADOW)
