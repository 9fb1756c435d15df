"""A State as a query string, and back.

    ?example=iris&tab=data                  a dataset as it first appears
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
from typing import cast, get_args
from urllib.parse import parse_qsl, urlencode

import orjson
from pydantic import TypeAdapter

from pca_core import DataError
from pca_core.examples import FIRST_EXAMPLE
from pca_server.folders import creating
from pca_server.state import Source, State, Tab, opening_state

VERSION = "1"
LONGEST_PAYLOAD = 1800
LARGEST_STATE = 1_000_000
STORED = re.compile(r"~[0-9a-f]{32}")
DAMAGED = "This link is damaged or cut off. Copy all of it, or choose a dataset to start afresh."

_STATE = TypeAdapter(State)


class Links:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def write(self, state: State) -> str:
        query = {state.source.kind: state.source.name} | (
            {"tab": state.tab} if state.tab != "steps" else {}
        )
        if replace(state, tab="steps") == opening_state(state.source):
            return "?" + urlencode(query)
        changes = _STATE.dump_json(state, exclude={"source", "tab"}, exclude_defaults=True)
        payload = base64.urlsafe_b64encode(zlib.compress(changes, 9)).decode().rstrip("=")
        if len(payload) > LONGEST_PAYLOAD:
            payload = self._store(payload)
        return f"?s={VERSION}.{payload}.{_checksum(payload, state.source)}&{urlencode(query)}"

    def read(self, search: str) -> State:
        query = dict(parse_qsl(search.removeprefix("?"), keep_blank_values=True))
        source = Source("example", query.get("example", FIRST_EXAMPLE))
        if "data" in query:
            source = Source("data", query["data"])
        state = self._decode(query["s"], source) if "s" in query else opening_state(source)
        tab = query.get("tab")
        return replace(state, tab=cast(Tab, tab) if tab in get_args(Tab) else "steps")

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
            return _STATE.validate_python({**changes, "source": source})
        except (ValueError, TypeError, zlib.error):
            raise DataError(DAMAGED) from None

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


def _checksum(payload: str, source: Source) -> str:
    return f"{zlib.crc32(f'{payload}&{source.kind}={source.name}'.encode(errors='replace')):08x}"
