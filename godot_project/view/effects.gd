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
const SHARDS: int = 6

## The tick at which new effects begin.
var now: int = 0

var _running: Array[Dictionary] = []
var _paints: Dictionary[Color, StandardMaterial3D] = {}
var _ball: SphereMesh = SphereMesh.new()
var _ring: TorusMesh = TorusMesh.new()


func _init() -> void:
	_ball.radial_segments = 8
	_ball.rings = 4
	_ring.inner_radius = 0.93
	_ring.rings = 24
	_ring.ring_segments = 4


## A shot that leaves now and lands a tick later.
func shoot(model: TfRules.Model, from: Vector3, to: Vector3) -> void:
	var slows: bool = model.slow_percent > 0
	var splashes: bool = model.splash_squared > 0
	var colour: Color = ICE if slows else FIRE if splashes else SPARK
	var is_ball: bool = splashes and not slows
	var path: Basis = Basis(Quaternion(Vector3.BACK, (to - from).normalized()))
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
	if colour not in _paints:
		_paints[colour] = StandardMaterial3D.new()
		_paints[colour].shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		_paints[colour].albedo_color = colour
	var node: MeshInstance3D = MeshInstance3D.new()
	node.mesh = shape
	node.material_override = _paints[colour]
	node.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	return node
