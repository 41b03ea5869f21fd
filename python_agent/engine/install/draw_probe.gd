extends SceneTree
## Draws one colour, reads it back and writes the renderer's name to the file in TOWERFORGE_ANSWER.
## It needs no project, so that a broken script in the game is not mistaken for a broken driver.

const SIZE: Vector2i = Vector2i(8, 8)


func _process(_delta: float) -> bool:
	var viewport: SubViewport = SubViewport.new()
	viewport.size = SIZE
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(viewport)
	var item: RID = RenderingServer.canvas_item_create()
	RenderingServer.canvas_item_set_parent(item, viewport.find_world_2d().canvas)
	RenderingServer.canvas_item_add_rect(item, Rect2(Vector2.ZERO, SIZE), Color.MAGENTA)
	RenderingServer.force_draw(false)
	var image: Image = viewport.get_texture().get_image()
	if image != null and image.get_pixel(4, 4).is_equal_approx(Color.MAGENTA):
		var answer: FileAccess = FileAccess.open(OS.get_environment("TOWERFORGE_ANSWER"), FileAccess.WRITE)
		answer.store_string(RenderingServer.get_video_adapter_name())
		answer.close()
	# On Wayland, Godot sometimes waits for its event thread for ever as it quits.
	OS.kill(OS.get_process_id())
	return true
