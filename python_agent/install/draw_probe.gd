extends SceneTree
## Draws one colour, reads it back and prints `drawn by RENDERER`. It needs no project, so that a broken
## script in the game is not mistaken for a broken driver.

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
		print("drawn by ", RenderingServer.get_video_adapter_name())
	RenderingServer.free_rid(item)
	return true
