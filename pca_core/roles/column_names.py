"""What a column's name says about it."""

import re
from collections.abc import Sequence
from typing import Literal

Hint = Literal["id", "counter", "class", "group", "date", "when", "where", "rank", "axis", "record"]

LONGEST_NAME = 3  # words; more is a survey's question, whose last word says nothing
FEWEST_POINTS = 20  # columns that make a spectrum or a series
_PATTERNS: dict[Hint, str] = {
    "id": r"(.* )?(ids?|uu?id|code|zip|zipcode|postcode|fips)|id .*|index|idx|row|rownames|key|#"
    r"|serial|subject|sample|obs|seqn|entrez.*|unnamed.*"
    r"|(user|customer|employee|sample|subject|patient|student|gene|row|record|item|case|phone|order)"
    r" ?(id|no|nr|num|number)",
    "counter": r"(.* )?(no|nr|num|number|participant|respondent|patient|case)",
    "class": r".*class|(.* )?(classe|label|target|groupe?|type|category|cluster|species|variety"
    r"|cultivar|segment|diagnosis|outcome|treatment|condition|digit)",
    "group": r"(.* )?(sex|gender|region|site|batch|channel|origin|race)",
    "date": r"(\S+ )?(date|datetime|timestamp)",
    "when": r"year|month|day|week|année|jahr",
    "where": r"(lat|lon|lng|(\S+ )?(latitude|longitude|easting|northing))( (deg|dd|n|e|w|s|m))?",
    "rank": r"rank|ranking|rang|classement",
    "axis": r"(wave ?(length|number)|raman shift|m z|2 ?theta).*|nm|cm 1",
}
_HINT = re.compile("|".join(f"(?P<{hint}>{pattern})" for hint, pattern in _PATTERNS.items()))
# If a table has a name on the left, those on the right are the exporting program's bookkeeping.
_EXPORTS = {
    r"chr|chrom|chromosome": r"start|end|stop|length|pos|position",
    r"response id": r"status|progress|duration in seconds|finished",
}
# Names of a row that describes the samples, in a table whose columns are samples.
_DESIGN = re.compile(
    r"(sample )?(class(es)?|labels?|groups?|type|condition|treatment|dose|batch|sex|gender|age"
    r"|time( ?point)?|day|week|replicate|phenotype|genotype|diagnosis|((injection|run) )?order)"
)
_HUMP, _WORD = re.compile(r"(?<=[a-z])(?=[A-Z])"), re.compile(r"[^\W_]+|#")
_POINT_ON_AXIS = re.compile(r"[^\W\d]{0,2}[_ ]?(\d+(?:[.,]\d+)?) ?(?:nm|cm-1|ppm)?")


def hints(names: Sequence[str]) -> list[str | None]:
    """Return what each name suggests about its column: a `Hint`, or None."""
    phrases = list(map(_phrase, names))
    bookkeeping = [
        pattern
        for telltale, pattern in _EXPORTS.items()
        if any(re.fullmatch(telltale, phrase) for phrase in phrases[:30])
    ]

    def hint(phrase: str) -> str | None:
        if bookkeeping and any(re.fullmatch(pattern, phrase) for pattern in bookkeeping):
            return "record"
        match = _HINT.fullmatch(phrase) if phrase.count(" ") < LONGEST_NAME else None
        return match.lastgroup if match else None

    return list(map(hint, phrases))


def describes_samples(name: str) -> bool:
    """Whether a row of numbers with this name, above the features, is about the samples."""
    return bool(_DESIGN.fullmatch(_phrase(name)))


def series_among(names: Sequence[str], columns: Sequence[int]) -> list[int]:
    """Return the columns whose names are rising or falling numbers, as in a spectrum.

    The list is empty unless nearly all the given columns are named so.
    """
    points = {column: _point(names[column]) for column in columns}
    found = {column: point for column, point in points.items() if point is not None}
    if len(found) < max(FEWEST_POINTS, 0.8 * len(columns)):
        return []
    is_only_numbered = min(found.values()) <= 2  # as Q1, Q2… and V1, V2… are
    return list(found) if not is_only_numbered and _is_in_order(list(found.values())) else []


def axis_points(names: Sequence[str]) -> list[float]:
    """Return the number in each name if all have one and they are in order; else an empty list."""
    found = [point for point in map(_point, names) if point is not None]
    return found if len(found) == len(names) and _is_in_order(found) else []


def _is_in_order(points: list[float]) -> bool:
    return sorted(points) in (points, points[::-1])


def _point(name: str) -> float | None:
    """Return the number in a name such as "450 nm" or "X450", or None."""
    match = _POINT_ON_AXIS.fullmatch(name)
    return float(match[1].replace(",", ".")) if match else None


def _phrase(name: str) -> str:
    """Split a name into lower-case words: "PassengerId" gives "passenger id"."""
    return " ".join(_WORD.findall(_HUMP.sub(" ", name[:100]).lower()))
