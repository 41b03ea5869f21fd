class_name TfEndlessMatch
extends TfMatch
## A match on a level's map, in which the director writes each wave when the one before has ended.

const FIRST_PRESSURE: float = 0.4
const RISE: float = 0.05
const MOST_PRESSURE: float = 3.0
## Every fifth wave is a breather, at this share of the pressure.
const BREATHER_EVERY: int = 5
const BREATHER_SHARE: float = 0.7

## Why the director wrote no more waves, or nothing.
var problem: String = ""
## The pressure that the newest wave was measured at. The rules' limits can hold it below what was asked.
var measured: float = 0.0
## The player's best wave on this level when the match began.
var best_before: int = 0

var _director: TfDirector


func _init(entry: TfEntry, rules: TfRules, dice_seed: int) -> void:
	var map: TfLevel = TfLevelFile.parse(entry.program, rules).level
	map.waves.clear()
	super(TfBoard.new(map, rules))
	_director = TfDirector.new(entry.level, rules, dice_seed)
	problem = _director.problem
	_after_wave()


## The pressure that [param wave], from 1, is asked to have.
static func pressure_of(wave: int) -> float:
	var rising: float = minf(FIRST_PRESSURE + RISE * (wave - 1), MOST_PRESSURE)
	return rising * BREATHER_SHARE if is_breather(wave) else rising


static func is_breather(wave: int) -> bool:
	return wave % BREATHER_EVERY == 0


## The wave that is running, or else the one that comes next.
func wave_at_hand() -> int:
	return game.losses.size()


func _after_wave() -> void:
	if problem or game.lives <= 0 or game.wave == TfGrammar.MAX_WAVES:
		return
	var made: Dictionary = _director.next_wave(game, pressure_of(game.wave + 1))
	problem = made["problem"]
	if problem:
		return
	measured = made["pressure"]
	game.board.level.waves.append(made["wave"])
	game.losses.append(0)
	# The core's copy of the board, which the defender looks at, lacks the new wave.
	game.board.core = null
