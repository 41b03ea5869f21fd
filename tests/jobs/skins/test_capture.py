import json

import numpy as np
import pytest
import traced
from PIL import Image

from python_agent.errors import InputError
from python_agent.jobs.skins.capture import read_capture
from python_agent.jobs.skins.hull import Hull, find_region


def read(folder, document=None, **options):
    if document is not None:
        traced.write_json(folder, document)
    return read_capture(folder, 64, **options)


def test_files_as_windows_saves_them_give_the_same_capture(small):
    folder, document = small
    clean = read(folder).fingerprint()
    for index, frame in enumerate(document["frames"]):
        frame["file_path"] = [f"./images/r_{index}", f"Images\\R_{index}.PNG"][index % 2]
    (folder / "transforms.json").unlink()
    text = json.dumps(document, indent=1).replace("\n", "\r\n")
    (folder / "Transforms.JSON").write_bytes(text.encode("utf-8-sig"))
    assert read(folder).fingerprint() == clean


def test_held_out_pictures_are_the_named_ones_and_never_train(small):
    folder, document = small
    frames, names = document["frames"], [frame["file_path"] for frame in document["frames"]]

    def split(changed):
        capture = read(folder, changed)
        training, held_out = (
            {view.pixels.tobytes() for view in views} for views in (capture.training, capture.held_out)
        )
        assert not training & held_out
        return len(training), len(held_out)

    assert split(document) == (14, 2)
    assert split(document | {"test_filenames": names[:3]}) == (13, 3)
    assert split(document | {"train_filenames": names[:9], "val_filenames": names[12:]}) == (9, 4)
    assert split(document | {"train_filenames": names, "test_filenames": names}) == (14, 2)
    traced.write_json(folder, document | {"frames": frames[:11]}, "transforms_train.json")
    traced.write_json(folder, document | {"frames": frames[11:]}, "transforms_test.json")
    assert split(None) == (11, 5)
    traced.write_json(folder, document | {"frames": frames[:11]}, "transforms_test.json")
    assert split(None) == (10, 1)


def test_missing_pictures_are_named(small, caplog):
    folder, _ = small
    for index in (2, 9):
        (folder / f"images/r_{index}.png").unlink()
    with pytest.raises(InputError, match=r"2 of its 16 .*r_2\.png, .*r_9\.png.*--skip-missing"):
        read(folder)
    assert len(read(folder, skip_missing=True).training) == 12
    assert "r_9.png" in caplog.text


@pytest.mark.parametrize("scale", [1e-3, 1e4])
def test_the_object_is_found_at_any_scale_and_place_and_up_follows_the_cameras(small, scale):
    folder, document = small
    turn, shift = np.array([[0.6, 0, 0.8], [0, 1, 0], [-0.8, 0, 0.6]]), scale * np.array([5e5, -2e5, 40])
    for frame in document["frames"]:
        matrix = np.array(frame["transform_matrix"])
        matrix[:3] = turn @ matrix[:3]
        matrix[:3, 3] = matrix[:3, 3] * scale + shift
        frame["transform_matrix"] = matrix.tolist()
    capture = read(folder, document)
    box = find_region(capture, Hull(capture.training)).box.double().numpy()
    low, high = (box * capture.to_data[0, 0] + capture.to_data[:3, 3] - shift) / scale
    for centre, radius, _ in traced.BALLS:
        assert (low < turn @ centre - radius).all() and (turn @ centre + radius < high).all()
    assert (high - low).max() < 2.4
    assert capture.up == pytest.approx(turn[:, 2], abs=1e-6)


def test_masks_cut_the_object_out_or_hide_a_part_of_the_picture(small):
    folder, document = small
    true = read(folder).training[0].pixels[..., 3]
    for frame in document["frames"]:
        image = Image.open(folder / frame["file_path"])
        frame["mask_path"] = frame["file_path"].replace("r_", "mask_")
        image.getchannel("A").save(folder / frame["mask_path"])
        traced.on_white(image).save(folder / frame["file_path"])
    capture = read(folder, document)
    assert capture.outline == "alpha" and (capture.training[0].pixels[..., 3] == true).all()

    passer_by = np.ones((16, 16), bool)
    passer_by[6:, 3:7] = False
    for frame in document["frames"]:
        Image.fromarray(passer_by).save(folder / frame["mask_path"])
    capture = read(folder)
    assert capture.outline == "backdrop" and (capture.training[0].counted == passer_by).all()
    assert ((capture.training[0].pixels[..., 3] > 0) == (true > 0)).all()

    rim = np.pad(np.ones((14, 14), bool), 1)
    Image.fromarray(rim).save(folder / "mask.png")
    for frame in document["frames"]:
        frame["mask_path"] = "mask.png"
    capture = read(folder, document)
    assert capture.outline == "scene" and (capture.training[0].counted == rim).all()


def every_matrix(change):
    def apply(document):
        for frame in document["frames"]:
            frame["transform_matrix"] = change(np.array(frame["transform_matrix"])).tolist()

    return apply


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda d: d.pop("camera_angle_x"), r"frames\[0\]: no focal length"),
        (lambda d: d.update(camera_angle_x=40), "camera_angle_x: .*radians"),
        (lambda d: d.update(w=32, h=20), "w and h say 32x20, but .*r_0.png is 16x16"),
        (lambda d: d.update(camera_model="EQUIRECTANGULAR"), "camera_model: .*OPENCV_FISHEYE"),
        (lambda d: d.update(latlong=True), "`latlong` lenses are not read"),
        (lambda d: d.update(k1=float("nan")), "k1: .*finite"),
        (lambda d: d.update(test_filenames=["b.png"]), "test_filenames names .*b.png"),
        (lambda d: d.update(frames=d["frames"][:3]), "only 2 frames"),
        (lambda d: d.update(frames=d["frames"] * 200), "frames: .*at most 2000"),
        (lambda d: d["frames"][3].pop("transform_matrix"), r"frames\[3\].transform_matrix: Field required"),
        (lambda d: d["frames"][3].update(file_path="transforms.json"), "not a picture"),
        (every_matrix(np.transpose), "is it transposed"),
        (every_matrix(lambda m: m * [1, -1, -1, 1]), "negate the second and third columns"),
        (every_matrix(lambda m: m * [1, -1, 1, 1]), "not a rotation"),
        (every_matrix(lambda m: np.eye(4)), "all cameras look the same way"),
    ],
)
def test_a_mistake_is_named_with_its_file(small, spoil, words):
    folder, document = small
    spoil(document)
    with pytest.raises(InputError, match=rf"transforms\.json.*{words}"):
        read(folder, document)


@pytest.mark.parametrize(
    ("text", "words"),
    [('{\n"frames": [,', "line 2"), ("[" * 100_000, "nested too deeply"), ("[]", "expected an object")],
    ids=["syntax", "nesting", "list"],
)
def test_text_that_is_no_listing_is_refused(tmp_path, text, words):
    (tmp_path / "transforms.json").write_text(text)
    with pytest.raises(InputError, match=words):
        read(tmp_path)
