"""Short programs that redo the PCA. Only numbers are filled in, so no name can alter the code."""

from pathlib import Path
from string import Template
from typing import Literal

import numpy as np

from pca_core.export.contents import Export

INPUT = "pca_input.csv"
SCALING = {
    "py": {"standardize": "X.std(ddof=1)", "center": "1", "pareto": "X.std(ddof=1) ** 0.5"},
    "R": {"standardize": "TRUE", "center": "FALSE", "pareto": "sqrt(sapply(X, sd))"},
}


def script(export: Export, language: Literal["py", "R"]) -> str:
    weights = export.weights[~export.result.centered.constant]
    largest = np.abs(weights).argmax(axis=0)
    signs = np.sign(weights[largest, np.arange(export.k)]).astype(int)
    template = Path(__file__).with_name(f"reproduce.{language}.txt").read_text("utf-8")
    return Template(template).safe_substitute(
        input=INPUT,
        scaling=SCALING[language][export.result.scale],
        rank=export.result.rank,
        k=export.k,
        largest=", ".join(map(str, largest + 1 if language == "R" else largest)),
        signs=", ".join(map(str, signs)),
    )
