@tool
class_name TfCast
extends RefCounted
## What the rules' figures say of each kind of enemy: how much it weighs, and what can stop it.

## A kind that usually comes in no more than this number cannot be sized finely.
const FEW: int = 2
const FEATURES: int = 9


## Rules of format 1 have no such flag, so there it is a kind that comes in twos and takes several lives.
static func is_boss(rules: TfRules, kind: int) -> bool:
	return (
		rules.kinds[kind].figures["boss"]
		or (rules.format == 1 and is_heavy(rules, kind) and rules.kinds[kind].lives > 2)
	)


static func is_heavy(rules: TfRules, kind: int) -> bool:
	return rules.enemies[kind]["pack"] <= FEW


## A rough measure of what it takes to stop one, in points of health.
static func weight(rules: TfRules, kind: int) -> float:
	var figures: Dictionary = rules.kinds[kind].figures
	var own: float = figures["health"] + figures["shield"] + 5 * figures["armour"]
	own += minf(4 * (figures["regen"] + figures["shield_regen"]) + figures["heal"], own)
	var children: int = rules.kinds[kind].children
	return (
		own * sqrt(figures["speed"])
		+ (children * weight(rules, rules.kinds[kind].child) if children else 0.0)
	)


static func heaviest(rules: TfRules, kinds: Array) -> int:
	return kinds.reduce(func(a: int, b: int) -> int: return a if weight(rules, a) >= weight(rules, b) else b)


## With that of all it splits into.
static func bounty(rules: TfRules, kind: int) -> float:
	var children: int = rules.kinds[kind].children
	return rules.kinds[kind].bounty + (children * bounty(rules, rules.kinds[kind].child) if children else 0.0)


## Whether these [param lines] of towers can hit it, and all that it splits into.
static func can_be_stopped(rules: TfRules, kind: int, lines: Array) -> bool:
	var models: Array = rules.models.filter(func(model: TfRules.Model) -> bool: return model.tower in lines)
	if rules.kinds[kind].hidden and not models.any(func(one: TfRules.Model) -> bool: return one.arms.detects):
		return false
	if not lines.any(func(line: String) -> bool: return power(rules, line, kind) > 0):
		return false
	return rules.kinds[kind].children == 0 or can_be_stopped(rules, rules.kinds[kind].child, lines)


static func fights(rules: TfRules, line: String) -> bool:
	return range(rules.kinds.size()).any(func(kind: int) -> bool: return power(rules, line, kind) > 0)


## Roughly the most health that a line takes from it in a second, for each piece of gold.
static func power(rules: TfRules, line: String, kind: int) -> float:
	var most: float = 0.0
	for model: TfRules.Model in rules.models:
		if model.tower == line and model.figures["damage"] + model.figures["burn"] > 0:
			var targets: float = 1 + 0.4 * model.figures["chain"] + 0.6 * model.figures["splash"]
			var rate: float = model.damage[kind] * targets * maxi(model.figures["blockers"], 1) / model.reload
			most = maxf(most, rate * model.reach / maxi(model.invested, 1))
	return most


## How much a player has to learn about it. The rules' own order breaks ties, since most list the plain first.
static func strangeness(rules: TfRules, kind: int) -> float:
	var figures: Dictionary = rules.kinds[kind].figures
	var total: float = (
		0.12 * kind
		- 3 * float(kind == 0)
		+ 100 * float(is_boss(rules, kind))
		+ 10 * float(is_heavy(rules, kind))
	)
	total += 3 * float(figures["hidden"]) + 2 * float(figures["flying"])
	for key: String in ["armour", "shield", "regen", "heal"]:
		total += 0.5 * float(figures[key] > 0)
	if rules.format > 1 and figures["takes"].values().any(func(share: float) -> bool: return share < 0.6):
		total += 1.3
	return (
		total
		+ 0.3 * float(rules.kinds[kind].children > 0)
		+ 0.8 * log(weight(rules, kind) / weight(rules, 0))
	)


## The [param kinds] in the order in which a player is best shown them.
static func plainest_first(rules: TfRules, kinds: Array) -> Array[int]:
	var ordered: Array[int] = []
	ordered.assign(kinds)
	ordered.sort_custom(func(a: int, b: int) -> bool: return strangeness(rules, a) < strangeness(rules, b))
	return ordered


## As a policy sees it.
static func features(rules: TfRules, kind: int) -> PackedFloat32Array:
	var figures: Dictionary = rules.kinds[kind].figures
	return [
		log(figures["speed"]),
		minf(5 * figures["armour"] / figures["health"], 3),
		minf(figures["shield"] / figures["health"], 3),
		minf(10 * (figures["regen"] + figures["heal"] / 3) / figures["health"], 3),
		float(figures["flying"]),
		float(figures["hidden"]),
		float(is_heavy(rules, kind)),
		float(rules.kinds[kind].children > 0),
		log(1.0 + figures["lives"]) - 0.7,
	]
