"""The controls under "More": what is done to the table before the fit."""

from typing import Any

from components.framework.edits import edit, numbers_in, whole_number
from components.glossary import term
from components.panels.data.shape import transposing_switch
from components.panels.frame.sidebar import MOST_LISTED, number_columns, range_field
from components.recipe_changes import with_recipe
from components.widgets import select, switch, text_input
from components.workspace import Workspace
from pca_core.recipe import Log, Missing
from pca_core.table import spell
from pca_server.state import State

LOGS: dict[Log, str] = {
    "none": "None",
    "log10": "log10(x); x ≤ 0 becomes missing",
    "log2p1": "log2(x + 1), for counts with zeros",
}
METHODS: dict[Missing, str] = {
    "auto": "Drop rows, unless over half go",
    "drop": "Always drop the rows",
    "mean": "Fill with the column's mean",
    "iterative": "Fill by iterative PCA",
}


@edit
def set_log(workspace: Workspace, value: Log) -> State:
    return with_recipe(workspace, log=value)


@edit
def set_snv(workspace: Workspace, on: bool) -> State:
    return with_recipe(workspace, snv=on)


@edit
def set_pareto(workspace: Workspace, on: bool) -> State:
    return with_recipe(workspace, scale="pareto" if on else "standardize")


@edit
def set_most_variable(workspace: Workspace, value: str) -> State:
    return with_recipe(
        workspace, most_variable=whole_number(value, least=2) if value.strip() else None
    )


@edit
def set_missing(workspace: Workspace, value: Missing) -> State:
    return with_recipe(workspace, missing=value)


@edit
def set_missing_codes(workspace: Workspace, value: str) -> State:
    return with_recipe(workspace, missing_codes=numbers_in(value))


def controls(workspace: Workspace) -> list[Any]:
    recipe = workspace.recipe
    codes = ", ".join(map(spell, recipe.missing_codes))
    has_ticks = workspace.is_readable and len(number_columns(workspace)) <= MOST_LISTED
    return [
        range_field(workspace) if has_ticks else None,  # or else it stands in their place
        # The Data tab has this switch itself, beside the pivot.
        None if workspace.state.tab == "data" else transposing_switch(workspace),
        text_input("Numbers that mean “missing”", set_missing_codes, codes, "such as 99, -1"),
        select("Missing values", set_missing, METHODS, recipe.missing),
        select("Logarithm", set_log, LOGS, recipe.log),
        text_input(
            "Keep the most variable columns", set_most_variable, recipe.most_variable, "all"
        ),
        switch([term("SNV", "snv"), ", for spectra"], set_snv, recipe.snv),
        switch("Pareto scaling: divide by √sd", set_pareto, recipe.scale == "pareto"),
    ]
