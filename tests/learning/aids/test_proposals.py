import itertools
import time

import numpy as np
import pytest

from python_agent import InputError, load_settings
from python_agent.config.aids import Aids
from python_agent.learning.aids.language_models import NoAnswer, language_model
from python_agent.learning.aids.proposals import chat_for, proposed
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.policies.writing import at_random, write_programs
from python_agent.levels.brief import Brief

BRIEF = Brief((14, 9), 0.4, 30)
CHAT = chat_for(BRIEF, [])


def rewritten(godot, answers):
    """The programs that the builder makes of the answers, and how many answers were whole."""
    rng, briefs = np.random.default_rng(0), [BRIEF] * len(answers)
    planned, whole = proposed(godot, lambda *_: answers, briefs, [CHAT] * len(answers), rng, print)
    written = write_programs(
        BatchedDesignerEnv(godot),
        at_random,
        [brief for brief, _ in planned],
        rng,
        plans=[plan for _, plan in planned],
    )
    return [one.program for one in written], whole


def test_an_answer_in_the_designers_words_is_written_again_exactly(godot):
    layouts = [{"size": [14, 9], "road_length": 28, "roads": roads} for roads in (1, 2, 3)]
    programs = [draft["program"] for draft in godot.draft(layouts, range(3))]
    answers = [
        programs[0],
        f"Sure!\n```level\n{programs[1]}```\nEnjoy.",
        programs[2].upper().replace("\n", "\r\n"),
    ]
    assert rewritten(godot, answers) == (programs, 3)


def test_other_words_become_the_nearest_and_what_is_no_level_is_dropped(godot, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    loose = f"size 14x9\nroad 0 4\ngo east 13\n{code}\nslot 3 3\ngold 155\nwave 13 fast\nstrength 99\n"
    junk = [code, "", "\0\ud800", loose.replace("14x9", "15x9"), loose + "#" * 20_000, loose + "?\n" * 50]

    [program], whole = rewritten(godot, [loose, *junk])

    assert all(
        line in program
        for line in ("east 12\n  go east 1\nslot 3 3", "gold 150", "wave 12 fast", "strength 98")
    )
    assert not whole and not (tmp_path / "ran").exists()


def dripping():
    while True:
        time.sleep(0.02)
        yield b" "


@pytest.mark.parametrize(
    ("reply", "seconds", "words"),
    [
        ((401, [b"bad key sk-secret"]), 60, "status 401"),
        ((307, []), 60, "status 307"),
        ((200, [b"<html>sk-secret"]), 60, "no chat completion"),
        ((200, [b'{"choices": [{"message": {"content": null}}]}']), 60, "no chat completion"),
        (
            (200, [b'{"choices": [{"message": {"content": ""}, "finish_reason": "length"}]}']),
            60,
            "raise that",
        ),
        ((200, [b"[" * 100_000]), 60, "no chat completion"),
        ((200, itertools.repeat(b" " * 4096)), 60, "more than 256 KB"),
        ((200, dripping()), 0.2, "no reply within"),
    ],
)
def test_a_bad_reply_is_no_answer_and_never_quotes_the_key(chat_server, monkeypatch, reply, seconds, words):
    monkeypatch.setenv("TOWERFORGE_API_KEY", "sk-secret\n")
    chat_server.answer = lambda _: reply
    settings = Aids(proposal_model="any", proposal_address=chat_server.address, proposal_seconds=seconds)

    [answer] = language_model(settings)([CHAT], 0)

    assert isinstance(answer, NoAnswer) and words in str(answer) and "secret" not in str(answer)
    assert len(chat_server.asked) <= 1


def test_a_reasoning_model_is_asked_in_its_own_terms_and_a_busy_one_again(chat_server):
    replies = iter([(429, []), "first", "second"])
    chat_server.answer = lambda asked: (
        (400, []) if {"max_tokens", "temperature"} & set(asked) else next(replies)
    )
    model = language_model(
        Aids(proposal_model="any", proposal_address=chat_server.address, proposal_tokens=9)
    )

    assert model([CHAT], 0) + model([CHAT], 0) == ["first", "second"]
    assert [asked.get("max_completion_tokens") for *_, asked in chat_server.asked] == [None, 9, 9, 9]


@pytest.mark.parametrize(
    ("override", "words"),
    [
        ("aids.proposals=stuck", "needs a proposal_model"),
        ("aids.proposal_address=http://me:secret@127.0.0.1/v1", "TOWERFORGE_API_KEY"),
        ("aids.exploration_schedule=[[0.5, 1], [0.2, 1]]", "must rise"),
    ],
)
def test_settings_that_cannot_be_followed_are_refused(override, words):
    with pytest.raises(InputError, match=words) as caught:
        load_settings(None, [override], environ={})
    assert "secret" not in str(caught.value)


@pytest.mark.slow
def test_a_real_small_model_answers_within_its_limit_and_repeats_for_a_seed(tmp_path):
    model = language_model(Aids(proposal_model="HuggingFaceTB/SmolLM2-135M-Instruct", proposal_tokens=4))
    chats = [[{"role": "user", "content": "Name a tower."}]]
    [answer] = model(chats, 1)
    assert 0 < len(answer.split()) <= 4 and model(chats, 1) == [answer]
    [nothing] = language_model(Aids(proposal_model=str(tmp_path)))(chats, 1)
    assert "no usable chat model" in str(nothing)
