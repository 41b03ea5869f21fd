extends SceneTree
## Calls the addon as a game would, and prints the results with the frames that passed during each.


func _initialize() -> void:
	var results: Array[Dictionary] = []
	for item: Dictionary in JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0])):
		var rules: TfRules = TfRules.new(item["rules"]) if "rules" in item else TfRules.new()
		var forge: Towerforge = Towerforge.new(rules, item.get("policy", TfPolicyFile.DESIGNER))
		var argument: Variant = item["argument"]
		if argument is Dictionary and str(argument.get("picture")).ends_with(".png"):
			argument["picture"] = Image.load_from_file(argument["picture"])
		if "built" in item:
			argument = TfLevelFile.parse(argument).level
		var first_frame: int = Engine.get_process_frames()
		var result: Dictionary = await Callable(forge, item["method"]).call(argument)
		result["frames"] = Engine.get_process_frames() - first_frame
		if result.get("level") != null:
			result["level"] = result["level"].to_dictionary()
		results.append(result)
	print(JSON.stringify(results, "", true, true))
	quit()
