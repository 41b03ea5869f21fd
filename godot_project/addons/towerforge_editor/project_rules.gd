@tool
class_name TfProjectRules
extends RefCounted
## The rules that [method TfRules.in_use] gives, read again only when their file has changed.

static var _rules: TfRules
static var _path: String = ""
static var _text: String = ""


## The same object, for as long as the file holds the same text.
static func current() -> TfRules:
	var path: String = TfRules.path_in_use()
	var text: String = FileAccess.get_file_as_string(path)
	if _rules == null or path != _path or text != _text:
		_rules = TfRules.new(text)
		_path = path
		_text = text
	return _rules


## Where the [method current] rules come from, in words.
static func source() -> String:
	if _path == TfRules.BUILT_IN:
		return "built in"
	return "from the command line" if _path == OS.get_environment(TfRules.VARIABLE) else "from " + TfRules.OWN


## What is wrong with the [method current] rules, or nothing.
static func problem() -> String:
	var problems: String = "; ".join(current().problems)
	return "The rules %s are not valid: %s" % [source(), problems] if problems else ""
