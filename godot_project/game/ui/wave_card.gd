class_name TfWaveCard
extends PanelContainer
## What the next wave brings, and the button that starts it.

signal start_asked

const MOST_GROUPS: int = 8

var _match: TfMatch
var _title: Label
var _groups: GridContainer = GridContainer.new()
var _start: Button
var _shown_wave: int = -1


func _init(played: TfMatch) -> void:
	_match = played
	custom_minimum_size.x = 250
	var column: BoxContainer = TfWidgets.line(self, true, 6)
	_title = TfWidgets.label(column, "", "Note")
	_groups.add_theme_constant_override("h_separation", 14)
	column.add_child(_groups)
	_start = TfWidgets.button(column, "Start wave", start_asked.emit, "Primary")
	_start.tooltip_text = "Start the wave (Space)"


func refresh() -> void:
	var game: TfGame = _match.game
	_start.disabled = not game.can_start_wave() or _match.pilot != TfMatch.Pilot.PERSON
	_start.text = "The game is over" if game.is_over() else "Start wave %d" % (game.wave + 1)
	if game.battle != null:
		var left: int = game.battle.to_come() + game.battle.alive.size()
		_start.text = "1 enemy left" if left == 1 else "%d enemies left" % left
	if _shown_wave != game.wave:
		_shown_wave = game.wave
		_list(game.board, game.wave)


func _list(board: TfBoard, wave: int) -> void:
	TfWidgets.clear(_groups)
	if wave == board.level.waves.size():
		_title.text = "This is the last wave"
		return
	var groups: Array = board.level.waves[wave]
	_title.text = "Next wave"
	_groups.columns = 1 if board.rules.format > 1 and groups.size() <= 4 else 2
	if groups.size() > MOST_GROUPS:
		_title.text += ": the first %d of %d groups" % [MOST_GROUPS, groups.size()]
	for group: Dictionary in groups.slice(0, MOST_GROUPS):
		var kind: int = board.rules.enemy_names.find(group["enemy"])
		var health: int = TfBoard.health_of(board.rules, kind, wave, group["health"], board.level.strength)
		var figures: Dictionary = board.rules.kinds[kind].figures
		var row: BoxContainer = TfWidgets.line(_groups, false, 4)
		TfWidgets.picture(row, TfLikeness.of_enemy(self, board, kind), 40)
		var words: BoxContainer = TfWidgets.line(row, true, -3)
		TfWidgets.label(words, "%d %s" % [group["count"], figures["title"].replace("_", " ").to_lower()])
		var road: String = ", road %d" % group["road"] if group["road"] > 0 else ""
		var notes: PackedStringArray = ["%d health%s" % [health, road]]
		notes.append_array(TfSayings.of_enemy(figures) if board.rules.format > 1 else PackedStringArray())
		TfWidgets.paragraph(words, ", ".join(notes), 200 if _groups.columns == 1 else 80, "Note")
