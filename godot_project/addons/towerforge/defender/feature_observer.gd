@tool
class_name TfFeatureObserver
extends RefCounted
## What a defender for any rules is told at one moment of a game, between waves or during one.
##
## The core measures it all, by trials, so it holds no name and no figure of one game's own scale.
## Action 0 starts the wave, or waits for more gold. Action [code]1 + slot * choices + choice[/code]
## builds the line of that number on a free slot, and else buys the tower's upgrade of that number.

const VERSION: int = 2
const WAIT: int = 0
## The sizes are those of the core's [code]observation.h[/code].
const THREATS: int = 12

var choices: int
## 1 for each legal action.
var mask: PackedByteArray
var inputs: Dictionary[String, PackedFloat32Array] = {}
## The least gold that would buy something more than the player can now.
var next_price: int

var _game: TfGame


## With nothing to buy there is no choice, so it has only a [member mask] unless it must be [param whole].
func _init(game: TfGame, least_choices: int = 0, whole: bool = false) -> void:
	_game = game
	choices = maxi(least_choices, choices_under(game.board.rules))
	var core: TfCore = TfCore.of(game.board)
	var state: PackedInt64Array = game.state()
	core.ask(TfCore.Request.OBSERVE, PackedInt64Array([choices]) + state)
	next_price = core.take()
	var affordable: int = core.take()
	var actions: int = 1 + game.towers.size() * choices
	mask = core.take_several((actions + 7) / 8).to_byte_array().slice(0, actions)
	if affordable == 0 and not whole:
		return
	var floats: PackedFloat32Array = core.take_rest().to_byte_array().to_float32_array()
	var sizes: Dictionary[String, Array] = shapes(choices, game.towers.size())
	var at: int = 0
	for name: String in sizes:
		var size: int = sizes[name].reduce(func(product: int, side: int) -> int: return product * side)
		inputs[name] = floats.slice(at, at + size)
		at += size


static func choices_under(rules: TfRules) -> int:
	var most: int = rules.towers.size()
	for model: TfRules.Model in rules.models:
		most = maxi(most, model.upgrades.size())
	return most


static func shapes(for_each_slot: int, slots: int) -> Dictionary[String, Array]:
	return {
		"economy": [12],
		"history": [1, 4],
		"waves": [THREATS, 10],
		"slots": [slots, 4],
		"options": [slots, for_each_slot, THREATS + 9],
	}


func has_a_choice() -> bool:
	return mask.count(1) > 1


## The move, for [method TfGame.make], that a legal [param action] stands for. Waiting is no move.
func move(action: int) -> Array:
	if action == WAIT:
		return [_game.tick, "wave"] if _game.battle == null else []
	var slot: int = (action - 1) / choices
	return TfGame.move_for(_game.board.rules, _game.tick, slot, _offered(slot)[(action - 1) % choices])


## The legal action that makes the purchase [param made] now, or else [constant WAIT].
func action_of(made: Array) -> int:
	for action: int in range(1 + made[2] * choices, 1 + (made[2] + 1) * choices):
		if mask[action] == 1 and move(action)[1] == made[1] and move(action).slice(3) == made.slice(3):
			return action
	return WAIT


func _offered(slot: int) -> Array:
	var rules: TfRules = _game.board.rules
	var standing: int = _game.towers[slot]
	return rules.towers.values() if standing == TfGame.EMPTY else Array(rules.models[standing].upgrades)
