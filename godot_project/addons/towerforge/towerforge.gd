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
## Under panel 1 the shipped designer gives way to the one of version 1.
var panel: int = TfPlaytest.NEWEST_PANEL
## If set, your own game plays in the place of the panel: see [TfOwnPlaytest].
var playtester: Callable

var _rules: TfRules
var _policy_path: String
var _policy: TfPolicyFile
var _author: TfAuthor
var _dresser: TfPolicyFile
# A model serves one thread at a time.
var _policy_lock: Mutex = Mutex.new()


## [param policy] is a designer's file. It is opened at first use.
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
	var report: Dictionary = _new_playtest().report(TfBoard.new(built, _rules))
	return report.merged({"problem": "" if report else "The playtester did not answer."})


## A level for [param brief], whose keys are all optional: see [constant TfBriefCheck.KEYS].
##
## The result has the [code]program[/code], its [code]level[/code] and [code]playtest[/code], and the
## [code]seed[/code] that repeats it. If no try is usable, it is the nearest: [code]on_brief[/code]
## is false and [code]note[/code] says why.
func generate(brief: Dictionary = {}) -> Dictionary:
	return _generate(TfBriefCheck.new(brief, _rules), null)


## The [code]levels[/code] of a campaign, each as [method generate] returns it. See [TfCampaignPlan].
func campaign(description: Dictionary = {}) -> Dictionary:
	return _campaign(TfCampaignPlan.new(description, _rules), null)


## [method campaign] on another thread. Await the signal for the result, or connect to it.
func campaign_async(description: Dictionary = {}) -> Signal:
	var plan: TfCampaignPlan = TfCampaignPlan.new(description, _rules)
	var job: TfBackgroundJob = TfBackgroundJob.new()
	return job.start(func() -> Dictionary: return _campaign(plan, job))


## [method playtest] on another thread. Await the signal for the result, or connect to it.
func playtest_async(level: Variant) -> Signal:
	var own: Variant = level.copy() if level is TfLevel else level
	return TfBackgroundJob.new().start(func() -> Dictionary: return playtest(own))


## [method generate] on another thread. Await the signal for the result, or connect to it.
func generate_async(brief: Dictionary = {}) -> Signal:
	var check: TfBriefCheck = TfBriefCheck.new(brief, _rules)
	var job: TfBackgroundJob = TfBackgroundJob.new()
	return job.start(func() -> Dictionary: return _generate(check, job))


## Why the level in [param program] is as hard as it is: its [code]waves[/code], [code]spikes[/code],
## [code]towers[/code], [code]slots[/code], [code]deaths[/code], [code]leaks[/code] and
## [code]cheap_wins[/code], and [code]advice[/code] that was played.
func explain(program: String, of_seed: int = 0) -> Dictionary:
	var file: TfLevelFile = _to_analyse(program)
	return (
		{"problem": file.problem}
		if file.problem
		else TfExplanation.new(program, file.level, _rules, of_seed).run()
	)


## The lines and enemies over [param programs]. With [param against], what those rules do to each level.
func balance(programs: Array, against: TfRules = null, of_seed: int = 0) -> Dictionary:
	if programs.is_empty() or (against and (against.problems or against.towers.is_empty())):
		return {"problem": "A balance needs a level, and rules that are valid and have towers."}
	var rows: Array = []
	for program: Variant in programs:
		var problem: String = _to_analyse(str(program)).problem
		if problem:
			return {"problem": "Level %d: %s" % [rows.size() + 1, problem]}
		rows.append(TfBalance.of_level(program, _rules, against, of_seed))
	return TfBalance.of_set(rows, _rules, against)


## The [code]program[/code] with as few lines changed as bring it to [param difficulty], and its confirmed
## [code]playtest[/code]. [param more] may have a [code]seed[/code], the [code]pacing[/code], and the
## [code]playtest[/code] that the level carries, whose pacing is then kept.
func retune(program: String, difficulty: float, more: Dictionary = {}) -> Dictionary:
	var file: TfLevelFile = _to_analyse(program)
	var check: TfBriefCheck = TfBriefCheck.new(
		{"difficulty": difficulty, "pacing": more.get("pacing", "rising")}, _rules
	)
	if file.problem or check.problem:
		return {"problem": file.problem if file.problem else check.problem}
	return TfRetuning.new(program, file.level, _rules, more.merged({"difficulty": difficulty}, true)).run()


## [method explain] on another thread. Await the signal for the result, or connect to it.
func explain_async(program: String, of_seed: int = 0) -> Signal:
	return TfBackgroundJob.new().start(func() -> Dictionary: return explain(program, of_seed))


## [method balance] on another thread.
func balance_async(programs: Array, against: TfRules = null, of_seed: int = 0) -> Signal:
	var own: Array = programs.duplicate()
	return TfBackgroundJob.new().start(func() -> Dictionary: return balance(own, against, of_seed))


## [method retune] on another thread.
func retune_async(program: String, difficulty: float, more: Dictionary = {}) -> Signal:
	var own: Dictionary = more.duplicate(true)
	return TfBackgroundJob.new().start(func() -> Dictionary: return retune(program, difficulty, own))


func _to_analyse(program: String) -> TfLevelFile:
	var file: TfLevelFile = TfLevelFile.new()
	if _rules_problem():
		file.problem = _rules_problem()
	elif not TfCore.is_built():
		file.problem = "This needs panel 2, and %s." % TfCore.MISSING
	elif playtester or panel != TfPlaytest.NEWEST_PANEL:
		file.problem = "This needs panel 2, and takes no other playtester."
	return file if file.problem else TfLevelFile.parse(program, _rules)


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
	_open_policy()
	var result: Dictionary
	if _policy.problem:
		result = _failure(_policy.problem)
	elif _author != null:
		result = _design(brief, picture, job)
	elif playtester:
		result = _failure("A designer of version 1 takes no playtester.")
	elif check.keys_of_version_2():
		result = _failure("A designer of version 1 takes no %s." % check.keys_of_version_2()[0])
	else:
		result = _search(brief, picture, job)
	_policy_lock.unlock()
	return result


func _campaign(plan: TfCampaignPlan, job: TfBackgroundJob) -> Dictionary:
	var result: Dictionary = {"problem": plan.problem, "levels": []}
	for brief: Dictionary in plan.briefs:
		var others: Array = result["levels"].map(func(one: Dictionary) -> TfLevel: return one["level"])
		var made: Dictionary = _generate(TfBriefCheck.new(brief.merged({"unlike": others}), _rules), job)
		if made["problem"]:
			return result.merged({"problem": made["problem"]}, true)
		result["levels"].append(made.merged({"brief": brief}))
	return result


func _open_policy() -> void:
	var is_classic: bool = (
		_policy_path == TfPolicyFile.DESIGNER and TfPlaytest.available(panel) == TfPanel.VERSION
	)
	var path: String = TfPolicyFile.CLASSIC_DESIGNER if is_classic else _policy_path
	if _policy != null and not _policy.problem and _policy.file_name == path.get_file():
		return
	_policy = TfDesigner.open_either(path, _rules)
	_author = null
	if not _policy.problem and _policy.metadata["inputs_version"] == str(TfMapBuilder.VERSION):
		_author = TfPolicyAuthor.of(_policy)
		_policy.problem = (
			_author.problem if TfCore.is_built() else "This designer cannot work: %s." % TfCore.MISSING
		)


func _design(brief: Dictionary, picture: PackedByteArray, job: TfBackgroundJob) -> Dictionary:
	var problem: String = _dress(brief, picture, TfDice.new(brief["seed"]))
	if problem:
		return _failure(problem)
	brief.merge({"picture": picture, "pictured": not picture.is_empty()}, true)
	var design: TfDesign = TfDesign.new(
		_rules, brief.merged({"difficulty": TfBriefCheck.USUAL_DIFFICULTY}), _author
	)
	design.playtester = playtester
	design.is_abandoned = func() -> bool: return job != null and job.is_abandoned
	var result: Dictionary = design.run()
	return _failure(result["problem"]) if result["problem"] else result


## The loop of a designer of version 1.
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
			designer.builder, mini(int(_policy.metadata.get("panel", "1")), panel)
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
		"verdict": 1,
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
	var made: TfPlaytest = TfOwnPlaytest.new(playtester) if playtester else TfPlaytest.new()
	made.panel = panel
	return made


func _failure(problem: String) -> Dictionary:
	return {"problem": problem, "program": "", "level": null, "playtest": {}, "on_brief": false, "note": ""}


func _rules_problem() -> String:
	if _rules.problems:
		return "The rules are not valid: %s." % "; ".join(_rules.problems)
	return "" if _rules.towers or playtester else "The panel cannot play: %s." % TfPlaytest.NO_TOWERS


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
