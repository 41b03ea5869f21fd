@tool
class_name TfVerdict
extends RefCounted
## Whether a level is usable for its brief.

## Designers of version 1 are judged by [TfAttempt], whose verdict is 1.
const VERSION: int = 2
const TOLERANCE: float = 0.05
## A level of this difficulty or more has no cheap win.
const CHEAP_FROM: float = 0.5
const ROAD_TOLERANCE: float = 0.1
const ROAD_TOLERANCE_CELLS: int = 2
const LEAST_PICTURE_OVERLAP: float = 0.7
## Roads that overlap by this much are not distinct.
const MOST_SHARED: float = 0.6
## A line that is new to a campaign matters if the better players spend this share on it, or for a line
## that only helps the others, the second.
const LEAST_DEBUT_SHARES: Vector2 = Vector2(0.1, 0.04)
const HOPELESS_CORRELATION: float = 0.6
const ROUNDING: float = 1e-9
## The conditions that make up [code]paced[/code] and [code]well_laid_out[/code].
const PACING: Array[String] = ["curve", "losses", "opening", "newcomers", "repeats"]
const LAYOUT: Array[String] = ["border", "gaps", "dead_lines", "hidden_slots"]

## A sentence for each condition that fails. It is usable if there is none.
var flaws: Dictionary[String, String] = {}
## The same for those that fail, but that the brief rules out.
var waived: Dictionary[String, String] = {}
var difficulty_error: float = 0.0

var _brief: Dictionary
var _rules: TfRules
var _excuses: Dictionary[String, String] = {}


## The brief is a complete one; see [TfBriefCheck].
func _init(brief: Dictionary, rules: TfRules) -> void:
	_brief = brief
	_rules = rules
	var parts: Array = brief.get("keep", {}).get("parts", [])
	if brief.get("is_imported", false):
		excuse(LAYOUT + ["slots", "lives"], "the map was imported")
	elif brief.get("pictured", false):
		excuse(["border", "gaps"], "the roads follow a picture")
	var is_traced: bool = parts == ["roads"] and "pictured_road" in brief
	if (
		"rectangle" in brief.get("keep", {})
		or not is_traced and parts.any(func(part: String) -> bool: return part in TfScaffold.MAP_PARTS)
	):
		excuse(LAYOUT, "parts of the map are kept")
	if "waves" in parts:
		excuse(PACING + ["cheap_win", "waves"], "the waves are kept")
	if brief["pacing"] is Array:
		excuse(TfPacing.waived(brief["pacing"], brief["waves"]), "the curve asks for it")
	var kinds: Array = brief.get("enemies", Array(rules.enemy_names)).map(rules.enemy_names.find)
	if kinds.all(func(kind: int) -> bool: return TfCast.is_heavy(rules, kind)):
		excuse(["opening", "repeats"], "only heavy enemies are allowed")
	if TfWaveWriter.allowed(rules, "lives").y < TfPanel.MIN_LIVES:
		excuse(["lives"], "the rules allow no more")


## Waives the conditions with these [param names], whether or not they were found to fail already.
func excuse(names: Array, reason: String) -> void:
	for name: String in names:
		_excuses[name] = reason
		if name in flaws:
			_fail(name, flaws[name])
			flaws.erase(name)


## All that needs no game.
func judge_map(file: TfLevelFile) -> void:
	judge_roads(file.level)
	var level: TfLevel = file.level
	var faults: Dictionary[String, String] = TfLayoutCheck.faults(file)
	for name: String in faults:
		_fail(name, faults[name])
	if level.resources.size() != _brief.get("resources", level.resources.size()):
		_fail("resources", "it has %d of the %d resources" % [level.resources.size(), _brief["resources"]])
	if not TfScaffold.new(_brief.get("keep", {}), _rules).holds_in(level):
		_fail("kept", "it could not keep the kept parts")


func judge_roads(level: TfLevel) -> void:
	var length: int = level.roads[0].size()
	var asked: int = _brief.get("road_length", length)
	if absi(length - asked) > maxf(asked * ROAD_TOLERANCE, ROAD_TOLERANCE_CELLS) + ROUNDING:
		_fail("road_length", "its road has %d cells, not %d" % [length, asked])
	if level.roads.size() != _brief["roads"]:
		_fail("roads", "it has %d of the %d roads" % [level.roads.size(), _brief["roads"]])
	if "pictured_road" in _brief and overlap(level, _brief["pictured_road"]) < LEAST_PICTURE_OVERLAP:
		_fail("picture", "it strays from the picture's road")
	for cells: Array in _brief.get("unlike", []):
		if overlap(level, cells) >= MOST_SHARED:
			_fail("distinct", "its roads are too like another level's")


## By the games that wrote its waves. They can show that it will miss, but never that it is usable.
func judge_forecast(writer: TfWaveWriter) -> void:
	var pressures: Array = writer.history.map(func(one: TfCohort.Outcome) -> float: return one.pressure)
	if absf(writer.before.difficulty - _brief["difficulty"]) > 2 * TOLERANCE:
		_fail("difficulty", "its waves do not reach the difficulty")
	elif "curve" not in _excuses and TfPacing.correlation(writer.heights, pressures) < HOPELESS_CORRELATION:
		_fail("curve", "its pressure strays far from the curve")


## [param playtest] must come from games that took no part in making the level.
func judge_play(level: TfLevel, playtest: Dictionary, tolerance: float = TOLERANCE) -> void:
	if not playtest["winnable"]:
		_fail("winnable", "it was never won")
	for reason: String in playtest["unreal"]:
		_fail(reason.get_slice(" ", 3) if reason.begins_with("fewer") else "real_game", reason)
	difficulty_error = absf(playtest["difficulty"] - _brief["difficulty"])
	if difficulty_error > tolerance + ROUNDING:
		_fail(
			"difficulty", "its difficulty is %.2f, not %.2f" % [playtest["difficulty"], _brief["difficulty"]]
		)
	var faults: Dictionary[String, String] = TfPacing.faults(level, _rules, playtest, _brief["pacing"])
	for name: String in faults:
		_fail(name, faults[name])
	if (
		playtest["cheap_wins"]
		and playtest["difficulty"] >= CHEAP_FROM
		and TfBoard.new(level, _rules).lines().size() > 1
	):
		_fail("cheap_win", "it has a cheap win: %s" % playtest["cheap_wins"][0]["text"])


## [param spending] is each line's share of what the better players built.
func judge_debuts(spending: Dictionary) -> void:
	var new_lines: Array = _brief.get("new_towers", [])
	# Where all are new, as in a first level, there is nothing that they must prove better than.
	for line: String in new_lines if new_lines.size() < spending.size() else []:
		if spending.get(line, 1.0) < LEAST_DEBUT_SHARES[int(not TfCast.fights(_rules, line))]:
			_fail(
				"debut", "good players spend only %d%% on the new %s" % [roundi(100 * spending[line]), line]
			)


## Orders the tries for one brief: a winnable level first, then by what is missed and how far.
func distance() -> float:
	return (
		1e4 * float("winnable" in flaws)
		+ 100 * flaws.size()
		+ 2 * waived.size()
		+ difficulty_error / TOLERANCE
	)


## The intersection over the union of a level's road cells and [param cells], which are pairs.
static func overlap(level: TfLevel, cells: Array) -> float:
	var shared: float = 0.0
	for pair: Variant in cells:
		var place: Vector2i = Vector2i(pair[0], pair[1])
		shared += float(level.contains(place) and level.ground[level.cell_at(place)] == TfLevel.Ground.ROAD)
	return shared / (level.ground.count(TfLevel.Ground.ROAD) + cells.size() - shared)


func _fail(name: String, sentence: String) -> void:
	if name in _excuses:
		waived[name] = "%s; waived, since %s" % [sentence, _excuses[name]]
	else:
		flaws[name] = sentence
