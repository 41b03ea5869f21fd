@tool
class_name TfEdits
extends RefCounted
## The changes that the editor makes to a valid program. Each gives the new text, not yet checked.

const ROAD_WORDS: Array[String] = ["road", "go", "join"]

var _program: String
var _text: TfProgramText


func _init(program: String) -> void:
	_program = program
	_text = TfProgramText.new(program)


## Adds a slot or a resource at [param place], or removes the one that is there.
func toggle(keyword: String, place: Vector2i) -> String:
	var indices: Array[int] = _text.find([keyword])
	var wanted: Array = _text.at(indices)
	var statement: Array = [keyword, place.x, place.y]
	if statement in wanted:
		wanted.erase(statement)
	else:
		wanted.append(statement)
	return _text.replaced(indices, wanted, _text.find(["slot"])[-1])


func move(keyword: String, from: Vector2i, to: Vector2i) -> String:
	var index: int = _text.statements.find([keyword, from.x, from.y])
	return _text.replaced([index], [[keyword, to.x, to.y]])


## Sets gold, lives or strength.
func set_figure(keyword: String, value: int) -> String:
	return _text.replaced(_text.find([keyword]), [[keyword, value]], _text.find(["wave"])[0] - 1)


## Each wave as its statement.
func waves() -> Array:
	return _text.at(_text.find(["wave"]))


func set_waves(wanted: Array) -> String:
	return _text.replaced(_text.find(["wave"]), wanted)


## A new road between two cells. It joins an earlier road if [param joins].
func add_road(from: Vector2i, to: Vector2i, joins: bool) -> String:
	return _text.replaced([], _road_through([from, to], joins), _text.find(ROAD_WORDS)[-1])


## Carries a road on to [param place], along one axis and then the other.
func extend_road(road: int, place: Vector2i, joins: bool) -> String:
	var corners: Array[Vector2i] = _corners(road)
	corners.append(place)
	return _with_road(road, corners, joins)


## Ends a road where it last passes [param place].
func cut_road(road: int, place: Vector2i) -> String:
	var corners: Array[Vector2i] = _corners(road)
	var stretch: int = _stretch_at(corners, place)
	if stretch < 0:
		return _program
	corners.resize(stretch + 1)
	corners.append(place)
	return _with_road(road, corners, false)


## Moves the straight stretch through [param from] sideways, until it is level with [param to].
func shift_road(road: int, from: Vector2i, to: Vector2i) -> String:
	var corners: Array[Vector2i] = _corners(road)
	var is_across: bool = absi(to.x - from.x) > absi(to.y - from.y)
	var axis: Vector2i = Vector2i.RIGHT if is_across else Vector2i.DOWN
	var stretch: int = _stretch_at(corners, from, axis)
	if stretch < 0:
		return _program
	corners[stretch] += (to - from) * axis
	corners[stretch + 1] += (to - from) * axis
	return _with_road(road, corners, _text.statements[_indices(road)[-1]][0] == "join")


## Groups that took this road then take every road in turn.
func remove_road(road: int) -> String:
	var renumbered: Array = waves()
	for wave: Array in renumbered:
		for group: Array in wave.slice(1):
			group[3] = 0 if group[3] == road + 1 else group[3] - int(group[3] > road + 1)
	return TfEdits.new(_text.replaced(_indices(road), [])).set_waves(renumbered)


## Whether [param place] is on the part of a road that its own statements lay, before any join.
func lays(road: int, place: Vector2i) -> bool:
	return _stretch_at(_corners(road), place) >= 0


func _indices(road: int) -> Array[int]:
	var starts: Array[int] = _text.find(["road"])
	var end: int = starts[road + 1] if road + 1 < starts.size() else _text.statements.size()
	return _text.find(ROAD_WORDS).filter(
		func(index: int) -> bool: return index >= starts[road] and index < end
	)


func _corners(road: int) -> Array[Vector2i]:
	var corners: Array[Vector2i] = []
	for statement: Array in _text.at(_indices(road)):
		if statement[0] == "join":
			break
		elif statement[0] == "road":
			corners.append(Vector2i(statement[1], statement[2]))
		else:
			corners.append(corners[-1] + TfGrammar.DIRECTIONS[statement[1]] * statement[2])
	return corners


## The last stretch that holds [param place] and does not run along [param not_along], or -1.
func _stretch_at(corners: Array[Vector2i], place: Vector2i, not_along: Vector2i = Vector2i.ZERO) -> int:
	for stretch: int in range(corners.size() - 2, -1, -1):
		var from: Vector2i = corners[stretch]
		var to: Vector2i = corners[stretch + 1]
		if place.clamp(from.min(to), from.max(to)) == place and (to - from) * not_along == Vector2i.ZERO:
			return stretch
	return -1


func _with_road(road: int, corners: Array[Vector2i], joins: bool) -> String:
	return _text.replaced(_indices(road), _road_through(corners, joins))


func _road_through(corners: Array[Vector2i], joins: bool) -> Array:
	var statements: Array = [["road", corners[0].x, corners[0].y]]
	for index: int in range(1, corners.size()):
		var offset: Vector2i = corners[index] - corners[index - 1]
		for leg: Vector2i in [Vector2i(offset.x, 0), Vector2i(0, offset.y)]:
			if leg != Vector2i.ZERO:
				statements.append(["go", TfGrammar.DIRECTIONS.find_key(leg.sign()), absi(leg.x + leg.y)])
	return statements + ([["join"]] if joins else [])
