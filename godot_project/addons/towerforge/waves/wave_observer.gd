@tool
class_name TfWaveObserver
extends RefCounted
## What a designer sees as it writes waves: the brief, the players' towers, gold and losses, and each option.
##
## No figure depends on a name or on the rules' units. Their order belongs to [constant TfMapBuilder.VERSION].

const STATE_SIZE: int = 108
const OPTION_SIZE: int = 45
const LIMIT: float = 4.0

var _writer: TfWaveWriter
var _map: PackedFloat32Array
## For each line's first model, what it does.
var _lines: Dictionary[int, PackedFloat32Array] = {}
var _kinds: Dictionary[int, PackedFloat32Array] = {}
var _price: float = 0.0
## The loads of the wave at hand at its first guess.
var _loads: PackedFloat32Array


func _init(writer: TfWaveWriter) -> void:
	_writer = writer
	var level: TfLevel = writer.level
	var rules: TfRules = writer.rules
	for model: int in TfBoard.new(level, rules).first_models():
		_lines[model] = _of_tower(rules.models[model].figures)
		_price += rules.models[model].cost
	_price = maxf(_price / _lines.size(), 1)
	_map = [
		4 * writer.difficulty - 1.8,
		log((writer.difficulty + 0.05) / (1.05 - writer.difficulty)),
		log(writer.heights.size() / 10.0),
		log(level.lives / 18.0),
		level.roads.size() - 1,
		log(level.roads[0].size() / 35.0),
		log(mini(level.slots.size(), rules.environment["max_towers"]) / 14.0),
		minf(2 * rules.terms["wave_health_growth"], LIMIT),
		float(TfPurse.is_tight(rules)),
		minf(TfPurse.income(level, rules) / _price, LIMIT),
		log(_lines.size() / 4.0),
	]


func state() -> PackedFloat32Array:
	var values: PackedFloat32Array = [0, 0, 0, 0]
	values[_writer.step] = 1
	values.append_array(_map)
	if _writer.step != TfWaveWriter.Step.GOLD:
		values.append_array(_of_the_place() + _of_the_players() + _of_their_towers())
	if _writer.step == TfWaveWriter.Step.REVIEW:
		values.append_array(_of_the_try())
	values.resize(STATE_SIZE)
	return values


## A row for each of [constant TfWaveWriter.OPTIONS].
func options() -> PackedFloat32Array:
	var writer: TfWaveWriter = _writer
	var rows: PackedFloat32Array = []
	for option: int in writer.choices():
		if writer.step == TfWaveWriter.Step.GOLD:
			rows.append(log((writer.golds[option] + 1) / _price) - 1)
		elif writer.step == TfWaveWriter.Step.PLAN:
			var plan: TfWavePlan = writer.offered[option]
			var groups: Array = plan.groups(exp(writer.sizes[-1]) if writer.sizes else plan.usual_size())
			rows.append_array(_of_a_plan(plan, groups, writer.cohort.gauge(groups), 0))
		else:
			var groups: Array = writer.groups_at(writer.guess if option == 0 else writer.tried[-1])
			_loads = writer.cohort.gauge(groups) if writer.step == TfWaveWriter.Step.SIZE else _loads
			rows.append_array(_of_a_plan(writer.plans[writer.cohort.wave], groups, _loads, option))
		rows.resize((option + 1) * OPTION_SIZE)
	rows.resize(TfWaveWriter.OPTIONS * OPTION_SIZE)
	return rows


func _of_tower(figures: Dictionary) -> PackedFloat32Array:
	return [
		figures["reach"] / 3,
		float(figures["splash"] > 0 or figures["chain"] > 0),
		float(figures["slow"] + figures["stun_seconds"] + figures["knockback"] > 0),
		float(figures["burn"] > 0),
		float(figures["blockers"] > 0),
		float(figures["boost_damage"] + figures["boost_rate"] + figures["income"] > 0),
	]


func _wave_in_question() -> int:
	return _writer.plans.size() if _writer.step == TfWaveWriter.Step.PLAN else _writer.cohort.wave


func _of_the_place() -> PackedFloat32Array:
	var writer: TfWaveWriter = _writer
	var wave: int = _wave_in_question()
	var recent: Array = writer.corrections.slice(-4)
	return [
		float(wave) / writer.heights.size(),
		1.0 / (1 + wave),
		writer.heights[wave],
		3 * (writer.heights[wave] - writer.heights[maxi(wave - 1, 0)]),
		float(wave == writer.climax),
		float(wave > writer.climax),
		1.0 / (1 + absi(writer.climax - wave)),
		log(writer.aim(wave)) + 0.7,
		log(writer.thrift),
		float(4 * wave < writer.heights.size()),
		float(2 * wave < writer.heights.size()),
		_limited(8 * writer.before.difficulty / (writer.difficulty + 0.02)),
		_above_the_aim(writer.pressure_to_beat(wave)),
		_above_the_aim(writer.before.pressure),
		_sharp(writer.before.pressure_of_leaks / 3),
		_sharp(writer.loss_limit() - writer.before.difficulty),
		3 * (writer.difficulty - writer.before.difficulty),
		_limited(2 * recent[-1]) if recent else 0.0,
		(
			_limited(2 * recent.reduce(func(a: float, b: float) -> float: return a + b) / recent.size())
			if recent
			else 0.0
		),
	]


func _of_the_players() -> PackedFloat32Array:
	var before: TfCohort.Outcome = _writer.before
	var values: PackedFloat32Array = []
	for seat: int in TfCohort.Seat.size():
		var invested: float = before.invested[seat] if before.invested else 0
		values.append_array([2 * before.lost[seat], before.leaked[seat], 2 * before.depth[seat] - 1])
		values.append(_limited(log(1 + invested / _price) - 2))
	return values


func _of_their_towers() -> PackedFloat32Array:
	var values: PackedFloat32Array = [0, 0, 0, 0, 0, 0, 0]
	for model: int in _lines if _writer.before.spending else {}:
		var share: float = _writer.before.spending[model]
		values[-1] = maxf(values[-1], share)
		for at: int in _lines[model].size():
			values[at] += share * _lines[model][at]
	return values


func _of_the_try() -> PackedFloat32Array:
	var writer: TfWaveWriter = _writer
	var outcome: TfCohort.Outcome = writer.outcomes[-1]
	var error: float = outcome.difficulty - writer.difficulty
	var values: PackedFloat32Array = [
		_sharp(error),
		clampf(30 * error, -2, 2),
		minf(30 * absf(error), 2),
		_sharp(outcome.difficulty - writer.loss_limit()),
		_sharp(outcome.difficulty - writer.before.difficulty),
		log(writer.tried.size()),
		_above_the_aim(outcome.pressure),
		_above_the_aim(outcome.pressure) - _above_the_aim(writer.pressure_to_beat(writer.cohort.wave)),
		_sharp(outcome.pressure_of_leaks / 3),
		_limited(8 * outcome.difficulty / (writer.difficulty + 0.02)),
		_limited(30 * (outcome.difficulty - writer.before.difficulty) / (writer.difficulty + 0.02)),
		_limited(2 * (writer.tried[-1] - writer.first_guess)),
		_limited(5 * (writer.guess - writer.tried[-1])),
	]
	for seat: int in TfCohort.Seat.size():
		values.append_array([2 * outcome.lost[seat], outcome.leaked[seat], 2 * outcome.depth[seat] - 1])
		values.append(_sharp(outcome.lost[seat] - writer.before.lost[seat]))
		values.append(float(outcome.playing[seat]) / (writer.games + [12])[seat])
	return values


func _of_a_plan(
	plan: TfWavePlan, groups: Array, loads: PackedFloat32Array, option: int
) -> PackedFloat32Array:
	var rules: TfRules = _writer.rules
	var mean: float = TfCohort.mean_load(loads)
	var values: PackedFloat32Array = [option, _limited(log(mean / _writer.aim(_writer.cohort.wave)))]
	for load: float in loads.slice(0, -1):
		values.append(_limited(2 * log(load / mean)) if load > 0 else 0.0)
	values.append(4 * loads[-1])
	var sums: Vector4 = Vector4.ZERO
	for group: Dictionary in groups:
		var kind: TfKind = rules.kinds[rules.enemy_names.find(group["enemy"])]
		sums += group["count"] * Vector4(1, kind.lives, kind.bounty, group.get("gap", kind.gap / 1000.0))
	values.append_array(
		[log(sums.x / 15), log(0.1 + sums.y / _writer.level.lives), log(0.1 + sums.z / _price)]
	)
	values.append_array([log(0.1 + sums.w / 12), log(groups[0]["health"] / 100.0), plan.is_debut])
	values.append_array([plan.roads.x > 0, plan.roads.x != plan.roads.y, groups.size() - 2, plan.needs_lead])
	for formation: int in TfWavePlan.Formation.size():
		values.append(float(plan.formation == formation))
	var most: float = _writer.most_size(_wave_in_question(), plan)
	values.append(minf(2 * exp(_writer.sizes[-1]) / most, LIMIT) if _writer.sizes else 0.0)
	values.append_array(_of_a_kind(plan.lead))
	if plan.escort != TfWavePlan.NOBODY:
		values.append_array(_of_a_kind(plan.escort) + PackedFloat32Array([1, plan.lead_share]))
	return values


func _of_a_kind(kind: int) -> PackedFloat32Array:
	if kind not in _kinds:
		_kinds[kind] = TfCast.features(_writer.rules, kind)
	return _kinds[kind]


func _above_the_aim(pressure: float) -> float:
	return _limited(2 * log(pressure / _writer.aim(_wave_in_question()))) if pressure > 0 else 0.0


## A share of the lives, on a scale that tells small ones apart.
func _sharp(share: float) -> float:
	return signf(share) * log(1 + 25 * absf(share))


func _limited(value: float) -> float:
	return clampf(value, -LIMIT, LIMIT)
