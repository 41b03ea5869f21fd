extends SceneTree
## What a game may do while jobs run: start more, change the level, free the caller, and quit.

## No level is this long and this hard, so the job goes on until it is stopped.
const ENDLESS: Dictionary = {"road_length": 100, "difficulty": 1, "tries": 1000}

var _forge: Towerforge = Towerforge.new()
var _results: Dictionary = {}


class Caller:
	extends Node

	var _forge: Towerforge = Towerforge.new()

	func ask(brief: Dictionary) -> void:
		await _forge.generate_async(brief)


func _initialize() -> void:
	var level: TfLevel = _forge.generate({"seed": 0, "tries": 1})["level"]
	var expected: Dictionary = {"played": _forge.playtest(level)}
	for number: int in 3:
		expected[number] = _forge.generate({"seed": number, "tries": 1})["playtest"]
	for number: int in 3:
		_generate(number)
	_playtest(level)
	level.waves[0][0]["count"] = 400
	level.roads[0].resize(2)
	level.slots.clear()
	var freed: Caller = Caller.new()
	freed.ask({"tries": 1})
	freed.free()
	while _results.size() < expected.size():
		await process_frame
	var caller: Caller = Caller.new()
	root.add_child(caller)
	caller.ask(ENDLESS)
	await create_timer(0.3).timeout
	print(JSON.stringify({"undisturbed": _results == expected}))
	quit()


func _generate(number: int) -> void:
	_results[number] = (await _forge.generate_async({"seed": number, "tries": 1}))["playtest"]


func _playtest(level: TfLevel) -> void:
	_results["played"] = await _forge.playtest_async(level)
