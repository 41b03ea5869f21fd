@tool
class_name TfMapBuilder
extends TfBuilder
## A [TfBuilder] that ends with the scenery, and offers only actions that keep a map well laid out.
##
## Its brief may also have a [code]seed[/code] for the search of roads, [code]pictured[/code] to let
## them go anywhere, and [code]loose[/code] to have them only as long as asked. Where parts of
## another map are kept, roads are written as [TfBuilder] writes them.

const VERSION: int = 2
## The least and the most slots for each cell of road.
const SLOT_SHARES: Vector2 = Vector2(0.3, 0.42)
## Unless they are asked for. Where gold must be minded there are none, and only a share of the road
## beyond its first cells counts for slots: see [TfPurse].
const MOST_RESOURCES: int = 3
const TIGHT_SLOTS: Vector2 = Vector2(20, 0.3)
## There, a hard level has only this share of those, since no wave could beat them all filled.
const HARD_SLOTS: float = 0.65

var search: TfRoadSearch

var _difficulty: float
var _slot_counts: Vector2i
var _sites: PackedByteArray
## For a keyword, the cells on which it would hide a slot.
var _banned: Dictionary[String, Array] = {"trees": [], "rocks": [], "hill": []}


func _init(asked: Dictionary, played_by: TfRules) -> void:
	super(asked.duplicate(), played_by)
	# The roads are the same whatever the waves are to be.
	_difficulty = brief.get("difficulty", 0.0)
	brief.erase("difficulty")
	var size: Vector2i = Vector2i(level.width, level.height)
	var roads: int = brief.get("roads", 1)
	var of_seed: int = brief.get("seed", 0)
	var is_pictured: bool = brief.get("pictured", false)
	if "road_length" not in brief and not is_pictured and _scaffold.roads.is_empty():
		var usual: Vector2i = TfRoadSearch.usual_lengths(size, roads)
		brief["road_length"] = TfDice.new(of_seed, 1).between(usual.x, usual.y)
		if "slots" in _scaffold.parts:
			brief["road_length"] = _scaffold.source.roads[0].size()
	if _scaffold.reserved.is_empty() and _scaffold.roads.is_empty():
		var length: int = 0 if is_pictured else brief["road_length"]
		search = TfRoadSearch.new(size, length, roads, of_seed, brief.get("loose", false))


## Its one wave only holds the place of the real ones.
static func as_a_level(map: Array[Array], under: TfRules) -> String:
	return TfPrinter.text(map) + "wave 1 %s\n" % under.enemy_names[0]


func text() -> String:
	return as_a_level(statements(), rules)


func statements() -> Array[Array]:
	return _interpreter.statements.filter(func(statement: Array) -> bool: return statement[0] != "gold")


## The action for a [param move] of [member search].
func action_for(move: int) -> int:
	if move >= TfRoadSearch.START:
		return vocabulary.cell_action("road", move - TfRoadSearch.START, _cells)
	return DONE if move == TfRoadSearch.DONE else vocabulary.spans["go"].x + move - TfRoadSearch.RUN


func act(action: int) -> bool:
	if search == null or section not in [Section.ROAD_START, Section.ROAD] or not is_legal(action):
		return super(action)
	var move: int = search.options.keys()[search.options.keys().map(action_for).find(action)]
	var option: TfRoadSearch.Option = search.options[move]
	search.take(move)
	section = Section.ROAD
	if move >= TfRoadSearch.START and level.ground[option.end] == TfLevel.Ground.ROAD:
		_fork_at(option.end)
	elif move != TfRoadSearch.DONE:
		_interpreter.apply(vocabulary.statement(action, level, rules))
	if option.room < 0:
		_interpreter.apply(["join"])
	if option.room < 0 or move == TfRoadSearch.DONE:
		_close_section()
	_offer()
	return true


func _fork_at(cell: int) -> void:
	var trunk: PackedInt32Array = level.roads[level.roads.find_custom(
		func(road: PackedInt32Array) -> bool: return cell in road
	)]
	for statement: Array in TfTranscriber.roads(level, [trunk.slice(0, trunk.find(cell) + 1)]):
		_interpreter.apply(statement)


func _has_room_for_a_road() -> bool:
	return super() if search == null else not search.options.is_empty()


func _write(statement: Array) -> void:
	super(statement)
	# Ground that is raised only once stays below the line of sight.
	if statement[0] == "hill":
		_banned["hill"].append_array(level.disc(level.cell_at(Vector2i(statement[1], statement[2])), 2))


func _close_section() -> void:
	super()
	if section == Section.SLOTS:
		_survey_sites()
	elif section == Section.SCENERY:
		_keep_slots_in_view()
	elif section == Section.GOLD:
		section = Section.FINISHED
		is_kept = false


func _survey_sites() -> void:
	var paved: float = level.ground.count(TfLevel.Ground.ROAD)
	if TfPurse.is_tight(rules):
		paved = minf(paved, lerpf(TIGHT_SLOTS.x, paved, TIGHT_SLOTS.y))
		paved *= lerpf(1, HARD_SLOTS, smoothstep(0.25, 0.7, _difficulty))
	_slot_counts = Vector2i((SLOT_SHARES * paved).round()).max(
		Vector2i(0, 2) + Vector2i.ONE * TfPanel.MIN_SLOTS
	)
	var reach: int = TfGroundSurvey.SLOT_REACH if rules.models.is_empty() else 1
	for model: TfRules.Model in rules.models:
		if model.tower in brief.get("towers", [model.tower]) and model.arms.near <= 1:
			reach = clampi(model.reach / 10, reach, TfGroundSurvey.SLOT_REACH)
	_sites = _nothing.duplicate()
	for road: PackedInt32Array in level.roads:
		for step: int in road:
			for cell: int in level.disc(step, reach):
				_sites[cell] = 1
	for road: PackedInt32Array in level.roads:
		for cell: int in level.disc(road[0], 2) + level.disc(road[-1], 2):
			_sites[cell] *= int(not TfLayoutCheck.is_hidden(level, cell))


func _keep_slots_in_view() -> void:
	for slot: int in level.slots:
		var room: Dictionary[int, float] = TfLayoutCheck.headroom(level, slot)
		for cell: int in room:
			var left: float = room[cell] - TfLayoutCheck.STEP
			if level.ground[cell] == TfLevel.Ground.OPEN and left < TfLayoutCheck.TOPS[TfLevel.Ground.TREES]:
				_banned["trees"].append_array(level.disc(cell, 1))
			if left < TfLayoutCheck.TOPS[TfLevel.Ground.ROCKS]:
				_banned["rocks"].append(cell)


func _road_starts() -> PackedByteArray:
	if search == null:
		return super()
	var plane: PackedByteArray = _nothing.duplicate()
	for move: int in search.options:
		plane[search.options[move].end] = 1
	return plane


func _offer_runs() -> void:
	if search == null:
		super()
		return
	var left: int = brief.get("road_length", 0) - level.roads[-1].size()
	for move: int in search.options:
		var option: TfRoadSearch.Option = search.options[move]
		mask[action_for(move)] = 1
		if move != TfRoadSearch.DONE:
			var ends_as_asked: bool = (move - TfRoadSearch.RUN) % TfVocabulary.MAX_RUN + 1 == left
			hints[option.end] = maxi(option.room, 0) / 3
			hints[_cells + option.end] = (
				5 * int(ends_as_asked if level.roads.size() == 1 else option.room < 0)
			)


func _slot_planes() -> Dictionary[String, PackedByteArray]:
	var plane: PackedByteArray = _sites.duplicate()
	for cell: int in _cells:
		plane[cell] &= _ground.open[cell]
	if not plane.has(1) and level.slots.size() < TfPanel.MIN_SLOTS:
		return super()
	mask[DONE] = int(level.slots.size() >= _slot_counts.x or not plane.has(1))
	return {"slot": plane if level.slots.size() < _slot_counts.y else _nothing}


func _scenery_planes() -> Dictionary[String, PackedByteArray]:
	var planes: Dictionary[String, PackedByteArray] = super()
	for keyword: String in _banned:
		for cell: int in _banned[keyword] if keyword in planes else []:
			planes[keyword][cell] = 0
	if (
		"resources" not in brief
		and level.resources.size() >= MOST_RESOURCES * int(not TfPurse.is_tight(rules))
	):
		planes.erase("resource")
	if "resource" in planes:
		var mined: PackedByteArray = _nothing.duplicate()
		for cell: int in _cells:
			mined[cell] = planes["resource"][cell] * int(_ground.slots_beside[cell] > 0)
		planes["resource"] = mined if mined.has(1) or mask[DONE] == 1 else planes["resource"]
	return planes
