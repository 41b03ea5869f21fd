class_name TfFilm
extends RefCounted
## Films a replay one wave at a time: the stretch of each in which most shots are fired.

const TICKS_PER_FRAME: int = 2
## Effects last this many ticks at most, so a clip that starts this early opens on them.
const RUN_UP: int = 10

var _portrait: TfPortrait


func _init(root: Node) -> void:
	_portrait = TfPortrait.new(root)


## The RGB [code]pixels[/code] and [code]captions[/code] of wave [param wave], counted from 1.
## The last wave's clip ends with the game.
func clip(board: TfBoard, moves: Array, wave: int, frames: int, size: Vector2i) -> Dictionary:
	var first: int = _first_tick(board, moves, wave, frames * TICKS_PER_FRAME)
	var game: TfGame = TfCore.before_wave(board, moves, wave)
	var coming: Array = moves.slice(game.replay.size())
	while (game.wave < wave or game.tick < first - RUN_UP) and _step(game, coming, wave):
		pass
	var action: TfAction = TfAction.new(game)
	var stage: TfStage = _portrait.set_stage(TfScenery.build(board.level), board.level, size)
	stage.add_child(action)
	var pixels: PackedByteArray = []
	var captions: PackedStringArray = []
	for frame: int in frames:
		var ticks: int = maxi(first - game.tick, 1) if frame == 0 else TICKS_PER_FRAME
		for _tick: int in ticks:
			_step(game, coming, wave, action)
			action.note_tick()
			action.show_between(0.6)
		pixels.append_array(_portrait.capture(stage).get_data())
		var progress: String = "Won" if game.is_won() else "Wave %d of %d" % [game.wave, game.losses.size()]
		captions.append("%s    Lives %d    Gold %d" % [progress, game.lives, game.gold])
	stage.free()
	return {"pixels": pixels, "captions": captions}


## Makes the moves that are due, up to the end of [param last_wave], and plays one tick.
func _step(game: TfGame, coming: Array, last_wave: int, action: TfAction = null) -> bool:
	while (
		not coming.is_empty() and coming[0][0] <= game.tick and (game.battle != null or game.wave < last_wave)
	):
		game.make(coming.pop_front())
		if action != null:
			action.note_move()
	var is_running: bool = game.battle != null
	game.advance(1)
	return is_running


func _first_tick(board: TfBoard, moves: Array, wave: int, length: int) -> int:
	var game: TfGame = TfCore.before_wave(board, moves, wave)
	var coming: Array = moves.slice(game.replay.size())
	while game.wave < wave and _step(game, coming, wave):
		pass
	if game.battle == null:
		return game.tick
	var battle: TfBattle = game.battle
	var start: int = game.tick
	battle.records = true
	while _step(game, coming, wave):
		pass
	if game.is_over():
		return maxi(game.tick + RUN_UP - length, start)
	var best: Vector2i = Vector2i(0, start)
	var opening: int = 0
	var shots: Array = battle.events.filter(func(event: Dictionary) -> bool: return "slot" in event)
	for shot: int in shots.size():
		while shots[shot]["tick"] - shots[opening]["tick"] >= length:
			opening += 1
		if shot - opening > best.x:
			best = Vector2i(shot - opening, shots[opening]["tick"])
	return best.y
