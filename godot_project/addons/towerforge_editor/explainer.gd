@tool
class_name TfExplainer
extends Timer
## Keeps the open level explained: once the edits pause, and with one job at a time.

const PAUSE_SECONDS: float = 0.3

var _node: TfLevelNode
var _is_busy: bool = false


func _init() -> void:
	one_shot = true
	wait_time = PAUSE_SECONDS
	timeout.connect(_explain)


## Call this after each edit. [param node] may be null.
func follow(node: TfLevelNode) -> void:
	_node = node
	start()


func _explain() -> void:
	if _is_busy or not is_instance_valid(_node) or _node.level == null or _node.explanation:
		return
	_is_busy = true
	var forge: Towerforge = Towerforge.new(_node.rules)
	var is_full: bool = TfCore.is_built()
	var finished: Signal = (
		forge.explain_async(_node.program) if is_full else forge.playtest_async(_node.program)
	)
	finished.connect(_on_finished.bind(weakref(_node), _node.level, is_full))


func _on_finished(result: Dictionary, asker: WeakRef, level: TfLevel, is_full: bool) -> void:
	_is_busy = false
	var node: TfLevelNode = asker.get_ref()
	# Each change of the program or of the rules makes a new level.
	if node != null and node.level == level:
		node.show_explanation(result if is_full or result["problem"] else _from_playtest(result, level))
	if is_stopped():
		_explain()


## As much of an explanation as panel 1 can give.
func _from_playtest(report: Dictionary, level: TfLevel) -> Dictionary:
	var waves: Array[Dictionary] = []
	for share: float in report["per_wave"]:
		waves.append({"wave": waves.size() + 1, "pressure": null, "lives_lost": share * level.lives})
	var note: String = "Pressure, advice and the marks on the map need the core."
	return report.merged({"waves": waves, "lives": level.lives, "notes": report["notes"] + [note]}, true)
