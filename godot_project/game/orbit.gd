class_name TfOrbit
extends Node
## Lets the player turn, slide and zoom a stage's camera around a point on the ground.

const PITCHES: Vector2 = Vector2(-1.45, -0.35)
const NEAREST: float = 7.0
const ZOOM: float = 1.12
const TURN_PER_PIXEL: float = 0.006
const KEY_PIXELS_PER_SECOND: float = 420.0

var _stage: TfStage
var _size: Vector3
var _free_area: Rect2
var _pivot: Vector3
var _angles: Vector3
var _distance: float
var _farthest: float
var _is_moved: bool = false


## [param free_area] is the part of the window, from 0 to 1, that the level starts out filling.
func _init(stage: TfStage, level: TfLevel, free_area: Rect2) -> void:
	_stage = stage
	_size = Vector3(level.width, 0, level.height)
	_free_area = free_area


func _ready() -> void:
	get_viewport().size_changed.connect(_on_resized)
	reset()


func _process(delta: float) -> void:
	if Input.is_key_pressed(KEY_CTRL) or get_viewport().gui_get_focus_owner() != null:
		return
	var pixels: float = KEY_PIXELS_PER_SECOND * delta
	var slide: Vector2 = Vector2(_axis(KEY_D, KEY_A), _axis(KEY_S, KEY_W))
	if slide != Vector2.ZERO:
		_slide(slide * pixels)
	if _axis(KEY_Q, KEY_E) != 0.0:
		_turn(Vector2(_axis(KEY_Q, KEY_E) * pixels * 0.6, 0))


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		var turns: bool = event.button_mask & MOUSE_BUTTON_MASK_RIGHT != 0
		if event.button_mask & MOUSE_BUTTON_MASK_MIDDLE != 0 or (turns and event.shift_pressed):
			_slide(event.relative)
		elif turns:
			_turn(event.relative)
	elif event is InputEventMagnifyGesture:
		_zoom(1.0 / event.factor)
	elif event is InputEventMouseButton and event.pressed:
		if event.button_index in [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN]:
			_zoom(ZOOM if event.button_index == MOUSE_BUTTON_WHEEL_DOWN else 1.0 / ZOOM)
	elif event is InputEventKey and event.pressed:
		match event.keycode:
			KEY_EQUAL, KEY_PLUS, KEY_KP_ADD:
				_zoom(1.0 / ZOOM)
			KEY_MINUS, KEY_KP_SUBTRACT:
				_zoom(ZOOM)
			KEY_HOME:
				reset()


## Shows the whole level.
func reset() -> void:
	var camera: Camera3D = _stage.camera
	var window: Vector2 = get_viewport().get_visible_rect().size.max(Vector2.ONE)
	_stage.frame((window * _free_area.size).aspect())
	_angles = camera.rotation
	var middle: Vector3 = Plane.PLANE_XZ.intersects_ray(camera.position, -camera.basis.z)
	_distance = camera.position.distance_to(middle) / _free_area.size.y
	_farthest = _distance * 1.5
	_pivot = middle
	_slide((_free_area.get_center() - Vector2(0.5, 0.5)) * window, false)
	_is_moved = false


func _on_resized() -> void:
	if not _is_moved and is_inside_tree():
		reset()


func _axis(more: Key, less: Key) -> float:
	return float(Input.is_physical_key_pressed(less)) - float(Input.is_physical_key_pressed(more))


func _turn(pixels: Vector2) -> void:
	_angles.y -= pixels.x * TURN_PER_PIXEL
	_angles.x = clampf(_angles.x - pixels.y * TURN_PER_PIXEL, PITCHES.x, PITCHES.y)
	_place()


## Moves the ground by [param pixels] on screen.
func _slide(pixels: Vector2, stays_on_level: bool = true) -> void:
	var height: float = 2.0 * _distance * tan(deg_to_rad(_stage.camera.fov) * 0.5)
	var units: Vector2 = pixels * height / maxf(get_viewport().get_visible_rect().size.y, 1.0)
	var wanted: Vector3 = (
		_pivot - Vector3(units.x, 0, units.y / -sin(_angles.x)).rotated(Vector3.UP, _angles.y)
	)
	_pivot = wanted.clamp(_pivot.min(Vector3.ZERO), _pivot.max(_size)) if stays_on_level else wanted
	_place()


func _zoom(factor: float) -> void:
	_distance = clampf(_distance * factor, minf(NEAREST, _distance), _farthest)
	_place()


func _place() -> void:
	var camera: Camera3D = _stage.camera
	_is_moved = true
	camera.rotation = _angles
	camera.position = _pivot + camera.basis.z * _distance
	# Shadows are as sharp as this range is short.
	var depth: float = (camera.position - _size * 0.5).dot(camera.basis.z)
	var radius: float = _size.length() * 0.5 + 3.0
	camera.near = maxf(depth - radius, 0.5)
	camera.far = depth + radius
	_stage.sun.directional_shadow_max_distance = camera.far
	for backdrop: Node3D in camera.get_children():
		backdrop.position.z = -(camera.near + camera.far) * 0.5
