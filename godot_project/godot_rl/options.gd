class_name TfRlOptions
extends RefCounted
## The command line of a game that a godot-rl trainer drives. Check [member problem] before use.

const AGENTS: Array[String] = ["defender", "designer"]

var problem: String = ""
var agent: String
var port: int
var first_seed: int
var agent_count: int
var max_steps: int
var size: Vector2i
var rules: TfRules
## Whether a person started the game, which then waits for a trainer however long it takes.
var is_attached: bool
## Whether a trainer started it, and named a sound port.
var has_a_trainer: bool

var _given: Dictionary[String, String] = {}


func _init(arguments: PackedStringArray) -> void:
	for argument: String in arguments:
		var key: String = argument.get_slice("=", 0)
		_given[key] = argument.substr(key.length() + 1)
	is_attached = "--godot-rl" in _given or "--port" not in _given
	agent = _given.get("--agent", AGENTS[0])
	if agent not in AGENTS:
		problem = "--agent=%s: choose from %s." % [agent, ", ".join(AGENTS)]
	port = _whole("--port", 11008, 1, 65535)
	has_a_trainer = not is_attached and _is_between(_given["--port"], 1, 65535)
	first_seed = _whole("--env_seed", 0, 0, 1 << 53)
	agent_count = _whole("--n_agents", 8, 1, 1024)
	max_steps = _whole("--max_steps", 200, 1, 1 << 30)
	_read_size()
	_read_rules()


func _whole(key: String, default: int, least: int, most: int) -> int:
	var text: String = _given.get(key, str(default))
	if not _is_between(text, least, most):
		problem = "%s=%s: give a whole number from %d to %d." % [key, text, least, most]
		return default
	return text.to_int()


func _is_between(text: String, least: int, most: int) -> bool:
	return text.is_valid_int() and text.length() < 18 and text.to_int() >= least and text.to_int() <= most


func _read_size() -> void:
	var text: String = _given.get("--size", "10x10")
	var sides: Array = Array(text.split("x"))
	var limits: Array = [TfDrill.LEAST_SIDE, TfDrill.MOST_SIDE]
	if sides.size() == 2 and sides.all(_is_between.bindv(limits)):
		size = Vector2i(int(sides[0]), int(sides[1]))
	else:
		problem = "--size=%s: give WIDTHxHEIGHT, each from %d to %d." % ([text] + limits)


func _read_rules() -> void:
	var path: String = _given.get("--rules", TfRules.BUILT_IN)
	if not FileAccess.file_exists(path):
		problem = "--rules=%s: there is no such file; give its absolute path." % path
		return
	rules = TfRules.new(FileAccess.get_file_as_string(path))
	if not rules.problems.is_empty():
		problem = "%s: %s" % [path, "; ".join(rules.problems)]
	elif rules.format > 1:
		problem = "%s: this protocol takes rules of format 1; for format 2, use DefenderEnv." % path
