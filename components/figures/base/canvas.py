"""What the browser needs to draw moving points itself, on a canvas (assets/lib/lab/stage.mjs)."""

import numpy as np

from components.figures.base.colours import OTHER, SCALE
from components.figures.base.plain import Props
from components.figures.base.scene import Scene
from pca_core.blocks import Floats


def cloud(scene: Scene) -> Props:
    """The colours and shapes in use (`looks`), and which of them each drawn row has (`lookOf`)."""
    colouring = scene.colouring
    if colouring.amounts is None:
        looks = [[swatch.colour, swatch.shape] for swatch in colouring.swatches]
        return {"looks": looks, "lookOf": colouring.swatch_of[scene.drawn]}
    amounts = colouring.amounts[scene.drawn]
    bands = np.digitize(amounts, np.linspace(*colouring.span, len(SCALE) + 1)[1:-1])
    looks = [[colour, "circle"] for colour in (*SCALE, OTHER)]
    return {"looks": looks, "lookOf": np.where(np.isnan(amounts), len(SCALE), bands)}


def frame(box: Floats, same_scale: bool = True) -> Props:
    """The region that a canvas must keep in sight, from its lower left and upper right corners."""
    return {"middle": box.mean(axis=0), "size": np.ptp(box, axis=0), "sameScale": same_scale}
