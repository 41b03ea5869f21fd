@tool
class_name TfDefence
extends RefCounted
## One game as an episode: an action at a time, each with its reward.
##
## A wave is played out at once, and starts by itself when nothing else is legal.

const ILLEGAL_REWARD: float = -0.01
## A defeat also costs this for the share of waves not cleared, so that a later defeat is better.
const DEFEAT_WEIGHT: float = 0.5

var observer: TfDefenderObserver
## @deprecated: The former name of [member observer].
var lookout: TfDefenderObserver:
	get:
		return observer
var game: TfGame
var mask: PackedByteArray


func _init(shared: TfDefenderObserver) -> void:
	observer = shared
	game = TfCore.game(observer.board)
	mask = observer.mask(game)


func is_legal(action: int) -> bool:
	return action >= 0 and action < mask.size() and mask[action] == 1 and not game.is_over()


## Takes [param action] and returns its reward: minus the share of the level's lives that it lost.
## An illegal action changes nothing.
func step(action: int) -> float:
	if not is_legal(action):
		return ILLEGAL_REWARD
	var before: float = lost_share()
	game.make(observer.move(game, action))
	game.advance()
	mask = observer.mask(game)
	while mask.count(1) == 1 and game.start_wave():
		game.advance()
		mask = observer.mask(game)
	return before - lost_share() - cost_of_defeat(game)


func observe() -> Dictionary[String, PackedFloat32Array]:
	return observer.observe(game)


func lost_share() -> float:
	return 1.0 - float(game.lives) / game.board.level.lives


static func cost_of_defeat(of: TfGame) -> float:
	var waves: float = of.losses.size()
	return DEFEAT_WEIGHT * ((waves - of.wave + 1) / waves) if of.lives <= 0 else 0.0
