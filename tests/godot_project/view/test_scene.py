import numpy as np
import pytest
from PIL import Image

LEVELS = ["valley", "tangle"]


def picture(examined, name):
    return np.asarray(Image.open(examined["folder"] / f"{name}.png"), float)


@pytest.mark.parametrize("level", LEVELS)
def test_cost_is_the_count_of_the_built_scene(examined, level):
    assert examined[level]["cost"] == examined[level]["counted"] | {"model_triangles": 0}


def test_cost_grows_with_scenery(godot, valley):
    plain, wooded = (result["cost"] for result in godot.inspect([valley, valley + "trees 5 8 2"]))
    assert wooded["triangles"] > plain["triangles"]
    assert wooded["draw_calls"] > plain["draw_calls"]


@pytest.mark.parametrize("level", LEVELS)
def test_the_view_leaves_the_level_unchanged(examined, level):
    assert examined[level]["unchanged"]


@pytest.mark.parametrize("level", LEVELS)
def test_a_walker_stays_on_the_roads_surface_and_never_jumps(examined, level):
    x, y, z, surface = np.array(examined[level]["walk"]).T
    assert np.abs(y - surface).max() < 0.06
    assert np.hypot(np.diff(x), np.diff(z)).max() < 0.101
    assert (x[0], z[0]) == (0.5, 2.5)
    assert np.ptp(y) > 0.25


def test_towers_grow_by_tier_and_aim_their_heads(examined):
    for kind, tiers in examined["towers"].items():
        first, second, third, beyond = (tier["top"] for tier in tiers)
        assert first + 0.1 < second < third - 0.1, kind
        assert beyond == third
        assert tiers[0]["aim"] == pytest.approx([0.6, 0, 0.8], abs=1e-4)


def test_no_two_enemies_have_the_same_proportions(examined):
    sizes = np.array(list(examined["enemies"].values()))
    gaps = np.abs(sizes[:, None] - sizes).max(axis=2)
    assert gaps[~np.eye(len(sizes), dtype=bool)].min() > 0.08


@pytest.mark.parametrize("unit", ["tower", "enemy"])
def test_a_unit_changes_only_a_small_part_of_the_portrait(examined, unit):
    changed = np.abs(picture(examined, "valley") - picture(examined, f"valley-{unit}")).max(axis=2) > 20
    assert 0.001 < changed.mean() < 0.03


@pytest.mark.parametrize("level", LEVELS)
def test_a_glb_looks_the_same_when_loaded_back(examined, level):
    scene = picture(examined, level)
    difference = np.abs(scene - picture(examined, f"{level}-glb"))
    assert scene.std(axis=1).mean() > 15
    assert difference.mean() < 0.5
    assert (difference > 16).mean() < 0.001


@pytest.mark.parametrize(("width", "height"), [(320, 120), (120, 320)])
def test_a_portrait_holds_the_whole_level_in_any_shape(godot, valley, width, height):
    red, green, blue = godot.portrait(valley, width, height).astype(int).transpose(2, 0, 1)
    assert red.shape == (height, width)
    rows, columns = np.nonzero(np.maximum(red, green) > blue + 15)  # Nothing in the meadow's sky is.
    assert 0 < rows.min() < rows.max() < height - 1
    assert 0 < columns.min() < columns.max() < width - 1
    assert max(np.ptp(rows) / height, np.ptp(columns) / width) > 0.7
