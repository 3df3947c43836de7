"""The error of images against the probe's path-traced pixels."""

import json
import tempfile
from pathlib import Path

import numpy as np
import OpenImageIO
from program import timed


def error_of(images: list[np.ndarray], truth: list[dict]) -> float:
    errors = []
    for image, view in zip(images, truth):
        true = np.array(view["radiance"])
        level = true.sum(axis=1)
        seen = image[..., :3].reshape(-1, 3)[view["pixels"]]
        errors.append(np.minimum(np.abs(seen - true).sum(axis=1) / (level + 0.1 * np.median(level[level > 0])), 1))
    return float(np.mean(errors))


def score_render(scene: Path, truth: list[dict], *options: object) -> tuple[float, float, int]:
    """The seconds, error and elements of one render of every camera."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        output = ["-o", folder / "{camera}.exr", "--stats", folder / "stats.json"]
        seconds = timed("render", scene, "-q", "--camera", "all", *output, *options).seconds
        images = [OpenImageIO.ImageBuf(str(folder / f"{view['name']}.exr")).get_pixels() for view in truth]
        return seconds, error_of(images, truth), json.loads((folder / "stats.json").read_text())["elements"]
