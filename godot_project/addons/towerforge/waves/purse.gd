@tool
class_name TfPurse
extends RefCounted
## How much enemy a level can afford to send in each wave.
##
## Every enemy pays a bounty. Where the rules limit their health, a player who has been paid enough
## cannot be beaten by any wave at all, so a hard level must be sparing until near its end.

## Turns the rules' figures into the gold at which a defence is past beating. Fitted by play under `keep`.
const HEADROOM: float = 0.12

## Even so, the mean wave may pay about this share of a tower's price.
const LEAST_BOUNTY: float = 0.7
## One wave may pay this many times its share.
const LEEWAY: float = 1.8

var _rules: TfRules
var _bounties: PackedFloat64Array = []
var _usual_rate: float


## [param heights] is the level's curve.
func _init(board: TfBoard, kinds: Array, heights: PackedFloat64Array, difficulty: float) -> void:
	var rules: TfRules = board.rules
	_rules = rules
	var ceiling: float = 0.0
	var sums: Vector2 = Vector2.ZERO
	for kind: int in kinds:
		var best: float = 1e-9
		for line: String in board.lines():
			best = maxf(best, TfCast.power(rules, line, kind))
		var gap: float = maxf(TfWavePlan.DENSEST * rules.kinds[kind].gap / 1000.0, TfWavePlan.LEAST_GAP)
		ceiling = maxf(ceiling, TfCast.weight(rules, kind) / gap / best)
		sums += Vector2(_rate_of(rules, kind), 1)
	var scale: float = TfBoard.scale_of(rules, heights.size() - 1, 100, board.level.strength) / 1e6
	ceiling *= HEADROOM * rules.terms["health_range"][1] * scale / (0.05 + 1.5 * difficulty ** 2)
	var given: float = board.level.gold + income(board.level, rules) * heights.size()
	var price: float = 0.0
	for model: int in board.first_models():
		price += float(rules.models[model].cost) / board.lines().size()
	var bounty: float = maxf(
		ceiling - given, maxf(0.7 * given, LEAST_BOUNTY * price * heights.size() * (1.4 - difficulty))
	)
	var shares: Array = Array(heights).map(func(height: float) -> float: return exp(2.5 * height))
	var all: float = (
		shares.reduce(func(first: float, second: float) -> float: return first + second) - exp(2.5)
	)
	for share: float in shares:
		_bounties.append(bounty * share / maxf(all, 1))
	_usual_rate = sums.x / sums.y


## Whether these rules hold health to so narrow a range that gold must be minded.
static func is_tight(rules: TfRules) -> bool:
	return rules.terms["health_range"][1] < 3


## After each wave, at the most.
static func income(level: TfLevel, rules: TfRules) -> float:
	return rules.terms["wave_bonus"] + rules.terms["resource_income"] * level.resources.size()


## As [TfWavePlan] measures it.
func size_for(wave: int) -> float:
	return _bounties[wave] / _usual_rate


func most_for(wave: int, plan: TfWavePlan) -> float:
	return LEEWAY * _bounties[wave] / rate_of(_rules, plan)


## The gold that it pays for each unit of its size.
static func rate_of(rules: TfRules, plan: TfWavePlan) -> float:
	var escort: int = plan.lead if plan.escort == TfWavePlan.NOBODY else plan.escort
	return lerpf(_rate_of(rules, escort), _rate_of(rules, plan.lead), plan.lead_share)


static func _rate_of(rules: TfRules, kind: int) -> float:
	return maxf(TfCast.bounty(rules, kind) / TfCast.weight(rules, kind), 1e-9)
