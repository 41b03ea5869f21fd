@tool
class_name TfJsonText
extends RefCounted
## What is wrong with JSON that a person typed.


## The line and the cause, for [param text] that [param json] failed to parse.
static func fault(text: String, json: JSON) -> String:
	if text.strip_edges().is_empty():
		return "the file is empty"
	var number: int = json.get_error_line()
	var line: String = text.get_slice("\n", number)
	var outside_quotes: String = RegEx.create_from_string('"(\\\\.|[^"\\\\])*"').sub(line, "", true)
	var has_comment: bool = "//" in outside_quotes or "/*" in outside_quotes or "#" in outside_quotes
	var cause: String = "JSON has no comments; remove it" if has_comment else json.get_error_message()
	return "line %d: not JSON (%s)" % [number + 1, cause]


## Advice if [param data] has its format as text, and else nothing.
static func quoted_format(data: Variant) -> String:
	var format: Variant = data.get("format") if data is Dictionary else null
	if format is String and format.strip_edges().is_valid_int():
		return 'write the number without quotes, as "format": %d' % format.to_int()
	return ""
