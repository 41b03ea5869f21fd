class_name TfRlDefending
extends RefCounted
## The defender's task for godot-rl: one game on a level, padded to a fixed number of slots.

var _program: String
var _defence: TfDefence
var _slots: int


func _init(rules: TfRules, level: TfLevel, text: String, slots: int) -> void:
	_program = text
	_defence = TfDefence.new(TfDefenderObserver.new(TfBoard.new(level, rules)))
	_slots = slots


func mask() -> PackedByteArray:
	var padded: PackedByteArray = _defence.mask.duplicate()
	padded.resize(1 + _slots * _defence.observer.choices)
	return padded


func figures() -> Dictionary:
	var seen: Dictionary[String, PackedFloat32Array] = _defence.observer.observe(_defence.game)
	for name: String in ["slots", "options"]:
		seen[name].resize(seen[name].size() / _defence.game.towers.size() * _slots)
	return seen


func act(action: int) -> float:
	return _defence.step(action)


func is_over() -> bool:
	return _defence.game.is_over()


func outcome() -> Dictionary:
	return {"lives_lost_share": _defence.lost_share(), "is_success": _defence.game.is_won()}


func program() -> String:
	return _program


## A game to show in the window.
func game() -> TfGame:
	return _defence.game
