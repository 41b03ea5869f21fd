class_name TfViewRequests
extends RefCounted
## Requests for pictures and models of level programs.

var _rules: TfRules
var _root: Node
var _atlas: TfAtlas
var _portrait: TfPortrait
## A frame shows no waves, and they are slow to read.
var _waves: RegEx = RegEx.create_from_string("(?m)^wave [^\\r\\n]*")


func _init(rules: TfRules, root: Node) -> void:
	_rules = rules
	_root = root


func handlers() -> Dictionary[String, Callable]:
	return {
		"frames": _with_levels.bind(_frames),
		"portrait": _with_levels.bind(_picture),
		"glb": _with_levels.bind(_glb)
	}


func _with_levels(request: Dictionary, answer: Callable) -> TfMessage:
	var levels: Array[TfLevel] = []
	for item: Dictionary in request["items"]:
		var text: String = item["program"]
		if request["op"] == "frames":
			text = _waves.sub(text, "", true) + "\nwave 1 " + _rules.enemy_names[0]
		var file: TfLevelFile = TfLevelFile.parse(text, _rules)
		if file.problem:
			return TfMessage.new({"problem": file.problem})
		levels.append(file.level)
	return answer.call(levels, request)


func _frames(levels: Array[TfLevel], request: Dictionary) -> TfMessage:
	if _atlas == null:
		_atlas = TfAtlas.new(_root)
	_atlas.uses_sprites = request.get("sprites", true)
	var size: int = request["size"]
	var pixels: PackedByteArray = _atlas.draw(levels, size, request["proxy"])
	return TfMessage.new().with_array("frames", "uint8", [levels.size(), size, size, 3], pixels)


func _picture(levels: Array[TfLevel], request: Dictionary) -> TfMessage:
	if _portrait == null:
		_portrait = TfPortrait.new(_root)
	var game: TfGame = _in_the_thick(TfBoard.new(levels[0], _rules), request["moves"])
	var image: Image = _portrait.draw(
		levels[0], request["width"], request["height"], _towers(game), _enemies(game)
	)
	image.convert(Image.FORMAT_RGB8)
	return TfMessage.new().with_array(
		"picture", "uint8", [image.get_height(), image.get_width(), 3], image.get_data()
	)


func _glb(levels: Array[TfLevel], request: Dictionary) -> TfMessage:
	var bytes: PackedByteArray = TfGlb.write(levels[0], _with_whole_numbers(request["extras"]))
	return TfMessage.new().with_array("glb", "uint8", [bytes.size()], bytes)


## The game of [param moves], once the last wave that they start has all appeared.
func _in_the_thick(board: TfBoard, moves: Array) -> TfGame:
	var waves: int = moves.filter(func(move: Array) -> bool: return move[1] == "wave").size()
	var game: TfGame = TfCore.before_wave(board, moves, waves)
	for move: Array in moves.slice(game.replay.size()):
		while game.battle != null and game.battle.to_come() > 0 and game.tick < move[0]:
			game.advance(1)
		if game.tick == move[0]:
			game.make(move)
	while game.battle != null and game.battle.to_come() > 0:
		game.advance(1)
	return game


func _towers(game: TfGame) -> Array:
	var towers: Array = []
	for slot: int in game.towers.size():
		if game.towers[slot] != TfGame.EMPTY:
			var model: TfRules.Model = _rules.models[game.towers[slot]]
			towers.append(
				{"slot": slot, "model": TfTowerModel.of(model, _rules, TfTheme.of(game.board.level))}
			)
	return towers


func _enemies(game: TfGame) -> Array:
	var enemies: Array = []
	for enemy: TfEnemy in game.battle.alive if game.battle else []:
		var model: Node3D = TfEnemyModel.of(enemy.kind, _rules, TfTheme.of(game.board.level))
		enemies.append({"model": model, "road": enemy.road, "step": TfAction.step_of(enemy)})
	return enemies


## Godot reads every JSON number as a float, and would write 3 back as 3.0.
func _with_whole_numbers(value: Variant) -> Variant:
	if value is Array:
		return value.map(_with_whole_numbers)
	if value is Dictionary:
		for key: String in value:
			value[key] = _with_whole_numbers(value[key])
	return int(value) if value is float and value == floorf(value) else value
