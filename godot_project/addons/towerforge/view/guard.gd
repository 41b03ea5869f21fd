class_name TfGuard
extends Node3D
## A tower's soldier on screen. Between waves it waits at its post.

var _body: MeshInstance3D
var _bar: MeshInstance3D


func _init(line: int, post: Vector3, number: int) -> void:
	position = post + TfSculptor.around(number * 0.382 + 0.1, 0.3)
	basis = TfGrid.facing(post - position)
	_body = TfEnemyModel.soldier(line)
	_bar = TfEffects.health_bar(_body)
	_bar.visible = false
	add_child(_body)
	add_child(_bar)


## With no [param soldier], no wave runs.
func show_state(soldier: TfSoldier, full_health: int, now: int) -> void:
	visible = soldier == null or soldier.back_at <= now
	_bar.visible = soldier != null and soldier.health < full_health
	_bar.scale.x = 1.0 + (float(soldier.health) / full_health if soldier else 1.0)
	_body.position.z = lerpf(_body.position.z, 0.0, 0.5)


func lunge() -> void:
	_body.position.z = -0.2
