@tool
class_name TfBackgroundJob
extends RefCounted
## Work on a thread of its own, which the engine waits for if it quits meanwhile.

## Set when the engine is quitting. Long work should look at it, and return early.
var is_abandoned: bool = false

var _thread: Thread = Thread.new()


## What [param work] returns. Await this on the main thread.
func result_of(work: Callable) -> Dictionary:
	var tree: SceneTree = Engine.get_main_loop()
	# A thread that is still in a script when the engine frees its scripts would crash it.
	tree.root.tree_exiting.connect(_abandon)
	_thread.start(work, Thread.PRIORITY_LOW)
	while _thread.is_alive():
		await tree.process_frame
	tree.root.tree_exiting.disconnect(_abandon)
	return _thread.wait_to_finish()


func _abandon() -> void:
	is_abandoned = true
	_thread.wait_to_finish()
