@tool
class_name TfPacks
extends RefCounted
## The packs of this process: the built-in themes, and those of the user.
##
## Unless [method use] says otherwise, the user's are the folders that TOWERFORGE_PACKS lists, one
## a line, and those in [constant SHIPPED] beside the program.

const BUILT_IN: String = "res://addons/towerforge/packs"
const FALLBACK: String = "meadow"
const VARIABLE: String = "TOWERFORGE_PACKS"
const SHIPPED: String = "towerforge.packs"

static var _built_in: Dictionary[String, TfPack] = {}
static var _own: Dictionary[String, TfPack] = {}
static var _problem: String = ""
static var _is_chosen: bool = false
static var _lock: Mutex = Mutex.new()


## Opens the packs in [param folders], in place of any before. Returns what is wrong, or nothing.
static func use(folders: PackedStringArray, rules: TfRules = TfRules.in_use()) -> String:
	var opened: Dictionary[String, TfPack] = {}
	var problems: PackedStringArray = []
	for folder: String in folders:
		var pack: TfPack = TfPack.new(folder, rules)
		if pack.problems.is_empty() and (pack.theme in opened or pack.theme in TfVocabulary.THEMES):
			pack.problems.append("%s: the theme '%s' exists already; rename it" % [pack.path, pack.theme])
		problems.append_array(pack.problems)
		if pack.problems.is_empty():
			opened[pack.theme] = pack
	_own = opened
	_problem = "\n".join(problems)
	_is_chosen = true
	return _problem


## The user's packs that have no problem, by theme.
static func own() -> Dictionary[String, TfPack]:
	_lock.lock()
	if not _is_chosen:
		var folders: PackedStringArray = OS.get_environment(VARIABLE).split("\n", false)
		var shipped: String = OS.get_executable_path().get_base_dir().path_join(SHIPPED)
		if DirAccess.dir_exists_absolute(shipped):
			folders.append_array(Array(DirAccess.get_directories_at(shipped)).map(shipped.path_join))
		_is_chosen = true
		if not folders.is_empty() and use(folders):
			push_warning(_problem)
	_lock.unlock()
	return _own


## Why some of the user's packs were left out, or nothing.
static func problem() -> String:
	own()
	return _problem


## Every theme that a level may state, the user's first.
static func themes(rules: TfRules) -> PackedStringArray:
	var names: PackedStringArray = own().keys()
	for theme: String in rules.themes:
		if theme not in names:
			names.append(theme)
	return names


## A theme of the rules that has no pack is a meadow.
static func named(theme: String) -> TfPack:
	return own()[theme] if theme in own() else built_in(theme if theme in TfVocabulary.THEMES else FALLBACK)


static func built_in(theme: String) -> TfPack:
	_lock.lock()
	if theme not in _built_in:
		_built_in[theme] = TfPack.new(BUILT_IN.path_join(theme), null)
	_lock.unlock()
	return _built_in[theme]


## The theme that a designer writes for [param theme].
static func like(theme: String) -> String:
	return own()[theme].like if theme in own() else theme


## The skins of [param theme] for [param role]: a [TfModel] by name.
static func skins(theme: String, role: String) -> Dictionary:
	return own()[theme].skins.get(role, {}) if theme in own() else {}
