"""Fill the page's slots with JSON that was made once, and only where it differs from what is there.

Turning components into JSON is the server's slow part, and redrawing is the browser's.
"""

import hashlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import orjson
from dash import no_update

from components.figures.style import to_json


class Part(NamedTuple):
    json: str
    digest: str


def serialize(contents: Mapping[str, object]) -> dict[str, Part]:
    texts = {slot: to_json(content) for slot, content in contents.items()}
    return {
        slot: Part(text, hashlib.sha256(text.encode()).hexdigest()[:12])
        for slot, text in texts.items()
    }


def changes(parts: Mapping[str, Part], shown: Mapping[str, str]) -> dict[str, Any]:
    """A callback's outputs. The one called "shown" is for the browser to send back next time."""
    outputs: dict[str, Any] = {
        slot: no_update if shown.get(slot) == digest else orjson.Fragment(json)
        for slot, (json, digest) in parts.items()
    }
    return outputs | {"shown": {slot: part.digest for slot, part in parts.items()}}
