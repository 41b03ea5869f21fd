@tool
class_name TfSample
extends RefCounted
## So many games of each player of panel 2, on set seeds. Two samples with one seed are paired game by game.
##
## Its sums are those of a mean game, in which the five players count alike. It needs the core.

## Squared. It stands for the rare game of the expert's that so few of them would miss.
const UNSEEN_DEVIATION: float = 0.02
## Those from [constant TfCohort.Seat.REGULAR] on weigh what they buy, and the others mostly do not.
const BETTER_PLAYERS: int = 3

var board: TfBoard
## The games of each player but the expert, and the expert's. With none, the expert counts as losing nothing.
var games: Vector2i
var first_seed: int
## Whether to fill in [member leaks] and all that follows it.
var watches: bool = false
## The wave whose [member pressure] is measured, on all but the expert, or -1.
var pressed_wave: int = -1

## For each player, each game's share of the lives lost.
var losses: Array[PackedFloat64Array] = []
var pressure: float = 0.0
## By wave: the share of games that see it, and the lives that it takes.
var alive: PackedFloat64Array = []
var lost: PackedFloat64Array = []
## Enemies, by wave and then by kind.
var leaks: PackedFloat64Array = []
## By slot, the share of games that build there. By model, the gold spent, and that of the better players.
var built: PackedFloat64Array = []
var spent: PackedFloat64Array = []
var spent_with_care: PackedFloat64Array = []
## Enemies by kind, and by the step on which they die.
var entered: PackedFloat64Array = []
var deaths: PackedFloat64Array = []
var lives_by_road: PackedFloat64Array = []
## By slot, without burns.
var damage: PackedFloat64Array = []


func _init(level: TfLevel, rules: TfRules, how_many: Vector2i, of_seed: int) -> void:
	board = TfBoard.new(level, rules)
	games = how_many
	first_seed = of_seed


## Calls each of [param tasks], on as many threads as there are cores, and returns when all are done.
static func side_by_side(tasks: Array) -> void:
	var call_one: Callable = func(index: int) -> void: tasks[index].call()
	WorkerThreadPool.wait_for_group_task_completion(
		WorkerThreadPool.add_group_task(call_one, tasks.size(), -1, true)
	)


## The same games, not yet played, on another level or under other rules.
func paired(level: TfLevel, rules: TfRules = board.rules) -> TfSample:
	return TfSample.new(level, rules, games, first_seed)


## Returns itself.
func play() -> TfSample:
	var core: TfCore = TfCore.of(board)
	var tables: Dictionary[String, int] = _tables()
	var pressures: Array[float] = []
	for player: int in TfPanel.PLAYERS.size() - int(games.y == 0):
		var count: int = games.y if player == TfCohort.Seat.EXPERT else games.x
		core.ask(TfCore.Request.SURVEY, [player, first_seed, count, int(watches), pressed_wave])
		losses.append(_added([], core.take_several(count), 1.0 / board.level.lives))
		var pressed: float = core.take_share()
		for table: String in tables:
			var words: PackedInt64Array = core.take_several(tables[table])
			set(table, _added(get(table), words, 1.0 / count / TfPanel.PLAYERS.size()))
			if table == "spent" and player >= TfPanel.PLAYERS.size() - BETTER_PLAYERS:
				spent_with_care = _added(spent_with_care, words, 1.0 / count / BETTER_PLAYERS)
			if (
				table == "alive"
				and pressed_wave >= 0
				and words[pressed_wave] > 0
				and player < TfCohort.Seat.EXPERT
			):
				pressures.append(pressed / words[pressed_wave])
	pressure = sum(pressures) / maxi(pressures.size(), 1)
	return self


## The difficulty, and its standard error.
func difficulty() -> Vector2:
	return _mean_and_error(losses, losses.size() > TfCohort.Seat.EXPERT and sum(losses[-1]) > 0)


## How much harder this is than [param before], with which it is paired, and the standard error of that.
func change_from(before: TfSample) -> Vector2:
	var changes: Array[PackedFloat64Array] = []
	for player: int in losses.size():
		changes.append(losses[player].duplicate())
		for game: int in losses[player].size():
			changes[-1][game] -= before.losses[player][game]
	var is_beaten: bool = games.y > 0 and sum(losses[-1]) + sum(before.losses[-1]) > 0
	return _mean_and_error(changes, is_beaten and losses != before.losses)


## For each line that the level allows, its share of [param gold], which is by model.
func shares_of_lines(gold: PackedFloat64Array) -> Dictionary:
	var shares: Dictionary = {}
	for line: String in board.lines():
		shares[line] = 0.0
	var total: float = sum(gold)
	for model: int in gold.size():
		if gold[model] > 0:
			shares[board.rules.models[model].tower] += gold[model] / total
	return shares


## By the names of those that leak, in the waves from [param first] up to but not including [param end].
func leaked(first: int, end: int, factor: float = 1.0) -> Dictionary:
	var names: PackedStringArray = board.rules.enemy_names
	var found: Dictionary = {}
	for at: int in range(first * names.size(), end * names.size()):
		if leaks[at] > 0:
			found[names[at % names.size()]] = found.get(names[at % names.size()], 0.0) + leaks[at] * factor
	return found


static func sum(values: Array) -> float:
	return values.reduce(func(first: float, second: float) -> float: return first + second, 0.0)


## In the order of the core's [code]survey.c[/code].
func _tables() -> Dictionary[String, int]:
	var level: TfLevel = board.level
	var tables: Dictionary[String, int] = {"alive": level.waves.size(), "lost": level.waves.size()}
	if watches:
		tables["leaks"] = level.waves.size() * board.rules.kinds.size()
		tables["built"] = level.slots.size()
		tables["spent"] = board.rules.models.size()
		tables["entered"] = board.rules.kinds.size()
		tables["deaths"] = board.road_starts[-1]
		tables["lives_by_road"] = level.roads.size()
		tables["damage"] = level.slots.size()
	return tables


func _added(sums: PackedFloat64Array, words: PackedInt64Array, weight: float) -> PackedFloat64Array:
	sums.resize(words.size())
	for at: int in words.size():
		sums[at] += words[at] * weight
	return sums


func _mean_and_error(by_player: Array[PackedFloat64Array], doubts_the_expert: bool) -> Vector2:
	var total: float = 0.0
	var variance: float = 0.0
	for player: int in by_player.size():
		var count: int = by_player[player].size()
		var mean: float = sum(by_player[player]) / count
		var squares: float = UNSEEN_DEVIATION * float(player == TfCohort.Seat.EXPERT and doubts_the_expert)
		for value: float in by_player[player]:
			squares += (value - mean) ** 2
		total += mean
		variance += squares / maxi(count - 1, 1) / count
	return Vector2(total, sqrt(variance)) / TfPanel.PLAYERS.size()
