import json
import socket
import time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from python_agent.engine.bridge import wire
from python_agent.errors import EngineError


def received(data, close=True, seconds=30):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.sendall(data)
        if close:
            theirs.close()
        return wire.receive(ours, time.monotonic() + seconds)


def packet(fields, arrays=b""):
    text = json.dumps(fields).encode()
    lengths = wire.LENGTHS.pack(len(text), len(arrays))
    return lengths + text + arrays + lengths


def test_arrays_arrive_under_their_names():
    values = np.arange(6, dtype="<f4").reshape(2, 3)
    listed = [["bytes", "uint8", [3]], ["values", "float32", [2, 3]]]
    message = received(packet({"name": "é", "arrays": listed}, b"abc" + values.tobytes()))
    assert message["name"] == "é"
    assert message["bytes"].tobytes() == b"abc"
    assert (message["values"] == values).all()


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (packet({"arrays": []})[:-3], "closed"),
        (wire.LENGTHS.pack(2**31, 0), "over the limit"),
        (packet({"arrays": [["x", "object", [1]]]}, bytes(8)), "malformed"),
        (packet({"arrays": [["x", "uint8", [9]]]}, bytes(8)), "malformed"),
        (packet({"arrays": []}, bytes(8)), "malformed"),
        (packet([1]), "malformed"),
        (packet({"arrays": [["x", "uint8", [4]]]}, b"abcd").replace(b"ab", b"a!b"), "does not end"),
    ],
)
def test_a_cut_oversized_or_malformed_message_is_refused(data, problem):
    with pytest.raises(EngineError, match=problem):
        received(data)


def test_a_silent_peer_runs_into_the_deadline():
    with pytest.raises(TimeoutError):
        received(b"abc", close=False, seconds=0.05)


anything = st.recursive(
    st.none() | st.integers() | st.sampled_from(["uint8", "int32", ""]), st.lists, max_leaves=8
)


@settings(derandomize=True, deadline=None, database=None)
@given(anything, st.binary(max_size=8))
def test_any_list_of_arrays_is_decoded_whole_or_refused(listed, arrays):
    try:
        message = wire.decode(json.dumps({"arrays": listed}).encode(), arrays)
    except EngineError as error:
        assert "malformed" in str(error)
    else:
        assert sum(array.nbytes for array in message.values()) == len(arrays)


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(st.integers(0, 90), st.integers(0, 8), st.binary(max_size=8))
def test_a_damaged_message_is_decoded_or_refused_and_never_a_crash(at, removed, inserted):
    whole = packet({"name": "level", "arrays": [["x", "int32", [2, 1]]]}, bytes(8))
    try:
        assert isinstance(received(whole[:at] + inserted + whole[at + removed :]), dict)
    except EngineError as error:
        assert error.kind in ("bad_message", "engine_died")
