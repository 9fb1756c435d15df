"""The built-in lessons. Each TOML file here is one; docs/teaching.md describes the format."""

import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, TypeAdapter

from pca_core import DataError, messages
from pca_server.state import Source, State, example_state

Picture = Literal["map", "arrows", "ellipse", "lines", "mirror", "weights", "scree"]
_STATE = TypeAdapter(State)


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Prediction(_Strict):
    question: str
    choices: list[str]
    answer: int  # a position in `choices`, from 1
    because: str


class LessonStep(_Strict):
    text: str
    state: dict[str, Any] = {}  # what differs from the example as it first appears
    predict: Prediction | None = None


class Lesson(_Strict):
    title: str
    summary: str
    example: str
    chapter: str = "More lessons"  # its heading in the list of lessons
    picture: Picture = "map"
    steps: list[LessonStep]


def _order(path: Path) -> int:
    return int(path.stem.partition("-")[0])


LESSONS = {
    path.stem.partition("-")[2]: Lesson.model_validate(tomllib.loads(path.read_text("utf-8")))
    for path in sorted(Path(__file__).parent.glob("*.toml"), key=_order)
}
FIRST_LESSON = next(iter(LESSONS))


def lesson_state(name: str, step: int) -> State:
    """Return the State in which a lesson's step opens. Steps count from 0."""
    if name not in LESSONS or not 0 <= step < len(LESSONS[name].steps):
        raise DataError(f"There is no step {step + 1} of a lesson called {messages.quoted(name)}.")
    opening = _STATE.dump_python(example_state(Source("example", LESSONS[name].example)))
    changes = LESSONS[name].steps[step].state | {"place": {"lesson": name, "step": step}}
    return _STATE.validate_python(_merged(opening, changes), extra="forbid")


def _merged(base: Any, changes: Any) -> Any:
    """Return `base` with `changes` applied, merging nested dictionaries key by key."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _merged(base.get(key), value) for key, value in changes.items()}
