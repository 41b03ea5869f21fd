class_name TfLook
extends RefCounted
## The game's colours, theme and glyphs.

const INK: Color = Color("1b2036")
const SLATE: Color = Color("343c5e")
const PAPER: Color = Color("f6f2e8")
const FAINT: Color = Color("aab3d1")
const GOLD: Color = Color("ffcb3d")
const RED: Color = Color("ff6b63")
const GREEN: Color = Color("7fd85a")
const GLYPHS: Dictionary[String, String] = {
	"heart":
	'<path fill="#ff6b63" d="M12 22C4 16 1 12 1 8a5.8 5.8 0 0 1 11-2a5.8 5.8 0 0 1 11 2c0 4-3 8-11 14z"/>',
	"coin":
	(
		'<circle cx="12" cy="12" r="10.5" fill="#e09a1a"/><circle cx="12" cy="12" r="8" fill="#ffcb3d"/>'
		+ '<path fill="#e09a1a" d="M12 6.5l3.5 5.5l-3.5 5.5l-3.5-5.5z"/>'
	),
	"flag": '<path fill="#aab3d1" d="M3 2h2.5v21H3z"/><path fill="#c58bff" d="M5.5 3H22l-4 5.5l4 5.5H5.5z"/>',
	"pause": '<path fill="#fff" d="M5 4h5v16H5zM14 4h5v16h-5z"/>',
	"play": '<path fill="#fff" d="M6 3l15 9l-15 9z"/>',
	"menu": '<path fill="#fff" d="M3 4h18v3H3zM3 10.5h18v3H3zM3 17h18v3H3z"/>',
	"star":
	'<path fill="#fff" d="M12 1l3.4 7.1l7.6 1l-5.6 5.4l1.4 7.7L12 18.5l-6.8 3.7l1.4-7.7L1 9.1l7.6-1z"/>',
	"lock":
	(
		'<path fill="none" stroke="#fff" stroke-width="3" d="M7 11V7a5 5 0 0 1 10 0v4"/>'
		+ '<rect x="3" y="10" width="18" height="13" rx="2" fill="#fff"/>'
	),
	"gauge":
	(
		'<path fill="none" stroke="#aab3d1" stroke-width="3.5" d="M3 19a10 10 0 0 1 12-13.5"/>'
		+ '<path fill="none" stroke="#ff6b63" stroke-width="3.5" d="M15 5.5a10 10 0 0 1 6 13.5"/>'
		+ '<path fill="#f6f2e8" d="M17.5 9l-3.5 9a2.6 2.6 0 1 1-3.5-3.5z"/>'
	),
	"knob": '<circle cx="12" cy="12" r="11" fill="#f6f2e8"/>',
}


static func theme() -> Theme:
	var made: Theme = Theme.new()
	made.default_font_size = 17
	made.set_color("font_color", "Label", PAPER)
	_heading(made, "Title", 40, GOLD)
	_heading(made, "Heading", 22, PAPER)
	made.set_type_variation("Note", "Label")
	made.set_font_size("font_size", "Note", 14)
	made.set_color("font_color", "Note", FAINT)
	made.set_stylebox("panel", "PanelContainer", box(Color(INK, 0.94), 14, Vector2(16, 10)))
	made.set_stylebox("panel", "TooltipPanel", box(INK, 8, Vector2(10, 6)))
	made.set_stylebox("panel", "PopupMenu", box(INK, 0, Vector2(8, 8)))
	made.set_stylebox("hover", "PopupMenu", box(SLATE, 6))
	made.set_stylebox("panel", "AcceptDialog", box(INK, 0, Vector2(12, 12)))
	for type: String in ["HBoxContainer", "VBoxContainer"]:
		made.set_constant("separation", type, 8)
	_buttons(made, "Button", SLATE, PAPER)
	made.set_type_variation("Primary", "Button")
	_buttons(made, "Primary", GOLD, INK)
	made.set_font("font", "Primary", _bold())
	made.set_stylebox("slider", "HSlider", box(SLATE, 4, Vector2(0, 4)))
	for state: String in ["", "_highlight"]:
		made.set_stylebox("grabber_area" + state, "HSlider", box(GOLD, 4, Vector2(0, 4)))
		made.set_icon("grabber" + state, "HSlider", glyph("knob", 20))
	return made


static func box(colour: Color, radius: int, margin: Vector2 = Vector2(14, 8)) -> StyleBoxFlat:
	var style: StyleBoxFlat = StyleBoxFlat.new()
	style.bg_color = colour
	style.set_corner_radius_all(radius)
	style.content_margin_left = margin.x
	style.content_margin_right = margin.x
	style.content_margin_top = margin.y
	style.content_margin_bottom = margin.y
	return style


## One of [constant GLYPHS], drawn finely enough for a window of twice the usual size.
static func glyph(title: String, size: int) -> Texture2D:
	var image: Image = Image.new()
	var svg: String = '<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24">%s</svg>'
	image.load_svg_from_string(svg % GLYPHS[title], size / 12.0)
	var texture: ImageTexture = ImageTexture.create_from_image(image)
	texture.set_size_override(Vector2i(size, size))
	return texture


static func difficulty_word(difficulty: float) -> String:
	return ["Gentle", "Fair", "Hard", "Brutal"][clampi(int((difficulty - 0.05) / 0.2), 0, 3)]


static func _bold() -> Font:
	var font: FontVariation = FontVariation.new()
	font.variation_embolden = 0.5
	return font


static func _heading(made: Theme, type: String, size: int, colour: Color) -> void:
	made.set_type_variation(type, "Label")
	made.set_font("font", type, _bold())
	made.set_font_size("font_size", type, size)
	made.set_color("font_color", type, colour)


static func _buttons(made: Theme, type: String, fill: Color, text: Color) -> void:
	var chosen: StyleBoxFlat = box(fill.lightened(0.1), 10)
	chosen.set_border_width_all(2)
	chosen.border_color = GOLD
	var focus: StyleBoxFlat = box(Color.TRANSPARENT, 10)
	focus.set_border_width_all(2)
	focus.border_color = PAPER
	made.set_stylebox("normal", type, box(fill, 10))
	made.set_stylebox("hover", type, box(fill.lightened(0.18), 10))
	made.set_stylebox("pressed", type, chosen)
	made.set_stylebox("hover_pressed", type, chosen)
	made.set_stylebox("disabled", type, box(Color(SLATE, 0.45), 10))
	made.set_stylebox("focus", type, focus)
	for state: String in ["", "_hover", "_pressed", "_hover_pressed", "_focus"]:
		made.set_color("font%s_color" % state, type, text)
	made.set_color("font_disabled_color", type, Color(FAINT, 0.6))
