@tool
class_name TfLevelSaver
extends ResourceFormatSaver
## Saves a level's scene as the text of its program, and nothing else.


func _recognize(resource: Resource) -> bool:
	var script: Script = _properties(resource).get(&"script")
	return script != null and script.resource_path == TfLevelLoader.NODE_SCRIPT


func _get_recognized_extensions(resource: Resource) -> PackedStringArray:
	return ["level"] if _recognize(resource) else []


func _save(resource: Resource, path: String, _flags: int) -> Error:
	var properties: Dictionary = _properties(resource)
	var program: String = properties.get(&"program", "")
	# The editor saves by renaming a new file, which would take the place of a link.
	var file: FileAccess = FileAccess.open(TfLinks.target_of(path), FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	var bytes: PackedByteArray = TfLevelLoader.file_bytes(
		program, properties.get(&"has_byte_order_mark", false)
	)
	return OK if file.store_buffer(bytes) else ERR_FILE_CANT_WRITE


func _properties(resource: Resource) -> Dictionary:
	var properties: Dictionary = {}
	var state: SceneState = resource.get_state() if resource is PackedScene else null
	if state != null and state.get_node_count() > 0:
		for index: int in state.get_node_property_count(0):
			properties[state.get_node_property_name(0, index)] = state.get_node_property_value(0, index)
	return properties
