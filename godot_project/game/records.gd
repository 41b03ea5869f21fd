class_name TfRecords
extends RefCounted
## The player's best figures by name, in a file of the user's data folder.
##
## The file has a spare copy, and both are replaced whole. One that is damaged is set aside, never lost.

const FOLDER: String = "user://progress"
const FORMAT: int = 1
const MOST: int = 1 << 30

var _path: String
var _spare: String
var _best: Dictionary[String, int] = {}
var _problem: String = ""


func _init(title: String) -> void:
	_path = ProjectSettings.globalize_path(FOLDER.path_join(title + ".json"))
	_spare = _path + ".spare"
	_load()


## 0 if there is no record.
func best(key: String) -> int:
	return _best.get(key, 0)


## Keeps [param figure] if it beats the record.
func offer(key: String, figure: int) -> void:
	if figure > best(key):
		_best[key] = figure
		# Another window may have saved since.
		_load()
		_save()


## What has gone wrong since the last call, as a sentence for the screen, or nothing.
func take_problem() -> String:
	var problem: String = _problem
	_problem = ""
	return problem


func _load() -> void:
	var is_sound: bool = _take_in(_path)
	var has_spare: bool = _take_in(_spare)
	if is_sound or not FileAccess.file_exists(_path):
		return
	var aside: String = _set_aside(_path)
	var outcome: String = "was restored from its spare copy" if has_spare else "starts afresh"
	_problem = "The file of your progress is damaged, so it %s. The damaged one is %s." % [outcome, aside]
	if has_spare:
		_save()


## Returns whether [param path] holds records.
func _take_in(path: String) -> bool:
	var json: JSON = JSON.new()
	if not FileAccess.file_exists(path) or json.parse(_text_of(path)) != OK or json.data is not Dictionary:
		return false
	var figures: Variant = json.data.get("best")
	if not is_same(json.data.get("format"), float(FORMAT)) or figures is not Dictionary:
		return false
	if not figures.values().all(func(one: Variant) -> bool: return one is float and one >= 0 and one <= MOST):
		return false
	for key: String in figures:
		_best[key] = maxi(best(key), int(figures[key]))
	return true


## Records are ASCII, and reading them as that takes any bytes without complaint.
func _text_of(path: String) -> String:
	return FileAccess.get_file_as_bytes(path).get_string_from_ascii()


## Returns where the file now is.
func _set_aside(path: String) -> String:
	var number: int = 1
	while FileAccess.file_exists("%s.damaged-%d" % [path, number]):
		number += 1
	var aside: String = "%s.damaged-%d" % [path, number]
	return aside if DirAccess.rename_absolute(path, aside) == OK else path


func _save() -> void:
	var text: String = JSON.stringify({"format": FORMAT, "best": _best}, "\t") + "\n"
	if FileAccess.file_exists(_spare) and not _take_in(_spare):
		_set_aside(_spare)
	if not (_has_folder() and _replace(_path, text) and _replace(_spare, text)):
		_problem = "Your progress cannot be saved in %s. It lasts until you quit." % _path.get_base_dir()


func _has_folder() -> bool:
	var folder: String = _path.get_base_dir()
	var parent: DirAccess = DirAccess.open(folder.get_base_dir())
	return parent != null and (parent.dir_exists(folder) or parent.make_dir(folder) == OK)


func _replace(path: String, text: String) -> bool:
	var scratch: String = "%s.%d" % [path, OS.get_process_id()]
	var file: FileAccess = FileAccess.open(scratch, FileAccess.WRITE)
	if file == null:
		return false
	file.store_string(text)
	file.close()
	# A full disk shows only once the buffer is written out.
	if _text_of(scratch) == text and DirAccess.rename_absolute(scratch, path) == OK:
		return true
	DirAccess.remove_absolute(scratch)
	return false
