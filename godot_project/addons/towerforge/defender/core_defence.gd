@tool
class_name TfCoreDefence
extends TfDefenceRows
## An episode whose every step is one call of the core. Its [method game] has no replay.

var _core: TfCore
var _request: TfCore.Request = TfCore.Request.DEFEND_1
var _head: PackedInt64Array = []
var _saved: PackedInt64Array
var _actions: int
var _row_words: int


func _init(played_on: TfBoard, version: int, least_choices: int = 0) -> void:
	super(played_on, version, least_choices)
	_core = TfCore.of(board)
	_saved = PackedInt64Array([0]) + TfGame.new(board).state()
	_actions = 1 + board.level.slots.size() * choices
	if version == TfFeatureObserver.VERSION:
		_request = TfCore.Request.DEFEND_2
		_head = [choices]


func step(action: int, slots: int) -> PackedInt64Array:
	var is_open: bool = action >= 0 and action < _actions and row[3] < 0
	if action != NO_ACTION and not (is_open and row[OUTCOME_WORDS + action / 8] >> action % 8 * 8 & 1):
		action = REFUSED
	if slots != _slots:
		_slots = slots
		_row_words = _words()
	row = _core.ask(_request, _head + PackedInt64Array([slots, action]) + _saved)
	_saved = row.slice(_row_words)
	row.resize(_row_words)
	return row


func game() -> TfGame:
	return TfCoreGame.restored(board, _saved.slice(1 + _saved[0]))
