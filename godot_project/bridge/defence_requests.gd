class_name TfDefenceRequests
extends RefCounted
## Requests for the defender: levels to practise on, a batch of games, and games by a policy file.

var _rules: TfRules
var _defences: Dictionary[int, TfDefence] = {}


## Observations, gathered row by row for one reply. Those with a part for each slot lie end to end.
class Rows:
	var _slot_counts: PackedInt32Array = []
	var _masks: PackedByteArray = []
	var _values: Dictionary[String, PackedFloat32Array] = {}

	func add(defence: TfDefence) -> void:
		_slot_counts.append(defence.game.towers.size())
		_masks.append_array(defence.mask)
		var seen: Dictionary[String, PackedFloat32Array] = defence.observer.observe(defence.game)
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


func handlers() -> Dictionary[String, Callable]:
	return {
		"defender_inputs": _inputs,
		"drill": _drill,
		"defend": _defend,
		"retrace": _retrace,
		"policy_playtest": _policy_playtest,
	}


func _inputs(_request: Dictionary) -> TfMessage:
	var slots: int = TfDrill.most_slots(Vector2i.ONE * TfDrill.MOST_SIDE)
	var shapes: Dictionary = TfDefenderObserver.shapes(_rules, slots)
	var version: int = TfDefenderObserver.VERSION
	return TfMessage.new({"version": version, "shapes": shapes, "limit": TfDefenderObserver.LIMIT})


func _drill(request: Dictionary) -> TfMessage:
	var results: Array[Dictionary] = []
	for item: Dictionary in request["items"]:
		results.append({"program": TfDrill.new(_rules, TfDice.new(item["seed"])).text()})
	return TfMessage.new({"results": results})


## Takes each item's actions in its game, which a program starts afresh, and observes the result.
func _defend(request: Dictionary) -> TfMessage:
	var rows: Rows = Rows.new()
	var results: Array[Dictionary] = []
	var observers: Dictionary[String, TfDefenderObserver] = {}
	for item: Dictionary in request["items"]:
		if "program" in item:
			if item["program"] not in observers:
				var file: TfLevelFile = TfLevelFile.parse(item["program"], _rules)
				if file.problem:
					return TfMessage.new({"problem": file.problem})
				observers[item["program"]] = TfDefenderObserver.new(TfBoard.new(file.level, _rules))
			_defences[int(item["index"])] = TfDefence.new(observers[item["program"]])
		var defence: TfDefence = _defences[int(item["index"])]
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
	var level: TfLevel = TfLevelFile.parse(request["program"], _rules).level
	var defence: TfDefence = TfDefence.new(TfDefenderObserver.new(TfBoard.new(level, _rules)))
	var actions: PackedInt32Array = []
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
		var board: TfBoard = TfBoard.new(TfLevelFile.parse(item["program"], _rules).level, _rules)
		var played: Dictionary[String, Array] = {"defender": [defender.play(board)]}
		results.append(TfPanel.report(played))
	return TfMessage.new({"problem": defender.problem} if defender.problem else {"results": results})
