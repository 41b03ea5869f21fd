class_name TfRlAgent
extends RefCounted
## One of a trainer's agents. It plays episode after episode of a task, which starts again by itself.

const ILLEGAL_REWARD: float = TfDefence.ILLEGAL_REWARD

## A [TfRlDefending] or a [TfRlDesigning].
var task: RefCounted

var _options: TfRlOptions
var _dice: TfDice
var _steps: int


func _init(options: TfRlOptions, index: int) -> void:
	_options = options
	_dice = TfDice.new(options.first_seed, index)
	restart()


func restart() -> void:
	_steps = 0
	# Dice of its own keep the sequence of tasks the same whatever the trainer does in them.
	task = _new_task(TfDice.new(_dice.below(1 << 31), 1))


## A new episode, unless this one has not begun.
func reset() -> void:
	if _steps > 0:
		restart()


## Flat lists by name. godot-rl declares every box as -1 to 1, so figures are squashed into that.
func observe() -> Dictionary:
	var seen: Dictionary = {"action_mask": Array(task.mask())}
	var figures: Dictionary = task.figures()
	for name: String in figures:
		var squashed: Array = []
		for value: float in figures[name]:
			squashed.append(roundf(tanh(value / 2.0) * 1e4) / 1e4 if value else 0.0)
		seen[name] = squashed
	return seen


## The [code]reward[/code], [code]done[/code] and [code]info[/code] of an action as the trainer sent it.
func step(sent: Variant) -> Dictionary:
	var action: Variant = sent.get("move") if sent is Dictionary else null
	var mask: PackedByteArray = task.mask()
	var is_legal: bool = (
		action is float and action >= 0 and action < mask.size() and action == int(action) and mask[action]
	)
	var reward: float = task.act(int(action)) if is_legal else ILLEGAL_REWARD
	var info: Dictionary = {"legal": is_legal}
	_steps += 1
	var is_done: bool = task.is_over() or _steps >= _options.max_steps
	if is_done:
		info.merge(task.outcome())
		info.merge({"TimeLimit.truncated": not task.is_over(), "terminal_observation": observe()})
		restart()
	return {"reward": reward, "done": is_done, "info": info}


func _new_task(dice: TfDice) -> RefCounted:
	if _options.agent == "designer":
		return TfRlDesigning.new(_options.rules, dice, _options.size)
	var drill: TfDrill = TfDrill.new(_options.rules, dice, _options.size)
	return TfRlDefending.new(
		TfBoard.new(drill.level, _options.rules), drill.text(), TfDrill.most_slots(_options.size)
	)
