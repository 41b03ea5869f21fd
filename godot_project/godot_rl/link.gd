class_name TfRlLink
extends RefCounted
## The connection to a godot-rl trainer: frames of a 4-byte little-endian length and JSON.
##
## Nothing here waits. The trainer starts the game before it listens, so connecting is tried again.

const MAX_FRAME_BYTES: int = 1 << 24
const RETRY_MILLISECONDS: int = 100

var has_connected: bool = false
var is_closed: bool = false
## Why it closed, if the trainer did not simply go.
var problem: String = ""

var _port: int
var _peer: StreamPeerTCP = StreamPeerTCP.new()
var _next_try: int = 0
var _inbox: PackedByteArray = []
var _outbox: PackedByteArray = []


func _init(port: int) -> void:
	_port = port


## The next message, or an empty one if none has arrived in full.
func receive() -> Dictionary:
	_poll()
	if _inbox.size() < 4 or problem:
		return {}
	var length: int = _inbox.decode_u32(0)
	if length > MAX_FRAME_BYTES:
		return _refuse("a frame of %d bytes" % length)
	if _inbox.size() < 4 + length:
		return {}
	var json: JSON = JSON.new()
	var parsed: Error = json.parse(_inbox.slice(4, 4 + length).get_string_from_utf8())
	_inbox = _inbox.slice(4 + length)
	if parsed != OK or json.data is not Dictionary or json.data.get("type") is not String:
		return _refuse("something that is no godot-rl message")
	return json.data


func send(message: Dictionary) -> void:
	var text: PackedByteArray = JSON.stringify(message, "", false).to_utf8_buffer()
	_outbox.append_array(PackedInt32Array([text.size()]).to_byte_array() + text)
	_poll()


func _poll() -> void:
	_peer.poll()
	if _peer.get_status() != StreamPeerTCP.STATUS_CONNECTED:
		is_closed = has_connected
		if not is_closed and _peer.get_status() != StreamPeerTCP.STATUS_CONNECTING:
			_try_to_connect()
		return
	if not has_connected:
		has_connected = true
		_peer.set_no_delay(true)
	if not _outbox.is_empty():
		_outbox = _outbox.slice(_peer.put_partial_data(_outbox)[1])
	if _peer.get_status() == StreamPeerTCP.STATUS_CONNECTED and _peer.get_available_bytes() > 0:
		_inbox.append_array(_peer.get_partial_data(_peer.get_available_bytes())[1])


func _try_to_connect() -> void:
	if Time.get_ticks_msec() >= _next_try:
		_next_try = Time.get_ticks_msec() + RETRY_MILLISECONDS
		_peer = StreamPeerTCP.new()
		_peer.connect_to_host("127.0.0.1", _port)


func _refuse(what: String) -> Dictionary:
	problem = "The trainer sent %s." % what
	is_closed = true
	return {}
