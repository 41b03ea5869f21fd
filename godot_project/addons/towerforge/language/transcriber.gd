@tool
class_name TfTranscriber
extends RefCounted
## The statements that make parts of a built level again, cell for cell.


## A road that ends as an earlier one does is written with [code]join[/code].
static func roads(level: TfLevel, chosen: Array[PackedInt32Array]) -> Array[Array]:
	var statements: Array[Array] = []
	for index: int in chosen.size():
		var road: PackedInt32Array = chosen[index]
		var own: int = _cells_before_joining(road, chosen.slice(0, index))
		statements.append(_on_cell("road", level, road[0]))
		for step: int in range(1, own):
			var offset: Vector2i = level.place_of(road[step]) - level.place_of(road[step - 1])
			var direction: String = TfGrammar.DIRECTIONS.find_key(offset)
			if statements[-1][0] == "go" and statements[-1][1] == direction:
				statements[-1][2] += 1
			else:
				statements.append(["go", direction, 1])
		if own < road.size():
			statements.append(["join"])
	return statements


## Each of [param cells] holds a slot, a resource or scenery.
static func ground(level: TfLevel, cells: PackedInt32Array) -> Array[Array]:
	var statements: Array[Array] = []
	for cell: int in cells:
		var keyword: String = TfLevel.GROUND_NAMES[level.ground[cell]]
		statements.append(_on_cell(keyword, level, cell) + ([0] if keyword in TfGrammar.SCENERY else []))
	return statements


static func heights(level: TfLevel, cells: PackedInt32Array) -> Array[Array]:
	var statements: Array[Array] = []
	for cell: int in cells:
		if level.heights[cell] > 0:
			statements.append(_on_cell("height", level, cell) + [level.heights[cell]])
	return statements


## With the towers that may meet them.
## A group whose road is beyond [param road_count] takes every road in turn.
static func waves(level: TfLevel, road_count: int) -> Array[Array]:
	var statements: Array[Array] = []
	if level.towers:
		statements.append(["towers"] + Array(PackedStringArray(level.towers)))
	for wave: Array in level.waves:
		statements.append(["wave"])
		for group: Dictionary in wave:
			var road: int = group["road"] if group["road"] <= road_count else 0
			statements[-1].append([group["count"], group["enemy"], group["health"], road])
			if "gap" in group or "delay" in group:
				statements[-1][-1].append_array([group.get("gap", -1.0), group.get("delay", 0.0)])
	return statements


## Its gold, lives, towers, waves and strength.
static func battle(level: TfLevel) -> Array[Array]:
	var statements: Array[Array] = [["gold", level.gold], ["lives", level.lives]]
	statements.append_array(waves(level, level.roads.size()))
	statements.append(["strength", level.strength])
	return statements


## [param chosen] is the name of a skin by role.
static func skins(chosen: Dictionary) -> Array[Array]:
	var statements: Array[Array] = []
	for role: String in chosen:
		statements.append(["skin", role, chosen[role]])
	return statements


static func _on_cell(keyword: String, level: TfLevel, cell: int) -> Array:
	return [keyword, level.place_of(cell).x, level.place_of(cell).y]


## [code]join[/code] follows the first earlier road that holds the cell, from its last visit there.
static func _cells_before_joining(road: PackedInt32Array, earlier: Array) -> int:
	for step: int in road.size() - 1:
		for other: PackedInt32Array in earlier:
			var met: int = other.rfind(road[step])
			if met >= 0:
				if other.slice(met) == road.slice(step):
					return step + 1
				break
	return road.size()
