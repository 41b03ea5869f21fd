@tool
class_name TfBuilder
extends RefCounted
## Writes a level program one action at a time, and says which actions are legal next.
##
## Whatever legal actions are taken, the program ends, and is a valid level with enough slots,
## waves and lives for a real game. A brief has [code]size[/code] and may have
## [code]difficulty[/code], [code]road_length[/code], [code]theme[/code], [code]roads[/code],
## [code]resources[/code] (how many), [code]skins[/code] (see [TfDresser]) and [code]keep[/code]
## (see [TfScaffold]). A pack's theme is written with the word of the theme that it is like.

enum Section { THEME, ROAD_START, ROAD, SLOTS, SCENERY, GOLD, LIVES, WAVES, STRENGTH, FINISHED }

const DONE: int = 0
const MIN_ROAD: int = 8
const MAX_WAVES: int = 10
## There is at most one slot, and one statement of scenery, for this many cells.
const CELLS_FOR_EACH: int = 6
const HINT_PLANES: int = 3
## The part of a level, as a brief can keep it, that each cell word of the scenery changes.
const SCENERY_PARTS: Dictionary[String, String] = {
	"resource": "resources", "water": "scenery", "hill": "heights", "trees": "scenery", "rocks": "scenery"
}

static var vocabulary: TfVocabulary = TfVocabulary.new()

var brief: Dictionary
var rules: TfRules
var level: TfLevel
var section: Section = Section.THEME
var scenery: int = 0
## 1 for each legal action.
var mask: PackedByteArray
## Three figures for each cell, a plane each, about the actions that touch it.
## On a road: the room left beyond it, whether going there ends the road as asked, and the kept
## slots nearby. For slots: the steps of road in reach. For scenery: the open cells around it.
## Then, for both: the slots beside it, and the cells nearby of the kind that was placed last.
var hints: PackedByteArray
## The road's legal runs, as [method TfRoadMask.runs] gives them.
var runs: Array[Vector4i] = []
## Whether the section was written from the brief's kept parts, and only waits to be closed.
var is_kept: bool = false

var _interpreter: TfInterpreter
var _scaffold: TfScaffold
var _road_mask: TfRoadMask
var _ground: TfGroundSurvey
var _cells: int
## The theme that is asked for or kept, if any, and its skins.
var _theme: String
var _skins: Dictionary
var _nothing: PackedByteArray = []
var _kept_slots_near: PackedByteArray


func _init(asked: Dictionary, played_by: TfRules) -> void:
	brief = asked
	rules = played_by
	_interpreter = TfInterpreter.new(rules)
	_interpreter.apply(["level", TfGrammar.FORMAT])
	_interpreter.apply(["size", int(brief["size"][0]), int(brief["size"][1])])
	level = _interpreter.level
	_scaffold = TfScaffold.new(brief.get("keep", {}), rules)
	_road_mask = TfRoadMask.new(level, _scaffold.closed_to_roads())
	_cells = level.ground.size()
	_theme = _scaffold.source.theme if "theme" in _scaffold.parts else brief.get("theme", "")
	_skins = _scaffold.source.skins if "theme" in _scaffold.parts else brief.get("skins", {})
	_nothing.resize(_cells)
	_kept_slots_near = _nothing.duplicate()
	for slot: int in _scaffold.slots:
		for cell: int in level.disc(slot, TfGroundSurvey.SLOT_REACH):
			_kept_slots_near[cell] += 1
	_offer()


## The builder that a brief's [code]designer[/code] names by its version; this one if it names none.
static func of(asked: Dictionary, played_by: TfRules) -> TfBuilder:
	var writes_a_map: bool = asked.get("designer", 1) == TfMapBuilder.VERSION
	return TfMapBuilder.new(asked, played_by) if writes_a_map else TfBuilder.new(asked, played_by)


func text() -> String:
	return TfPrinter.text(_interpreter.statements)


func is_legal(action: int) -> bool:
	return action >= 0 and action < mask.size() and mask[action] == 1


## Takes [param action]. An illegal one changes nothing and returns false.
func act(action: int) -> bool:
	if not is_legal(action):
		return false
	if action == DONE:
		_close_section()
	elif section == Section.THEME and _theme:
		_write(["theme", _theme])
	else:
		_write(vocabulary.statement(action, level, rules))
	_offer()
	return true


func _write(statement: Array) -> void:
	_apply(statement)
	match statement[0]:
		"road", "go":
			section = Section.ROAD
			if _road_mask.has_met_another_road():
				_interpreter.apply(["join"])
				_close_section()
		"theme", "gold", "lives", "strength":
			_close_section()
		_:
			scenery += int(section == Section.SCENERY)


func _apply(statement: Array) -> void:
	_interpreter.apply(statement)
	if section == Section.ROAD_START or section == Section.ROAD:
		_road_mask.follow(statement)
	elif section == Section.SLOTS or section == Section.SCENERY:
		_ground.follow(statement)


func _close_section() -> void:
	is_kept = false
	if section == Section.ROAD and level.roads.size() < brief.get("roads", 1) and _has_room_for_a_road():
		section = Section.ROAD_START
		return
	section = (section + 1) as Section
	if section == Section.SLOTS:
		_ground = TfGroundSurvey.new(level, _scaffold.reserved)
	elif section == Section.GOLD:
		for statement: Array in TfTranscriber.skins(_skins):
			if level.shows(statement[1]):
				_interpreter.apply(statement)
	if _scaffold.source == null:
		return
	if section == Section.ROAD_START:
		_lay_kept_roads()
		return
	var part: String = Section.keys()[section].to_lower()
	for statement: Array in _scaffold.statements(part, level.roads.size()):
		_apply(statement)
	is_kept = part in _scaffold.parts and section != Section.SCENERY


func _lay_kept_roads() -> void:
	if _scaffold.roads.is_empty() and not _road_mask.starts().has(1):
		_scaffold.keep_roads_whole()
	for statement: Array in _scaffold.road_statements():
		_apply(statement)
		section = Section.ROAD
		is_kept = not _scaffold.road_is_open
	_road_mask.allow_any_heading()


func _offer() -> void:
	mask = PackedByteArray()
	mask.resize(vocabulary.words.size())
	hints = _nothing + _nothing + (_kept_slots_near if section <= Section.ROAD else _nothing)
	runs = []
	var planes: Dictionary[String, PackedByteArray] = {}
	match section:
		_ when is_kept:
			mask[DONE] = 1
		Section.THEME:
			var themes: Array = [TfPacks.like(_theme)] if _theme else Array(rules.themes)
			_allow("theme", func(word: Array) -> bool: return word[1] in themes)
		Section.ROAD_START:
			planes["road"] = _road_starts()
		Section.ROAD:
			_offer_runs()
		Section.SLOTS:
			hints = _ground.cover + _ground.slots_beside + _ground.kin
			planes = _slot_planes()
		Section.SCENERY:
			hints = _ground.open_around + _ground.slots_beside + _ground.kin
			planes = _scenery_planes()
		Section.WAVES:
			mask[DONE] = int(level.waves.size() >= TfPanel.MIN_WAVES)
			if level.waves.size() < MAX_WAVES:
				_allow("wave", func(word: Array) -> bool: return word[-1][0] < rules.enemies.size())
		Section.GOLD, Section.LIVES, Section.STRENGTH:
			_allow(Section.keys()[section].to_lower(), func(_word: Array) -> bool: return true)
	for word: Array in TfVocabulary.CELL_WORDS:
		mask.append_array(planes.get(word[0], _nothing))


func _has_room_for_a_road() -> bool:
	return _road_mask.starts().has(1)


func _road_starts() -> PackedByteArray:
	return _road_mask.starts()


func _slot_planes() -> Dictionary[String, PackedByteArray]:
	mask[DONE] = int(level.slots.size() >= TfPanel.MIN_SLOTS or not _ground.open.has(1))
	var is_full: bool = level.slots.size() >= maxi(_cells / CELLS_FOR_EACH, TfPanel.MIN_SLOTS)
	return {"slot": _nothing if is_full else _ground.open}


func _allow(keyword: String, is_allowed: Callable) -> void:
	var span: Vector2i = vocabulary.spans[keyword]
	for action: int in range(span.x, span.y):
		mask[action] = int(is_allowed.call(vocabulary.words[action]))


func _offer_runs() -> void:
	runs = _road_mask.runs()
	var is_first: bool = level.roads.size() == 1
	var length: int = level.roads[-1].size()
	mask[DONE] = int(runs.is_empty() or (is_first and length >= MIN_ROAD))
	for run: Vector4i in runs:
		mask[vocabulary.spans["go"].x + run.x * TfVocabulary.MAX_RUN + run.y - 1] = 1
		hints[run.z] = maxi(run.w, 0) / 3
		hints[_cells + run.z] = (
			5 * int(length + run.y == int(brief.get("road_length", 0)) if is_first else run.w < 0)
		)


## The resources that a brief asks for come first, and then there are no more.
func _scenery_planes() -> Dictionary[String, PackedByteArray]:
	if level.resources.size() < brief.get("resources", 0) and _ground.open.has(1):
		return {"resource": _ground.open}
	mask[DONE] = 1
	var planes: Dictionary[String, PackedByteArray] = {}
	for keyword: String in SCENERY_PARTS if scenery < _cells / CELLS_FOR_EACH else {}:
		if SCENERY_PARTS[keyword] in _scaffold.parts or (keyword == "resource" and "resources" in brief):
			continue
		var plane: PackedByteArray = _ground.open.duplicate()
		for slot: int in level.slots if keyword == "hill" else PackedInt32Array():
			plane[slot] = 1
		for cell: int in _scaffold.too_near.get(keyword, []):
			plane[cell] = 0
		planes[keyword] = plane
	return planes
