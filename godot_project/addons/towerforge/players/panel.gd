@tool
class_name TfPanel
extends RefCounted
## Panel 1: scripted players who buy only between waves, and of whom the weaker hoard their gold.
##
## [TfPlaytest] measures a level with this panel or the next.

## Raise this whenever a player's choices change: results under another version are stale.
const VERSION: int = 1
## Foresight, bias, whim, least idle and most idle gold; see [TfPlayer.Habits].
const PLAYERS: Dictionary[String, Array] = {
	"careless": [0, 60, 70, 40, 55],
	"novice": [1, 45, 40, 30, 42],
	"regular": [1, 30, 20, 20, 30],
	"veteran": [2, 20, 5, 8, 18],
	"expert": [3, 10, 0, 0, 0],
}
const FULL_GAMES: int = 30
## What makes a real game.
const MIN_LIVES: int = 10
const MIN_WAVES: int = 5
const MIN_SLOTS: int = 6
const MIN_SKILL_GAP_PERCENT: int = 15


## Plays [param games] games, the [param players] taking turns, and reports on them.
## Only a report on all the players has [code]difficulty[/code] and [code]real_game[/code].
static func playtest(
	board: TfBoard, first_seed: int = 0, games: int = FULL_GAMES, players: Array = PLAYERS.keys()
) -> Dictionary:
	var played: Dictionary[String, Array] = play(board, first_seed, games, players)
	var result: Dictionary = report(played)
	if played.size() == PLAYERS.size():
		var idle: TfGame = TfCore.game(board)
		while idle.start_wave():
			idle.advance()
		add_verdict(result, board.level, idle.is_won())
	return result


## The finished games, by player. Where the core plays them, only the first of the best has its replay.
static func play(board: TfBoard, first_seed: int, games: int, players: Array) -> Dictionary[String, Array]:
	var numbers: Array = []
	for seat: int in players.size():
		numbers.append_array(range(seat, games, players.size()))
	var core: TfCore = TfCore.of(board)
	var appraisal: TfAppraisal = null if core else TfAppraisal.new(board)
	var states: Array = final_states(board, first_seed, numbers, players) if core else []
	var played: Dictionary[String, Array] = {}
	var best: TfGame = null
	for number: int in numbers:
		var name: String = players[number % players.size()]
		var game: TfGame
		if core:
			game = TfCoreGame.restored(board, states.pop_front())
		else:
			game = (
				TfPlayer
				. new(appraisal, TfPlayer.Habits.new(PLAYERS[name]), TfDice.new(first_seed, number))
				. play()
			)
		played.get_or_add(name, []).append(game)
		best = game if best == null or game.lives > best.lives else best
	if core:
		best.replay = core.take_moves(board.rules)
	return played


## After one game by [param player], who rolls [param dice].
static func lives_left(board: TfBoard, player: String, dice: TfDice) -> int:
	var core: TfCore = TfCore.of(board)
	if core == null:
		return TfPlayer.new(TfAppraisal.new(board), TfPlayer.Habits.new(PLAYERS[player]), dice).play().lives
	var reply: PackedInt64Array = core.ask(TfCore.Request.PANEL_1, PLAYERS[player] + [dice.state])
	dice.state = reply[-1]
	return TfCoreGame.restored(board, core.take_several(TfGame.state_size(board))).lives


## The [method TfGame.state] in which the games of these [param numbers] end. It needs the core.
static func final_states(
	board: TfBoard, first_seed: int, numbers: Array, players: Array
) -> Array[PackedInt64Array]:
	var seats: PackedInt64Array = []
	for number: int in numbers:
		seats.append_array(PLAYERS[players[number % players.size()]])
		seats.append(TfDice.first_state(first_seed, number))
	var core: TfCore = TfCore.of(board)
	core.ask(TfCore.Request.PANEL_1, seats)
	var states: Array[PackedInt64Array] = []
	var size: int = TfGame.state_size(board)
	for _number: int in numbers:
		states.append(core.take_several(size))
	return states


## The figures of finished games on one board, given as lists by player.
static func report(played: Dictionary[String, Array]) -> Dictionary:
	var games: Array = []
	var by_player: Dictionary = {}
	var variance: float = 0.0
	for name: String in played:
		games.append_array(played[name])
		by_player[name] = _lost_share(played[name])
		variance += variance_of_mean(
			played[name].map(func(game: TfGame) -> float: return _lost_share([game]))
		)
	var best: TfGame = games[0]
	var per_wave: Array[float] = []
	per_wave.resize(best.losses.size())
	for game: TfGame in games:
		best = game if game.lives > best.lives else best
		for wave: int in per_wave.size():
			per_wave[wave] += game.losses[wave]
	var all_lives: int = best.board.level.lives * games.size()
	return {
		"lives_lost_share": _lost_share(games),
		"difficulty_error": sqrt(variance) / played.size(),
		"per_wave": per_wave.map(func(lost: float) -> float: return lost / all_lives),
		"by_player": by_player,
		"winnable": best.is_won(),
		"replay": best.replay if best.is_won() else [],
		"games": games.size(),
		"rules": best.board.rules.fingerprint,
		"panel": VERSION,
	}


## Gives a report on all the players its [code]difficulty[/code], and says if the level is a real game.
static func add_verdict(result: Dictionary, level: TfLevel, wins_with_nothing: bool) -> void:
	var reasons: PackedStringArray = too_small(level)
	if wins_with_nothing:
		reasons.append("building nothing wins")
	var gap: float = result["by_player"].get("careless", 1.0) - result["by_player"].get("expert", -1.0)
	if roundi(gap * 1e6) < MIN_SKILL_GAP_PERCENT * 10000:
		reasons.append("careless play costs under %d%% more lives than expert play" % MIN_SKILL_GAP_PERCENT)
	result.merge(
		{"difficulty": result["lives_lost_share"], "unreal": reasons, "real_game": reasons.is_empty()}
	)


## What [param level] has too few of for a real game.
static func too_small(level: TfLevel) -> PackedStringArray:
	var reasons: PackedStringArray = []
	if level.lives < MIN_LIVES:
		reasons.append("fewer than %d lives" % MIN_LIVES)
	if level.waves.size() < MIN_WAVES:
		reasons.append("fewer than %d waves" % MIN_WAVES)
	if level.slots.size() < MIN_SLOTS:
		reasons.append("fewer than %d slots" % MIN_SLOTS)
	return reasons


static func _lost_share(games: Array) -> float:
	var lost: int = 0
	for game: TfGame in games:
		lost += game.board.level.lives - game.lives
	return float(lost) / (games[0].board.level.lives * games.size())


## One game says nothing of the spread, so the greatest is assumed.
static func variance_of_mean(shares: Array) -> float:
	var sums: Array[float] = [0.0, 0.0]
	for share: float in shares:
		sums = [sums[0] + share - shares[0], sums[1] + (share - shares[0]) ** 2]
	var count: int = shares.size()
	return maxf(sums[1] - sums[0] ** 2 / count, 0) / (count - 1) / count if count > 1 else 0.25
