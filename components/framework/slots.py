"""Slots: send the browser only the parts that changed, since redrawing is its slow work.

The page is made whole for each state. The content of any component with an id is a slot, which the
browser (assets/lib/framework/requests.mjs) can replace without touching what lies around it.
"""

import hashlib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import orjson
from dash.development.base_component import Component

from components.figures.base.plain import as_plain, to_json

CONTENT = ("children", "figure", "config", "aria-label")
GAP = "\0"  # marks where an inner slot goes; JSON has this character only escaped

Slots = Mapping[str, "Slot"]  # by "id.property"


class Slot(NamedTuple):
    pieces: tuple[str, ...]  # JSON and the names of inner slots, in turns
    inner: Slots
    digest: str  # of the pieces, so a change within an inner slot does not alter it

    @classmethod
    def of(cls, content: object) -> Slot:
        inner = {}

        def with_gaps(part: Any) -> Any:
            plain = as_plain(part)
            if isinstance(part, Component) and "id" in (props := plain["props"]):
                for prop in filter(props.__contains__, CONTENT):
                    inner[name := f"{props['id']}.{prop}"] = cls.of(props[prop])
                    props[prop] = orjson.Fragment(GAP + name + GAP)
            return plain

        outline = to_json(content, with_gaps)
        digest = hashlib.sha256(outline.encode()).hexdigest()[:12]
        return cls(tuple(outline.split(GAP)), inner, digest)

    @property
    def json(self) -> str:
        """The whole content, with its inner slots filled in."""
        return "".join(
            self.inner[piece].json if n % 2 else piece for n, piece in enumerate(self.pieces)
        )


def slots_of(contents: Mapping[str, object]) -> dict[str, Slot]:
    return {name: Slot.of(content) for name, content in contents.items()}


def changes(slots: Slots, shown: Mapping[str, str]) -> Iterator[tuple[str, orjson.Fragment]]:
    """The outermost slots whose digests differ from those that the browser shows, with content."""
    for name, slot in slots.items():
        if shown.get(name) == slot.digest:
            yield from changes(slot.inner, shown)
        else:
            yield name, orjson.Fragment(slot.json)


def digests(slots: Slots) -> Iterator[tuple[str, str]]:
    """The name and digest of every slot, at any depth."""
    for name, slot in slots.items():
        yield name, slot.digest
        yield from digests(slot.inner)
