import pytest

import components.shell  # noqa: F401 (it brings in every edit)
from components.framework import edits
from components.framework.edits import EditCall, apply_edits, edit
from pca_server.errors import FAULT
from pca_server.sharing.links import read_link

IRIS = "?example=iris"


def call(name, **arguments):
    return EditCall(edit=name, arguments=arguments)


def test_any_number_of_edits_are_made_in_order(backend):
    rows = [call("toggle_row", row=row) for row in [*range(20), 3]]
    link, message = apply_edits(IRIS, rows, backend)
    assert (read_link(link, backend).view.toggled_rows, message) == ((0, 1, 2, *range(4, 20)), None)


def test_sending_a_request_again_gives_the_same_link(backend):
    flip = [call("flip", component=0)]
    assert apply_edits(IRIS, flip, backend) == apply_edits(IRIS, flip, backend) != (IRIS, None)


@pytest.mark.parametrize(
    ("failing", "told"),
    [
        (call("set_most_variable", value="many"), "Type a whole number"),
        (call("flip", component=-1), "cannot be used"),
        (call("no_such_edit"), "Reload"),
        (call("faulty"), FAULT),
    ],
)
def test_an_edit_that_fails_is_skipped_and_its_neighbours_are_made(
    backend, monkeypatch, failing, told
):
    monkeypatch.setitem(edits._EDITS, "faulty", lambda _: 1 / 0)
    calls = [call("set_scale", value="center"), failing, call("flip", component=1)]
    link, message = apply_edits(IRIS, calls, backend)
    state = read_link(link, backend)
    assert (state.recipe.scale, 1 in state.view.axes.flipped) == ("center", True)
    assert told in message
    assert apply_edits(IRIS, [failing], backend).link == IRIS


def test_a_broken_link_takes_only_an_edit_that_opens_a_dataset(backend):
    broken = "?example=lilies"
    link, message = apply_edits(broken, [call("flip", component=0)], backend)
    assert (link, "no example" in message) == (broken, True)
    assert apply_edits(broken, [call("choose_dataset", value="iris")], backend) == (IRIS, None)


def test_two_edits_cannot_share_a_name(backend):
    def flip(workspace):
        return workspace.state

    with pytest.raises(NameError, match="already has an edit called flip"):
        edit(flip)
