@tool
class_name TfWaveGraph
extends Control
## By wave: a line of its pressure on the left axis, and bars of the lives that it takes on the right.

## Counted from 0.
signal wave_chosen(wave: int)

const PRESSURE: Color = Color("4da3ff")
const LOSSES: Color = Color("f0675e")
const SPIKE: Color = Color("e8a800")
const DIVISIONS: int = 2

## As in an explanation.
var waves: Array = []
## The numbers of the waves that are spikes.
var spikes: Array = []

var _plot: Rect2
var _font: Font
var _font_size: int


func _init() -> void:
	name = "Graph"
	custom_minimum_size.y = 132 * EditorInterface.get_editor_scale()


func show_waves(of_waves: Array, of_spikes: Array) -> void:
	waves = of_waves
	spikes = of_spikes.map(func(spike: Dictionary) -> int: return spike["wave"])
	queue_redraw()


func _gui_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed and event.button_index == MOUSE_BUTTON_LEFT:
		if _wave_at(event.position) >= 0:
			wave_chosen.emit(_wave_at(event.position))


func _get_tooltip(at: Vector2) -> String:
	if _wave_at(at) < 0 or modulate.a < 1:
		return ""
	var wave: Dictionary = waves[_wave_at(at)]
	var lines: PackedStringArray = [
		"Wave %d%s" % [wave["wave"], ", a spike" if wave["wave"] in spikes else ""]
	]
	if wave["pressure"] != null:
		lines.append("Pressure %.2f" % wave["pressure"])
	if wave["lives_lost"] != null:
		lines.append("%.1f lives lost" % wave["lives_lost"])
	if "players_alive" in wave:
		lines.append("%d%% of games get here" % roundi(100 * wave["players_alive"]))
	for enemy: String in wave.get("leaked", {}):
		lines.append("%.1f %s leak" % [wave["leaked"][enemy], enemy])
	return "\n".join(lines)


func _notification(what: int) -> void:
	if what == NOTIFICATION_THEME_CHANGED or what == NOTIFICATION_RESIZED:
		_font = get_theme_font("font", "Label")
		_font_size = get_theme_font_size("font_size", "Label") * 6 / 7
		_plot = Rect2(Vector2.ZERO, size).grow_individual(
			-_font_size * 2.8, -_font_size * 2.0, -_font_size * 2.4, -_font_size * 1.5
		)


func _draw() -> void:
	if waves.is_empty():
		return
	var ink: Color = get_theme_color("font_color", "Label")
	for division: int in DIVISIONS + 1:
		var y: float = _y(float(division) / DIVISIONS)
		draw_line(
			Vector2(_plot.position.x, y), Vector2(_plot.end.x, y), Color(ink, 0.15 if division else 0.5)
		)
	_draw_waves(ink)
	_draw_losses()
	if waves[0]["pressure"] != null:
		_draw_pressures()


func _draw_waves(ink: Color) -> void:
	var every: int = ceili(_font_size * 1.6 / _width())
	var base: float = size.y - _font_size * 0.3
	_write("wave", Vector2(0, base), 0.0, Color(ink, 0.7))
	for wave: int in waves.size():
		if wave + 1 in spikes:
			var band: Rect2 = Rect2(_x(wave) - _width() * 0.5, _plot.position.y, _width(), _plot.size.y)
			draw_rect(band, Color(SPIKE, 0.22))
		if (wave + 1) % every == 0:
			_write(str(wave + 1), Vector2(_x(wave), base), 0.5, SPIKE if wave + 1 in spikes else ink)
	if spikes:
		var key: Vector2 = Vector2(_plot.get_center().x - _font_size, _font_size)
		draw_circle(key - Vector2(0.7, 0.35) * _font_size, _font_size / 3.0, SPIKE, true, -1.0, true)
		_write("spike", key, 0.0, SPIKE)


func _draw_losses() -> void:
	var top: float = _draw_axis("lives_lost", "lives lost", LOSSES, 1.0)
	for wave: int in waves.size():
		if waves[wave]["lives_lost"] != null:
			var y: float = _y(waves[wave]["lives_lost"] / top)
			draw_rect(Rect2(_x(wave) - _width() * 0.3, y, _width() * 0.6, _plot.end.y - y), LOSSES)


func _draw_pressures() -> void:
	var top: float = _draw_axis("pressure", "pressure", PRESSURE, 0.0)
	var points: PackedVector2Array = []
	for wave: int in waves.size():
		if waves[wave]["pressure"] != null:
			points.append(Vector2(_x(wave), _y(waves[wave]["pressure"] / top)))
	if points.size() > 1:
		draw_polyline(points, PRESSURE, _font_size / 8.0, true)
	for wave: int in points.size():
		var is_spike: bool = wave + 1 in spikes
		var radius: float = _font_size / 3.0 if is_spike else minf(_font_size / 5.0, _width() / 3.0)
		draw_circle(points[wave], radius, SPIKE if is_spike else PRESSURE, true, -1.0, true)


## On the left if [param side] is 0, and on the right if it is 1. Returns the value at its top.
func _draw_axis(key: String, title: String, colour: Color, side: float) -> float:
	var most: float = 1.0
	for wave: Dictionary in waves:
		most = maxf(most, wave[key] if wave[key] != null else 0.0)
	var step: float = _round_up(most / DIVISIONS)
	var x: float = lerpf(_plot.position.x, _plot.end.x, side)
	draw_line(Vector2(x, _plot.position.y), Vector2(x, _plot.end.y), Color(colour, 0.6))
	_write(title, Vector2(size.x * side, _font_size), side, colour)
	for division: int in DIVISIONS + 1:
		var at: Vector2 = Vector2(x, _y(float(division) / DIVISIONS))
		var offset: Vector2 = Vector2(side - 0.5, 0.35) * _font_size
		_write(String.num(step * division, 2).trim_suffix(".0"), at + offset, 1.0 - side, colour)
	return step * DIVISIONS


## To a figure that reads well on an axis.
func _round_up(value: float) -> float:
	var decade: float = 10.0 ** floorf(log(value) / log(10.0))
	for factor: float in [1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 7.5]:
		if factor * decade >= value:
			return factor * decade
	return 10.0 * decade


## [param anchor] is the share of the text that lies to the left of [param at].
func _write(text: String, at: Vector2, anchor: float, colour: Color) -> void:
	var width: float = _font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, _font_size).x
	draw_string(
		_font, at - Vector2(width * anchor, 0), text, HORIZONTAL_ALIGNMENT_LEFT, -1, _font_size, colour
	)


func _wave_at(point: Vector2) -> int:
	var wave: int = floori((point.x - _plot.position.x) / _plot.size.x * waves.size())
	return wave if wave >= 0 and wave < waves.size() else -1


func _width() -> float:
	return _plot.size.x / waves.size()


func _x(wave: int) -> float:
	return _plot.position.x + (wave + 0.5) * _width()


func _y(share: float) -> float:
	return _plot.end.y - share * _plot.size.y
