class_name TfWalker
extends Node3D
## One enemy on screen, with its health bar and the marks of what affects it, on its way between two ticks.

var road: int
## The steps along its road at the last two ticks.
var from: float
var to: float

var _grid: TfGrid
var _body: MeshInstance3D
var _bar: MeshInstance3D
var _coming_bar: Vector3 = Vector3(2, 1, 1)
var _marks: Dictionary[String, Node3D] = {}


func _init(body: MeshInstance3D, grid: TfGrid, on_road: int, step: float) -> void:
	_grid = grid
	road = on_road
	from = step
	to = step
	_body = body
	add_child(_body)
	_bar = TfEffects.health_bar(_body)
	add_child(_bar)


## Takes the state of a new tick. The bar follows a tick later, when that tick's shots land.
func walk_to(step: float, health_share: float, is_slowed: bool) -> void:
	from = to
	to = step
	_bar.scale = _coming_bar
	_coming_bar = Vector3(1.0 + health_share, 2.0 if is_slowed else 1.0, 1.0)


func show_state(enemy: TfEnemy, battle: TfBattle) -> void:
	var bounds: AABB = _body.get_aabb()
	var top: Vector3 = Vector3.UP * bounds.end.y
	var flicker: float = 1.0 + 0.25 * sin(battle.tick * 2.1 + to)
	var shield: float = float(enemy.shield) / maxi(enemy.full_shield, 1)
	var bubble: float = bounds.get_longest_axis_size() * (0.9 + 0.5 * shield)
	_mark(
		"Shield", enemy.shield > 0, Transform3D(Basis.from_scale(Vector3.ONE * bubble), bounds.get_center())
	)
	_mark(
		"Burn",
		enemy.burning_until > battle.now,
		Transform3D(Basis.from_scale(Vector3(1, flicker, 1)), top * 0.6)
	)
	_mark("Stun", enemy.stunned_until > battle.now, Transform3D(Basis(Vector3.UP, battle.tick), top))
	_body.material_override = null if battle.is_seen(enemy) else TfEffects.paint(TfEffects.UNSEEN)
	_bar.visible = _body.material_override == null


## Where a shot hits it at the newest tick.
func heart() -> Vector3:
	return _grid.road_position(road, to) + Vector3.UP * _body.get_aabb().get_center().y


func show_between(share: float) -> void:
	var step: float = lerpf(from, to, share)
	transform = _grid.road_transform(road, step)
	_body.position.y = absf(sin(step * TAU)) * 0.06
	_body.rotation.z = sin(step * TAU) * 0.09


func _mark(effect: String, applies: bool, placement: Transform3D) -> void:
	if applies and effect not in _marks:
		_marks[effect] = TfEffects.mark(effect)
		add_child(_marks[effect])
	if effect in _marks:
		_marks[effect].visible = applies
		_marks[effect].transform = placement
