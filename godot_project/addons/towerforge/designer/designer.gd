@tool
class_name TfDesigner
extends RefCounted
## The trained designer, writing one level program, an action at a time.

const AGENT: String = "designer"
const INPUTS: Array[String] = [
	"picture", "has_picture", "state", "cursor", "previous", "hints", "action_mask", "past"
]
const NO_ACTION: int = -1
const ROLL: int = 1 << 30

var builder: TfBuilder
## [method step] raises the probabilities to this power.
var sharpness: float = 1.0

var _policy: TfPolicyFile
var _observer: TfObserver
var _inputs: Dictionary
var _present: Dictionary


## A designer of version 1, which writes whole programs. Never null: see [member TfPolicyFile.problem].
static func open_policy(path: String, rules: TfRules) -> TfPolicyFile:
	var own: String = TfPolicyFile.CLASSIC_DESIGNER if path == TfPolicyFile.DESIGNER else path
	return _checked(TfPolicyFile.open(own, AGENT, TfVocabulary.VERSION, rules))


## One of either version. Only one of version 1 is bound to its [param rules].
static func open_either(path: String, rules: TfRules) -> TfPolicyFile:
	var policy: TfPolicyFile = TfPolicyFile.open(path, AGENT, TfMapBuilder.VERSION, null)
	if policy.metadata.get("inputs_version") == str(TfVocabulary.VERSION):
		policy.problem = policy.mismatch(AGENT, TfVocabulary.VERSION, rules)
	return _checked(policy)


static func _checked(policy: TfPolicyFile) -> TfPolicyFile:
	if (
		not policy.problem
		and not (policy.inputs.has_all(INPUTS) and policy.inputs["past"]["shape"].size() == 4)
	):
		policy.problem = "%s does not take a designer's inputs. Export it again." % policy.file_name
	return policy


## [param brief] comes from [TfBriefCheck], and [param picture], empty for none, from [TfBriefPicture].
func _init(policy: TfPolicyFile, brief: Dictionary, rules: TfRules, picture: PackedByteArray = []) -> void:
	_policy = policy
	builder = TfBuilder.of(brief, rules)
	_observer = TfObserver.new(builder)
	var cache: Array = policy.inputs["past"]["shape"]
	_inputs = TfBriefPicture.inputs(picture, builder.level.width, builder.level.height)
	_inputs["previous"] = PackedInt32Array([NO_ACTION])
	_inputs["past"] = {"shape": [cache[0], 1, 0, cache[3]], "data": PackedFloat32Array()}


func is_finished() -> bool:
	return builder.section == TfBuilder.Section.FINISHED


## The policy's probability for each next action; none if the policy has a problem.
func probabilities() -> PackedFloat32Array:
	_inputs["state"] = _observer.state()
	_inputs["cursor"] = PackedInt32Array([_observer.cursor()])
	_inputs["hints"] = {
		"shape": [1, TfBuilder.HINT_PLANES, builder.level.ground.size()], "data": builder.hints
	}
	_inputs["action_mask"] = {"shape": [1, builder.mask.size()], "data": builder.mask}
	var outputs: Dictionary = _policy.run(_inputs)
	var values: Variant = outputs.get("probabilities", {}).get("data")
	if values is PackedFloat32Array and values.size() == builder.mask.size() and "present" in outputs:
		_present = outputs["present"]
		return values
	if not _policy.problem:
		_policy.problem = "The designer's policy does not give a designer's outputs. Export it again."
	return []


## Takes [param action], which answers the last [method probabilities].
func act(action: int) -> void:
	builder.act(action)
	_inputs["previous"] = PackedInt32Array([action])
	_inputs["past"] = _present


## Draws an action from the policy and takes it. False if the policy has a problem.
func step(dice: TfDice) -> bool:
	var values: PackedFloat32Array = probabilities()
	var action: int = NO_ACTION if values.is_empty() else sample(values, builder.mask, dice, sharpness)
	if action != NO_ACTION:
		act(action)
	elif not _policy.problem:
		_policy.problem = "The designer's policy is damaged: its outputs are not numbers."
	return action != NO_ACTION


## A legal action, drawn in proportion to [param values]; [constant NO_ACTION] if they are not numbers.
static func sample(
	values: PackedFloat32Array, mask: PackedByteArray, dice: TfDice, power: float = 1.0
) -> int:
	var legal: PackedInt32Array = []
	var sums: PackedFloat64Array = []
	var total: float = 0.0
	var action: int = mask.find(1)
	while action >= 0:
		total += values[action] ** power
		legal.append(action)
		sums.append(total)
		action = mask.find(1, action + 1)
	if not (total > 0.0 and is_finite(total)):
		return NO_ACTION
	return legal[sums.bsearch(total * dice.below(ROLL) / ROLL, false)]
