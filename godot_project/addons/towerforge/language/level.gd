@tool
class_name TfLevel
extends RefCounted
## A built level: what a level program describes, cell by cell.
##
## A cell is the index [code]y * width + x[/code], with the origin at the top left.

enum Ground { OPEN, ROAD, SLOT, RESOURCE, WATER, TREES, ROCKS }

const FORMAT: int = 1
const GROUND_NAMES: Array[String] = ["open", "road", "slot", "resource", "water", "trees", "rocks"]
const MAX_HEIGHT: int = 4

var width: int
var height: int
var theme: String = "meadow"
## For a role, the name of one of the theme's skins.
var skins: Dictionary = {}
## Each road's cells from its spawn to its base. Roads may share cells, cross and double back.
var roads: Array[PackedInt32Array] = []
var slots: PackedInt32Array = []
var resources: PackedInt32Array = []
## One [enum Ground] for each cell.
var ground: PackedByteArray = []
## 0 to [constant MAX_HEIGHT] for each cell.
var heights: PackedByteArray = []
var gold: int = 150
var lives: int = 20
## Scales the health of every enemy, in percent.
var strength: int = 100
## Each wave is an array of groups: [code]{enemy, count, health, road}[/code]. Health is in
## percent. Road counts from 1; with 0 the group's enemies take the roads in turn. A group may also have a
## [code]gap[/code] between its enemies and a [code]delay[/code] before the first, in seconds.
var waves: Array[Array] = []
## The lines of towers that may be built. With none, all may.
var towers: Array[String] = []


func _init(columns: int, rows: int) -> void:
	width = columns
	height = rows
	ground.resize(width * height)
	heights.resize(width * height)


## It shares nothing with this one.
func copy() -> TfLevel:
	var other: TfLevel = TfLevel.new(width, height)
	for property: Dictionary in get_property_list():
		if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE:
			var value: Variant = get(property["name"])
			if value is Array or value is Dictionary:
				value = value.duplicate(true)
			elif value is PackedByteArray or value is PackedInt32Array:
				value = value.duplicate()
			other.set(property["name"], value)
	return other


func cell_at(place: Vector2i) -> int:
	return place.y * width + place.x


func place_of(cell: int) -> Vector2i:
	return Vector2i(cell % width, cell / width)


func contains(place: Vector2i) -> bool:
	return place.x >= 0 and place.y >= 0 and place.x < width and place.y < height


## The cells whose centres lie within [param radius] of the centre of [param cell].
func disc(cell: int, radius: int) -> PackedInt32Array:
	var centre: Vector2i = place_of(cell)
	var cells: PackedInt32Array = []
	for y: int in range(maxi(centre.y - radius, 0), mini(centre.y + radius + 1, height)):
		var half: int = int(sqrt(radius * radius - (y - centre.y) * (y - centre.y)))
		for x: int in range(maxi(centre.x - half, 0), mini(centre.x + half + 1, width)):
			cells.append(y * width + x)
	return cells


## Those where [param plane], which has a figure for each cell, has [param value].
static func cells_with(plane: PackedByteArray, value: int) -> PackedInt32Array:
	var cells: PackedInt32Array = []
	var cell: int = plane.find(value)
	while cell >= 0:
		cells.append(cell)
		cell = plane.find(value, cell + 1)
	return cells


## Whether two cells share an edge or a corner.
func touches(first: int, second: int) -> bool:
	return place_of(first).distance_squared_to(place_of(second)) <= 2


## The level as level JSON, without a playtest.
func to_dictionary() -> Dictionary:
	var rows: Array[Array] = []
	for y: int in height:
		rows.append(Array(heights.slice(y * width, (y + 1) * width)))
	var scenery: Dictionary = {}
	for kind: Ground in [Ground.WATER, Ground.TREES, Ground.ROCKS]:
		scenery[GROUND_NAMES[kind]] = _pairs(cells_with(ground, kind))
	var fields: Dictionary = {
		"format": FORMAT,
		"size": [width, height],
		"theme": theme,
		"roads": roads.map(_pairs),
		"slots": _pairs(slots),
		"resources": _pairs(resources),
		"scenery": scenery,
		"heights": rows,
		"gold": gold,
		"lives": lives,
		"strength": strength,
		"waves": waves,
	}
	if towers:
		fields["towers"] = towers
	return fields if skins.is_empty() else fields.merged({"skins": skins})


## Whether anything would wear a skin for [param role]. A prop skin stands on the rocks.
func shows(role: String) -> bool:
	return role != "prop" or ground.has(Ground.ROCKS)


func _pairs(cells: PackedInt32Array) -> Array[Array]:
	var pairs: Array[Array] = []
	for cell: int in cells:
		pairs.append([cell % width, cell / width])
	return pairs
