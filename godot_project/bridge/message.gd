class_name TfMessage
extends RefCounted
## One message of the bridge: two little-endian 32-bit lengths, a JSON object, then raw arrays.
##
## The object's [code]arrays[/code] lists each array's name, element type and shape, in order.
## A reply ends with its lengths once more.

const MAX_REQUEST_BYTES: int = 1 << 28
const MOST_COPIED_BYTES: int = 1 << 16

var fields: Dictionary

var _arrays: Array[Array] = []
var _bytes: PackedByteArray = []


func _init(content: Dictionary = {}) -> void:
	fields = content


## Waits for the next request. Returns null if the peer has gone or sent something else.
static func receive(peer: StreamPeer) -> TfMessage:
	var lengths: Array = peer.get_data(8)
	if lengths[0] != OK or lengths[1].decode_u32(0) > MAX_REQUEST_BYTES or lengths[1].decode_u32(4) > 0:
		return null
	var body: Array = peer.get_data(lengths[1].decode_u32(0))
	var content: Variant = JSON.parse_string(body[1].get_string_from_utf8()) if body[0] == OK else null
	return TfMessage.new(content) if content is Dictionary else null


func with_array(name: String, element: String, shape: Array, bytes: PackedByteArray) -> TfMessage:
	_arrays.append([name, element, shape])
	if _bytes:
		_bytes.append_array(bytes)
	else:
		_bytes = bytes.duplicate()
	return self


func send(peer: StreamPeer) -> Error:
	var text: PackedByteArray = (
		JSON.stringify(fields.merged({"arrays": _arrays}), "", false, true).to_utf8_buffer()
	)
	var lengths: PackedByteArray = PackedInt32Array([text.size(), _bytes.size()]).to_byte_array()
	if _bytes.size() < MOST_COPIED_BYTES:
		return peer.put_data(lengths + text + _bytes + lengths)
	var is_sent: bool = peer.put_data(lengths + text) == OK and peer.put_data(_bytes) == OK
	return peer.put_data(lengths) if is_sent else FAILED
