@tool
class_name TfRandomRules
extends RefCounted
## Rules drawn by dice: games that a studio might have made, for policies to learn from.
##
## [i]Wild[/i] rules mix any abilities at any size. They are for holding the core to the specification.

const MOST_LINES: int = 6
const TYPES: Array[String] = ["physical", "magic", "blast"]
## What each sort of tower has besides its damage, and how much of the usual damage that leaves it.
const SORTS: Array[Array] = [
	[1.0, {}],
	[0.65, {"reach": 3.8, "reload": 1.8}],
	[0.6, {"splash": 1.3, "reload": 2.2, "hits": "ground"}],
	[0.45, {"splash": 1.3, "reload": 3.0, "reach": 4.0, "min_reach": 1.5, "hits": "ground"}],
	[0.55, {"chain": 2, "chain_falloff": 0.3, "reload": 1.4}],
	[0.2, {"slow": 0.45, "slow_seconds": 2.0, "splash": 1.2, "reload": 1.4}],
	[0.15, {"burn": 0.5, "burn_seconds": 3.5, "reload": 1.3}],
	[0.65, {"stun_seconds": 0.4, "reload": 1.7}],
	[0.65, {"knockback": 0.4, "reload": 1.9}],
	[0.5, {"blockers": 2, "blocker_health": 5.0, "blocker_respawn": 9.0, "reach": 1.6, "hits": "ground"}],
	[0.0, {"boost_damage": 0.3, "reach": 2.2}],
	[0.0, {"boost_rate": 0.3, "reach": 2.2}],
	[0.0, {"income": 0.3}],
]
## What each sort of enemy has, with its health, in usual healths.
const BREEDS: Array[Dictionary] = [
	{"health": 1.0},
	{"health": 0.55, "speed": 2.2, "gap": 0.6},
	{"health": 1.5, "speed": 0.9, "armour": 0.1, "gap": 1.3},
	{"health": 0.75, "speed": 1.6, "flying": true},
	{"health": 1.0, "shield": 0.8, "shield_regen": 0.1},
	{"health": 1.4, "regen": 0.06},
	{"health": 1.3, "heal": 0.3, "heal_every": 3.0, "gap": 1.8},
	{"health": 1.3, "speed": 0.9, "splits_into": "e0", "gap": 2.0},
	{"health": 0.9, "hidden": true},
	{"health": 9.0, "speed": 0.7, "boss": true, "lives": 4, "immune": "stun knockback", "gap": 4.0},
]

var data: Dictionary

var _dice: TfDice
var _gold: float
var _health: float


func _init(of_seed: int, is_wild: bool = false) -> void:
	_dice = TfDice.new(of_seed, 2)
	_gold = 80 * _about(5.0)
	_health = 40 * _about(5.0)
	var economy: Dictionary = {
		"gold": [roundi(_gold * 2.2), roundi(_gold * 5)],
		"lives": [10, 25],
		"wave_bonus": roundi(_gold * 0.35 * _about(2.0)),
		"interest": 0.05 * int(_dice.chance(20)),
		"wave_health_growth": 0.1 * _dice.below(3),
		"resource_income": roundi(_gold * 0.2),
	}
	data = {"format": 2, "name": "random", "economy": economy, "towers": [], "enemies": []}
	for index: int in _dice.between(4, 9):
		data["enemies"].append(_enemy(index))
	for line: int in _dice.between(3, MOST_LINES):
		_add_line(line)
	if is_wild:
		_make_wild()


## Half of all games hold health to a range. Levels can be written for those only by counts and timing.
func with_a_range_of_health() -> TfRandomRules:
	if _dice.chance(50):
		data["economy"]["health_range"] = [[0.8, 1.25], [0.5, 2.0], [1.0, 1.0], [0.7, 1.5]][_dice.below(4)]
	return self


func rules() -> TfRules:
	return TfRules.new(JSON.stringify(data))


## From 1 / [param most] to [param most].
func _about(most: float) -> float:
	return most ** (_dice.between(-1000, 1000) / 1000.0)


func _enemy(index: int) -> Dictionary:
	var enemy: Dictionary = {"name": "e%d" % index, "speed": 1.2, "gap": 1.0, "attack": 0.08}
	enemy.merge(BREEDS[_dice.below(BREEDS.size()) if index else 0], true)
	enemy["bounty"] = maxi(roundi(_gold * 0.07 * enemy["health"] * _about(1.3)), 1)
	for key: String in ["health", "armour", "shield", "shield_regen", "regen", "heal", "attack"]:
		enemy[key] = enemy.get(key, 0.0) * _health * _about(1.3)
	for key: String in ["speed", "gap"]:
		enemy[key] *= _about(1.3)
	if index > 0 and _dice.chance(35):
		enemy["takes"] = {TYPES[_dice.below(TYPES.size())]: [0.25, 0.5, 1.5][_dice.below(3)]}
	return enemy


## The first line hits everything, and the second detects.
func _add_line(line: int) -> void:
	var sort: Array = SORTS[_dice.below([2, SORTS.size() - 1, SORTS.size()][mini(line, 2)])]
	var price: float = _about(1.4)
	var tower: Dictionary = {"reload": 0.8, "reach": 2.5}.merged(sort[1], true)
	var power: float = _health * 0.3 * price * _about(1.2)
	tower["reload"] *= _about(1.3)
	tower["reach"] *= _about(1.2)
	tower["damage"] = power * sort[0] * tower["reload"]
	tower["burn"] = power * tower.get("burn", 0.0)
	tower["blocker_health"] = power * tower.get("blocker_health", 1.0)
	tower["income"] = roundi(_gold * price * tower.get("income", 0.0))
	tower["damage_type"] = TYPES[_dice.below(TYPES.size())]
	tower["aim"] = TfFormat2.TOWER["aim"][2][maxi(_dice.between(-6, 4), 0)]
	tower.merge({"name": "t%d" % line, "cost": roundi(_gold * price), "detects": line == 1})
	_add_with_upgrades(tower, _dice.between(1, 2))


func _add_with_upgrades(tower: Dictionary, depth: int) -> void:
	data["towers"].append(tower)
	for branch: int in 1 + int(_dice.chance(30)) if depth > 0 else 0:
		var upgrade: Dictionary = tower.merged({"upgrade_of": tower["name"]}, true)
		upgrade["name"] += "ab"[branch]
		upgrade["cost"] = roundi(tower["cost"] * 1.5 * _about(1.2))
		upgrade["reach"] *= 1.0 + 0.1 * _dice.below(3)
		upgrade["income"] *= 2
		for key: String in ["damage", "burn", "blocker_health", "boost_damage", "boost_rate"]:
			upgrade[key] = tower.get(key, 0.0) * (1.6 if key.begins_with("boost") else 2.2) * _about(1.15)
		_add_with_upgrades(upgrade, depth - 1)


func _make_wild() -> void:
	data["environment"] = {"max_enemies": [3, 20, 1000][_dice.below(3)], "max_towers": _dice.between(4, 30)}
	for tower: Dictionary in data["towers"]:
		_mix_in(tower, TfFormat2.TOWER, ["cost", "reach", "min_reach"])
		tower["blocker_health"] = maxf(tower["blocker_health"], 0.001)
	for enemy: Dictionary in data["enemies"]:
		_mix_in(enemy, TfFormat2.ENEMY, ["speed", "split_count", "gap"])
		enemy["immune"] = TfFormat2.ENEMY["immune"][2].filter(
			func(_word: String) -> bool: return _dice.chance(15)
		)


## Some keys get an everyday value, and a few the least or the most that they may have.
func _mix_in(row: Dictionary, keys: Dictionary, spared: Array[String]) -> void:
	for key: String in keys:
		if key in spared or not _dice.chance(18):
			continue
		if keys[key][0] == TfFormat2.Type.FLAG:
			row[key] = true
		elif keys[key][0] in [TfFormat2.Type.WHOLE, TfFormat2.Type.NUMBER]:
			var value: float = _about(8.0) * (1.0 if keys[key][3] > 1 else 0.3)
			value = (
				keys[key][2 + _dice.below(2)]
				if _dice.chance(8)
				else clampf(value, keys[key][2], keys[key][3])
			)
			row[key] = ceilf(value) if keys[key][0] == TfFormat2.Type.WHOLE else value
