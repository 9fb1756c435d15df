"""What is in sight in the raw, centered and rotated views, so that they can be compared."""

from typing import NamedTuple

import numpy as np

from components.figures.base.arrows import ellipse
from components.figures.base.scatter import bounding_box
from components.figures.base.scene import Scene
from pca_core.blocks import Floats
from pca_server.state import RowPlot

TIGHT = 0.05
MOST_SHRINKING = 3
SHAPE = np.array([1.3, 1])  # a plot's usual width and height


class Frames(NamedTuple):
    """Two boxes of one size, so that the rotation is not seen to enlarge the cloud."""

    centered: Floats
    rotated: Floats
    # Many columns spread much further than any two. The centered box is then this much smaller.
    zoom: int


def shared_frames(scene: Scene) -> Frames:
    centered, rotated = own_frame(scene, "centered"), own_frame(scene, "rotated")
    size = np.maximum(np.ptp(centered, axis=0), np.ptp(rotated, axis=0))
    corners = np.array([-size, size]) / 2
    height, own_height = ((extent / SHAPE).max() for extent in (size, np.ptp(centered, axis=0)))
    if (zoom := int(height / own_height)) < MOST_SHRINKING:
        return Frames(centered.mean(0) + corners, rotated.mean(0) + corners, 1)
    corners = np.array([-SHAPE, SHAPE]) * height / 2
    return Frames(centered.mean(0) + corners / zoom, rotated.mean(0) + corners, zoom)


def own_frame(scene: Scene, plot: RowPlot) -> Floats:
    """The box around a plot's points and its ellipse."""
    points, covariance = (
        scene.projection.points(plot, scene.framed),
        scene.projection.covariance(plot),
    )
    return bounding_box(points, ellipse(covariance), margin=TIGHT)


def frame_with_origin(scene: Scene) -> Floats:
    """A box around both the raw and the centered cloud, in which centering is seen as a shift."""
    points = scene.projection.points
    return bounding_box(points("raw", scene.framed), points("centered", scene.framed))
