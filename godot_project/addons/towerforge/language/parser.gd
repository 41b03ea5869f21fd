@tool
class_name TfParser
extends RefCounted
## Turns the text of a level program into statements. Letter case, spacing and comments are free.

const WAVE_FORM: String = "wave COUNT ENEMY [health PERCENT] [road ROAD] [gap SECONDS] [delay SECONDS], ..."
const MOST_REMEMBERED: int = 20000
const LONGEST_REMEMBERED: int = 80

## Control and invisible characters, a byte-order mark among them, count as spaces.
static var _word: RegEx = RegEx.create_from_string("(*UCP)[^\\s,\\p{Cc}\\p{Cf}]+")
## Good lines and their statements. Programs share most of their lines, so few are read twice.
## Only the main thread uses it.
static var _remembered: Dictionary[String, Array] = {}

var statements: Array[Array] = []
## The line of each statement, from 1.
var lines: PackedInt32Array = []
## What is wrong with the first bad line, or nothing.
var problem: String = ""


func _init(text: String) -> void:
	if text.length() > TfGrammar.MAX_CHARACTERS:
		problem = "a program has at most %d characters" % TfGrammar.MAX_CHARACTERS
		return
	var number: int = 0
	var known: Dictionary[String, Array] = {}
	if OS.get_thread_caller_id() == OS.get_main_thread_id():
		known = _remembered
	if known.size() > MOST_REMEMBERED:
		known.clear()
	for line: String in text.replace("\r\n", "\n").replace("\r", "\n").split("\n"):
		number += 1
		if line in known:
			statements.append(known[line].duplicate(true))
		else:
			var code: String = line.get_slice("#", 0).to_lower()
			var words: PackedStringArray = _words(code) if code else PackedStringArray()
			if words.is_empty():
				continue
			match words[0]:
				"wave":
					statements.append(_wave(code))
				"towers":
					statements.append(_towers(code))
				_:
					statements.append(_statement(words))
			if not problem and line.length() <= LONGEST_REMEMBERED:
				known[line] = statements[-1].duplicate(true)
		lines.append(number)
		if statements.size() > TfGrammar.MAX_STATEMENTS:
			_fail("a program has at most %d statements" % TfGrammar.MAX_STATEMENTS)
		if problem:
			problem = "line %d: %s" % [number, problem]
			return


func _words(code: String, most: int = 11) -> PackedStringArray:
	var words: PackedStringArray = []
	var found: RegExMatch = _word.search(code)
	# No statement has this many words, and each search costs the length of the line.
	while found != null and words.size() < most:
		words.append(found.get_string())
		found = _word.search(code, found.get_end())
	return words


func _statement(given: PackedStringArray) -> Array:
	var words: PackedStringArray = given
	var keyword: String = words[0]
	if keyword not in TfGrammar.STATEMENTS:
		var hint: String = TfGrammar.suggestion(keyword.left(40), TfGrammar.STATEMENTS.keys())
		return _fail("'%s' is not a statement; %s" % [keyword.left(40), hint])
	if keyword == "size":
		words = _words(" ".join(words).replace("x", " "))
	var names: Array = TfGrammar.STATEMENTS[keyword]
	if words.size() != names.size() + 1:
		return _fail("write this as '%s'" % " ".join([keyword] + names))
	var statement: Array = [keyword]
	for index: int in names.size():
		var word: String = words[index + 1]
		statement.append(_number(word, names[index]) if names[index] in TfGrammar.RANGES else word.left(40))
	return statement


func _wave(code: String) -> Array:
	var statement: Array = ["wave"]
	for part: String in code.substr(code.find("wave") + 4).split(","):
		var words: PackedStringArray = _words(part)
		if words.size() not in [2, 4, 6, 8, 10]:
			return _fail("write this as '%s'" % WAVE_FORM)
		var options: Dictionary = {}
		for index: int in range(2, words.size(), 2):
			var option: String = words[index]
			if option not in ["health", "road", "gap", "delay"] or option in options:
				return _fail("write this as '%s'" % WAVE_FORM)
			if option in ["gap", "delay"]:
				options[option] = _seconds(words[index + 1])
			else:
				options[option] = _number(words[index + 1], "ROAD" if option == "road" else "PERCENT")
		var count: int = _number(words[0], "COUNT")
		statement.append([count, words[1].left(40), options.get("health", 100), options.get("road", 0)])
		if "gap" in options or options.get("delay", 0.0) > 0.0:
			statement[-1].append_array([options.get("gap", -1.0), options.get("delay", 0.0)])
		if statement.size() > TfGrammar.MAX_WAVE_ENEMIES + 1:
			return _fail("a wave has at most %d enemies" % TfGrammar.MAX_WAVE_ENEMIES)
	return statement


func _towers(code: String) -> Array:
	var words: PackedStringArray = _words(code, TfFormat2.MOST_ROWS + 2)
	if words.size() < 2 or words.size() > TfFormat2.MOST_ROWS + 1:
		return _fail("write this as 'towers NAME, NAME ...', with at most %d" % TfFormat2.MOST_ROWS)
	return Array(words).map(func(word: String) -> String: return word.left(40))


func _seconds(word: String) -> float:
	var digits: String = word.trim_suffix("s")
	var value: float = digits.to_float() if digits.length() < 12 and digits.is_valid_float() else -1.0
	if not (value >= 0.0 and value <= TfGrammar.MAX_SECONDS):
		_fail("SECONDS must be a number from 0 to %d, not '%s'" % [TfGrammar.MAX_SECONDS, word.left(40)])
		return 0.0
	return roundf(value * 1000.0) / 1000.0


func _number(word: String, name: String) -> int:
	var bounds: Vector2i = TfGrammar.RANGES[name]
	var digits: String = word.trim_suffix("%") if name == "PERCENT" else word
	var value: int = digits.to_int() if digits.length() < 12 and digits.is_valid_int() else -1
	if value >= bounds.x and value <= bounds.y:
		return value
	if name == "VERSION" and value > bounds.y:
		_fail("level format %d is newer than this Towerforge reads; upgrade Towerforge" % value)
	_fail("%s must be a whole number from %d to %d, not '%s'" % [name, bounds.x, bounds.y, word.left(40)])
	return bounds.x


func _fail(message: String) -> Array:
	if not problem:
		problem = message
	return []
