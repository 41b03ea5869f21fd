class_name TfDesignRequests
extends RefCounted
## Requests that write level programs: the vocabulary, scripted drafts, and a batch of builders.

var _rules: TfRules
var _builders: Array[TfBuilder] = []
var _observers: Array[TfObserver] = []


## Observations, gathered row by row for one reply.
class Rows:
	var _count: int = 0
	var _masks: PackedByteArray = []
	var _hints: PackedByteArray = []
	var _states: PackedFloat32Array = []
	var _cursors: PackedInt32Array = []

	func add(builder: TfBuilder, observer: TfObserver) -> void:
		_count += 1
		_masks.append_array(builder.mask)
		_hints.append_array(builder.hints)
		_states.append_array(observer.state())
		_cursors.append(observer.cursor())

	func message(fields: Dictionary) -> TfMessage:
		var reply: TfMessage = TfMessage.new(fields)
		reply.with_array("state", "float32", [_count, TfObserver.SIZE], _states.to_byte_array())
		reply.with_array("cursor", "int32", [_count], _cursors.to_byte_array())
		reply.with_array("action_mask", "uint8", [_count, _masks.size() / _count], _masks)
		var planes: int = TfBuilder.HINT_PLANES
		return reply.with_array("hints", "uint8", [_count, planes, _hints.size() / _count / planes], _hints)


func _init(rules: TfRules) -> void:
	_rules = rules


func handlers() -> Dictionary[String, Callable]:
	return {"vocabulary": _vocabulary, "draft": _draft, "trace": _trace, "write": _write, "skins": _skins}


## For each pack that has skins, their descriptors by role and name.
func _skins(_request: Dictionary) -> TfMessage:
	var by_theme: Dictionary = {}
	for theme: String in TfPacks.own():
		if not TfPacks.named(theme).skins.is_empty():
			by_theme[theme] = TfDresser.wardrobe(theme)
	return TfMessage.new({"skins": by_theme})


func _vocabulary(_request: Dictionary) -> TfMessage:
	var facts: Dictionary = {
		"version": TfVocabulary.VERSION,
		"words": TfBuilder.vocabulary.words,
		"statements": range(TfBuilder.vocabulary.words.size()).map(_spelled),
		"cell_words": TfVocabulary.CELL_WORDS,
		"sections": TfBuilder.Section.keys(),
		"parts": TfScaffold.PARTS,
		"state_size": TfObserver.SIZE,
		"state_limit": TfObserver.LIMIT,
	}
	return TfMessage.new(facts)


## A plain word as a program states it. A wave of an enemy that the rules lack is no statement.
func _spelled(action: int) -> Array:
	var word: Array = TfBuilder.vocabulary.words[action]
	if word[0] == "wave" and word[-1][0] >= _rules.enemies.size():
		return ["done"]
	return TfBuilder.vocabulary.statement(action, null, _rules)


func _draft(request: Dictionary) -> TfMessage:
	var results: Array[Dictionary] = []
	for item: Dictionary in request["items"]:
		var kind: GDScript = (
			TfMapDrafter if item["brief"].get("designer", 1) == TfMapBuilder.VERSION else TfDrafter
		)
		var drafter: TfDrafter = kind.new(
			item["brief"], _rules_of(item["brief"]), TfDice.new(item["seed"]), request["panel"]
		)
		results.append({"program": _text_of(drafter.builder), "actions": drafter.actions})
	return TfMessage.new({"results": results})


## What a designer with each item's brief would have seen before each of its actions.
func _trace(request: Dictionary) -> TfMessage:
	var rows: Rows = Rows.new()
	for item: Dictionary in request["items"]:
		var builder: TfBuilder = TfBuilder.of(item["brief"], _rules_of(item["brief"]))
		var observer: TfObserver = TfObserver.new(builder)
		for action: int in item["actions"]:
			rows.add(builder, observer)
			if not builder.act(action):
				return TfMessage.new({"problem": "action %d is not legal here" % action})
	return rows.message({})


## Takes each item's actions on its builder, which a brief starts afresh, and observes the result.
func _write(request: Dictionary) -> TfMessage:
	var rows: Rows = Rows.new()
	var results: Array[Dictionary] = []
	for item: Dictionary in request["items"]:
		var index: int = item["index"]
		if "brief" in item:
			_builders.resize(maxi(_builders.size(), index + 1))
			_observers.resize(_builders.size())
			_builders[index] = TfBuilder.of(item["brief"], _rules_of(item["brief"]))
			_observers[index] = TfObserver.new(_builders[index])
		var builder: TfBuilder = _builders[index]
		var legal: bool = true
		var was_paving: bool = builder.section <= TfBuilder.Section.ROAD
		for action: int in item["actions"]:
			legal = builder.act(action)
		rows.add(builder, _observers[index])
		var level: TfLevel = builder.level
		var length: int = 0 if level.roads.is_empty() else level.roads[0].size()
		var paved: int = 0
		for road: PackedInt32Array in level.roads:
			paved += road.size()
		results.append({"legal": legal, "counts": [length, level.slots.size(), level.waves.size(), paved]})
		if was_paving and builder.section > TfBuilder.Section.ROAD:
			results[-1]["roads"] = level.roads
		if builder.section == TfBuilder.Section.FINISHED:
			results[-1]["program"] = _text_of(builder)
	return rows.message({"results": results})


func _rules_of(brief: Dictionary) -> TfRules:
	return TfPrograms.rules_named(brief.get("rules", ""), _rules)


## A map that was written for other rules is still a level under the engine's, so that it can be drawn.
func _text_of(builder: TfBuilder) -> String:
	return (
		builder.text() if builder.rules == _rules else TfMapBuilder.as_a_level(builder.statements(), _rules)
	)
