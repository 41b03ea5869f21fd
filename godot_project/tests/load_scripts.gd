extends SceneTree
## Compiles every script in the project.
##
## Prints `broken PATH` for each that fails, then `checked N scripts`. A caller must require that last line,
## because Godot can exit with 0 after a script error.


func _initialize() -> void:
	var paths: PackedStringArray = _scripts_under("res://")
	var broken: int = 0
	for path: String in paths:
		var script: GDScript = load(path) as GDScript
		# A script that failed to compile still loads, but has no base type.
		if script == null or script.get_instance_base_type().is_empty():
			print("broken ", path)
			broken += 1
	print("checked %d scripts" % paths.size())
	quit(1 if broken > 0 else 0)


func _scripts_under(folder: String) -> PackedStringArray:
	var paths: PackedStringArray = []
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() == "gd":
			paths.append(folder.path_join(file))
	for child: String in DirAccess.get_directories_at(folder):
		if not child.begins_with("."):
			paths.append_array(_scripts_under(folder.path_join(child)))
	return paths
