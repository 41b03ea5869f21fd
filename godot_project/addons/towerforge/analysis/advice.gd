@tool
class_name TfAdvice
extends RefCounted
## One change to a level, played in the same games as the level itself.

const EASING: float = 0.75
const HARDENING: float = 1.35
const MORE_GOLD: float = 1.2
## An effect is clear if it is so many standard errors, and this large.
const CLEAR_ERRORS: float = 2.0
const LEAST_EFFECT: float = 0.01

var kind: String
## The wave that it changes, from 0, or -1.
var wave: int = -1

var _words: String
var _before: TfSample
var _after: TfSample
var _pressure_before: float
var _pressure_after: float
var _ends_cheap_wins: bool = false


func _init(of_kind: String, words: String, before: TfSample, level: TfLevel) -> void:
	kind = of_kind
	_words = words
	_before = before
	_after = before.paired(level)
	# The expert's games take the longest, and what it wins with no loss it also wins when that is eased.
	if kind not in ["harden", "towers"] and TfSample.sum(before.losses[-1]) == 0:
		_after.games.y = 0


## Those that are worth playing for a level with this [param report], which has been watched in [param seen].
static func candidates(seen: TfSample, report: Dictionary, spikes: Array[Dictionary]) -> Array[TfAdvice]:
	var level: TfLevel = seen.board.level
	var found: Array[TfAdvice] = []
	for spike: Dictionary in spikes.slice(0, 2):
		var ratio: float = spike["pressure"] / spike["expected"]
		var words: String = "Wave %d is a spike, with %.1f times the due pressure and %.1f times the size. Ease it"
		words %= [spike["wave"], ratio, spike["size"]]
		var factor: float = 1 / maxf(ratio, sqrt(ratio * spike["size"]))
		found.append(_resizing("spike", words, seen, spike["wave"] - 1, factor))
	var costliest: int = Array(seen.lost).find(Array(seen.lost).max())
	if seen.lost[costliest] > 0 and found.size() < 2 and not (found and found[0].wave == costliest):
		var words: String = "Wave %d takes the most lives. Ease it by a quarter" % (costliest + 1)
		found.append(_resizing("ease", words, seen, costliest, EASING))
	if report["cheap_wins"] or report["difficulty"] < TfVerdict.CHEAP_FROM:
		var words: String = "Make the last wave a third greater"
		found.append(_resizing("harden", words, seen, level.waves.size() - 1, HARDENING))
	for one: TfAdvice in found:
		one._pressure_before = report["pressure"][one.wave] if report["pressure"][one.wave] != null else 0.0
		one._ends_cheap_wins = one.kind == "harden" and not report["cheap_wins"].is_empty()
	return found


## Those that need no report, and so can be played while it is made.
static func of_the_defence(seen: TfSample) -> Array[TfAdvice]:
	var found: Array[TfAdvice] = []
	found.assign(
		[_more_gold(seen), _another_slot(seen), _without_the_favourite(seen)].filter(is_instance_valid)
	)
	return found


func play() -> void:
	_after.play()
	if wave >= 0:
		# Only the same games tell a change of pressure from noise.
		var level: TfLevel = _before.board.level.copy()
		level.waves.resize(mini(wave + 1 + TfWaveWriter.PLANNED_AHEAD, level.waves.size()))
		var unchanged: TfSample = _before.paired(level)
		unchanged.games.y = 0
		unchanged.pressed_wave = wave
		_pressure_after = _pressure_before * _after.pressure / maxf(unchanged.play().pressure, 1e-9)
	_ends_cheap_wins = _ends_cheap_wins and TfExplanation.replays_of_cheap_wins(_after.board).is_empty()


## Once it is played: what was measured, with the changed [param program]. Nothing if it made no difference.
func finding(program: String) -> Dictionary:
	var change: Vector2 = _after.change_from(_before)
	var is_clear: bool = absf(change.x) >= maxf(CLEAR_ERRORS * change.y, LEAST_EFFECT)
	var changed: String = TfResizing.rewritten(program, _before.board.level, _after.board.level)
	if not (is_clear or _ends_cheap_wins or kind == "spike") or changed == program:
		return {}
	var effects: PackedStringArray = []
	if wave >= 0:
		effects.append("its pressure goes from %.2f to %.2f" % [_pressure_before, _pressure_after])
	if _ends_cheap_wins:
		effects.append("no cheap win is left")
	var words: Array = ["rises" if change.x > 0 else "falls", absf(change.x), change.y]
	effects.append("difficulty %s by %.2f ± %.2f" % words if is_clear else "difficulty stays within noise")
	return {
		"kind": kind,
		"wave": wave + 1 if wave >= 0 else null,
		"text": "%s: %s." % [_words, "; ".join(effects)],
		"difficulty_change": change.x,
		"error": change.y,
		"pressure": _pressure_after if wave >= 0 else null,
		"program": changed,
	}


static func _resizing(of_kind: String, words: String, seen: TfSample, at: int, factor: float) -> TfAdvice:
	var level: TfLevel = TfResizing.resized(seen.board.level, seen.board.rules, {at: factor})
	var advice: TfAdvice = TfAdvice.new(of_kind, words, seen, level)
	advice.wave = at
	advice._after.pressed_wave = at
	return advice


static func _more_gold(seen: TfSample) -> TfAdvice:
	var level: TfLevel = seen.board.level.copy()
	level.gold = mini(snappedi(level.gold * MORE_GOLD, 5), TfGrammar.RANGES["GOLD"].y)
	var words: String = "Start with %d gold in place of %d" % [level.gold, seen.board.level.gold]
	return TfAdvice.new("gold", words, seen, level) if level.gold > seen.board.level.gold else null


## On the open cell with the most road nearby.
static func _another_slot(seen: TfSample) -> TfAdvice:
	var level: TfLevel = seen.board.level.copy()
	var nearby: Dictionary[int, int] = {}
	for road: PackedInt32Array in level.roads:
		for cell: int in road:
			for other: int in level.disc(cell, 2):
				if level.ground[other] == TfLevel.Ground.OPEN:
					nearby[other] = nearby.get(other, 0) + 1
	if nearby.is_empty() or level.slots.size() == TfGrammar.MAX_SLOTS:
		return null
	var best: int = nearby.find_key(nearby.values().max())
	level.slots.append(best)
	level.ground[best] = TfLevel.Ground.SLOT
	return TfAdvice.new("slot", "Add a slot at %d %d" % [best % level.width, best / level.width], seen, level)


static func _without_the_favourite(seen: TfSample) -> TfAdvice:
	var shares: Dictionary = seen.shares_of_lines(seen.spent_with_care)
	if shares.size() < 2:
		return null
	var favourite: String = shares.find_key(shares.values().max())
	var level: TfLevel = seen.board.level.copy()
	level.towers.assign(shares.keys().filter(func(line: String) -> bool: return line != favourite))
	var words: String = (
		"Good players spend %d%% on %s. Withhold it" % [roundi(100 * shares[favourite]), favourite]
	)
	return TfAdvice.new("towers", words, seen, level)
