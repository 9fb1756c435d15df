"""The script of the animation: poses to pass through, and the matrices that join them.

A pose says how far each operation has got, from 0 to 1. `assets/lib/lab/play.mjs` blends them:

    point = (y − reduce·lost) · R(turn) · mirror · divisor^(1 − scale) + (1 − shift)·mean
"""

from dataclasses import dataclass, replace

import numpy as np

from components.figures.base.canvas import cloud, frame
from components.figures.base.plain import Props
from components.figures.base.scatter import bounding_box
from components.figures.base.scene import Scene
from components.figures.centered import TREATMENT
from components.figures.raw import titles
from pca_core.blocks import Floats
from pca_core.geometry.rotation_path import Turn, plan_turn
from pca_server.state import Stage

FURTHEST_ORIGIN = 4  # widths of the cloud; beyond this, showing it would shrink the cloud to a dot


@dataclass(frozen=True)
class Pose:
    frame: Props  # what is in sight, measured from the cloud's mean
    titles: list[str]
    stage: Stage | None = None  # None for a pose on the way to the next stage
    shift: int = 0
    scale: int = 0
    turn: int = 0
    mirror: int = 0
    reduce: int = 0
    arrows: int = 0
    originals: int = 0


def kept_in_animation(scene: Scene) -> int:
    """How many components the animation keeps: never all, or reducing would show nothing."""
    return max(1, min(scene.kept, scene.result.rank - 1))


def animation(scene: Scene) -> Props:
    """The script that the browser plays: the points, the rotation, and the poses in order."""
    projection, centered = scene.projection, scene.result.centered
    pair, shown, k = projection.pair, projection.shown, kept_in_animation(scene)
    mirrored_axis = 0 if shown[0] in projection.axes.flipped else 1
    turn = plan_turn(pair, projection.weights[:, shown], mirrored_axis)

    eigenvalues, seen = scene.result.components.eigenvalues, turn.basis.T @ projection.weights
    points = centered.rotate(turn.basis, scene.drawn)
    kept = centered.rotate(projection.weights[:, :k] @ seen[:, :k].T, scene.drawn)
    tips = seen[:, shown].T * np.sqrt(eigenvalues[shown])[:, None]
    return {
        "cloud": cloud(scene),
        "points": points,
        "lost": points - kept,
        "keptCovariance": seen[:, :k] * eigenvalues[:k] @ seen[:, :k].T,
        "lostCovariance": seen[:, k:] * eigenvalues[k:] @ seen[:, k:].T,
        "arrows": [
            {"component": n, "tip": tip, "lost": n >= k} for n, tip in zip(shown, tips, strict=True)
        ],
        "planes": [plane._asdict() for plane in turn.planes],
        "mirror": turn.mirror,
        "mean": centered.mean[pair],
        "divisor": centered.divisor[pair],
        "poses": _poses(scene, turn, points, kept),
    }


def _poses(scene: Scene, turn: Turn, points: Floats, kept: Floats) -> list[Pose]:
    """The poses from the raw cloud, through centering and rotating, to the rebuilt one."""
    centered, pair, scale = scene.result.centered, scene.projection.pair, scene.result.scale
    names = titles(scene)
    mean, in_units = centered.mean[pair], points[:, :2] * centered.divisor[pair]
    cloud_box, sd = bounding_box(in_units), centered.sd[pair]
    same_scale = bool(scale == "center" or sd.max() < 4 * sd.min())
    # If the origin is near enough to show, the frame widens to it, and then the cloud moves.
    is_near = (np.abs(mean) < FURTHEST_ORIGIN * np.ptp(cloud_box, axis=0)).all()
    raw = Pose(frame(cloud_box, same_scale), names, "raw")
    poses = [raw]

    def then(**changes: object) -> None:
        """Add a pose that differs from the last by `changes`."""
        poses.append(replace(poses[-1], **({"stage": None} | changes)))  # type: ignore[arg-type]

    both = np.vstack([points, kept])
    reach = np.max([np.abs(both @ turn.at(t)[:, :2]).max(0) for t in np.linspace(0, 1, 13)], axis=0)
    turning, less_mean = frame(bounding_box(reach, -reach)), [f"{name} − mean" for name in names]
    if is_near:
        wide = bounding_box(in_units, in_units - mean)
        then(frame=frame(wide, same_scale))
        then(shift=1, frame=frame(wide + mean, same_scale), titles=less_mean)
    if scale == "center":
        then(stage="centered", shift=1, frame=turning, titles=less_mean)
    else:
        then(stage="centered", shift=1, frame=frame(cloud_box, same_scale), titles=less_mean)
        then(
            stage="scaled",
            scale=1,
            frame=turning,
            titles=[f"{name} {TREATMENT[scale]}" for name in names],
        )
    then(arrows=1)
    unturned = poses[-1]
    components = [*(f"PC{n + 1}" for n in scene.projection.shown), ""][:2]
    then(stage="rotated", turn=1, titles=components)
    if is_mirrored := (turn.mirror < 0).any():
        then(stage="mirrored", mirror=1)
    then(stage="reduced", reduce=1)
    if is_mirrored:
        then(mirror=0)
    then(turn=0, titles=unturned.titles)
    rebuilt_box = bounding_box(in_units, kept[:, :2] * centered.divisor[pair])
    poses.append(
        replace(raw, stage="rebuilt", frame=frame(rebuilt_box, same_scale), reduce=1, originals=1)
    )
    return poses
