@tool
class_name TfArms
extends RefCounted
## What one model of tower can do, in [TfUnits]. All reaches but [member reach] are squared.

enum Aim { FIRST, LAST, STRONGEST, WEAKEST, NEAREST }

## In the order of the core's [code]Model[/code] and [code]Hit[/code].
const FIELDS: Array[String] = [
	"reload",
	"reach",
	"near",
	"aim",
	"splash",
	"chain",
	"chain_reach",
	"chain_keeps",
	"slow_time",
	"burn_time",
	"boost_damage",
	"boost_rate",
	"blockers",
	"blocker_health",
	"blocker_respawn",
	"detects",
	"income",
]
const HIT_FIELDS: Array[String] = ["lands", "blow", "lag", "stun", "knockback", "burn"]
## Format 1 slows by whole thousandths of a cell in a tick.
const FORMAT_1_SPEED: int = TfUnits.CELL / 1000 / TfUnits.TICK


## What a hit does to one kind of enemy, before boosts and armour.
class Hit:
	## Whether it does anything at all. A tower aims only at what it can affect.
	var lands: bool
	var blow: int
	## The speed that it takes away.
	var lag: int
	var stun: int
	var knockback: int
	var burn: int


var reload: int
var reach: int
var near: int
var aim: Aim
## -1 for none.
var splash: int
var chain: int
var chain_reach: int
var chain_keeps: int
var slow_time: int
var burn_time: int
var boost_damage: int
var boost_rate: int
var blockers: int
var blocker_health: int
var blocker_respawn: int
var detects: bool
var income: int
## By kind.
var hits: Array[Hit] = []


func _init(figures: Dictionary, kinds: Array[TfKind], format: int) -> void:
	for key: String in ["reach", "boost_damage", "boost_rate", "blocker_respawn"]:
		set(key, _thousandths(figures[key]))
	for key: String in ["chain", "blockers", "detects", "income"]:
		set(key, figures[key])
	reload = roundi(figures["reload"] * 1000 * TfUnits.FINE)
	near = ceili(_thousandths(figures["min_reach"]) ** 2 / 1e6)
	aim = Aim[figures["aim"].to_upper()]
	splash = TfUnits.squared(_thousandths(figures["splash"])) if figures["splash"] > 0 else -1
	chain_reach = TfUnits.squared(_thousandths(figures["chain_reach"]))
	chain_keeps = TfUnits.WHOLE - _thousandths(figures["chain_falloff"])
	slow_time = _thousandths(figures["slow_seconds"])
	burn_time = _thousandths(figures["burn_seconds"])
	blocker_health = roundi(figures["blocker_health"] * TfUnits.POINT)
	for kind: TfKind in kinds:
		hits.append(_hit(figures, kind, format))


func _hit(figures: Dictionary, kind: TfKind, format: int) -> Hit:
	var hit: Hit = Hit.new()
	if figures["hits"] == ("ground" if kind.figures["flying"] else "air"):
		return hit
	var takes: float = kind.figures["takes"].get(figures["damage_type"], 1.0)
	var immune: Array = kind.figures["immune"]
	hit.blow = roundi(figures["damage"] * takes * TfUnits.POINT)
	hit.lag = 0 if "slow" in immune else TfUnits.share(kind.speed, _thousandths(figures["slow"]))
	hit.stun = 0 if "stun" in immune else _thousandths(figures["stun_seconds"])
	hit.knockback = 0 if "knockback" in immune else roundi(figures["knockback"] * TfUnits.CELL)
	hit.burn = 0 if "burn" in immune else roundi(figures["burn"] * takes * TfUnits.POINT / 1000)
	if format == 1:
		hit.blow = maxi(hit.blow / TfUnits.POINT, 1) * TfUnits.POINT
		hit.lag -= hit.lag % FORMAT_1_SPEED
	hit.lands = hit.blow + hit.lag + hit.stun + hit.knockback + hit.burn > 0
	return hit


func _thousandths(figure: float) -> int:
	return roundi(figure * 1000)
