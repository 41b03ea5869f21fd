@tool
class_name TfMapDrafter
extends TfDrafter
## A [TfDrafter] for a [TfMapBuilder].


func _lay_roads() -> bool:
	var search: TfRoadSearch = (builder as TfMapBuilder).search
	if search == null:
		return super()
	while builder.section < TfBuilder.Section.SLOTS:
		var moves: Array = search.options.keys()
		var likings: PackedInt32Array = moves.map(func(move: int) -> int: return search.options[move].liking)
		_take((builder as TfMapBuilder).action_for(moves[_dice.weighted(likings)]))
	return true


func _finish(_panel: int) -> void:
	_place_slots()
	_place_scenery()


## Slots like bends, and keep their distance, so that all of the road gets some.
func _place_slots() -> void:
	var weigh: Callable = func(cell: int) -> int:
		var crowding: int = 3 * builder.hints[_cells + cell] + builder.hints[2 * _cells + cell]
		return builder.hints[cell] ** 2 * 64 >> mini(crowding, 12)
	var first: int = TfBuilder.vocabulary.cell_action("slot", 0, _cells)
	while builder.mask.slice(first, first + _cells).has(1):
		if builder.is_legal(TfBuilder.DONE) and _dice.chance(clampi(4000 / _cells, 8, 40)):
			break
		_take_cell("slot", weigh)
	_take(TfBuilder.DONE)
