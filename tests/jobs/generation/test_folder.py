import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from samples import HARBOUR, towerforge, towerforge_process

from python_agent import InputError, Order, campaign, generate
from python_agent.files import write_atomically
from python_agent.locks import claimed
from python_agent.paths import GODOT_PROJECT

LEVEL = GODOT_PROJECT / "levels/1_first_steps.level"


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("[!.]*.*")}


def stop_at(count):
    def callback(made):
        if len(made.levels) == count:
            raise KeyboardInterrupt

    return callback


@pytest.mark.parametrize(
    ("held", "shard", "is_refused"),
    [
        (None, (1, 1), True),
        (range(1), (1, 1), True),
        (range(2), (2, 2), True),
        (range(1), (2, 2), False),
    ],
)
def test_a_second_writer_is_refused_unless_it_has_other_numbers(tmp_path, held, shard, is_refused):
    order = Order(count=2, shard=shard)
    with claimed(tmp_path, held):
        if is_refused:
            with pytest.raises(InputError, match="another command is writing it"):
                generate(tmp_path, order, formats="json", force=True)
        else:
            generate(tmp_path, order, formats="json")
    assert bool(contents(tmp_path)) != is_refused


@pytest.mark.slow
def test_the_contact_sheet_is_the_same_whatever_was_drawn_before(tmp_path):
    for formats in ("json", "png"):
        generate(tmp_path / formats, Order(count=40, waves=5), formats=formats)
    assert len({path.read_bytes() for path in tmp_path.glob("*/report/contact_sheet.png")}) == 1


def test_a_set_and_a_campaign_replace_each_other_whole(tmp_path):
    def names():
        return set(contents(tmp_path)) - {"level_001.level", "level_001.json"}

    generate(tmp_path, Order(waves=5), formats="json")
    of_a_set = names()
    campaign(tmp_path, count=1, formats="json", force=True)
    assert names() == {"campaign.json", "report.html", "rules.json"}
    generate(tmp_path, Order(waves=5), formats="json", force=True)
    assert names() == of_a_set


@pytest.mark.parametrize(
    "words",
    [["export", LEVEL, "--to=json"], ["photograph", HARBOUR / "boat.glb", "--views=2", "--held-out=0"]],
)
def test_of_two_commands_that_start_together_one_is_refused(tmp_path, words):
    with ThreadPoolExecutor() as threads:
        done = threads.map(lambda _: towerforge_process(*words, "--out", tmp_path), range(2))
    assert sorted(one.returncode for one in done) == [0, 2]


def test_fewer_photographs_leave_none_of_the_earlier_ones(tmp_path):
    for name in ("train/r_7.png", "test/r_0.png", "transforms_val.json"):
        write_atomically(tmp_path / name, "old")
    towerforge("photograph", HARBOUR / "boat.glb", "--views=1", "--held-out=0", "--force", "--out", tmp_path)
    assert set(contents(tmp_path)) == {"train/r_0.png", "transforms_train.json", "transforms_test.json"}


def test_a_replaced_set_leaves_nothing_behind_and_an_interrupted_one_goes_on(tmp_path):
    order, out = Order(count=10, difficulty=(0.3, 0.5), size=(8, 8), waves=5), tmp_path / "out"
    (out / "report").mkdir(parents=True)
    old = ["level_001.glb", "level_011.level", "report/summary.json", "report/contact_sheet.png"]
    for name in [*old, "notes.txt", "level_001_mine.level"]:
        (out / name).write_text("old")

    with pytest.raises(KeyboardInterrupt):
        generate(out, order, formats="json", force=True, callback=stop_at(9))

    assert {name for name, content in contents(out).items() if content == b"old"} == {
        "notes.txt",
        "level_001_mine.level",
    }
    with pytest.raises(InputError, match="--force"):
        generate(out, Order(count=10, seed=1), formats="json")
    seen = []
    resumed = generate(out, order, formats="json", callback=lambda made: seen.append(len(made.levels)))
    unbroken = generate(tmp_path / "whole", order, formats="json")
    assert (min(seen), resumed) == (8, unbroken)
    # In this tier engines are never new, so a portrait can differ by a pixel.
    for folder in (out, tmp_path / "whole"):
        (folder / "report/contact_sheet.png").unlink()
    assert contents(tmp_path / "whole") == {
        name: content for name, content in contents(out).items() if content != b"old"
    }
    assert len(json.loads((out / "report/summary.json").read_text())["levels"]) == 10
    assert not (out / "report/unfinished.json").exists()
