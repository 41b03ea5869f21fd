@tool
class_name TfWaveMenu
extends RefCounted
## The plans that are legal for each wave of a level, in turn.
##
## Kinds of enemy arrive one at a time, the plainest first, and no wave is like the one before.

## The last kind arrives at about this share of the waves.
const LAST_ARRIVAL: float = 0.8
## For this share of the waves, while players have few towers, only one road is used.
const ONE_ROAD_SHARE: float = 0.3
## A kind whose [method TfCast.strangeness] is below this may open a level.
const PLAIN: float = 0.8

## The wave in which each kind first comes.
var arrivals: Dictionary[int, int] = {}

var _rules: TfRules
var _level: TfLevel
var _dice: TfDice
var _heights: PackedFloat64Array
var _climax: int
## The kinds that must come, that are new to a campaign, and that closes a level paced as a boss's.
var _needed: Array
var _stars: Array
var _boss: int = TfWavePlan.NOBODY
## Where health is held to a range, only the heaviest kind can close a level that is not easy.
var _needs_might: bool
## Counting from 1: the road that most slots reach.
var _safest_road: int
var _second: int = TfWavePlan.NOBODY
var _likings: Dictionary[int, int] = {}


## Of the brief it reads [code]pacing[/code], [code]enemies[/code], [code]new_enemies[/code] and
## [code]new_towers[/code]. [param heights] is the curve, with a value for each wave.
func _init(board: TfBoard, brief: Dictionary, heights: PackedFloat64Array, dice: TfDice) -> void:
	_rules = board.rules
	_level = board.level
	_dice = dice
	_heights = heights
	_climax = TfPacing.climax(heights)
	_needs_might = TfPurse.is_tight(_rules) and brief.get("difficulty", 0.0) > 0.25
	_stars = _kinds(brief.get("new_enemies", []))
	_needed = _stars if "new_enemies" in brief else _kinds(brief.get("enemies", []))
	var cast: Array[int] = cast_for(_rules, board.lines(), brief.get("enemies", []))
	if str(brief.get("pacing")) == "boss" and cast.size() > 1:
		_boss = TfCast.heaviest(_rules, cast)
		cast.erase(_boss)
		arrivals[_boss] = _climax
	_schedule(cast)
	var guards: Array = _level.roads.map(_slots_along)
	_safest_road = 1 + guards.find(guards.max())
	for kind: int in arrivals:
		_likings[kind] = (
			10 + 20 * int(kind in _stars) + _affinity(kind, brief.get("new_towers", []), board.lines())
		)


## The kinds named, or else all that the [param lines] of towers can stop, the plainest first.
static func cast_for(rules: TfRules, lines: Array, names: Array) -> Array[int]:
	var kinds: Array = names.map(rules.enemy_names.find)
	if names.is_empty():
		kinds = range(rules.kinds.size()).filter(
			func(kind: int) -> bool: return TfCast.can_be_stopped(rules, kind, lines)
		)
	return TfCast.plainest_first(rules, kinds if kinds else [0])


## [param before] is the plan of the wave before, or null.
func offer(wave: int, before: TfWavePlan, count: int, with_arrival: bool = true) -> Array[TfWavePlan]:
	var plans: Array[TfWavePlan] = []
	var shunned: Array = [before.lead] if before else []
	for _plan: int in count:
		plans.append(_draw(wave, before, shunned, arrivals.find_key(wave) if with_arrival else null))
		shunned.append(plans[-1].lead)
	return plans


func _kinds(names: Array) -> Array:
	return names.map(_rules.enemy_names.find)


func _slots_along(road: PackedInt32Array) -> int:
	var near: Dictionary[int, bool] = {}
	for step: int in road:
		for cell: int in _level.disc(step, TfGroundSurvey.SLOT_REACH):
			near[cell] = true
	return Array(_level.slots).filter(near.keys().has).size()


## What is new to a campaign comes early, unless it takes gold or a special tower to stop it.
func _schedule(cast: Array[int]) -> void:
	var waves: int = _heights.size() - int(_boss != TfWavePlan.NOBODY)
	while (
		cast.size()
		> waves + int(not _needed.is_empty() and not TfCast.is_heavy(_rules, cast[mini(1, cast.size() - 1)]))
	):
		var spare: Array = cast.slice(1).filter(func(kind: int) -> bool: return kind not in _stars)
		cast.erase(spare[_dice.below(spare.size())] if spare else cast[-1])
	_vary_the_opening(cast)
	for kind: int in _stars:
		var figures: Dictionary = _rules.kinds[kind].figures
		if (
			cast.find(kind) > 1
			and not (TfCast.is_heavy(_rules, kind) or figures["hidden"] or figures["flying"])
		):
			var place: int = cast.find(kind)
			cast.insert(1 + place / 2, cast.pop_at(place))
	# Where every wave would have to bring a kind, the first brings two, so that the last is free.
	if cast.size() >= maxi(waves, 3) and not TfCast.is_heavy(_rules, cast[1]):
		_second = cast.pop_at(1)
	var last: int = clampi(roundi(LAST_ARRIVAL * waves), cast.size() - 1, waves - 1)
	last = mini(last, 3 * (cast.size() - 1)) if not TfCast.is_heavy(_rules, cast[-1]) else last
	var second: int = last if cast.size() == 2 and TfCast.is_heavy(_rules, cast[1]) else 1
	for place: int in cast.size():
		arrivals[cast[place]] = (
			second + (place - 1) * (last - second) / maxi(cast.size() - 2, 1) if place else 0
		)
	if _second != TfWavePlan.NOBODY:
		arrivals[_second] = 0


## Any light kind that every tower can meet may come first, so that levels do not all open alike.
func _vary_the_opening(cast: Array[int]) -> void:
	var is_plain: Callable = func(kind: int) -> bool:
		return (
			kind not in _stars
			and TfCast.strangeness(_rules, kind) < PLAIN
			and TfCast.weight(_rules, kind) <= 1.2 * TfCast.weight(_rules, cast[0])
		)
	var plain: Array = cast.slice(0, 3).filter(is_plain)
	if plain:
		cast.push_front(cast.pop_at(cast.find(plain[_dice.below(plain.size())])))


## How much better than the other lines those that are new do against it.
func _affinity(kind: int, new_lines: Array, lines: Array) -> int:
	var powers: Vector2 = Vector2(0, 1e-9)
	for line: String in lines:
		var side: int = 0 if line in new_lines else 1
		powers[side] = maxf(powers[side], TfCast.power(_rules, line, kind))
	return roundi(15 * minf(powers.x / powers.y, 2) ** 2)


func _draw(wave: int, before: TfWavePlan, shunned: Array, arrival: Variant) -> TfWavePlan:
	var known: Array = arrivals.keys().filter(func(kind: int) -> bool: return arrivals[kind] < wave)
	var light: Array = known.filter(func(kind: int) -> bool: return not TfCast.is_heavy(_rules, kind))
	var is_peak: bool = wave == 0 or _heights[wave] >= _heights[wave - 1]
	var leads: Array = known if is_peak or light.is_empty() else light
	if wave == _climax and _needs_might and known:
		leads = [TfCast.heaviest(_rules, known)]
	var plan: TfWavePlan = TfWavePlan.new(
		_rules, arrival if arrival != null else _one_of(leads, shunned), _level.strength
	)
	var is_heavy: bool = TfCast.is_heavy(_rules, plan.lead)
	plan.is_debut = arrival != null
	plan.needs_lead = plan.is_debut and (plan.lead in _needed or plan.lead == _boss)
	plan.is_fine = wave == _climax
	plan.packs = 0.6 + 1.5 * _heights[wave] * minf(sqrt(_heights.size() / 12.0), 1.4)
	light.erase(plan.lead)
	if wave == 0 and _second != TfWavePlan.NOBODY:
		plan.escort = _second
	if light and (is_heavy or plan.is_fine or _dice.chance(60)):
		plan.escort = _one_of(light, [])
		plan.lead_share = (_dice.between(60, 90) if is_heavy else _dice.between(35, 80)) / 100.0
	var formations: Array = TfWavePlan.Formation.values().slice(
		0, 4 if plan.escort == TfWavePlan.NOBODY else 5
	)
	if before != null and before.lead == plan.lead:
		formations = (
			[0, 1] if before.formation == TfWavePlan.Formation.PULSES else [TfWavePlan.Formation.PULSES]
		)
	plan.formation = formations[_dice.below(formations.size())] if wave > 0 else TfWavePlan.Formation.STREAM
	var roads: int = _level.roads.size()
	if roads > 1 and wave < ONE_ROAD_SHARE * _heights.size():
		plan.roads = Vector2i.ONE * _safest_road
	elif roads > 1 and _dice.chance(60):
		plan.roads.x = _dice.between(1, roads)
		plan.roads.y = (
			plan.roads.x if _dice.chance(30) else 1 + (plan.roads.x + _dice.below(roads - 1)) % roads
		)
	return plan


## The first of [param shunned] is drawn only if there is no other, and the rest seldom.
func _one_of(kinds: Array, shunned: Array) -> int:
	var weights: PackedInt32Array = []
	for kind: int in kinds:
		var place: int = shunned.find(kind) if kinds.size() > 1 else -1
		weights.append(_likings[kind] * (8 if place < 0 else mini(place, 1)))
	return kinds[_dice.weighted(weights)]
