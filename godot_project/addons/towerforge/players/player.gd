@tool
class_name TfPlayer
extends RefCounted
## A scripted player. Between waves it buys what seems worth most for its price, and errs by habit.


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
var _slot_tastes: PackedInt32Array = []
var _model_tastes: PackedInt32Array = []
var _first_tiers: PackedInt32Array
## The damage that its towers can deal to each kind of enemy.
var _capacity: PackedInt64Array = []
var _slowing_towers: int = 0


func _init(appraisal: TfAppraisal, habits: Habits, dice: TfDice) -> void:
	_appraisal = appraisal
	_rules = appraisal.board.rules
	_habits = habits
	_dice = dice
	_idle_percent = dice.between(habits.least_idle, habits.most_idle)
	_first_tiers = PackedInt32Array(_rules.towers.values())
	_capacity.resize(_rules.enemies.size())
	for _slot: int in appraisal.exposure.size():
		_slot_tastes.append(100 + dice.between(-habits.bias, habits.bias))
	for model: TfRules.Model in _rules.models:
		var taste: int = 100 + dice.between(-habits.bias, habits.bias)
		_model_tastes.append(taste if model.tier == 0 else _model_tastes[-1])


func play() -> TfGame:
	var game: TfGame = TfGame.new(_appraisal.board)
	while not game.is_over():
		_shop(game)
		game.start_wave()
		game.advance()
	return game


func _shop(game: TfGame) -> void:
	var threat: PackedInt64Array = _appraisal.threat(game.wave, _habits.foresight)
	var cheapest: int = Array(_appraisal.costs).min()
	# Even the idlest player puts up a first tower.
	var budget: int = game.gold - (game.gold + _spent) * _idle_percent / 100
	if _spent == 0:
		budget = maxi(budget, mini(cheapest, game.gold))
	while budget >= cheapest:
		var purchase: Vector2i = _choose(game, threat, budget)
		if purchase == NO_PURCHASE:
			return
		budget -= _appraisal.costs[purchase.y]
		_buy(game, purchase.x, purchase.y)


## The slot and model to buy next.
func _choose(game: TfGame, threat: PackedInt64Array, budget: int) -> Vector2i:
	var worths: PackedInt64Array = _worths(threat)
	var on_a_whim: bool = _dice.chance(_habits.whim)
	var costs: PackedInt32Array = _appraisal.costs
	var new_towers: PackedInt32Array = _first_tiers if game.has_room() else PackedInt32Array()
	var mining: PackedInt32Array = _mining_income(game)
	var best: Vector2i = NO_PURCHASE
	var best_value: int = 0
	for slot: int in _slot_tastes.size():
		var standing: int = game.towers[slot]
		var exposure: PackedInt32Array = _appraisal.exposure[slot]
		var options: PackedInt32Array = new_towers
		var replaced: int = 0
		if standing != TfGame.EMPTY:
			if _rules.models[standing].is_last_tier:
				continue
			options = [standing + 1]
			replaced = worths[standing] * exposure[standing]
		for model: int in options:
			if costs[model] > budget or exposure[model] == 0:
				continue
			var price: int = maxi(costs[model] - mining[slot], costs[model] / 2 + 1)
			var value: int = (
				1 + maxi(worths[model] * exposure[model] - replaced, 0) * _slot_tastes[slot] / price
			)
			if on_a_whim:
				value = 1 + _dice.below(1000)
			if value > best_value:
				best_value = value
				best = Vector2i(slot, model)
	return best


## What one step of exposure is worth for each model. Enemies that outmatch the towers count most.
func _worths(threat: PackedInt64Array) -> PackedInt64Array:
	var largest: int = Array(threat).max()
	var strongest: int = Array(_capacity).max() + 1
	var worths: PackedInt64Array = []
	worths.resize(_rules.models.size())
	var firepower: int = 0
	for kind: int in threat.size():
		if threat[kind] * 50 < largest:
			continue
		var weight: int = 1000 * threat[kind] / largest * strongest / (_capacity[kind] + strongest / 4 + 1)
		firepower += weight * _capacity[kind]
		for model: int in worths.size():
			worths[model] += weight * _appraisal.punch[model][kind]
	for model: int in worths.size():
		# Slowing is worth a part of what the other towers deal, and less with each tower that does it.
		var help: int = (
			firepower * _rules.models[model].slow_percent / (1400 << mini(2 * _slowing_towers, 20))
		)
		worths[model] = (worths[model] + help) * _model_tastes[model] / 100
	return worths


## For each slot, what resources would pay a new tower there over the waves that the player reads.
func _mining_income(game: TfGame) -> PackedInt32Array:
	var income: PackedInt32Array = []
	income.resize(_slot_tastes.size())
	var waves: int = mini(_habits.foresight, game.losses.size() - game.wave - 1)
	for resource: int in game.board.miners.size():
		if not game.is_mined(resource):
			for slot: int in game.board.miners[resource]:
				income[slot] += waves * _rules.economy["resource_income"]
	return income


func _buy(game: TfGame, slot: int, model: int) -> void:
	var standing: int = game.towers[slot]
	var exposure: PackedInt32Array = _appraisal.exposure[slot]
	for kind: int in _capacity.size():
		_capacity[kind] += _appraisal.punch[model][kind] * exposure[model]
		if standing != TfGame.EMPTY:
			_capacity[kind] -= _appraisal.punch[standing][kind] * exposure[standing]
	_spent += _appraisal.costs[model]
	if standing != TfGame.EMPTY:
		game.upgrade(slot)
		return
	game.build(slot, _rules.models[model].tower)
	if _rules.models[model].slow_percent > 0:
		_slowing_towers += 1
