class_name TfEnding
extends TfSheet
## How a game ended, and where to go from there. To dismiss it is to leave for the list.

signal restart_asked
signal replay_asked

var _again: Button
var _levels: Button


func _init(played: TfMatch) -> void:
	var game: TfGame = played.game
	var endless: TfEndlessMatch = played as TfEndlessMatch
	if endless != null:
		super("Wave %d" % game.wave)
		_tell_of_endless(endless)
	else:
		super("Victory" if game.is_won() else "Defeat", TfLook.GOLD if game.is_won() else TfLook.RED)
		_tell_of(game)
	_again = TfWidgets.button(column, "Play again", restart_asked.emit, "" if game.is_won() else "Primary")
	if endless == null:
		TfWidgets.button(column, "Watch the winning replay", replay_asked.emit)
	_levels = TfWidgets.button(column, "Levels", dismissed.emit, "Primary" if game.is_won() else "")


## Puts a button before the others, as the one that Enter presses.
func lead_on(text: String, action: Callable) -> void:
	_levels.theme_type_variation = ""
	column.move_child(TfWidgets.button(column, text, action, "Primary"), _again.get_index())


func remark(text: String) -> void:
	column.move_child(add_text(text, "Note"), _again.get_index())


func _tell_of(game: TfGame) -> void:
	var lives: int = game.board.level.lives
	if game.is_won():
		add_stars(TfProgress.stars_for(game.lives, lives))
		add_text("%d of %d lives kept" % [game.lives, lives])
	else:
		add_text("The castle fell in wave %d of %d" % [game.wave, game.losses.size()])


func _tell_of_endless(played: TfEndlessMatch) -> void:
	var wave: int = played.game.wave
	if played.problem:
		add_text(played.problem)
	elif played.game.is_won():
		add_text("You outlasted every wave that a level can have")
	else:
		add_text("The castle fell at a pressure of %.2f" % played.measured)
	var is_best: bool = wave > played.best_before
	var record: Label = add_text("A new best" if is_best else "Your best is wave %d" % played.best_before)
	record.add_theme_color_override("font_color", TfLook.GREEN if is_best else TfLook.FAINT)
