@tool
class_name TfKind
extends RefCounted
## A kind of enemy, in [TfUnits]. Reaches are squared.

## In the order of the core's [code]Kind[/code].
const FIELDS: Array[String] = [
	"health",
	"speed",
	"armour",
	"bounty",
	"lives",
	"gap",
	"hidden",
	"blockable",
	"shield",
	"shield_regen",
	"regen",
	"heal",
	"heal_reach",
	"heal_every",
	"child",
	"children",
	"attack",
]

var index: int
## Every key of rules format 2, in the file's units.
var figures: Dictionary
var health: int
var speed: int
var armour: int
var bounty: int
var lives: int
var gap: int
var hidden: bool
var blockable: bool
var shield: int
var shield_regen: int
var regen: int
var heal: int
var heal_reach: int
var heal_every: int
## The kind that it splits into, and how many of them.
var child: int
var children: int
var attack: int


func _init(stated: Dictionary, names: PackedStringArray) -> void:
	figures = stated
	index = names.find(figures["name"])
	for key: String in ["health", "armour", "shield", "heal"]:
		set(key, roundi(figures[key] * TfUnits.POINT))
	for key: String in ["shield_regen", "regen", "attack"]:
		set(key, roundi(figures[key] * TfUnits.POINT / 1000))
	for key: String in ["gap", "heal_every"]:
		set(key, roundi(figures[key] * 1000))
	for key: String in ["bounty", "lives", "hidden"]:
		set(key, figures[key])
	speed = roundi(figures["speed"] * TfUnits.CELL / 1000)
	blockable = not figures["flying"] and "block" not in figures["immune"]
	heal_reach = TfUnits.squared(roundi(figures["heal_reach"] * TfUnits.WHOLE))
	child = names.find(figures["splits_into"])
	children = figures["split_count"] if child >= 0 else 0
