@tool
class_name TfPack
extends RefCounted
## A theme, read from a folder of GLB files and their manifest. Check [member problems] before use.
##
## What the manifest leaves out is as in the built-in theme that it is [member like].

const FORMAT: int = 1
const KEYS: Array[String] = [
	"format",
	"theme",
	"like",
	"palette",
	"towers",
	"enemies",
	"base",
	"spawn",
	"props",
	"skins",
	"tiles",
	"models"
]
const MAX_TIERS: int = 8
const MAX_SKINS: int = 64
const MAX_RULES: int = 32

static var _not_in_a_name: RegEx = RegEx.create_from_string("(*UCP)[^\\w-]+")

var problems: PackedStringArray = []
## The manifest's.
var path: String
var theme: String
var like: String
var palette: Dictionary[String, PackedColorArray] = {}
## For a kind of tower, a [TfModel] for each tier.
var towers: Dictionary[String, Array] = {}
var enemies: Dictionary[String, TfModel] = {}
## The [code]base[/code] and the [code]spawn[/code].
var landmarks: Dictionary[String, TfModel] = {}
## Its own, and after [member own_props] of them those of the theme that it is like.
var props: Array[TfPropRule] = []
var own_props: int = 0
var tiles: TfTileSet = TfTileSet.new()
## For a role that has skins, a [TfModel] by name.
var skins: Dictionary[String, Dictionary] = {}
## The files that it is made of, from its folder.
var files: PackedStringArray = []

var _manifest: TfManifest


## A built-in pack has no [param rules], and is like no other.
func _init(folder: String, rules: TfRules) -> void:
	_manifest = TfManifest.new(folder)
	path = _manifest.path
	if _manifest.problems.is_empty():
		_read(rules)
	problems = _manifest.problems
	files = _manifest.used_files()


func _read(rules: TfRules) -> void:
	var version: Variant = _manifest.table(_manifest.data, "").get("format")
	if not (version is float and version == FORMAT):
		var is_newer: bool = version is float and version > FORMAT
		_manifest.fail(
			"format", "it is newer than this Towerforge reads; upgrade" if is_newer else 'add "format": 1'
		)
		return
	var data: Dictionary = _manifest.table(_manifest.data, "", KEYS)
	theme = _manifest.word(data.get("theme"), "theme")
	like = theme
	if rules != null:
		like = _manifest.word(data.get("like", TfPacks.FALLBACK), "like", TfVocabulary.THEMES)
		palette = TfPacks.built_in(like if like else TfPacks.FALLBACK).palette.duplicate()
		_manifest.adjust_models(data.get("models", {}))
		_read_units(data, rules)
		_read_skins(data.get("skins", {}))
		tiles.read(_manifest, data.get("tiles", {}))
	var colours: Dictionary = _manifest.table(data.get("palette", {}), "palette", palette.keys())
	for key: String in colours:
		palette[key] = _manifest.colours(colours[key], "palette." + key)
	for rule: Variant in _manifest.list(data.get("props", []), "props", 0, MAX_RULES):
		props.append(TfPropRule.new(_manifest, rule, "props[%d]" % props.size()))
	own_props = props.size()
	if rules != null and like:
		props.append_array(TfPacks.built_in(like).props)


func _read_units(data: Dictionary, rules: TfRules) -> void:
	var names: Array = rules.models.map(func(model: TfRules.Model) -> String: return model.name)
	var kinds: Dictionary = _manifest.table(
		data.get("towers", {}), "towers", names if rules.format > 1 else rules.towers.keys()
	)
	for kind: String in kinds:
		var tiers: Array = _manifest.list(kinds[kind], "towers." + kind, 1, MAX_TIERS)
		towers[kind] = tiers.map(_manifest.model.bind("towers." + kind))
	kinds = _manifest.table(data.get("enemies", {}), "enemies", Array(rules.enemy_names))
	for kind: String in kinds:
		enemies[kind] = _manifest.model(kinds[kind], "enemies." + kind)
	for landmark: String in ["base", "spawn"]:
		if landmark in data:
			landmarks[landmark] = _manifest.model(data[landmark], landmark)


func _read_skins(value: Variant) -> void:
	var roles: Dictionary = _manifest.table(value, "skins", TfGrammar.SKIN_ROLES)
	for role: String in roles:
		var place: String = "skins." + role
		for file: Variant in _manifest.list(roles[role], place, 0, MAX_SKINS):
			var model: TfModel = _manifest.model(file, place)
			if model == null:
				continue
			var title: String = _not_in_a_name.sub(model.name.to_lower(), "_", true).left(40)
			if title in skins.get_or_add(role, {}):
				_manifest.fail(place, "two skins are named '%s'; remove or rename one" % title)
			skins[role][title] = model
