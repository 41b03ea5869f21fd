extends SceneTree
## Prints the members of the named classes. A method comes with its number of required arguments.


func _initialize() -> void:
	var names: Array = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))
	var found: Dictionary = {}
	for entry: Dictionary in ProjectSettings.get_global_class_list():
		if String(entry["class"]) in names:
			found[entry["class"]] = _members(load(entry["path"]))
	print(JSON.stringify(found))
	quit()


func _members(script: Script) -> Dictionary:
	var members: Dictionary = _members(script.get_base_script()) if script.get_base_script() else {}
	for method: Dictionary in script.get_script_method_list():
		members[method["name"]] = method["args"].size() - method["default_args"].size()
	for property: Dictionary in script.get_script_property_list():
		members[property["name"]] = "variable"
	for constant: String in script.get_script_constant_map():
		members[constant] = "constant"
	return members
