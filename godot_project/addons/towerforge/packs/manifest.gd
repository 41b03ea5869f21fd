@tool
class_name TfManifest
extends RefCounted
## A pack's pack.json, and the readers of its values. Each notes what is wrong and carries on.
##
## Letter case is free, in keys, words and the names of files.

const NAME: String = "pack.json"
const MAX_BYTES: int = 1 << 18
const MAX_DEPTH: int = 9
const MAX_FOLDERS: int = 512
const MAX_PROBLEMS: int = 12
## How many other models are opened in search of one to suggest.
const SUGGESTIONS: int = 3

static var _word: RegEx = RegEx.create_from_string("^[a-z][a-z0-9_-]{0,39}$")

var problems: PackedStringArray = []
var path: String
var data: Variant

var _folder: String
## The models' paths from the folder, by those paths in lower case.
var _files: Dictionary[String, String] = {}
var _folders_seen: int = 0
var _models: Dictionary[String, TfModel] = {}
var _adjustments: Dictionary[String, Dictionary] = {}


func _init(folder: String) -> void:
	var is_manifest: bool = folder.get_file().to_lower() == NAME
	_folder = folder.get_base_dir() if is_manifest else folder
	path = _folder.path_join(NAME)
	if not DirAccess.dir_exists_absolute(_folder):
		problems.append("%s: there is no such folder; a pack is a folder with a %s" % [_folder, NAME])
		return
	_list_files("", 1)
	var file: FileAccess = FileAccess.open(path, FileAccess.READ)
	var json: JSON = JSON.new()
	if file == null:
		fail("", 'it cannot be read; the least that it holds is {"format": 1, "theme": "NAME"}')
	elif file.get_length() > MAX_BYTES:
		fail("", "larger than the limit of %d KB" % (MAX_BYTES >> 10))
	elif file.get_buffer(file.get_length()).has(0):
		fail("", "not UTF-8 text; save it as UTF-8")
	elif json.parse(FileAccess.get_file_as_string(path)) != OK:
		fail("", TfJsonText.fault(FileAccess.get_file_as_string(path), json))
	elif TfJsonText.quoted_format(json.data):
		fail("format", TfJsonText.quoted_format(json.data))
	data = json.data


func fail(place: String, complaint: String) -> void:
	var sentence: String = ": ".join([path, place, complaint] if place else [path, complaint])
	if problems.size() < MAX_PROBLEMS and sentence not in problems:
		problems.append(sentence)


## Every model in the folder, by its path from there.
func model_files() -> Array:
	return _files.values()


func used_files() -> PackedStringArray:
	var used: Array = [path.get_file()] + _models.keys()
	for opened: TfModel in _models.values():
		for file: String in opened.side_files:
			if file not in used:
				used.append(file)
	return used


## An object, less the keys that are not among [param keys]. With none, any key will do.
func table(value: Variant, place: String, keys: Array = []) -> Dictionary:
	var result: Dictionary = {}
	if value is not Dictionary:
		fail(place, "give an object, as in {...}")
		return result
	for key: String in value:
		var plain: String = key.strip_edges().to_lower()
		if plain in result:
			fail(place, "'%s' is given twice; keep one" % plain.left(60))
		elif keys.is_empty() or plain in keys:
			result[plain] = value[key]
		else:
			_unknown(place, "key", key, keys)
	return result


## One item may be written without its brackets.
func list(value: Variant, place: String, least: int, most: int) -> Array:
	var items: Array = value if value is Array else [value]
	if value != null and items.size() >= least and items.size() <= most:
		return items
	fail(place, "give a list of %d to %d items" % [least, most])
	return []


func word(value: Variant, place: String, choices: Array = []) -> String:
	var plain: String = value.strip_edges().to_lower() if value is String else ""
	if plain in choices or (choices.is_empty() and _word.search(plain)):
		return plain
	if choices.is_empty():
		fail(place, "give one word of up to 40 letters, digits, - and _, that starts with a letter")
	elif plain:
		_unknown(place, "choice", value, choices)
	else:
		fail(place, "give one of " + ", ".join(choices))
	return ""


func number(value: Variant, place: String, least: float, most: float) -> float:
	if (value is float or value is int) and value >= least and value <= most:
		return value
	fail(place, "give a number from %s to %s, not %s" % [least, most, JSON.stringify(value).left(40)])
	return least


func colours(value: Variant, place: String) -> PackedColorArray:
	var result: PackedColorArray = []
	for code: Variant in list(value, place, 1, 16):
		if code is String and Color.html_is_valid(code.strip_edges()):
			result.append(Color(Color.html(code.strip_edges()), 1.0))
		else:
			fail(place, 'give a colour such as "#62a83f", not %s' % JSON.stringify(code).left(40))
	return result


## Takes the [code]turn[/code] and [code]scale[/code] of models that are not yet opened.
func adjust_models(value: Variant) -> void:
	var entries: Dictionary = table(value, "models")
	for title: String in entries:
		var place: String = "models." + title.left(60)
		var given: Dictionary = table(entries[title], place, ["turn", "scale"])
		_adjustments[_file_named(title, "models", [])] = {
			"turn": number(given.get("turn", 0), place + ".turn", -360, 360),
			"scale": number(given.get("scale", 1), place + ".scale", 0.1, 3),
		}


## The model in a file of the folder, or null. [param others] are names that would also have done.
func model(value: Variant, place: String, others: Array = []) -> TfModel:
	var file: String = _file_named(value, place, others)
	if file.is_empty() or problems.size() >= MAX_PROBLEMS:
		return null
	if file not in _models:
		var given: Dictionary = _adjustments.get(file, {})
		_models[file] = TfModel.new(
			_folder.path_join(file), given.get("turn", 0.0), given.get("scale", 1.0), _folder
		)
	if _models[file].problem.is_empty():
		return _models[file]
	fail(place, "%s %s%s" % [file, _models[file].problem, _nearest_sound_model(file)])
	return null


func _file_named(value: Variant, place: String, others: Array) -> String:
	if value is not String:
		fail(place, "give the name of a GLB file, not %s" % JSON.stringify(value).left(40))
		return ""
	var plain: String = value.strip_edges().to_lower().replace("\\", "/").trim_prefix("./")
	var file: String = _files.get(plain, _files.get(plain + ".glb", _files.get(plain + ".gltf", "")))
	if file.is_empty() and _files.is_empty() and others.is_empty():
		fail(place, "there is no model '%s'; the folder has no GLB files, and no glTF" % value.left(60))
	elif file.is_empty():
		_unknown(place, "model", value, _files.values() + others)
	return file


func _nearest_sound_model(file: String) -> String:
	var others: Array = _by_likeness(file, _files.values())
	others.erase(file)
	for other: String in others.slice(0, SUGGESTIONS):
		if TfModel.new(_folder.path_join(other), 0.0, 1.0, _folder).problem.is_empty():
			return ". The nearest model that loads is '%s'." % other
	return ""


func _unknown(place: String, thing: String, given: String, choices: Array) -> void:
	var words: Array = [thing, given.left(60), _by_likeness(given.left(60), choices)[0]]
	var few: String = " Choose from %s." % ", ".join(choices) if choices.size() <= 12 else ""
	fail(place, "there is no %s '%s'; the nearest is '%s'." % words + few)


func _by_likeness(given: String, choices: Array) -> Array:
	var plain: String = given.to_lower().trim_suffix(".glb")
	var likeness: Dictionary[String, float] = {}
	for choice: String in choices:
		var other: String = choice.to_lower().trim_suffix(".glb")
		# The marks at both ends give short words a pair of letters to share.
		likeness[choice] = maxf(
			("<%s>" % plain).similarity("<%s>" % other), plain.get_file().similarity(other.get_file()) * 0.9
		)
	var sorted: Array = likeness.keys()
	sorted.sort_custom(func(a: String, b: String) -> bool: return likeness[a] > likeness[b])
	return sorted


func _list_files(below: String, depth: int) -> void:
	var folder: DirAccess = DirAccess.open(_folder.path_join(below))
	_folders_seen += 1
	if folder == null:
		return
	for file: String in folder.get_files():
		if file.get_extension().to_lower() in ["glb", "gltf"]:
			_files[below.path_join(file).to_lower()] = below.path_join(file)
		elif depth == 1 and file.to_lower() == NAME:
			path = _folder.path_join(file)
	for inner: String in folder.get_directories():
		if depth < MAX_DEPTH and _folders_seen < MAX_FOLDERS:
			_list_files(below.path_join(inner), depth + 1)
