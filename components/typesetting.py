"""Equations, typeset by the MathJax that Dash ships. The browser fetches it for the first one.

Only our own TeX and numbers go in here. Users' text stays in the words around an equation.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from dash import dcc, html

from components.figures.base.formats import number
from pca_core.blocks import Floats

DIGITS = 3


def equation(words: Any, *lines: str) -> html.Div:
    """Return a sentence, and under it the equation that it explains, in one or more lines."""
    tex = (
        lines[0]
        if len(lines) == 1
        else rf"\begin{{aligned}}{r' \\[0.6ex] '.join(lines)}\end{{aligned}}"
    )
    typeset = dcc.Markdown(f"$$\n{tex}\n$$", mathjax=True, className="typeset")
    return html.Div([html.P(words), typeset], className="equation")


def scalar(value: float, digits: int = DIGITS) -> str:
    return from_text(number(value, digits))


def from_text(written: str) -> str:
    """Turn a number as the page writes it into TeX."""
    mantissa, _, exponent = written.replace("−", "-").replace(",", "{,}").partition("e")
    return rf"{mantissa}{{\times}}10^{{{int(exponent)}}}" if exponent else mantissa


def matrix(values: Floats, more_rows: bool = False, more_columns: bool = False) -> str:
    """Write numbers in brackets; a vector stands upright. Dots show that there are more."""
    values = values.reshape(len(values), -1)
    # What is only a rounding error beside the other entries is written as 0.
    values = np.where(np.abs(values) < 1e-12 * (largest := np.abs(values).max()), 0, values)

    def entry(value: float) -> str:
        """Near 1, all entries get the same decimals, so that they line up."""
        return f"{value:z.{DIGITS}f}" if value and 0.1 <= largest < 10 else scalar(value)

    rows = [[*map(entry, row), *[r"\cdots"] * more_columns] for row in values]
    if more_rows:
        rows.append([r"\vdots\quad"] * values.shape[1] + [r"\ddots"] * more_columns)
    return bracketed(rows)


def bracketed(rows: Iterable[list[str]]) -> str:
    rows = list(rows)
    body = r" \\ ".join(" & ".join(row) for row in rows)
    return rf"\left[\begin{{array}}{{{'r' * len(rows[0])}}}{body}\end{{array}}\right]"


def sum_of_products(left: Floats, right: Floats, has_more: bool = False) -> str:
    def factor(value: float) -> str:
        return f"({scalar(value)})" if value < 0 else scalar(value)

    terms = [rf"{factor(a)} \times {factor(b)}" for a, b in zip(left, right, strict=True)]
    return " + ".join([*terms, r"\cdots"] if has_more else terms)
