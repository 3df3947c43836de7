"""A scene as flat arrays of triangles, for the peers."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from program import probe


@dataclass
class Scene:
    corners: np.ndarray  # [triangle, corner, xyz]
    normals: np.ndarray  # The same.
    material: np.ndarray  # Each triangle's row in the two tables below.
    reflectance: np.ndarray
    emission: np.ndarray
    lights: list[dict]
    cameras: list[dict]
    width: int
    height: int

    def indexed(self) -> tuple[np.ndarray, np.ndarray]:
        """Rows of a position and a normal, and each triangle's three."""
        corners = np.concatenate([self.corners, self.normals], axis=2).reshape(-1, 6)
        vertices, index = np.unique(corners.view("V24").ravel(), return_inverse=True)
        return vertices.view(np.float32).reshape(-1, 6), index.astype(np.uint32).reshape(-1, 3)


def unit(v: np.ndarray) -> np.ndarray:
    return v / np.maximum(np.linalg.norm(v, axis=-1, keepdims=True), 1e-30)


def camera_axes(camera: dict) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Right, up and forward."""
    up, forward = np.array(camera["up"]), np.array(camera["forward"])
    return np.cross(forward, up), up, forward


def colour_of(light: dict) -> np.ndarray:
    return np.array(next(light[key] for key in ("radiance", "irradiance", "intensity") if key in light))


def load(path: Path, scratch: Path) -> Scene:
    rest = probe("flatten", path, scratch / "triangles")
    rows = np.fromfile(scratch / "triangles", np.float32).reshape(-1, 8, 3)
    table, material = np.unique(rows[:, 6:], axis=0, return_inverse=True)
    return Scene(rows[:, 0:6:2], rows[:, 1:6:2], material.ravel(), table[:, 0], table[:, 1], **rest)
