"""The question of whether each observation is a column, so that the table needs transposing."""

from os.path import commonprefix

from pca_core import messages
from pca_core.questions.question import Answer, Question, Situation
from pca_core.ranges import write_ranges
from pca_core.roles.samples import find_samples


def samples_in_columns(now: Situation) -> Question | None:
    """Ask whether to transpose a table whose columns look like samples.

    The evidence, weighed by `find_samples`, is a block of alike columns beside rows that look like
    features. If each sample has several measures, there is an answer for each.
    """
    if now.table.is_reshaped or not (found := find_samples(now.table, now.columns)):
        return None
    (first, *others), names = found.choices, now.table.names

    def answer(columns: list[int], ranges: str | None) -> Answer:
        label = "Yes, transpose"
        if others:
            label = f"Yes, use {_shared_words([names[n] for n in columns])}"
        options = ["--transpose", "--samples", ranges] if ranges else ["--transpose"]
        return Answer(label, now.dialect, now.recipe.transposed(True, ranges), options)

    span = f"{messages.quoted(names[first[0]])} to {messages.quoted(names[first[-1]])}"
    return Question(
        "sideways",
        f"The {len(first):,} columns {span} look like samples, and the {len(now.table):,} rows "
        f"like {found.features}. Is each sample a column?",
        [
            answer(first, None),
            *(answer(columns, write_ranges(columns)) for columns in others),
            now.as_is("No, each is a row"),
        ],
    )


def _shared_words(names: list[str]) -> str:
    """Quote the start or the end that the names share, whichever is longer, such as "LFQ"."""
    start = commonprefix(names)  # noqa: RUF071 (of characters, not of paths)
    end = commonprefix([name[::-1] for name in names])[::-1]  # noqa: RUF071
    return messages.quoted(max(start, end, key=len).strip(" ._-") or names[0])
