@tool
class_name TfTheme
extends RefCounted
## A pack in the skins that a level states, and the pieces made from it so far.

static var _loaded: Dictionary[TfPack, TfTheme] = {}


## One way to fill a cell: by a pack's rule, with a skin or a tile, or else as its ground always is.
class Placing:
	var ground: int
	var rule: TfPropRule
	var skin: TfModel
	## With a variant in its low four bits, it names a piece.
	var key: int
	## A cell whose roll, from 0 to 255, is below this goes on to the next placing.
	var least_roll: int = 0
	var is_choosy: bool = false
	var is_bare: bool = false
	var is_tile: bool = false
	## Sculpted props on open ground are merged into one mesh, and left out of frames.
	var is_tuft: bool = false

	func _init(on: int, number: int, by: TfPropRule = null, worn: TfModel = null) -> void:
		ground = on
		key = number << 4
		rule = by
		skin = worn
		if rule != null:
			least_roll = roundi((1.0 - rule.density) * 256)
			is_choosy = not rule.is_everywhere
			is_bare = rule.models.is_empty()
			var is_sculpted: bool = rule.models.all(func(prop: Variant) -> bool: return prop is String)
			is_tuft = ground == TfLevel.Ground.OPEN and is_sculpted and not is_bare


var pack: TfPack
## Null where the sculpted one stands.
var base: TfModel
var spawn: TfModel
var tower_skin: TfModel
## By [enum TfLevel.Ground], the placings to try in turn.
var placings: Array[Array] = []
var terrain_pieces: Dictionary[int, TfPiece] = {}
## By a level's size, its terrain where it is all flat and dry.
var flat_terrains: Dictionary[Vector2i, Array] = {}
var road_pieces: Dictionary[int, TfPiece] = {}
var cover_pieces: Dictionary[int, TfPiece] = {}
var named_pieces: Dictionary[String, TfPiece] = {}

var _skin_placings: Dictionary[String, Placing] = {}
var _named_by_base: Dictionary[TfModel, Dictionary] = {}


func _init(of_pack: TfPack) -> void:
	pack = of_pack
	base = pack.landmarks.get("base")
	spawn = pack.landmarks.get("spawn")


## The theme of this name, in no skins.
static func named(theme: String) -> TfTheme:
	var found: TfPack = TfPacks.named(theme)
	if not _loaded.has(found):
		_loaded[found] = TfTheme.new(found)
		_loaded[found]._sort_rules()
	return _loaded[found]


static func of(level: TfLevel) -> TfTheme:
	return named(level.theme) if level.skins.is_empty() else named(level.theme)._in_skins(level.skins)


## A palette entry. Where the entry is a list, [param index] wraps around it.
func colour(key: String, index: int = 0) -> Color:
	var colours: PackedColorArray = pack.palette[key]
	return colours[posmod(index, colours.size())]


func _sort_rules() -> void:
	var count: int = TfLevel.Ground.size()
	for ground: int in count:
		placings.append([])
	count = _add_rules(pack.props.slice(0, pack.own_props), count)
	for kind: String in pack.tiles.models.keys().filter(TfLevel.GROUND_NAMES.has):
		var tiled: Placing = Placing.new(TfLevel.GROUND_NAMES.find(kind), count)
		tiled.is_tile = true
		placings[tiled.ground].append(tiled)
		count += 1
	count = _add_rules(pack.props.slice(pack.own_props), count)
	for ground: int in [TfLevel.Ground.SLOT, TfLevel.Ground.RESOURCE]:
		placings[ground].append(Placing.new(ground, ground))
	for role: String in pack.skins:
		var ground: int = TfLevel.Ground.SLOT if role == "tower" else TfLevel.Ground.ROCKS
		for title: String in pack.skins[role]:
			_skin_placings[role + " " + title] = Placing.new(ground, count, null, pack.skins[role][title])
			count += 1


## Outfits are too many to keep, so each is made anew, over the pieces of the plain theme.
func _in_skins(skins: Dictionary) -> TfTheme:
	var dressed: TfTheme = TfTheme.new(pack)
	dressed.placings = placings.duplicate()
	dressed.terrain_pieces = terrain_pieces
	dressed.flat_terrains = flat_terrains
	dressed.road_pieces = road_pieces
	dressed.cover_pieces = cover_pieces
	dressed.named_pieces = named_pieces
	for role: String in skins:
		var placing: Placing = _skin_placings[role + " " + skins[role]]
		if role == "base":
			dressed.base = placing.skin
			var none: Dictionary[String, TfPiece] = {}
			dressed.named_pieces = _named_by_base.get_or_add(placing.skin, none)
		else:
			dressed.placings[placing.ground] = [placing]
		if role == "tower":
			dressed.tower_skin = placing.skin
	return dressed


## Their placings are numbered from [param count]. Returns the next number.
func _add_rules(rules: Array, count: int) -> int:
	for rule: TfPropRule in rules:
		placings[rule.ground].append(Placing.new(rule.ground, count, rule))
		count += 1
	return count
