@tool
class_name Towerforge
extends RefCounted
## Levels to order, and the measure of any level.
##
## [codeblock]
## var forge := Towerforge.new()
## var made: Dictionary = await forge.generate_async({"difficulty": 0.4})
## if not made["problem"]:
##     print(made["program"], made["playtest"]["difficulty"])
## [/codeblock]
## Every result has [code]problem[/code]: a sentence for the screen, or nothing.

## Which panel measures levels. Without the core it is panel 1, and each playtest's notes say so.
var panel: int = TfPlaytest.NEWEST_PANEL

var _rules: TfRules
var _policy_path: String
var _policy: TfPolicyFile
var _dresser: TfPolicyFile
# A model serves one thread at a time.
var _policy_lock: Mutex = Mutex.new()


## [param policy] is a designer that was trained for [param rules]. It is opened at first use.
func _init(rules: TfRules = TfRules.new(), policy: String = TfPolicyFile.DESIGNER) -> void:
	_rules = rules
	_policy_path = policy


## The panel's report on [param level], which is a program's text or a [TfLevel].
func playtest(level: Variant) -> Dictionary:
	var problem: String = _rules_problem()
	var built: Variant = level
	if not problem and level is String:
		var file: TfLevelFile = TfLevelFile.parse(level, _rules)
		problem = file.problem
		built = file.level
	if not problem:
		problem = _level_problem(built)
	if problem:
		return {"problem": problem}
	return _new_playtest().report(TfBoard.new(built, _rules)).merged({"problem": ""})


## A level for [param brief], whose keys are all optional: [code]size[/code], [code]difficulty[/code],
## [code]road_length[/code], [code]theme[/code], [code]roads[/code], [code]resources[/code],
## [code]picture[/code] (an [Image]), [code]seed[/code] and [code]tries[/code].
##
## The result has the [code]program[/code], its [code]level[/code] and [code]playtest[/code], and the
## [code]seed[/code] that repeats it. If no try is winnable, a real game and as asked, it is the
## nearest: [code]on_brief[/code] is false and [code]note[/code] says why.
func generate(brief: Dictionary = {}) -> Dictionary:
	return _generate(TfBriefCheck.new(brief, _rules), null)


## [method playtest] on another thread. Await the signal for the result, or connect to it.
func playtest_async(level: Variant) -> Signal:
	var own: Variant = _copy_of(level) if level is TfLevel else level
	return TfBackgroundJob.new().start(func() -> Dictionary: return playtest(own))


## [method generate] on another thread. Await the signal for the result, or connect to it.
func generate_async(brief: Dictionary = {}) -> Signal:
	var check: TfBriefCheck = TfBriefCheck.new(brief, _rules)
	var job: TfBackgroundJob = TfBackgroundJob.new()
	return job.start(func() -> Dictionary: return _generate(check, job))


func _generate(check: TfBriefCheck, job: TfBackgroundJob) -> Dictionary:
	if _rules_problem() or check.problem:
		return _failure(_rules_problem() if _rules_problem() else check.problem)
	var brief: Dictionary = check.brief
	var picture: PackedByteArray = []
	if "picture" in brief:
		picture = TfBriefPicture.pixels(brief["picture"], brief["size"][0], brief["size"][1])
		if picture.is_empty():
			return _failure("The brief's picture is compressed for the GPU. Import it as an Image.")
	_policy_lock.lock()
	if _policy == null or _policy.problem:
		_policy = TfDesigner.open_policy(_policy_path, _rules)
	var result: Dictionary = _failure(_policy.problem) if _policy.problem else _search(brief, picture, job)
	_policy_lock.unlock()
	return result


func _search(brief: Dictionary, picture: PackedByteArray, job: TfBackgroundJob) -> Dictionary:
	var best: TfAttempt = null
	var tries: int = 0
	while tries < brief["tries"] and (best == null or not best.shortfalls.is_empty()):
		var dice: TfDice = TfDice.new(brief["seed"], tries)
		var problem: String = _dress(brief, picture, dice)
		if problem:
			return _failure(problem)
		var designer: TfDesigner = TfDesigner.new(_policy, brief, _rules, picture)
		while not designer.is_finished():
			if job != null and job.is_abandoned:
				return _failure("The game is quitting.")
			if not designer.step(dice):
				return _failure(_policy.problem)
		var attempt: TfAttempt = TfAttempt.new(
			designer.builder, _new_playtest(), int(_policy.metadata.get("panel", "1"))
		)
		best = attempt if best == null or attempt.distance < best.distance else best
		tries += 1
	var note: String = "No try of %d met the brief. This is the nearest: %s."
	return {
		"problem": "",
		"program": best.program,
		"level": best.level,
		"playtest": best.playtest.merged({"problem": ""}),
		"on_brief": best.shortfalls.is_empty(),
		"note": "" if best.shortfalls.is_empty() else note % [tries, "; ".join(best.shortfalls)],
		"seed": brief["seed"],
		"tries": tries,
	}


## Gives [param brief] skins, if its theme has any. Returns what went wrong, or nothing.
func _dress(brief: Dictionary, picture: PackedByteArray, dice: TfDice) -> String:
	if brief.get("theme", "") not in TfPacks.own() or TfPacks.named(brief["theme"]).skins.is_empty():
		return ""
	if _dresser == null or _dresser.problem:
		var beside: String = _policy_path.get_base_dir().path_join(TfPolicyFile.DRESSER.get_file())
		_dresser = TfDresser.open_policy(beside if FileAccess.file_exists(beside) else TfPolicyFile.DRESSER)
	brief["skins"] = TfDresser.outfit(_dresser, brief, picture, dice)
	return _dresser.problem


func _new_playtest() -> TfPlaytest:
	var made: TfPlaytest = TfPlaytest.new()
	made.panel = panel
	return made


func _failure(problem: String) -> Dictionary:
	return {"problem": problem, "program": "", "level": null, "playtest": {}, "on_brief": false, "note": ""}


func _rules_problem() -> String:
	if _rules.problems:
		return "The rules are not valid: %s." % "; ".join(_rules.problems)
	return "" if _rules.towers else "The panel cannot play: %s." % TfPlaytest.NO_TOWERS


func _level_problem(level: Variant) -> String:
	if level is not TfLevel:
		return "A playtest needs a level program's text or a TfLevel."
	if level.roads.is_empty() or level.waves.is_empty() or level.lives < 1:
		return "A playtest needs a level with a road, a wave and a life."
	for wave: Array in level.waves:
		for group: Dictionary in wave:
			if group["enemy"] not in _rules.enemy_names:
				return "The level has the enemy '%s', and these rules do not." % group["enemy"]
	return ""


## The caller may go on changing its level while the panel plays this one.
func _copy_of(level: TfLevel) -> TfLevel:
	var copy: TfLevel = TfLevel.new(level.width, level.height)
	for property: Dictionary in level.get_property_list():
		if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE:
			var value: Variant = level.get(property["name"])
			if value is Array or value is Dictionary:
				value = value.duplicate(true)
			elif value is PackedByteArray or value is PackedInt32Array:
				value = value.duplicate()
			copy.set(property["name"], value)
	return copy
