class_name TfStudyRequests
extends RefCounted
## Requests that hold the core to the specification, and panel 2 to what is claimed of it.

var _rules: TfRules


func _init(rules: TfRules) -> void:
	_rules = rules


func handlers() -> Dictionary[String, Callable]:
	return {"twins": _each.bind(_twins), "habits": _each.bind(_habits), "core_words": _each.bind(_words)}


func _each(request: Dictionary, answer: Callable) -> TfMessage:
	return TfMessage.new({"results": request["items"].map(answer)})


func _random_board(item: Dictionary, dice: TfDice) -> TfBoard:
	var rules: TfRules = TfPrograms.random_rules(item["rules"]) if "rules" in item else _rules
	var size: Vector2i = Vector2i(dice.between(7, 11), dice.between(7, 11))
	var level: TfLevel = TfRandomLevel.new(rules, dice, size, dice.between(2, 4)).level
	level.strength = [30, 60, 100, 200, 100000][dice.weighted([4, 6, 6, 3, 1])]
	level.gold *= dice.between(1, 4)
	return TfBoard.new(level, rules)


## Plays random moves on one random level in both twins, and compares them after each move and each wave.
## Then a player of panel 1 plays it in both.
func _twins(item: Dictionary) -> Dictionary:
	var dice: TfDice = TfDice.new(item["seed"])
	var board: TfBoard = _random_board(item, dice)
	var found: Dictionary = {"games": 0, "waves": 0, "hashes": 0}
	for _game: int in item["games"]:
		var games: Array[TfGame] = [TfGame.new(board), TfCoreGame.new(board)]
		while not games[0].is_over():
			var move: Array = _random_move(games[0], dice)
			var ticks: int = dice.below(150) if move.is_empty() else 0
			for game: TfGame in games:
				game.make(move)
				game.advance(ticks)
			found["hashes"] += 1
			if games[0].state_hash() != games[1].state_hash():
				var states: Array = games.map(func(game: TfGame) -> String: return str(game.state()))
				return found.merged({"parted": states, "item": item})
		found["games"] += 1
		found["waves"] += games[0].wave
	var name: String = TfPanel.PLAYERS.keys()[dice.below(TfPanel.PLAYERS.size())]
	var player: TfPlayer = TfPlayer.new(
		TfAppraisal.new(board), TfPlayer.Habits.new(TfPanel.PLAYERS[name]), TfDice.new(0)
	)
	var is_alike: bool = player.play().state() == TfPanel.final_states(board, 0, [0], [name])[0]
	return found if is_alike else found.merged({"parted": "panel 1's " + name, "item": item})


func _random_move(game: TfGame, dice: TfDice) -> Array:
	if dice.chance(8 if game.battle == null else 60):
		return [game.tick, "wave"] if game.battle == null else []
	var rules: TfRules = game.board.rules
	var slot: int = dice.below(game.towers.size())
	var standing: int = game.towers[slot]
	var models: Array = rules.towers.values() if standing < 0 else Array(rules.models[standing].upgrades)
	var sells: bool = models.is_empty() or dice.chance(10)
	return TfGame.move_for(
		rules, game.tick, slot, TfGame.EMPTY if sells else models[dice.below(models.size())]
	)


## What the core is told of a random level. As text, since JSON's numbers are too short.
func _words(item: Dictionary) -> Dictionary:
	var words: PackedInt64Array = TfCoreWords.of_board(_random_board(item, TfDice.new(item["seed"])))
	return {"words": " ".join(PackedStringArray(Array(words).map(str)))}


## Each player's idle gold and purchases on a level, and the fewest lives that each line's recipes lose.
func _habits(item: Dictionary) -> Dictionary:
	var board: TfBoard = TfPrograms.board(item["program"], _rules)
	var found: Dictionary = {"idle": {}, "spent": {}, "recipes": {}}
	for player: String in TfPanel.PLAYERS:
		var moves: Array[Array] = TfPlaytest.new().replay(board, player, item["seed"])
		found["idle"][player] = _idle_share(board, moves)
		if player == "expert":
			var game: TfGame = TfCore.game(board)
			game.follow(moves)
			for standing: int in Array(game.towers).filter(func(model: int) -> bool: return model >= 0):
				var model: TfRules.Model = board.rules.models[standing]
				found["spent"][model.tower] = found["spent"].get(model.tower, 0) + model.invested
	for line: String in board.lines():
		found["recipes"][line] = TfRecipes.new(board, line).least_lost_share()
	return found


## The gold in hand as a share of all that was earned, on average over each second of the game.
## Gold that could buy nothing is not idle.
func _idle_share(board: TfBoard, moves: Array[Array]) -> float:
	var game: TfGame = TfCore.game(board)
	var shares: Array[float] = []
	for move: Array in moves + [[TfBoard.NEVER, "end"]]:
		while game.battle != null and game.tick < move[0]:
			var earned: int = game.gold
			var can_buy: bool = false
			for slot: int in game.towers.size():
				var standing: TfRules.Model = board.rules.models[game.towers[slot]]
				if game.towers[slot] == TfGame.EMPTY:
					can_buy = (
						can_buy
						or board.lines().any(func(line: String) -> bool: return game.can_build(slot, line))
					)
					continue
				earned += standing.invested
				for upgrade: int in standing.upgrades:
					can_buy = can_buy or board.rules.models[upgrade].cost <= game.gold
			if move[0] - game.tick >= TfRules.TICKS_PER_SECOND or shares.is_empty():
				shares.append(float(game.gold) / earned if can_buy else 0.0)
			game.advance(mini(TfRules.TICKS_PER_SECOND, move[0] - game.tick))
		game.make(move)
	return shares.reduce(func(sum: float, share: float) -> float: return sum + share, 0.0) / shares.size()
