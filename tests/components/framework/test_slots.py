import json

from dash import html

from components.figures.base.plain import to_json
from components.framework.slots import changes, digests, slots_of


def page(title="Iris", rows=150, style="wide"):
    inner = [html.H2(title, id="title"), html.P([f"{rows} rows", html.B("!")], id="count")]
    return {"main.children": html.Div(inner, className=style), "side.children": "Controls"}


def sent(before, after):
    shown = dict(digests(slots_of(before)))
    return json.loads(to_json(dict(changes(slots_of(after), shown))))


def test_a_new_browser_gets_the_whole_page():
    assert sent({}, page()) == json.loads(to_json(page()))


def test_only_the_innermost_part_that_changed_is_sent():
    assert sent(page(), page()) == {}
    assert sent(page(), page(title="Wine")) == {"title.children": "Wine"}


def test_a_part_whose_frame_changed_is_sent_whole():
    after = page(title="Wine", style="narrow")
    assert sent(page(), after) == {"main.children": json.loads(to_json(after["main.children"]))}


def test_text_cannot_pose_as_a_slot():
    text = "\0count.children\0"
    assert sent({}, page(title=text)) == json.loads(to_json(page(title=text)))
