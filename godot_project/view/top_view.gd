@tool
class_name TfTopView
extends RefCounted
## A piece seen from straight above: its upward faces, lowest first, with the light painted in.

const TO_SUN: Vector3 = Vector3(-0.48, 0.8, 0.36)
## Faces steeper than this, or smaller, cover next to nothing at a few pixels a cell.
const LEAST_UPWARD: float = 0.1
const LEAST_AREA: float = 0.0008
const SHADOW: Color = Color(0.05, 0.05, 0.2, 0.2)

var points: PackedVector2Array = []
var colours: PackedColorArray = []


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
		var area: float = (corners[i + 2] - corners[i]).cross(corners[i + 1] - corners[i]).y * 0.5
		if piece.normals[i].y > LEAST_UPWARD and area > (LEAST_AREA if stands else 0.0):
			faces.append(Vector2(corners[i].y + corners[i + 1].y + corners[i + 2].y, i))
	if stands:
		faces.sort()
		_cast_shadow(corners)
	for face: Vector2 in faces:
		var first: int = int(face.y)
		var light: float = 0.6 + 0.5 * maxf(piece.normals[first].dot(TO_SUN), 0.0)
		# Whole bytes, so that rounding cannot differ from one place in the atlas to another.
		var colour: Color = Color.hex(Color(piece.colours[first] * light, 1.0).clamp().to_rgba32())
		for i: int in range(first, first + 3):
			points.append(Vector2(corners[i].x, corners[i].z))
			colours.append(colour)


func _cast_shadow(corners: PackedVector3Array) -> void:
	var cast: PackedVector2Array = []
	for corner: Vector3 in corners:
		var spot: Vector3 = corner - TO_SUN * maxf(corner.y, 0.0) * 0.35
		cast.append(Vector2(spot.x, spot.z).clampf(-0.5, 0.5).snappedf(0.02))
	var hull: PackedVector2Array = Geometry2D.convex_hull(cast)
	for i: int in range(1, hull.size() - 2):
		points.append_array([hull[0], hull[i], hull[i + 1]])
		colours.append_array([SHADOW, SHADOW, SHADOW])
