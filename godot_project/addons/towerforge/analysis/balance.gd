@tool
class_name TfBalance
extends RefCounted
## Towers and enemies over a set of levels, and what other rules do to each. See [method Towerforge.balance].

const GAMES: Vector2i = Vector2i(40, 4)
const COMPARED_GAMES: Vector2i = Vector2i(120, 8)
## A change of between so many errors, and of this size, is measured afresh with more games.
const DOUBTFUL_ERRORS: Vector2 = Vector2(1.5, 4.5)
const LEAST_DOUBTFUL: float = 0.025
const DECIDING_GAMES: Vector2i = Vector2i(400, 32)
## A line is never worth buying if in no level do the better players spend this share on it; for one that
## only helps the others, the second.
const LEAST_SHARES: Vector2 = Vector2(0.05, 0.02)
## A line wins alone if it does so in this share of the levels that offer others too, or in any hard one.
const ALONE_SHARE: float = 0.5
## An enemy never threatens if in no level does this share of them leak.
const LEAST_LEAKS: float = 0.02
## By chance, one set in so many has a level that seems to have moved.
const FALSE_ALARM_ODDS: float = 20.0


## What one level shows. With [param against], it is also played under those rules, on the same seeds.
static func of_level(
	program: String, rules: TfRules, against: TfRules = null, of_seed: int = 0
) -> Dictionary:
	var level: TfLevel = TfLevelFile.parse(program, rules).level
	var seen: TfSample = TfSample.new(level, rules, COMPARED_GAMES if against else GAMES, of_seed)
	var row: Dictionary = _surveyed(seen)
	if against == null:
		return row
	var file: TfLevelFile = TfLevelFile.parse(program, against)
	if file.problem:
		return row.merged({"against": null, "broken": file.problem})
	var games: int = 0
	for size: Vector2i in [COMPARED_GAMES, DECIDING_GAMES]:
		if size == DECIDING_GAMES:
			seen = TfSample.new(level, rules, size, of_seed + 1)
			row = _surveyed(seen)
		var other: TfSample = seen.paired(file.level, against)
		row["against"] = _surveyed(other)
		var change: Vector2 = other.change_from(seen)
		games += 2 * row["games"]
		row.merge({"change": change.x, "change_error": change.y, "games": games}, true)
		if (
			absf(change.x) <= maxf(LEAST_DOUBTFUL, DOUBTFUL_ERRORS.x * change.y)
			or absf(change.x) > DOUBTFUL_ERRORS.y * change.y
		):
			break
	return row


## The findings over [param rows] from [method of_level]. Those that were compared gain [code]moved[/code].
static func of_set(rows: Array, rules: TfRules, against: TfRules = null) -> Dictionary:
	var result: Dictionary = _findings(rows, rules).merged({"problem": "", "levels": rows})
	if against == null:
		return result
	# The more levels are looked at, the further one of them strays by chance.
	var errors: float = sqrt(2 * log(FALSE_ALARM_ODDS * rows.size()))
	var others: Array = []
	for row: Dictionary in rows:
		row["moved"] = "broken" in row or absf(row["change"]) > errors * row["change_error"]
		others.append_array([] if "broken" in row else [row["against"]])
	return result.merged({"against": _findings(others, against), "errors_for_a_change": errors})


static func _surveyed(seen: TfSample) -> Dictionary:
	var board: TfBoard = seen.board
	seen.watches = true
	var difficulty: Vector2 = seen.play().difficulty()
	var leaked: Dictionary = seen.leaked(0, board.level.waves.size())
	var enemies: Dictionary = {}
	for kind: int in board.rules.kinds.size():
		var name: String = board.rules.enemy_names[kind]
		if seen.entered[kind] > 0:
			enemies[name] = {"came": seen.entered[kind], "leaked": leaked.get(name, 0.0)}
	var judge: TfPlaytest = TfPlaytest.new()
	judge.most_games = 1
	var alone: Array = judge.report(board)["cheap_wins"].filter(
		func(win: Dictionary) -> bool: return "line" in win
	)
	return {
		"difficulty": difficulty.x,
		"difficulty_error": difficulty.y,
		"towers": seen.shares_of_lines(seen.spent_with_care),
		"wins_alone": alone.map(func(win: Dictionary) -> String: return win["line"]),
		"enemies": enemies,
		"games": 4 * seen.games.x + seen.games.y,
	}


static func _findings(rows: Array, rules: TfRules) -> Dictionary:
	var found: Dictionary = {"rules": rules.fingerprint, "towers": {}, "enemies": {}}
	found.merge({"never_worth_buying": [], "win_alone": [], "never_threaten": []})
	for line: String in rules.towers:
		found["towers"][line] = _of_line(rows, line)
		var figures: Dictionary = found["towers"][line]
		if figures["levels"] > 0 and figures["most_gold"] < LEAST_SHARES[int(not TfCast.fights(rules, line))]:
			found["never_worth_buying"].append(line)
		if (
			figures["wins_hard_levels_alone"] > 0
			or figures["wins_alone"] >= maxf(ALONE_SHARE * figures["levels"], 1)
		):
			found["win_alone"].append(line)
	for name: String in rules.enemy_names:
		found["enemies"][name] = _of_enemy(rows, name, rules.kinds[rules.enemy_names.find(name)].lives)
		var figures: Dictionary = found["enemies"][name]
		# One that splits threatens by what it leaves.
		var splits: bool = rules.kinds[rules.enemy_names.find(name)].children > 0
		if figures["levels"] > 0 and figures["most_leaked"] < LEAST_LEAKS and not splits:
			found["never_threaten"].append(name)
	return found


## Over the levels in which it is one choice among several.
static func _of_line(rows: Array, line: String) -> Dictionary:
	var figures: Dictionary = {
		"levels": 0, "gold": 0.0, "most_gold": 0.0, "wins_alone": 0, "wins_hard_levels_alone": 0
	}
	for row: Dictionary in rows:
		if line in row["towers"] and row["towers"].size() > 1:
			figures["levels"] += 1
			figures["gold"] += (row["towers"][line] - figures["gold"]) / figures["levels"]
			figures["most_gold"] = maxf(figures["most_gold"], row["towers"][line])
			figures["wins_alone"] += int(line in row["wins_alone"])
			figures["wins_hard_levels_alone"] += int(
				line in row["wins_alone"] and row["difficulty"] >= TfVerdict.CHEAP_FROM
			)
	return figures


static func _of_enemy(rows: Array, name: String, lives: int) -> Dictionary:
	var figures: Dictionary = {"levels": 0, "leaked": 0.0, "most_leaked": 0.0, "lives": 0.0}
	for row: Dictionary in rows:
		if name in row["enemies"]:
			var own: Dictionary = row["enemies"][name]
			figures["levels"] += 1
			figures["leaked"] += (own["leaked"] / own["came"] - figures["leaked"]) / figures["levels"]
			figures["most_leaked"] = maxf(figures["most_leaked"], own["leaked"] / own["came"])
			figures["lives"] += (own["leaked"] * lives - figures["lives"]) / figures["levels"]
	return figures
