class_name TfEffects
extends Node3D
## Shots, blasts and floating figures. They run on the game's clock, in ticks, so they pause and
## hurry with it.

const SPARK: Color = Color("fff2b0")
const FIRE: Color = Color("ff9a2e")
const ICE: Color = Color("a8ecff")
const IRON: Color = Color("2a2c38")
const SMOKE: Color = Color("fbf6ee")
const GOLD: Color = Color("ffd23f")
const HARM: Color = Color("ff5a52")
const BOLT: Color = Color("d9c2ff")
const HEALING: Color = Color("4dff7a")
const SHIELD: Color = Color("55b8ff")
const UNSEEN: Color = Color(0.16, 0.1, 0.3, 0.35)
const SHARDS: int = 6

static var _paints: Dictionary[Color, StandardMaterial3D] = {}
static var _marks: Dictionary[String, TfPiece] = {}
static var _bar_mesh: QuadMesh

## The tick at which new effects begin.
var now: int = 0

var _running: Array[Dictionary] = []
var _ball: SphereMesh = SphereMesh.new()
var _ring: TorusMesh = TorusMesh.new()


func _init() -> void:
	_ball.radial_segments = 8
	_ball.rings = 4
	_ring.inner_radius = 0.93
	_ring.rings = 24
	_ring.ring_segments = 4


## Flat colour, which is seen through if it has alpha.
static func paint(colour: Color) -> StandardMaterial3D:
	if colour not in _paints:
		_paints[colour] = StandardMaterial3D.new()
		_paints[colour].shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		_paints[colour].albedo_color = colour
		if colour.a < 1.0:
			_paints[colour].transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	return _paints[colour]


## One that floats over [param body]. Its scale carries its state; see the shader.
static func health_bar(body: MeshInstance3D) -> MeshInstance3D:
	if _bar_mesh == null:
		_bar_mesh = QuadMesh.new()
		_bar_mesh.size = Vector2(0.56, 0.1)
		_bar_mesh.material = ShaderMaterial.new()
		_bar_mesh.material.shader = preload("health_bar.gdshader")
	var bar: MeshInstance3D = MeshInstance3D.new()
	bar.mesh = _bar_mesh
	bar.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	bar.position.y = body.get_aabb().end.y + 0.16
	return bar


## What an enemy wears while it has a [code]Shield[/code], a [code]Burn[/code] or a [code]Stun[/code].
static func mark(effect: String) -> MeshInstance3D:
	if effect not in _marks:
		var pen: TfSculptor = TfSculptor.new(effect)
		for part: int in 4:
			var at: Vector3 = TfSculptor.around(part / 4.0, 0.2)
			if effect == "Burn":
				pen.crystal(at * 0.7, at * 0.9 + Vector3.UP * (0.3 + 0.07 * part), 0.075, FIRE)
			elif effect == "Stun":
				pen.ball(at, Vector3.ONE * 0.06, GOLD, 0.0, 4)
			elif part == 0:
				pen.ball(Vector3.ZERO, Vector3.ONE * 0.5, SHIELD, 0.0, 10)
		_marks[effect] = pen.piece
	var node: MeshInstance3D = _marks[effect].node(effect)
	node.material_override = paint({"Burn": FIRE, "Stun": GOLD, "Shield": Color(SHIELD, 0.38)}[effect])
	node.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	return node


## A jagged line through [param points], for a few ticks.
func bolt(points: PackedVector3Array) -> void:
	for jump: int in points.size() - 1:
		var from: Vector3 = points[jump]
		for leg: int in 3:
			var to: Vector3 = (
				points[jump].lerp(points[jump + 1], (leg + 1) / 3.0) + Vector3.UP * [0.22, -0.1, 0][leg]
			)
			_beam(from, to, BOLT, "Chain")
			from = to
		_start(_solid(_ball, BOLT), 0, 3, _flash.bind(from, 0.35))


func heal(from: Vector3, to: Vector3) -> void:
	_beam(from, to, HEALING, "Healing")
	figure("+", to, HEALING, 0, 2.2)


func split(at: Vector3, colour: Color) -> void:
	var ring: MeshInstance3D = _solid(_ring, colour)
	ring.set_meta("effect", "Split")
	_start(ring, 0, 4, _ripple.bind(at, 0.8))


func spark(at: Vector3) -> void:
	_start(_solid(_ball, SPARK), 0, 2, _flash.bind(at, 0.25))


## A shot that leaves now and lands a tick later.
func shoot(model: TfRules.Model, from: Vector3, to: Vector3) -> void:
	var slows: bool = model.slow_percent > 0
	var splashes: bool = model.splash_squared > 0
	var colour: Color = ICE if slows else FIRE if splashes or model.figures["burn"] > 0 else SPARK
	var is_ball: bool = splashes and not slows
	var path: Basis = Basis(_along(to - from))
	var shape: Basis = Basis.from_scale(Vector3.ONE * 0.22 if is_ball else Vector3(0.08, 0.08, 0.6))
	var fly: Callable = func(node: Node3D, share: float) -> void:
		var arc: float = sin(share * PI) * 0.4 if is_ball else 0.0
		node.transform = Transform3D(path * shape, from.lerp(to, 0.1 + 0.9 * share) + Vector3.UP * arc)
	_start(_solid(_ball, IRON if is_ball else colour), 0, 1, fly)
	_start(_solid(_ball, colour), 1, 2, _flash.bind(to, 0.6 if splashes else 0.3))
	if splashes:
		_start(_solid(_ring, colour), 1, 3, _ripple.bind(to, sqrt(model.splash_squared) / 10.0))


## Pieces that fly apart, [param delay] ticks from now.
func burst(at: Vector3, colour: Color, delay: int) -> void:
	for shard: int in SHARDS:
		var heading: Vector3 = TfSculptor.around(float(shard) / SHARDS + at.x, 0.5)
		var scatter: Callable = func(node: Node3D, share: float) -> void:
			node.position = at + heading * sqrt(share) + Vector3.UP * sin(share * 2.2) * 0.35
			node.scale = Vector3.ONE * 0.22 * (1.01 - share)
		_start(_solid(_ball, colour), delay, 4, scatter)


## A figure that rises from [param at].
func figure(text: String, at: Vector3, colour: Color, delay: int, size: float = 1.0) -> void:
	var label: Label3D = Label3D.new()
	label.text = text
	label.modulate = colour
	label.outline_modulate = IRON
	label.pixel_size = 0.009 * size
	label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	label.no_depth_test = true
	var rise: Callable = func(node: Node3D, share: float) -> void:
		node.position = at + Vector3.UP * (0.4 + 0.6 * sqrt(share))
	_start(label, delay, 8, rise)


## Puts every effect where it is at [param time], and removes those that have ended.
func show_at(time: float) -> void:
	for index: int in range(_running.size() - 1, -1, -1):
		var effect: Dictionary = _running[index]
		var share: float = (time - effect["start"]) / effect["ticks"]
		effect["node"].visible = share >= 0.0
		if share >= 1.0:
			effect["node"].free()
			_running.remove_at(index)
		elif share >= 0.0:
			effect["animate"].call(effect["node"], share)


static func _along(line: Vector3) -> Quaternion:
	return Quaternion.IDENTITY if line.is_zero_approx() else Quaternion(Vector3.BACK, line.normalized())


func _beam(from: Vector3, to: Vector3, colour: Color, title: String) -> void:
	var fade: Callable = func(node: Node3D, share: float) -> void:
		var shape: Vector3 = Vector3(
			0.11 - 0.08 * share, 0.11 - 0.08 * share, from.distance_to(to) * 1.15 + 0.01
		)
		node.transform = Transform3D(Basis(_along(to - from)) * Basis.from_scale(shape), from.lerp(to, 0.5))
	var beam: MeshInstance3D = _solid(_ball, colour)
	beam.set_meta("effect", title)
	_start(beam, 0, 3, fade)


func _start(node: Node3D, delay: int, ticks: int, animate: Callable) -> void:
	node.visible = false
	add_child(node)
	_running.append({"node": node, "start": now + delay, "ticks": ticks, "animate": animate})


func _flash(node: Node3D, share: float, at: Vector3, size: float) -> void:
	node.position = at
	node.scale = Vector3.ONE * size * (1.01 - share * share)


func _ripple(node: Node3D, share: float, at: Vector3, radius: float) -> void:
	node.position = at
	node.scale = Vector3(radius, 0.5, radius) * (0.3 + 0.7 * sqrt(share))


func _solid(shape: Mesh, colour: Color) -> MeshInstance3D:
	var node: MeshInstance3D = MeshInstance3D.new()
	node.mesh = shape
	node.material_override = paint(colour)
	node.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	return node
