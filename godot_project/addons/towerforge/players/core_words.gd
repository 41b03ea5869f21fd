@tool
class_name TfCoreWords
extends RefCounted
## Rules and levels as the lists of whole numbers that the core's [code]board.c[/code] reads.


static func of_rules(rules: TfRules) -> PackedInt64Array:
	var words: PackedInt64Array = [
		rules.environment["max_towers"],
		rules.environment["max_enemies"],
		roundi(rules.terms["sell_share"] * TfUnits.WHOLE),
		roundi(rules.terms["interest"] * TfUnits.WHOLE),
		rules.economy["wave_bonus"],
		rules.economy["resource_income"],
		rules.reach_per_height,
		rules.models.size(),
		rules.kinds.size(),
	]
	for model: TfRules.Model in rules.models:
		words.append_array([model.cost, model.invested, model.parent, rules.towers[model.tower]])
		words.append(model.slow_percent)
		words.append_array(_fields(model.arms, TfArms.FIELDS))
		words.append_array([model.reload, model.splash_squared])
	for kind: TfKind in rules.kinds:
		words.append_array(_fields(kind, TfKind.FIELDS))
		var enemy: Dictionary = rules.enemies[kind.index]
		words.append_array([int(enemy["flying"]), enemy["speed"], enemy["armour"]])
		words.append_array(PackedFloat64Array([rules.ticks_between(enemy)]).to_byte_array().to_int64_array())
	for model: TfRules.Model in rules.models:
		for kind: int in rules.kinds.size():
			words.append_array(_fields(model.arms.hits[kind], TfArms.HIT_FIELDS))
			words.append_array([TfAppraisal.punch_of(model, rules, kind), model.damage[kind]])
	return words


static func of_board(board: TfBoard) -> PackedInt64Array:
	var level: TfLevel = board.level
	var words: Array = [level.width, level.gold, level.lives]
	words.append_array([level.roads.size(), level.slots.size(), level.resources.size()])
	for road: PackedInt32Array in level.roads:
		words.append(road.size())
	for road: PackedInt32Array in level.roads:
		words.append_array(road)
	words.append_array(level.slots + level.resources)
	for cell: int in level.slots:
		words.append(level.heights[cell])
	var lines: Array = board.first_models() if level.towers else []
	words.append_array([lines.size() if level.towers else -1] + lines + [level.waves.size()])
	for wave: int in level.waves.size():
		words.append_array(of_groups(board.groups(wave)))
	return board.rules.words + PackedInt64Array(words)


static func of_groups(groups: Array[TfBoard.Group]) -> PackedInt64Array:
	var words: PackedInt64Array = [groups.size()]
	for one: TfBoard.Group in groups:
		words.append_array([one.kind, one.count, one.health, one.scale, one.road, one.gap, one.delay])
	return words


static func _fields(of: RefCounted, names: Array[String]) -> PackedInt64Array:
	return names.map(func(name: String) -> int: return int(of.get(name)))
