@tool
class_name TfPlaytestPage
extends VBoxContainer
## Runs the panel on the open level, and shows what it found.

var _node: TfLevelNode
var _run: Button
var _verdict: Label
var _findings: VBoxContainer = VBoxContainer.new()
var _graph: TfWaveGraph = TfWaveGraph.new()
var _details: HBoxContainer


func _init() -> void:
	name = "Playtest"
	_run = TfForms.button(self, "Run the panel", _start, "Timer")
	_verdict = TfForms.text(self, "")
	_verdict.name = "Verdict"
	add_child(_findings)
	TfForms.text(_findings, "Lives lost in a game, by wave").modulate.a = 0.7
	_findings.add_child(_graph)
	_details = TfForms.row(_findings)
	var key: String = "Blue road is reached by over 60% of its enemies, yellow by over 20%, and red by fewer."
	TfForms.text(_findings, key).modulate.a = 0.7


func show_level(node: TfLevelNode) -> void:
	_node = node
	var survey: TfLeakSurvey = node.survey
	_findings.visible = survey != null
	if survey == null:
		_verdict.text = "Playing…" if _run.disabled else "The panel has not played the level as it is now."
		return
	var report: Dictionary = survey.report
	_verdict.text = (
		"Difficulty %.2f. %s. %s."
		% [
			report["difficulty"],
			"Winnable" if report["winnable"] else "Nobody won",
			"A real game" if report["real_game"] else "Not a real game: " + "; ".join(report["unreal"]),
		]
	)
	_graph.losses = report["per_wave"].map(func(share: float) -> float: return share * node.level.lives)
	var by_road: Dictionary = {}
	for road: int in survey.lost_by_road.size():
		by_road[str(road + 1)] = survey.lost_by_road[road]
	for column: Node in _details.get_children():
		column.free()
	_add_column("Player", report["by_player"], node.level.lives)
	_add_column("Road", by_road, survey.lives_a_game(1))
	_add_column("Enemy", survey.lost_by_kind, survey.lives_a_game(1))


func _add_column(title: String, figures: Dictionary, factor: float) -> void:
	var table: GridContainer = TfForms.grid(_details, 2)
	table.size_flags_horizontal = SIZE_EXPAND_FILL
	table.add_theme_constant_override("h_separation", 0)
	table.add_theme_constant_override("v_separation", 0)
	TfForms.text(table, title, false).modulate.a = 0.7
	TfForms.text(table, "", false)
	for key: String in figures:
		TfForms.text(table, key, false)
		var figure: Label = TfForms.text(table, "%.1f" % (figures[key] * factor), false)
		figure.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT


func _start() -> void:
	var node: TfLevelNode = _node
	var level: TfLevel = node.level
	_run.disabled = true
	_verdict.text = "Playing…"
	var board: TfBoard = TfBoard.new(level, node.rules)
	var play: Callable = func() -> Dictionary: return {"survey": TfLeakSurvey.new(board)}
	var survey: TfLeakSurvey = (await TfBackgroundJob.new().start(play))["survey"]
	_run.disabled = false
	if is_instance_valid(node) and node.level == level:
		node.show_survey(survey)
	elif is_instance_valid(_node) and _node.level != null:
		show_level(_node)
