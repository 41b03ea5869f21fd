@tool
class_name TfFormat2
extends RefCounted
## The keys of rules format 2. Each has its type, its default (null if it is required), and its bounds.

enum Type { NAME, WHOLE, NUMBER, FLAG, CHOICE, CHOICES, NAMES, RANGE, TAKES }

const MOST_ROWS: int = 64
const LONGEST_NAME: int = 40
## What one enemy may become by splitting, in all generations.
const MOST_OFFSPRING: int = 256
const HUGE: int = 1_000_000_000
const TOWER: Dictionary = {
	"name": [Type.NAME, null],
	"upgrade_of": [Type.NAME, ""],
	"cost": [Type.WHOLE, null, 0, HUGE],
	"damage": [Type.NUMBER, 0.0, 0, HUGE],
	"damage_type": [Type.NAME, "physical"],
	"reload": [Type.NUMBER, 1.0, 0.01, 600],
	"reach": [Type.NUMBER, 2.5, 0, 100],
	"min_reach": [Type.NUMBER, 0.0, 0, 100],
	"hits": [Type.CHOICE, "both", ["ground", "air", "both"]],
	"aim": [Type.CHOICE, "first", ["first", "last", "strongest", "weakest", "nearest"]],
	"splash": [Type.NUMBER, 0.0, 0, 100],
	"chain": [Type.WHOLE, 0, 0, 64],
	"chain_reach": [Type.NUMBER, 1.5, 0, 100],
	"chain_falloff": [Type.NUMBER, 0.0, 0, 1],
	"slow": [Type.NUMBER, 0.0, 0, 1],
	"slow_seconds": [Type.NUMBER, 1.0, 0, 1000],
	"stun_seconds": [Type.NUMBER, 0.0, 0, 600],
	"knockback": [Type.NUMBER, 0.0, 0, 100],
	"burn": [Type.NUMBER, 0.0, 0, HUGE],
	"burn_seconds": [Type.NUMBER, 1.0, 0, 600],
	"boost_damage": [Type.NUMBER, 0.0, 0, 10],
	"boost_rate": [Type.NUMBER, 0.0, 0, 10],
	"blockers": [Type.WHOLE, 0, 0, 16],
	"blocker_health": [Type.NUMBER, 100.0, 0.001, HUGE],
	"blocker_respawn": [Type.NUMBER, 10.0, 0, 600],
	"detects": [Type.FLAG, false],
	"income": [Type.WHOLE, 0, 0, HUGE],
}
const ENEMY: Dictionary = {
	"name": [Type.NAME, null],
	"health": [Type.NUMBER, null, 0.001, 100 * HUGE],
	"speed": [Type.NUMBER, null, 0.01, 10],
	"bounty": [Type.WHOLE, 0, 0, HUGE],
	"lives": [Type.WHOLE, 1, 0, 10000],
	"gap": [Type.NUMBER, 1.0, 0, 600],
	"armour": [Type.NUMBER, 0.0, 0, HUGE],
	"takes": [Type.TAKES, {}, 0, 100],
	"immune": [Type.CHOICES, [], ["slow", "stun", "knockback", "burn", "block"]],
	"flying": [Type.FLAG, false],
	"hidden": [Type.FLAG, false],
	"boss": [Type.FLAG, false],
	"shield": [Type.NUMBER, 0.0, 0, 100 * HUGE],
	"shield_regen": [Type.NUMBER, 0.0, 0, HUGE],
	"regen": [Type.NUMBER, 0.0, 0, HUGE],
	"heal": [Type.NUMBER, 0.0, 0, HUGE],
	"heal_reach": [Type.NUMBER, 1.5, 0, 100],
	"heal_every": [Type.NUMBER, 1.0, 0.01, 600],
	"splits_into": [Type.NAME, ""],
	"split_count": [Type.WHOLE, 2, 0, 64],
	"attack": [Type.NUMBER, 0.0, 0, HUGE],
}
const ECONOMY: Dictionary = {
	"gold": [Type.RANGE, [150.0, 150.0], 0, 1000000],
	"lives": [Type.RANGE, [20.0, 20.0], 1, 10000],
	"sell_share": [Type.NUMBER, 0.7, 0, 1],
	"wave_bonus": [Type.WHOLE, 0, 0, HUGE],
	"interest": [Type.NUMBER, 0.0, 0, 1],
	"wave_health_growth": [Type.NUMBER, 0.0, 0, 10],
	"health_range": [Type.RANGE, [0.01, 1000.0], 0.01, 1000],
	"resource_income": [Type.WHOLE, 15, 0, HUGE],
	"reach_per_height": [Type.NUMBER, 0.5, 0, 10],
}
const ENVIRONMENT: Dictionary = {
	"max_towers": [Type.WHOLE, 4096, 1, 4096],
	"max_enemies": [Type.WHOLE, 1000, 1, 1000],
	"enemy_spawn_rate": [Type.NUMBER, 0.1, 0.01, 1],
	"tower_types": [Type.NAMES, []],
}
const HEAD: Dictionary = {
	"format": [Type.WHOLE, null, 2, 2],
	"name": [Type.NAME, "unnamed"],
	"themes": [Type.NAMES, ["meadow", "desert", "snow"]],
}

static var _separators: RegEx = RegEx.create_from_string("(*UCP)[\\s,#\\p{Cc}\\p{Cf}]+")


## [param stated], and the default of each of the [param keys] that it lacks.
static func filled(stated: Dictionary, keys: Dictionary) -> Dictionary:
	var whole: Dictionary = stated.duplicate()
	for key: String in keys:
		whole[key] = stated.get(key, keys[key][1])
	return whole


## The one word by which levels know something called [param title]: "Fire Imp" is [code]fire_imp[/code].
static func word_for(title: String) -> String:
	return _separators.sub(title, " ", true).strip_edges().replace(" ", "_").to_lower()
