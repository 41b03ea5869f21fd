class_name TfHud
extends Control
## Everything laid over a level during play. It shows the match, and reports what the player asks for.

signal pilot_asked
signal pause_asked
signal speed_asked
signal menu_asked

const PILOT_ACTIONS: Array[String] = ["Hand over", "Take back", "Take over"]
const PILOT_NEWS: Array[String] = ["", "The defender is playing", "The winning replay"]

var tower_card: TfTowerCard
var wave_card: TfWaveCard

var _match: TfMatch
var _shop: TfShop
var _lives: Label
var _gold: Label
var _wave: Label
## Null unless the waves are endless.
var _pressure: Label
var _news: Label
var _pilot: Button
var _speed: Button
var _pause: Button
var _pause_glyphs: Array[Texture2D] = [TfLook.glyph("pause", 18), TfLook.glyph("play", 18)]


func _init(played: TfMatch, cursor: TfCursor) -> void:
	_match = played
	set_anchors_preset(PRESET_FULL_RECT)
	mouse_filter = MOUSE_FILTER_IGNORE
	var purse: BoxContainer = TfWidgets.line(TfWidgets.pin(self, PanelContainer.new(), Vector2.ZERO), false)
	_lives = _figure(purse, "heart", 44)
	_gold = _figure(purse, "coin", 58)
	_wave = _figure(purse, "flag", 34)
	if played is TfEndlessMatch:
		_pressure = _figure(purse, "gauge", 0)
	_news = TfWidgets.label(TfWidgets.pin(self, PanelContainer.new(), Vector2(0.5, 0)), "")
	var corner: Control = TfWidgets.pin(self, PanelContainer.new(), Vector2(1, 0))
	corner.add_theme_stylebox_override("panel", TfLook.box(Color(TfLook.INK, 0.94), 14, Vector2(6, 6)))
	var controls: BoxContainer = TfWidgets.line(corner, false, 6)
	_pilot = _control(controls, "Pilot", pilot_asked, "Let the defender play, or take back (H)")
	_speed = _control(controls, "Speed", speed_asked, "Speed (F)")
	_pause = _control(controls, "Pause", pause_asked, "Pause (P)")
	_control(controls, "Menu", menu_asked, "Menu and keys (Esc)").icon = TfLook.glyph("menu", 18)
	tower_card = TfWidgets.pin(self, TfTowerCard.new(played, cursor), Vector2(0, 1))
	_shop = TfWidgets.pin(self, TfShop.new(played.game, cursor), Vector2(0.5, 1))
	wave_card = TfWidgets.pin(self, TfWaveCard.new(played), Vector2(1, 1))


func _ready() -> void:
	# A button with the focus would take Space, Enter and the arrows from the game.
	propagate_call("set_focus_mode", [FOCUS_NONE])


func refresh() -> void:
	var game: TfGame = _match.game
	_lives.text = str(game.lives)
	_gold.text = str(game.gold)
	_wave.text = "%d / %d" % [game.wave, game.losses.size()]
	if _match is TfEndlessMatch:
		var wave: int = _match.wave_at_hand()
		var pressure: float = TfEndlessMatch.pressure_of(wave)
		_wave.text = str(wave)
		_pressure.text = "%.2f" % pressure
		_pressure.add_theme_color_override("font_color", TfLook.RED if pressure >= 1.0 else TfLook.PAPER)
	_pilot.text = PILOT_ACTIONS[_match.pilot]
	_pilot.theme_type_variation = "" if _match.pilot == TfMatch.Pilot.PERSON else "Primary"
	_speed.text = "%d×" % _match.speed
	_pause.icon = _pause_glyphs[int(_match.is_paused)]
	_news.text = "Paused" if _match.is_paused else PILOT_NEWS[_match.pilot]
	if not _news.text and game.replay.is_empty():
		_news.text = "Choose a tower, then click a stone slot"
	_news.get_parent().visible = _news.text != ""
	tower_card.refresh()
	_shop.refresh()
	wave_card.refresh()


func _figure(row: Node, glyph: String, width: float) -> Label:
	TfWidgets.picture(row, TfLook.glyph(glyph, 24), 24)
	var label: Label = TfWidgets.label(row, "", "Heading")
	label.custom_minimum_size.x = width
	return label


func _control(row: Node, title: String, asked: Signal, tip: String) -> Button:
	var button: Button = TfWidgets.button(row, "", asked.emit)
	button.name = title
	button.tooltip_text = tip
	return button
