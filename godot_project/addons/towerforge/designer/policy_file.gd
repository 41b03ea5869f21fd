@tool
class_name TfPolicyFile
extends RefCounted
## A trained policy in an ONNX file, checked against the game that is about to use it.
##
## A tensor is [code]{"shape": [1, 3], "data": PackedFloat32Array}[/code], with a packed array of
## the tensor's own type (bytes for bool and uint8). An input may also be the packed array alone,
## if at most one of its dimensions is left open by the model.

const FORMAT: String = "1"
const DESIGNER: String = "res://addons/towerforge/policies/designer.onnx"
const CLASSIC_DESIGNER: String = "res://addons/towerforge/policies/designer_classic.onnx"
const DEFENDER: String = "res://addons/towerforge/policies/defender.onnx"
const CLASSIC_DEFENDER: String = "res://addons/towerforge/policies/defender_classic.onnx"
const DRESSER: String = "res://addons/towerforge/policies/dresser.onnx"
const EXTENSION_CLASS: StringName = &"OnnxModel"

## A sentence for the screen, or nothing if the policy can run.
var problem: String = ""
var metadata: Dictionary = {}
## For each of the model's inputs, its [code]type[/code] and [code]shape[/code]; -1 is any length.
var inputs: Dictionary = {}

var file_name: String

# Not typed as OnnxModel, so that this script compiles where the extension is not built.
var _model: RefCounted


## Never null: see [member problem]. [param version] is that of the inputs that the caller gives.
## [param rules] is null for a policy that does not depend on them.
static func open(path: String, agent: String, version: int, rules: TfRules) -> TfPolicyFile:
	var policy: TfPolicyFile = TfPolicyFile.new()
	policy.file_name = path.get_file()
	policy.problem = policy._load(path, agent)
	if not policy.problem:
		policy.problem = policy.mismatch(agent, version, rules)
	return policy


## A model that is given in base64, and has no metadata to check.
static func of_text(text: String) -> TfPolicyFile:
	var policy: TfPolicyFile = TfPolicyFile.new()
	policy.file_name = "The designer's network for waves"
	policy.problem = policy._start("designer")
	if not policy.problem:
		policy.problem = policy._read(Marshalls.base64_to_raw(text) if text else PackedByteArray())
	return policy


## The output tensors by name. On a failure there are none, and [member problem] says why.
func run(tensors: Dictionary) -> Dictionary:
	if problem:
		return {}
	var outputs: Dictionary = _model.call("run", tensors)
	if outputs.is_empty():
		problem = "%s does not run: %s" % [file_name, _model.call("get_error")]
	return outputs


## Why a loaded file is not what these arguments of [method open] ask for, or nothing.
func mismatch(agent: String, version: int, rules: TfRules) -> String:
	if not metadata.has_all(["format", "agent", "inputs_version"]):
		return "%s is not a Towerforge policy." % file_name
	if metadata["format"] != FORMAT:
		return "%s has format %s, and this game reads format %s." % [file_name, metadata["format"], FORMAT]
	if metadata["agent"] != agent:
		return "%s is a %s, and a %s is needed here." % [file_name, metadata["agent"], agent]
	if metadata["inputs_version"] != str(version):
		var versions: Array = [file_name, metadata["inputs_version"], version]
		return "%s reads inputs of version %s, and this game gives version %d. Train it again." % versions
	if rules != null and metadata.get("rules") != rules.fingerprint:
		var hashes: Array = [file_name, metadata.get("rules"), rules.fingerprint]
		return "%s was trained for other rules (%s; these are %s). Train it with these rules." % hashes
	return ""


func _load(path: String, agent: String) -> String:
	var refusal: String = _start(agent)
	if not refusal and not FileAccess.file_exists(path):
		return "The %s's policy is missing: there is no file %s." % [agent, path]
	return refusal if refusal else _read(FileAccess.get_file_as_bytes(path))


func _start(agent: String) -> String:
	if not ClassDB.class_exists(EXTENSION_CLASS):
		return "The %s needs the ONNX extension, which is not built. Run ./run_headless.sh --setup." % agent
	_model = ClassDB.instantiate(EXTENSION_CLASS)
	return (
		"" if _model.call("start_runtime") else "The %s cannot start: %s." % [agent, _model.call("get_error")]
	)


func _read(content: PackedByteArray) -> String:
	if not _model.call("load", content):
		return "%s is damaged, or is not an ONNX model: %s" % [file_name, _model.call("get_error")]
	metadata = _model.call("get_metadata")
	inputs = _model.call("get_inputs")
	return ""
