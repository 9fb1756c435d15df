"""Write a State as a query string, and read it back.

    ?example=iris&tab=data               a dataset as it first appears
    ?lesson=units&step=2                 a lesson's step as it first appears
    ?s=3.PAYLOAD.CHECKSUM&example=iris   anything else: a Snapshot as deflated JSON, in base64url
    ?k=KEY                               such a query, kept by the server

`s` comes first and its checksum covers the source, so a link cut off anywhere is noticed.
"""

import base64
import re
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode

import orjson
from pydantic import TypeAdapter, ValidationError

from pca_core import DataError
from pca_core.examples import FIRST_EXAMPLE
from pca_server.backend import Backend
from pca_server.lessons import lesson_state
from pca_server.sharing.snapshots import restore, take_snapshot
from pca_server.state import FORMAT, PartName, Snapshot, Source, State, Tab, example_state

# Each format has a preset dictionary for deflate, which makes a link eight times shorter. No link
# of that format can be read without it, so it must never change.
DICTIONARIES = {
    str(version): Path(__file__).with_name(f"link-dictionary-{version}.txt").read_bytes().strip()
    for version in range(1, FORMAT + 1)
}
LONGEST_QUERY = 1900
LARGEST_INLINE_JSON = 100_000
PARAMETERS = ("s", "k", "example", "data", "lesson", "step", "tab", "experiment", "present")
DAMAGED = "This link is damaged or cut off. Copy all of it, or choose a dataset to start afresh."

_SNAPSHOT = TypeAdapter(Snapshot)
_TAB: TypeAdapter[Tab] = TypeAdapter(Tab)
_PART_NAME: TypeAdapter[str] = TypeAdapter(PartName)
_WITHOUT_SOURCE: Any = {part: {"source": {"kind", "name"}} for part in ("chosen", "meant")}


def opening_state(source: Source, backend: Backend) -> State:
    """Return the State in which an example or an upload first opens."""
    if source.kind == "example":
        return example_state(source)
    stored = backend.record(source.name).opening
    return backend.remember(source, ("opening",), lambda: restore(stored, backend))


def write_link(state: State, backend: Backend) -> str:
    """Return the query string for the address bar: a readable one, if that can hold the state."""
    mode = {"present": "1"} if state.presenting else {}
    if (place := state.place) and replace(state, presenting=False) == lesson_state(
        place.lesson, place.step
    ):
        return "?" + urlencode({"lesson": place.lesson, "step": place.step + 1} | mode)
    source = Source(state.source.kind, state.source.name)
    opening = opening_state(source, backend)
    plain = replace(opening, tab=state.tab, experiment=state.experiment, presenting=bool(mode))
    if state != plain:
        return full_link(state, backend)
    query: dict[str, str] = {source.kind: source.name}
    query |= {"tab": state.tab} if state.tab != opening.tab else {}
    query |= {"experiment": state.experiment} if state.experiment != opening.experiment else {}
    return "?" + urlencode(query | mode)


def full_link(state: State, backend: Backend, longest: int = LONGEST_QUERY) -> str:
    """Return a query string that holds every choice and every guess.

    If it would be longer than `longest`, the server stores it, and the query holds only its key.
    """
    source = state.source
    described = _SNAPSHOT.dump_json(take_snapshot(state, backend), exclude=_WITHOUT_SOURCE)
    packer = zlib.compressobj(9, wbits=-15, zdict=DICTIONARIES[str(FORMAT)])
    payload = base64.urlsafe_b64encode(packer.compress(described) + packer.flush()).decode()
    payload = payload.rstrip("=")
    query = urlencode(
        {"s": f"{FORMAT}.{payload}.{_checksum(payload, source)}", source.kind: source.name}
    )
    if state.tab != "steps":
        query += f"&tab={state.tab}"  # tells the document which scripts to load first
    if len(query) <= longest and len(described) <= LARGEST_INLINE_JSON:
        return f"?{query}"
    return f"?k={backend.short_links.store(query, source.name if source.kind == 'data' else None)}"


def read_link(search: str, backend: Backend) -> State:
    """Return the State that a query string names. Raises DataError if it is damaged or expired."""
    query = _parameters(search)
    is_stored = "k" in query and "s" not in query
    if is_stored:
        query = _parameters(backend.short_links.load(query["k"])) | query
    if any(not query[name] and word.startswith(name) for name in query for word in PARAMETERS):
        raise DataError(DAMAGED)  # cut off within a parameter's name, as in ?exam

    source = Source("example", query.get("example", FIRST_EXAMPLE))
    if "data" in query:
        source = Source("data", query["data"])
        backend.note_use(source.name)
    if "s" in query:
        state = backend.remember(
            source,
            ("link", query["s"], is_stored),
            lambda: restore(_decode(query["s"], source, is_stored), backend),
        )
    elif "lesson" in query:
        if not re.fullmatch("[0-9]{1,3}", step := query.get("step", "1")):
            raise DataError(DAMAGED)
        state = lesson_state(query["lesson"], int(step) - 1)
    else:
        state = opening_state(source, backend)
    if second_file := backend.second_file(state):
        backend.note_use(second_file)
    try:
        tab = _TAB.validate_python(query.get("tab", state.tab))
        experiment = _PART_NAME.validate_python(query.get("experiment", state.experiment))
    except ValidationError:
        raise DataError(DAMAGED) from None
    presenting = state.presenting or query.get("present") == "1"
    return replace(state, tab=tab, experiment=experiment, presenting=presenting)


def _parameters(search: str) -> dict[str, str]:
    return dict(parse_qsl(search.removeprefix("?"), keep_blank_values=True))


def _decode(parameter: str, source: Source, is_stored: bool) -> Snapshot:
    """Unpack and validate the `s` parameter. Only a query from our own store may be of any size."""
    version, _, rest = parameter.partition(".")
    payload, _, checksum = rest.partition(".")
    if checksum != _checksum(payload, source):
        raise DataError(DAMAGED)
    if version not in DICTIONARIES:
        raise DataError("This link was made by a newer Eigenlens than this server runs.")
    if source.kind == "example":
        example_state(source)  # refuses an unknown one
    try:
        packed = base64.urlsafe_b64decode(payload + "==")
        unpacker = zlib.decompressobj(-15, DICTIONARIES[version])
        fields = orjson.loads(unpacker.decompress(packed, 0 if is_stored else LARGEST_INLINE_JSON))
        for state in (fields["chosen"], fields["meant"]):
            state["source"] |= {"kind": source.kind, "name": source.name}
        snapshot = _SNAPSHOT.validate_python(fields)
    except ValueError, TypeError, KeyError, AttributeError, zlib.error:
        raise DataError(DAMAGED) from None
    if place := snapshot.chosen.place:
        lesson_state(place.lesson, place.step)  # refuses an unknown step
    return snapshot


def _checksum(payload: str, source: Source) -> str:
    return f"{zlib.crc32(f'{payload}&{source.kind}={source.name}'.encode(errors='replace')):08x}"
