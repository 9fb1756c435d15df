"""Numbers and users' text, as the page writes them.

`number` and `percent` have twins in assets/lib/lab/formats.mjs, and a test compares the two.
"""

import html
import math
from collections.abc import Iterable

from pca_core import messages


def literal(text: str, length: int = 36) -> str:
    """Shorten and escape users' text, which plotly would otherwise read as HTML or a template."""
    return escape(messages.shorten(text, length))


def literals(texts: Iterable[str], length: int = 36) -> list[str]:
    """Do as `literal` for texts that are shown together, so that they can be told apart."""
    return [escape(text) for text in messages.shorten_apart(texts, length)]


def escape(text: str) -> str:
    return html.escape(text, quote=False).replace("%", "&#37;")


def number(value: float, digits: int = 4) -> str:
    """Write a number to `digits` significant digits, without an exponent at everyday sizes."""
    if value == 0 or not math.isfinite(value):
        return f"{abs(value):g}"
    size = int(f"{value:.{digits - 1}e}".partition("e")[2])
    grouping = "," if size > 3 else ""  # a year has no comma
    plain = f"{value:{grouping}.{max(digits - 1 - size, 0)}f}"
    return (plain if -5 < size < max(digits, 7) else f"{value:.{digits - 1}e}").replace("-", "−")


def brief(value: float) -> str:
    """Write a cell's value without trailing zeros, which would claim precision."""
    text = number(value, 6 if abs(value) < 1e6 else 12)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def location(value: float, spread: float, digits: int = 4) -> str:
    """Write a value or a mean with as many digits as its column's spread makes meaningful."""
    if not spread or not value:
        return number(value, digits)
    if abs(value) < 1e-9 * spread:
        return "0"
    return number(value, min(15, digits + max(0, math.floor(math.log10(abs(value) / spread)) - 1)))


def percent(share: float, space: str = "\N{NO-BREAK SPACE}") -> str:
    return f"{100 * share:.2f}{space}%"


def rough_percent(share: float, space: str = "\N{NO-BREAK SPACE}") -> str:
    """Write a share in whole percents, but with decimals if it would wrongly read as 0 or 100."""
    gap = 100 * min(share, 1 - share)
    decimals = 0 if gap >= 0.95 or gap < 1e-9 else 1 if gap >= 0.095 else 2
    return f"{100 * share:z.{decimals}f}{space}%"
