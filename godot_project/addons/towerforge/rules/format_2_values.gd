@tool
class_name TfFormat2Values
extends RefCounted
## Reads tables of rules format 2 one value at a time, by the keys' types.

## Spreadsheets save their truth values in the user's language.
const YES: Array[String] = ["yes", "y", "x", "1", "true", "wahr", "vrai", "verdadero", "vero", "waar"]
const NO: Array[String] = ["no", "n", "0", "false", "falsch", "faux", "falso", "onwaar"]
## Anything may be written under a key that has one of these words.
const NOTES: Array[String] = ["note", "notes", "comment", "comments", "description", "remark", "remarks"]

var problems: PackedStringArray = []


## The checked values that [param table] states. [param place] gives the words for where a key stands.
func read(table: Variant, keys: Dictionary, place: Callable) -> Dictionary:
	var stated: Dictionary = {}
	if table is not Dictionary:
		complain(place.call(""), "it must be a table of keys and values")
		return stated
	var flat: Dictionary = _flat(table)
	for written: String in flat:
		if problems.size() > 10 * TfRules.MOST_PROBLEMS:
			break
		var key: String = TfFormat2.word_for(written)
		var value: Variant = flat[written]
		if (
			value == null
			or (value is String and not value.strip_edges())
			or Array(key.split("_")).any(NOTES.has)
		):
			continue
		if "takes" in keys and key.begins_with("takes."):
			stated.get_or_add("takes", {})[key.substr(6)] = _number(value, keys["takes"], place.call(key))
		elif key not in keys or key == "takes":
			var known: Array = keys.keys().map(
				func(one: String) -> String: return one.replace("takes", "takes.TYPE")
			)
			complain(place.call(key), unknown("key", key, known))
		elif key in stated:
			complain(place.call(key), "it is stated twice; keep one")
		else:
			stated[key] = _value(value, keys[key], place.call(key))
			if key == "name":
				stated["title"] = _text(value).strip_edges()
	for key: String in keys:
		if keys[key][1] == null and key not in stated:
			complain(place.call(key), "it must be given")
	return stated


func complain(place: String, problem: String) -> void:
	problems.append("%s: %s" % [place, problem])


static func unknown(thing: String, word: String, known: Array) -> String:
	var close: String = nearest(word, known)
	var hint: String = "did you mean '%s'?" % close if close else TfGrammar.suggestion(word.left(40), known)
	return "there is no %s '%s'; %s" % [thing, word.left(40), hint]


## The one of [param known] that a slip or two of the fingers turn into [param word], or nothing.
static func nearest(word: String, known: Array) -> String:
	var best: String = ""
	var least: int = 3 if word.length() > 3 else 2
	for choice: String in known:
		if absi(choice.length() - word.length()) < least and _edit_distance(word, choice) < least:
			least = _edit_distance(word, choice)
			best = choice
	return best


static func _edit_distance(first: String, second: String) -> int:
	var above: Array = range(second.length() + 1)
	for at: int in first.length():
		var row: Array = [at + 1]
		for other: int in second.length():
			row.append(
				mini(mini(row[other], above[other + 1]) + 1, above[other] + int(first[at] != second[other]))
			)
		above = row
	return above[-1]


## TOML makes a table of [code]takes.magic[/code], which a spreadsheet has as one column.
func _flat(table: Dictionary) -> Dictionary:
	var flat: Dictionary = {}
	for key: String in table:
		if key.to_lower() == "takes" and table[key] is Dictionary:
			for type: String in table[key]:
				flat["takes." + type] = table[key][type]
		else:
			flat[key] = table[key]
	return flat


func _value(value: Variant, key: Array, place: String) -> Variant:
	var result: Variant = key[1]
	match key[0]:
		TfFormat2.Type.NAME:
			result = _name(value, place)
		TfFormat2.Type.WHOLE, TfFormat2.Type.NUMBER:
			result = _number(value, key, place)
		TfFormat2.Type.RANGE:
			result = _range(value, key, place)
		TfFormat2.Type.FLAG:
			result = _text(value).strip_edges().to_lower() in YES
			if not result and _text(value).strip_edges().to_lower() not in NO:
				complain(place, "it must be yes or no, not '%s'" % _text(value).left(40))
		TfFormat2.Type.CHOICE:
			result = _choice(value, place, key[2])
		TfFormat2.Type.CHOICES:
			var words: Array = (
				value if value is Array else Array(_text(value).replace(",", " ").split(" ", false))
			)
			var chosen: Array = words.map(_choice.bind(place, key[2]))
			result = key[2].filter(func(word: String) -> bool: return word in chosen)
		TfFormat2.Type.NAMES:
			result = (value if value is Array else [value]).map(_name.bind(place))
	return result


func _text(value: Variant) -> String:
	return str(int(value)) if value is float and value == floorf(value) else str(value)


func _name(value: Variant, place: String) -> String:
	var word: String = TfFormat2.word_for(_text(value))
	if value is Array or value is Dictionary or not word or word.length() > TfFormat2.LONGEST_NAME:
		complain(place, "it must be a name of 1 to %d characters" % TfFormat2.LONGEST_NAME)
	return word


func _choice(value: Variant, place: String, choices: Array) -> String:
	var word: String = TfFormat2.word_for(_text(value))
	if word not in choices:
		complain(place, unknown("choice", word, choices))
	return word


func _number(value: Variant, key: Array, place: String) -> Variant:
	var whole: bool = key[0] == TfFormat2.Type.WHOLE
	var fits: bool = (value is float or value is int) and value >= key[2] and value <= key[3]
	if fits and (not whole or value == floorf(value)):
		return type_convert(value, TYPE_INT if whole else TYPE_FLOAT)
	var facts: Array = ["whole " if whole else "", key[2], key[3], _text(value).left(40)]
	complain(place, "it must be a %snumber from %s to %s, not '%s'" % facts)
	return key[2]


func _range(value: Variant, key: Array, place: String) -> Array:
	var ends: Array = (value if value is Array else [value, value]).map(_number.bind(key, place))
	if ends.size() != 2 or ends[0] > ends[1]:
		complain(place, "it must be one number, or the least and the most")
	return ends
