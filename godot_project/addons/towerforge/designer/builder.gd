@tool
class_name TfBuilder
extends RefCounted
## Writes a level program one action at a time, and says which actions are legal next.
##
## Whatever legal actions are taken, the program ends, and is a valid level with enough slots,
## waves and lives for a real game. A brief has [code]size[/code] and may have
## [code]difficulty[/code], [code]road_length[/code], [code]theme[/code] and [code]roads[/code].

enum Section { THEME, ROAD_START, ROAD, SLOTS, SCENERY, GOLD, LIVES, WAVES, STRENGTH, FINISHED }

const DONE: int = 0
const MIN_ROAD: int = 8
const MAX_WAVES: int = 10
## There is at most one slot, and one statement of scenery, for this many cells.
const CELLS_FOR_EACH: int = 6
const SLOT_REACH: int = 2

static var vocabulary: TfVocabulary = TfVocabulary.new()

var brief: Dictionary
var rules: TfRules
var level: TfLevel
var section: Section = Section.THEME
var scenery: int = 0
## 1 for each legal action.
var mask: PackedByteArray
## Two figures for each cell, a plane each, about the actions that touch it.
## On a road: the room left beyond it, and whether going there ends the road as asked.
## For slots: the steps of road in reach, and the slots beside it.
## For scenery: the open cells around it, and the slots beside it.
var hints: PackedByteArray
## The road's legal runs, as [method TfSurveyor.runs] gives them.
var runs: Array[Vector4i] = []

var _interpreter: TfInterpreter
var _surveyor: TfSurveyor
var _cells: int
var _nothing: PackedByteArray = []
var _open: PackedByteArray
var _open_around: PackedByteArray
var _cover: PackedByteArray
var _slots_beside: PackedByteArray


func _init(asked: Dictionary, played_by: TfRules) -> void:
	brief = asked
	rules = played_by
	_interpreter = TfInterpreter.new(rules)
	_interpreter.apply(["level", TfGrammar.FORMAT])
	_interpreter.apply(["size", int(brief["size"][0]), int(brief["size"][1])])
	level = _interpreter.level
	_surveyor = TfSurveyor.new(level)
	_cells = level.ground.size()
	_nothing.resize(_cells)
	_offer()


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
	else:
		_write(vocabulary.statement(action, level, rules))
	_offer()
	return true


func _write(statement: Array) -> void:
	_interpreter.apply(statement)
	match statement[0]:
		"road", "go":
			section = Section.ROAD
			_surveyor.follow(statement)
			if _surveyor.has_met_another_road():
				_interpreter.apply(["join"])
				_close_section()
		"slot":
			_note_slot(level.slots[-1])
		"theme", "gold", "lives", "strength":
			_close_section()
		"wave":
			pass
		_:
			scenery += 1
			for cell: int in level.disc(level.cell_at(Vector2i(statement[1], statement[2])), 1):
				_note_ground(cell)


func _close_section() -> void:
	if section == Section.ROAD and level.roads.size() < brief.get("roads", 1) and _surveyor.starts().has(1):
		section = Section.ROAD_START
		return
	section = (section + 1) as Section
	if section == Section.SLOTS:
		_survey_ground()


func _survey_ground() -> void:
	_open = _nothing.duplicate()
	_open_around = _nothing.duplicate()
	_cover = _nothing.duplicate()
	_slots_beside = _nothing.duplicate()
	for cell: int in _cells:
		if level.ground[cell] == TfLevel.Ground.OPEN:
			_open[cell] = 1
			for around: int in level.disc(cell, 1):
				_open_around[around] += 1
		else:
			for around: int in level.disc(cell, SLOT_REACH):
				_cover[around] += 1


func _note_ground(cell: int) -> void:
	if _open[cell] == 1 and level.ground[cell] != TfLevel.Ground.OPEN:
		_open[cell] = 0
		for around: int in level.disc(cell, 1):
			_open_around[around] -= 1


func _note_slot(slot: int) -> void:
	_note_ground(slot)
	for cell: int in level.disc(slot, 2):
		if level.touches(cell, slot):
			_slots_beside[cell] += 1


func _offer() -> void:
	mask = PackedByteArray()
	mask.resize(vocabulary.words.size())
	hints = _nothing + _nothing
	var planes: Dictionary[String, PackedByteArray] = {}
	match section:
		Section.THEME:
			var themes: Array = [brief["theme"]] if "theme" in brief else Array(rules.themes)
			_allow("theme", func(word: Array) -> bool: return word[1] in themes)
		Section.ROAD_START:
			planes["road"] = _surveyor.starts()
		Section.ROAD:
			_offer_runs()
		Section.SLOTS:
			hints = _cover + _slots_beside
			mask[DONE] = int(level.slots.size() >= TfPanel.MIN_SLOTS or not _open.has(1))
			if level.slots.size() < _cells / CELLS_FOR_EACH:
				planes["slot"] = _open
		Section.SCENERY:
			hints = _open_around + _slots_beside
			mask[DONE] = 1
			if scenery < _cells / CELLS_FOR_EACH:
				planes = _scenery_planes()
		Section.WAVES:
			mask[DONE] = int(level.waves.size() >= TfPanel.MIN_WAVES)
			if level.waves.size() < MAX_WAVES:
				_allow("wave", func(word: Array) -> bool: return word[-1][0] < rules.enemies.size())
		Section.GOLD, Section.LIVES, Section.STRENGTH:
			_allow(Section.keys()[section].to_lower(), func(_word: Array) -> bool: return true)
	for word: Array in TfVocabulary.CELL_WORDS:
		mask.append_array(planes.get(word[0], _nothing))


func _allow(keyword: String, is_allowed: Callable) -> void:
	var span: Vector2i = vocabulary.spans[keyword]
	for action: int in range(span.x, span.y):
		mask[action] = int(is_allowed.call(vocabulary.words[action]))


func _offer_runs() -> void:
	runs = _surveyor.runs()
	var is_first: bool = level.roads.size() == 1
	var length: int = level.roads[-1].size()
	mask[DONE] = int(runs.is_empty() or (is_first and length >= MIN_ROAD))
	for run: Vector4i in runs:
		mask[vocabulary.spans["go"].x + run.x * TfVocabulary.MAX_RUN + run.y - 1] = 1
		hints[run.z] = maxi(run.w, 0) / 3
		hints[_cells + run.z] = (
			5 * int(length + run.y == int(brief.get("road_length", 0)) if is_first else run.w < 0)
		)


func _scenery_planes() -> Dictionary[String, PackedByteArray]:
	var hills: PackedByteArray = _open.duplicate()
	for slot: int in level.slots:
		hills[slot] = 1
	return {"resource": _open, "water": _open, "hill": hills, "trees": _open, "rocks": _open}
