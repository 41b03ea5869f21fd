class_name TfLevelJson
extends RefCounted
## The statements for level JSON whose cells lie on the map and whose roads skip none.

## For a level without waves: each is a list of places among the rules' enemies, a pack of each.
const USUAL_WAVES: Array[Array] = [[0], [1], [0, 1], [2], [3], [1, 2], [0, 3], [0, 4]]


static func statements(data: Dictionary, rules: TfRules) -> Array[Array]:
	var level: TfLevel = TfLevel.new(int(data["size"][0]), int(data["size"][1]))
	var written: Array[Array] = [["level", TfLevel.FORMAT], ["size", level.width, level.height]]
	written.append(["theme", data.get("theme", rules.themes[0])])
	for road: Array in data["roads"]:
		level.roads.append(_cells(level, road))
	written += TfTranscriber.roads(level, level.roads)
	var things: Dictionary = {"slot": data["slots"], "resource": data["resources"]}.merged(data["scenery"])
	for kind: int in range(TfLevel.Ground.SLOT, TfLevel.Ground.size()):
		var cells: PackedInt32Array = _cells(level, things.get(TfLevel.GROUND_NAMES[kind], []))
		for cell: int in cells:
			level.ground[cell] = kind
		written += TfTranscriber.ground(level, cells)
	if "heights" in data:
		level.heights.clear()
		for row: Array in data["heights"]:
			level.heights.append_array(row)
		written += TfTranscriber.heights(level, range(level.heights.size()))
	written += TfTranscriber.skins(data.get("skins", {}))
	for keyword: String in ["gold", "lives"]:
		var usual: Array = rules.terms[keyword]
		written.append([keyword, roundi(data.get(keyword, (usual[0] + usual[1]) / 2))])
	level.towers.assign(data.get("towers", []))
	level.waves.assign(data["waves"] if data["waves"] else USUAL_WAVES.map(_usual_wave.bind(rules)))
	written += TfTranscriber.waves(level, TfBoard.NEVER)
	written.append(["strength", int(data.get("strength", level.strength))])
	return written


static func _cells(level: TfLevel, pairs: Array) -> PackedInt32Array:
	return pairs.map(func(pair: Array) -> int: return level.cell_at(Vector2i(pair[0], pair[1])))


static func _usual_wave(places: Array, rules: TfRules) -> Array:
	var groups: Array = []
	for place: int in places:
		var enemy: Dictionary = rules.enemies[place % rules.enemies.size()]
		var count: int = maxi(1, enemy["pack"] * (3 if places.size() == 1 else 2) / 3)
		groups.append({"enemy": enemy["name"], "count": count, "health": 100, "road": 0})
	return groups
