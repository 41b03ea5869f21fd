extends SceneTree
## A benchmark of the shipped policies, which prints one JSON object. Times are in milliseconds.
##
## A decision is all that a caller waits for: the observation, the model and the choice.

const DECISIONS: int = 1000
const PASSES: int = 8
const SIZES: Array[Array] = [[10, 10], [20, 20]]
const LEVELS: int = 20
const FRAMES_PER_SECOND: int = 60

var _rules: TfRules = TfRules.new()
var _frames: Array[float] = []
var _frame_started: int = 0


func _initialize() -> void:
	var started: int = Time.get_ticks_usec()
	var policy: TfPolicyFile = TfDesigner.open_policy(TfPolicyFile.DESIGNER, _rules)
	var results: Dictionary = {"opening the designer": _since(started)}
	var defender: TfDefender = TfDefender.new(_rules)
	if policy.problem or defender.problem:
		printerr(policy.problem if policy.problem else defender.problem)
		quit(1)
		return
	for size: Array in SIZES:
		results["designer's decision, %dx%d" % size] = _repeated(_designer_times.bind(policy, size))
	results["defender's decision"] = _repeated(_defender_times.bind(defender))
	Engine.max_fps = FRAMES_PER_SECOND
	process_frame.connect(_note_frame)
	await create_timer(0.5).timeout
	_frames.clear()
	await create_timer(5.0).timeout
	results["frame while idle"] = _summary(_frames)
	_frames.clear()
	results.merge(await _generation_times())
	results["frame while designing"] = _summary(_frames)
	print(JSON.stringify(results, "  ", false))
	quit()


## Every pass makes the same decisions. Each one's quickest time leaves out what other programs took.
func _repeated(measure: Callable) -> Dictionary:
	var all: Array[float] = measure.call()
	var quickest: Array[float] = all.duplicate()
	for _pass: int in PASSES - 1:
		var times: Array[float] = measure.call()
		all.append_array(times)
		for index: int in times.size():
			quickest[index] = minf(quickest[index], times[index])
	return {"as timed": _summary(all), "quickest of the passes": _summary(quickest)}


func _designer_times(policy: TfPolicyFile, size: Array) -> Array[float]:
	var times: Array[float] = []
	var dice: TfDice = TfDice.new(0)
	while times.size() < DECISIONS:
		var designer: TfDesigner = TfDesigner.new(policy, {"size": size, "difficulty": 0.45}, _rules)
		var started: int = Time.get_ticks_usec()
		while not designer.is_finished() and designer.step(dice):
			times.append(_since(started))
			started = Time.get_ticks_usec()
	return times


## On practice levels. A wave that starts because nothing else is legal is no decision.
func _defender_times(defender: TfDefender) -> Array[float]:
	var times: Array[float] = []
	var dice: TfDice = TfDice.new(0)
	while times.size() < DECISIONS:
		var level: TfLevel = TfLevelFile.parse(TfDrill.new(_rules, dice).text(), _rules).level
		var defence: TfDefence = TfDefence.new(TfDefenderObserver.new(TfBoard.new(level, _rules)))
		defender.study(defence.game.board)
		while not defence.game.is_over():
			var started: int = Time.get_ticks_usec()
			var move: Array = defender.decide(defence.game)
			times.append(_since(started))
			defence.step(defence.observer.action_of(move))
	return times


func _generation_times() -> Dictionary:
	var forge: Towerforge = Towerforge.new()
	var times: Array[float] = []
	var on_brief: int = 0
	for index: int in LEVELS:
		var started: int = Time.get_ticks_usec()
		var brief: Dictionary = {"difficulty": lerpf(0.1, 0.8, index / (LEVELS - 1.0)), "seed": index}
		on_brief += int((await forge.generate_async(brief))["on_brief"])
		times.append(_since(started))
	return {"generate_async, 10x10": _summary(times).merged({"on brief": on_brief})}


func _note_frame() -> void:
	_frames.append(_since(_frame_started))
	_frame_started = Time.get_ticks_usec()


func _since(started: int) -> float:
	return (Time.get_ticks_usec() - started) / 1000.0


func _summary(times: Array[float]) -> Dictionary:
	times.sort()
	var count: int = times.size()
	return {"count": count, "median": times[count / 2], "p99": times[count * 99 / 100], "longest": times[-1]}
