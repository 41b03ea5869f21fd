extends SceneTree
## A shipped defender plays programs until it has decided enough. Prints its actions and probabilities.

const DECISIONS: int = 1000


func _initialize() -> void:
	var rules: TfRules = TfRules.new()
	var defender: TfDefender = TfDefender.new(rules)
	var answers: Array[Dictionary] = []
	var decisions: int = 0
	var request: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))
	var is_live: bool = request["version"] == 2
	for program: String in request["programs"]:
		if decisions >= DECISIONS:
			break
		var board: TfBoard = TfPrograms.board(program, rules)
		var defence: RefCounted = (
			TfLiveDefence.new(board, 6) if is_live else TfDefence.new(TfDefenderObserver.new(board))
		)
		var actions: Array[int] = []
		var outputs: PackedFloat32Array = []
		while not defence.game.is_over() and not defender.problem:
			var chances: PackedFloat32Array = (
				defender.probabilities_for(defence.observer)
				if is_live
				else defender.probabilities(defence.game, defence.mask)
			)
			outputs.append_array(chances)
			actions.append(chances.find(Array(chances).max()))
			defence.step(actions[-1])
		decisions += actions.size()
		var encoded: String = Marshalls.raw_to_base64(outputs.to_byte_array())
		answers.append({"program": program, "actions": actions, "outputs": encoded})
	print(JSON.stringify(answers))
	quit()
