@tool
class_name TfPanel
extends RefCounted
## The scripted players who measure a level. Difficulty is the mean share of lives that they lose.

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
	var appraisal: TfAppraisal = TfAppraisal.new(board)
	var played: Dictionary[String, Array] = {}
	for index: int in games:
		var name: String = players[index % players.size()]
		var habits: TfPlayer.Habits = TfPlayer.Habits.new(PLAYERS[name])
		var game: TfGame = TfPlayer.new(appraisal, habits, TfDice.new(first_seed, index)).play()
		played.get_or_add(name, []).append(game)
	var result: Dictionary = report(played)
	if played.size() == PLAYERS.size():
		result["difficulty"] = result["lives_lost_share"]
		result["unreal"] = _why_unreal(board, played)
		result["real_game"] = result["unreal"].is_empty()
	return result


## The figures of finished games on one board, given as lists by player.
static func report(played: Dictionary[String, Array]) -> Dictionary:
	var games: Array = []
	var by_player: Dictionary = {}
	for name: String in played:
		games.append_array(played[name])
		by_player[name] = _lost_share(played[name])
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
		"per_wave": per_wave.map(func(lost: float) -> float: return lost / all_lives),
		"by_player": by_player,
		"winnable": best.is_won(),
		"replay": best.replay if best.is_won() else [],
		"games": games.size(),
		"rules": best.board.rules.fingerprint,
		"panel": VERSION,
	}


static func _lost_share(games: Array) -> float:
	var lost: int = 0
	for game: TfGame in games:
		lost += game.board.level.lives - game.lives
	return float(lost) / (games[0].board.level.lives * games.size())


static func _why_unreal(board: TfBoard, played: Dictionary[String, Array]) -> PackedStringArray:
	var level: TfLevel = board.level
	var reasons: PackedStringArray = []
	if level.lives < MIN_LIVES:
		reasons.append("fewer than %d lives" % MIN_LIVES)
	if level.waves.size() < MIN_WAVES:
		reasons.append("fewer than %d waves" % MIN_WAVES)
	if level.slots.size() < MIN_SLOTS:
		reasons.append("fewer than %d slots" % MIN_SLOTS)
	var idle: TfGame = TfGame.new(board)
	while idle.start_wave():
		idle.advance()
	if idle.is_won():
		reasons.append("building nothing wins")
	var gap: float = _lost_share(played["careless"]) - _lost_share(played["expert"])
	if roundi(gap * 1e6) < MIN_SKILL_GAP_PERCENT * 10000:
		reasons.append("careless play costs under %d%% more lives than expert play" % MIN_SKILL_GAP_PERCENT)
	return reasons
