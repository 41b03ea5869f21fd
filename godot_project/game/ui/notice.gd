class_name TfNotice
extends PanelContainer
## A message that stays long enough to be read. Clicks pass through it.

const WIDEST: float = 520.0

var label: Label

var _is_warning: bool = false
var _timer: Timer = Timer.new()


func _init() -> void:
	name = "Notice"
	visible = false
	mouse_filter = MOUSE_FILTER_IGNORE
	var style: StyleBoxFlat = TfLook.box(TfLook.INK, 12, Vector2(18, 12))
	style.set_border_width_all(2)
	style.border_color = TfLook.GOLD
	add_theme_stylebox_override("panel", style)
	label = TfWidgets.paragraph(self, "", WIDEST)
	label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	_timer.one_shot = true
	_timer.timeout.connect(hide)
	add_child(_timer)


func say(text: String) -> void:
	_is_warning = false
	label.text = text
	label.custom_minimum_size.x = minf(WIDEST, text.length() * 11.0)
	show()
	_timer.start(1.5 + text.length() / 12.0)


## Says something that must be read, and so outlasts [method dismiss].
func warn(text: String) -> void:
	say(label.text + "\n" + text if visible and _is_warning and text not in label.text else text)
	_is_warning = true


func dismiss() -> void:
	visible = visible and _is_warning
