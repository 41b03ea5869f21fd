import json

import pytest

from python_agent import InputError, Order, generate
from python_agent.locks import claimed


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
    # A portrait can differ by a pixel, depending on what the engine drew before.
    for folder in (out, tmp_path / "whole"):
        (folder / "report/contact_sheet.png").unlink()
    assert contents(tmp_path / "whole") == {
        name: content for name, content in contents(out).items() if content != b"old"
    }
    assert len(json.loads((out / "report/summary.json").read_text())["levels"]) == 10
    assert not (out / "report/unfinished.json").exists()
