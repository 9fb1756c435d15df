"""Ask about whatever is unsure. Each rule looks for one doubt, and gives a Question or None."""

from collections.abc import Collection, Iterator

from pca_core.blocks import quietly
from pca_core.preprocessing.transforms import allowing_empty
from pca_core.questions import cells, column_roles, fit, long_table, sideways
from pca_core.questions.question import Answer, Question, Situation

__all__ = ["Answer", "Question", "Situation", "open_questions"]

# In the order of the steps, since an earlier answer may settle a later doubt.
RULES = [
    cells.hidden_cells,
    cells.second_table,
    long_table.one_value_a_line,
    long_table.several_values,
    long_table.absent_lines,
    sideways.samples_in_columns,
    cells.possible_summaries,
    cells.dashes_for_zero,
    cells.blanks_for_zero,
    cells.undetected_values,
    cells.possible_codes,
    column_roles.unordered_answers,
    column_roles.years,
    column_roles.coordinates,
    column_roles.numeric_id,
    column_roles.restated_names,
    column_roles.class_codes,
    fit.gappy_column,
    fit.dominant_column,
    fit.standardized_spectrum,
]


def open_questions(situation: Situation, answered: Collection[str] = ()) -> Iterator[Question]:
    """Yield the questions whose topics are not yet answered, running each rule only when due."""
    for rule in RULES:
        # Statistics of empty columns are NaN, which no rule mistakes for evidence.
        with allowing_empty():
            question = quietly(rule)(situation)
        if question and question.topic not in answered:
            yield question
