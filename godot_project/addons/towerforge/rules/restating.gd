@tool
class_name TfRestating
extends RefCounted
## Rules as the data of a file of format 2, and what in them may not be meant.


## Every key is stated, or [param briefly] only those that differ from their default or the tower's parent.
## Format 2 does not round damage and slows as format 1 does, so restated rules play slightly differently.
static func in_format_2(rules: TfRules, briefly: bool = false) -> Dictionary:
	var data: Dictionary = {"format": 2, "name": rules.name, "themes": rules.themes}
	data["economy"] = _stated(rules.terms, TfFormat2.ECONOMY, {}, false)
	var limits: Dictionary = rules.environment.merged({"tower_types": []}, true)
	if rules.format == 1:
		limits["enemy_spawn_rate"] = TfFormat2.ENVIRONMENT["enemy_spawn_rate"][1]
	data["environment"] = _stated(limits, TfFormat2.ENVIRONMENT, {}, briefly)
	data["towers"] = []
	for model: TfRules.Model in rules.models:
		var parent: Dictionary = rules.models[model.parent].figures if model.parent >= 0 else {}
		data["towers"].append(_row(rules, model.figures, TfFormat2.TOWER, parent, briefly))
	data["enemies"] = []
	for kind: TfKind in rules.kinds:
		data["enemies"].append(_row(rules, kind.figures, TfFormat2.ENEMY, {}, briefly))
	return data


static func warnings(rules: TfRules) -> PackedStringArray:
	var found: PackedStringArray = [] if rules.models else [TfPlaytest.NO_TOWERS]
	var detects: bool = rules.models.any(func(model: TfRules.Model) -> bool: return model.arms.detects)
	var types: Array = rules.models.map(
		func(model: TfRules.Model) -> String: return model.figures["damage_type"]
	)
	for kind: TfKind in rules.kinds if rules.models else []:
		var name: String = kind.figures["name"]
		if not rules.models.any(func(model: TfRules.Model) -> bool: return model.damage[kind.index] > 0):
			found.append("no tower can hit %s" % name)
		if kind.hidden and not detects:
			found.append("%s is hidden, and no tower detects" % name)
		for type: String in kind.figures["takes"]:
			if type not in types and rules.format > 1:
				found.append("%s has takes.%s, and no tower deals that type" % [name, type])
	return found


static func _row(
	rules: TfRules, figures: Dictionary, keys: Dictionary, parent: Dictionary, briefly: bool
) -> Dictionary:
	var row: Dictionary = _stated(figures, keys, parent, briefly)
	return row.merged({"name": figures["title"]}, true) if rules.format > 1 else row


static func _stated(figures: Dictionary, keys: Dictionary, parent: Dictionary, briefly: bool) -> Dictionary:
	var stated: Dictionary = {}
	for key: String in keys:
		if not briefly or keys[key][1] == null or figures[key] != parent.get(key, keys[key][1]):
			stated[key] = figures[key]
	return stated
