@tool
class_name TfSideFiles
extends RefCounted
## The buffers and textures that a glTF document keeps in files of their own, from within one folder only.

## What is wrong, as words to follow the model's name, or nothing.
var problem: String = ""
## Those that were read, from the folder.
var files: PackedStringArray = []

var _root: String
var _below: String
var _bytes_left: int


## The document's [param path] is inside [param root].
func _init(root: String, path: String, most_bytes: int) -> void:
	_root = root
	_below = path.trim_prefix(root).get_base_dir()
	_bytes_left = most_bytes


## Puts the file that a buffer or an image refers to into its [code]uri[/code].
func embed(entry: Dictionary) -> void:
	var uri: String = str(entry.get("uri", "data:"))
	if uri.begins_with("data:") or problem:
		return
	var found: String = _find(_decoded(uri).replace("\\", "/"))
	var file: FileAccess = null if problem else FileAccess.open(_root.path_join(found), FileAccess.READ)
	if file != null and file.get_length() > _bytes_left:
		problem = "makes it too large; simplify the model"
	elif problem.is_empty() and (file == null or file.get_length() == 0):
		problem = "is empty or cannot be read"
	if problem:
		problem = "refers to the file '%s', which %s" % [uri.left(60), problem]
		return
	_bytes_left -= file.get_length()
	files.append(found)
	var content: String = Marshalls.raw_to_base64(file.get_buffer(file.get_length()))
	entry["uri"] = "data:application/octet-stream;base64," + content


## Godot's decoder takes a plus for a space, and knows escapes only in capitals.
func _decoded(uri: String) -> String:
	var plain: String = uri.replace("+", "%2B")
	for escape: RegExMatch in RegEx.create_from_string("%[0-9a-fA-F]{2}").search_all(plain):
		plain = plain.replace(escape.get_string(), escape.get_string().to_upper())
	return plain.uri_decode()


## Kits are made on systems where letter case is free.
func _find(relative: String) -> String:
	var wanted: String = _below.trim_prefix("/").path_join(relative).simplify_path()
	if relative.is_absolute_path() or ":" in relative or wanted.get_slice("/", 0) == "..":
		problem = "is outside the pack's folder; export it with that embedded"
		return ""
	var found: String = ""
	for part: String in wanted.split("/", false):
		var folder: DirAccess = DirAccess.open(_root.path_join(found))
		var names: Array = Array(folder.get_files() + folder.get_directories()) if folder else []
		var alike: Array = names.filter(func(name: String) -> bool: return name.nocasecmp_to(part) == 0)
		if alike.is_empty():
			problem = "is missing; copy it there, or export it with that embedded"
			return ""
		var name: String = part if part in alike else alike[0]
		if folder.is_link(name):
			problem = "is behind a link; copy it into the pack's folder"
			return ""
		found = found.path_join(name)
	return found
