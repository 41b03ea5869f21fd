extends SceneTree
## Plays the main scene by mouse and keyboard, and prints what it saw as JSON.
##
## The request names the [code]scenes[/code] to go through, which are methods of a script
## that extends this one.

const Hands: GDScript = preload("hands.gd")

var _hands: Hands
var _arcade: TfArcade
var _request: Dictionary
var _play: TfPlayScreen:
	get:
		return _arcade.screen as TfPlayScreen
var _game: TfGame:
	get:
		return _play.played.game


func _initialize() -> void:
	await process_frame
	_request = Hands.request()
	_hands = Hands.new()
	root.add_child(load(ProjectSettings.get_setting("application/run/main_scene")).instantiate())
	_arcade = root.find_child("Arcade", true, false)
	await _hands.frames(2)
	# Drawing in software is most of the cost, so only each scene's last frame is drawn.
	RenderingServer.render_loop_enabled = false
	var seen: Dictionary = {}
	for scene: String in _request["scenes"]:
		seen[scene] = await call("_" + scene)
		RenderingServer.force_draw()
	print(JSON.stringify(seen))
	quit()


func _hurry() -> void:
	await _hands.frames()
	while _play.played.speed < TfMatch.SPEEDS[-1]:
		await _hands.press(_arcade, "Speed")
	# With the game's own speed, this makes a level take a few seconds.
	Engine.time_scale = 20.0


func _ending(title: String) -> Array:
	await _hands.until(func() -> bool: return _hands.find(_arcade, "Sheet") != null)
	Engine.time_scale = 1.0
	await _hands.photograph(title)
	return _hands.read(_hands.find(_arcade, "Sheet"))


func _on_screen(slot: int) -> Vector2:
	return _play.stage.camera.unproject_position(TfGrid.new(_game.board.level).slot_position(slot))


func _notice() -> String:
	return _arcade.notice.label.text if _arcade.notice.visible else ""
