@tool
class_name TfDrafter
extends RefCounted
## Writes plausible programs by script and dice, for a designer to learn from before it is rewarded.
##
## It aims at a brief's road, but knows nothing of difficulty: its strength is drawn at random.

const ROAD_TRIES: int = 30
## For each panel, the middle of the strengths drawn, as an index among the strength words, and two spreads.
const STRENGTHS: Dictionary[int, Vector3i] = {1: Vector3i(32, 12, 8), 2: Vector3i(46, 9, 6)}

var builder: TfBuilder
var actions: PackedInt32Array = []

var _dice: TfDice
var _cells: int


func _init(brief: Dictionary, rules: TfRules, dice: TfDice, panel: int = TfPanel.VERSION) -> void:
	_dice = dice
	for _try: int in ROAD_TRIES:
		builder = TfBuilder.of(brief, rules)
		_cells = builder.level.ground.size()
		actions.clear()
		_take_any("theme")
		if _lay_roads():
			break
	_finish(panel)


func _finish(panel: int) -> void:
	_place_slots()
	_place_scenery()
	_take_any("gold")
	_take_any("lives")
	_call_waves()
	var usual: Vector3i = STRENGTHS[panel]
	var strength: int = usual.x + _dice.between(-usual.y, usual.y) + _dice.between(-usual.z, usual.z)
	_take(TfBuilder.vocabulary.spans["strength"].x + strength)


## Returns whether the first road has the length asked for and every other one joins a road.
func _lay_roads() -> bool:
	var level: TfLevel = builder.level
	while builder.section < TfBuilder.Section.SLOTS:
		if builder.section == TfBuilder.Section.ROAD_START:
			_take_cell("road", func(cell: int) -> int: return 1 if _borders(cell) == 2 else 8)
			continue
		var left: int = builder.brief.get("road_length", _cells / 3) - level.roads[0].size()
		var weights: PackedInt32Array = builder.runs.map(_run_weight.bind(left))
		if builder.is_legal(TfBuilder.DONE) and (weights.is_empty() or left <= 0):
			_take(TfBuilder.DONE)
		else:
			var run: Vector4i = builder.runs[_dice.weighted(weights)]
			_take(TfBuilder.vocabulary.spans["go"].x + run.x * TfVocabulary.MAX_RUN + run.y - 1)
	var joined: bool = level.roads.all(
		func(road: PackedInt32Array) -> bool: return road[-1] == level.roads[0][-1]
	)
	var length: int = level.roads[0].size()
	var as_asked: bool = length == int(builder.brief.get("road_length", length))
	return joined and as_asked and level.roads.size() == int(builder.brief.get("roads", 1))


func _run_weight(run: Vector4i, left: int) -> int:
	var level: TfLevel = builder.level
	var weight: int = [0, 15, 400, 600, 600, 500, 400, 300][mini(run.y, 7)]
	if level.roads.size() > 1:
		return 5000 if run.w < 0 else 1 + weight * mini(run.w, 4) / 4
	if run.y > left:
		return 1
	# A road that runs along the map's edge wastes the ground beside it.
	if _borders(run.z) > 0:
		weight /= 12 if _borders(level.roads[0][-1]) > 0 else 4
	var needed: int = mini((left - run.y) * 3 / 2, TfRoadMask.MAX_ROOM)
	weight *= 1 + 3 * mini(builder.hints[2 * _cells + run.z], 2)
	return 1 + (weight * 20 if run.w >= needed else weight * run.w / needed / 10)


func _place_slots() -> void:
	var count: int = _dice.between(7, 11) * _cells / 100
	for _slot: int in maxi(count, TfPanel.MIN_SLOTS) - builder.level.slots.size():
		_take_slot()
	_take(TfBuilder.DONE)


func _place_scenery() -> void:
	var level: TfLevel = builder.level
	var beside_a_slot: Callable = func(cell: int) -> int: return mini(builder.hints[_cells + cell], 1)
	var under_a_slot: Callable = func(cell: int) -> int:
		var centred: int = 4 * int(level.ground[cell] == TfLevel.Ground.SLOT)
		return (
			builder.hints[cell] ** 2
			* (centred + builder.hints[_cells + cell])
			* int(level.heights[cell] == 0)
		)
	for _resource: int in builder.brief.get("resources", 0):
		_take_cell("resource", beside_a_slot)
	_repeat(0, 2, "resource", beside_a_slot)
	_plant(0, 2, "water")
	_repeat(0, 2, "hill", under_a_slot)
	_plant(3, 5, "trees")
	_plant(1, 3, "rocks")
	_take(TfBuilder.DONE)


func _take_slot() -> void:
	var hints: PackedByteArray = builder.hints
	var cells: PackedInt32Array = _legal_cells("slot")
	var weights: PackedInt32Array = []
	for cell: int in cells:
		weights.append(1 + 1000 * (hints[cell] * hints[cell] * 16 >> mini(3 * hints[_cells + cell], 8)))
	_take_among("slot", cells, weights)


## Scenery likes open ground, and its own kind beside it.
func _plant(least: int, most: int, keyword: String) -> void:
	var level: TfLevel = builder.level
	var kind: int = TfGrammar.SCENERY[keyword]
	var has_kin: PackedByteArray = []
	has_kin.resize(_cells)
	var known: Dictionary[int, bool] = {}
	for _time: int in _dice.between(least * _cells / 100, most * _cells / 100):
		for own: int in TfLevel.cells_with(level.ground, kind):
			for near: int in PackedInt32Array() if own in known else level.disc(own, 2):
				has_kin[near] = 1
			known[own] = true
		var hints: PackedByteArray = builder.hints
		var cells: PackedInt32Array = _legal_cells(keyword)
		var weights: PackedInt32Array = []
		for cell: int in cells:
			var weight: int = hints[cell] * hints[cell] * hints[cell]
			weights.append(1 + weight * (6000 if weight > 8 and has_kin[cell] else 1000))
		_take_among(keyword, cells, weights)


func _call_waves() -> void:
	var vocabulary: TfVocabulary = TfBuilder.vocabulary
	var span: Vector2i = vocabulary.spans["wave"]
	var waves: int = 0 if builder.is_kept else _dice.between(TfPanel.MIN_WAVES, 7)
	for wave: int in waves:
		var weights: PackedInt32Array = []
		for action: int in range(span.x, span.y):
			var word: Array = vocabulary.words[action]
			# The rules list enemies from plain to fearsome; a level brings them in by that order.
			var newest: int = (
				TfVocabulary.ENEMIES - 1 if wave == waves - 1 else mini(wave + 1, TfVocabulary.ENEMIES - 2)
			)
			var weight: int = 0 if word[-1][0] > newest else (4 if word[-1][0] == newest and wave > 0 else 2)
			weights.append(0 if action == actions[-1] else weight * builder.mask[action])
		_take(span.x + _dice.weighted(weights))
	_take(TfBuilder.DONE)


func _repeat(least: int, most: int, keyword: String, weigh: Callable) -> void:
	for _time: int in _dice.between(least * _cells / 100, most * _cells / 100):
		_take_cell(keyword, weigh)


## Takes a legal cell for [param keyword], if there is one, drawn by its weight.
func _take_cell(keyword: String, weigh: Callable) -> void:
	var cells: PackedInt32Array = _legal_cells(keyword)
	var weights: PackedInt32Array = []
	for cell: int in cells:
		weights.append(1 + 1000 * weigh.call(cell))
	_take_among(keyword, cells, weights)


func _legal_cells(keyword: String) -> PackedInt32Array:
	var first: int = TfBuilder.vocabulary.cell_action(keyword, 0, _cells)
	return TfLevel.cells_with(builder.mask.slice(first, first + _cells), 1)


func _take_among(keyword: String, cells: PackedInt32Array, weights: PackedInt32Array) -> void:
	if cells:
		_take(TfBuilder.vocabulary.cell_action(keyword, cells[_dice.weighted(weights)], _cells))


func _take_any(keyword: String) -> void:
	var span: Vector2i = TfBuilder.vocabulary.spans[keyword]
	var legal: Array = Array(builder.mask.slice(span.x, span.y))
	_take(TfBuilder.DONE if builder.is_kept else span.x + _dice.weighted(legal))


func _take(action: int) -> void:
	if builder.act(action):
		actions.append(action)


## How many of the map's edges [param cell] lies on.
func _borders(cell: int) -> int:
	var place: Vector2i = builder.level.place_of(cell)
	return int(place.x % (builder.level.width - 1) == 0) + int(place.y % (builder.level.height - 1) == 0)
