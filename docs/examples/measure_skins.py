"""Photographs, skins and scores the objects of skin_objects.py: python docs/examples/measure_skins.py DIR

More words name the objects to take. Each line of output is one object's figures, as JSON.
"""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import skin_objects

from python_agent.jobs.skins.capture import View, read_capture
from python_agent.jobs.skins.photography import ANGLE, draw_in_godot
from python_agent.jobs.skins.scores import likeness, nearest_pictures, overlap

SIZE = 128


def towerforge(*words):
    command = [sys.executable, "-m", "towerforge", *map(str, words)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def scores(views, capture):
    pictures = [view.over(capture.backdrop) for view in views]
    return likeness(pictures, capture) | {"overlap": overlap(views, capture)}


def in_godot(model, data_to_model, capture):
    """The skin as Godot draws it from the held-out cameras."""
    poses = [data_to_model @ capture.to_data @ view.camera.pose for view in capture.held_out]
    for pose in poses:
        pose[:3, :3] /= np.linalg.norm(pose[:3, 0])
    drawn = zip(capture.held_out, draw_in_godot(model, poses, ANGLE, SIZE), strict=True)
    return [View(view.camera, pixels, view.counted) for view, pixels in drawn]


def measure(name, folder):
    data, skin = folder / "pictures" / name, folder / f"{name}.glb"
    towerforge(
        "photograph", skin_objects.write(name, folder / "models"), "--out", data, "--size", SIZE, "--force"
    )
    started, before = time.monotonic(), resource.getrusage(resource.RUSAGE_CHILDREN)
    report = json.loads(towerforge("skin", data, "--out", skin, "--device", "cpu", "--json"))
    seconds, after = time.monotonic() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    capture = read_capture(data, SIZE)
    return {
        "object": name,
        "field": {"psnr": report["psnr"], "ssim": report["ssim"]},
        "mesh_in_godot": scores(in_godot(skin, np.array(report["data_to_model"]), capture), capture),
        "nearest_picture": scores(nearest_pictures(capture), capture),
        "triangles": report["triangles"],
        "seconds": round(seconds),
        "cpu_seconds": round(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime),
        "most_megabytes_so_far": after.ru_maxrss // 1024,
    }


if __name__ == "__main__":
    for name in sys.argv[2:] or ("watchtower", "keep", "urn"):
        print(json.dumps(measure(name, Path(sys.argv[1]))), flush=True)
