@tool
class_name TfFormat2Check
extends TfFormat2Values
## Checks the data of a rules file of format 2, and fills in what it leaves to defaults and to inheritance.
##
## For a table that came from a spreadsheet, the data's [code]sheets[/code] has its [code]file[/code], the
## number of each of its [code]rows[/code] and the letter of each of its [code]columns[/code].

const PARTS: Array[String] = ["economy", "environment", "towers", "enemies", "sheets"]

var _sheets: Dictionary = {}


## Each tower comes straight before its upgrades.
func checked(data: Dictionary) -> Dictionary:
	var head: Dictionary = {}
	var parts: Dictionary = {}
	for key: String in data:
		(parts if key.to_lower() in PARTS else head)[key.to_lower()] = data[key]
	_sheets = parts.get("sheets", {})
	var keys: Dictionary = TfFormat2.HEAD.duplicate()
	for part: String in PARTS.slice(0, -1):
		keys[part] = [TfFormat2.Type.NAME, ""]
	var figures: Dictionary = TfFormat2.filled(read(head, keys, _in_table.bind("")), TfFormat2.HEAD)
	for part: Array in [["economy", TfFormat2.ECONOMY], ["environment", TfFormat2.ENVIRONMENT]]:
		var stated: Dictionary = read(parts.get(part[0], {}), part[1], _in_table.bind(part[0]))
		figures[part[0]] = TfFormat2.filled(stated, part[1])
	var towers: Array[Dictionary] = _rows("towers", parts.get("towers", []), TfFormat2.TOWER, 0)
	var enemies: Array[Dictionary] = _rows("enemies", parts.get("enemies", []), TfFormat2.ENEMY, 1)
	if figures["themes"].is_empty():
		complain("themes", "it must name at least one")
	if problems.is_empty():
		_check_links("towers", towers, "upgrade_of", "tower")
		_check_links("enemies", enemies, "splits_into", "enemy")
	if problems.is_empty():
		figures["towers"] = _upgrades_of({}, towers)
		figures["enemies"] = enemies.map(TfFormat2.filled.bind(TfFormat2.ENEMY))
		_check_enemies(figures["enemies"], figures["towers"])
	return figures


func _in_table(key: String, table: String) -> String:
	return ".".join(PackedStringArray([table, key])).trim_prefix(".").trim_suffix(".")


func _in_row(key: String, table: String, index: int) -> String:
	if table not in _sheets:
		return "%s, number %d%s" % [table, index + 1, ", key " + key if key else ""]
	var sheet: Dictionary = _sheets[table]
	var column: String = "%s (%s)" % [sheet["columns"][key], key] if key in sheet["columns"] else key
	return "%s, row %d, column %s" % [sheet["file"], sheet["rows"][index], column]


func _rows(table: String, given: Variant, keys: Dictionary, least: int) -> Array[Dictionary]:
	var rows: Array[Dictionary] = []
	if given is String:
		complain(table, "the addon reads no CSV; give it what `towerforge rules show FILE --json` prints")
	elif given is not Array or given.size() < least or given.size() > TfFormat2.MOST_ROWS:
		var name: String = _sheets[table]["file"] if table in _sheets else table
		complain(name, "it must list %d to %d %s" % [least, TfFormat2.MOST_ROWS, table])
	else:
		for row: Variant in given:
			var stated: Dictionary = read(row, keys, _in_row.bind(table, rows.size()))
			if "name" in stated and stated["name"] in _names(rows):
				complain(
					_in_row("name", table, rows.size()), "'%s' is named twice; rename one" % stated["name"]
				)
			rows.append(stated)
	return rows


func _names(rows: Array) -> Array:
	return rows.map(func(row: Dictionary) -> String: return row.get("name", ""))


func _check_links(table: String, rows: Array[Dictionary], key: String, thing: String) -> void:
	var names: Array = _names(rows)
	for index: int in rows.size():
		if key in rows[index] and rows[index][key] not in names:
			complain(_in_row(key, table, index), unknown(thing, rows[index][key], names))
	for index: int in rows.size() if problems.is_empty() else 0:
		var path: Array = [names[index]]
		while path.count(path[-1]) == 1 and key in rows[names.find(path[-1])]:
			path.append(rows[names.find(path[-1])][key])
		if path.size() > 1 and path[-1] == path[0]:
			complain(_in_row(key, table, index), "it makes a loop: " + " -> ".join(path))
			return


func _upgrades_of(parent: Dictionary, towers: Array[Dictionary]) -> Array[Dictionary]:
	var ordered: Array[Dictionary] = []
	for index: int in towers.size():
		if towers[index].get("upgrade_of", "") == parent.get("name", ""):
			var tower: Dictionary = TfFormat2.filled(towers[index].merged(parent), TfFormat2.TOWER)
			if tower["min_reach"] > tower["reach"]:
				complain(_in_row("min_reach", "towers", index), "it is beyond the tower's reach")
			ordered.append(tower)
			ordered.append_array(_upgrades_of(tower, towers))
	return ordered


func _check_enemies(enemies: Array, towers: Array) -> void:
	var names: Array = _names(enemies)
	var types: Array = towers.map(func(tower: Dictionary) -> String: return tower["damage_type"])
	for index: int in enemies.size():
		# A type that no tower has is allowed, unless it looks like a slip for one that a tower has.
		for type: String in enemies[index]["takes"]:
			if (
				type not in types
				and nearest(type, types)
				and nearest(type, types) not in enemies[index]["takes"]
			):
				complain(_in_row("takes." + type, "enemies", index), unknown("damage type", type, types))
		var enemy: Dictionary = enemies[index]
		var generation: int = 1
		var offspring: int = 0
		while enemy["splits_into"] and offspring <= TfFormat2.MOST_OFFSPRING:
			generation *= enemy["split_count"]
			offspring += generation
			enemy = enemies[names.find(enemy["splits_into"])]
		if offspring > TfFormat2.MOST_OFFSPRING:
			var place: String = _in_row("split_count", "enemies", index)
			complain(place, "one enemy may split into at most %d in all" % TfFormat2.MOST_OFFSPRING)
