@tool
class_name TfRoadTile
extends RefCounted
## One cell of road for any junction of [TfGrid]: an end, a straight, a bend, a fork or a crossing.

const HALF_WIDTH: float = 0.3
const SEGMENTS: int = 4

var _theme: TfTheme
var _junction: int
var _pen: TfSculptor


func _init(theme: TfTheme, junction: int, variant: int) -> void:
	_theme = theme
	_junction = junction
	_pen = TfSculptor.new("Road%d" % junction, variant)


func sculpt() -> TfPiece:
	var arms: Array[int] = []
	for side: int in 4:
		if TfGrid.climb_of(_junction, side) >= 0:
			arms.append(side)
	var hub: Vector3 = Vector3.UP * (TfGrid.hub_lift(_junction) + TfGrid.ROAD_TOP)
	if arms.size() == 2:
		hub += (TfGrid.SIDES[arms[0]] + TfGrid.SIDES[arms[1]]) * 0.146
	var rim: PackedVector3Array = []
	for i: int in arms.size():
		rim.append_array(_kerb(arms[i - 1], arms[i]))
	_pen.grain = 0.012
	for i: int in rim.size():
		_pen.triangle(rim[i - 1], rim[i], hub, _theme.colour("road"))
	_pen.grain = 0.06
	_pen.overhead = false
	for stone: int in 1 + _pen.pick(3):
		var at: Vector3 = hub.lerp(rim[_pen.pick(rim.size())], _pen.between(0.2, 0.75))
		_pen.lathe(at, [_pen.between(0.04, 0.075), -0.004, 0, 0.016], 5, _theme.colour("cobble"), 0.1)
	return _pen.piece


## Adds the edging between two arms, and returns the line where the surface meets it.
func _kerb(from: int, to: int) -> PackedVector3Array:
	var inner: PackedVector3Array = _edge(from, to, HALF_WIDTH)
	var crest: PackedVector3Array = _edge(from, to, HALF_WIDTH + 0.05)
	var foot: PackedVector3Array = _edge(from, to, HALF_WIDTH + 0.11)
	for i: int in crest.size():
		var is_joint: bool = i == 0 or i == crest.size() - 1
		crest[i].y += 0.025 if is_joint else _pen.between(0.012, 0.04)
		foot[i].y = -0.035
	_pen.grain = 0.05
	_pen.band(foot, crest, _theme.colour("kerb"))
	_pen.band(crest, inner, _theme.colour("kerb"))
	for i: int in [0, -1]:
		# Closes the end of a ramp's bank, which a rounded cliff does not cover.
		if inner[i].y > TfGrid.STEP:
			_pen.sheet(foot[i], crest[i], Vector3(inner[i].x, 0, inner[i].z), _theme.colour("kerb"))
	return inner


## The road's side, clockwise from the arm [param from] to the arm [param to].
func _edge(from: int, to: int, half: float) -> PackedVector3Array:
	var out: Vector3 = TfGrid.SIDES[from]
	var across: Vector3 = TfGrid.SIDES[(from + 1) % 4]
	var gap: int = posmod(to - from, 4)
	var start: float = TfGrid.climb_of(_junction, from) * TfGrid.STEP
	var end: float = TfGrid.climb_of(_junction, to) * TfGrid.STEP
	var middle: float = (start + end) * 0.5 if gap == 1 else TfGrid.hub_lift(_junction)
	var line: PackedVector3Array = []
	for i: int in SEGMENTS + 1:
		var t: float = float(i) / SEGMENTS
		var turn: float = t * PI * 0.5
		var point: Vector3
		match gap:
			1:
				point = (out + across) * 0.5 - (across * cos(turn) + out * sin(turn)) * (0.5 - half)
			2:
				point = out * (0.5 - t) + across * half
			3:
				point = (out - across) * 0.5 + (across * cos(turn) - out * sin(turn)) * (0.5 + half)
			_:
				point = [out * 0.5, -out * 0.1, -out * half, -out * 0.1, out * 0.5][i]
				point += across * half * signf(0.5 - t)
		var is_level: bool = gap == 0 and i > 0 and i < SEGMENTS
		var lift: float = 0.0 if is_level else lerpf(middle, start if t < 0.5 else end, absf(t * 2.0 - 1.0))
		line.append(point + Vector3.UP * (lift + TfGrid.ROAD_TOP))
	return line
