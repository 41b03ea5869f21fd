@tool
class_name TfStandIn
extends RefCounted
## Plain towers for rules that have none, so that waves can be drafted before a studio's own game plays them.

## What the starting gold buys, and the seconds in which one of them kills the usual enemy.
const TOWERS_AT_FIRST: float = 3.5
const SECONDS: float = 3.0


## The rules themselves, if they have towers.
static func for_rules(rules: TfRules) -> TfRules:
	if not rules.towers.is_empty():
		return rules
	var data: Dictionary = TfRestating.in_format_2(rules, true)
	var weights: Array = range(rules.kinds.size()).map(
		func(kind: int) -> float: return TfCast.weight(rules, kind)
	)
	weights.sort()
	var cost: int = maxi(roundi((rules.terms["gold"][0] + rules.terms["gold"][1]) / 2 / TOWERS_AT_FIRST), 1)
	var damage: float = weights[(weights.size() - 1) / 2] / SECONDS
	var tower: Dictionary = {
		"name": "tower",
		"cost": cost,
		"damage": damage,
		"reload": 1,
		"reach": 2.6,
		"hits": "both",
		"detects": true
	}
	data["towers"] = [tower, {"name": "keep", "upgrade_of": "tower", "cost": 2 * cost, "damage": 3 * damage}]
	data.get("environment", {}).erase("tower_types")
	return TfRules.new(JSON.stringify(data))
