@tool
class_name TfBackgroundJob
extends RefCounted
## Work on a thread of its own, which the engine waits for if it quits meanwhile.
##
## It answers by a signal because coroutines that await each other leak if they never finish.

signal finished(result: Dictionary)

## Set when the engine is quitting. Long work should look at it, and return early.
var is_abandoned: bool = false

var _thread: Thread = Thread.new()
var _tree: SceneTree = Engine.get_main_loop()
# A connection does not keep its object alive, and the caller holds only the signal.
var _itself: TfBackgroundJob


## Returns [signal finished], which will carry what [param work] returns. Main thread only.
func start(work: Callable) -> Signal:
	_itself = self
	_tree.process_frame.connect(_poll)
	# A thread that is still in a script when the engine frees its scripts would crash it.
	_tree.root.tree_exiting.connect(_abandon)
	_thread.start(work, Thread.PRIORITY_LOW)
	return finished


func _poll() -> void:
	if not _thread.is_alive():
		_end()


func _abandon() -> void:
	is_abandoned = true
	_end()


func _end() -> void:
	var job: TfBackgroundJob = _itself
	_tree.process_frame.disconnect(_poll)
	_tree.root.tree_exiting.disconnect(_abandon)
	var result: Dictionary = _thread.wait_to_finish()
	_itself = null
	if not is_abandoned:
		job.finished.emit(result)
