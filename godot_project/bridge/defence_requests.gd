class_name TfDefenceRequests
extends RefCounted
## Requests for the defender: levels to practise on, a batch of games, and games by a policy file.

var _rules: TfRules
var _defences: Dictionary[int, TfDefenceRows] = {}
var _choices: int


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


## Takes each item's actions in its game, which a program starts afresh. The reply has a row for each, as
## [TfDefenceRows] lays it out, padded to the [code]slots[/code] that are asked for or to the most of any.
func _defend(request: Dictionary) -> TfMessage:
	var slots: int = request.get("slots", 0)
	var defences: Array[TfDefenceRows] = []
	for item: Dictionary in request["items"]:
		if "program" in item:
			var board: TfBoard = TfPrograms.kept_board(item["program"], _rules)
			if board == null:
				return TfMessage.new({"problem": TfPrograms.parse(item["program"], _rules).problem})
			_defences[int(item["index"])] = _new_defence(board, request)
		defences.append(_defences[int(item["index"])])
		slots = maxi(slots, defences[-1].board.level.slots.size())
	var rows: PackedInt64Array = []
	for at: int in defences.size():
		var defence: TfDefenceRows = defences[at]
		if defence.row.is_empty():
			defence.step(TfDefenceRows.NO_ACTION, slots)
		for action: int in request["items"][at]["actions"]:
			defence.step(action if action >= 0 else TfDefenceRows.REFUSED, slots)
		rows.append_array(defence.row)
	return _with_rows({"slots": slots}, rows, defences.size())


## A request may ask for the [code]specification[/code] in GDScript, to compare the core with it.
func _new_defence(board: TfBoard, request: Dictionary) -> TfDefenceRows:
	if "specification" in request:
		return TfDefenceRows.new(board, request["version"], _choices)
	return TfDefenceRows.fastest(board, request["version"], _choices)


func _with_rows(fields: Dictionary, rows: PackedInt64Array, count: int) -> TfMessage:
	return TfMessage.new(fields).with_array(
		"rows", "uint8", [count, 8 * rows.size() / count], rows.to_byte_array()
	)


## What a defender would have seen before each move of a replay, and the moves as actions.
func _retrace(request: Dictionary) -> TfMessage:
	var board: TfBoard = TfPrograms.board(request["program"], _rules)
	var defence: TfDefenceRows = _new_defence(board, request)
	var slots: int = board.level.slots.size()
	var rows: PackedInt64Array = []
	var actions: PackedInt32Array = []
	defence.step(TfDefenceRows.NO_ACTION, slots)
	var live: TfLiveDefence = TfLiveDefence.new(board, _choices) if _is_live(request) else null
	var waves: int = 0
	while live and not live.game.is_over():
		actions.append(live.following(request["moves"]))
		live.step(actions[-1])
		rows.append_array(defence.row)
		defence.step(actions[-1], slots)
	for move: Array in [] if live else request["moves"]:
		waves += int(move[1] == "wave")
		if move[1] == "wave" and waves <= defence.game().wave:
			continue
		actions.append(TfDefenderObserver.action_under(board.rules, move))
		rows.append_array(defence.row)
		if defence.step(actions[-1], slots)[0] == 0:
			return TfMessage.new({"problem": "move %d is not legal here" % actions.size()})
	return _with_rows({"actions": actions, "slots": slots}, rows, actions.size())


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
