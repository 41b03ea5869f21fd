extends SceneTree
## Loads each case's model and runs it on the case's inputs, which are GDScript values as text.
##
## Each is run by a typed call here and by an untyped call on another thread, which must agree.


func _initialize() -> void:
	var answers: Array[Dictionary] = []
	var model: OnnxModel = OnnxModel.new()
	var was_lazy: bool = not _has_runtime()
	for case: Dictionary in JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0])):
		var answer: Dictionary = {"loaded": model.load(case["model"].hex_decode())}
		answer["load_error"] = model.get_error()
		var inputs: Dictionary = str_to_var(case["inputs"])
		answer["outputs"] = model.run(inputs)
		answer["error"] = model.get_error()
		var thread: Thread = Thread.new()
		thread.start(Callable(model, "run").bind(inputs))
		answer["same_on_a_thread"] = thread.wait_to_finish() == answer["outputs"]
		for tensor: Dictionary in answer["outputs"].values():
			tensor["data"] = Array(tensor["data"])
		answer["ports"] = [model.get_inputs(), model.get_outputs()]
		answer["metadata"] = model.get_metadata()
		answer["lazy"] = was_lazy and _has_runtime()
		answers.append(answer)
	print(JSON.stringify(answers))
	quit()


func _has_runtime() -> bool:
	var maps: FileAccess = FileAccess.open("/proc/self/maps", FileAccess.READ)
	while not maps.eof_reached():
		if "libonnxruntime" in maps.get_line():
			return true
	return false
