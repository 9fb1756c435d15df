"""A State as a query string, and back.

    ?example=iris&tab=data                  a dataset as it first appears
    ?lesson=units&step=2                    a lesson's step as it first appears
    ?s=1.PAYLOAD.CHECKSUM&example=iris      with changes: zlib-compressed JSON, in base64url
    ?s=1.~KEY.CHECKSUM&example=iris         with a payload so long that the server keeps it

`s` comes first and its checksum covers the source, so a link cut off anywhere is noticed.
"""

import base64
import hashlib
import re
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args
from urllib.parse import parse_qsl, urlencode

import orjson
from pydantic import TypeAdapter

from pca_core import DataError
from pca_core.examples import FIRST_EXAMPLE
from pca_server.folders import creating
from pca_server.lessons import lesson_state
from pca_server.state import Experiment, Source, State, Tab, opening_state

VERSION = "1"
LONGEST_PAYLOAD = 1800
LARGEST_STATE = 20_000_000  # excluding half of ten million rows takes 1.7 MB
STORED = re.compile(r"~[0-9a-f]{32}")
DAMAGED = "This link is damaged or cut off. Copy all of it, or choose a dataset to start afresh."

_STATE = TypeAdapter(State)


class Links:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def write(self, state: State) -> str:
        mode = {"present": "1"} if state.presenting else {}
        if (place := state.place) and replace(state, presenting=False) == lesson_state(
            place.lesson, place.step
        ):
            return "?" + urlencode({"lesson": place.lesson, "step": place.step + 1} | mode)
        query: dict[str, str] = {state.source.kind: state.source.name}
        query |= {"tab": state.tab} if state.tab != "steps" else {}
        query |= {"experiment": state.experiment} if state.experiment != "line" else {}
        query |= mode
        rest = replace(state, tab="steps", experiment="line", presenting=False)
        if rest == opening_state(Source(state.source.kind, state.source.name)):
            return "?" + urlencode(query)
        changes = _STATE.dump_json(
            rest, exclude={"source": {"kind", "name"}}, exclude_defaults=True
        )
        payload = base64.urlsafe_b64encode(zlib.compress(changes, 9)).decode().rstrip("=")
        if len(payload) > LONGEST_PAYLOAD:
            payload = self._store(payload)
        return f"?s={VERSION}.{payload}.{_checksum(payload, state.source)}&{urlencode(query)}"

    def read(self, search: str) -> State:
        query = dict(parse_qsl(search.removeprefix("?"), keep_blank_values=True))
        presenting = query.get("present") == "1"
        if "lesson" in query:
            step = int(query["step"]) if re.fullmatch("[0-9]{1,3}", query.get("step", "")) else 1
            return replace(lesson_state(query["lesson"], step - 1), presenting=presenting)
        source = Source("example", query.get("example", FIRST_EXAMPLE))
        if "data" in query:
            source = Source("data", query["data"])
        return replace(
            self._decode(query["s"], source) if "s" in query else opening_state(source),
            tab=_one_of(Tab, query.get("tab")),
            experiment=_one_of(Experiment, query.get("experiment")),
            presenting=presenting,
        )

    def _decode(self, parameter: str, source: Source) -> State:
        version, _, rest = parameter.partition(".")
        payload, _, checksum = rest.partition(".")
        if checksum != _checksum(payload, source):
            raise DataError(DAMAGED)
        if version != VERSION:
            raise DataError("This link was made by a newer Eigenlens than this server runs.")
        if STORED.fullmatch(payload):
            payload = self._load(payload)
        opening_state(source)  # refuses an unknown example
        try:
            packed = base64.urlsafe_b64decode(payload + "==")
            changes = orjson.loads(zlib.decompressobj().decompress(packed, LARGEST_STATE))
            changes["source"] |= {"kind": source.kind, "name": source.name}
            state = _STATE.validate_python(changes)
        except (ValueError, TypeError, KeyError, zlib.error):
            raise DataError(DAMAGED) from None
        if state.place:
            lesson_state(state.place.lesson, state.place.step)  # refuses an unknown step
        return state

    def _store(self, payload: str) -> str:
        key = "~" + hashlib.sha256(payload.encode()).hexdigest()[:32]
        with creating(self.folder / key[1:]) as draft:
            (draft / "payload").write_text(payload)
        return key

    def _load(self, key: str) -> str:
        try:
            return (self.folder / key[1:] / "payload").read_text()
        except FileNotFoundError:
            raise DataError("This link's settings are kept on another server.") from None


def _one_of(choices: Any, value: str | None) -> Any:
    """The value, if this Literal type allows it; else its first."""
    return value if value in get_args(choices) else get_args(choices)[0]


def _checksum(payload: str, source: Source) -> str:
    return f"{zlib.crc32(f'{payload}&{source.kind}={source.name}'.encode(errors='replace')):08x}"
