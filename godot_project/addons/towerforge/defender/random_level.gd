@tool
class_name TfRandomLevel
extends RefCounted
## A drafted map with waves of any rules' enemies, which grow with the gold that a player can have.

const WAVES: Vector2i = Vector2i(6, 12)
const MOST_IN_A_GROUP: int = 30

var level: TfLevel

var _rules: TfRules
var _dice: TfDice
var _map: Array[Array]


## With no [param size] or number of [param waves], they are drawn too.
func _init(rules: TfRules, dice: TfDice, size: Vector2i = Vector2i.ZERO, waves: int = 0) -> void:
	_rules = rules
	_dice = dice
	var builder: TfBuilder = TfDrill.drafted(rules, dice, size)
	level = builder.level
	_map = TfParser.new(builder.text()).statements.filter(
		func(statement: Array) -> bool: return statement[0] not in ["gold", "lives", "wave", "strength"]
	)
	if rules.format > 1:
		level.gold = dice.between(rules.terms["gold"][0], rules.terms["gold"][1])
		level.lives = dice.between(rules.terms["lives"][0], rules.terms["lives"][1])
	level.strength = 100
	_write_waves(waves if waves else dice.between(WAVES.x, WAVES.y))


func text() -> String:
	var ending: Array[Array] = [["gold", level.gold], ["lives", level.lives]]
	ending.append_array(TfTranscriber.waves(level, TfBoard.NEVER))
	ending.append(["strength", level.strength])
	return TfPrinter.text(_map + ending)


## Sets the strength to [param percent] of the least at which [param player] loses a tenth of its lives.
func put_at_stake(player: String, percent: int) -> void:
	var playtest: TfPlaytest = TfPlaytest.new()
	playtest.players = [player]
	playtest.games = 2
	var bounds: Vector2i = Vector2i(5, 2000)
	for halving: int in 7:
		level.strength = roundi(sqrt(bounds.x * bounds.y))
		var holds: bool = playtest.report(TfBoard.new(level, _rules), halving)["lives_lost_share"] < 0.1
		bounds[0 if holds else 1] = level.strength
	level.strength = maxi(bounds.y * percent / 100, 1)


func _write_waves(count: int) -> void:
	var dearest: int = _rules.models.map(func(model: TfRules.Model) -> int: return model.invested).max()
	var gold: float = level.gold
	level.waves.clear()
	for wave: int in count:
		var spent: float = minf(gold, 0.7 * dearest * level.slots.size()) / maxf(level.gold, 1)
		var health: float = 7.0 * _toughness(0) * spent * lerpf(0.7, 1.1, float(wave) / count)
		var groups: Array = []
		var parts: int = _dice.between(1, mini(1 + wave, 3))
		for _part: int in parts:
			groups.append(_group(wave, health / parts * _dice.between(75, 125) / 100.0))
			gold += groups[-1]["count"] * _rules.kinds[_rules.enemy_names.find(groups[-1]["enemy"])].bounty
		gold += _rules.economy["wave_bonus"]
		level.waves.append(groups)


func _group(wave: int, health: float) -> Dictionary:
	var growth: float = 1.0 + wave * _rules.terms["wave_health_growth"]
	var kind: int = _dice.below(_rules.kinds.size()) if wave > 0 else 0
	kind = kind if _toughness(kind) * growth < 1.5 * health else 0
	var count: int = clampi(roundi(health / growth / _toughness(kind)), 1, MOST_IN_A_GROUP)
	var group: Dictionary = {"enemy": _rules.enemy_names[kind], "count": count, "road": 0}
	group["health"] = clampi(roundi(100 * health / growth / _toughness(kind) / count), 70, 1000)
	if level.roads.size() > 1 and _dice.chance(30):
		group["road"] = _dice.between(1, level.roads.size())
	if _dice.chance(20):
		group["gap"] = _dice.between(25, 150) / 100.0
	if _dice.chance(20):
		group["delay"] = _dice.between(1, 40) / 10.0
	return group


## Roughly the health of a plain enemy that is as hard to stop.
func _toughness(index: int) -> float:
	var kind: TfKind = _rules.kinds[index]
	var own: float = float(kind.health + kind.shield + 6 * kind.armour) * sqrt(kind.figures["speed"])
	own *= 2.0 if kind.hidden or kind.figures["boss"] else 1.0
	return own + (kind.children * _toughness(kind.child) if kind.children else 0.0)
