@tool
class_name TfTileSet
extends RefCounted
## A pack's square tiles for roads and ground. Kits agree on no direction, so a road's is read from its tile.

## The sides that each shape's road leaves by, as bits in the order of [constant TfGrid.SIDES].
const ROADS: Dictionary[String, int] = {
	"straight": 0b0101, "corner": 0b0011, "junction": 0b0111, "crossing": 0b1111, "end": 0b0001
}
const STAND_INS: Dictionary[String, String] = {"junction": "crossing", "end": "straight"}
const GROUNDS: Array[String] = ["ground", "trees", "rocks", "resource"]
const MAX_VARIANTS: int = 16

## A list of [TfModel] for each of [constant ROADS] and [constant GROUNDS] that the pack has.
var models: Dictionary[String, Array] = {}
## How far a tile's foot lies above a cell's ground, and a road's surface does.
var foot: float = 0.0
var road_top: float = TfGrid.ROAD_TOP


func read(manifest: TfManifest, value: Variant) -> void:
	var given: Dictionary = manifest.table(value, "tiles", ROADS.keys() + GROUNDS)
	for kind: String in given:
		var place: String = "tiles." + kind
		for file: Variant in manifest.list(given[kind], place, 1, MAX_VARIANTS):
			var model: TfModel = manifest.model(file, place)
			if model != null and model.is_square():
				models.get_or_add(kind, []).append(model)
			elif model != null:
				manifest.fail(place, "%s does not fill a square, seen from above; cells are square" % file)
		if kind in GROUNDS and "ground" not in given:
			manifest.fail(place, "give tiles.ground too, which these stand among")
	var shapes: Array = ROADS.keys().filter(func(shape: String) -> bool: return shape in models)
	var road: float = surface_of_road(models[shapes[0]][0]) if shapes else 0.0
	foot = TfGrid.ROAD_TOP - road
	if has_ground():
		foot = -models["ground"][0].appearance().height_of_top(0.5)
		road_top = foot + road if shapes else road_top


func has_ground() -> bool:
	return "ground" in models


## The tile for a junction of [TfGrid], or null if the pack has none of that shape.
func road_piece(junction: int, variant: int) -> TfTilePiece:
	var sides: int = 0
	for side: int in 4:
		sides |= int(TfGrid.climb_of(junction, side) >= 0) << side
	var is_its_shape: Callable = func(shape: String) -> bool:
		return range(4).any(func(quarters: int) -> bool: return _turned(ROADS[shape], quarters) == sides)
	var shape: String = ROADS.keys().filter(is_its_shape)[0]
	shape = shape if shape in models else STAND_INS.get(shape, "")
	if shape not in models:
		return null
	var model: TfModel = models[shape][variant % models[shape].size()]
	var openness: Array = range(4).map(model.appearance().edge_contrast)
	var fits: Array = range(4).map(
		func(quarters: int) -> float:
			var sum: float = 0.0
			for side: int in 4:
				sum += openness[side] * (sides >> (side + quarters) % 4 & 1)
			return sum
	)
	# The search undoes the manifest's own turn, which is meant to correct it.
	return TfTilePiece.new(model, fits.find(fits.max()) - roundi(model.turn / 90), foot, junction)


func ground_piece(kind: String, variant: int) -> TfTilePiece:
	return TfTilePiece.new(models[kind][variant % models[kind].size()], 0, foot)


## Where the road leaves the tile; its middle may be off the road, as a corner's is.
static func surface_of_road(model: TfModel) -> float:
	return model.appearance().height_at_edge(openest_side(model))


static func openest_side(model: TfModel) -> int:
	var openness: Array = range(4).map(model.appearance().edge_contrast)
	return openness.find(openness.max())


static func _turned(sides: int, quarters: int) -> int:
	return (sides << quarters | sides >> 4 - quarters) & 15
