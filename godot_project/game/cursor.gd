class_name TfCursor
extends Node3D
## What the player points at: the chosen kind of tower, the selected slot, and their reach on the map.

const NONE: int = -1
const REACH: Color = Color(1, 1, 1, 0.16)
const REACHED_ROAD: Color = Color(0.1, 0.55, 1.0, 0.42)
const TOO_DEAR: Color = Color(1.0, 0.2, 0.15, 0.36)

## The kind of tower that the next build puts up.
var tower: String
var selected: int = NONE
var hovered: int = NONE
## The upgrade of the selected tower whose reach is shown in place of its own.
var shown_upgrade: int = NONE

var _game: TfGame
var _grid: TfGrid
var _marks: TfMarks
var _ghost: Node3D
var _ghost_paint: StandardMaterial3D = TfPiece.material().duplicate()
var _drawn: Array = []


func _init(game: TfGame) -> void:
	_game = game
	_grid = TfGrid.new(game.board.level)
	_marks = TfMarks.new(game.board.level)
	add_child(_marks)
	_ghost_paint.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	_ghost_paint.albedo_color = Color(1.2, 1.2, 1.2, 0.7)
	tower = game.board.lines()[0]


## Selects the nearest slot that lies in [param direction] on screen.
func step(direction: Vector2, camera: Camera3D) -> void:
	var from: Vector2 = camera.get_viewport().get_visible_rect().get_center()
	if selected != NONE:
		from = camera.unproject_position(_grid.slot_position(selected))
	var best: int = selected
	var least: float = INF
	for slot: int in _game.towers.size():
		var offset: Vector2 = camera.unproject_position(_grid.slot_position(slot)) - from
		var effort: float = offset.length() + 1.5 * absf(offset.cross(direction))
		if effort < least and (selected == NONE or offset.dot(direction) > 1.0):
			least = effort
			best = slot
	hovered = NONE
	selected = best


func refresh() -> void:
	var slot: int = hovered if hovered != NONE else selected
	var rules: TfRules = _game.board.rules
	var is_empty: bool = slot != NONE and _game.towers[slot] == TfGame.EMPTY
	var model: int = rules.towers[tower] if is_empty or slot == NONE else _game.towers[slot]
	if not is_empty and shown_upgrade in rules.models[model].upgrades:
		model = shown_upgrade
	var is_too_dear: bool = is_empty and not _game.can_build(slot, tower)
	var state: Array = [slot, selected, model, is_empty, is_too_dear]
	if state == _drawn:
		return
	_drawn = state
	if _ghost != null:
		_ghost.free()
		_ghost = null
	if slot != NONE:
		_mark_reach(slot, model, TOO_DEAR if is_too_dear else REACHED_ROAD)
	if selected != NONE:
		_marks.outline([_game.board.level.slots[selected]], TfLook.GOLD, 0.11)
	_marks.present()
	if is_empty:
		_ghost = TfTowerModel.of(rules.models[model], rules, TfTheme.of(_game.board.level))
		_ghost.position = _grid.slot_position(slot)
		_ghost.propagate_call("set_material_override", [_ghost_paint])
		add_child(_ghost)


func _mark_reach(slot: int, model: int, on_road: Color) -> void:
	var cells: PackedInt32Array = TfMarks.in_reach(_game.board, slot, model)
	for cell: int in cells:
		_marks.wash(cell, on_road if _game.board.level.ground[cell] == TfLevel.Ground.ROAD else REACH)
	_marks.outline(cells, Color(1, 1, 1, 0.9))
