extends SceneTree
## A benchmark of the director, which prints one JSON object. It takes a rules file in JSON, and levels.
##
## The shipped defender plays each level's map against pressures that rise from 0.4 to 1.

const WAVES: int = 13


func _initialize() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	var rules: TfRules = TfRules.new(FileAccess.get_file_as_string(arguments[0]))
	var times: Array[float] = []
	var near: int = 0
	for path: String in arguments.slice(1):
		var level: TfLevel = TfLevelFile.parse(FileAccess.get_file_as_string(path), rules).level
		var director: TfDirector = TfDirector.new(level, rules, 1)
		level.waves = []
		var game: TfGame = null
		for wave: int in WAVES:
			var asked: float = 0.4 + 0.05 * wave
			level.waves.append([{"enemy": rules.enemy_names[0], "count": 1, "health": 100, "road": 0}])
			game = _played_up_to(level, rules, wave)
			if game.is_over():
				break
			var started: int = Time.get_ticks_usec()
			var next: Dictionary = director.next_wave(game, asked)
			times.append((Time.get_ticks_usec() - started) / 1000.0)
			near += int(absf(next["pressure"] / asked - 1) <= 0.15)
			level.waves[-1] = next["wave"]
	times.sort()
	var figures: Dictionary = {"waves": times.size(), "within 15%": float(near) / times.size()}
	print(JSON.stringify(figures.merged({"median ms": times[times.size() / 2], "longest ms": times[-1]})))
	quit()


func _played_up_to(level: TfLevel, rules: TfRules, wave: int) -> TfGame:
	var board: TfBoard = TfBoard.new(level, rules)
	var game: TfGame = TfCore.game(board)
	var defender: TfDefender = TfDefender.new(rules)
	while game.wave < wave and not game.is_over():
		game.make(defender.decide(game))
		game = game.finished_wave() if game.battle != null else game
	return game
