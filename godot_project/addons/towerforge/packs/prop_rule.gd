@tool
class_name TfPropRule
extends RefCounted
## Where props stand, how densely and in what groups. The first rule that takes a cell has it.

const KEYS: Array[String] = ["on", "beside", "heights", "density", "models", "groups"]
const GROUNDS: Array[String] = ["open", "trees", "rocks", "water", "resource"]
## The meshes that [code]view/art/nature.gd[/code] sculpts in a theme's own colours.
const SHAPES: Array[String] = [
	"oak",
	"pine",
	"snowy_pine",
	"palm",
	"cactus",
	"boulder",
	"snowy_boulder",
	"crag",
	"mesa",
	"grass",
	"flowers",
	"bush",
	"pebbles",
	"drift",
]
const MAX_MODELS: int = 64
const MAX_GROUPS: int = 16
const MAX_IN_A_GROUP: int = 8

## A [enum TfLevel.Ground].
var ground: int
## One of the four cells around must hold one of these grounds; empty for any cell.
var beside: PackedInt32Array = []
var heights: Vector2i = Vector2i(0, TfLevel.MAX_HEIGHT)
var density: float = 1.0
## Each is a [TfModel], or the name of one of [constant SHAPES].
var models: Array = []
## Each lists the sizes of the props that share a cell.
var groups: Array[Array] = []
## Whether it takes cells by chance alone.
var is_everywhere: bool


func _init(manifest: TfManifest, value: Variant, place: String) -> void:
	var data: Dictionary = manifest.table(value, place, KEYS)
	ground = TfLevel.GROUND_NAMES.find(manifest.word(data.get("on"), place + ".on", GROUNDS))
	for kind: Variant in manifest.list(data.get("beside", []), place + ".beside", 0, GROUNDS.size() + 2):
		beside.append(TfLevel.GROUND_NAMES.find(manifest.word(kind, place + ".beside", TfLevel.GROUND_NAMES)))
	var steps: Array = manifest.list(data.get("heights", [heights.x, heights.y]), place + ".heights", 1, 2)
	steps = steps.map(manifest.number.bind(place + ".heights", 0, TfLevel.MAX_HEIGHT))
	is_everywhere = "beside" not in data and "heights" not in data
	if not steps.is_empty():
		heights = Vector2i(steps.min(), steps.max())
	density = manifest.number(data.get("density", 1), place + ".density", 0, 1)
	for title: Variant in manifest.list(data.get("models"), place + ".models", 0, MAX_MODELS):
		var word: String = str(title).strip_edges().to_lower()
		models.append(word if word in SHAPES else manifest.model(title, place + ".models", SHAPES))
	for group: Variant in manifest.list(data.get("groups", [[1]]), place + ".groups", 1, MAX_GROUPS):
		var sizes: Array = manifest.list(group, place + ".groups", 1, MAX_IN_A_GROUP)
		groups.append(sizes.map(manifest.number.bind(place + ".groups", 0.1, 1.8)))


## Whether [param cell], which holds this rule's ground, lies where the rule applies.
func suits(level: TfLevel, cell: int) -> bool:
	if level.heights[cell] < heights.x or level.heights[cell] > heights.y:
		return false
	for near: int in level.disc(cell, 1):
		if near != cell and level.ground[near] in beside:
			return true
	return beside.is_empty()
