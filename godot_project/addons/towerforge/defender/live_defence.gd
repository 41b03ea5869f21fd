@tool
class_name TfLiveDefence
extends RefCounted
## A [TfDefence] for any rules, in which the player also buys during waves. It needs the core.
##
## The player is asked between waves, and whenever bounties bring something new within its means.

var game: TfCoreGame
var observer: TfFeatureObserver
var mask: PackedByteArray:
	get:
		return observer.mask


func _init(board: TfBoard, choices: int = 0) -> void:
	game = TfCoreGame.new(board)
	observer = TfFeatureObserver.new(game, choices, true)


func is_legal(action: int) -> bool:
	return action >= 0 and action < mask.size() and mask[action] == 1 and not game.is_over()


## Takes [param action], and returns the reward that [method TfDefence.step] would.
func step(action: int) -> float:
	if not is_legal(action):
		return TfDefence.ILLEGAL_REWARD
	var before: float = lost_share()
	_take(action)
	while not observer.has_a_choice() and not game.is_over():
		_take(TfFeatureObserver.WAIT)
	return before - lost_share() - TfDefence.cost_of_defeat(game)


## The action by which it follows a replay, as nearly as it can. What it is done with leaves [param moves].
func following(moves: Array) -> int:
	var started: int = game.wave - moves.reduce(_less_one_wave, game.losses.size())
	for _wave: int in started:
		while moves and moves.pop_front()[1] != "wave":
			pass
	while moves and moves[0][1] != "wave":
		var action: int = observer.action_of(moves[0])
		if game.battle != null and (action == TfFeatureObserver.WAIT or moves[0][0] > game.tick):
			break
		moves.pop_front()
		if action != TfFeatureObserver.WAIT:
			return action
	return TfFeatureObserver.WAIT


func observe() -> Dictionary[String, PackedFloat32Array]:
	return observer.inputs


func lost_share() -> float:
	return 1.0 - float(game.lives) / game.board.level.lives


func _take(action: int) -> void:
	game.make(observer.move(action))
	if action == TfFeatureObserver.WAIT:
		game.advance_to_gold(observer.next_price)
	observer = TfFeatureObserver.new(game, observer.choices, game.is_over())


static func _less_one_wave(waves: int, move: Array) -> int:
	return waves - int(move[1] == "wave")
