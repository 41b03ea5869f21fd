@tool
class_name TfDesign
extends RefCounted
## The one loop that makes a level: write a map, write its waves, confirm it by fresh games, judge it, and
## try again if need be. The command line, the server, training and a studio's game all come here.
##
## Beside [TfBriefCheck]'s keys, a brief may have [code]keep[/code] (see [TfScaffold]), [code]skins[/code],
## a finished [code]map[/code]'s program, the cells of a [code]pictured_road[/code], [code]gold[/code] and
## [code]lives[/code]. With [code]holds[/code] set to [code]roads[/code] or [code]map[/code], every try
## has those that [method lay] gave. [code]earlier_tries[/code] makes it go on after so many.

## A level that misses only its difficulty, and by no more than this, has its climax resized.
const REVISABLE: float = 0.15
const MOST_REVISIONS: int = 2
## A miss is partly chance, so only this share of it is made up for.
const TRUST: float = 0.7
## For whole games by the panel, and by a studio's own game where no number is set: rounds, and games in each.
const PANEL_ROUNDS: Vector2i = Vector2i(10, 40)
const OWN_ROUNDS: Vector2i = Vector2i(14, 10)
## Of a limited number of games, the share that confirms.
const CONFIRMING_SHARE: float = 0.25
## A map with fewer cells may lack the room for all that is asked of a level.
const SMALL_MAP: int = 100
const CELLS_FOR_A_ROAD: int = 60
## After so many tries, a level need no longer make its new towers matter.
const TRIES_FOR_A_DEBUT: int = 4
const NO_BETTER: String = "no try did better"
const LEAST_GAMES: int = 20
## Beyond these a level is no real game, or is never won.
const AIMS: Vector2 = Vector2(0.055, 0.93)
## In thousandths. Levels that keep their waves aim this far apart, so that they differ.
const KEPT_SPREAD: int = 25
const USUAL_DIFFICULTIES: Vector2 = Vector2(0.075, 0.825)
const BATTLE_KEYWORDS: Array[String] = ["gold", "lives", "towers", "wave", "strength"]

## A studio's own game: see [TfOwnPlaytest].
var playtester: Callable
## If it returns true, the work is given up.
var is_abandoned: Callable = func() -> bool: return false
## For lessons, which need no verdict.
var confirms: bool = true
## The writer of the last try's waves.
var writer: TfWaveWriter

var _rules: TfRules
var _brief: Dictionary
var _author: TfAuthor
var _tally: Dictionary = {"tries": 0, "revised": 0, "games": 0, "search_waves": 0, "flaws_met": {}}
var _games_left: int
var _aim: float
var _problem: String = ""


## One try, judged.
class Draft:
	var map: Array[Array]
	var level: TfLevel
	var verdict: TfVerdict
	var playtest: Dictionary = {}
	var spending: Dictionary = {}


func _init(rules: TfRules, brief: Dictionary, author: TfAuthor) -> void:
	_rules = rules
	_brief = brief.merged({"designer": TfMapBuilder.VERSION})
	_author = author
	_games_left = brief.get("games", TfBoard.NEVER)
	_aim = clampf(brief["difficulty"], AIMS.x, AIMS.y)


## The [code]roads[/code] and [code]slots[/code] of the first try as cells, and their [code]flaws[/code].
## No game is played.
func lay() -> Dictionary:
	var last: TfBuilder.Section = (
		TfBuilder.Section.SLOTS if _brief.get("holds") == "roads" else TfBuilder.Section.SCENERY
	)
	var builder: TfMapBuilder = _write_map(0, last)
	if _author.problem:
		return {"problem": _author.problem}
	var verdict: TfVerdict = TfVerdict.new(_brief, _rules)
	verdict.judge_roads(builder.level)
	var fields: Dictionary = builder.level.to_dictionary()
	return {"problem": "", "roads": fields["roads"], "slots": fields["slots"], "flaws": verdict.flaws}


## What [method Towerforge.generate] returns.
func run() -> Dictionary:
	if _games_left < LEAST_GAMES and not playtester:
		return {"problem": "The panel needs at least %d games for a level." % LEAST_GAMES}
	var drafts: Array[Draft] = []
	var draft: Draft = null
	var revisions: int = 0
	while _tally["tries"] < _brief["tries"] and _games_left > 0 and not drafts.any(_is_usable):
		revisions = revisions + 1 if revisions < MOST_REVISIONS and _can_be_revised(draft) else 0
		draft = _revised(draft) if revisions else _drafted()
		if is_abandoned.call() or _author.problem or _problem:
			_problem = _author.problem if _author.problem else _problem
			return {"problem": _problem if _problem else "The game is quitting."}
		drafts.append(draft)
		_tally["tries"] += 1
		for flaw: String in draft.verdict.flaws:
			_tally["flaws_met"][flaw] = _tally["flaws_met"].get(flaw, 0) + 1
		if "debut" in draft.verdict.flaws:
			_withhold_the_favourite(draft.spending)
		for one: Draft in drafts if _tally["flaws_met"].get("debut", 0) >= TRIES_FOR_A_DEBUT else []:
			one.verdict.excuse(["debut"], NO_BETTER)
	if _brief["tries"] > 1 and not drafts.any(_is_usable):
		drafts.map(_relent)
	return _result(drafts.reduce(_nearer))


func _is_usable(draft: Draft) -> bool:
	return draft.verdict.flaws.is_empty()


## One that was confirmed goes before any that was not.
func _nearer(first: Draft, second: Draft) -> Draft:
	if first.playtest.is_empty() != second.playtest.is_empty():
		return second if first.playtest.is_empty() else first
	return second if second.verdict.distance() < first.verdict.distance() else first


## A new line matters more in a level that does without the old one that players lean on most.
func _withhold_the_favourite(spending: Dictionary) -> void:
	var lines: Array = _brief.get("towers", [])
	var old: Array = lines.filter(func(line: String) -> bool: return line not in _brief["new_towers"])
	if old.size() < 2 or _tally["flaws_met"]["debut"] > 1:
		return
	old.sort_custom(func(a: String, b: String) -> bool: return spending[a] > spending[b])
	var rest: Array = lines.filter(func(line: String) -> bool: return line != old[0])
	var can_be_stopped: Callable = func(name: String) -> bool:
		return TfCast.can_be_stopped(_rules, _rules.enemy_names.find(name), rest)
	if _brief.get("enemies", Array(_rules.enemy_names)).all(can_be_stopped):
		_brief["towers"] = rest


## Once the tries are spent, the conditions that the brief seems to rule out are waived.
func _relent(draft: Draft) -> void:
	draft.verdict.excuse(["debut"], NO_BETTER)
	# A campaign is of no use with gaps, and a game of few towers may give skill little to choose.
	if "new_towers" in _brief and draft.playtest and Array(draft.playtest["unreal"]).all(_is_about_skill):
		draft.verdict.excuse(["real_game"], "under these rules the players differ too little")
	if _excuse() and draft.playtest:
		var is_near: bool = draft.verdict.difficulty_error <= 2 * TfVerdict.TOLERANCE
		var names: Array = TfVerdict.PACING + TfVerdict.LAYOUT + ["cheap_win"]
		draft.verdict.excuse(names + (["difficulty"] if is_near else []), _excuse())


func _is_about_skill(reason: String) -> bool:
	return reason.begins_with("careless")


## Why the brief may rule out a usable level, or nothing.
func _excuse() -> String:
	if "keep" in _brief or "map" in _brief or _brief.get("pictured", false) or "road_length" in _brief:
		return "no try met it on the map that was asked for"
	if _brief["size"][0] * _brief["size"][1] < maxi(SMALL_MAP, CELLS_FOR_A_ROAD * _brief["roads"]):
		return "no try met it on so small a map"
	if _brief["difficulty"] < USUAL_DIFFICULTIES.x or _brief["difficulty"] > USUAL_DIFFICULTIES.y:
		return "no try met it at so extreme a difficulty"
	return ""


func _write_map(number: int, last: TfBuilder.Section) -> TfMapBuilder:
	var holds: String = _brief.get("holds", "")
	var of_roads: int = 0 if holds else number
	var brief: Dictionary = _brief.merged({"seed": _brief["seed"] + (of_roads << 40)}, true)
	var dice: TfDice = TfDice.new(
		_brief["seed"], 100 + (0 if holds == "map" else number + _brief.get("earlier_tries", 0))
	)
	return _author.write_map(brief, _rules, TfDice.new(_brief["seed"], -1 - of_roads), dice, last)


func _drafted() -> Draft:
	var draft: Draft = Draft.new()
	draft.verdict = TfVerdict.new(_brief, _rules)
	var program: String = _brief.get("map", "")
	if not program:
		var builder: TfMapBuilder = _write_map(_tally["tries"], TfBuilder.Section.FINISHED)
		if _author.problem:
			return draft
		program = builder.text()
		draft.verdict.excuse(
			builder.search.waived if builder.search else [], "no road was found that fits the brief better"
		)
	var file: TfLevelFile = TfLevelFile.parse("%s\nwave 1 %s\n" % [program, _rules.enemy_names[0]], _rules)
	_problem = file.problem
	if _problem:
		return draft
	draft.map = file.statements.filter(
		func(statement: Array) -> bool: return statement[0] not in BATTLE_KEYWORDS
	)
	draft.level = file.level
	draft.level.towers.assign(_brief.get("towers", draft.level.towers))
	draft.verdict.judge_map(file)
	# No more games are spent on a level that misses already, unless it would be the only answer.
	if draft.verdict.flaws.is_empty() or _tally["tries"] + 1 == _brief["tries"]:
		_write_waves(draft)
		if (
			writer != null
			and not _author.problem
			and _tally["tries"] + 1 < _brief["tries"]
			and "games" not in _brief
			and not _excuse()
		):
			draft.verdict.judge_forecast(writer)
		if draft.verdict.flaws.is_empty() or _tally["tries"] + 1 == _brief["tries"]:
			_confirm(draft)
	return draft


func _write_waves(draft: Draft) -> void:
	var kept: TfScaffold = TfScaffold.new(_brief.get("keep", {}), _rules)
	var brief: Dictionary = _brief.merged({"difficulty": _aim}, true)
	for part: String in ["gold", "lives"]:
		if part in kept.parts:
			brief[part] = kept.source.get(part)
	if "games" in brief and not playtester:
		brief["cohort"] = clampi(_games_left / 2, 10, TfWaveWriter.USUAL_GAMES)
	writer = null
	if "waves" in kept.parts:
		_take_waves(draft.level, kept.source, brief)
		brief["difficulty"] += TfDice.new(_seed_for(4)).between(-KEPT_SPREAD, KEPT_SPREAD) / 1000.0
	else:
		_write_in_the_loop(draft, brief)
	if (playtester or writer == null) and not _author.problem:
		var scaling: TfScaling = TfScaling.new(draft.level, _rules)
		scaling.keeps_waves = writer == null
		scaling.keeps_gold = "gold" in brief
		var rounds: Vector2i = OWN_ROUNDS if playtester else PANEL_ROUNDS
		if "games" in brief:
			rounds = rounds_within(floori(_games_left * (1 - CONFIRMING_SHARE)))
		var judge: TfPlaytest = _new_judge()
		var level: TfLevel = scaling.fitted(brief["difficulty"], judge, rounds.x, rounds.y, _seed_for(5))
		_count(judge.games_played)
		_tally["search_waves"] += judge.games_played * draft.level.waves.size()
		_problem = "" if level else "The playtester did not answer."
		draft.level = level
		writer = null


## Rounds, and games in each, that come to no more than [param games].
static func rounds_within(games: int) -> Vector2i:
	var players: int = TfPanel.PLAYERS.size()
	var each: int = clampi(games / OWN_ROUNDS.x / players, 1, 8) * players
	return Vector2i(mini(games / each, 2 * OWN_ROUNDS.x), each)


func _write_in_the_loop(draft: Draft, brief: Dictionary) -> void:
	var rules: TfRules = TfStandIn.for_rules(_rules)
	var lines: Array[String] = draft.level.towers
	if rules != _rules:
		draft.level.towers = []
	draft.level.strength = 100
	writer = TfWaveWriter.new(draft.level, rules, brief, TfDice.new(_seed_for(1)))
	writer.consults_expert = not playtester and "games" not in brief
	_author.write_waves(writer, TfDice.new(_seed_for(2)))
	draft.level.towers = lines
	if _author.problem or playtester:
		return
	_count(writer.games.reduce(func(first: int, second: int) -> int: return first + second))
	_tally["search_waves"] += writer.cohort.waves_played
	for line: String in TfBoard.new(draft.level, rules).lines():
		draft.spending[line] = writer.before.spending[rules.towers[line]]


func _take_waves(level: TfLevel, source: TfLevel, brief: Dictionary) -> void:
	level.waves = source.copy().waves
	level.towers.assign(brief.get("towers", source.towers))
	for wave: Array in level.waves:
		for group: Dictionary in wave:
			group["road"] = group["road"] if group["road"] <= level.roads.size() else 0
	level.gold = brief.get("gold", source.gold)
	level.lives = brief.get(
		"lives", maxi(source.lives, mini(TfPanel.MIN_LIVES, TfWaveWriter.allowed(_rules, "lives").y))
	)
	level.strength = source.strength


func _confirm(draft: Draft) -> void:
	if _problem or _author.problem or not confirms:
		return
	var judge: TfPlaytest = _new_judge()
	judge.most_games = clampi(
		_games_left,
		1 if playtester else TfPanel.PLAYERS.size(),
		_brief.get("confirming_games", judge.most_games)
	)
	judge.limits = Vector2(-1, 1) * TfVerdict.TOLERANCE + Vector2.ONE * _brief["difficulty"]
	draft.playtest = judge.report(TfBoard.new(draft.level, _rules), _seed_for(3))
	if draft.playtest.is_empty():
		_problem = "The playtester did not answer."
		return
	_count(judge.games_played)
	draft.playtest["seed"] = (
		_seed_for(3) if playtester else TfPlaytest.seed_to_repeat(draft.playtest, _seed_for(3))
	)
	var error: float = draft.playtest["difficulty_error"]
	var tolerance: float = minf(TfVerdict.TOLERANCE, _brief.get("leeway", INF) + TRUST * error)
	draft.verdict.judge_play(draft.level, draft.playtest, tolerance)
	draft.verdict.judge_debuts(draft.spending)
	if "games" in _brief and _games_left < _brief["games"] / 2:
		_games_left = 0
		var is_near: bool = draft.verdict.difficulty_error <= TfVerdict.TOLERANCE + 2 * error
		draft.verdict.excuse(
			["curve", "losses"] + ["difficulty"].slice(0, int(is_near)),
			"there were too few games to do better"
		)
	elif "difficulty" in draft.verdict.flaws and writer != null:
		_aim = clampf(
			_aim - 0.3 * clampf(draft.playtest["difficulty"] - _brief["difficulty"], -0.1, 0.1), 0, 1
		)


func _can_be_revised(draft: Draft) -> bool:
	if draft == null or writer == null or draft.playtest.is_empty():
		return false
	if draft.verdict.flaws.keys() != ["difficulty"]:
		return false
	return (
		draft.verdict.difficulty_error <= REVISABLE
		and absf(writer.before.difficulty - writer.difficulty) < TfVerdict.TOLERANCE
	)


func _revised(earlier: Draft) -> Draft:
	var draft: Draft = Draft.new()
	earlier.level = earlier.level.copy()
	writer.revise(TRUST * (_brief["difficulty"] - earlier.playtest["difficulty"]))
	draft.map = earlier.map
	draft.level = writer.level
	draft.spending = earlier.spending
	draft.verdict = TfVerdict.new(_brief, _rules)
	for name: String in earlier.verdict.waived.keys().filter(TfVerdict.LAYOUT.has):
		draft.verdict.waived[name] = earlier.verdict.waived[name]
	_tally["revised"] += 1
	_confirm(draft)
	return draft


func _new_judge() -> TfPlaytest:
	return TfOwnPlaytest.new(playtester) if playtester else TfPlaytest.new()


## Each try and each purpose has its own, so the games that confirm a level took no part in making it.
func _seed_for(purpose: int) -> int:
	return (
		TfDice.first_state(
			_brief["seed"], 1000 * (_brief.get("earlier_tries", 0) + _tally["tries"] + 1) + purpose
		)
		>> 1
	)


func _count(games: int) -> void:
	_tally["games"] += games
	_games_left -= games


func _result(best: Draft) -> Dictionary:
	var flaws: Dictionary = best.verdict.flaws
	var program: String = TfPrinter.text(best.map + TfTranscriber.battle(best.level))
	if "keep" in _brief and "map" not in _brief:
		program = TfKeptLines.restored(program, _brief["keep"], _rules)
	var note: String = "No try of %d met the brief. This is the nearest: %s."
	return (
		_tally
		. merged(
			{
				"problem": "",
				"program": program,
				"level": best.level,
				"playtest": best.playtest.merged({"problem": ""}),
				"on_brief": flaws.is_empty(),
				"note": note % [_tally["tries"], "; ".join(flaws.values())] if flaws else "",
				"flaws": flaws,
				"waived": best.verdict.waived,
				"spending": best.spending,
				"seed": _brief["seed"],
				"verdict": TfVerdict.VERSION,
			}
		)
	)
