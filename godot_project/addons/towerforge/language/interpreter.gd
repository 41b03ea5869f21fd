@tool
class_name TfInterpreter
extends RefCounted
## Gives statements their meaning: applies them in order to a level, or says why it cannot.

var level: TfLevel
## The statements applied so far.
var statements: Array[Array] = []
## The indices of statements that changed nothing when they were applied.
var idle: PackedInt32Array = []

var _rules: TfRules
var _stated: Dictionary[String, bool] = {}


func _init(rules: TfRules) -> void:
	_rules = rules


## Applies one parsed statement. Returns what is wrong with it, or nothing.
func apply(statement: Array) -> String:
	var keyword: String = statement[0]
	if keyword in TfGrammar.SINGLE:
		if keyword in _stated:
			return "'%s' is stated twice; keep one" % keyword
		_stated[keyword] = true
	if level == null and keyword not in ["level", "size"]:
		return "state the size first, as in 'size 10x10'"
	var problem: String = ""
	match keyword:
		"go":
			problem = _go(statement[1], statement[2])
		"slot", "trees":
			problem = _on_cell(statement)
		"wave":
			problem = _wave(statement.slice(1))
		"level":
			pass
		"size":
			level = TfLevel.new(statement[1], statement[2])
			level.theme = _rules.themes[0]
			level.gold = roundi((_rules.terms["gold"][0] + _rules.terms["gold"][1]) / 2)
			level.lives = roundi((_rules.terms["lives"][0] + _rules.terms["lives"][1]) / 2)
		"theme":
			problem = _theme(statement[1])
		"skin":
			problem = _skin(statement[1], statement[2])
		"gold", "lives", "strength":
			level.set(keyword, statement[1])
		"join":
			problem = _join()
		"towers":
			problem = _towers(statement.slice(1))
		_:
			problem = _on_cell(statement)
	statements.append(statement)
	return problem


## What the level still lacks to be played, or nothing.
func missing() -> String:
	if level == null:
		return "the program is empty; start it with a size, as in 'size 10x10'"
	if level.roads.is_empty():
		return "the level has no road; add 'road X Y' and 'go DIRECTION CELLS'"
	for road: int in level.roads.size():
		if level.roads[road].size() < 2:
			return "road %d goes nowhere; follow it with 'go DIRECTION CELLS'" % (road + 1)
	if level.slots.is_empty():
		return "the level has no slot; add 'slot X Y'"
	return "" if level.waves else "the level has no wave; add one, as in 'wave 10 %s'" % _rules.enemy_names[0]


func _theme(name: String) -> String:
	level.theme = name
	if name in _rules.themes or name in TfPacks.own():
		return ""
	var problem: String = _unknown("theme", name, TfPacks.themes(_rules))
	return (
		"%s (%s)" % [problem, TfPacks.problem() if TfPacks.problem() else "a pack's theme needs --pack DIR"]
	)


func _skin(role: String, name: String) -> String:
	if role not in TfGrammar.SKIN_ROLES:
		return _unknown("role", role, TfGrammar.SKIN_ROLES)
	if role in level.skins:
		return "'skin %s' is stated twice; keep one" % role
	var skins: Dictionary = TfPacks.skins(level.theme, role)
	if skins.is_empty():
		return (
			"the theme '%s' has no %s skins; first state the theme of a pack that has" % [level.theme, role]
		)
	level.skins[role] = name
	return _unknown(role + " skin", name, skins.keys())


func _on_cell(statement: Array) -> String:
	var place: Vector2i = Vector2i(statement[1], statement[2])
	if not level.contains(place):
		return _outside(place)
	var cell: int = level.cell_at(place)
	var problem: String = ""
	match statement[0]:
		"road":
			problem = _too_many(level.roads.size(), TfGrammar.MAX_ROADS, "roads")
			level.roads.append(PackedInt32Array())
			problem = problem if problem else _pave(cell)
		"slot":
			problem = _too_many(level.slots.size(), TfGrammar.MAX_SLOTS, "slots")
			level.slots.append(cell)
			problem = problem if problem else _claim(cell, TfLevel.Ground.SLOT)
		"resource":
			problem = _too_many(level.resources.size(), TfGrammar.MAX_RESOURCES, "resources")
			level.resources.append(cell)
			problem = problem if problem else _claim(cell, TfLevel.Ground.RESOURCE)
		"clear":
			if level.ground[cell] >= TfLevel.Ground.WATER:
				level.ground[cell] = TfLevel.Ground.OPEN
			else:
				idle.append(statements.size())
		_:
			if not _shape(statement[0], cell, statement[3]):
				idle.append(statements.size())
	return problem


## Applies a height, a hill or scenery. Returns whether any cell changed.
func _shape(keyword: String, centre: int, amount: int) -> bool:
	var changed: bool = false
	if keyword == "height":
		changed = level.heights[centre] != amount
		level.heights[centre] = amount
		return changed
	var ground: PackedByteArray = level.ground
	var kind: int = TfGrammar.SCENERY.get(keyword, TfLevel.Ground.OPEN)
	for cell: int in level.disc(centre, amount):
		if kind != TfLevel.Ground.OPEN:
			if ground[cell] == TfLevel.Ground.OPEN:
				ground[cell] = kind
				changed = true
		elif ground[cell] != TfLevel.Ground.ROAD and ground[cell] != TfLevel.Ground.WATER:
			if level.heights[cell] < TfLevel.MAX_HEIGHT:
				level.heights[cell] += 1
				changed = true
	return changed


## Scenery gives way to roads, slots and resources; those three do not give way to each other.
func _claim(cell: int, kind: TfLevel.Ground) -> String:
	var there: int = level.ground[cell]
	var crossing: bool = there == kind and kind == TfLevel.Ground.ROAD
	if there >= TfLevel.Ground.ROAD and there <= TfLevel.Ground.RESOURCE and not crossing:
		var place: Vector2i = level.place_of(cell)
		return (
			"cell %d %d already holds a %s; move one of them"
			% [place.x, place.y, TfLevel.GROUND_NAMES[there]]
		)
	level.ground[cell] = kind
	return ""


func _pave(cell: int) -> String:
	if level.roads[-1].size() >= TfGrammar.MAX_ROAD_CELLS:
		return "a road has at most %d cells" % TfGrammar.MAX_ROAD_CELLS
	level.roads[-1].append(cell)
	return _claim(cell, TfLevel.Ground.ROAD)


func _go(direction: String, cells: int) -> String:
	if level.roads.is_empty():
		return "'go' continues a road; start one with 'road X Y'"
	if direction not in TfGrammar.DIRECTIONS:
		return _unknown("direction", direction, PackedStringArray(TfGrammar.DIRECTIONS.keys()))
	var road: PackedInt32Array = level.roads[-1]
	var ground: PackedByteArray = level.ground
	var heading: Vector2i = TfGrammar.DIRECTIONS[direction]
	var cell: int = road[-1]
	var place: Vector2i = level.place_of(cell)
	var is_in_bounds: bool = level.contains(place + heading * cells)
	is_in_bounds = is_in_bounds and road.size() + cells <= TfGrammar.MAX_ROAD_CELLS
	var stride: int = heading.y * level.width + heading.x
	for step: int in range(1, cells + 1):
		cell += stride
		if is_in_bounds and ground[cell] == TfLevel.Ground.OPEN:
			ground[cell] = TfLevel.Ground.ROAD
			road.append(cell)
			continue
		var at: Vector2i = place + heading * step
		var problem: String = _pave(cell) if level.contains(at) else _outside(at)
		if problem:
			return problem
	return ""


func _join() -> String:
	for earlier: int in level.roads.size() - 1:
		var met: int = level.roads[earlier].rfind(level.roads[-1][-1])
		if met >= 0:
			for cell: int in level.roads[earlier].slice(met + 1):
				var problem: String = _pave(cell)
				if problem:
					return problem
			return ""
	return "'join' follows an earlier road to its base; first 'go' onto one of its cells"


## Rules for a studio's own playtester may have no towers, and then any name passes.
func _towers(lines: Array) -> String:
	for line: String in lines:
		if line not in _rules.towers and not _rules.towers.is_empty():
			return _unknown("line of towers", line, _rules.towers.keys())
		if line not in level.towers:
			level.towers.append(line)
	return ""


func _wave(groups: Array) -> String:
	var wave: Array[Dictionary] = []
	var enemies: int = 0
	for group: Array in groups:
		if group[1] not in _rules.enemy_names:
			return _unknown("enemy", group[1], _rules.enemy_names)
		if group[3] > level.roads.size():
			return "there is no road %d; state the roads before the waves that use them" % group[3]
		enemies += group[0]
		wave.append({"enemy": group[1], "count": group[0], "health": group[2], "road": group[3]})
		if group.size() > 4 and group[4] >= 0:
			wave[-1]["gap"] = group[4]
		if group.size() > 4 and group[5] > 0:
			wave[-1]["delay"] = group[5]
	if enemies > TfGrammar.MAX_WAVE_ENEMIES:
		return "a wave has at most %d enemies" % TfGrammar.MAX_WAVE_ENEMIES
	level.waves.append(wave)
	return _too_many(level.waves.size() - 1, TfGrammar.MAX_WAVES, "waves")


func _outside(place: Vector2i) -> String:
	var facts: Array = [place.x, place.y, level.width - 1, level.height - 1]
	return "cell %d %d is outside the map; x runs from 0 to %d and y from 0 to %d" % facts


func _too_many(present: int, most: int, things: String) -> String:
	return "a level has at most %d %s" % [most, things] if present >= most else ""


func _unknown(thing: String, name: String, known: PackedStringArray) -> String:
	if name in known:
		return ""
	return "there is no %s '%s'; %s" % [thing, name, TfGrammar.suggestion(name, Array(known))]
