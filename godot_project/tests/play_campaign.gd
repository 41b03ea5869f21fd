extends "game_scenes.gd"
## Scenes of a campaign, and of endless play.


func _look() -> Dictionary:
	await _hands.frames(3)
	await _hands.photograph("campaign")
	var tiles: Array = _hands.find(_arcade, "List").find_children("*", "Button", true, false)
	var open: Array = tiles.filter(func(tile: Button) -> bool: return not tile.disabled)
	return {
		"chosen": _arcade.entry.title,
		"is_in_view": _is_choice_in_view(),
		"tiles": tiles.size(),
		"open": open.map(func(tile: Button) -> String: return tile.tooltip_text),
		"text": _hands.read(_arcade),
		"notice": _notice(),
	}


func _refusal() -> Array:
	return _hands.read(_hands.find(_arcade, "Sheet"))


func _try_the_locked() -> String:
	await _hands.press(_arcade, "Level2")
	await _hands.key(KEY_RIGHT)
	var chosen: String = _arcade.entry.title
	await _hands.press(_arcade, "Level1")
	return chosen


## Goes up the list by the keys, and down again.
func _roam() -> Array:
	var stops: Array = []
	for code: Key in [KEY_UP, KEY_DOWN]:
		for _press: int in 9:
			await _hands.key(code)
		await _hands.frames(2)
		stops.append([_arcade.entry.title, _is_choice_in_view()])
	return stops


func _watch_first() -> Dictionary:
	await _hands.press(_arcade, "WatchAWin")
	await _hands.until(func() -> bool: return _play != null)
	await _hurry()
	var text: Array = await _ending("watched")
	var seen: Dictionary = {"text": text, "leads_on": _hands.find(_arcade, "NextLevel") != null}
	await _hands.key(KEY_ESCAPE)
	return seen.merged({"after": await _look()})


## Enters the chosen level, and loses it.
func _lose() -> Dictionary:
	await _hands.key(KEY_ENTER)
	await _read_news()
	await _play_out()
	var text: Array = await _ending("lost")
	var seen: Dictionary = {"text": text, "leads_on": _hands.find(_arcade, "NextLevel") != null}
	await _hands.key(KEY_ENTER)
	seen["news_again"] = await _read_news()
	await _leave()
	return seen


## Wins [code]wins[/code] levels in a row, going from each to the next by Enter alone.
func _win() -> Dictionary:
	var levels: Array = []
	await _hands.key(KEY_ENTER)
	for _level: int in _request["wins"]:
		var seen: Dictionary = {"title": _arcade.entry.title, "news": await _read_news()}
		for slot: int in _game.towers.size():
			await _hands.click(_on_screen(slot))
		await _play_out()
		seen["ending"] = await _ending("campaign-won")
		seen["button"] = root.gui_get_focus_owner().text
		levels.append(seen)
		await _hands.key(KEY_ENTER)
	await _hands.frames(2)
	await _hands.photograph("finish")
	var sheet: Control = _hands.find(_arcade, "Sheet")
	return {"levels": levels, "then": [] if sheet == null else _hands.read(sheet), "notice": _notice()}


## A large level: whether the panels keep clear of each other in every wave, and each slot can be picked.
func _survey() -> Dictionary:
	await _hands.photograph("large-list")
	await _hands.key(KEY_ENTER)
	await _hands.photograph("large-news")
	var seen: Dictionary = {"is_news_in_view": _is_in_window(_hands.find(_arcade, "Begin"))}
	await _read_news()
	var missed: Array[int] = []
	for slot: int in _game.towers.size():
		await _hands.move(_on_screen(slot))
		if _play.cursor.hovered != slot:
			missed.append(slot)
	await _hands.click(_on_screen(40))
	var crowded: Array[int] = []
	for wave: int in _game.losses.size():
		_game.wave = wave
		await _hands.frames(4)
		if not _are_panels_apart():
			crowded.append(wave + 1)
		if wave == 3:
			await _hands.photograph("large-early")
	await _hands.photograph("large")
	return seen.merged({"missed": missed, "crowded": crowded, "text": _hands.read(_play)})


func _leave() -> void:
	await _hands.key(KEY_ESCAPE)
	await _hands.press(_arcade, "Levels")


func _enter_endless() -> Array:
	await _hands.press(_arcade, "Endless")
	return _hands.read(_arcade)


## The defender plays [code]waves[/code] waves. Then every tower is sold, and the castle falls.
func _endless() -> Dictionary:
	await _hands.frames(2)
	var seen: Dictionary = {"written_at_start": _game.losses.size(), "huds": [_hands.read(_play)]}
	await _hands.key(KEY_H)
	for wave: int in _request["waves"]:
		_play.played.skip(wave + 1)
		_play.played.is_paused = true
		await _hands.frames(2)
		seen["huds"].append(_hands.read(_play))
	await _hands.key(KEY_H)
	_play.played.is_paused = false
	await _hands.photograph("endless")
	seen["written"] = _game.losses.size()
	for slot: int in _game.towers.size():
		_play.played.play(["sell", slot])
	await _play_out()
	seen["ending"] = await _ending("endless-over")
	seen.merge({"wave": _game.wave, "lives": _game.lives, "hash": _game.state_hash()})
	var afresh: TfBoard = TfBoard.new(_game.board.level, _game.board.rules)
	seen["replayed_hash"] = TfGame.replayed(afresh, _game.replay).state_hash()
	seen["own_waves"] = _arcade.entry.level.waves.size()
	await _hands.key(KEY_ENTER)
	seen["again"] = [_play.played is TfEndlessMatch, _game.wave, _game.losses.size()]
	return seen


## With lives to spare, and all but the last two waves counted as played.
func _outlast() -> Dictionary:
	_game.lives = 1 << 20
	while _game.losses.size() < TfGrammar.MAX_WAVES - 1:
		_game.board.level.waves.append(_game.board.level.waves[0])
		_game.losses.append(0)
		_game.wave += 1
	await _play_out()
	return {"ending": await _ending("outlasted"), "waves": _game.losses.size()}


## The text of the sheet that a level opens with, if any, which Enter then closes.
func _read_news() -> Array:
	await _hands.frames(2)
	var sheet: Control = _hands.find(_arcade, "Sheet")
	if sheet == null:
		return []
	var text: Array = _hands.read(sheet)
	await _hands.photograph("news-" + _arcade.entry.title.to_snake_case())
	await _hands.key(KEY_ENTER)
	return text


func _play_out() -> void:
	await _hurry()
	while not _game.is_over():
		await _hands.key(KEY_SPACE)
		while _game.battle != null:
			_play.played.pass_time(TfMatch.LONGEST_FRAME)


func _is_choice_in_view() -> bool:
	return _hands.find(_arcade, "List").get_global_rect().encloses(
		root.gui_get_focus_owner().get_global_rect()
	)


func _is_in_window(control: Control) -> bool:
	return root.get_visible_rect().encloses(control.get_global_rect())


func _are_panels_apart() -> bool:
	var hud: Node = _play.find_children("*", "TfHud", false, false)[0]
	var panels: Array = hud.get_children().filter(func(panel: Control) -> bool: return panel.visible)
	for panel: Control in panels:
		for other: Control in panels:
			if other != panel and other.get_global_rect().intersects(panel.get_global_rect()):
				return false
	return panels.all(_is_in_window)
