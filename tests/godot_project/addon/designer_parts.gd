extends SceneTree
## Prints a picture as the designer reads it, and how often each of four actions is drawn.


func _initialize() -> void:
	var path: String = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))
	var drawn: Array[int] = [0, 0, 0, 0]
	var dice: TfDice = TfDice.new(0)
	for _draw: int in 10000:
		drawn[TfDesigner.sample([0.1, 0.6, 0.3, 0.0], [1, 0, 1, 1], dice)] += 1
	var pixels: PackedByteArray = TfBriefPicture.pixels(Image.load_from_file(path), 12, 8)
	print(JSON.stringify({"pixels": pixels.hex_encode(), "drawn": drawn}))
	quit()
