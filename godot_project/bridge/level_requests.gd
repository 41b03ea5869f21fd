class_name TfLevelRequests
extends RefCounted
## Requests that read and play level programs.

var _rules: TfRules


func _init(rules: TfRules) -> void:
	_rules = rules


func handlers() -> Dictionary[String, Callable]:
	return {
		"inspect": _each.bind(_inspect),
		"playtest": _with_towers.bind(_playtest),
		"rules": _described_rules,
		"replay": _each.bind(_replay),
		"restate": _each.bind(_restate),
		"transcribe": _transcribe,
	}


func _transcribe(request: Dictionary) -> TfMessage:
	var program: String = TfPrinter.text(TfLevelJson.statements(request["level"], _rules))
	var problem: String = TfLevelFile.parse(program, _rules).problem
	# The line numbers are those of a program that nobody has seen.
	var reason: String = problem.substr(problem.find(": ") + 2) if problem.begins_with("line") else problem
	return TfMessage.new({"problem": reason} if problem else {"program": program})


## Answers for each item of the request; one whose program is not a level gets its problem.
func _each(request: Dictionary, answer: Callable) -> TfMessage:
	var results: Array[Dictionary] = []
	for item: Dictionary in request["items"]:
		var file: TfLevelFile = TfPrograms.parse(item["program"], _rules)
		results.append({"problem": file.problem} if file.problem else answer.call(file, item.merged(request)))
	return TfMessage.new({"results": results})


func _with_towers(request: Dictionary, answer: Callable) -> TfMessage:
	return _each(request, answer) if _rules.towers else TfMessage.new({"problem": TfPlaytest.NO_TOWERS})


func _described_rules(_request: Dictionary) -> TfMessage:
	var sayings: Dictionary = {"towers": {}, "enemies": {}}
	for model: TfRules.Model in _rules.models:
		sayings["towers"][model.name] = TfSayings.of_tower(model.figures)
	for kind: TfKind in _rules.kinds:
		sayings["enemies"][kind.figures["name"]] = TfSayings.of_enemy(kind.figures)
	var reply: Dictionary = {
		"rules": TfRestating.in_format_2(_rules), "stated": TfRestating.in_format_2(_rules, true)
	}
	return TfMessage.new(reply.merged({"sayings": sayings, "warnings": TfRestating.warnings(_rules)}))


func _inspect(file: TfLevelFile, _item: Dictionary) -> Dictionary:
	return {
		"level": file.level.to_dictionary(),
		"statements": file.statements,
		"printed": TfPrinter.text(file.statements),
		"dead_lines": file.dead_lines(),
		"cost": TfScenery.cost(file.level),
	}


func _restate(file: TfLevelFile, item: Dictionary) -> Dictionary:
	var given: Array[Array] = TfParser.new(item["statements"]).statements
	var subjects: Array = given.map(_subject)
	var statements: Array[Array] = []
	for statement: Array in file.statements:
		if _subject(statement) in subjects:
			statements.append_array(given)
			given = []
		else:
			statements.append(statement)
	statements.append_array(given)
	return {"program": TfPrinter.text(statements)}


static func _subject(statement: Array) -> Array:
	return statement.slice(0, 2 if statement[0] == "skin" else 1)


func _playtest(file: TfLevelFile, item: Dictionary) -> Dictionary:
	var playtest: TfPlaytest = TfPlaytest.new()
	for option: String in ["panel", "players", "games", "most_games"]:
		playtest.set(
			option, type_convert(item.get(option, playtest.get(option)), typeof(playtest.get(option)))
		)
	return playtest.report(_board(file, item), item["seed"])


func _board(file: TfLevelFile, item: Dictionary) -> TfBoard:
	return TfBoard.new(file.level, TfPrograms.rules_of(item["program"], _rules))


## With a stride it is played by the specification, as the game on screen is.
func _replay(file: TfLevelFile, item: Dictionary) -> Dictionary:
	var board: TfBoard = _board(file, item)
	var game: TfGame = TfGame.new(board) if "stride" in item else TfCore.game(board)
	var stride: int = item.get("stride", TfBoard.NEVER)
	if not game.follow(item["moves"], stride):
		return {"legal": false, "won": false}
	game.finished_wave(stride)
	return {
		"legal": true,
		"won": game.is_won(),
		"lives": game.lives,
		"gold": game.gold,
		"tick": game.tick,
		"hash": game.state_hash(),
	}
