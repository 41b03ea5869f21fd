class_name TfRlDefending
extends RefCounted
## The defender's task for godot-rl: one game on a level, padded to a fixed number of slots.

var _program: String
var _defence: TfDefenceRows
var _slots: int


func _init(board: TfBoard, text: String, slots: int) -> void:
	_program = text
	_slots = slots
	_defence = TfDefenceRows.fastest(board, board.rules.format, TfRandomRules.MOST_LINES)
	_defence.step(TfDefenceRows.NO_ACTION, slots)


func mask() -> PackedByteArray:
	return _defence.mask()


func figures() -> Dictionary:
	return _defence.observe()


func act(action: int) -> float:
	_defence.step(action, _slots)
	return _defence.reward()


func is_over() -> bool:
	return _defence.is_over()


func outcome() -> Dictionary:
	return {
		"lives_lost_share": 1.0 - float(game().lives) / _defence.board.level.lives,
		"is_success": game().is_won()
	}


func program() -> String:
	return _program


## A game to show in the window.
func game() -> TfGame:
	return _defence.game()
