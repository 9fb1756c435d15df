"""The two ends of a component in everyday words, such as "shorter, lighter"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pca_core import messages
from pca_core.blocks import Floats, Indices

MOST_NAMED, LONGEST_PHRASE = 3, 56
STRONG = 0.6  # of the largest weight
# The words for less and for more of a quantity, by the last word of a column's name.
COMPARATIVES = {
    **dict.fromkeys(["length", "duration"], ("shorter", "longer")),
    **dict.fromkeys(["mass", "weight"], ("lighter", "heavier")),
    **dict.fromkeys(["width", "breadth"], ("narrower", "wider")),
    "height": ("shorter", "taller"),
    "depth": ("shallower", "deeper"),
    "thickness": ("thinner", "thicker"),
    "speed": ("slower", "faster"),
    "temperature": ("colder", "warmer"),
    "age": ("younger", "older"),
}
AROUND = "lower around", "higher around"
UNIT = re.compile(r"\s*[(\[].*[)\]]$|[ _.](mm|cm|km|m|mg|kg|g|lbs?|years)$", re.IGNORECASE)
WORD_BREAK = re.compile(r"[\s_.]+|(?<=[a-z])(?=[A-Z][a-z])")


class Ends(NamedTuple):
    low: str
    high: str


def main_columns(weights: Floats, count: int) -> Indices:
    """Return the columns with the largest weights, largest first.

    If columns of the other sign are strong too, one of them is always among these.
    """
    order = np.argsort(-np.abs(weights).round(9), kind="stable")
    opposite = order[
        weights[order] * np.sign(weights[order[0]]) <= -STRONG * abs(weights[order[0]])
    ]
    if count > 1 and len(opposite) and opposite[0] not in order[:count]:
        return np.append(order[: count - 1], opposite[0])
    return order[:count]


def axis_ends(names: Sequence[str], weights: Floats, along_curve: bool = False) -> Ends:
    """Say what the rows at each end of a component are like, from its strongest columns.

    Further strong columns are counted, so that a few names are not taken for the whole story.
    On a curve, neighbouring columns say the same, so only the peak of each sign is named.
    """
    is_strong = np.abs(weights) >= STRONG * np.abs(weights).max()
    signs, strong = set(np.sign(weights[is_strong])), int(is_strong.sum())
    if len(signs) == 1 and strong > max(MOST_NAMED + 1, len(weights) / 2):  # overall size
        which = "all" if set(np.sign(weights)) == signs else "most"
        ends = Ends(f"lower on {which} columns", f"higher on {which} columns")
        return ends if signs == {1} else Ends(*reversed(ends))
    for count in range(MOST_NAMED, 0, -1):
        columns = _peaks(weights)[:count] if along_curve else main_columns(weights, count)
        columns = columns[is_strong[columns]]
        named, rises = [names[n] for n in columns], weights[columns] > 0
        words = (
            [(AROUND, name) for name in _shortened(named, names, 20)]
            if along_curve
            else _wordings(named, _shortened(named, names, 28))
        )
        unnamed = np.delete(weights * is_strong, columns)
        rising, falling = (
            (0, 0) if along_curve else (int((unnamed * sign > 0).sum()) for sign in (1, -1))
        )
        ends = Ends(
            _phrase(words, (~rises).tolist(), {"lower": rising, "higher": falling}),
            _phrase(words, rises.tolist(), {"higher": rising, "lower": falling}),
        )
        if max(map(len, ends)) <= LONGEST_PHRASE:
            break
    return ends


def _shortened(named: list[str], names: Sequence[str], length: int) -> list[str]:
    """Shorten some names so that none can be taken for another column of the table."""
    others = [name for name in names if len(name) > length and name not in named]
    return messages.shorten_apart(named + others, length)[: len(named)]


def _peaks(weights: Floats) -> Indices:
    """Return the highest point of each sign, the larger first."""
    peaks = [n for sign in (1, -1) if sign * weights[n := (sign * weights).argmax()] > 0]
    return np.array(sorted(peaks, key=lambda n: -abs(weights[n])))


type Wording = tuple[tuple[str, str], str]  # the words for less and for more, and of what


def _wordings(names: list[str], short_names: list[str]) -> list[Wording]:
    """Turn "bill length (mm)" into shorter or longer "bill"; other names are lower or higher."""
    plain = [(("lower", "higher"), name) for name in short_names]
    found = list[Wording]()
    for name, fallback in zip(names, plain, strict=True):
        *subject, quantity = WORD_BREAK.split(UNIT.sub("", name[:200]).strip())
        pair = COMPARATIVES.get(quantity.lower())
        # "molecular weight" and "min height" name no thing that is heavier or taller.
        is_thing = not subject or (len(subject) == 1 and _is_noun(subject[0].lower()))
        found.append((pair, "".join(subject).lower()) if pair and is_thing else fallback)
    return found if len(set(found)) == len(found) else list(plain)


def _is_noun(word: str) -> bool:
    qualifiers = "mean|median|avg|average|min|max|total|net|gross|dry|wet|log|sd|worst|birth"
    return (
        word.isalpha() and len(word) <= 20 and not re.fullmatch(rf"{qualifiers}|.*(ular|ic)", word)
    )


def _phrase(words: list[Wording], is_more: list[bool], unnamed: dict[str, int]) -> str:
    """Say each word once: "longer and wider petal", or "longer bill and flipper, heavier body"."""
    comparatives: dict[str, list[str]] = {}
    for (pair, subject), more in zip(words, is_more, strict=True):
        comparatives.setdefault(subject, []).append(pair[more])
    parts = comparatives.pop("", [])
    subjects: dict[str, list[str]] = {}
    for subject, several in comparatives.items():
        subjects.setdefault(messages.listing(several), []).append(subject)
    counts = {word: count for word, count in unnamed.items() if count > 1}
    for word in counts.keys() & subjects.keys():
        subjects[word].append(f"{counts.pop(word):,} more")
    parts += [f"{said} {messages.listing(things)}" for said, things in subjects.items()]
    parts += [f"{count:,} more {word}" for word, count in counts.items()]
    return ("; " if any("," in part for part in parts) else ", ").join(parts)
