@tool
class_name TfExplanation
extends RefCounted
## Why a level is as hard as it is. See [method Towerforge.explain].

## Of each player but the expert, and of the expert.
const GAMES: Vector2i = Vector2i(24, 3)
const LONG_LEVEL: int = 15
const GAMES_OF_A_LONG_ONE: Vector2i = Vector2i(18, 2)
const FROM_THE_PLAYTEST: Array[String] = [
	"difficulty", "difficulty_error", "by_player", "winnable", "unreal", "rules", "panel", "notes"
]

var _program: String
var _seen: TfSample
var _report: Dictionary
var _replays: Array[Array]
var _advice: Array[TfAdvice] = []


## [param program] must be the text of [param level]. The core must be built.
func _init(program: String, level: TfLevel, rules: TfRules, of_seed: int = 0) -> void:
	_program = program
	_seen = TfSample.new(
		level, rules, GAMES if level.waves.size() < LONG_LEVEL else GAMES_OF_A_LONG_ONE, of_seed
	)
	_seen.watches = true


func run() -> Dictionary:
	TfSample.side_by_side([_playtest, _watch])
	var spikes: Array[Dictionary] = TfSpikes.among(_report["pressure"], _seen.board)
	var on_waves: Array[TfAdvice] = TfAdvice.candidates(_seen, _report, spikes)
	TfSample.side_by_side(on_waves.map(func(one: TfAdvice) -> Callable: return one.play))
	var level: TfLevel = _seen.board.level
	var result: Dictionary = {"problem": "", "lives": level.lives}
	for name: String in FROM_THE_PLAYTEST:
		result[name] = _report[name]
	for at: int in _replays.size():
		_report["cheap_wins"][at]["replay"] = _replays[at]
	var findings: Array = (on_waves + _advice).map(
		func(one: TfAdvice) -> Dictionary: return one.finding(_program)
	)
	result["waves"] = range(level.waves.size()).map(_wave)
	result["spikes"] = spikes
	result["leaked"] = _seen.leaked(0, level.waves.size())
	result["towers"] = _seen.shares_of_lines(_seen.spent)
	result["slots"] = range(level.slots.size()).map(_slot)
	var route: Array = _seen.board.route
	var bases: Array = Array(_seen.board.road_starts.slice(1)).map(
		func(end: int) -> Vector2i: return route[end - 1]
	)
	result["deaths"] = _by_cell(route, _seen.deaths, "enemies")
	result["leaks"] = _by_cell(bases, _seen.lives_by_road, "lives")
	result["lives_by_road"] = Array(_seen.lives_by_road)
	result["cheap_wins"] = _report["cheap_wins"]
	result["advice"] = findings.filter(func(one: Dictionary) -> bool: return not one.is_empty())
	result["games"] = _report["games"] + (4 * _seen.games.x + _seen.games.y) * (1 + findings.size())
	return result


## In the order of a playtest's [code]cheap_wins[/code].
static func replays_of_cheap_wins(board: TfBoard) -> Array[Array]:
	var core: TfCore = TfCore.of(board)
	var replays: Array[Array] = []
	core.ask(TfCore.Request.CHEAP_WINS, [])
	core.take()
	while core.has_more():
		replays.append(core.take_moves(board.rules))
	return replays


func _playtest() -> void:
	var board: TfBoard = TfBoard.new(_seen.board.level, _seen.board.rules)
	_report = TfPlaytest.new().report(board, _seen.first_seed)
	_replays = replays_of_cheap_wins(board)


func _watch() -> void:
	_seen.play()
	_advice = TfAdvice.of_the_defence(_seen)
	for one: TfAdvice in _advice:
		one.play()


## Losses and leaks are those of the players who live to see it.
func _wave(wave: int) -> Dictionary:
	var alive: float = _seen.alive[wave]
	return {
		"wave": wave + 1,
		"pressure": _report["pressure"][wave],
		"players_alive": snappedf(alive, 1e-6),
		"lives_lost": _seen.lost[wave] / alive if alive > 0 else null,
		"leaked": _seen.leaked(wave, wave + 1, 1 / alive) if alive > 0 else {},
	}


func _slot(slot: int) -> Dictionary:
	var place: Vector2i = _seen.board.level.place_of(_seen.board.level.slots[slot])
	return {
		"cell": [place.x, place.y],
		"built": snappedf(_seen.built[slot], 1e-6),
		"damage": _seen.damage[slot] / maxf(TfSample.sum(_seen.damage), 1e-9),
	}


## Roads may share cells.
func _by_cell(places: Array, values: PackedFloat64Array, key: String) -> Array:
	var found: Dictionary[Vector2i, Dictionary] = {}
	for at: int in places.size():
		found.get_or_add(places[at], {"cell": [places[at].x, places[at].y], key: 0.0})[key] += values[at]
	return found.values()
