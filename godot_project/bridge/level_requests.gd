class_name TfLevelRequests
extends RefCounted
## Requests that read and play level programs.

var _rules: TfRules


func _init(rules: TfRules) -> void:
	_rules = rules


func handlers() -> Dictionary[String, Callable]:
	return {
		"inspect": _each.bind(_inspect),
		"playtest": _each.bind(_playtest),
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
		var file: TfLevelFile = TfLevelFile.parse(item["program"], _rules)
		results.append({"problem": file.problem} if file.problem else answer.call(file, item.merged(request)))
	return TfMessage.new({"results": results})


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
	return TfPanel.playtest(TfBoard.new(file.level, _rules), item["seed"], item["games"], item["players"])


func _replay(file: TfLevelFile, item: Dictionary) -> Dictionary:
	var game: TfGame = TfGame.replayed(
		TfBoard.new(file.level, _rules), item["moves"], item.get("stride", TfBoard.NEVER)
	)
	if game == null:
		return {"legal": false, "won": false}
	return {
		"legal": true,
		"won": game.is_won(),
		"lives": game.lives,
		"gold": game.gold,
		"tick": game.tick,
		"hash": game.state_hash(),
	}
