class_name TfRecipes
extends RefCounted
## The one-line recipes that a person might try on a level, to hold [code]expert[/code] against.
##
## They share no code with the core's own, and also try slots in the order of the last upgrade's cover.

var _board: TfBoard
var _line: String


func _init(board: TfBoard, line: String) -> void:
	_board = board
	_line = line


func least_lost_share() -> float:
	var models: Array[TfRules.Model] = _board.rules.models
	var most_lives: int = 0
	for last: int in models.size():
		if models[last].tower != _line or not models[last].is_last_tier:
			continue
		var path: Array[int] = [last]
		while models[path[0]].parent >= 0:
			path.push_front(models[path[0]].parent)
		for judged_by: int in [path[0], last]:
			var slots: Array = range(_board.level.slots.size())
			slots.sort_custom(
				func(a: int, b: int) -> bool: return _board.cover(a, judged_by) > _board.cover(b, judged_by)
			)
			for towers: int in mini(slots.size(), 12):
				for in_waves: bool in [false, true]:
					most_lives = maxi(most_lives, _lives_left(path, slots, towers + 1, in_waves))
	return 1.0 - float(most_lives) / _board.level.lives


func _lives_left(path: Array[int], slots: Array, towers: int, in_waves: bool) -> int:
	var purchases: Array[Vector2i] = []
	for model: int in path:
		for slot: int in slots.slice(0, towers):
			purchases.append(Vector2i(slot, model))
	for slot: int in slots.slice(towers):
		for model: int in path:
			purchases.append(Vector2i(slot, model))
	var game: TfCoreGame = TfCoreGame.new(_board)
	while not game.is_over():
		while purchases and game.make(TfGame.move_for(_board.rules, 0, purchases[0].x, purchases[0].y)):
			purchases.pop_front()
		game.start_wave()
		var price: int = _board.rules.models[purchases[0].y].cost if purchases and in_waves else 0
		game.advance_to_gold(price if price > game.gold else TfBoard.NEVER)
	return game.lives
