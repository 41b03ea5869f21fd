import numpy as np
import pytest

KINDS = ["open", "high", "road", "spawn", "base", "slot", "resource", "water", "trees", "rocks"]


def kinds_of(level):
    """An index into KINDS for each cell, row by row."""
    kinds = (np.array(level["heights"]) > 0).astype(int)
    (road,) = level["roads"]
    places = {"road": road, "spawn": road[:1], "base": road[-1:], "slot": level["slots"]}
    for kind, cells in (places | {"resource": level["resources"]} | level["scenery"]).items():
        for x, y in cells:
            kinds[y, x] = KINDS.index(kind)
    return kinds.ravel()


@pytest.mark.parametrize(("size", "proxy"), [(64, False), (50, False), (32, True)])
def test_a_levels_pixels_do_not_depend_on_its_place_or_neighbours(godot, valley, tangle, size, proxy):
    alone = [godot.frames([program], size, proxy)[0] for program in (valley, tangle)]
    order = [0, 1, 1, 0, 0] * 14
    together = godot.frames([(valley, tangle)[index] for index in order], size, proxy)
    assert not np.array_equal(*alone)
    assert np.array_equal(together, np.stack([alone[index] for index in order]))


@pytest.mark.parametrize("proxy", [False, True])
def test_a_frame_covers_exactly_the_grid_from_the_top_left(godot, proxy):
    program = "size 6x12\nroad 1 5\ngo east 3\nslot 1 6\nwater 5 0 0\nwater 0 11 0\nwave 1 normal"
    frame = godot.frames([program], 96, proxy)[0].astype(int)
    is_water = (frame[..., 2] > frame[..., 0] + 100) & (frame[..., 1] > 120)
    shares = is_water.reshape(12, 8, 6, 16).mean(axis=(1, 3))
    assert np.argwhere(shares > 0.4).tolist() == [[0, 5], [11, 0]]
    assert np.count_nonzero(shares > 0.05) == 2


@pytest.mark.parametrize(("pixels", "proxy"), [(6, False), (3, True)])
def test_every_kind_of_cell_can_be_read_from_its_own_pixels(godot, scatter, theme, pixels, proxy):
    programs = [scatter(theme, seed) for seed in range(40)]
    kinds = np.concatenate([kinds_of(result["level"]) for result in godot.inspect(programs)])
    frames = godot.frames(programs, pixels * 10, proxy).astype(np.float32)
    cells = frames.reshape(-1, 10, pixels, 10, pixels, 3).swapaxes(2, 3).reshape(len(kinds), -1)
    known, unknown = cells[:3000], cells[3000:]
    nearest = ((known**2).sum(axis=1) - 2 * unknown @ known.T).argmin(axis=1)
    for index, kind in enumerate(KINDS):
        assert (kinds[nearest][kinds[3000:] == index] == index).mean() >= 0.9, kind


def test_scenery_hides_no_road_or_slot(godot, theme):
    bare = f"size 5x5\ntheme {theme}\nroad 0 2\ngo east 4\nslot 2 0\nwave 1 normal\n"
    frames = godot.frames([bare, bare + "trees 2 2 3", bare + "rocks 2 2 3"], 100)
    for crowded in frames[1:]:
        assert np.array_equal(crowded[44:56], frames[0, 44:56])
        assert np.array_equal(crowded[4:16, 44:56], frames[0, 4:16, 44:56])
        assert not np.array_equal(crowded, frames[0])


def as_triangles(godot, programs, size):
    items = [{"program": text} for text in programs]
    return godot.renderers.ask(
        {"op": "frames", "size": size, "proxy": False, "sprites": False, "items": items}
    )["frames"]


def test_small_cells_are_sprites_that_look_like_the_triangles_and_large_ones_are_triangles(
    godot, scatter, theme
):
    tiny = f"size 5x5\ntheme {theme}\nroad 0 2\ngo east 4\nslot 2 0\nwave 1 normal\n"
    programs = [scatter(theme, 0), tiny, scatter(theme, 1), tiny]
    errors = np.abs(godot.frames(programs, 64).astype(int) - as_triangles(godot, programs, 64)).mean(
        (1, 2, 3)
    )
    assert errors[1] == errors[3] == 0
    assert 0 < errors[0] < 4 and 0 < errors[2] < 4


@pytest.mark.slow
def test_frames_stay_the_same_while_the_sheet_of_sprites_grows_and_starts_again(godot, valley, rng):
    def crags():
        heights = "".join(f"height {cell % 40} {cell // 40} {rng.integers(5)}\n" for cell in range(80, 1600))
        ponds = "".join(
            f"water {cell % 40} {cell // 40} 0\n" for cell in rng.choice(range(80, 1600), 700, False)
        )
        return f"size 40x40\nroad 0 0\ngo east 5\nslot 1 1\n{heights}{ponds}wave 1 normal\n"

    programs = [valley, *(crags() for _ in range(5)), valley]
    frames = godot.frames(programs, 64)
    assert np.array_equal(frames[0], frames[-1])
    assert np.array_equal(frames[1:6], godot.frames(programs[5:0:-1], 64)[::-1])
