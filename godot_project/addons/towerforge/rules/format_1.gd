@tool
class_name TfFormat1
extends RefCounted
## Checked rules of format 1, said in the keys and units of format 2.


static func figures(data: Dictionary) -> Dictionary:
	var economy: Dictionary = data["economy"]
	var terms: Dictionary = {
		"sell_share": economy["sell_percent"] / 100.0,
		"wave_bonus": economy["wave_bonus"],
		"resource_income": economy["resource_income"],
		"wave_health_growth": economy["wave_health_percent"] / 100.0,
		"reach_per_height": economy["reach_per_height"] / 10.0,
	}
	var towers: Array[Dictionary] = []
	var in_the_air: Dictionary = {}
	for line: Dictionary in data["towers"]:
		towers.append_array(_tiers(line))
		if line["air_percent"] not in [0, 100]:
			in_the_air[line["name"]] = line["air_percent"] / 100.0
	var interval: int = roundi(100.0 / data["environment"]["enemy_spawn_rate"])
	return {
		"economy": TfFormat2.filled(terms, TfFormat2.ECONOMY),
		"towers": towers,
		"enemies": data["enemies"].map(_enemy.bind(interval, in_the_air)),
	}


## Each line has a damage type of its own, which carries its share against flying enemies.
static func _tiers(line: Dictionary) -> Array[Dictionary]:
	var tiers: Array[Dictionary] = []
	for tier: Dictionary in line["tiers"]:
		var stated: Dictionary = {
			"name": "%s_%d" % [line["name"], tiers.size() + 1] if tiers else line["name"],
			"title": line["name"].capitalize() + (", tier %d" % (tiers.size() + 1) if tiers else ""),
			"upgrade_of": tiers[-1]["name"] if tiers else "",
			"cost": tier["cost"],
			"damage": float(tier["damage"]),
			"damage_type": line["name"],
			"reload": tier["reload"] / 10.0,
			"reach": tier["reach"] / 10.0,
			"hits": "both" if line["air_percent"] > 0 else "ground",
			"splash": line["splash"] / 10.0,
			"slow": line["slow_percent"] / 100.0,
		}
		if line["slow_percent"] > 0:
			stated["slow_seconds"] = line["slow_ticks"] / 10.0
		tiers.append(TfFormat2.filled(stated, TfFormat2.TOWER))
	return tiers


static func _enemy(enemy: Dictionary, interval: int, in_the_air: Dictionary) -> Dictionary:
	var stated: Dictionary = {
		"name": enemy["name"],
		"title": enemy["name"].capitalize(),
		"health": float(enemy["health"]),
		"speed": enemy["speed"] / 100.0,
		"armour": float(enemy["armour"]),
		"bounty": enemy["bounty"],
		"lives": enemy["lives"],
		"gap": maxi(interval * enemy["gap_percent"] / 10000, 1) / 10.0,
		"flying": enemy["flying"],
		"takes": in_the_air if enemy["flying"] else {},
	}
	return TfFormat2.filled(stated, TfFormat2.ENEMY)
