class_name TfEntry
extends RefCounted
## A level in the list: its name, its text, and the panel's report once there is one.

const SHIPPED: String = "res://levels"
const SAVED: String = "user://levels"
const UNMEASURED: float = -1.0

var title: String
## The program's opening comment.
var blurb: String = ""
var program: String
## Empty until the level is saved.
var path: String = ""
## Null if there is a [member problem].
var level: TfLevel
var problem: String = ""
## A campaign states it; otherwise it comes with the playtest.
var difficulty: float = UNMEASURED
var playtest: Dictionary = {}:
	set(report):
		playtest = report
		if difficulty == UNMEASURED:
			difficulty = report.get("difficulty", UNMEASURED)


func _init(named: String, text: String, rules: TfRules) -> void:
	title = named
	program = text
	var file: TfLevelFile = TfLevelFile.parse(text, rules)
	level = file.level
	problem = file.problem
	if text.begins_with("#"):
		blurb = text.get_slice("\n", 0).lstrip("#").strip_edges().left(160)


static func read(file_path: String, rules: TfRules) -> TfEntry:
	var file: FileAccess = FileAccess.open(file_path, FileAccess.READ)
	var fits: bool = file != null and file.get_length() <= TfGrammar.MAX_CHARACTERS
	var entry: TfEntry = TfEntry.new(title_of(file_path), file.get_as_text() if fits else "", rules)
	entry.path = file_path
	if not fits:
		entry.problem = "it is too large to be a level" if file != null else "it cannot be read"
	if entry.problem:
		entry.problem = "%s: %s" % [file_path.get_file(), entry.problem]
	return entry


## The playable levels of a folder, in the order of their files' names.
static func list(folder: String, rules: TfRules) -> Array[TfEntry]:
	var entries: Array[TfEntry] = []
	if DirAccess.dir_exists_absolute(folder):
		for file: String in DirAccess.get_files_at(folder):
			if file.get_extension() == "level":
				entries.append(read(folder.path_join(file), rules))
	return entries.filter(func(entry: TfEntry) -> bool: return entry.level != null)


## A file's name as words. A number before it only sets its place in the list.
static func title_of(file_path: String) -> String:
	var stem: String = file_path.get_file().get_basename()
	var words: String = stem.substr(stem.find("_") + 1) if stem.get_slice("_", 0).is_valid_int() else stem
	return words.replace("-", " ").capitalize()


## Names the level's text in the player's records.
func digest() -> String:
	return program.replace("\r", "").sha256_text().left(16)


## Returns what went wrong, or nothing.
func save(file_path: String) -> String:
	var file: FileAccess = FileAccess.open(file_path, FileAccess.WRITE)
	if file == null or not file.store_string(program):
		return "%s cannot be written; choose another folder." % file_path.get_file()
	file.close()
	path = file_path
	title = title_of(file_path)
	return ""
