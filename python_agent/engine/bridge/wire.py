"""Messages: two little-endian 32-bit lengths, a JSON object, then the raw arrays that it lists.

A reply ends with its lengths once more, so that bytes lost or gained in its arrays cannot pass unseen.
"""

import json
import math
import socket
import struct
import time
from typing import Any

import numpy as np

from python_agent.errors import EngineError

Message = dict[str, Any]

PROTOCOL = 1
MAX_BYTES = 1 << 28
LENGTHS = struct.Struct("<II")
ELEMENTS = {"uint8": "u1", "int32": "<i4", "float32": "<f4"}


def send(connection: socket.socket, message: Message, deadline: float) -> None:
    text = json.dumps(message, allow_nan=False, ensure_ascii=False, separators=(",", ":")).encode()
    _wait_until(connection, deadline)
    connection.sendall(LENGTHS.pack(len(text), 0) + text)


def is_arriving(connection: socket.socket, seconds: float) -> bool:
    """Whether a message begins, or the connection ends, within this time."""
    connection.settimeout(seconds)
    try:
        connection.recv(1, socket.MSG_PEEK)
    except TimeoutError:
        return False
    return True


def receive(connection: socket.socket, deadline: float) -> Message:
    """The next message, with each array under its name. `deadline` is on the monotonic clock."""
    lengths = _read(connection, LENGTHS.size, deadline)
    text_length, array_length = LENGTHS.unpack(lengths)
    if text_length + array_length > MAX_BYTES:
        size = text_length + array_length
        raise EngineError(f"a message of {size} bytes is over the limit of {MAX_BYTES}", "bad_message")
    try:
        text, arrays, ending = (
            _read(connection, count, deadline) for count in (text_length, array_length, LENGTHS.size)
        )
    except EngineError:
        raise EngineError("the connection closed within a message", "bad_message") from None
    if ending != lengths:
        raise EngineError("a malformed message: it does not end where it should", "bad_message")
    return decode(text, arrays)


def decode(text: bytes | bytearray, arrays: bytes | bytearray) -> Message:
    try:
        # Godot leaves most control characters in strings unescaped.
        message: Message = json.loads(text, strict=False)
        offset = 0
        for name, element, shape in message.pop("arrays"):
            array = np.frombuffer(arrays, ELEMENTS[element], math.prod(map(int, shape)), offset)
            message[name] = array.reshape(shape)
            offset += array.nbytes
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise EngineError(f"a malformed message: {error!r}", "bad_message") from error
    if offset != len(arrays):
        raise EngineError("a malformed message: its arrays do not match their list", "bad_message")
    return message


def _read(connection: socket.socket, count: int, deadline: float) -> bytearray:
    buffer = bytearray(count)
    rest = memoryview(buffer)
    while rest:
        _wait_until(connection, deadline)
        received = connection.recv_into(rest)
        if not received:
            raise EngineError("the connection closed")
        rest = rest[received:]
    return buffer


def _wait_until(connection: socket.socket, deadline: float) -> None:
    left = deadline - time.monotonic()
    if left <= 0:
        raise TimeoutError("timed out")
    connection.settimeout(left)
