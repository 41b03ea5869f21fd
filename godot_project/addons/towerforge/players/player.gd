@tool
class_name TfPlayer
extends RefCounted
## A player of panel 1. Between waves it buys what seems worth most for its price, and errs by habit.


## How well a player plays.
class Habits:
	## How many coming waves it reads.
	var foresight: int
	## How far it misjudges slots and towers for a whole game, in percent.
	var bias: int
	## The chance that a purchase is made at random, in percent.
	var whim: int
	## The share of all its earnings that it never gets round to spending, at least and at most.
	var least_idle: int
	var most_idle: int

	func _init(figures: Array) -> void:
		foresight = figures[0]
		bias = figures[1]
		whim = figures[2]
		least_idle = figures[3]
		most_idle = figures[4]


const NO_PURCHASE: Vector2i = Vector2i(-1, -1)

var _appraisal: TfAppraisal
var _rules: TfRules
var _habits: Habits
var _dice: TfDice
var _idle_percent: int
var _spent: int = 0
var _slot_tastes: PackedInt32Array
var _model_tastes: PackedInt32Array
## The damage that its towers can deal to each kind of enemy.
var _capacity: PackedInt64Array = []
var _slowing_towers: int = 0


func _init(appraisal: TfAppraisal, habits: Habits, dice: TfDice) -> void:
	_appraisal = appraisal
	_rules = appraisal.board.rules
	_habits = habits
	_dice = dice
	_idle_percent = dice.between(habits.least_idle, habits.most_idle)
	_capacity.resize(_rules.enemies.size())
	_slot_tastes = dice.several(appraisal.exposure.size(), 100 - habits.bias, 100 + habits.bias)
	_model_tastes = dice.several(_rules.models.size(), 100 - habits.bias, 100 + habits.bias)
	for model: int in _model_tastes.size():
		if appraisal.upgrades[model] >= 0:
			_model_tastes[model + 1] = _model_tastes[model]


func play() -> TfGame:
	var game: TfGame = TfCore.game(_appraisal.board)
	while not game.is_over():
		shop(game)
		game.start_wave()
		game.advance()
	return game


## Makes its purchases before the next wave.
func shop(game: TfGame) -> void:
	var cheapest: int = _appraisal.cheapest
	# Even the idlest player puts up a first tower.
	var budget: int = game.gold - (game.gold + _spent) * _idle_percent / 100
	if _spent == 0:
		budget = maxi(budget, mini(cheapest, game.gold))
	while budget >= cheapest:
		var purchase: Vector2i = (
			_on_a_whim(game, budget) if _dice.chance(_habits.whim) else _best(game, budget)
		)
		if purchase == NO_PURCHASE:
			return
		budget -= _appraisal.costs[purchase.y]
		_buy(game, purchase.x, purchase.y)


## The slot and model that seem worth most for their price.
func _best(game: TfGame, budget: int) -> Vector2i:
	var worths: PackedInt64Array = _worths(_appraisal.threat(game.wave, _habits.foresight))
	var costs: PackedInt32Array = _appraisal.costs
	var new_towers: PackedInt32Array = _new_towers(game, budget)
	var mining: PackedInt32Array = _mining_income(game)
	var best: Vector2i = NO_PURCHASE
	var best_value: int = -1
	var slot: int = -1
	for standing: int in game.towers:
		slot += 1
		var exposure: PackedInt32Array = _appraisal.exposure[slot]
		var options: PackedInt32Array = new_towers
		var replaced: int = 0
		if standing != TfGame.EMPTY:
			if _appraisal.upgrades[standing] < 0 or costs[standing + 1] > budget:
				continue
			options = [standing + 1]
			replaced = worths[standing] * exposure[standing]
		var taste: int = _slot_tastes[slot]
		var income: int = mining[slot]
		for model: int in options:
			var price: int = maxi(costs[model] - income, costs[model] / 2 + 1 if income else 1)
			var value: int = maxi(worths[model] * exposure[model] - replaced, 0) * taste / price
			if value > best_value and exposure[model] > 0:
				best_value = value
				best = Vector2i(slot, model)
	return best


## Any slot and model that it can pay for and that reach a road.
func _on_a_whim(game: TfGame, budget: int) -> Vector2i:
	var new_towers: PackedInt32Array = _new_towers(game, budget)
	var options: Array[Vector2i] = []
	var slot: int = -1
	for standing: int in game.towers:
		slot += 1
		var exposure: PackedInt32Array = _appraisal.exposure[slot]
		if standing == TfGame.EMPTY:
			for model: int in new_towers:
				if exposure[model] > 0:
					options.append(Vector2i(slot, model))
		elif _appraisal.upgrades[standing] >= 0:
			if _appraisal.costs[standing + 1] <= budget and exposure[standing + 1] > 0:
				options.append(Vector2i(slot, standing + 1))
	var rolls: Array = Array(_dice.several(options.size(), 0, 999))
	return options[rolls.find(rolls.max())] if options else NO_PURCHASE


func _new_towers(game: TfGame, budget: int) -> PackedInt32Array:
	var models: PackedInt32Array = []
	if game.has_room():
		for model: int in _appraisal.first_tiers:
			if _appraisal.costs[model] <= budget:
				models.append(model)
	return models


## What one step of exposure is worth for each model. Enemies that outmatch the towers count most.
func _worths(threat: PackedInt64Array) -> PackedInt64Array:
	var strongest: int = Array(_capacity).max() + 1
	var worths: PackedInt64Array = []
	worths.resize(_model_tastes.size())
	var firepower: int = 0
	var punch: Array[PackedInt32Array] = _appraisal.punch
	for kind: int in threat.size():
		if threat[kind] == 0:
			continue
		var weight: int = threat[kind] * strongest / (_capacity[kind] + strongest / 4 + 1)
		firepower += weight * _capacity[kind]
		var against: PackedInt32Array = punch[kind]
		for model: int in worths.size():
			worths[model] += weight * against[model]
	# Slowing is worth a part of what the other towers deal, and less with each tower that does it.
	var parts: int = 1400 << mini(2 * _slowing_towers, 20)
	var slows: PackedInt32Array = _appraisal.slow_percents
	for model: int in worths.size():
		worths[model] = (worths[model] + firepower * slows[model] / parts) * _model_tastes[model] / 100
	return worths


## For each slot, what resources would pay a new tower there over the waves that the player reads.
func _mining_income(game: TfGame) -> PackedInt32Array:
	var income: PackedInt32Array = []
	income.resize(_slot_tastes.size())
	var waves: int = mini(_habits.foresight, game.losses.size() - game.wave - 1)
	for resource: int in game.board.miners.size() if waves > 0 else 0:
		if not game.is_mined(resource):
			for slot: int in game.board.miners[resource]:
				income[slot] += waves * _rules.economy["resource_income"]
	return income


func _buy(game: TfGame, slot: int, model: int) -> void:
	var standing: int = game.towers[slot]
	var exposure: PackedInt32Array = _appraisal.exposure[slot]
	for kind: int in _capacity.size():
		_capacity[kind] += _appraisal.punch[kind][model] * exposure[model]
		if standing != TfGame.EMPTY:
			_capacity[kind] -= _appraisal.punch[kind][standing] * exposure[standing]
	_spent += _appraisal.costs[model]
	if standing != TfGame.EMPTY:
		game.upgrade(slot)
		return
	game.build(slot, _rules.models[model].tower)
	if _rules.models[model].slow_percent > 0:
		_slowing_towers += 1
