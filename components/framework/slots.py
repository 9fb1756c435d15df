"""Send the browser only what has changed, since redrawing is its slow part.

The page is made whole for each state. The content of any component with an id is a slot, which
the browser (assets/visitor.js) can replace without touching what lies around it.
"""

import hashlib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import orjson
from dash.development.base_component import Component

from components.figures.base.plain import as_plain, to_json

CONTENT = ("children", "figure", "config", "aria-label")
GAP = "\0"  # JSON has it only escaped

Slots = Mapping[str, "Slot"]  # by "id.property"


class Slot(NamedTuple):
    pieces: tuple[str, ...]  # JSON, and between those the names of the inner slots
    inner: Slots
    digest: str  # of the pieces

    @classmethod
    def of(cls, content: object) -> "Slot":
        inner = {}

        def with_gaps(part: Any) -> Any:
            plain = as_plain(part)
            if isinstance(part, Component) and "id" in (props := plain["props"]):
                for own in filter(props.__contains__, CONTENT):
                    inner[name := f"{props['id']}.{own}"] = cls.of(props[own])
                    props[own] = orjson.Fragment(GAP + name + GAP)
            return plain

        outline = to_json(content, with_gaps)
        digest = hashlib.sha256(outline.encode()).hexdigest()[:12]
        return cls(tuple(outline.split(GAP)), inner, digest)

    @property
    def json(self) -> str:
        return "".join(self.inner[own].json if n % 2 else own for n, own in enumerate(self.pieces))


def slots_of(contents: Mapping[str, object]) -> dict[str, Slot]:
    return {name: Slot.of(content) for name, content in contents.items()}


def changes(slots: Slots, shown: Mapping[str, str]) -> Iterator[tuple[str, orjson.Fragment]]:
    """`shown` holds the digests of what the browser has."""
    for name, slot in slots.items():
        if shown.get(name) == slot.digest:
            yield from changes(slot.inner, shown)
        else:
            yield name, orjson.Fragment(slot.json)


def digests(slots: Slots) -> Iterator[tuple[str, str]]:
    for name, slot in slots.items():
        yield name, slot.digest
        yield from digests(slot.inner)
