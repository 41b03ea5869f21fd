@tool
class_name TfWavePlan
extends RefCounted
## Who comes in a wave, in what formation and by which roads. Given a size, it becomes the wave's groups.
##
## A size is the sum of the enemies' [method TfCast.weight]s. A greater one shows first as more enemies, and
## then as denser ones. Their health is changed no more than it must be, and never beyond the rules' range.

enum Formation { STREAM, RUSH, PULSES, COLUMN, GUARDED }

const NOBODY: int = -1
## Of the usual number: the fewest and the most that come before their health is changed.
const NUMBERS: Vector2 = Vector2(0.55, 1.4)
## Of a kind that comes in packs, a wave has at least about this many.
const FEWEST: int = 4
const SPARSE: float = 0.4
const LEAST_HEALTH: float = 0.2
## No wave has more than so many packs of a kind, nor a smaller share of its usual gap.
const MOST_PACKS: int = 10
const DENSEST: float = 0.3
## The climax may go this many times as far.
const CLIMAX_LEEWAY: int = 2
## By formation: the share of the usual gap, and the seconds within which all have set out.
const SPACINGS: Array[float] = [1.0, 0.5, 0.7, 1.6, 0.8]
const SECONDS: Array[float] = [18.0, 8.0, 12.0, 32.0, 14.0]
const LEAST_GAP: float = 0.05
const PAUSE: float = 4.0

var lead: int
var escort: int = NOBODY
var formation: Formation = Formation.STREAM
## The road of each part, counting from 1; with 0 its enemies take the roads in turn.
var roads: Vector2i = Vector2i.ZERO
var lead_share: float = 0.6
## How many times its pack usually comes at this point of the level.
var packs: float = 1.0
## Whether its lead is new to the level, and whether a heavy one comes even if the size is too small for it.
var is_debut: bool = false
var needs_lead: bool = false
## Whether health may be any whole percentage, where the difficulty hangs on it.
var is_fine: bool = false
## Whether its size is made up of a few healthy enemies, so that a leak costs few lives.
var is_sparse: bool = false

## A group that goes first, whatever the size: see [method champions].
var vanguard: Dictionary = {}

var _rules: TfRules
var _range: Vector2
var _weights: Dictionary[int, float] = {}


## [param strength] is the level's, in percent.
func _init(rules: TfRules, kind: int, strength: int = 100) -> void:
	_rules = rules
	_range = Vector2(rules.terms["health_range"][0], rules.terms["health_range"][1]) * 100 / strength
	lead = kind


## The size below which it shrinks no more, or would be a pretence.
func least_size() -> float:
	var kind: int = escort if escort != NOBODY and TfCast.is_heavy(_rules, lead) else lead
	return maxf(_range.x, LEAST_HEALTH) * _weight(kind) * _fewest(kind, 1.0)


## The size beyond which it grows no more.
func greatest_size() -> float:
	var most: float = _most_of(lead) * _weight(lead)
	return _range.y * (most if escort == NOBODY else most + _most_of(escort) * _weight(escort))


func usual_size() -> float:
	return _weight(lead) * _usual_count(lead, 1.0)


## As a wave of [member TfLevel.waves].
func groups(size: float) -> Array[Dictionary]:
	var found: Array[Dictionary] = _main_body(size)
	if vanguard:
		found.push_front(vanguard)
	return found


## A group of [param size] that has as few enemies as the rules' range of health allows.
func champions(kind: int, size: float, road: int) -> Dictionary:
	var units: float = size / _weight(kind)
	var count: int = clampi(ceili(units / _range.y), 1, _most_of(kind))
	return _stated(kind, count, snappedf(100 * units / count, 5), road)


func _main_body(size: float) -> Array[Dictionary]:
	var share: float = 1.0 if escort == NOBODY else lead_share
	var first: Dictionary = _group(lead, size * share, share, roads.x)
	if escort == NOBODY:
		return _formed(first, {})
	var taken: float = first["count"] * first["health"] * _weight(lead) / 100
	if TfCast.is_heavy(_rules, lead) and not needs_lead and taken > size:
		return _formed(_group(escort, size, 1.0, roads.y), {})
	return _formed(first, _group(escort, size - taken, 1 - share, roads.y))


func _weight(kind: int) -> float:
	if kind not in _weights:
		_weights[kind] = TfCast.weight(_rules, kind)
	return _weights[kind]


func _fewest(kind: int, share: float) -> int:
	return maxi(roundi(minf(_rules.enemies[kind]["pack"] * 0.4, FEWEST) * share * _density()), 1)


func _density() -> float:
	return SPARSE if is_sparse else 1.0


func _most_of(kind: int) -> int:
	var most: int = MOST_PACKS * maxi(_rules.enemies[kind]["pack"], 2) * (CLIMAX_LEEWAY if is_fine else 1)
	return mini(most, TfGrammar.MAX_WAVE_ENEMIES / 3)


func _usual_count(kind: int, share: float) -> float:
	return maxf(_rules.enemies[kind]["pack"] * packs * share * _density(), 1)


func _group(kind: int, size: float, share: float, road: int) -> Dictionary:
	var units: float = maxf(size, 1e-9) / _weight(kind)
	var usual: float = _usual_count(kind, share)
	var health: float = 1.0
	if units > usual * NUMBERS.y:
		health = units / (usual * NUMBERS.y)
	elif units < usual * NUMBERS.x:
		health = units / (usual * NUMBERS.x)
	var count: int = roundi(
		clampf(units / clampf(health, _range.x, _range.y), _fewest(kind, share), _most_of(kind))
	)
	var percent: float = 100 * units / count
	if not is_fine:
		percent = 100.0 if absf(percent - 100) < 7 else snappedf(percent, 5 if percent > 40 else 1)
	return _stated(kind, count, percent, road)


func _stated(kind: int, count: int, percent: float, road: int) -> Dictionary:
	percent = clampf(roundf(percent), ceilf(100 * _range.x - 1e-3), floorf(100 * _range.y + 1e-3))
	return {
		"enemy": _rules.enemy_names[kind],
		"count": count,
		"health": clampi(int(percent), TfPlaytest.STRENGTHS.x, TfPlaytest.STRENGTHS.y),
		"road": road,
	}


func _formed(first: Dictionary, second: Dictionary) -> Array[Dictionary]:
	var parts: Array[Dictionary] = [first]
	if second:
		parts.append(second)
	var seconds: float = 0.0
	for part: Dictionary in parts:
		seconds += part["count"] * _usual_gap(part)
	var spacing: float = clampf(
		SECONDS[formation] / maxf(seconds, 1e-3),
		DENSEST / (CLIMAX_LEEWAY if is_fine else 1),
		SPACINGS[formation]
	)
	for part: Dictionary in parts if spacing != 1 else []:
		var gap: float = snappedf(_usual_gap(part) * spacing, 0.01 if is_fine else 0.05)
		part["gap"] = roundf(100 * clampf(gap, LEAST_GAP, TfGrammar.MAX_SECONDS)) / 100
	if formation == Formation.GUARDED and second and second["count"] > 1:
		return [_half(second), first, second]
	if formation == Formation.PULSES and not second and first["count"] > 1:
		parts.push_front(_half(first))
		first["road"] = roads.y
	if formation == Formation.PULSES and parts.size() > 1:
		parts[1]["delay"] = PAUSE
	return parts


func _usual_gap(group: Dictionary) -> float:
	return _rules.kinds[_rules.enemy_names.find(group["enemy"])].gap / 1000.0


## Takes half of [param group]'s enemies into a new one.
func _half(group: Dictionary) -> Dictionary:
	var half: Dictionary = group.merged({"count": group["count"] / 2}, true)
	group["count"] -= half["count"]
	return half
