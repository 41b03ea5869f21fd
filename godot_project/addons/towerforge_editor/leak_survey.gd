@tool
class_name TfLeakSurvey
extends RefCounted
## The panel's report on a level, with where its games went wrong: how far enemies got, and who leaked.

## How many games of each player are watched.
const GAMES_EACH: int = 2
const CALM: Color = Color(0.15, 0.45, 1.0, 0.8)
const UNEASY: Color = Color(1.0, 0.8, 0.1, 0.8)
const LEAKING: Color = Color(1.0, 0.15, 0.1, 0.85)

## As [method TfPlaytest.report] gives it.
var report: Dictionary
## For each step of the route, how many enemies got that far in the watched games.
var arrivals: PackedInt32Array = []
## Lives lost in the watched games, by road and by kind of enemy.
var lost_by_road: PackedInt32Array = []
var lost_by_kind: Dictionary[String, int] = {}

var _board: TfBoard


## Plays the panel's games. It touches no node, so it may run on a worker thread.
func _init(board: TfBoard) -> void:
	_board = board
	var playtest: TfPlaytest = TfPlaytest.new()
	report = playtest.report(board)
	arrivals.resize(board.route.size())
	lost_by_road.resize(board.level.roads.size())
	for player: String in TfPanel.PLAYERS:
		for game: int in GAMES_EACH:
			_watch(playtest.replay(board, player, game))


func lives_a_game(lost: int) -> float:
	return float(lost) / (GAMES_EACH * TfPanel.PLAYERS.size())


## A square on each road cell, as large as the share of enemies that get there, and a sign at each base.
func overlay() -> Node3D:
	var level: TfLevel = _board.level
	var marks: TfMarks = TfMarks.new(level)
	marks.name = "Leaks"
	var shares: Dictionary[int, float] = {}
	var lost_by_base: Dictionary[int, int] = {}
	for road: int in level.roads.size():
		var first: int = _board.road_starts[road]
		for step: int in level.roads[road].size():
			var cell: int = level.roads[road][step]
			shares[cell] = maxf(shares.get(cell, 0.0), arrivals[first + step] / maxf(arrivals[first], 1.0))
		var base: int = level.roads[road][-1]
		lost_by_base[base] = lost_by_base.get(base, 0) + lost_by_road[road]
	for cell: int in shares:
		if shares[cell] > 0.0:
			marks.wash(cell, _colour_of(shares[cell]), 0.2 + 0.55 * sqrt(shares[cell]))
	marks.present()
	var grid: TfGrid = TfGrid.new(level)
	for cell: int in lost_by_base:
		var text: String = "-%.1f" % lives_a_game(lost_by_base[cell])
		marks.add_child(TfRoadSigns.label(text, grid.centre(cell) + Vector3.UP * 1.7, Color.WHITE))
	return marks


## The fewer enemies get to a cell, the deeper they have broken through.
func _colour_of(share: float) -> Color:
	return CALM if share > 0.6 else UNEASY if share > 0.2 else LEAKING


func _watch(moves: Array[Array]) -> void:
	var game: TfGame = TfGame.new(_board)
	var battles: Array[TfBattle] = []
	for move: Array in moves:
		game.follow([move])
		if move[1] == "wave":
			game.battle.records = true
			battles.append(game.battle)
	game.finished_wave()
	for wave: int in battles.size():
		var lost: int = game.losses[wave]
		for event: Dictionary in battles[wave].events:
			if "entered" in event:
				lost -= _count(event["entered"], lost)


## Returns the lives that this enemy took, of the [param most] that there were to take.
func _count(enemy: TfEnemy, most: int) -> int:
	for step: int in range(
		_board.road_starts[enemy.road], mini(enemy.position, enemy.goal) / TfUnits.CELL + 1
	):
		arrivals[step] += 1
	var taken: int = mini(enemy.kind.lives, most) if enemy.position >= enemy.goal else 0
	if taken > 0:
		lost_by_road[enemy.road] += taken
		lost_by_kind[enemy.kind.figures["name"]] = lost_by_kind.get(enemy.kind.figures["name"], 0) + taken
	return taken
