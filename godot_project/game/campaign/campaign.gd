class_name TfCampaign
extends RefCounted
## A folder of levels that are played in order, under its own rules.

var folder: String
var title: String
var rules: TfRules
var entries: Array[TfEntry] = []
var numbers: Dictionary[TfEntry, int] = {}
## 0 where there are no chapters.
var chapters: Dictionary[TfEntry, int] = {}
## More than there are [member entries], while the campaign is unfinished.
var count: int
## Whether its levels were measured by other [member rules] than those in use.
var has_other_rules: bool = false
## Why it cannot be played, or nothing.
var problem: String = ""


## Rules that [constant TfRules.VARIABLE] names come before the campaign's own.
func _init(path: String) -> void:
	var from: String = "" if path.is_absolute_path() else DirAccess.open(".").get_current_dir()
	folder = from.path_join(path).simplify_path()
	title = TfEntry.title_of(folder + ".level")
	var file: TfCampaignFile = TfCampaignFile.new(folder)
	problem = file.problem
	count = file.count
	if not file.rules_path or OS.get_environment(TfRules.VARIABLE):
		rules = TfRules.in_use()
	elif FileAccess.file_exists(file.rules_path):
		rules = TfRules.new(FileAccess.get_file_as_string(file.rules_path))
	else:
		rules = TfRules.new()
		problem = "%s, which holds the campaign's rules, is missing." % file.rules_path.get_file()
	has_other_rules = file.rules not in ["", rules.fingerprint]
	for stated: Dictionary in file.levels:
		if not problem and rules.problems.is_empty():
			_add(stated)


## The lines of towers that [param entry] allows and no level before it does.
func new_towers(entry: TfEntry) -> Array:
	return _first_in(entry, func(level: TfLevel) -> Array: return TfBoard.new(level, rules).lines())


## The enemies that it sends, or that those split into, and no level before it does.
func new_enemies(entry: TfEntry) -> Array:
	return _first_in(entry, _enemies_of)


func _add(stated: Dictionary) -> void:
	var entry: TfEntry = TfEntry.read(folder.path_join(stated["name"] + ".level"), rules)
	problem = entry.problem
	entries.append(entry)
	numbers[entry] = int(stated.get("number", entries.size()))
	chapters[entry] = int(stated.get("chapter", 0))
	if "number" in stated:
		entry.title = "Level %d" % numbers[entry]
	if not has_other_rules:
		entry.difficulty = stated.get("difficulty", TfEntry.UNMEASURED)


## Going by the levels themselves holds where some are missing or were edited.
func _first_in(entry: TfEntry, names_of: Callable) -> Array:
	var names: Array = names_of.call(entry.level)
	for earlier: TfEntry in entries.slice(0, entries.find(entry)):
		if names.is_empty():
			break
		for known: String in names_of.call(earlier.level):
			names.erase(known)
	return names


func _enemies_of(level: TfLevel) -> Array:
	var met: Dictionary[String, bool] = {}
	for wave: Array in level.waves:
		for group: Dictionary in wave:
			var enemy: Variant = group["enemy"]
			while enemy and enemy not in met:
				met[enemy] = true
				var figures: Dictionary = rules.kinds[rules.enemy_names.find(enemy)].figures
				enemy = figures["splits_into"] if figures["split_count"] > 0 else ""
	return met.keys()
