class_name TfWalker
extends Node3D
## One enemy on screen, with its health bar, on its way from one tick's place to the next.

static var _bar_mesh: QuadMesh

var road: int
## The steps along its road at the last two ticks.
var from: float
var to: float

var _grid: TfGrid
var _body: MeshInstance3D
var _bar: MeshInstance3D = MeshInstance3D.new()
var _coming_bar: Vector3 = Vector3(2, 1, 1)


func _init(body: MeshInstance3D, grid: TfGrid, on_road: int, step: float) -> void:
	_grid = grid
	road = on_road
	from = step
	to = step
	_body = body
	add_child(_body)
	if _bar_mesh == null:
		_bar_mesh = QuadMesh.new()
		_bar_mesh.size = Vector2(0.56, 0.1)
		_bar_mesh.material = ShaderMaterial.new()
		_bar_mesh.material.shader = preload("health_bar.gdshader")
	_bar.mesh = _bar_mesh
	_bar.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	_bar.position.y = _body.get_aabb().end.y + 0.16
	add_child(_bar)


## Takes the state of a new tick. The bar follows a tick later, when that tick's shots land.
func walk_to(step: float, health_share: float, is_slowed: bool) -> void:
	from = to
	to = step
	_bar.scale = _coming_bar
	_coming_bar = Vector3(1.0 + health_share, 2.0 if is_slowed else 1.0, 1.0)


## Where a shot hits it at the newest tick.
func heart() -> Vector3:
	return _grid.road_position(road, to) + Vector3.UP * _body.get_aabb().get_center().y


func show_between(share: float) -> void:
	var step: float = lerpf(from, to, share)
	transform = _grid.road_transform(road, step)
	_body.position.y = absf(sin(step * TAU)) * 0.06
	_body.rotation.z = sin(step * TAU) * 0.09
