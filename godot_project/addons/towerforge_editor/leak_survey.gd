@tool
class_name TfLeakSurvey
extends RefCounted
## The panel's report on a level, with where its games went wrong: how far enemies got, and who leaked.

## Ticks between looks at the enemies. The fastest built-in one then moves about half a cell.
const STRIDE: int = 2
const CALM: Color = Color(0.15, 0.45, 1.0, 0.8)
const UNEASY: Color = Color(1.0, 0.8, 0.1, 0.8)
const LEAKING: Color = Color(1.0, 0.15, 0.1, 0.85)

## As [method TfPanel.playtest] gives it.
var report: Dictionary
## For each step of the route, how many enemies got that far in all the games.
var arrivals: PackedInt32Array = []
## Lives lost in all the games, by road and by kind of enemy.
var lost_by_road: PackedInt32Array = []
var lost_by_kind: Dictionary[String, int] = {}

var _board: TfBoard


## Plays the panel's games. It touches no node, so it may run on a worker thread.
func _init(board: TfBoard) -> void:
	_board = board
	report = TfPanel.playtest(board)
	arrivals.resize(board.route.size())
	lost_by_road.resize(board.level.roads.size())
	var appraisal: TfAppraisal = TfAppraisal.new(board)
	var players: Array[Array] = TfPanel.PLAYERS.values()
	for index: int in TfPanel.FULL_GAMES:
		var habits: TfPlayer.Habits = TfPlayer.Habits.new(players[index % players.size()])
		_watch(TfPlayer.new(appraisal, habits, TfDice.new(0, index)).play().replay)


func lives_a_game(lost: int) -> float:
	return float(lost) / TfPanel.FULL_GAMES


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
	for move: Array in moves:
		game.make(move)
		if game.battle != null:
			_watch_wave(game)


func _watch_wave(game: TfGame) -> void:
	var battle: TfBattle = game.battle
	var roster: TfBoard.Roster = battle.roster
	var farthest: PackedInt64Array = roster.starts.duplicate()
	while game.battle != null:
		var walking: PackedInt32Array = battle.alive.duplicate()
		var first_new: int = battle.spawned
		var lives: int = game.lives
		game.advance(STRIDE)
		for enemy: int in battle.alive:
			farthest[enemy] = mini(battle.position_of(enemy), roster.goals[enemy])
		if game.lives == lives:
			continue
		var lost: int = lives - game.lives
		for enemy: int in Array(walking) + range(first_new, battle.spawned):
			if battle.healths[enemy] > 0 and enemy not in battle.alive:
				farthest[enemy] = roster.goals[enemy]
				lost -= _count_leak(roster, enemy, lost)
	for enemy: int in battle.spawned:
		for step: int in range(roster.starts[enemy] / TfBoard.STEP, farthest[enemy] / TfBoard.STEP + 1):
			arrivals[step] += 1


## Returns the lives that this leak took, of the [param most] that there were to take.
func _count_leak(roster: TfBoard.Roster, enemy: int, most: int) -> int:
	var kind: Dictionary = _board.rules.enemies[roster.kinds[enemy]]
	var taken: int = mini(kind["lives"], most)
	lost_by_road[_board.road_starts.find(roster.starts[enemy] / TfBoard.STEP)] += taken
	lost_by_kind[kind["name"]] = lost_by_kind.get(kind["name"], 0) + taken
	return taken
