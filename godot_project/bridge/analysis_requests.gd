class_name TfAnalysisRequests
extends RefCounted
## Requests that explain, balance and retune levels.

var _rules: TfRules


func _init(rules: TfRules) -> void:
	_rules = rules


func handlers() -> Dictionary[String, Callable]:
	return {
		"explain": _each.bind(_explain),
		"balance": _each.bind(_balance),
		"findings": _findings,
		"retune": _each.bind(_retune),
	}


func _each(request: Dictionary, answer: Callable) -> TfMessage:
	var against: TfRules = _other_rules(request)
	if against and against.problems:
		return TfMessage.new(
			{"problem": "%s: %s" % [request["against"]["source"], "; ".join(against.problems)]}
		)
	if not TfCore.is_built():
		return TfMessage.new({"problem": "this needs panel 2, and %s" % TfCore.MISSING})
	if _rules.towers.is_empty() or (against and against.towers.is_empty()):
		return TfMessage.new({"problem": TfPlaytest.NO_TOWERS})
	var results: Array[Dictionary] = []
	for item: Dictionary in request["items"]:
		var file: TfLevelFile = TfLevelFile.parse(item["program"], _rules)
		results.append(
			(
				{"problem": file.problem}
				if file.problem
				else answer.call(file.level, item.merged(request), against)
			)
		)
		if not file.problem:
			results[-1].erase("problem")
	return TfMessage.new({"results": results})


func _other_rules(request: Dictionary) -> TfRules:
	var other: Dictionary = request.get("against", {})
	return TfRules.new(other["rules"], other["environment"]) if other else null


func _explain(level: TfLevel, item: Dictionary, _against: TfRules) -> Dictionary:
	var result: Dictionary = TfExplanation.new(item["program"], level, _rules, item["seed"]).run()
	return result.merged({"map": level.to_dictionary()})


func _balance(_level: TfLevel, item: Dictionary, against: TfRules) -> Dictionary:
	return TfBalance.of_level(item["program"], _rules, against, item["seed"])


func _findings(request: Dictionary) -> TfMessage:
	var found: Dictionary = TfBalance.of_set(request["rows"], _rules, _other_rules(request))
	found.erase("problem")
	return TfMessage.new(found)


func _retune(level: TfLevel, item: Dictionary, _against: TfRules) -> Dictionary:
	var result: Dictionary = TfRetuning.new(item["program"], level, _rules, item).run()
	result["level"] = result["level"].to_dictionary()
	return result
