extends SceneTree
## A person builds and starts a wave, then the defender takes over. Prints what it did.


func _initialize() -> void:
	var program: String = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))
	var rules: TfRules = TfRules.new()
	var game: TfGame = TfGame.new(TfBoard.new(TfLevelFile.parse(program, rules).level, rules))
	var defender: TfDefender = TfDefender.new(rules)
	game.build(0, "cannon")
	game.start_wave()
	game.advance(30)
	game.build(1, "basic")
	var result: Dictionary = {"during_a_wave": defender.decide(game), "all_legal": true}
	game.advance()
	while not game.is_over() and result["all_legal"]:
		result["all_legal"] = game.make(defender.decide(game))
		game.advance()
	var missing: TfDefender = TfDefender.new(rules, "res://none.onnx")
	result["missing"] = [missing.problem, missing.decide(TfGame.new(game.board))]
	print(JSON.stringify(result.merged({"won": game.is_won(), "afterwards": defender.decide(game)})))
	quit()
