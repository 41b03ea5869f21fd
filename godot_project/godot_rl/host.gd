extends Node
## Serves a godot-rl trainer: many agents in one process. It quits when the trainer goes.

const PROTOCOL_MAJOR: String = "0"
## How long a game that a trainer started waits for that trainer to listen.
const CONNECT_MILLISECONDS: int = 60000
const REFUSAL_MILLISECONDS: int = 3000
## Messages are answered for this long in each frame, so that the window never stops.
const FRAME_MICROSECONDS: int = 10000
const NAP_MICROSECONDS: int = 250

var _options: TfRlOptions
var _link: TfRlLink
var _agents: Array[TfRlAgent] = []
var _monitor: TfRlMonitor


func _ready() -> void:
	_options = TfRlOptions.new(OS.get_cmdline_args() + OS.get_cmdline_user_args())
	if _options.problem:
		await _refuse()
		return
	# An engine that is not drawing sleeps between frames; this one naps between messages instead.
	OS.low_processor_usage_mode_sleep_usec = 0
	_link = TfRlLink.new(_options.port)
	for index: int in _options.agent_count:
		_agents.append(_new_agent(index))
	if DisplayServer.get_name() != "headless":
		_monitor = TfRlMonitor.new(_options)
		add_child(_monitor)
	print("Waiting for a godot-rl trainer on port %d" % _options.port)


func _process(_delta: float) -> void:
	var until: int = Time.get_ticks_usec() + FRAME_MICROSECONDS
	while is_processing() and Time.get_ticks_usec() < until:
		var message: Dictionary = _link.receive()
		if not message.is_empty():
			_answer(message)
		elif _link.is_closed:
			_quit(_link.problem)
		else:
			OS.delay_usec(NAP_MICROSECONDS if _link.has_connected else FRAME_MICROSECONDS)
	if not (_link.has_connected or _options.is_attached) and Time.get_ticks_msec() > CONNECT_MILLISECONDS:
		_quit("No trainer is listening on port %d." % _options.port)


## A trainer would wait a minute for a game that never connects, and for ever on one that only hangs up.
## Sent the problem in place of a message, it fails at once.
func _refuse() -> void:
	set_process(false)
	printerr("error: ", _options.problem)
	var link: TfRlLink = TfRlLink.new(_options.port)
	var until: int = Time.get_ticks_msec() + REFUSAL_MILLISECONDS * int(_options.has_a_trainer)
	while Time.get_ticks_msec() < until and not link.is_closed:
		if link.receive().get("type") == "env_info":
			link.send({"type": "error", "problem": _options.problem})
			break
		await get_tree().process_frame
	get_tree().quit(2)


func _new_agent(index: int) -> TfRlAgent:
	return TfRlAgent.new(_options, index)


func _answer(message: Dictionary) -> void:
	match message["type"]:
		"handshake":
			if str(message.get("major_version")) != PROTOCOL_MAJOR:
				_quit("The trainer speaks another protocol than godot-rl 0.8.2 does.")
		"env_info":
			_link.send(_spaces())
		"reset":
			for agent: TfRlAgent in _agents:
				agent.reset()
			_link.send({"type": "reset", "obs": _observations()})
		"action":
			_link.send(_step(message.get("action")))
		"call":
			_link.send({"type": "call", "returns": _agents.map(_called.bind(str(message.get("method"))))})
		"close":
			_quit()
		_:
			_quit("The trainer sent a message of the unknown type '%s'." % message["type"].left(40))


func _spaces() -> Dictionary:
	var seen: Dictionary = _agents[0].observe()
	var boxes: Dictionary = {}
	for key: String in seen:
		boxes[key] = {"space": "box", "size": [seen[key].size()]}
	return {
		"type": "env_info",
		"n_agents": _agents.size(),
		"observation_space": boxes,
		"action_space": {"move": {"action_type": "discrete", "size": seen["action_mask"].size()}},
	}


func _step(actions: Variant) -> Dictionary:
	var reply: Dictionary = {"type": "step", "reward": [], "done": [], "info": []}
	for index: int in _agents.size():
		var task: RefCounted = _agents[index].task
		var sent: Variant = actions[index] if actions is Array and index < actions.size() else null
		var result: Dictionary = _agents[index].step(sent)
		for key: String in result:
			reply[key].append(result[key])
		if _monitor != null:
			_monitor.note(task.game() if task.is_over() else null)
	reply["obs"] = _observations()
	return reply


func _observations() -> Array:
	return _agents.map(func(agent: TfRlAgent) -> Dictionary: return agent.observe())


## Only these may be called: a name from the socket never reaches the engine's own methods.
func _called(agent: TfRlAgent, method: String) -> Variant:
	match method:
		"program":
			return agent.task.program()
		"frames":
			return Engine.get_process_frames()
	return null


func _quit(problem: String = "") -> void:
	if problem:
		printerr("error: ", problem)
	set_process(false)
	get_tree().quit(1 if problem else 0)
