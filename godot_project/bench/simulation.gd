extends SceneTree
## Times panel games, and prints the seconds and each game's final hash as a line of JSON.
##
## Its argument is a JSON file: the [code]rules[/code], the [code]programs[/code], the [code]games[/code] on
## each, and how many games advance by one tick in each engine frame ([code]per_frame[/code]). With 0 the core
## plays them, in so many [code]threads[/code].


class Table:
	var index: int
	var player: TfPlayer
	var game: TfGame


var _rules: TfRules
var _levels: Array[TfLevel] = []
var _games: int
var _per_frame: int
var _threads: int
var _appraisal: TfAppraisal
var _tables: Array[Table] = []
var _seated: int = 0
var _finished: Array[TfGame] = []
## For each level, its games' last states.
var _states: Array[Array] = []
var _start: int = 0


func _initialize() -> void:
	var order: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))
	_rules = TfRules.named(order["rules"])
	_threads = order["threads"]
	for program: String in order["programs"]:
		_levels.append(TfLevelFile.parse(program, _rules).level)
	_games = order["games"]
	_per_frame = order["per_frame"]
	_finished.resize(_levels.size() * _games)


func _physics_process(_delta: float) -> bool:
	if _start == 0:
		_start = Time.get_ticks_usec()
	if _per_frame == 0:
		_states.assign(_levels.map(func(_level: TfLevel) -> Array: return []))
		if _threads == 1:
			range(_levels.size()).map(_play)
		else:
			var task: int = WorkerThreadPool.add_group_task(_play, _levels.size(), _threads, true)
			WorkerThreadPool.wait_for_group_task_completion(task)
	elif _tick():
		return false
	var seconds: float = (Time.get_ticks_usec() - _start) / 1e6
	for level: int in _states.size():
		var board: TfBoard = TfBoard.new(_levels[level], _rules)
		for game: int in _games:
			_finished[level * _games + game] = TfCoreGame.restored(board, _states[level][game])
	var hashes: Array = _finished.map(func(game: TfGame) -> String: return game.state_hash())
	print(JSON.stringify({"seconds": seconds, "hashes": hashes, "frames": Engine.get_physics_frames()}))
	return true


func _play(level: int) -> void:
	var board: TfBoard = TfBoard.new(_levels[level], _rules)
	_states[level].append_array(TfPanel.final_states(board, 0, range(_games), TfPanel.PLAYERS.keys()))


## Advances the game at each table by one tick. Returns whether any game is still to finish.
func _tick() -> bool:
	while _tables.size() < _per_frame and _seated < _finished.size():
		var table: Table = Table.new()
		table.index = _seated
		table.player = _player(_seated)
		table.game = TfGame.new(_appraisal.board)
		_tables.append(table)
		_seated += 1
	for seat: int in range(_tables.size() - 1, -1, -1):
		var game: TfGame = _tables[seat].game
		if game.battle == null:
			_tables[seat].player.shop(game)
			game.start_wave()
		game.advance(1)
		if game.battle == null and game.is_over():
			_finished[_tables[seat].index] = game
			_tables.remove_at(seat)
	return _seated < _finished.size() or not _tables.is_empty()


func _player(index: int) -> TfPlayer:
	if index % _games == 0:
		_appraisal = TfAppraisal.new(TfBoard.new(_levels[index / _games], _rules))
	var figures: Array = TfPanel.PLAYERS.values()[index % _games % TfPanel.PLAYERS.size()]
	return TfPlayer.new(_appraisal, TfPlayer.Habits.new(figures), TfDice.new(0, index % _games))
