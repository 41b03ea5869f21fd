extends SceneTree
## Has the director write waves for games with different towers, and measures each in the specification.


func _initialize() -> void:
	var request: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))
	var rules: TfRules = TfRules.new()
	var results: Array[Dictionary] = []
	for item: Array in request["cases"]:
		var level: TfLevel = TfLevelFile.parse(request["program"]).level
		var game: TfGame = _armed(level, rules, item[0])
		var director: TfDirector = TfDirector.new(level, rules, 1)
		director.patience = TfBoard.NEVER
		var made: Dictionary = director.next_wave(game, item[1])
		if not made["problem"]:
			level.waves = [made["wave"]]
			made["leaks_at"] = _least_leaking_strength(level, rules, item[0])
		results.append(made)
	print(JSON.stringify(results))
	quit()


func _armed(level: TfLevel, rules: TfRules, towers: int) -> TfGame:
	level.gold = 1000
	var game: TfGame = TfGame.new(TfBoard.new(level, rules))
	for slot: int in towers:
		game.build(slot, "archer")
	game.gold = 0
	return game


func _least_leaking_strength(level: TfLevel, rules: TfRules, towers: int) -> int:
	for strength: int in range(30, 600, 10):
		level.strength = strength
		var game: TfGame = _armed(level, rules, towers)
		game.start_wave()
		if game.finished_wave().lives < level.lives:
			return strength
	return 0
