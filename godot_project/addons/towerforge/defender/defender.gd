@tool
class_name TfDefender
extends RefCounted
## The trained policy that plays a level. It moves between waves, and can take over any game.
##
## [codeblock]
## var defender: TfDefender = TfDefender.new(rules)
## var move: Array = defender.decide(game)
## if move:
##     game.make(move)
## [/codeblock]

## A sentence for the screen, or nothing if the defender can play.
var problem: String:
	get:
		return _policy.problem

var _policy: TfPolicyFile
var _observer: TfDefenderObserver


func _init(rules: TfRules, path: String = TfPolicyFile.DEFENDER) -> void:
	_policy = TfPolicyFile.open(path, "defender", TfDefenderObserver.VERSION, rules)


## Surveys [param board] now, as a level loads. Otherwise the first decision on it does.
func study(board: TfBoard) -> void:
	if _observer == null or _observer.board != board:
		_observer = TfDefenderObserver.new(board)
		_observer.observe(TfGame.new(board))


## The likeliest move, for [method TfGame.make]. It is empty while a wave runs, once the game is
## over, and if there is a [member problem].
func decide(game: TfGame) -> Array:
	if problem or not game.can_start_wave():
		return []
	study(game.board)
	var mask: PackedByteArray = _observer.mask(game)
	if mask.count(1) == 1:
		return _observer.move(game, TfDefenderObserver.START_WAVE)
	var chances: PackedFloat32Array = probabilities(game, mask)
	if problem:
		return []
	var best: int = TfDefenderObserver.START_WAVE
	for action: int in mask.size():
		if mask[action] == 1 and chances[action] > chances[best]:
			best = action
	return _observer.move(game, best)


## The policy's probability for each action, given the legal ones in [param mask].
func probabilities(game: TfGame, mask: PackedByteArray) -> PackedFloat32Array:
	study(game.board)
	var observation: Dictionary[String, PackedFloat32Array] = _observer.observe(game)
	var shapes: Dictionary[String, Array] = TfDefenderObserver.shapes(game.board.rules, game.towers.size())
	var tensors: Dictionary = {"action_mask": {"shape": [1, mask.size()], "data": mask}}
	for name: String in observation:
		tensors[name] = {"shape": [1] + shapes[name], "data": observation[name]}
	var chances: Variant = _policy.run(tensors).get("probabilities", {}).get("data")
	if chances is PackedFloat32Array and chances.size() == mask.size() and is_finite(chances[0]):
		return chances
	if not problem:
		_policy.problem = "The defender's policy does not give a probability for each action."
	return PackedFloat32Array()


## A whole game on [param board], unfinished only if there is a [member problem].
func play(board: TfBoard) -> TfGame:
	var game: TfGame = TfGame.new(board)
	while game.make(decide(game)):
		game.advance()
	return game
