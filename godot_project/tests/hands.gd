@tool
extends RefCounted
## Mouse and keyboard for tests. Events enter through [Input], as those of the window system do.

const PATIENCE_SECONDS: int = 200

var _tree: SceneTree = Engine.get_main_loop()
var _mouse: Vector2


## The JSON file that the test named as its last argument.
static func request() -> Variant:
	return JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[-1]))


func frames(count: int = 1) -> void:
	for _frame: int in count:
		await _tree.process_frame


func until(condition: Callable) -> void:
	var deadline: int = Time.get_ticks_msec() + PATIENCE_SECONDS * 1000
	while not condition.call():
		if Time.get_ticks_msec() > deadline:
			push_error("the awaited state never came")
			_tree.quit(1)
		await _tree.process_frame


## The first visible control of this name under [param parent], or null.
func find(parent: Node, title: String) -> Control:
	for control: Control in parent.find_children(title, "Control", true, false):
		if control.is_visible_in_tree():
			return control
	return null


## The text of every visible label under [param parent].
func read(parent: Node) -> Array:
	var labels: Array = parent.find_children("*", "Label", true, false)
	return (
		labels
		. filter(func(label: Label) -> bool: return label.is_visible_in_tree())
		. map(func(label: Label) -> String: return label.text)
	)


func key(code: Key, with_control: bool = false) -> void:
	await hold(code, true, with_control)
	await hold(code, false, with_control)


func hold(code: Key, is_pressed: bool, with_control: bool = false) -> void:
	var event: InputEventKey = InputEventKey.new()
	event.keycode = code
	event.physical_keycode = code
	event.pressed = is_pressed
	event.ctrl_pressed = with_control
	await _send(event)


func write(text: String) -> void:
	for letter: String in text:
		var event: InputEventKey = InputEventKey.new()
		event.unicode = letter.unicode_at(0)
		event.pressed = true
		await _send(event)


func move(to: Vector2, held: int = 0) -> void:
	var event: InputEventMouseMotion = InputEventMouseMotion.new()
	event.position = _tree.root.get_final_transform() * to
	event.global_position = event.position
	event.relative = event.position - _mouse
	event.button_mask = held
	_mouse = event.position
	await _send(event)


func drag(
	from: Vector2, to: Vector2, button: MouseButton = MOUSE_BUTTON_LEFT, with_shift: bool = false
) -> void:
	await move(from)
	await _button(button, true, with_shift)
	if from != to:
		await move(to, 1 << button - 1)
	await _button(button, false, with_shift)


func click(at: Vector2, button: MouseButton = MOUSE_BUTTON_LEFT) -> void:
	await drag(at, at, button)


func press(parent: Node, title: String) -> void:
	await frames(2)
	await click(find(parent, title).get_global_rect().get_center())
	await frames()


## Saves the window's picture, if the test asked for pictures.
func photograph(title: String) -> void:
	var folder: String = OS.get_environment("TOWERFORGE_SCREENSHOTS")
	if folder:
		await frames(3)
		RenderingServer.force_draw()
		_tree.root.get_texture().get_image().save_png(folder.path_join(title + ".png"))


func _button(button: MouseButton, is_pressed: bool, with_shift: bool) -> void:
	var event: InputEventMouseButton = InputEventMouseButton.new()
	event.position = _mouse
	event.global_position = _mouse
	event.button_index = button
	event.button_mask = 1 << button - 1 if is_pressed else 0
	event.pressed = is_pressed
	event.shift_pressed = with_shift
	await _send(event)


func _send(event: InputEvent) -> void:
	Input.parse_input_event(event)
	await frames()
