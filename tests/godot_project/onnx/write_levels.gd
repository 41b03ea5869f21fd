extends SceneTree
## The shipped designer writes for each brief. Prints its actions and its probabilities.


func _initialize() -> void:
	var rules: TfRules = TfRules.new()
	var policy: TfPolicyFile = TfDesigner.open_policy(TfPolicyFile.DESIGNER, rules)
	var answers: Array[Dictionary] = []
	for case: Dictionary in JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0])):
		var brief: Dictionary = TfBriefCheck.new(case["brief"], rules).brief
		var designer: TfDesigner = TfDesigner.new(policy, brief, rules, case["picture"].hex_decode())
		var dice: TfDice = TfDice.new(answers.size())
		var actions: Array[int] = []
		var outputs: PackedFloat32Array = []
		while not designer.is_finished() and not policy.problem:
			var values: PackedFloat32Array = designer.probabilities()
			outputs.append_array(values)
			actions.append(TfDesigner.sample(values, designer.builder.mask, dice))
			designer.act(actions[-1])
		answers.append({"actions": actions, "outputs": Marshalls.raw_to_base64(outputs.to_byte_array())})
	print(JSON.stringify(answers))
	quit()
