class_name TfPlayScreen
extends Control
## One level being played: the scene, the controls, and the sheet that is laid over them.

signal left
signal restart_asked
signal replay_asked
signal defender_asked
signal refused(reason: String)
## The game is over, and its last shots have landed.
signal settled

const FREE_AREA: Rect2 = Rect2(0.02, 0.1, 0.96, 0.82)
## A large level has castles and slots right into its corners, and long waves: it keeps left of their card.
const LARGE_SIDE: int = 20
const FREE_AREA_IF_LARGE: Rect2 = Rect2(0.02, 0.09, 0.76, 0.8)
const ARROWS: Dictionary[Key, Vector2] = {
	KEY_LEFT: Vector2.LEFT, KEY_RIGHT: Vector2.RIGHT, KEY_UP: Vector2.UP, KEY_DOWN: Vector2.DOWN
}
const KEYS: Dictionary[String, String] = {
	"1 to 9": "choose a tower",
	"Click, or arrows and Enter": "select a slot and build",
	"U, I, O": "buy the first, second or third upgrade",
	"X": "sell",
	"Space": "start the wave",
	"P, F": "pause, speed",
	"H": "hand over, take back",
	"Right drag, Q, E": "turn",
	"Middle drag, W, A, S, D": "slide",
	"Wheel, +, -, Home": "zoom, show everything",
}
## Ticks from the end of the game to its sheet, in which the last shots land.
const CLOSING_TICKS: int = 8

var played: TfMatch
var cursor: TfCursor
var stage: TfStage

var _title: String
var _action: TfAction
var _orbit: TfOrbit
var _hud: TfHud
var _sheet: TfSheet
var _ticks_over: int = 0


func _init(title: String, to_play: TfMatch) -> void:
	name = "Play"
	_title = title
	played = to_play
	set_anchors_preset(PRESET_FULL_RECT)
	mouse_filter = MOUSE_FILTER_IGNORE
	var level: TfLevel = played.game.board.level
	stage = TfStage.new(level)
	_action = TfAction.new(played.game)
	cursor = TfCursor.new(played.game)
	var is_large: bool = maxi(level.width, level.height) > LARGE_SIDE
	_orbit = TfOrbit.new(stage, level, FREE_AREA_IF_LARGE if is_large else FREE_AREA)
	for part: Node in [TfScenery.build(level), _action, cursor, _orbit, TfRoadSigns.build(level)]:
		stage.add_child(part)
	add_child(stage)
	_hud = TfHud.new(played, cursor)
	add_child(_hud)
	_hud.pilot_asked.connect(_change_pilot)
	_hud.pause_asked.connect(_toggle_pause)
	_hud.speed_asked.connect(_change_speed)
	_hud.menu_asked.connect(_open_menu)
	_hud.tower_card.upgrade_asked.connect(_upgrade)
	_hud.tower_card.sale_asked.connect(_sell)
	_hud.wave_card.start_asked.connect(_start_wave)
	played.moved.connect(_action.note_move)
	played.ticked.connect(_action.note_tick)
	played.ticked.connect(_on_ticked)


func _process(delta: float) -> void:
	if _sheet == null or played.game.is_over():
		played.pass_time(delta)
	_action.show_between(played.share)
	cursor.refresh()
	_hud.refresh()


func _input(event: InputEvent) -> void:
	# Motion over a panel never arrives as unhandled, and must not leave a slot lit behind it.
	if event is InputEventMouseMotion:
		cursor.hovered = TfCursor.NONE


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		cursor.hovered = _slot_under(event.position)
	elif event is InputEventMouseButton and event.pressed and event.button_index == MOUSE_BUTTON_LEFT:
		cursor.selected = _slot_under(event.position)
		_build()
	elif event is InputEventKey and event.pressed:
		if event.keycode in ARROWS:
			cursor.step(ARROWS[event.keycode], stage.camera)
		elif not event.echo:
			_on_key(event)


## Holds the game until the sheet is closed.
func show_sheet(sheet: TfSheet) -> void:
	close_sheet()
	cursor.hovered = TfCursor.NONE
	_sheet = sheet
	add_child(sheet)


func close_sheet() -> void:
	if _sheet != null:
		_sheet.name = "Closed"
		_sheet.queue_free()
		_sheet = null


func _on_key(event: InputEventKey) -> void:
	var towers: Array[String] = played.game.board.lines()
	# On some layouts the digits need Shift, so these keys go by their place.
	var digit: int = event.physical_keycode - KEY_1
	if digit >= 0 and digit < mini(towers.size(), 9):
		cursor.tower = towers[digit]
	var actions: Dictionary[Key, Callable] = {
		KEY_ENTER: _build,
		KEY_KP_ENTER: _build,
		KEY_U: _upgrade.bind(0),
		KEY_I: _upgrade.bind(1),
		KEY_O: _upgrade.bind(2),
		KEY_X: _sell,
		KEY_SPACE: _start_wave,
		KEY_P: _toggle_pause,
		KEY_F: _change_speed,
		KEY_H: _change_pilot,
		KEY_ESCAPE: _open_menu,
	}
	if event.keycode in actions:
		actions[event.keycode].call()


func _slot_under(point: Vector2) -> int:
	var camera: Camera3D = stage.camera
	return TfPicker.slot(played.game, camera.project_ray_origin(point), camera.project_ray_normal(point))


func _build() -> void:
	if cursor.selected != TfCursor.NONE and played.game.towers[cursor.selected] == TfGame.EMPTY:
		var most: int = played.game.board.rules.environment["max_towers"]
		var reason: String = (
			"Not enough gold." if played.game.has_room() else "%d towers is the limit." % most
		)
		_try(["build", cursor.selected, cursor.tower], reason)


func _upgrade(branch: int) -> void:
	if not played.game.can_sell(cursor.selected):
		return
	var models: Array[TfRules.Model] = played.game.board.rules.models
	var upgrades: PackedInt32Array = models[played.game.towers[cursor.selected]].upgrades
	if branch < upgrades.size():
		_try(["upgrade", cursor.selected, models[upgrades[branch]].name], "Not enough gold.")
	elif upgrades.is_empty():
		refused.emit("That is the top tier.")


func _sell() -> void:
	if played.game.can_sell(cursor.selected):
		_try(["sell", cursor.selected], "")


func _start_wave() -> void:
	if played.play(["wave"]):
		played.is_paused = false


func _try(move: Array, reason: String) -> void:
	if not played.play(move) and not played.game.is_over():
		refused.emit(reason if played.pilot == TfMatch.Pilot.PERSON else "Press H to play yourself.")


func _toggle_pause() -> void:
	played.is_paused = not played.is_paused


func _change_speed() -> void:
	played.speed = TfMatch.SPEEDS[(TfMatch.SPEEDS.find(played.speed) + 1) % TfMatch.SPEEDS.size()]


func _change_pilot() -> void:
	if played.pilot == TfMatch.Pilot.PERSON:
		defender_asked.emit()
	else:
		played.take_back()


func _on_ticked() -> void:
	_ticks_over += int(played.game.is_over())
	if _ticks_over == CLOSING_TICKS:
		cursor.selected = TfCursor.NONE
		settled.emit()


func _open_menu() -> void:
	if played.game.is_over():
		return
	var sheet: TfSheet = TfSheet.new(_title)
	sheet.add_table(KEYS)
	TfWidgets.button(sheet.column, "Resume", close_sheet, "Primary")
	TfWidgets.button(sheet.column, "Restart", restart_asked.emit)
	if played is not TfEndlessMatch:
		TfWidgets.button(sheet.column, "Watch the winning replay", replay_asked.emit)
	TfWidgets.button(sheet.column, "Levels", left.emit)
	sheet.dismissed.connect(close_sheet)
	show_sheet(sheet)
