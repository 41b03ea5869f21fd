class_name TfRlDefending
extends RefCounted
## The defender's task for godot-rl: one game on a drill, padded to the most slots of its size.

var _drill: TfDrill
var _defence: TfDefence
var _slots: int


func _init(rules: TfRules, dice: TfDice, size: Vector2i) -> void:
	_drill = TfDrill.new(rules, dice, size)
	_defence = TfDefence.new(TfLookout.new(TfBoard.new(_drill.level, rules)))
	_slots = TfDrill.most_slots(size)


func mask() -> PackedByteArray:
	var padded: PackedByteArray = _defence.mask.duplicate()
	padded.resize(1 + _slots * _defence.lookout.choices)
	return padded


func figures() -> Dictionary:
	var seen: Dictionary[String, PackedFloat32Array] = _defence.lookout.observe(_defence.game)
	for name: String in ["slots", "options"]:
		seen[name].resize(seen[name].size() / _drill.level.slots.size() * _slots)
	return seen


func act(action: int) -> float:
	return _defence.step(action)


func is_over() -> bool:
	return _defence.game.is_over()


func outcome() -> Dictionary:
	return {"lives_lost_share": _defence.lost_share(), "is_success": _defence.game.is_won()}


func program() -> String:
	return _drill.text()


## A game to show in the window.
func game() -> TfGame:
	return _defence.game
