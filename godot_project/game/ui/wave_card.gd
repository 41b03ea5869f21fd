class_name TfWaveCard
extends PanelContainer
## What the next wave brings, a row for each kind of enemy, and the button that starts it.

signal start_asked

const WIDTH: int = 270
## With more kinds, what each does moves to its tooltip.
const MOST_IN_FULL: int = 4
## A longer list scrolls.
const TALLEST: int = 330

var _match: TfMatch
var _title: Label
var _window: ScrollContainer = ScrollContainer.new()
var _kinds: BoxContainer
var _start: Button
var _shown: Vector2i = -Vector2i.ONE


func _init(played: TfMatch) -> void:
	_match = played
	custom_minimum_size.x = WIDTH
	var column: BoxContainer = TfWidgets.line(self, true, 6)
	_title = TfWidgets.label(column, "", "Note")
	_window.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	_window.mouse_force_pass_scroll_events = false
	column.add_child(_window)
	_kinds = TfWidgets.line(_window, true, 3)
	_kinds.size_flags_horizontal = SIZE_EXPAND_FILL
	_start = TfWidgets.button(column, "Start wave", start_asked.emit, "Primary")
	_start.tooltip_text = "Start the wave (Space)"


func refresh() -> void:
	var game: TfGame = _match.game
	_start.disabled = not game.can_start_wave() or _match.pilot != TfMatch.Pilot.PERSON
	_start.text = "The game is over" if game.is_over() else "Start wave %d" % (game.wave + 1)
	if game.battle != null:
		var left: int = game.battle.to_come() + game.battle.alive.size()
		_start.text = "1 enemy left" if left == 1 else "%d enemies left" % left
	_title.text = _heading(game)
	if _shown != Vector2i(game.wave, game.losses.size()):
		_shown = Vector2i(game.wave, game.losses.size())
		_list(game.board, game.wave)
	_window.visible = _kinds.get_child_count() > 0
	_window.custom_minimum_size.y = minf(_kinds.get_combined_minimum_size().y, TALLEST)


func _heading(game: TfGame) -> String:
	var is_endless: bool = _match is TfEndlessMatch and game.wave < TfGrammar.MAX_WAVES
	if game.wave == game.losses.size():
		return "The director is watching" if is_endless else "This is the last wave"
	if not is_endless:
		return "Next wave"
	var sort: String = "A breather" if TfEndlessMatch.is_breather(game.wave + 1) else "Next wave"
	return "%s, measured at %.2f" % [sort, _match.measured]


func _list(board: TfBoard, wave: int) -> void:
	TfWidgets.clear(_kinds)
	_window.scroll_vertical = 0
	var groups_of: Dictionary[String, Array] = {}
	for group: Dictionary in board.level.waves[wave] if wave < board.level.waves.size() else []:
		groups_of.get_or_add(group["enemy"], []).append(group)
	for enemy: String in groups_of:
		_add_row(board, wave, groups_of[enemy], groups_of.size() <= MOST_IN_FULL)


## [param groups] are all of one kind.
func _add_row(board: TfBoard, wave: int, groups: Array, is_in_full: bool) -> void:
	var kind: int = board.rules.enemy_names.find(groups[0]["enemy"])
	var figures: Dictionary = board.rules.kinds[kind].figures
	var count: int = 0
	var healths: Array[int] = []
	var roads: Dictionary[int, bool] = {}
	for group: Dictionary in groups:
		count += group["count"]
		healths.append(TfBoard.health_of(board.rules, kind, wave, group["health"], board.level.strength))
		roads[group["road"]] = true
	var notes: PackedStringArray = [_health_words(healths.min(), healths.max())]
	if 0 not in roads and roads.size() < board.level.roads.size():
		roads.sort()
		notes.append(("road " if roads.size() == 1 else "roads ") + " & ".join(roads.keys()))
	var sayings: PackedStringArray = TfSayings.of_enemy(figures) if board.rules.format > 1 else []
	var row: BoxContainer = TfWidgets.line(_kinds, false, 4)
	row.mouse_filter = MOUSE_FILTER_PASS
	row.tooltip_text = "" if is_in_full else TfWidgets.sentence(sayings)
	TfWidgets.picture(row, TfLikeness.of_enemy(self, board, kind), 40)
	var words: BoxContainer = TfWidgets.line(row, true, -3)
	var title: String = "%d %s" % [count, figures["title"].replace("_", " ").to_lower()]
	TfWidgets.paragraph(words, title, WIDTH - 76)
	TfWidgets.paragraph(words, ", ".join(notes + sayings if is_in_full else notes), WIDTH - 76, "Note")


func _health_words(least: int, most: int) -> String:
	return "%d health" % most if least == most else "%d–%d health" % [least, most]
