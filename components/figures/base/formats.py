"""Numbers and users' text, as the page writes them.

`number` and `percent` have twins in assets/lib/lab/formats.mjs, and a test compares the two.
"""

import html
import math

from pca_core import messages


def literal(text: str, length: int = 36) -> str:
    """Shorten and escape users' text, which plotly would otherwise read as HTML or a template."""
    return html.escape(messages.shorten(text, length), quote=False).replace("%", "&#37;")


def number(value: float, digits: int = 4) -> str:
    """Write a number to `digits` significant digits, without an exponent at everyday sizes."""
    if value == 0 or not math.isfinite(value):
        return f"{abs(value):g}"
    size = int(f"{value:.{digits - 1}e}".partition("e")[2])
    plain = f"{value:,.{max(digits - 1 - size, 0)}f}"
    return (plain if -5 < size < max(digits, 7) else f"{value:.{digits - 1}e}").replace("-", "−")


def brief(value: float) -> str:
    """Write a cell's value without trailing zeros, which would claim precision."""
    text = number(value, 6 if abs(value) < 1e6 else 12)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def location(value: float, spread: float) -> str:
    """Write a value or a mean with as many digits as its column's spread makes meaningful."""
    if not spread or not value:
        return number(value)
    if abs(value) < 1e-9 * spread:
        return "0"
    return number(value, min(15, 4 + max(0, math.floor(math.log10(abs(value) / spread)) - 1)))


def percent(share: float, space: str = "\N{NO-BREAK SPACE}") -> str:
    return f"{100 * share:.2f}{space}%"
