class_name TfLoopRequests
extends RefCounted
## Requests for the addon's loop: whole levels, their maps alone, a campaign's briefs, and scaled waves.

## Keys of a brief that no caller of the addon gives, and that are taken on trust. JSON has made some floats.
const TRUSTED: Array[String] = [
	"keep",
	"skins",
	"map",
	"pictured",
	"pictured_road",
	"holds",
	"is_imported",
	"designer",
	"loose",
	"rules",
	"unlike"
]
const TRUSTED_WHOLES: Array[String] = ["gold", "lives", "cohort", "confirming_games", "earlier_tries"]

var _rules: TfRules
var _policies: Dictionary[String, TfPolicyAuthor] = {}


func _init(rules: TfRules) -> void:
	_rules = rules


func handlers() -> Dictionary[String, Callable]:
	return {
		"design": _each.bind(_design),
		"lay": _each.bind(_lay),
		"scale": _scale,
		"own_playtest": _own_playtest,
		"campaign": _campaign,
		"wave_inputs": _wave_inputs,
	}


func _wave_inputs(_request: Dictionary) -> TfMessage:
	return (
		TfMessage
		. new(
			{
				"version": TfMapBuilder.VERSION,
				"state_size": TfWaveObserver.STATE_SIZE,
				"option_size": TfWaveObserver.OPTION_SIZE,
				"options": TfWaveWriter.OPTIONS,
				"columns": TfWaveRecord.COLUMNS,
			}
		)
	)


func _campaign(request: Dictionary) -> TfMessage:
	var plan: TfCampaignPlan = TfCampaignPlan.new(request["description"], _rules)
	var fields: Dictionary = {"briefs": plan.briefs, "chapters": plan.chapters, "left_out": plan.left_out}
	return TfMessage.new({"problem": plan.problem} if plan.problem else fields)


func _own_playtest(request: Dictionary) -> TfMessage:
	var answers: TfAnswers = TfAnswers.new(request["answers"])
	var judge: TfOwnPlaytest = TfOwnPlaytest.new(answers.play)
	judge.most_games = request.get("most_games", judge.most_games)
	return TfMessage.new(
		answers.or_wanted(judge.report(TfPrograms.board(request["program"], _rules), request["seed"]))
	)


func _scale(request: Dictionary) -> TfMessage:
	var answers: TfAnswers = TfAnswers.new(request.get("answers", []))
	var judge: TfPlaytest = TfOwnPlaytest.new(answers.play) if "answers" in request else TfPlaytest.new()
	if _rules.towers.is_empty() and "answers" not in request:
		return TfMessage.new({"problem": TfPlaytest.NO_TOWERS})
	judge.panel = request["panel"]
	var rounds: Vector2i = TfDesign.OWN_ROUNDS if "answers" in request else TfDesign.PANEL_ROUNDS
	rounds = TfDesign.rounds_within(request["games"]) if "games" in request else rounds
	var scaling: TfScaling = TfScaling.new(TfLevelFile.parse(request["program"], _rules).level, _rules)
	var level: TfLevel = scaling.fitted(request["difficulty"], judge, rounds.x, rounds.y, 1)
	return TfMessage.new(
		answers.or_wanted({"level": level.to_dictionary(), "games": judge.games_played} if level else {})
	)


## The request names its author: a `policy` file, a network for `waves` alone, or neither for the script.
func _each(request: Dictionary, answer: Callable) -> TfMessage:
	var results: Array[Dictionary] = []
	for item: Dictionary in request["items"]:
		var rules: TfRules = TfPrograms.rules_named(item["brief"].get("rules", ""), _rules)
		var check: TfBriefCheck = TfBriefCheck.new(_stated_part(item["brief"]), rules)
		var author: TfAuthor = _author_for(request)
		if check.problem or author.problem:
			return TfMessage.new({"problem": check.problem if check.problem else author.problem})
		var brief: Dictionary = item["brief"].merged(check.brief, true)
		brief["size"] = item["brief"].get("size", brief["size"]).map(
			func(side: float) -> int: return int(side)
		)
		brief["picture"] = (
			Marshalls.base64_to_raw(brief["picture"]) if "picture" in brief else PackedByteArray()
		)
		brief["unlike"] = item["brief"].get("unlike", [])
		for key: String in TRUSTED_WHOLES.filter(brief.keys().has):
			brief[key] = int(brief[key])
		results.append(answer.call(TfDesign.new(rules, brief, author), author, item.merged(request)))
		if results[-1].get("problem"):
			return TfMessage.new({"problem": results[-1]["problem"]})
	return TfMessage.new({"results": results})


func _stated_part(brief: Dictionary) -> Dictionary:
	var stated: Dictionary = brief.duplicate()
	# A given map may have any size.
	for key: String in TRUSTED + TRUSTED_WHOLES + ["picture"] + (["size", "theme"] if "map" in brief else []):
		stated.erase(key)
	return stated


func _author_for(request: Dictionary) -> TfAuthor:
	var name: String = request.get("policy", request.get("waves", ""))
	if not name:
		var script: TfAuthor = TfAuthor.new()
		script.blunder = request.get("blunder", 0.0)
		return script
	if name not in _policies or _policies[name].problem:
		var maps: TfPolicyFile = TfDesigner.open_either(name, _rules) if "policy" in request else null
		_policies = {
			name: TfPolicyAuthor.of(maps) if maps else TfPolicyAuthor.new(null, TfPolicyFile.of_text(name))
		}
	_policies[name].explores = request.get("explores", false)
	return _policies[name]


func _lay(design: TfDesign, _author: TfAuthor, _item: Dictionary) -> Dictionary:
	return design.lay()


func _design(design: TfDesign, author: TfAuthor, item: Dictionary) -> Dictionary:
	var answers: TfAnswers = TfAnswers.new(item.get("answers", []))
	if "answers" in item:
		design.playtester = answers.play
	design.confirms = item.get("confirms", true)
	author.record = TfWaveRecord.new() if item.get("records", false) else null
	var result: Dictionary = answers.or_wanted(design.run())
	if "level" not in result:
		return result
	result["level"] = result["level"].to_dictionary()
	var writer: TfWaveWriter = design.writer
	if author.record and writer:
		result["cohort"] = writer.games.reduce(func(first: int, second: int) -> int: return first + second)
		result["record"] = {"sizes": writer.sizes, "heights": writer.heights}
		result["record"].merge(
			{"climax": writer.climax, "slope": writer.slope, "difficulty": writer.before.difficulty}
		)
		for table: String in ["states", "options", "steps"]:
			result["record"][table] = Marshalls.raw_to_base64(author.record.get(table).to_byte_array())
	return result
