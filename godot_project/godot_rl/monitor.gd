class_name TfRlMonitor
extends Node3D
## What the window shows during training: a count of the steps, and a recently finished level.

## Building a scene takes longer than an episode does.
const SECONDS_BETWEEN_LEVELS: float = 2.0

var _options: TfRlOptions
var _label: Label = Label.new()
var _stage: TfStage
var _latest: TfGame
var _steps: int = 0
var _episodes: int = 0
var _wait: float = 0.0


func _init(options: TfRlOptions) -> void:
	_options = options
	_label.position = Vector2(16, 12)
	_label.text = "Waiting for a godot-rl trainer on port %d" % options.port
	_label.add_theme_constant_override("outline_size", 6)
	add_child(_label)


## Counts one agent's step. [param finished] is its game, if that step ended it.
func note(finished: TfGame) -> void:
	_steps += 1
	if finished != null:
		_episodes += 1
		_latest = finished


func _process(delta: float) -> void:
	if _steps > 0:
		var figures: Array = [_options.agent, _options.agent_count, _steps, _episodes]
		_label.text = "Training the %s: %d agents, %d steps, %d finished episodes" % figures
	_wait -= delta
	if _latest != null and _wait <= 0.0:
		_show(_latest)
		_latest = null
		_wait = SECONDS_BETWEEN_LEVELS


func _show(game: TfGame) -> void:
	if _stage != null:
		_stage.queue_free()
	var level: TfLevel = game.board.level
	_stage = TfStage.new(level)
	_stage.frame(get_viewport().get_visible_rect().size.aspect())
	_stage.add_child(TfScenery.build(level))
	var grid: TfGrid = TfGrid.new(level)
	for slot: int in game.towers.size():
		if game.towers[slot] != TfGame.EMPTY:
			var model: TfRules.Model = _options.rules.models[game.towers[slot]]
			var tower: Node3D = TfTowerModel.of(model, _options.rules, TfTheme.of(level))
			tower.position = grid.slot_position(slot)
			_stage.add_child(tower)
	add_child(_stage)
	_stage.camera.make_current()
