class_name TfArcade
extends Control
## The game for people: goes between the list of levels and play, and fetches what either asks for.

var entries: Array[TfEntry] = []
## The level that is chosen or being played.
var entry: TfEntry
var screen: Control
var notice: TfNotice = TfNotice.new()

var _rules: TfRules
var _forge: Towerforge
var _defender: TfDefender
var _is_playtesting: bool = false
var _best_waves: TfRecords = TfRecords.new("endless")
## What to do once the chosen level has its playtest, unless the player has moved on by then.
var _after_playtest: Callable


func _init(rules: TfRules) -> void:
	name = "Arcade"
	_rules = rules
	theme = TfLook.theme()
	mouse_filter = MOUSE_FILTER_IGNORE
	set_anchors_preset(PRESET_FULL_RECT)
	TfWidgets.pin(self, notice, Vector2(0.5, 0), 72)


func _ready() -> void:
	var problem: String = _why_unplayable()
	if problem:
		var sheet: TfSheet = TfSheet.new("No levels", TfLook.RED)
		sheet.add_text(problem)
		TfWidgets.button(sheet.column, "Quit", get_tree().quit)
		add_child(sheet)
		return
	_forge = Towerforge.new(_rules)
	_begin()
	_report(_best_waves)


## Plays a level file, from wave [param wave] of its winning replay if that is after the first.
func play_file(path: String, wave: int = 1) -> void:
	if _forge == null or not _open(path):
		return
	if wave > 1:
		_with_playtest(_play_from.bind(wave))
	else:
		_play()


## Plays endless waves on a level file, or with no [param path] on the chosen level.
func play_endless(path: String = "") -> void:
	if _forge != null and (not path or _open(path)):
		_play_endless()


func _why_unplayable() -> String:
	if _rules.problems.is_empty() and not _rules.towers.is_empty():
		return ""
	return "rules.json: " + ("; ".join(_rules.problems) if _rules.problems else TfPlaytest.NO_TOWERS)


func _begin() -> void:
	for folder: String in [TfEntry.SHIPPED, TfEntry.SHIPPED.path_join("keep"), TfEntry.SAVED]:
		entries.append_array(TfEntry.list(folder, _rules))
	if entries.is_empty():
		var practice: TfRandomLevel = TfRandomLevel.new(_rules, TfDice.new(1), Vector2i(12, 10))
		practice.put_at_stake("regular", 100)
		entries.append(
			TfEntry.new("Practice", "# Drawn by dice, for these rules.\n" + practice.text(), _rules)
		)
	entry = entries[0]
	_show_menu()


func _show(next: Control) -> void:
	if screen != null:
		# It may be in the middle of an input event, so it stays in the tree until the frame ends.
		screen.name = "Closed"
		screen.process_mode = PROCESS_MODE_DISABLED
		screen.queue_free()
	notice.dismiss()
	_after_playtest = Callable()
	screen = next
	add_child(next)
	move_child(next, 0)


func _new_menu() -> TfMenuScreen:
	var menu: TfMenuScreen = TfMenuScreen.new(TfLevelList.new(entries))
	menu.add_sources()
	return menu


func _show_menu() -> void:
	var menu: TfMenuScreen = _new_menu()
	menu.chosen.connect(_choose)
	menu.play_asked.connect(_enter)
	menu.endless_asked.connect(_play_endless)
	menu.replay_asked.connect(_with_playtest.bind(_watch))
	menu.save_asked.connect(_ask_for_file.bind(FileDialog.FILE_MODE_SAVE_FILE, _save))
	menu.open_asked.connect(_ask_for_file.bind(FileDialog.FILE_MODE_OPEN_FILE, _open))
	menu.new_level_asked.connect(_ask_for_brief)
	_show(menu)
	_choose(entry)


func _show_match(played: TfMatch) -> void:
	var play: TfPlayScreen = TfPlayScreen.new(entry.title, played)
	play.left.connect(_show_menu)
	play.restart_asked.connect(_restart)
	play.replay_asked.connect(_with_playtest.bind(_watch))
	play.defender_asked.connect(_hand_over.bind(played))
	play.refused.connect(notice.say)
	play.settled.connect(func() -> void: play.show_sheet(_new_ending(play.played)))
	_show(play)


func _new_ending(played: TfMatch) -> TfEnding:
	var sheet: TfEnding = TfEnding.new(played)
	sheet.restart_asked.connect(_restart)
	sheet.replay_asked.connect(_with_playtest.bind(_watch))
	sheet.dismissed.connect(_show_menu)
	return sheet


func _choose(chosen: TfEntry) -> void:
	entry = chosen
	_after_playtest = Callable()
	(screen as TfMenuScreen).show_entry(entry, _achievements())
	_playtest_if_wanted()


## What the player has done on the chosen level.
func _achievements() -> PackedStringArray:
	var wave: int = _best_waves.best(_endless_key())
	return ["reached wave %d in endless" % wave] if wave > 0 else []


func _with_playtest(then: Callable) -> void:
	if entry.playtest.is_empty():
		notice.say("Looking for a win…")
		_after_playtest = then
		_playtest_if_wanted()
	else:
		then.call()


## One at a time, so that running down a long list does not start a thread for each level.
func _playtest_if_wanted() -> void:
	var is_wanted: bool = entry.difficulty == TfEntry.UNMEASURED or _after_playtest.is_valid()
	if is_wanted and entry.playtest.is_empty() and not _is_playtesting:
		_is_playtesting = true
		_forge.playtest_async(entry.level).connect(_on_playtested.bind(entry))


func _on_playtested(playtest: Dictionary, of: TfEntry) -> void:
	of.playtest = playtest
	_is_playtesting = false
	if screen is TfMenuScreen:
		screen.refresh()
	if of == entry and _after_playtest.is_valid():
		var then: Callable = _after_playtest
		_after_playtest = Callable()
		then.call()
	_playtest_if_wanted()


## Plays the chosen level, coming from outside it.
func _enter() -> void:
	_play()


func _restart() -> void:
	if (screen as TfPlayScreen).played is TfEndlessMatch:
		_play_endless()
	else:
		_play()


func _play() -> void:
	_show_match(TfMatch.new(TfBoard.new(entry.level, _rules)))


func _play_endless() -> void:
	var played: TfEndlessMatch = TfEndlessMatch.new(entry, _rules, randi() >> 1)
	if played.problem:
		notice.say(played.problem)
		return
	played.best_before = _best_waves.best(_endless_key())
	played.moved.connect(_note_wave.bind(played.game))
	_show_match(played)


## A wave counts from its start, so that quitting loses no record.
func _note_wave(game: TfGame) -> void:
	_best_waves.offer(_endless_key(), game.wave)
	_report(_best_waves)


func _endless_key() -> String:
	return "%s %s" % [_rules.fingerprint, entry.digest()]


func _report(records: TfRecords) -> void:
	var problem: String = records.take_problem()
	if problem:
		notice.warn(problem)


func _play_from(wave: int) -> void:
	var played: TfMatch = TfMatch.new(TfBoard.new(entry.level, _rules))
	played.follow(entry.playtest["replay"])
	played.skip(mini(wave, entry.level.waves.size()) - 1)
	played.take_back()
	_show_match(played)
	if not entry.playtest["winnable"]:
		notice.say("No win is known for this level, so it starts at wave 1.")


func _watch() -> void:
	if not entry.playtest["winnable"]:
		notice.say("None of the scripted players won this level, so there is no replay.")
		return
	var played: TfMatch = TfMatch.new(TfBoard.new(entry.level, _rules))
	played.follow(entry.playtest["replay"])
	_show_match(played)


func _hand_over(played: TfMatch) -> void:
	if _defender == null or _defender.problem:
		_defender = TfDefender.new(_rules)
	if _defender.problem:
		notice.say(_defender.problem)
	else:
		played.hand_over(_defender_move, _defender.react)


func _defender_move(game: TfGame) -> Array:
	var move: Array = _defender.decide(game)
	if move.is_empty() and _defender.problem:
		notice.say(_defender.problem)
	return move


func _ask_for_brief() -> void:
	var sheet: TfNewLevel = TfNewLevel.new(_rules)
	sheet.dismissed.connect(sheet.queue_free)
	sheet.dismissed.connect(_choose.bind(entry))
	sheet.briefed.connect(_design.bind(sheet))
	screen.add_child(sheet)


func _design(brief: Dictionary, sheet: TfNewLevel) -> void:
	var design: Dictionary = await _forge.generate_async(brief)
	if not is_instance_valid(sheet):
		return
	if design["problem"]:
		sheet.refuse(design["problem"])
		return
	entry = TfEntry.new("New level %d" % (entries.size() + 1), design["program"], _rules)
	entry.playtest = design["playtest"]
	entries.append(entry)
	_show_menu()
	if not design["on_brief"]:
		notice.say(design["note"])


func _ask_for_file(mode: FileDialog.FileMode, use: Callable) -> void:
	var dialog: FileDialog = FileDialog.new()
	dialog.name = "Files"
	dialog.file_mode = mode
	dialog.access = FileDialog.ACCESS_FILESYSTEM
	dialog.use_native_dialog = true
	dialog.add_filter("*.level", "Levels")
	if mode == FileDialog.FILE_MODE_SAVE_FILE:
		DirAccess.make_dir_recursive_absolute(TfEntry.SAVED)
		dialog.current_dir = ProjectSettings.globalize_path(TfEntry.SAVED)
		dialog.current_file = entry.title.to_lower().replace(" ", "_") + ".level"
	dialog.file_selected.connect(use)
	dialog.file_selected.connect(dialog.queue_free.unbind(1))
	dialog.canceled.connect(dialog.queue_free)
	add_child(dialog)
	dialog.min_size = Vector2i(880, 500)
	dialog.popup_centered()


func _open(path: String) -> bool:
	var opened: TfEntry = TfEntry.read(path, _rules)
	if opened.problem:
		notice.say(opened.problem)
		return false
	_list(opened)
	return true


func _save(path: String) -> void:
	var problem: String = entry.save(path)
	if problem:
		notice.say(problem)
	else:
		entries.erase(entry)
		_list(entry)
		notice.say("Saved as %s." % path.get_file())


## Chooses [param listed], which takes the place of any entry for the same file.
func _list(listed: TfEntry) -> void:
	var paths: Array = entries.map(
		func(one: TfEntry) -> String: return ProjectSettings.globalize_path(one.path)
	)
	var place: int = paths.find(ProjectSettings.globalize_path(listed.path))
	if place < 0:
		entries.append(listed)
	else:
		entries[place] = listed
	entry = listed
	_show_menu()
