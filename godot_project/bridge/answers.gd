class_name TfAnswers
extends RefCounted
## A studio's playtester, which Python runs. Work that lacks an answer stops and says which games it
## wants. Python then asks for the same work again with all the answers so far, so an engine keeps no state.

## The level and the games that were asked for in vain, or nothing.
var wanted: Dictionary = {}

var _given: Array
var _used: int = 0


func _init(given: Array) -> void:
	_given = given


func play(level: Dictionary, games: Array) -> Array:
	if _used + games.size() > _given.size():
		wanted = {"level": level, "games": games}
		return []
	_used += games.size()
	return _given.slice(_used - games.size(), _used)


func or_wanted(result: Dictionary) -> Dictionary:
	return {"wanted": wanted} if wanted else result
