@tool
class_name TfProgramText
extends RefCounted
## Changes statements in a program's text. Other lines, and every comment, stay as they were typed.

var statements: Array[Array]

## Each with its own line ending, if it has one.
var _lines: PackedStringArray = []
var _numbers: PackedInt32Array
var _ending: String


func _init(text: String) -> void:
	var parser: TfParser = TfParser.new(text)
	statements = parser.statements
	_numbers = parser.lines
	_ending = "\r\n" if "\r\n" in text else "\n"
	for line: RegExMatch in RegEx.create_from_string("[^\\r\\n]*(?:\\r\\n|\\r|\\n)|[^\\r\\n]+").search_all(
		text
	):
		_lines.append(line.get_string())


## The indices of the statements with one of these keywords.
func find(keywords: Array) -> Array[int]:
	var found: Array[int] = []
	for index: int in statements.size():
		if statements[index][0] in keywords:
			found.append(index)
	return found


func at(indices: Array[int]) -> Array:
	return indices.map(func(index: int) -> Array: return statements[index].duplicate(true))


## The text with [param wanted] in place of the statements at [param indices], changing as few lines
## as it can. If there are no such statements, the new ones follow statement [param after].
func replaced(indices: Array[int], wanted: Array, after: int = -1) -> String:
	var present: Array = at(indices)
	var shorter: int = mini(present.size(), wanted.size())
	var head: int = 0
	while head < shorter and present[head] == wanted[head]:
		head += 1
	var tail: int = 0
	while head + tail < shorter and present[-1 - tail] == wanted[-1 - tail]:
		tail += 1
	var lines: PackedStringArray = _lines.duplicate()
	var paired: int = shorter - tail
	for place: int in range(head, present.size() - tail):
		var line: int = _numbers[indices[place]] - 1
		if place >= paired:
			lines[line] = _without_statement(lines[line])
		elif present[place] != wanted[place]:
			lines[line] = _with_statement(lines[line], wanted[place])
	var added: Array = wanted.slice(paired, wanted.size() - tail)
	if not added.is_empty():
		var anchor: int = indices[maxi(paired - 1, 0)] if not indices.is_empty() else after
		var line: int = _numbers[anchor] - 1
		var fresh: String = _ending.join(added.map(TfPrinter.line)) + _ending
		if paired == 0 and not indices.is_empty():
			lines[line] = fresh + lines[line]
		else:
			lines[line] += fresh if lines[line].right(1) in "\r\n" else _ending + fresh
	return "".join(lines)


## The text with the lines of [param source] that have these keywords, and the comments just above them,
## in the place of its own. Where it has none, it stays as it is.
func spliced(keywords: Array, source: TfProgramText) -> String:
	var theirs: String = ""
	for index: int in source.find(keywords):
		var first: int = source._numbers[index] - 1
		while index > 0 and source._lines[first - 1].strip_edges().begins_with("#"):
			first -= 1
		for line: String in source._lines.slice(first, source._numbers[index]):
			theirs += line.rstrip("\r\n") + _ending
	var lines: PackedStringArray = _lines.duplicate()
	for index: int in find(keywords):
		lines[_numbers[index] - 1] = theirs
		theirs = ""
	return "".join(lines)


func _with_statement(line: String, statement: Array) -> String:
	var code: String = line.get_slice("#", 0)
	var indent: String = code.left(code.length() - code.strip_edges(true, false).length())
	var rest: String = line.substr(code.strip_edges(false, true).length())
	return indent + TfPrinter.line(statement).strip_edges() + rest


func _without_statement(line: String) -> String:
	return line.substr(line.find("#")) if "#" in line else ""
