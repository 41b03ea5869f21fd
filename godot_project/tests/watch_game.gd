extends SceneTree
## Watches a replay through the whole play screen at several frame rates and speeds, and prints what
## it showed and how it ended.

const Hands: GDScript = preload("hands.gd")


func _initialize() -> void:
	await process_frame
	var request: Dictionary = Hands.request()
	var rules: TfRules = TfRules.named(request.get("rules", "classic"))
	var board: TfBoard = TfBoard.new(TfLevelFile.parse(request["program"], rules).level, rules)
	var runs: Array[Dictionary] = []
	for pace: Array in request["paces"]:
		runs.append(_watch(board, request["moves"], pace[0], pace[1]))
	print(JSON.stringify({"runs": runs, "reach_mistakes": _reach_mistakes(board), "alike": _alike(board)}))
	quit()


func _watch(board: TfBoard, moves: Array, speed: int, frame_seconds: float) -> Dictionary:
	var played: TfMatch = TfMatch.new(board)
	played.speed = speed
	played.follow(moves)
	var screen: TfPlayScreen = TfPlayScreen.new("Watched", played)
	root.add_child(screen)
	var action: TfAction = screen.stage.get_node("Action")
	var seen: Dictionary = {"strides": [], "most_effects": 0, "missing_enemies": 0, "sights": {}}
	var first: TfWalker
	while not played.game.is_over():
		var before: Vector3 = first.position if is_instance_valid(first) else Vector3.INF
		screen._process(frame_seconds)
		var walkers: Array[Node] = action.get_children().filter(
			func(node: Node) -> bool: return node is TfWalker
		)
		if played.game.battle != null and walkers.size() < played.game.battle.alive.size():
			seen["missing_enemies"] += 1
		if is_instance_valid(first) and seen["strides"].size() < 30:
			seen["strides"].append(first.position.distance_to(before))
		elif not walkers.is_empty():
			first = walkers[0]
		for node: Node in action.find_children("*", "MeshInstance3D", true, false):
			if node.is_visible_in_tree():
				var is_unseen: bool = node.material_override == TfEffects.paint(TfEffects.UNSEEN)
				seen["sights"]["Hidden" if is_unseen else node.get_meta("effect", node.name.get_slice("@", 0))] = true
		seen["most_effects"] = maxi(seen["most_effects"], action.get_child(0).get_child_count())
	for _frame: int in 10:
		screen._process(0.2)
	seen["left_over"] = action.get_child(0).get_child_count()
	screen.free()
	return seen.merged({"hash": played.game.state_hash()})


## How many towers' previews differ from the steps of road that they really reach.
func _reach_mistakes(board: TfBoard) -> int:
	var mistakes: int = 0
	for slot: int in board.level.slots.size():
		for model: int in board.rules.models.size():
			var cells: PackedInt32Array = TfMarks.in_reach(board, slot, model)
			var entries: PackedInt64Array = board.entries(slot, model)
			for step: int in board.route.size():
				if (
					(board.level.cell_at(board.route[step]) in cells)
					!= (entries[step] == step * TfBoard.STEP)
				):
					mistakes += 1
	return mistakes


## How many towers and enemies look like another.
func _alike(board: TfBoard) -> int:
	var theme: TfTheme = TfTheme.of(board.level)
	var models: Array = board.rules.models.map(TfTowerModel.of.bind(board.rules, theme))
	models.append_array(board.rules.kinds.map(TfEnemyModel.of.bind(board.rules, theme)))
	var shapes: Dictionary = {}
	for model: MeshInstance3D in models:
		var parts: Array = [model] + model.get_children()
		shapes[parts.map(func(part: MeshInstance3D) -> int: return hash(part.mesh.get_faces()))] = true
		model.free()
	return models.size() - shapes.size()
