extends "game_scenes.gd"
## Scenes with the list of levels, the controls and the policies.


func _list() -> Dictionary:
	await _hands.press(_arcade, "OasisLoop")
	var clicked: String = _arcade.entry.title
	await _hands.key(KEY_DOWN)
	await _hands.until(func() -> bool: return not _arcade.entry.playtest.is_empty())
	await _hands.frames(2)
	await _hands.photograph("levels")
	var seen: Dictionary = {"clicked": clicked, "arrowed": _arcade.entry.title, "text": _hands.read(_arcade)}
	await _hands.press(_arcade, "FirstSteps")
	await _hands.until(func() -> bool: return not _arcade.entry.playtest.is_empty())
	await _hands.press(_arcade, "Play")
	return seen


func _keyboard() -> Dictionary:
	var gold: Array[int] = [_game.gold]
	await _hands.key(KEY_RIGHT)
	var first: int = _play.cursor.selected
	await _hands.key(KEY_RIGHT)
	var slot: int = _play.cursor.selected
	await _hands.key(KEY_3)
	for code: Key in [KEY_ENTER, KEY_U, KEY_U, KEY_X]:
		await _hands.key(code)
		gold.append(_game.gold)
	var is_to_the_right: bool = _on_screen(slot).x > _on_screen(first).x
	return {
		"gold": gold,
		"moves": _game.replay.duplicate(),
		"slot": slot,
		"went_right": is_to_the_right,
		"notice": _notice()
	}


func _branches() -> Dictionary:
	await _hands.key(KEY_RIGHT)
	await _hands.key(KEY_ENTER)
	await _hands.frames(3)
	await _hands.photograph("branches")
	var seen: Dictionary = {"text": _hands.read(_play)}
	await _hands.press(_play, "Upgrade2")
	seen["moves"] = _game.replay.duplicate()
	await _hands.key(KEY_X)
	await _hands.key(KEY_H)
	_play.played.skip(7)
	_play.played.speed = 8
	await _hands.until(func() -> bool: return _game.battle != null and _game.battle.spawned > 14)
	await _hands.photograph("keep")
	_play.played.skip(_game.losses.size())
	var bought: Array = _game.replay.filter(func(move: Array) -> bool: return move[1] != "wave")
	return seen.merged({"won": _game.is_won(), "purchases": bought.size()})


func _pause() -> Dictionary:
	await _hands.key(KEY_SPACE)
	await _hands.until(func() -> bool: return _game.tick > 3)
	var seen: Dictionary = {}
	for code: Key in [KEY_P, KEY_ESCAPE]:
		await _hands.key(code)
		var tick: int = _game.tick
		await create_timer(0.4).timeout
		seen[OS.get_keycode_string(code)] = _game.tick - tick
		await _hands.photograph("paused")
		await _hands.key(code)
		await _hands.until(func() -> bool: return _game.tick > tick)
	return seen


func _camera() -> Dictionary:
	var camera: Camera3D = _play.stage.camera
	var home: Transform3D = camera.transform
	var spread: float = _on_screen(0).distance_to(_on_screen(1))
	await _hands.click(Vector2(570, 300), MOUSE_BUTTON_WHEEL_UP)
	var seen: Dictionary = {"zoom": _on_screen(0).distance_to(_on_screen(1)) / spread}
	var before: Vector2 = _on_screen(0)
	await _hands.drag(Vector2(570, 300), Vector2(610, 300), MOUSE_BUTTON_MIDDLE)
	seen["slid"] = _on_screen(0).x - before.x
	await _hands.drag(Vector2(570, 300), Vector2(670, 320), MOUSE_BUTTON_RIGHT)
	seen["turned"] = home.basis.z.angle_to(camera.basis.z)
	await _hands.move(_on_screen(4))
	seen["hovered"] = _play.cursor.hovered
	await _hands.key(KEY_HOME)
	seen["is_home"] = camera.transform.is_equal_approx(home)
	return seen


func _defeat() -> Dictionary:
	await _hurry()
	while not _game.is_over():
		await _hands.key(KEY_SPACE)
	var text: Array = await _ending("defeat")
	await _hands.press(_arcade, "PlayAgain")
	return {"text": text, "moves_after_restart": _game.replay.size()}


## Makes the moves of the winning replay by mouse alone.
func _victory() -> Dictionary:
	await _hurry()
	for move: Array in _arcade.entry.playtest["replay"]:
		await _hands.until(func() -> bool: return _game.battle == null)
		if move[1] == "build":
			await _hands.press(_arcade, move[3].to_pascal_case())
		if move[1] != "wave":
			await _hands.click(_on_screen(move[2]))
		if move[1] != "build":
			await _hands.press(_arcade, "StartWave" if move[1] == "wave" else "Upgrade")
	var text: Array = await _ending("victory")
	return {"text": text, "moves": _game.replay, "won": _game.is_won(), "hash": _game.state_hash()}


func _replay() -> Dictionary:
	await _hands.press(_arcade, "WatchTheWinningReplay")
	await _hurry()
	await _hands.until(_game.is_over)
	var seen: Dictionary = {"won": _game.is_won(), "hash": _game.state_hash()}
	await _ending("victory")
	await _hands.press(_arcade, "Levels")
	return seen


func _defender() -> Dictionary:
	await _hands.press(_arcade, "Play")
	await _hurry()
	await _hands.press(_arcade, "Pilot")
	await _hands.until(func() -> bool: return _game.wave >= 1)
	var text: Array = _hands.read(_arcade)
	await _hands.key(KEY_H)
	var seen: Dictionary = {"text": text, "moves": _game.replay.size()}
	await _hands.until(func() -> bool: return _game.battle == null)
	await create_timer(0.3).timeout
	seen["moves_after_taking_back"] = _game.replay.size()
	await _hands.key(KEY_H)
	seen["ending"] = await _ending("defender")
	await _hands.press(_arcade, "Levels")
	return seen


func _new_level() -> Dictionary:
	var listed: int = _arcade.entries.size()
	await _hands.press(_arcade, "NewLevel")
	var slider: HSlider = _hands.find(_arcade, "Difficulty")
	await _hands.click(slider.global_position + slider.size * Vector2(0.29, 0.5))
	var seen: Dictionary = {"asked": slider.value}
	await _hands.press(_arcade, "Snow")
	var chosen: TfEntry = _arcade.entry
	for _key: int in 9:
		await _hands.key(KEY_TAB)
	seen["kept_the_keys"] = (
		_arcade.entry == chosen and _hands.find(_arcade, "Sheet").is_ancestor_of(root.gui_get_focus_owner())
	)
	await _hands.photograph("new-level")
	await _hands.press(_arcade, "DesignIt")
	await _until_designed()
	if _arcade.entries.size() == listed:
		push_error(_hands.read(_hands.find(_arcade, "Sheet")))
	await _hands.press(_arcade, "Save")
	await _hands.photograph("saving")
	await _hands.key(KEY_ENTER)
	await _hands.until(func() -> bool: return _arcade.entry.path != "")
	return seen.merged({"program": _arcade.entry.program, "path": _arcade.entry.path, "notice": _notice()})


func _open() -> Dictionary:
	var seen: Dictionary = {}
	for path: String in _request["files"]:
		await _hands.press(_arcade, "OpenAFile")
		_arcade.get_node("Files").current_path = path
		await _hands.frames(2)
		await _hands.key(KEY_ENTER)
		await _hands.frames(2)
		seen[path.get_file()] = _hands.read(_arcade)
	return seen


func _without_policies() -> Dictionary:
	await _hands.press(_arcade, "NewLevel")
	await _hands.press(_arcade, "DesignIt")
	await _until_designed()
	var seen: Dictionary = {"designer": _hands.read(_hands.find(_arcade, "Sheet"))}
	await _hands.key(KEY_ESCAPE)
	await _hands.press(_arcade, "Play")
	await _hands.key(KEY_H)
	seen["defender"] = _notice()
	await _hands.photograph("no-defender")
	await _hands.click(_on_screen(1))
	seen["moves"] = _game.replay
	return seen


func _until_designed() -> void:
	var is_done: Callable = func() -> bool:
		var button: Button = _hands.find(_arcade, "DesignIt")
		return button == null or not button.disabled
	await _hands.until(is_done)
