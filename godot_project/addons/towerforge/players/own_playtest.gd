@tool
class_name TfOwnPlaytest
extends TfPlaytest
## Measures levels with a studio's own game in the place of the panel.
##
## Its function is given level JSON and a list of [code][skill, seed][/code], and returns for each a
## dictionary with [code]lives_lost[/code] by wave, and if it likes [code]pressure[/code]. If it returns
## fewer, the report is empty.

## In the order of play, so that the first few games already lie around the middle.
const SKILLS: Dictionary[String, float] = {
	"regular": 0.5, "careless": 0.0, "expert": 1.0, "novice": 0.25, "veteran": 0.75
}
const FIRST_GAMES: int = 50
const GAMES_IN_A_ROUND: int = 20
const MOST_OWN_GAMES: int = 400
## It lies below 0.02, since the error is itself an estimate.
const WANTED_ERROR: float = 0.018

var _play: Callable


func _init(play: Callable) -> void:
	_play = play
	most_games = MOST_OWN_GAMES


func report(board: TfBoard, first_seed: int = 0) -> Dictionary:
	var dice: TfDice = TfDice.new(first_seed, 4)
	var most: int = games if games else most_games
	var answers: Array = []
	var result: Dictionary = {}
	while answers.size() < most and result.get("difficulty_error", INF) > WANTED_ERROR:
		var asked: Array = []
		for number: int in range(
			answers.size(), mini(most, maxi(FIRST_GAMES, answers.size() + GAMES_IN_A_ROUND))
		):
			asked.append([SKILLS.values()[number % SKILLS.size()], dice.below(1 << 31)])
		var played: Variant = _play.call(board.level.to_dictionary(), asked)
		if played is not Array or played.size() != asked.size():
			return {}
		answers.append_array(played)
		result = _summary(board, answers)
	games_played += answers.size()
	return result


func _summary(board: TfBoard, answers: Array) -> Dictionary:
	var level: TfLevel = board.level
	var players_seen: int = mini(answers.size(), SKILLS.size())
	var by_player: Dictionary = {}
	var per_wave: Array[float] = []
	per_wave.resize(level.waves.size())
	var variance: float = 0.0
	for name: String in TfPanel.PLAYERS:
		var own: Array = range(SKILLS.keys().find(name), answers.size(), SKILLS.size())
		var shares: Array[float] = []
		for number: int in own:
			shares.append(
				_add_losses(answers[number]["lives_lost"], level.lives, per_wave, own.size() * players_seen)
			)
		if own:
			by_player[name] = _mean(shares)
			variance += TfPanel.variance_of_mean(shares)
	var pressure: Variant = _pressure(answers, level.waves.size())
	var result: Dictionary = {
		"lives_lost_share": _mean(by_player.values()),
		"difficulty_error": sqrt(variance) / players_seen,
		"per_wave": per_wave,
		"by_player": by_player,
		"winnable": answers.any(func(one: Dictionary) -> bool: return _sum(one["lives_lost"]) < level.lives),
		"replay": [],
		"pressure": pressure,
		"cheap_wins": null,
		"not_checked": ["replay", "cheap_wins"] + ([] if pressure else ["pressure"]),
		"notes": [],
		"games": answers.size(),
		"rules": board.rules.fingerprint,
		"panel": null,
	}
	TfPanel.add_verdict(result, level, false)
	return result


## Returns the share of the lives that the game lost. No game loses more than the level has.
func _add_losses(losses: Array, lives: int, per_wave: Array[float], weight: int) -> float:
	var lost: float = 0.0
	for wave: int in mini(losses.size(), per_wave.size()):
		var more: float = minf(losses[wave], lives - lost)
		per_wave[wave] += more / lives / weight
		lost += more
	return lost / lives


func _pressure(answers: Array, waves: int) -> Variant:
	var given: Array = answers.filter(func(one: Dictionary) -> bool: return one.get("pressure") is Array)
	var means: Array = []
	for wave: int in waves:
		var values: Array = []
		for one: Dictionary in given:
			values.append_array(
				one["pressure"].slice(wave, wave + 1) if wave < one["pressure"].size() else []
			)
		means.append(_mean(values) if values else null)
	return means if given else null


func _sum(values: Array) -> float:
	return values.reduce(func(first: float, second: float) -> float: return first + second, 0.0)


func _mean(values: Array) -> float:
	return _sum(values) / values.size()
