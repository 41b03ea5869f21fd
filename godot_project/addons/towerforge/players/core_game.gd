@tool
class_name TfCoreGame
extends TfGame
## A [TfGame] whose waves the core plays. Its [member battle] shows no enemies, so it cannot be watched.


class SavedBattle:
	extends TfBattle
	var words: PackedInt64Array

	func state() -> PackedInt64Array:
		return words


## The game that was saved as a [method TfGame.state], at any moment of it. It has no replay.
static func restored(played_on: TfBoard, saved: PackedInt64Array) -> TfCoreGame:
	var game: TfCoreGame = TfCoreGame.new(played_on)
	game.take_up(saved)
	return game


func take_up(saved: PackedInt64Array) -> void:
	super(saved)
	var rest: PackedInt64Array = saved.slice(state_size(board))
	battle = SavedBattle.new() if rest else null
	if rest:
		battle.words = rest


func advance(ticks: int = TfBoard.NEVER) -> void:
	if battle != null and ticks > 0:
		_ask(TfCore.Request.ADVANCE, [ticks, TfBoard.NEVER])


## Plays the running wave until it ends, or pays the player up to [param wanted] gold.
func advance_to_gold(wanted: int) -> void:
	_ask(TfCore.Request.ADVANCE, [TfBoard.NEVER, wanted])


func _pay_and_arm(slot: int, model: int) -> void:
	if battle == null:
		super(slot, model)
	else:
		_ask(TfCore.Request.MOVE, [slot, model])


func _begin_battle() -> void:
	_ask(TfCore.Request.MOVE, [-1, -1])


func _ask(request: TfCore.Request, words: PackedInt64Array) -> void:
	take_up(TfCore.of(board).ask(request, words + state()))
