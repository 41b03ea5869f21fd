@tool
class_name TfCore
extends RefCounted
## One board in the C core, which plays the games of [TfGame] flat out, and has panel 2.
##
## The core is the addon [code]towerforge_core[/code]. Without it, all but panel 2 still works.

## In the order of [code]core.c[/code].
enum Request {
	LOAD,
	MOVE,
	ADVANCE,
	PANEL_1,
	PANEL_2_GAME,
	PLAYTEST,
	OBSERVE,
	COHORT,
	ROADS,
	SURVEY,
	CHEAP_WINS,
	DEFEND_1,
	DEFEND_2
}

const EXTENSION_CLASS: StringName = &"TowerforgeCore"
const MISSING: String = "the core is not built; run `towerforge setup`, and copy addons/towerforge_core too"
const BILLIONTHS: float = 1e9

## With this on, a core that is at work prints a line each second.
static var reports_progress: bool = false

# Not typed as TowerforgeCore, so that this script compiles where the extension is not built.
var _native: RefCounted
var _reply: PackedInt64Array
var _read: int


static func is_built() -> bool:
	return ClassDB.class_exists(EXTENSION_CLASS)


## The core must be built.
static func without_a_board() -> TfCore:
	var core: TfCore = TfCore.new()
	core._native = ClassDB.instantiate(EXTENSION_CLASS)
	return core


## Null if the core is not built. The level must not change afterwards.
static func of(board: TfBoard) -> TfCore:
	if board.core == null and is_built():
		var core: TfCore = without_a_board()
		if core.ask(Request.LOAD, PackedInt64Array([int(reports_progress)]) + TfCoreWords.of_board(board)):
			board.core = core
	return board.core


## A new game that nobody watches: in the core if it is built.
static func game(board: TfBoard) -> TfGame:
	return TfGame.new(board) if of(board) == null else TfCoreGame.new(board)


## A game that can be watched, as [param moves] leave it just before they start [param wave] (from 1).
static func before_wave(board: TfBoard, moves: Array, wave: int) -> TfGame:
	var played: TfGame = game(board)
	for move: Array in moves:
		played.advance(int(move[0]) - played.tick)
		if played.battle == null and played.wave + 1 >= wave and move[1] == "wave":
			break
		played.make(move)
	var watched: TfGame = TfGame.new(board)
	watched.take_up(played.finished_wave().state())
	watched.replay = played.replay
	return watched


## The whole reply, which [method take] then goes through. It is empty if the request made no sense.
func ask(request: Request, words: PackedInt64Array) -> PackedInt64Array:
	_reply = _native.call("ask", PackedInt64Array([request]) + words)
	_read = 0
	return _reply


func has_more() -> bool:
	return _read < _reply.size()


func take() -> int:
	_read += 1
	return _reply[_read - 1]


func take_share() -> float:
	return take() / BILLIONTHS


func take_several(count: int) -> PackedInt64Array:
	_read += count
	return _reply.slice(_read - count, _read)


func take_rest() -> PackedInt64Array:
	return take_several(_reply.size() - _read)


## As a [member TfGame.replay].
func take_moves(rules: TfRules) -> Array[Array]:
	var moves: Array[Array] = []
	var words: PackedInt64Array = take_several(3 * take())
	for at: int in range(0, words.size(), 3):
		var slot: int = words[at + 1]
		moves.append(
			[words[at], "wave"] if slot < 0 else TfGame.move_for(rules, words[at], slot, words[at + 2])
		)
	return moves
