@tool
class_name TfTheme
extends RefCounted
## A theme's manifest, a palette and lists of meshes, and the pieces made from it so far.

const FOLDER: String = "res://view/themes"
const FALLBACK: String = "meadow"

static var _loaded: Dictionary[String, TfTheme] = {}

## Lists of mesh names by role: [code]trees[/code], [code]rocks[/code] and [code]tufts[/code].
var meshes: Dictionary
var terrain_pieces: Dictionary[int, TfPiece] = {}
var road_pieces: Dictionary[int, TfPiece] = {}
var cover_pieces: Dictionary[int, TfPiece] = {}
var named_pieces: Dictionary[String, TfPiece] = {}

var _palette: Dictionary[String, PackedColorArray] = {}


func _init(manifest: Dictionary) -> void:
	meshes = manifest["meshes"]
	for key: String in manifest["palette"]:
		var entry: Variant = manifest["palette"][key]
		var colours: PackedColorArray = []
		for code: String in entry if entry is Array else [entry]:
			colours.append(Color.html(code))
		_palette[key] = colours


## The theme of this name. A level whose theme has no manifest is drawn as a meadow.
static func named(theme: String) -> TfTheme:
	if not _loaded.has(theme):
		var path: String = FOLDER.path_join(theme + ".json")
		var found: bool = theme == FALLBACK or ResourceLoader.exists(path)
		_loaded[theme] = TfTheme.new((load(path) as JSON).data) if found else named(FALLBACK)
	return _loaded[theme]


## A palette entry. Where the entry is a list, [param index] wraps around it.
func colour(key: String, index: int = 0) -> Color:
	var colours: PackedColorArray = _palette[key]
	return colours[posmod(index, colours.size())]
