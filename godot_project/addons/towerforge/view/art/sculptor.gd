@tool
class_name TfSculptor
extends RefCounted
## Adds solids to a [TfPiece]. Its chance is seeded, so a piece is the same in every process.

var piece: TfPiece
## Applied to everything that is added.
var frame: Transform3D = Transform3D.IDENTITY
## How much a face's brightness may differ from its colour.
var grain: float = 0.03
## Off for detail that the view from above can do without.
var overhead: bool = true

var _chance: RandomNumberGenerator = RandomNumberGenerator.new()


func _init(title: String, variant: int = 0) -> void:
	piece = TfPiece.new(title)
	_chance.seed = hash(title) + variant * 7919


func between(low: float, high: float) -> float:
	return _chance.randf_range(low, high)


func pick(count: int) -> int:
	return _chance.randi_range(0, count - 1)


## Corners go clockwise, seen from outside. A triangle without area is left out.
func triangle(a: Vector3, b: Vector3, c: Vector3, colour: Color) -> void:
	_add(frame * a, frame * b, frame * c, _grained(colour))


func quad(a: Vector3, b: Vector3, c: Vector3, d: Vector3, colour: Color) -> void:
	var tone: Color = _grained(colour)
	_add(frame * a, frame * b, frame * c, tone)
	_add(frame * a, frame * c, frame * d, tone)


## A triangle that shows from both sides: a leaf, a flag, a wing.
func sheet(a: Vector3, b: Vector3, c: Vector3, colour: Color) -> void:
	triangle(a, b, c, colour)
	triangle(a, c, b, colour)


## The wall between two lines of as many points, which run clockwise seen from above.
func band(lower: PackedVector3Array, upper: PackedVector3Array, colour: Color) -> void:
	for i: int in lower.size() - 1:
		quad(lower[i], lower[i + 1], upper[i + 1], upper[i], colour)


## Turns [param profile] (radius, y, radius, y and so on, bottom to top) about an upright axis.
## [param rough] moves each point by up to that share of its radius.
func lathe(at: Vector3, profile: PackedFloat32Array, sides: int, colour: Color, rough: float = 0.0) -> void:
	var lower: PackedVector3Array = []
	for row: int in range(0, profile.size(), 2):
		var ring: PackedVector3Array = []
		var twist: float = 0.5 + (row * 0.2 if rough > 0.0 else 0.0)
		for side: int in sides:
			var angle: float = TAU * (side + twist) / sides
			var spoke: Vector3 = Vector3(cos(angle), between(-rough, rough), sin(angle))
			ring.append(at + spoke * profile[row] * (1.0 + between(-rough, rough)))
			ring[side].y += profile[row + 1]
		ring.append(ring[0])
		band(lower, ring, colour)
		lower = ring


## A box that stands on [param at], with its top scaled by [param taper].
func box(at: Vector3, size: Vector3, colour: Color, taper: float = 1.0) -> void:
	var outer: Transform3D = frame
	frame = outer * Transform3D(Basis.from_scale(size), at)
	lathe(Vector3.ZERO, [0, 0, sqrt(0.5), 0, sqrt(0.5) * taper, 1, 0, 1], 4, colour)
	frame = outer


## A faceted ball around [param at].
func ball(at: Vector3, radii: Vector3, colour: Color, rough: float = 0.0, sides: int = 6) -> void:
	var outer: Transform3D = frame
	frame = outer * Transform3D(Basis.from_scale(radii), at)
	lathe(Vector3.ZERO, [0, -1, 0.75, -0.65, 1.05, 0, 0.72, 0.68, 0, 1], sides, colour, rough)
	frame = outer


## A closed rod between two points; an end's radius of 0 makes a spike.
func rod(from: Vector3, to: Vector3, start: float, end: float, colour: Color, sides: int = 5) -> void:
	var length: float = from.distance_to(to)
	turned(from, to - from, [0, 0, start, 0, end, length, 0, length], sides, colour)


## [method lathe] about any axis.
func turned(at: Vector3, axis: Vector3, profile: PackedFloat32Array, sides: int, colour: Color) -> void:
	var outer: Transform3D = frame
	frame = outer * Transform3D(Basis(Quaternion(Vector3.UP, axis.normalized())), at)
	lathe(Vector3.ZERO, profile, sides, colour)
	frame = outer


## A pointed gem that grows from [param from] to [param to].
func crystal(from: Vector3, to: Vector3, radius: float, colour: Color) -> void:
	var length: float = from.distance_to(to)
	var plain: float = grain
	grain = 0.1
	turned(from, to - from, [0, 0, radius * 0.6, 0, radius, length * 0.68, 0, length], 5, colour)
	grain = plain


## A pole that stands on [param at], with a pennant.
func flag(at: Vector3, height: float, colour: Color) -> void:
	var top: Vector3 = at + Vector3.UP * height
	rod(at, top, 0.012, 0.009, Color("4a3a35"), 4)
	sheet(top, top + Vector3(0.75, -0.2, -0.2) * height, top + Vector3.DOWN * height * 0.48, colour)


## The point at [param turns] of a full circle, clockwise from +X.
static func around(turns: float, radius: float, y: float = 0.0) -> Vector3:
	return Vector3(cos(turns * TAU) * radius, y, sin(turns * TAU) * radius)


func _grained(colour: Color) -> Color:
	var gain: float = 1.0 + between(-grain, grain)
	return Color(colour * gain, 1.0).clamp()


func _add(a: Vector3, b: Vector3, c: Vector3, colour: Color) -> void:
	var normal: Vector3 = (c - a).cross(b - a)
	if normal.length_squared() < 1e-13:
		return
	normal = normal.normalized()
	piece.vertices.append_array([a, b, c])
	piece.normals.append_array([normal, normal, normal])
	piece.colours.append_array([colour, colour, colour])
	piece.overhead.append(int(overhead))
