class_name TfCampaignFile
extends RefCounted
## What a folder's [code]campaign.json[/code] says. Without one, its levels in the order of their names.

const NAME: String = "campaign.json"
const FORMAT: int = 1
const MOST_BYTES: int = 1 << 24

var problem: String = ""
## Each has a [code]name[/code], and may have a [code]number[/code], a [code]chapter[/code] and a
## [code]difficulty[/code].
var levels: Array[Dictionary] = []
## How many levels the campaign has when all are made.
var count: int = 0
## The hash of the rules that the levels were measured by, and their file. Either may be empty.
var rules: String = ""
var rules_path: String = ""


func _init(folder: String) -> void:
	if FileAccess.file_exists(folder.path_join(NAME)):
		var fault: String = _read(folder)
		problem = "%s: %s" % [NAME, fault] if fault else ""
	elif DirAccess.dir_exists_absolute(folder):
		var files: Array = Array(DirAccess.get_files_at(folder))
		files.sort_custom(func(one: String, other: String) -> bool: return one.naturalnocasecmp_to(other) < 0)
		for file: String in files:
			if file.get_extension() == "level":
				levels.append({"name": file.get_basename()})
	if not problem and levels.is_empty():
		problem = "%s has no levels." % folder
	count = maxi(count, levels.size())


func _read(folder: String) -> String:
	var file: FileAccess = FileAccess.open(folder.path_join(NAME), FileAccess.READ)
	if file == null or file.get_length() > MOST_BYTES:
		return "it cannot be read" if file == null else "it is too large"
	var json: JSON = JSON.new()
	if json.parse(file.get_as_text()) != OK:
		return "line %d: not JSON" % (json.get_error_line() + 1)
	var stated: Dictionary = json.data if json.data is Dictionary else {}
	if not is_same(stated.get("format"), float(FORMAT)) or stated.get("levels") is not Array:
		return "it is not a campaign of format %d" % FORMAT
	for level: Variant in stated["levels"]:
		if level is not Dictionary or not _is_file_name(level.get("name")):
			return "entry %d of its levels needs the name of a level in this folder" % (levels.size() + 1)
		levels.append({"name": level["name"]})
		for key: String in ["number", "chapter", "difficulty"]:
			if level.get(key) is float:
				levels[-1][key] = level[key]
	count = int(stated["count"]) if stated.get("count") is float else 0
	rules = stated["rules"] if stated.get("rules") is String else ""
	rules_path = folder.path_join(stated["rules_file"]) if _is_file_name(stated.get("rules_file")) else ""
	return ""


func _is_file_name(value: Variant) -> bool:
	return value is String and value != "" and value == value.get_file()
