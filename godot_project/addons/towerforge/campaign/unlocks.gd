@tool
class_name TfUnlocks
extends RefCounted
## The level of a campaign that brings in each line of towers and each kind of enemy.
##
## The first level has two of each, and a later one brings at most two things. No enemy comes before a
## tower that can stop it.

const AT_ONCE: int = 2
## What is left to it is spread over this share of the levels.
const SPREAD: float = 0.8

var problem: String = ""
var left_out: Array[String] = []

var _rules: TfRules
var _count: int
## By name, for towers and then for enemies, since the two may share a name.
var _levels: Array[Dictionary] = [{}, {}]


## [param fixed] has a level for some names. One beyond [param count] never comes.
func _init(rules: TfRules, count: int, fixed: Dictionary) -> void:
	_rules = rules
	_count = count
	for name: Variant in fixed:
		problem = _fix("_".join(str(name).split(" ", false)), fixed[name])
		if problem:
			return
	var lines: Array = rules.towers.keys().filter(func(line: String) -> bool: return line not in _levels[0])
	lines.sort_custom(func(a: String, b: String) -> bool: return _rank(a) < _rank(b))
	var kinds: Array = TfCast.plainest_first(rules, range(rules.kinds.size())).map(
		func(kind: int) -> String: return rules.enemy_names[kind]
	)
	kinds = kinds.filter(func(name: String) -> bool: return name not in _levels[1])
	_bring_answers(lines)
	while (
		lines and _known(0, 1).size() < mini(AT_ONCE, rules.towers.size() - 1 + int(rules.towers.size() == 1))
	):
		_levels[0][lines.pop_front()] = 1
	for name: String in kinds.filter(_is_stoppable.bind(1)):
		if (
			_known(1, 1).size() < AT_ONCE
			and not (_known(1, 1) and TfCast.is_heavy(rules, rules.enemy_names.find(name)))
		):
			_levels[1][name] = 1
			kinds.erase(name)
	if _known(1, 1).is_empty() and not problem:
		problem = "Level 1 has no enemy that its towers can stop; unlock another tower or enemy at 1."
	for line: String in _levels[0]:
		_bring_its_quarry(line, kinds)
	_spread(lines, kinds)


## The keys of a brief for the level with this [param number].
func at(number: int) -> Dictionary:
	var keys: Dictionary = {}
	for side: int in 2:
		var key: String = ["towers", "enemies"][side]
		keys["new_" + key] = _known(side, number).filter(
			func(name: String) -> bool: return _levels[side][name] == number
		)
		if _known(side, number):
			keys[key] = _known(side, number)
	return keys


func _names(side: int) -> Array:
	return Array(_rules.enemy_names) if side else _rules.towers.keys()


func _known(side: int, number: int) -> Array:
	return _names(side).filter(func(name: String) -> bool: return _levels[side].get(name, INF) <= number)


func _fix(name: String, number: Variant) -> String:
	if not (number is int or number is float) or number < 1 or number != floorf(number):
		return "A campaign unlocks %s at a level's number, not at %s." % [name.left(40), str(number).left(20)]
	var is_known: bool = false
	for side: int in 2:
		for known: String in _names(side):
			if known == name or (known.nocasecmp_to(name) == 0 and name not in _names(side)):
				_levels[side][known] = int(minf(number, _count + 1))
				is_known = true
	for model: TfRules.Model in _rules.models if not is_known else []:
		if model.name.nocasecmp_to(name) == 0:
			return "%s is an upgrade; a campaign unlocks its line, %s." % [name, model.tower]
	var advice: String = TfGrammar.suggestion(name, _names(0) + _names(1))
	return "" if is_known else "There is no tower or enemy '%s' to unlock; %s" % [name.left(40), advice]


## Those that fight come first, the cheaper before the dearer.
func _rank(line: String) -> float:
	return _rules.models[_rules.towers[line]].cost + (0.0 if TfCast.fights(_rules, line) else 1e12)


func _is_stoppable(name: String, number: int, more: Array = []) -> bool:
	return (
		_rules.towers.is_empty()
		or TfCast.can_be_stopped(_rules, _rules.enemy_names.find(name), _known(0, number) + more)
	)


## Gives each enemy whose level is fixed the towers that it needs by then.
func _bring_answers(lines: Array) -> void:
	var names: Array = _levels[1].keys().filter(func(name: String) -> bool: return _levels[1][name] <= _count)
	names.sort_custom(func(a: String, b: String) -> bool: return _levels[1][a] < _levels[1][b])
	for name: String in names:
		var number: int = _levels[1][name]
		if not _is_stoppable(name, number, lines):
			problem = "No tower that is unlocked by level %d can stop %s; unlock it later." % [number, name]
			return
		while not _is_stoppable(name, number):
			var answer: int = lines.find_custom(
				func(line: String) -> bool: return _is_stoppable(name, number, [line])
			)
			_levels[0][lines.pop_at(maxi(answer, 0))] = 1 if _known(0, 1).size() < AT_ONCE else number


## A line that detects matters where a hidden enemy comes. Returns whether one was taken from [param kinds].
func _bring_its_quarry(line: String, kinds: Array) -> bool:
	var number: int = _levels[0][line]
	var is_hidden: Callable = func(name: String) -> bool:
		return _rules.kinds[_rules.enemy_names.find(name)].hidden and _is_stoppable(name, number)
	var has_room: bool = (_levels[0].values() + _levels[1].values()).count(number) < AT_ONCE
	if not (has_room and number <= _count and _rules.models[_rules.towers[line]].arms.detects):
		return false
	var quarry: int = kinds.find_custom(is_hidden)
	if quarry >= 0:
		_levels[1][kinds.pop_at(quarry)] = number
	return quarry >= 0


func _spread(lines: Array, kinds: Array) -> void:
	var last: int = maxi(ceili(SPREAD * _count), mini(_count, 2 + (lines.size() + kinds.size()) / AT_ONCE))
	var totals: Vector2 = Vector2(lines.size(), kinds.size()).maxf(1)
	var owed: float = 0.5
	for number: int in range(2, _count + 1):
		var taken: int = _levels[0].values().count(number) + _levels[1].values().count(number)
		var free: int = (
			range(number, last + 1)
			. filter(func(later: int) -> bool: return later not in _levels[0].values() + _levels[1].values())
			. size()
		)
		var waiting: int = lines.size() + kinds.size()
		owed += float(waiting) / maxi(free, 1) if taken == 0 or waiting > AT_ONCE * free else 0.0
		while owed >= 1 and taken < AT_ONCE:
			var ready: int = kinds.find_custom(_is_stoppable.bind(number))
			if lines and (ready < 0 or lines.size() / totals.x > kinds.size() / totals.y):
				_levels[0][lines[0]] = number
				taken += int(taken == 0 and _bring_its_quarry(lines[0], kinds))
				lines.pop_front()
			elif ready >= 0:
				_levels[1][kinds.pop_at(ready)] = number
			owed -= 1
			taken += 1
	left_out.assign(lines + kinds)
