class_name TfRlDesigning
extends RefCounted
## The designer's task for godot-rl: one program for a random brief, paid when the panel has played it.

## A wave that takes more than this share of the panel's losses is a spike.
const SPIKE_SHARE: float = 0.5
## What is left of the reward for each flaw: not winnable, or not a real game.
const FLAWED: float = 0.4

var _builder: TfBuilder
var _observer: TfObserver
var _attempt: TfAttempt


func _init(rules: TfRules, dice: TfDice, size: Vector2i) -> void:
	var brief: Dictionary = {
		"size": [size.x, size.y],
		"roads": 1,
		"difficulty": dice.between(10, 80) / 100.0,
		"road_length": maxi(size.x * size.y * dice.between(16, 44) / 100, TfBuilder.MIN_ROAD),
	}
	_builder = TfBuilder.new(brief, rules)
	_observer = TfObserver.new(_builder)


func mask() -> PackedByteArray:
	return _builder.mask


func figures() -> Dictionary:
	var hints: Array = Array(_builder.hints).map(func(hint: int) -> float: return hint / 4.0)
	return {"state": _observer.state(), "hints": hints}


func act(action: int) -> float:
	_builder.act(action)
	if _builder.section != TfBuilder.Section.FINISHED:
		return 0.0
	_attempt = TfAttempt.new(_builder, TfPlaytest.NEWEST_PANEL)
	return _gameplay()


func is_over() -> bool:
	return _attempt != null


func outcome() -> Dictionary:
	if _attempt == null:
		return {"brief": _builder.brief, "is_success": false}
	return {
		"brief": _builder.brief,
		"program": _attempt.program,
		"difficulty": _attempt.playtest["difficulty"],
		"is_success": _attempt.shortfalls.is_empty(),
	}


func program() -> String:
	return _builder.text()


## A game to show in the window, once the level is written.
func game() -> TfGame:
	return TfGame.new(TfBoard.new(_builder.level, _builder.rules))


## The gameplay part of the reward in python_agent/learning/reward/parts.py; a test keeps the two equal.
func _gameplay() -> float:
	var playtest: Dictionary = _attempt.playtest
	var asked: int = _builder.brief["road_length"]
	var cells: float = maxf(asked * TfAttempt.ROAD_TOLERANCE_PERCENT / 100.0, TfAttempt.ROAD_TOLERANCE_CELLS)
	var errors: Array[float] = [
		absf(playtest["difficulty"] - _builder.brief["difficulty"]) / TfAttempt.DIFFICULTY_TOLERANCE,
		absi(_attempt.level.roads[0].size() - asked) / cells,
	]
	var worst_wave: float = (
		playtest["per_wave"].max() / maxf(playtest["difficulty"], TfAttempt.DIFFICULTY_TOLERANCE)
	)
	var closeness: float = (
		0.55 / (1.0 + errors[0] ** 2)
		+ 0.2 / (1.0 + errors[1] ** 2)
		+ 0.15 * float(errors.max() <= 1.0 + 1e-8)
		+ 0.1 * minf(1.0, (1.0 - worst_wave) / (1.0 - SPIKE_SHARE))
	)
	return closeness * FLAWED ** [playtest["winnable"], playtest["real_game"]].count(false)
