@tool
class_name TfRoadSearch
extends RefCounted
## Offers only the moves after which the roads can still be finished as asked, and well laid out.
##
## The core finds a way to the end for each, so it must be built. Moves are numbered as in its
## [code]roads.h[/code]. Roads may fork, cross at right angles, join, or end at a base of their own.

const DONE: int = 0
const RUN: int = 1
const START: int = RUN + 4 * TfVocabulary.MAX_RUN
## The most cells that one cell of road brings within reach.
const BREADTH: int = 2 * TfLayoutCheck.NEAR + 1


class Option:
	## The cell that it ends on, and the room beyond it, which is -1 where it joins another road.
	var end: int
	var room: int
	## How much a script would like it.
	var liking: int
	var way: PackedInt64Array


## By move.
var options: Dictionary[int, Option] = {}
## The conditions of [TfLayoutCheck] that no roads were found for.
var waived: Array[String] = []

var _core: TfCore = TfCore.without_a_board()
var _plot: PackedInt64Array
var _seed: int
var _moves: PackedInt64Array = []


## With no [param length] any roads will do, as a picture needs. [param is_loose] waives all conditions.
func _init(size: Vector2i, length: int, roads: int, of_seed: int, is_loose: bool = false) -> void:
	_seed = TfDice.first_state(of_seed, 0)
	var may_cover: bool = length * (1 + roads) * BREADTH >= 1.6 * size.x * size.y
	for tier: Array in [[], ["border"], ["gaps"], ["border", "gaps"]] if length else []:
		if (may_cover or "gaps" in tier) and (tier.size() == 2 or not is_loose):
			waived.assign(tier)
			_plot = [size.x, size.y, length, roads, int("border" in tier), int("gaps" in tier), 0]
			_list([])
			if options:
				return
	waived = ["border", "gaps"]
	_plot = [size.x, size.y, maxi(length, 1), roads, 1, 1, 1]
	_list([])


## The lengths of the first road that lay a map out well.
static func usual_lengths(size: Vector2i, roads: int) -> Vector2i:
	var cells: float = size.x * size.y
	var lengths: Vector2 = Vector2(0.2 * cells + 4, 0.34 * cells * (100 / cells) ** 0.12)
	return Vector2i((lengths * [1.0, 0.8, 0.68, 0.6][roads - 1]).round()).maxi(TfBuilder.MIN_ROAD + 2)


func take(move: int) -> void:
	_moves.append(move)
	_list(options[move].way)


func _list(way: PackedInt64Array) -> void:
	var head: PackedInt64Array = _plot + PackedInt64Array([_seed + (_moves.size() << 32), _moves.size()])
	_core.ask(TfCore.Request.ROADS, head + _moves + PackedInt64Array([way.size()]) + way)
	_core.take()
	options = {}
	while _core.has_more():
		var option: Option = Option.new()
		options[_core.take()] = option
		option.end = _core.take()
		option.room = _core.take()
		option.liking = _core.take()
		option.way = _core.take_several(_core.take())
