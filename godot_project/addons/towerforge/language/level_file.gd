@tool
class_name TfLevelFile
extends RefCounted
## A level program read from text: its statements and its level, or the first problem in it.

## Null if there is a [member problem].
var level: TfLevel
var statements: Array[Array] = []
var problem: String = ""

var _rules: TfRules
var _lines: PackedInt32Array
var _idle: PackedInt32Array


static func parse(text: String, rules: TfRules = TfRules.new()) -> TfLevelFile:
	var file: TfLevelFile = TfLevelFile.new()
	var parser: TfParser = TfParser.new(text)
	file.problem = parser.problem
	if file.problem:
		return file
	var interpreter: TfInterpreter = TfInterpreter.new(rules)
	for index: int in parser.statements.size():
		var refusal: String = interpreter.apply(parser.statements[index])
		if refusal:
			file.problem = "line %d: %s" % [parser.lines[index], refusal]
			return file
	file.problem = interpreter.missing()
	if not file.problem:
		file.level = interpreter.level
		file.statements = interpreter.statements
		file._rules = rules
		file._lines = parser.lines
		file._idle = interpreter.idle
	return file


## The lines that do nothing: scenery or heights that change no cell, slots from which no tower
## reaches a road, resources with no slot beside them, and skins that nothing wears.
func dead_lines() -> PackedInt32Array:
	var board: TfBoard = TfBoard.new(level, _rules)
	var models: Array = range(_rules.models.size()).filter(
		func(model: int) -> bool: return board.allows(_rules.models[model].tower)
	)
	models.sort_custom(func(one: int, other: int) -> bool: return board.far(0, one) > board.far(0, other))
	var dead: PackedInt32Array = []
	var slot: int = 0
	var resource: int = 0
	for index: int in statements.size():
		var is_dead: bool = index in _idle
		if statements[index][0] == "slot":
			is_dead = models.size() > 0 and not models.any(_is_of_use.bind(board, slot))
			slot += 1
		elif statements[index][0] == "resource":
			is_dead = board.miners[resource].is_empty()
			resource += 1
		elif statements[index][0] == "skin":
			is_dead = not level.shows(statements[index][1])
		if is_dead:
			dead.append(_lines[index])
	return dead


func _is_of_use(model: int, board: TfBoard, slot: int) -> bool:
	var arms: TfArms = _rules.models[model].arms
	return arms.income + arms.boost_damage + arms.boost_rate > 0 or board.cover(slot, model) > 0
