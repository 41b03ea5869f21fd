extends SceneTree
## Makes random edits to each program of the request, and prints every text that came of them.

const Hands: GDScript = preload("hands.gd")
const EDITS: int = 150

var _dice: TfDice = TfDice.new(1, 0)


func _initialize() -> void:
	var steps: Array[Dictionary] = []
	for first: String in Hands.request():
		var program: String = first
		for _edit: int in EDITS:
			var step: Dictionary = _step(program, TfLevelFile.parse(program).level)
			var file: TfLevelFile = TfLevelFile.parse(step["after"])
			if file.level != null:
				steps.append(step.merged({"before": program, "level": file.level.to_dictionary()}))
				program = step["after"]
			elif TfParser.new(step["after"]).problem:
				push_error("an edit wrote what is no statement: " + step["after"])
	print(JSON.stringify(steps))
	quit()


func _step(program: String, level: TfLevel) -> Dictionary:
	var edits: TfEdits = TfEdits.new(program)
	var place: Vector2i = level.place_of(_dice.below(level.ground.size()))
	var slot: Vector2i = level.place_of(level.slots[_dice.below(level.slots.size())])
	var road: int = _dice.below(level.roads.size())
	var on_road: Vector2i = level.place_of(level.roads[road][_dice.below(level.roads[road].size())])
	var waves: Array = edits.waves()
	if _dice.chance(50):
		waves.remove_at(_dice.below(waves.size()))
	else:
		waves.insert(_dice.below(waves.size() + 1), ["wave", [_dice.between(1, 9), "fast", 100, road + 1]])
	var choices: Dictionary[String, Callable] = {
		"add slot": edits.toggle.bind("slot", place),
		"remove slot": edits.toggle.bind("slot", slot),
		"move slot": edits.move.bind("slot", slot, place),
		"strength": edits.set_figure.bind("strength", place.x + 1),
		"waves": edits.set_waves.bind(waves),
		"add road": edits.add_road.bind(place, on_road, true),
		"extend road": edits.extend_road.bind(road, place, false),
		"cut road": edits.cut_road.bind(road, on_road),
		"shift road": edits.shift_road.bind(road, on_road, place),
		"remove road": edits.remove_road.bind(road),
	}
	var name: String = choices.keys()[_dice.below(choices.size())]
	return {"name": name, "after": choices[name].call(), "place": [place.x, place.y], "road": road}
