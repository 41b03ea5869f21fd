extends SceneTree
## Prints what the verdict's parts say of each case.


func _initialize() -> void:
	var results: Array = []
	for item: Dictionary in JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0])):
		var file: TfLevelFile = TfLevelFile.parse(item["program"])
		var brief: Dictionary = TfBriefCheck.new(item["brief"], TfRules.new()).brief
		var verdict: TfVerdict = TfVerdict.new(brief, TfRules.new())
		verdict.judge_map(file)
		verdict.judge_play(file.level, item["playtest"])
		results.append([verdict.flaws.keys(), verdict.waived.keys()])
	print(JSON.stringify(results))
	quit()
