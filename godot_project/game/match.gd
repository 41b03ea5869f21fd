class_name TfMatch
extends RefCounted
## A game against the clock: its speed, its pause and who is playing. It has no nodes.
##
## Real time only decides how many whole ticks pass, so the outcome depends on the moves alone.

signal moved
signal ticked
signal pilot_changed
signal ended

enum Pilot { PERSON, DEFENDER, REPLAY }

const SPEEDS: Array[int] = [1, 2, 4, 8]
## Ticks between a pilot's moves while no wave runs, so that a watcher can follow them.
const THINKING_TICKS: int = 4
## After a stall the game carries on from where it was, and does not rush to catch up.
const LONGEST_FRAME: float = 0.25

var game: TfGame
var pilot: Pilot = Pilot.PERSON
var speed: int = 1
var is_paused: bool = false
## How far the clock is into the next tick, from 0 to 1.
var share: float = 0.0
## Whether it began as a replay, whoever plays now.
var was_replay: bool = false

var _decide: Callable
var _react: Callable
var _moves: Array = []
var _idle_ticks: int = 0


func _init(board: TfBoard) -> void:
	game = TfGame.new(board)


## Makes the person's move, given without its tick. Returns whether it was theirs to make, and legal.
func play(move: Array) -> bool:
	return pilot == Pilot.PERSON and _make([game.tick] + move)


## From now on [param decide] is given the game between waves, and answers with a move or none.
## So is [param react] during them.
func hand_over(decide: Callable, react: Callable = Callable()) -> void:
	_react = react
	_decide = decide
	_seat(Pilot.DEFENDER)


## Follows a replay. Call this before the first move.
func follow(moves: Array) -> void:
	_moves = moves.duplicate()
	was_replay = true
	_seat(Pilot.REPLAY)


func take_back() -> void:
	_seat(Pilot.PERSON)


## Lets the pilot play on at once, until [param waves] waves are over or it has no more moves.
func skip(waves: int) -> void:
	while pilot != Pilot.PERSON and not game.is_over() and (game.wave < waves or game.battle != null):
		_tick()


func pass_time(seconds: float) -> void:
	if is_paused:
		return
	share += minf(seconds, LONGEST_FRAME) * speed * TfRules.TICKS_PER_SECOND
	while share >= 1.0:
		share -= 1.0
		_tick()


func _tick() -> void:
	_idle_ticks = _idle_ticks + 1 if game.battle == null else 0
	if game.battle != null:
		while pilot == Pilot.REPLAY and not _moves.is_empty() and _moves[0][0] <= game.tick:
			_pilot_move(_moves.pop_front())
		while pilot == Pilot.DEFENDER and _react.is_valid() and _make(_react.call(game)):
			pass
	elif _idle_ticks >= THINKING_TICKS and pilot != Pilot.PERSON and not game.is_over():
		_idle_ticks = 0
		if pilot == Pilot.DEFENDER:
			_pilot_move(_decide.call(game))
		else:
			_pilot_move([] if _moves.is_empty() else _moves.pop_front())
	if game.battle != null:
		game.advance(1)
		if game.battle == null:
			_after_wave()
		if game.is_over():
			ended.emit()
	ticked.emit()


## A match whose waves are not all written adds the next one here, before the game counts as over.
func _after_wave() -> void:
	pass


## A pilot without a legal move would hold the game up for ever.
func _pilot_move(move: Array) -> void:
	if not _make(move):
		take_back()


func _make(move: Array) -> bool:
	var made: bool = game.make(move)
	if made:
		moved.emit()
	return made


func _seat(next: Pilot) -> void:
	pilot = next
	pilot_changed.emit()
