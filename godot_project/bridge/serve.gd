extends SceneTree
## Answers the trainer's requests, one a frame, and quits when the trainer goes.
##
## The trainer passes its loopback port and a token in the environment, where other users cannot
## read them, and chooses the rules in its first request.

const PROTOCOL: int = 1
const CONNECT_MILLISECONDS: int = 10000

var _peer: StreamPeerTCP = StreamPeerTCP.new()
var _handlers: Dictionary[String, Callable] = {"configure": _configure}
## A Callable does not keep its object alive.
var _servants: Array[RefCounted] = []


func _initialize() -> void:
	# An engine that is not drawing sleeps between frames, and so between requests.
	OS.low_processor_usage_mode_sleep_usec = 0
	RenderingServer.render_loop_enabled = false
	_peer.connect_to_host("127.0.0.1", OS.get_environment("TOWERFORGE_PORT").to_int())
	var deadline: int = Time.get_ticks_msec() + CONNECT_MILLISECONDS
	while _peer.get_status() == StreamPeerTCP.STATUS_CONNECTING and Time.get_ticks_msec() < deadline:
		_peer.poll()
		OS.delay_msec(1)
	if _peer.get_status() == StreamPeerTCP.STATUS_CONNECTED:
		_peer.set_no_delay(true)
		TfMessage.new({"protocol": PROTOCOL, "token": OS.get_environment("TOWERFORGE_TOKEN")}).send(_peer)


func _process(_delta: float) -> bool:
	var request: TfMessage = TfMessage.receive(_peer)
	if request == null:
		return true
	var reply: TfMessage
	if request.fields.get("op", "") in _handlers:
		reply = _handlers[request.fields["op"]].call(request.fields)
	if reply == null:
		reply = TfMessage.new({"failure": "no answer to '%s'" % request.fields.get("op")})
	return reply.send(_peer) != OK


func _configure(request: Dictionary) -> TfMessage:
	var text: String = (
		request["rules"] if "rules" in request else FileAccess.get_file_as_string(TfRules.BUILT_IN)
	)
	var rules: TfRules = TfRules.new(text, request["environment"])
	if not rules.problems.is_empty():
		return TfMessage.new({"problem": "%s: %s" % [request["source"], "; ".join(rules.problems)]})
	# A pack may dress towers that these settings leave out.
	var folders: Array = request.get("packs", [])
	if _servants.is_empty() and TfPacks.use(folders, TfRules.new(text) if folders else rules):
		return TfMessage.new({"problem": TfPacks.problem()})
	var packs: Dictionary = {}
	for pack: TfPack in TfPacks.own().values():
		packs[pack.theme] = {"folder": pack.path.get_base_dir(), "files": pack.files}
	_servants = [TfLevelRequests.new(rules), TfDesignRequests.new(rules), TfViewRequests.new(rules, root)]
	_servants.append(TfDefenceRequests.new(rules))
	_servants.append(TfExportRequests.new(rules, root))
	for servant: RefCounted in _servants:
		_handlers.merge(servant.handlers(), true)
	var facts: Dictionary = {
		"rules": rules.fingerprint,
		"themes": TfPacks.themes(rules),
		"packs": packs,
		"panel": TfPanel.VERSION,
		"players": TfPanel.PLAYERS.keys(),
		"full_games": TfPanel.FULL_GAMES,
		"renderer": RenderingServer.get_video_adapter_name(),
	}
	return TfMessage.new(facts)
