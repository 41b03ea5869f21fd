@tool
class_name TfWaveGraph
extends Control
## Bars of the lives that the panel loses in each wave.

## Mean lives lost, by wave.
var losses: Array = []:
	set(value):
		losses = value
		queue_redraw()


func _init() -> void:
	name = "Graph"
	custom_minimum_size.y = 130 * EditorInterface.get_editor_scale()
	mouse_filter = MOUSE_FILTER_PASS


func _get_tooltip(at: Vector2) -> String:
	var wave: int = int(at.x / size.x * losses.size())
	return "Wave %d: %.2f lives" % [wave + 1, losses[wave]] if wave < losses.size() else ""


func _draw() -> void:
	if losses.is_empty():
		return
	var font: Font = get_theme_font("font", "Label")
	var font_size: int = get_theme_font_size("font_size", "Label") * 6 / 7
	var ink: Color = get_theme_color("font_color", "Label")
	var line: float = font.get_height(font_size) + 2.0
	var floor_y: float = size.y - line
	var width: float = size.x / losses.size()
	var worst: float = maxf(losses.max(), 1.0)
	var every: int = ceili(font_size * 1.8 / width)
	draw_line(Vector2(0, floor_y), Vector2(size.x, floor_y), Color(ink, 0.4))
	for wave: int in losses.size():
		var height: float = (floor_y - line) * losses[wave] / worst
		var left: float = wave * width
		draw_rect(Rect2(left + width * 0.12, floor_y - height, width * 0.76, height), Color("f0675e"))
		var labels: Dictionary[float, String] = {}
		if wave % every == 0:
			labels[size.y - 3.0] = str(wave + 1)
		if every == 1 and losses[wave] >= 0.05:
			labels[floor_y - height - 4.0] = "%.1f" % losses[wave]
		for y: float in labels:
			var corner: Vector2 = Vector2(left + width * 0.5 - font_size * 2.0, y)
			draw_string(font, corner, labels[y], HORIZONTAL_ALIGNMENT_CENTER, font_size * 4.0, font_size, ink)
