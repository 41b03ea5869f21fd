extends SceneTree
## Answers the trainer's requests, one a frame, and quits when the trainer goes.
##
## The trainer passes its loopback port and a token in the environment, where other users cannot
## read them, and chooses the rules in its first request.

const PROTOCOL: int = 1
const CONNECT_MILLISECONDS: int = 10000
## Compiling them all is half of an engine's start, so each is loaded when those before it have no answer.
## A request may name the [code]servant[/code] to try first.
const SERVANTS: Array[String] = [
	"level", "design", "loop", "view", "defence", "export", "study", "analysis", "kit"
]
const SCRIPTS: String = "res://bridge/%s_requests.gd"
const DRAWING: Array[String] = ["view", "export", "kit"]

var _rules: TfRules
var _peer: StreamPeerTCP = StreamPeerTCP.new()
var _handlers: Dictionary[String, Callable] = {"configure": _configure}
## A Callable does not keep its object alive.
var _servants: Dictionary[String, RefCounted] = {}
var _compiled_early: GDScript


func _initialize() -> void:
	# An engine that is not drawing sleeps between frames, and so between requests.
	OS.low_processor_usage_mode_sleep_usec = 0
	RenderingServer.render_loop_enabled = false
	TfCore.reports_progress = true
	_peer.connect_to_host("127.0.0.1", OS.get_environment("TOWERFORGE_PORT").to_int())
	var deadline: int = Time.get_ticks_msec() + CONNECT_MILLISECONDS
	while _peer.get_status() == StreamPeerTCP.STATUS_CONNECTING and Time.get_ticks_msec() < deadline:
		_peer.poll()
		OS.delay_msec(1)
	if _peer.get_status() == StreamPeerTCP.STATUS_CONNECTED:
		_peer.set_no_delay(true)
		TfMessage.new({"protocol": PROTOCOL, "token": OS.get_environment("TOWERFORGE_TOKEN")}).send(_peer)
	if OS.get_environment("TOWERFORGE_SERVANT") in SERVANTS:
		_compiled_early = load(SCRIPTS % OS.get_environment("TOWERFORGE_SERVANT"))


func _process(_delta: float) -> bool:
	var request: TfMessage = TfMessage.receive(_peer)
	if request == null:
		return true
	var reply: TfMessage
	for job: String in [request.fields.get("servant", SERVANTS[0])] + SERVANTS:
		if _rules and request.fields.get("op", "") not in _handlers and job not in _servants:
			_hire(job)
	if request.fields.get("op", "") in _handlers:
		reply = _handlers[request.fields["op"]].call(request.fields)
	if reply == null:
		reply = TfMessage.new({"failure": "no answer to '%s'" % request.fields.get("op")})
	return reply.send(_peer) != OK


func _hire(job: String) -> void:
	var script: GDScript = load(SCRIPTS % job)
	_servants[job] = script.new(_rules, root) if job in DRAWING else script.new(_rules)
	_handlers.merge(_servants[job].handlers())


func _configure(request: Dictionary) -> TfMessage:
	var text: String = (
		request["rules"] if "rules" in request else FileAccess.get_file_as_string(TfRules.BUILT_IN)
	)
	var rules: TfRules = TfRules.new(text, request["environment"])
	if not rules.problems.is_empty():
		return TfMessage.new({"problem": "%s: %s" % [request["source"], "; ".join(rules.problems)]})
	# A pack may dress towers that these settings leave out.
	var folders: Array = request.get("packs", [])
	if _rules == null and TfPacks.use(folders, TfRules.new(text) if folders else rules):
		return TfMessage.new({"problem": TfPacks.problem()})
	var packs: Dictionary = {}
	for pack: TfPack in TfPacks.own().values():
		packs[pack.theme] = {"folder": pack.path.get_base_dir(), "files": pack.files}
	# Configuring again only asks for the facts.
	_rules = _rules if _rules else rules
	var facts: Dictionary = {
		"rules": rules.fingerprint,
		"themes": TfPacks.themes(rules),
		"towers": rules.towers.keys(),
		"enemies": rules.enemy_names,
		"packs": packs,
		"designs": TfCore.is_built() and ClassDB.class_exists(TfPolicyFile.EXTENSION_CLASS),
		"rules_format": rules.format,
		"health_range": rules.terms["health_range"],
		"panel": TfPlaytest.available(request.get("panel", TfPlaytest.NEWEST_PANEL)),
		"players": TfPanel.PLAYERS.keys(),
		"full_games": TfPanel.FULL_GAMES,
		"renderer": RenderingServer.get_video_adapter_name(),
	}
	return TfMessage.new(facts)
