"""What the user chose outlasts a correction of how the table is read or shaped."""

import io

import numpy as np
import pandas as pd
import pytest

from components.panels.data import word_order
from components.panels.data.reading import correct_reading, type_separator
from components.panels.data.rows import toggle_row
from components.panels.data.set_aside import restore_row
from components.panels.data.shape import filter_lines, set_pivoted, set_transposed
from components.panels.frame import sidebar
from components.panels.frame.questions import answer_question
from components.panels.frame.status import exclude_selection
from components.panels.steps.views import select_rows
from components.shell import contents
from pca_core import DataError

RANDOM = np.random.default_rng(0)
FRAME = pd.DataFrame(RANDOM.normal([5, 50, 500, 9], 1, (20, 4)).round(2), columns=list("abcd"))
FRAME.insert(0, "name", [f"n{row}" for row in range(20)])
FRAME["place"] = ["Köln", "Bonn"] * 10
TEXT = FRAME.to_csv(index=False)
RIGHT_HALF = ((0, -99), (99, -99), (99, 99), (0, 99))


@pytest.fixture
def chosen(upload, after):
    """A function that uploads a table, excludes row n3, unticks column b and draws a lasso."""

    def chosen(text=TEXT):
        workspace = after(after(upload(text), toggle_row, 3), exclude_selection)
        return after(
            after(workspace, sidebar.tick_column, 2, False), select_rows, "rotated", RIGHT_HALF
        )

    return chosen


def choices(workspace):
    """Return the names of the excluded rows, of the active columns and of the selected rows."""
    names = workspace.table.texts[0]
    left_out = set(names) - set(names[workspace.analysis.rows])
    return left_out, list(workspace.analysis.result.columns), set(names[workspace.selected])


@pytest.mark.parametrize(
    "steps",
    [
        [(correct_reading, "separator", ",")],
        [(correct_reading, "separator", ";"), (correct_reading, "separator", ",")],
        [(type_separator, "§"), (type_separator, "")],
        [(correct_reading, "header", "2"), (correct_reading, "header", "1")],
        [(correct_reading, "encoding", "cp1252")],
        [(correct_reading, "uneven", "skip")],
        [(set_transposed, True), (set_transposed, False)],
    ],
    ids=lambda steps: " ".join(map(str, steps[0][1:])),
)
def test_choices_last(chosen, after, steps):
    workspace = edited = chosen()
    for step in steps:
        edited = after(edited, *step)
    left_out, columns, selected = choices(workspace)
    assert (left_out, columns, len(selected) > 3) == ({"n3"}, ["a", "c", "d"], True)
    assert choices(edited)[:2] == (left_out, columns)
    assert choices(edited)[2] - {"n0"} == selected - {"n0"}  # n0 was the header for a while
    assert not edited.state.notices


def test_a_role_outlasts_a_reading_that_guesses_the_same(upload, after):
    workspace = upload(FRAME.iloc[:, 1:5].assign(soil=[0, 1, 2, 2] * 5).to_csv(index=False))
    workspace = after(
        after(workspace, answer_question, workspace.question.topic, 0),
        correct_reading,
        "header",
        "0",
    )
    assert workspace.columns[4].guess == "group"
    assert after(workspace, correct_reading, "header", "1").columns[4].role == "group"


def test_choices_that_cannot_apply_are_not_dropped_without_a_word(chosen, after, upload):
    assert after(chosen(), set_transposed, True).state.notices == ("shelved",)
    assert not after(upload(TEXT), set_transposed, True).state.notices


def test_the_choices_of_the_transpose_return_too(upload, after):
    workspace = after(after(upload(TEXT), set_transposed, True), toggle_row, 1)
    workspace = after(
        after(after(workspace, exclude_selection), set_transposed, False), set_transposed, True
    )
    assert list(workspace.analysis.result.rows) == ["a", "c", "d"]


def test_a_row_that_comes_back_moves_no_choice(chosen, after):
    header, *lines = TEXT.splitlines()
    total = ",".join(["Total", *map(str, FRAME.iloc[:, 1:5].sum().round(2)), "Bonn"])
    workspace = chosen("\n".join([header, total, *lines]))
    restored = after(workspace, restore_row, 2)
    assert (len(workspace.table), len(restored.table)) == (20, 21)
    assert choices(restored) == choices(workspace)


def test_a_ticked_group_outlasts_its_spelling(upload, after):
    workspace = after(upload(TEXT), correct_reading, "encoding", "cp1252")
    workspace = after(workspace, sidebar.tick_group, 5, 0, False)
    assert workspace.recipe.keep.levels == ("KÃ¶ln",)
    corrected = after(workspace, correct_reading, "encoding", "utf-8")
    assert (corrected.recipe.keep.levels, len(corrected.analysis.rows)) == (("Köln",), 10)


def test_each_sheet_keeps_its_own_corrections(chosen, after):
    with pd.ExcelWriter(file := io.BytesIO()) as book:
        FRAME.to_excel(book, sheet_name="May", index=False)
        FRAME[::-1].to_excel(book, sheet_name="June", index=False)
    workspace = after(chosen(file.getvalue()), correct_reading, "decimal", ",")
    june = after(workspace, correct_reading, "sheet", "June")
    assert choices(june) == (set(), list("abcd"), set())
    may = after(june, correct_reading, "sheet", "May")
    assert (choices(may), may.state.dialect.decimal) == (choices(workspace), ",")


def test_a_range_leaves_groups_their_role(upload, after):
    workspace = upload(FRAME.assign(sex=[1, 2, 2, 1] * 5).to_csv(index=False))
    wanted = [column.role for column in workspace.columns]
    assert [
        column.role for column in after(workspace, sidebar.type_columns, "1-7").columns
    ] == wanted
    with_sex = after(workspace, sidebar.type_columns, "2-5,sex")
    assert with_sex.columns[6].role == "active"
    assert after(with_sex, sidebar.type_columns, "2-5").columns[6].role == "group"
    with pytest.raises(DataError, match='text in "place"'):
        sidebar.type_columns(workspace, "2,place")


def test_a_question_stands_until_it_is_answered(upload, after):
    workspace = upload(FRAME.assign(born=RANDOM.integers(1950, 2000, 20)).to_csv(index=False))
    topic = workspace.question.topic
    assert after(workspace, sidebar.tick_column, 1, False).question.topic == topic
    yes, no = (after(workspace, answer_question, topic, answer) for answer in (0, 1))
    assert (yes.question, no.question) == (None, None)
    assert (len(yes.analysis.active), len(no.analysis.active)) == (4, 5)
    assert answer_question(yes, topic, 1) == yes.state


def test_a_pivot_can_be_set_by_hand_and_keeps_its_choices(upload, after):
    long = FRAME.melt(["name", "place"])
    long = pd.concat([long.assign(year=2020), long.assign(year=2021, value=long["value"] * 2)])
    workspace = after(upload(long.to_csv(index=False)), set_pivoted, True)
    workspace = after(after(after(workspace, toggle_row, 3), exclude_selection), filter_lines, 4, 0)
    np.testing.assert_allclose(
        workspace.analysis.result.centered.values, FRAME.iloc[:, 1:5].drop(3)
    )
    assert contents(after(workspace, sidebar.open_tab, "data"))


def test_any_text_column_can_be_ordered_and_reversed(example, after):
    workspace = after(example("iris"), word_order.open_order, 4)
    assert workspace.analysis.result.mean["species"] == 2
    workspace = after(
        after(workspace, word_order.score_word, 4, 2, "9"), word_order.reverse_order, 4
    )
    assert workspace.table.values[[0, 50, 100], 4].tolist() == [9, 8, 1]
    assert contents(after(workspace, sidebar.open_tab, "data"))
    assert after(workspace, word_order.remove_order, 4).columns[4].role == "group"
