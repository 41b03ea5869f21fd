@tool
class_name TfAuthor
extends RefCounted
## Whoever makes the decisions as a level is written. This one is a script, and [TfPolicyAuthor] has learned.
##
## Each wave starts from a guess fitted to the waves before, and is corrected by halving from saved states.

## It measures a pressure in so many games of each player, by so many halvings, and at most so often.
const PRESSED_GAMES: int = 1
const HALVINGS: int = 5
const MOST_PRESSES: int = 3
## As a logarithm, and as a share of the lives.
const NEAR_PRESSURE: float = 0.15
const NEAR_DIFFICULTY: float = 0.015
## Players who leaked an easy wave seldom show in so few games, and about this share of them leak the next.
const LASTING_LEAKS: float = 0.6

## Why it cannot go on, or nothing.
var problem: String = ""
## If set, each decision about waves is added to it.
var record: TfWaveRecord
## For lessons: the spread of the mistakes that it makes on purpose, so that a learner sees them mended.
var blunder: float = 0.0


## Writes a map for [param brief] as far as the start of [param last], the roads by one set of dice.
func write_map(
	brief: Dictionary, rules: TfRules, road_dice: TfDice, _dice: TfDice, _last: TfBuilder.Section
) -> TfMapBuilder:
	return TfMapDrafter.new(brief.merged({"pictured": false}, true), rules, road_dice).builder


func write_waves(writer: TfWaveWriter, dice: TfDice) -> void:
	var observer: TfWaveObserver = TfWaveObserver.new(writer) if record else null
	var wanted: float = 0.0
	while writer.step != TfWaveWriter.Step.FINISHED:
		if record:
			record.see(writer, observer.state(), observer.options())
		var option: int = TfWaveWriter.PLAY
		var size: float = writer.guess
		match writer.step:
			TfWaveWriter.Step.GOLD:
				option = _choose_gold(writer, dice)
			TfWaveWriter.Step.PLAN:
				option = _choose_plan(writer, dice)
			TfWaveWriter.Step.SIZE:
				wanted = _pressed_size(writer)
				size = wanted + blunder * dice.normal() * float(dice.chance(50))
			TfWaveWriter.Step.REVIEW:
				size = _better_size(writer, wanted)
				option = TfWaveWriter.ACCEPT if size == writer.tried[-1] else option
		if record:
			record.take(option, size - writer.guess)
		writer.act(option, size - writer.guess)


## With little gold careless players lose lives at once. Where gold must be minded, much of it puts a
## hard level out of reach.
func _choose_gold(writer: TfWaveWriter, dice: TfDice) -> int:
	var wanted: float = 4.6
	if TfPurse.is_tight(writer.rules):
		wanted = 8.0 - 6 * writer.difficulty
	return clampi(roundi(wanted + 0.9 * dice.normal()), 0, TfWaveWriter.OPTIONS - 1)


## Early on it shuns plans that some players cannot meet. Late, it favours those that are bad for the
## recipes, and that can grow.
func _choose_plan(writer: TfWaveWriter, dice: TfDice) -> int:
	var height: float = writer.heights[writer.plans.size()]
	var scores: Array[float] = []
	for plan: TfWavePlan in writer.offered:
		var size: float = exp(writer.sizes[-1]) if writer.sizes else plan.usual_size()
		var loads: PackedFloat32Array = writer.cohort.gauge(plan.groups(size))
		var mean: float = TfCohort.mean_load(loads)
		var score: float = 0.1 * dice.normal()
		score += minf(
			log(
				(
					mean
					/ size
					* writer.most_size(writer.plans.size(), plan)
					/ writer.aim(writer.plans.size())
					/ 3
				)
			),
			0
		)
		if height > 0.6:
			score += log(loads[TfCohort.Seat.RECIPE] / mean) if loads[TfCohort.Seat.RECIPE] > 0 else 0.0
			score += minf(log(loads[TfCohort.Seat.VETERAN] * plan.greatest_size() / size / 30 + 1e-3), 0)
		elif loads[TfCohort.Seat.VETERAN] > 0:
			score += 0.5 * log(loads[TfCohort.Seat.VETERAN] / mean) - 2 * loads[-1]
		scores.append(score)
	return scores.find(scores.max())


func _pressed_size(writer: TfWaveWriter) -> float:
	var size: float = writer.guess
	var recent: Array = writer.corrections.slice(-3)
	for correction: float in recent:
		size += correction / (recent.size() + 1.5)
	size = writer.allowed_size(size)
	for _press: int in MOST_PRESSES if writer.cohort.wave != writer.climax else 0:
		var found: float = writer.cohort.press(writer.groups_at(size), PRESSED_GAMES, HALVINGS)
		found += LASTING_LEAKS * writer.before.pressure_of_leaks * float(found < 0.6)
		var error: float = log(found / writer.aim(writer.cohort.wave)) if found > 0 else 0.0
		var before: float = size
		size = writer.allowed_size(size - clampf(1.15 * error, -1.5, 1.5))
		if absf(size - before) < NEAR_PRESSURE:
			break
	return size


## The size of the last try, if that will do.
func _better_size(writer: TfWaveWriter, wanted: float) -> float:
	var size: float = writer.tried[-1]
	var found: float = writer.outcomes[-1].difficulty
	if writer.cohort.wave == writer.climax:
		return size if absf(found - writer.difficulty) <= NEAR_DIFFICULTY else writer.guess
	var room: float = maxf(writer.loss_limit() - writer.before.difficulty, 0.0)
	var is_early: bool = 2 * writer.cohort.wave < writer.heights.size()
	room += (
		minf(NEAR_DIFFICULTY, 0.3 * writer.difficulty / writer.heights.size())
		if is_early
		else NEAR_DIFFICULTY
	)
	var cost: float = found - writer.before.difficulty
	if cost > room and writer.tried.size() < 4:
		return writer.allowed_size(minf(size - clampf(0.25 * log(cost / room) + 0.1, 0.1, 0.7), wanted))
	var pressure: float = maxf(writer.outcomes[-1].pressure, 0.01)
	var least: float = minf(writer.pressure_to_beat(writer.cohort.wave), writer.aim(writer.cohort.wave) / 1.1)
	if pressure < 0.95 * least and size >= writer.tried.max() and writer.tried.size() < 3:
		var larger: float = writer.allowed_size(size + minf(1.2 * log(1.15 * least / pressure), 1.0))
		return larger if larger > size + 0.1 else size
	return wanted if writer.tried.size() == 1 and absf(size - wanted) > 2 * NEAR_PRESSURE else size
