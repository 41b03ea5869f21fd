@tool
class_name TfDrill
extends RefCounted
## A drafted level to practise on, with enemies just strong enough for lives to be at stake.

const LEAST_SIDE: int = 7
const MOST_SIDE: int = 20
## How often a level has one, two and three roads.
const ROAD_WEIGHTS: PackedInt32Array = [6, 3, 1]
const STRENGTHS: Vector2i = Vector2i(15, 600)
const HALVINGS: int = 6
## The strength drawn, in percent of the least at which the panel's expert loses a tenth of its lives.
const STAKES: Vector2i = Vector2i(95, 140)

var level: TfLevel

var _builder: TfBuilder


## With no [param size], each side is drawn from [constant LEAST_SIDE] to [constant MOST_SIDE].
func _init(rules: TfRules, dice: TfDice, size: Vector2i = Vector2i.ZERO) -> void:
	_builder = drafted(rules, dice, size)
	level = _builder.level
	level.strength = _brink(rules, dice) * dice.between(STAKES.x, STAKES.y) / 100


static func drafted(rules: TfRules, dice: TfDice, size: Vector2i) -> TfBuilder:
	if size == Vector2i.ZERO:
		size = Vector2i(dice.between(LEAST_SIDE, MOST_SIDE), dice.between(LEAST_SIDE, MOST_SIDE))
	var roads: int = 1 + dice.weighted(ROAD_WEIGHTS)
	# A branch needs ground that the first road has left free.
	var length: int = size.x * size.y * dice.between(16, 38 - 6 * roads) / 100
	var brief: Dictionary = {
		"size": [size.x, size.y], "roads": roads, "road_length": maxi(length, TfBuilder.MIN_ROAD)
	}
	return TfDrafter.new(brief, rules, dice).builder


## No drill of this [param size] has more slots.
static func most_slots(size: Vector2i) -> int:
	return maxi(size.x * size.y * 11 / 100, TfPanel.MIN_SLOTS)


func text() -> String:
	return TfPrinter.with_strength(_builder.text(), level.strength)


func _brink(rules: TfRules, dice: TfDice) -> int:
	var bounds: Vector2i = STRENGTHS
	for _halving: int in HALVINGS:
		level.strength = roundi(sqrt(bounds.x * bounds.y))
		var holds: bool = TfPanel.lives_left(TfBoard.new(level, rules), "expert", dice) * 10 > level.lives * 9
		bounds[0 if holds else 1] = level.strength
	return bounds.y
