@tool
class_name TfLevelLoader
extends ResourceFormatLoader
## Loads a level program as a scene of one [TfLevelNode], so that it gets a tab, a history and Save.
##
## Godot registers this and the saver by their class names, in training engines too. Both therefore
## know the node by its path: naming its class would compile the whole view at every start.

const NODE_SCRIPT: String = "res://addons/towerforge_editor/level_node.gd"
const BYTE_ORDER_MARK: PackedByteArray = [0xef, 0xbb, 0xbf]


static func file_bytes(text: String, with_mark: bool) -> PackedByteArray:
	return (BYTE_ORDER_MARK if with_mark else PackedByteArray()) + text.to_utf8_buffer()


func _get_recognized_extensions() -> PackedStringArray:
	return ["level"]


func _handles_type(type: StringName) -> bool:
	return type == &"PackedScene"


func _get_resource_type(path: String) -> String:
	return "PackedScene" if path.get_extension().to_lower() == "level" else ""


## Without this, Godot writes a .uid file beside every level.
func _get_resource_uid(_path: String) -> int:
	return ResourceUID.INVALID_ID


func _load(path: String, _original_path: String, _use_sub_threads: bool, _cache_mode: int) -> Variant:
	var bytes: PackedByteArray = FileAccess.get_file_as_bytes(path)
	if FileAccess.get_open_error() != OK:
		return ERR_CANT_OPEN
	var node: Node = load(NODE_SCRIPT).new()
	node.name = path.get_file().get_basename().validate_node_name()
	node.has_byte_order_mark = bytes.slice(0, 3) == BYTE_ORDER_MARK
	node.program = bytes.get_string_from_utf8()
	var is_intact: bool = file_bytes(node.program, node.has_byte_order_mark) == bytes
	var scene: PackedScene = PackedScene.new()
	scene.pack(node)
	node.free()
	if not is_intact:
		push_error("%s is not UTF-8 text, and saving it would damage it; convert it to UTF-8" % path)
		return ERR_FILE_CORRUPT
	return scene
