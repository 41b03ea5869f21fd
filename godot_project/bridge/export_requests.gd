class_name TfExportRequests
extends RefCounted
## Requests for a level as a Godot scene, and for the frames of its replay.

var _rules: TfRules
var _root: Node
var _film: TfFilm


func _init(rules: TfRules, root: Node) -> void:
	_rules = rules
	_root = root


func handlers() -> Dictionary[String, Callable]:
	return {"tscn": _with_level.bind(_scene), "clip": _with_level.bind(_clip)}


func _with_level(request: Dictionary, answer: Callable) -> TfMessage:
	var file: TfLevelFile = TfLevelFile.parse(request["program"], _rules)
	return TfMessage.new({"problem": file.problem}) if file.problem else answer.call(file.level, request)


func _scene(level: TfLevel, _request: Dictionary) -> TfMessage:
	var bytes: PackedByteArray = TfSceneFile.write(level)
	if bytes.is_empty():
		return TfMessage.new({"failure": "the scene could not be written to the temporary folder"})
	return TfMessage.new().with_array("tscn", "uint8", [bytes.size()], bytes)


func _clip(level: TfLevel, request: Dictionary) -> TfMessage:
	if _film == null:
		_film = TfFilm.new(_root)
	var size: Vector2i = Vector2i(request["width"], request["height"])
	var frames: int = request["frames"]
	var clip: Dictionary = _film.clip(
		TfBoard.new(level, _rules), request["moves"], request["wave"], frames, size
	)
	var reply: TfMessage = TfMessage.new({"captions": clip["captions"]})
	return reply.with_array("frames", "uint8", [frames, size.y, size.x, 3], clip["pixels"])
