extends SceneTree
## Loads the extension described by the file given after `--`. The last line printed is the verdict.


func _initialize() -> void:
	GDExtensionManager.load_extension(OS.get_cmdline_user_args()[0])
	if ClassDB.class_exists(&"OnnxModel"):
		var model: RefCounted = ClassDB.instantiate(&"OnnxModel")
		print("the extension works" if model.call("start_runtime") else model.call("get_error"))
	elif ClassDB.class_exists(&"TowerforgeCore"):
		print("the extension works")
	else:
		print("Godot cannot load its library")
	quit()
