extends "res://godot_rl/host.gd"
## The godot-rl host, on the levels that the other side of a benchmark plays.
##
## Its last argument is a JSON file: the [code]rules[/code], the [code]slots[/code] to pad to, and for each
## agent the [code]programs[/code] to play in turn. Without any, agents play drills of every size.


class Agent:
	extends TfRlAgent

	var _programs: Array
	var _slots: int
	var _played: int = 0

	func _init(options: TfRlOptions, index: int, order: Dictionary) -> void:
		_programs = order["programs"][index] if order["programs"] else []
		_slots = order["slots"]
		super(options, index)

	func _new_task(dice: TfDice) -> RefCounted:
		var rules: TfRules = _options.rules
		if _programs.is_empty():
			var drill: TfDrill = TfDrill.new(rules, dice)
			return TfRlDefending.new(TfBoard.new(drill.level, rules), drill.text(), _slots)
		var program: String = _programs[_played % _programs.size()]
		_played += 1
		return TfRlDefending.new(TfPrograms.kept_board(program, rules), program, _slots)


var _order: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[-1]))


func _new_agent(index: int) -> TfRlAgent:
	if index == 0:
		_options.rules = TfRules.named(_order["rules"])
	return Agent.new(_options, index, _order)
