extends Node
## An autoload for the test's copy of the project. It writes down the game that the editor started.


func _process(_delta: float) -> void:
	RenderingServer.render_loop_enabled = false
	var play: TfPlayScreen = get_tree().root.find_child("Play", true, false) as TfPlayScreen
	if play == null:
		return
	var game: TfGame = play.played.game
	var seen: Dictionary = {
		"gold_at_start": game.board.level.gold,
		"waves_played": game.wave,
		"has_towers": game.towers.count(TfGame.EMPTY) < game.towers.size(),
		"is_the_persons_turn": play.played.pilot == TfMatch.Pilot.PERSON and game.can_start_wave(),
	}
	FileAccess.open("res://launched.part", FileAccess.WRITE).store_string(JSON.stringify(seen))
	DirAccess.rename_absolute("res://launched.part", "res://launched.json")
	get_tree().quit()
