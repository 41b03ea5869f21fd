@tool
class_name TfDefender
extends RefCounted
## The trained policy that plays a level. It can take over any game.
##
## [codeblock]
## var defender: TfDefender = TfDefender.new(rules)
## var move: Array = defender.decide(game) if game.battle == null else defender.react(game)
## if move:
##     game.make(move)
## [/codeblock]
## A file with inputs of version 2 plays any rules, and needs the core. One of version 1 plays only the
## rules that it was trained for, and never moves during a wave.

## A sentence for the screen, or nothing if the defender can play.
var problem: String:
	get:
		return _policy.problem

## The panel whose way of playing it shares: 2 if it buys during waves.
var panel: int:
	get:
		return TfPlaytest.NEWEST_PANEL if _sees_features else TfPanel.VERSION

var _policy: TfPolicyFile
var _sees_features: bool
var _classic: TfDefender
var _observer: TfDefenderObserver
## The game, the wave and the gold that it is waiting for.
var _awaited: Array = [0, 0, 0]


## Without the core, the shipped defender's place is taken by one for the classic rules.
func _init(rules: TfRules, path: String = TfPolicyFile.DEFENDER) -> void:
	if path == TfPolicyFile.DEFENDER and not TfCore.is_built() and rules.format == 1:
		path = TfPolicyFile.CLASSIC_DEFENDER
	_policy = TfPolicyFile.open(path, "defender", TfFeatureObserver.VERSION, null)
	_sees_features = _policy.metadata.get("inputs_version") != str(TfDefenderObserver.VERSION)
	if not _sees_features:
		_policy.problem = _policy.mismatch("defender", TfDefenderObserver.VERSION, rules)
	elif not problem and not TfCore.is_built():
		_policy.problem = "The defender cannot play, since %s." % TfCore.MISSING


## Surveys [param board] now, as a level loads. Otherwise the first decision on it does.
func study(board: TfBoard) -> void:
	if _sees_features:
		TfCore.of(board)
	elif _observer == null or _observer.board != board:
		_observer = TfDefenderObserver.new(board)
		_observer.observe(TfGame.new(board))


## The likeliest move, for [method TfGame.make]. It is empty while a wave runs, once the game is
## over, and if there is a [member problem].
func decide(game: TfGame) -> Array:
	if problem or not game.can_start_wave():
		return []
	if _sees_features:
		return _choose(game)
	study(game.board)
	var mask: PackedByteArray = _observer.mask(game)
	var action: int = _likeliest(probabilities(game, mask), mask) if mask.count(1) > 1 else 0
	return [] if problem else _observer.move(game, action)


## A purchase while a wave runs, or nothing. Ask after each tick, until there is none: it runs its
## network only when it can pay for something new.
func react(game: TfGame) -> Array:
	var is_waiting: bool = (
		_awaited.slice(0, 2) == [game.get_instance_id(), game.wave] and game.gold < _awaited[2]
	)
	return [] if problem or not _sees_features or game.battle == null or is_waiting else _choose(game)


## The probability of each action of a [TfDefence], given the legal ones in [param mask].
## Those are the actions of inputs version 1, so for the shipped file the classic defender answers.
func probabilities(game: TfGame, mask: PackedByteArray) -> PackedFloat32Array:
	if _sees_features:
		_classic = _classic if _classic else TfDefender.new(game.board.rules, TfPolicyFile.CLASSIC_DEFENDER)
		var chances: PackedFloat32Array = _classic.probabilities(game, mask)
		_policy.problem = problem if problem else _classic.problem
		return chances
	study(game.board)
	return _run(
		_observer.observe(game), TfDefenderObserver.shapes(game.board.rules, game.towers.size()), mask
	)


## The same for a file of inputs version 2, and the actions of what it has [param seen].
func probabilities_for(seen: TfFeatureObserver) -> PackedFloat32Array:
	return _run(
		seen.inputs, TfFeatureObserver.shapes(seen.choices, (seen.mask.size() - 1) / seen.choices), seen.mask
	)


## A whole game on [param board], unfinished only if there is a [member problem].
func play(board: TfBoard) -> TfGame:
	var game: TfGame = TfCore.game(board)
	while game.make(decide(game)):
		while _sees_features and game.battle != null and not problem:
			if not game.make(react(game)):
				(game as TfCoreGame).advance_to_gold(_awaited[2])
		game.advance()
	return game


func _choose(game: TfGame) -> Array:
	var seen: TfFeatureObserver = TfFeatureObserver.new(game)
	var action: int = _likeliest(probabilities_for(seen), seen.mask) if seen.has_a_choice() else 0
	if action == TfFeatureObserver.WAIT:
		_awaited = [game.get_instance_id(), game.wave + int(game.battle == null), seen.next_price]
	return [] if problem else seen.move(action)


func _likeliest(chances: PackedFloat32Array, mask: PackedByteArray) -> int:
	var best: int = 0
	for action: int in chances.size():
		if mask[action] == 1 and chances[action] > chances[best]:
			best = action
	return best


func _run(inputs: Dictionary, shapes: Dictionary, mask: PackedByteArray) -> PackedFloat32Array:
	var tensors: Dictionary = {"action_mask": {"shape": [1, mask.size()], "data": mask}}
	for name: String in inputs:
		tensors[name] = {"shape": [1] + shapes[name], "data": inputs[name]}
	var chances: Variant = _policy.run(tensors).get("probabilities", {}).get("data")
	if chances is PackedFloat32Array and chances.size() == mask.size() and is_finite(chances[0]):
		return chances
	if not problem:
		_policy.problem = "The defender's policy does not give a probability for each action."
	return PackedFloat32Array()
