@tool
class_name TfCohort
extends RefCounted
## Games of panel 2 side by side in the core, on a level whose waves are still being written.
##
## They all stand before the same wave, which can be tried again from their saved states until it is
## accepted. Players read ahead, so the waves after it should be roughly what they will be.

## In the order of the core's [code]cohort.h[/code].
enum Request { MUSTER, REWRITE, SHOP, GAUGE, PRESS, SIFT, TRY, ACCEPT, CONSULT }
## The panel's players, and then the recipes of one line, which are followed while they lose little.
enum Seat { CARELESS, NOVICE, REGULAR, VETERAN, EXPERT, RECIPE }

const MOST_LOAD: float = 4.0
## As in the core: a recipe is followed until it has lost this many lives.
const RECIPE_MARGIN: int = 4
## How depth, leaks and the share that leaked show a pressure. Fitted by least squares; it is off by a fifth.
const SIGNS: Vector3 = Vector3(0.88, 1.64, 0.8)


## One try of a wave. Each list has a figure for each [enum Seat].
class Outcome:
	## The games that were still going, and the mean gold in their towers.
	var playing: PackedInt64Array = []
	var invested: PackedInt64Array = []
	## The share of lives lost so far. For the expert and the recipes it is that of their best game.
	var lost: PackedFloat32Array = [0, 0, 0, 0, 0, 0]
	## The share of games that leaked, the mean share of the wave that did, and how much of the towers' fire
	## the furthest enemy walked through.
	var leaked: PackedFloat32Array = [0, 0, 0, 0, 0, 0]
	var spilt: PackedFloat32Array = [0, 0, 0, 0, 0, 0]
	var depth: PackedFloat32Array = [0, 0, 0, 0, 0, 0]
	## For a line's first model, its share of what the better players have built.
	var spending: PackedFloat32Array = []
	var difficulty: float = 0.0
	## About the wave's pressure, and the part of it that comes from leaks.
	var pressure: float = 0.0
	var pressure_of_leaks: float = 0.0
	## The share of lives that the real expert is taken to lose, and whether it has played this try.
	var expert_loss: float = 0.0
	var is_consulted: bool = false

	func correct_expert_loss(change: float) -> void:
		var corrected: float = clampf(expert_loss + change, 0, 1)
		difficulty += (corrected - expert_loss) / Seat.RECIPE
		expert_loss = corrected


var wave: int = 0
## Added to a wave's number for its health, where the board holds only a late part of a level.
var earlier_waves: int = 0
## How many waves it has played, in all games and tries.
var waves_played: int = 0

var _board: TfBoard
var _core: TfCore
var _follows_recipes: bool


## [param games] has a number for each player. With [param start], they all have that game's towers and gold.
func _init(board: TfBoard, games: Array, follows_recipes: bool, of_seed: int, start: TfGame = null) -> void:
	_board = board
	_core = TfCore.of(board)
	_follows_recipes = follows_recipes
	var words: Array = [of_seed] + games + [int(follows_recipes)]
	_ask(Request.MUSTER, words if start == null else words + Array(start.towers) + [start.gold])


## Sets a wave that is still to come.
func rewrite(later: int, groups: Array) -> void:
	_ask(Request.REWRITE, PackedInt64Array([later]) + _words(later, groups))


## Has a few games buy towers for the waves as they stand, for [method gauge].
func shop() -> void:
	_ask(Request.SHOP, [])


## By each seat's own appraisal, and with nothing played: about the pressure that [param groups] would be
## as the wave at hand. It is 0 for a seat with no game left. After the seats comes the share of games
## that have no answer to it.
func gauge(groups: Array) -> PackedFloat32Array:
	_ask(Request.GAUGE, _words(wave, groups))
	var loads: PackedFloat32Array = []
	while loads.size() <= Seat.size():
		loads.append(_core.take_share())
	return loads


## Of [param loads] from [method gauge], over the players who are left.
static func mean_load(loads: PackedFloat32Array) -> float:
	var sum: Vector2 = Vector2.ZERO
	for seat: int in Seat.RECIPE:
		sum += Vector2(minf(loads[seat], MOST_LOAD), 1) * float(loads[seat] > 0)
	return sum.x / sum.y if sum.y > 0 else 1.0


## The size at which [method gauge] finds [param plan] to have [param pressure], searched from
## [param size]. Both are logarithms.
func fitted(plan: TfWavePlan, size: float, pressure: float, rounds: int) -> float:
	for _round: int in rounds:
		size += clampf(1.3 * log(pressure / mean_load(gauge(plan.groups(exp(size))))), -2, 2)
		size = clampf(size, log(plan.least_size()), log(plan.greatest_size()))
	return size


## The pressure of [param groups], found by halving in so many [param games] of each player.
## One that has no answer to the wave counts for less than in a playtest.
func press(groups: Array, games: int, halvings: int) -> float:
	_ask(Request.PRESS, _words(wave, groups) + PackedInt64Array([games, halvings]))
	waves_played += _core.take()
	return _core.take_share()


## Whether a recipe that has lost no life so far would lose none to [param groups] either.
func lets_a_recipe_win(groups: Array) -> bool:
	_ask(Request.SIFT, _words(wave, groups))
	waves_played += _core.take()
	return _core.take() != 0


## Has every game play [param groups] as the wave at hand.
func try(groups: Array) -> Outcome:
	_ask(Request.TRY, _words(wave, groups))
	var outcome: Outcome = Outcome.new()
	for seat: int in Seat.size():
		outcome.playing.append(_core.take())
		outcome.invested.append(_core.take())
		var mean: float = _core.take_share()
		var least: float = _core.take_share()
		outcome.lost[seat] = mean if seat < Seat.EXPERT else least
		outcome.leaked[seat] = _core.take_share()
		outcome.spilt[seat] = _core.take_share()
		outcome.depth[seat] = _core.take_share()
		waves_played += outcome.playing[-1]
	var players: int = maxi(Seat.RECIPE - outcome.playing.slice(0, Seat.RECIPE).count(0), 1)
	# The real expert tries the recipes too.
	if _follows_recipes and outcome.lost[Seat.RECIPE] * _board.level.lives < RECIPE_MARGIN - 0.5:
		outcome.lost[Seat.EXPERT] = minf(outcome.lost[Seat.EXPERT], outcome.lost[Seat.RECIPE])
	for seat: int in Seat.RECIPE:
		outcome.difficulty += outcome.lost[seat] / Seat.RECIPE if seat != Seat.EXPERT else 0.0
		var of_leaks: float = SIGNS.y * outcome.leaked[seat] + SIGNS.z * outcome.spilt[seat]
		outcome.pressure_of_leaks += of_leaks / players
		outcome.pressure += (of_leaks + SIGNS.x * (outcome.depth[seat] - outcome.leaked[seat])) / players
	# By going back further than these games can, the real expert saves most of what they lose.
	outcome.correct_expert_loss((0.25 + 0.7 * outcome.lost[Seat.EXPERT]) * outcome.lost[Seat.EXPERT])
	for _model: int in _board.rules.models.size():
		outcome.spending.append(_core.take_share())
	return outcome


## The share of lives that the real expert loses in so many [param games] of the level as it was last tried.
func consult(games: int) -> float:
	_ask(Request.CONSULT, [games])
	waves_played += _core.take()
	return _core.take_share()


## Goes on from the last try.
func accept() -> void:
	_ask(Request.ACCEPT, [])
	wave += 1


func _words(as_wave: int, groups: Array) -> PackedInt64Array:
	return TfCoreWords.of_groups(_board.groups(earlier_waves + as_wave, groups))


func _ask(request: Request, words: PackedInt64Array) -> void:
	_core.ask(TfCore.Request.COHORT, PackedInt64Array([request]) + words)
