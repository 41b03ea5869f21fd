@tool
class_name TfPlaytest
extends RefCounted
## Measures levels with a panel of scripted players. Difficulty is the mean share of lives that they lose.
##
## Panel 2 is in the core. Where that is not built, panel 1 plays, and the report's [code]notes[/code] say so.

const NEWEST_PANEL: int = 2
const MOST_GAMES: int = 2000
## As in the core.
const SEED_BITS: int = 40
const NO_TOWERS: String = "these rules have no towers, so only a playtester of your own can play them"
const STRENGTHS: Vector2i = TfGrammar.RANGES["PERCENT"]

var panel: int = NEWEST_PANEL
var players: Array = TfPanel.PLAYERS.keys()
## A quick look of exactly this many games, with no pressure and no cheap wins. With 0, panel 2 plays
## until the standard error is below 0.02, and panel 1 has six games a player.
var games: int = 0
var most_games: int = MOST_GAMES
## The difficulties between which a level passes. Near either, panel 2 plays on until its error is halved.
var limits: Vector2 = Vector2(-1, 2)
## How many games it has played in all.
var games_played: int = 0


## The panel that plays when [param wanted] is asked for.
static func available(wanted: int) -> int:
	return wanted if TfCore.is_built() else TfPanel.VERSION


## The seed that gives [param made] again, however many games a close call or a limit made it play.
static func seed_to_repeat(made: Dictionary, first_seed: int) -> int:
	return first_seed | made["games"] << SEED_BITS if made["panel"] == NEWEST_PANEL else first_seed


## Only a report on all the players has [code]difficulty[/code] and [code]real_game[/code].
func report(board: TfBoard, first_seed: int = 0) -> Dictionary:
	var result: Dictionary
	if panel == TfPanel.VERSION or TfCore.of(board) == null:
		var usual: int = mini(TfPanel.FULL_GAMES * players.size() / TfPanel.PLAYERS.size(), most_games)
		result = TfPanel.playtest(board, first_seed, games if games else usual, players)
		result["notes"] = [] if panel == TfPanel.VERSION else ["Panel 1 played, since %s." % TfCore.MISSING]
	else:
		result = _by_panel_2(board, first_seed)
	if result["by_player"].size() < players.size():
		result["notes"].append("With so few games not every player had one, so there is no difficulty.")
	games_played += result["games"]
	return result.merged({"pressure": null, "cheap_wins": null})


## The moves of one game by [param player].
func replay(board: TfBoard, player: String, of_seed: int) -> Array[Array]:
	if panel == TfPanel.VERSION or TfCore.of(board) == null:
		return TfPanel.play(board, of_seed, 1, [player])[player][0].replay
	TfCore.of(board).ask(TfCore.Request.PANEL_2_GAME, [TfPanel.PLAYERS.keys().find(player), of_seed])
	return TfCore.of(board).take_moves(board.rules)


func _by_panel_2(board: TfBoard, first_seed: int) -> Dictionary:
	var core: TfCore = TfCore.of(board)
	var names: Array = TfPanel.PLAYERS.keys()
	var seats: int = players.reduce(
		func(bits: int, name: String) -> int: return bits | 1 << names.find(name), 0
	)
	var words: Array = [first_seed, seats, games, games if games else most_games, int(games == 0)]
	core.ask(TfCore.Request.PLAYTEST, words + [roundi(1000 * limits.x), roundi(1000 * limits.y)])
	var result: Dictionary = {"by_player": {}, "games": 0, "rules": board.rules.fingerprint, "panel": panel}
	var lost: float = 0.0
	for name: String in names:
		var count: int = core.take()
		var share: float = core.take_share()
		if count > 0:
			result["by_player"][name] = share
			result["games"] += count
			lost += share
	result["lives_lost_share"] = lost / result["by_player"].size()
	result["difficulty_error"] = core.take_share()
	result["notes"] = (
		["The level is so long that fewer games, recipes or players' pressures were tried."]
		if core.take()
		else []
	)
	var wins_with_nothing: bool = core.take()
	result["winnable"] = core.take() > 0
	_take_waves(core, board.level.waves.size(), result)
	var moves: Array[Array] = core.take_moves(board.rules)
	result["replay"] = moves if result["winnable"] else []
	result["cheap_wins"] = _take_cheap_wins(core, board.rules) if core.has_more() else null
	if result["by_player"].size() == names.size():
		TfPanel.add_verdict(result, board.level, wins_with_nothing)
	return result


## A wave that no player lived to see has no pressure.
func _take_waves(core: TfCore, waves: int, result: Dictionary) -> void:
	var pressures: Array = []
	result["per_wave"] = []
	for _wave: int in waves:
		result["per_wave"].append(core.take_share())
		var pressure: float = core.take_share()
		pressures.append(roundf(pressure * 1000) / 1000 if pressure >= 0 else null)
	result["pressure"] = null if games else pressures


func _take_cheap_wins(core: TfCore, rules: TfRules) -> Array[Dictionary]:
	var wins: Array[Dictionary] = []
	if core.take():
		wins.append({"recipe": "first_wave_only", "text": "buy nothing after wave 1"})
	while core.has_more():
		var last: TfRules.Model = rules.models[core.take()]
		var win: Dictionary = {"recipe": "one_line", "line": last.tower, "upgrade_to": last.name}
		win["towers"] = core.take()
		win["buys_in_waves"] = core.take() != 0
		win["text"] = "only %s" % last.tower
		if last.parent >= 0:
			win["text"] = "%d %s, then upgrade to %s" % [win["towers"], last.tower, last.name]
		wins.append(win)
	return wins
