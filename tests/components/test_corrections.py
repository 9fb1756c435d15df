"""What the user chose outlasts a correction of how the table is read or shaped."""

import io

import numpy as np
import pandas as pd
import pytest

from components.panels import sidebar
from components.panels.data import scoring
from components.panels.data.reading import correct_reading, type_separator
from components.panels.data.rows import toggle_row
from components.panels.data.set_aside import restore_row
from components.panels.data.shape import filter_lines, set_pivoted, set_transposed
from components.panels.questions import answer_question
from components.panels.status import exclude_selection
from components.panels.steps import select_rows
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
    """Without the row n3 and the column b, and with a lasso."""

    def chosen(text=TEXT):
        page = after(after(upload(text), toggle_row, 3), exclude_selection)
        return after(after(page, sidebar.tick_column, 2, False), select_rows, "rotated", RIGHT_HALF)

    return chosen


def choices(page):
    names = page.table.texts[0]
    left_out = set(names) - set(names[page.analysis.rows])
    return left_out, list(page.analysis.result.columns), set(names[page.selected])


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
    page = edited = chosen()
    for step in steps:
        edited = after(edited, *step)
    left_out, columns, selected = choices(page)
    assert (left_out, columns, len(selected) > 3) == ({"n3"}, ["a", "c", "d"], True)
    assert choices(edited)[:2] == (left_out, columns)
    assert choices(edited)[2] - {"n0"} == selected - {"n0"}  # n0 was the header for a while
    assert not edited.state.notices


def test_a_role_outlasts_a_reading_that_guesses_the_same(upload, after):
    page = upload(FRAME.iloc[:, 1:5].assign(soil=[0, 1, 2, 2] * 5).to_csv(index=False))
    page = after(
        after(page, answer_question, page.question.topic, 0), correct_reading, "header", "0"
    )
    assert page.columns[4].guess == "group"
    assert after(page, correct_reading, "header", "1").columns[4].role == "group"


def test_choices_that_cannot_apply_are_not_dropped_without_a_word(chosen, after, upload):
    assert after(chosen(), set_transposed, True).state.notices == ("shelved",)
    assert not after(upload(TEXT), set_transposed, True).state.notices


def test_the_choices_of_the_transpose_return_too(upload, after):
    page = after(after(upload(TEXT), set_transposed, True), toggle_row, 1)
    page = after(after(after(page, exclude_selection), set_transposed, False), set_transposed, True)
    assert list(page.analysis.result.rows) == ["a", "c", "d"]


def test_a_row_that_comes_back_moves_no_choice(chosen, after):
    header, *lines = TEXT.splitlines()
    total = ",".join(["Total", *map(str, FRAME.iloc[:, 1:5].sum().round(2)), "Bonn"])
    page = chosen("\n".join([header, total, *lines]))
    restored = after(page, restore_row, 2)
    assert (len(page.table), len(restored.table)) == (20, 21)
    assert choices(restored) == choices(page)


def test_a_ticked_group_outlasts_its_spelling(upload, after):
    page = after(upload(TEXT), correct_reading, "encoding", "cp1252")
    page = after(page, sidebar.tick_group, 5, 0, False)
    assert page.recipe.keep.levels == ("KÃ¶ln",)
    corrected = after(page, correct_reading, "encoding", "utf-8")
    assert (corrected.recipe.keep.levels, len(corrected.analysis.rows)) == (("Köln",), 10)


def test_each_sheet_keeps_its_own_corrections(chosen, after):
    with pd.ExcelWriter(file := io.BytesIO()) as book:
        FRAME.to_excel(book, sheet_name="May", index=False)
        FRAME[::-1].to_excel(book, sheet_name="June", index=False)
    page = after(chosen(file.getvalue()), correct_reading, "decimal", ",")
    june = after(page, correct_reading, "sheet", "June")
    assert choices(june) == (set(), list("abcd"), set())
    may = after(june, correct_reading, "sheet", "May")
    assert (choices(may), may.state.dialect.decimal) == (choices(page), ",")


def test_a_range_leaves_groups_their_role(upload, after):
    page = upload(FRAME.assign(sex=[1, 2, 2, 1] * 5).to_csv(index=False))
    wanted = [column.role for column in page.columns]
    assert [column.role for column in after(page, sidebar.type_columns, "1-7").columns] == wanted
    with_sex = after(page, sidebar.type_columns, "2-5,sex")
    assert with_sex.columns[6].role == "active"
    assert after(with_sex, sidebar.type_columns, "2-5").columns[6].role == "group"
    with pytest.raises(DataError, match='text in "place"'):
        sidebar.type_columns(page, "2,place")


def test_a_question_stands_until_it_is_answered(upload, after):
    page = upload(FRAME.assign(born=RANDOM.integers(1950, 2000, 20)).to_csv(index=False))
    topic = page.question.topic
    assert after(page, sidebar.tick_column, 1, False).question.topic == topic
    yes, no = (after(page, answer_question, topic, answer) for answer in (0, 1))
    assert (yes.question, no.question) == (None, None)
    assert (len(yes.analysis.active), len(no.analysis.active)) == (4, 5)
    assert answer_question(yes, topic, 1) == yes.state


def test_a_pivot_can_be_set_by_hand_and_keeps_its_choices(upload, after):
    long = FRAME.melt(["name", "place"])
    long = pd.concat([long.assign(year=2020), long.assign(year=2021, value=long["value"] * 2)])
    page = after(upload(long.to_csv(index=False)), set_pivoted, True)
    page = after(after(after(page, toggle_row, 3), exclude_selection), filter_lines, 4, 0)
    np.testing.assert_allclose(page.analysis.result.centered.values, FRAME.iloc[:, 1:5].drop(3))
    assert contents(after(page, sidebar.open_tab, "data"))


def test_any_text_column_can_be_ordered_and_reversed(example, after):
    page = after(example("iris"), scoring.open_order, 4)
    assert page.analysis.result.mean["species"] == 2
    page = after(after(page, scoring.score_word, 4, 2, "9"), scoring.reverse_order, 4)
    assert page.table.values[[0, 50, 100], 4].tolist() == [9, 8, 1]
    assert contents(after(page, sidebar.open_tab, "data"))
    assert after(page, scoring.remove_order, 4).columns[4].role == "group"
