class_name TfDefenceRequests
extends RefCounted
## Requests for the defender: levels to practise on, a batch of games, and games by a policy file.

var _rules: TfRules
## Each is a [TfDefence], or for inputs of version 2 a [TfLiveDefence].
var _defences: Dictionary[int, RefCounted] = {}
var _choices: int


## Observations, gathered row by row for one reply. Those with a part for each slot lie end to end.
class Rows:
	var _slot_counts: PackedInt32Array = []
	var _masks: PackedByteArray = []
	var _values: Dictionary[String, PackedFloat32Array] = {}

	func add(defence: RefCounted) -> void:
		_slot_counts.append(defence.game.towers.size())
		_masks.append_array(defence.mask)
		var seen: Dictionary[String, PackedFloat32Array] = defence.observe()
		for name: String in seen:
			_values.get_or_add(name, PackedFloat32Array()).append_array(seen[name])

	func message(fields: Dictionary) -> TfMessage:
		var reply: TfMessage = TfMessage.new(fields)
		for name: String in _values:
			reply.with_array(name, "float32", [_values[name].size()], _values[name].to_byte_array())
		reply.with_array("slot_counts", "int32", [_slot_counts.size()], _slot_counts.to_byte_array())
		return reply.with_array("action_mask", "uint8", [_masks.size()], _masks)


func _init(rules: TfRules) -> void:
	_rules = rules
	_choices = maxi(TfFeatureObserver.choices_under(rules), TfRandomRules.MOST_LINES)


func handlers() -> Dictionary[String, Callable]:
	return {
		"defender_inputs": _inputs,
		"drill": _drill,
		"defend": _defend,
		"retrace": _retrace,
		"policy_playtest": _policy_playtest,
	}


func _inputs(request: Dictionary) -> TfMessage:
	var slots: int = TfDrill.most_slots(Vector2i.ONE * TfDrill.MOST_SIDE)
	var version: int = request["version"]
	var shapes: Dictionary = TfDefenderObserver.shapes(_rules, slots)
	if _is_live(request):
		shapes = TfFeatureObserver.shapes(_choices, slots)
	if _is_live(request) and not TfCore.is_built():
		return TfMessage.new({"problem": "this defender cannot play, since " + TfCore.MISSING})
	if _rules.towers.is_empty():
		return TfMessage.new({"problem": TfPlaytest.NO_TOWERS})
	return TfMessage.new({"version": version, "shapes": shapes, "limit": TfDefenderObserver.LIMIT})


func _is_live(request: Dictionary) -> bool:
	return request["version"] == TfFeatureObserver.VERSION


## An item that names [code]rules[/code] gets random ones.
func _drill(request: Dictionary) -> TfMessage:
	var results: Array[Dictionary] = []
	for item: Dictionary in request["items"]:
		var dice: TfDice = TfDice.new(item["seed"])
		if not _is_live(request):
			results.append({"program": TfDrill.new(_rules, dice).text()})
			continue
		var rules: TfRules = TfPrograms.random_rules(item["rules"]) if "rules" in item else _rules
		var drill: TfRandomLevel = TfRandomLevel.new(rules, dice)
		var stakes: Array = item.get("stakes", [TfDrill.STAKES.x, TfDrill.STAKES.y])
		drill.put_at_stake("veteran", dice.between(stakes[0], stakes[1]))
		results.append(
			{"program": TfPrograms.marked(item["rules"], drill.text()) if "rules" in item else drill.text()}
		)
	return TfMessage.new({"results": results})


## Takes each item's actions in its game, which a program starts afresh, and observes the result.
func _defend(request: Dictionary) -> TfMessage:
	var rows: Rows = Rows.new()
	var results: Array[Dictionary] = []
	var boards: Dictionary[String, TfBoard] = {}
	var observers: Dictionary[TfBoard, TfDefenderObserver] = {}
	for item: Dictionary in request["items"]:
		if "program" in item:
			if item["program"] not in boards:
				var file: TfLevelFile = TfPrograms.parse(item["program"], _rules)
				if file.problem:
					return TfMessage.new({"problem": file.problem})
				boards[item["program"]] = TfBoard.new(
					file.level, TfPrograms.rules_of(item["program"], _rules)
				)
			var board: TfBoard = boards[item["program"]]
			if _is_live(request):
				_defences[int(item["index"])] = TfLiveDefence.new(board, _choices)
			else:
				observers[board] = observers[board] if board in observers else TfDefenderObserver.new(board)
				_defences[int(item["index"])] = TfDefence.new(observers[board])
		var defence: RefCounted = _defences[int(item["index"])]
		var result: Dictionary = {"legal": true, "reward": 0.0}
		for action: int in item["actions"]:
			result = {"legal": defence.is_legal(action), "reward": defence.step(action)}
		result["wave"] = defence.game.wave
		if defence.game.is_over():
			result["lives_lost_share"] = defence.lost_share()
		results.append(result)
		rows.add(defence)
	return rows.message({"results": results})


## What a defender would have seen before each move of a replay, and the moves as actions.
func _retrace(request: Dictionary) -> TfMessage:
	var rows: Rows = Rows.new()
	var board: TfBoard = TfPrograms.board(request["program"], _rules)
	var actions: PackedInt32Array = []
	if _is_live(request):
		var live: TfLiveDefence = TfLiveDefence.new(board, _choices)
		while not live.game.is_over():
			actions.append(live.following(request["moves"]))
			rows.add(live)
			live.step(actions[-1])
		return rows.message({"actions": actions})
	var defence: TfDefence = TfDefence.new(TfDefenderObserver.new(board))
	while defence.game.replay.size() < request["moves"].size():
		actions.append(defence.observer.action_of(request["moves"][defence.game.replay.size()]))
		if not defence.is_legal(actions[-1]):
			return TfMessage.new({"problem": "move %d is not legal here" % actions.size()})
		rows.add(defence)
		defence.step(actions[-1])
	return rows.message({"actions": actions})


func _policy_playtest(request: Dictionary) -> TfMessage:
	var defender: TfDefender = TfDefender.new(_rules, request["policy"])
	var results: Array[Dictionary] = []
	for item: Dictionary in request["items"]:
		var board: TfBoard = TfPrograms.board(item["program"], _rules)
		var played: Dictionary[String, Array] = {"defender": [defender.play(board)]}
		# It rolls no dice, so every game would be this one.
		var fixed: Dictionary = {"difficulty_error": 0.0, "pressure": null, "cheap_wins": null, "notes": []}
		fixed["panel"] = defender.panel
		results.append(TfPanel.report(played).merged(fixed, true))
	return TfMessage.new({"problem": defender.problem} if defender.problem else {"results": results})
