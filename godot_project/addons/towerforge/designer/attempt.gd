@tool
class_name TfAttempt
extends RefCounted
## One level by a designer of version 1, played by the panel that trained it, under verdict 1.

const NOTE: String = "A designer of version 1 wrote it, so panel %d played and the old verdict applies."
const DIFFICULTY_TOLERANCE: float = 0.1
const ROAD_TOLERANCE_PERCENT: int = 10
const ROAD_TOLERANCE_CELLS: int = 2

var program: String
var level: TfLevel
var playtest: Dictionary
## Empty if the level is winnable, a real game and as asked.
var shortfalls: PackedStringArray = []
## Orders attempts: a winnable level before any other, then by what is missed and by how much.
var distance: float = 0.0


func _init(builder: TfBuilder, panel: int = TfPanel.VERSION) -> void:
	var brief: Dictionary = builder.brief
	var judge: TfPlaytest = TfPlaytest.new()
	judge.panel = panel
	program = builder.text()
	level = builder.level
	playtest = judge.report(TfBoard.new(level, builder.rules))
	playtest["notes"].append(NOTE % playtest["panel"])
	if not playtest["winnable"]:
		_miss(100.0, "the panel never wins it")
	if not playtest["real_game"]:
		_miss(1.0, ", ".join(playtest["unreal"]))
	var error: float = absf(playtest["difficulty"] - brief.get("difficulty", playtest["difficulty"]))
	if error > DIFFICULTY_TOLERANCE and not is_equal_approx(error, DIFFICULTY_TOLERANCE):
		var figures: Array = [playtest["difficulty"], brief["difficulty"]]
		_miss(error / DIFFICULTY_TOLERANCE, "its difficulty is %.2f, not %.2f" % figures)
	var length: int = level.roads[0].size()
	var asked: int = brief.get("road_length", length)
	if absi(length - asked) * 100 > maxi(asked * ROAD_TOLERANCE_PERCENT, ROAD_TOLERANCE_CELLS * 100):
		_miss(1.0 + absf(length - asked) / asked, "its road has %d cells, not %d" % [length, asked])
	if level.roads.size() != brief["roads"]:
		_miss(1.0, "it has %d of the %d roads" % [level.roads.size(), brief["roads"]])
	if level.resources.size() != brief.get("resources", level.resources.size()):
		_miss(1.0, "it has %d of the %d resources" % [level.resources.size(), brief["resources"]])


func _miss(weight: float, reason: String) -> void:
	distance += weight
	shortfalls.append(reason)
