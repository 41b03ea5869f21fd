@tool
class_name TfDefenceRows
extends RefCounted
## An episode as rows, which the core or the GDScript that specifies it gives alike.
##
## A row is made of 64-bit words. It has four floats of that size: whether the action was legal, its reward,
## the wave, and the share of lives lost, or -1 until the end. Then come the mask's bytes and the
## observation's 32-bit floats, each filled up to a whole word.

const OUTCOME_WORDS: int = 4
const NO_ACTION: int = -1
const REFUSED: int = -2

var board: TfBoard
## The actions of each slot.
var choices: int
var row: PackedInt64Array

var _version: int
var _slots: int = -1
var _specified: RefCounted


## Version 2 has at least [param least_choices] for each slot.
func _init(played_on: TfBoard, version: int, least_choices: int = 0) -> void:
	board = played_on
	_version = version
	choices = board.rules.towers.size() + 2
	if version == TfFeatureObserver.VERSION:
		choices = maxi(least_choices, TfFeatureObserver.choices_under(board.rules))


## In the core, where it has these inputs under the board's rules.
static func fastest(on: TfBoard, version: int, least_choices: int = 0) -> TfDefenceRows:
	if (version == TfFeatureObserver.VERSION or on.rules.format == 1) and TfCore.of(on) != null:
		return TfCoreDefence.new(on, version, least_choices)
	return TfDefenceRows.new(on, version, least_choices)


## The row after [param action], padded to [param slots]. Begin with [constant NO_ACTION]. One that is not
## legal, such as [constant REFUSED], changes nothing.
func step(action: int, slots: int) -> PackedInt64Array:
	if _specified == null and _version == TfFeatureObserver.VERSION:
		_specified = TfLiveDefence.new(board, choices)
	elif _specified == null:
		_specified = TfDefence.new(TfDefenderObserver.new(board))
	_slots = slots
	var figures: PackedFloat64Array = [1.0, 0.0]
	if action != NO_ACTION:
		figures = [float(_specified.is_legal(action)), _specified.step(action)]
	figures.append_array([game().wave, _specified.lost_share() if game().is_over() else -1.0])
	var bytes: PackedByteArray = figures.to_byte_array() + _specified.mask
	bytes.resize(8 * _first_float())
	var seen: Dictionary[String, PackedFloat32Array] = _specified.observe()
	var sizes: Dictionary[String, int] = _sizes()
	for name: String in sizes:
		var end: int = bytes.size() + 4 * sizes[name]
		bytes.append_array(seen[name].to_byte_array())
		bytes.resize(end)
	bytes.resize(8 * _words())
	row = bytes.to_int64_array()
	return row


func game() -> TfGame:
	return _specified.game


func reward() -> float:
	return row.slice(1, 2).to_byte_array().decode_double(0)


func is_over() -> bool:
	return row[3] >= 0


func mask() -> PackedByteArray:
	return row.slice(OUTCOME_WORDS, _first_float()).to_byte_array().slice(0, 1 + _slots * choices)


func observe() -> Dictionary[String, PackedFloat32Array]:
	var floats: PackedFloat32Array = row.slice(_first_float()).to_byte_array().to_float32_array()
	var sizes: Dictionary[String, int] = _sizes()
	var seen: Dictionary[String, PackedFloat32Array] = {}
	var at: int = 0
	for name: String in sizes:
		seen[name] = floats.slice(at, at + sizes[name])
		at += sizes[name]
	return seen


func _first_float() -> int:
	return OUTCOME_WORDS + (_slots * choices + 8) / 8


func _words() -> int:
	var floats: int = 0
	for size: int in _sizes().values():
		floats += size
	return _first_float() + (floats + 1) / 2


func _sizes() -> Dictionary[String, int]:
	var shapes: Dictionary[String, Array] = TfDefenderObserver.shapes(board.rules, _slots)
	if _version == TfFeatureObserver.VERSION:
		shapes = TfFeatureObserver.shapes(choices, _slots)
	var sizes: Dictionary[String, int] = {}
	for name: String in shapes:
		sizes[name] = 1
		for side: int in shapes[name]:
			sizes[name] *= side
	return sizes
