@tool
class_name TfSummary
extends VBoxContainer
## The level's difficulty and its graph, which stay in sight above every tab.

## How faintly the figures of an earlier text are drawn, until the new ones come.
const STALE: float = 0.3

var graph: TfWaveGraph = TfWaveGraph.new()

var _verdict: Label
var _node: TfLevelNode
var _shown: Dictionary = {}
var _before: Dictionary = {}


func _init() -> void:
	name = "Summary"
	_verdict = TfForms.text(self, "")
	_verdict.name = "Verdict"
	add_child(graph)


func show_explanation(node: TfLevelNode) -> void:
	if not is_instance_valid(_node) or node != _node:
		_node = node
		_shown = {}
	if node.explanation and not is_same(node.explanation, _shown):
		_before = _shown
		_shown = node.explanation
	graph.show_waves(_shown.get("waves", []), _shown.get("spikes", []))
	graph.modulate.a = 1.0 if node.explanation else STALE
	# The tabs below must not move under the mouse at each edit.
	var two_lines: float = 2 * _verdict.get_line_height() + _verdict.get_theme_constant("line_spacing")
	_verdict.custom_minimum_size.y = maxf(
		two_lines, _verdict.size.y if _shown and not node.explanation else 0.0
	)
	_verdict.text = _words() if node.explanation else "Playing the level…"


func _words() -> String:
	if _shown["problem"]:
		return _shown["problem"]
	var words: String = "Difficulty %.2f" % _shown["difficulty"]
	if _shown.get("difficulty_error") != null:
		words += " ± %.2f" % _shown["difficulty_error"]
	if "difficulty" in _before:
		words += " (was %.2f)" % _before["difficulty"]
	words += ". Winnable." if _shown["winnable"] else ". Nobody won."
	if _shown.get("unreal"):
		words += " Not a real game: %s." % "; ".join(_shown["unreal"])
	if _shown.get("cheap_wins"):
		words += " It has a cheap win."
	return words + (" Panel 1 played." if _shown["panel"] == TfPanel.VERSION else "")
