extends SceneTree
## Plays stored games with a core that runs as another program, which may be another platform's.


class Relay:
	var pipe: FileAccess
	var requests: int = 0

	func ask(words: PackedInt64Array) -> PackedInt64Array:
		requests += 1
		pipe.store_line("%d %s" % [words.size(), " ".join(Array(words).map(str))])
		return PackedInt64Array(
			Array(pipe.get_line().strip_edges().split(" ", false)).map(type_convert.bind(TYPE_INT))
		)


func _initialize() -> void:
	var request: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))
	var started: Dictionary = OS.execute_with_pipe(request["command"][0], request["command"].slice(1))
	var relay: Relay = Relay.new()
	relay.pipe = started["stdio"]
	var results: Array = request["games"].map(_played.bind(relay))
	relay.pipe.store_line("0")
	print(JSON.stringify({"games": results, "requests": relay.requests}))
	quit()


func _played(stored: Dictionary, relay: Relay) -> Dictionary:
	var rules: TfRules = TfRules.new(FileAccess.get_file_as_string(stored["rules"]))
	var level: TfLevel = TfLevelFile.parse(stored["program"], rules).level
	var board: TfBoard = TfBoard.new(level, rules)
	board.core = TfCore.new()
	board.core.set("_native", relay)
	board.core.ask(TfCore.Request.LOAD, PackedInt64Array([0]) + TfCoreWords.of_board(board))
	var hashes: Dictionary = {}
	for cut: String in stored["states"]:
		var game: TfGame = TfCoreGame.new(board)
		game.follow(stored["moves"].slice(0, int(cut)), TfBoard.NEVER)
		hashes[cut] = game.finished_wave().state_hash()
	var reports: Array = [board, TfBoard.new(level, rules)].map(
		func(one: TfBoard) -> Dictionary: return TfPlaytest.new().report(one, 1)
	)
	return {"hashes": hashes, "panel_2_agrees": reports[0] == reports[1]}
