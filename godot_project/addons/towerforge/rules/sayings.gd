@tool
class_name TfSayings
extends RefCounted
## What a tower or an enemy does, in a player's words. Both take the figures of rules format 2.


static func of_tower(figures: Dictionary) -> PackedStringArray:
	var words: Dictionary = _as_words(figures)
	var attacks: bool = figures["damage"] + figures["burn"] + figures["slow"] + figures["stun_seconds"] > 0
	var sayings: Array[Array] = [
		[figures["blockers"] > 0, "{blockers} on the road to hold enemies, with {blocker_health} health"],
		[figures["splash"] > 0, "hits a group"],
		[figures["chain"] > 0, "jumps to {chain} more"],
		[figures["burn"] > 0, "burns {burn} a second for {burn_seconds} s"],
		[figures["slow"] > 0, "slows by %d%%" % roundi(figures["slow"] * 100)],
		[figures["stun_seconds"] > 0, "stuns for {stun_seconds} s"],
		[figures["knockback"] > 0, "knocks back"],
		[
			figures["boost_damage"] > 0,
			"towers near it deal %d%% more" % roundi(figures["boost_damage"] * 100)
		],
		[figures["boost_rate"] > 0, "towers near it fire %d%% faster" % roundi(figures["boost_rate"] * 100)],
		[figures["detects"], "shows hidden enemies"],
		[figures["income"] > 0, "pays {income} gold a wave"],
		[attacks and figures["hits"] == "ground", "never flyers"],
		[attacks and figures["hits"] == "air", "only flyers"],
		[attacks and figures["min_reach"] > 0, "nothing nearer than {min_reach}"],
		[attacks and figures["aim"] != "first", "aims at the {aim}"],
	]
	return _those_that_hold(sayings, words)


static func of_enemy(figures: Dictionary) -> PackedStringArray:
	var sayings: Array[Array] = [
		[figures["boss"], "boss"],
		[figures["flying"], "flies"],
		[figures["hidden"], "hidden"],
		[figures["armour"] > 0, "armour {armour}"],
		[figures["shield"] > 0, "shield {shield}"],
		[figures["regen"] > 0, "mends itself"],
		[figures["heal"] > 0, "heals others"],
		[figures["splits_into"] and figures["split_count"] > 0, "splits into {split_count} {splits_into}"],
		[figures["immune"].size() > 0, "no " + " or ".join(PackedStringArray(figures["immune"]))],
	]
	for type: String in figures["takes"]:
		sayings.append(
			[figures["takes"][type] != 1, ("resists " if figures["takes"][type] < 1 else "weak to ") + type]
		)
	return _those_that_hold(sayings, _as_words(figures))


static func number(value: float) -> String:
	return String.num(value, 2 if value < 10 else 0).trim_suffix(".0")


static func _as_words(figures: Dictionary) -> Dictionary:
	var words: Dictionary = {}
	for key: String in figures:
		words[key] = number(figures[key]) if figures[key] is float else figures[key]
	return words


static func _those_that_hold(sayings: Array[Array], words: Dictionary) -> PackedStringArray:
	var held: Array = sayings.filter(func(saying: Array) -> bool: return saying[0])
	return held.map(func(saying: Array) -> String: return saying[1].format(words))
