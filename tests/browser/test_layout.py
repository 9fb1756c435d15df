from pathlib import Path
from typing import get_args

import pytest

from components.panels.lab import EXPERIMENTS
from pca_server.lessons import LESSONS
from pca_server.state import Tab

FIND_FAULTS = Path(__file__).with_name("layout_faults.js").read_text("utf-8")
SCREENS = {"phone": (360, 740), "projector": (1280, 720), "laptop": (1366, 657)}
PAGES = [
    "?example=setosa",
    "?example=breast-cancer",
    *(f"?example=penguins&tab={tab}" for tab in get_args(Tab)),
    *(f"?example=penguins&tab=lab&experiment={name}" for name in EXPERIMENTS),
    *(
        f"?lesson={name}&step={n + 1}"
        for name, lesson in LESSONS.items()
        for n in range(len(lesson.steps))
    ),
]
# A projector's audience cannot scroll, and on a laptop nobody should have to.
SCROLLED = """() => [...document.querySelectorAll('main:has(#lesson, #steps), .lesson-words')]
    .filter((part) => part.scrollHeight > part.clientHeight + 1)
    .map((part) => `needs scrolling: ${part.className || part.tagName}`)"""


def open_on(visit, screen):
    width, height = SCREENS[screen]
    size = {"width": width, "height": height}
    return visit(phone=screen == "phone", viewport=size, reduced_motion="reduce").settled()


@pytest.mark.timeout(400)
@pytest.mark.parametrize("screen", SCREENS)
def test_no_text_is_cut_off_or_overlaps_and_every_control_can_be_reached(visit, screen):
    visitor, faults = open_on(visit, screen), []
    for link in PAGES:
        visitor.go_to(link + ("&present=1" if screen == "projector" else ""))
        if (choices := visitor.page.locator(".prediction button")).count():
            choices.first.click()  # the answer makes the card longest
        found = visitor.settled().page.evaluate(FIND_FAULTS)
        if screen != "phone":
            found += visitor.page.evaluate(SCROLLED)
        faults += [f"{link}: {fault}" for fault in found]
    for name in ("Why eigenvectors?", "see more", "Play", "Show the math"):
        visitor.go_to("?example=wine" + ("&present=1" if screen == "projector" else "")).click(name)
        faults += [f"{name}: {fault}" for fault in visitor.settled().page.evaluate(FIND_FAULTS)]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("font", ["sans-serif", "serif", "monospace"])
def test_the_first_screen_holds_in_other_fonts(visit, font):
    visitor = open_on(visit, "laptop")
    visitor.page.add_style_tag(content=f"body {{ font-family: {font} }}")
    for link in ("?example=penguins", "?example=setosa"):
        page = visitor.go_to(link).page
        assert page.evaluate(FIND_FAULTS) + page.evaluate(SCROLLED) == []


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (".caption { height: 8px; overflow: hidden }", "cut off: Each point"),
        (".about { translate: 0 -1.8rem }", "overlapping: Principal component analysis"),
        (".purpose .btn { position: fixed; top: -99px }", "out of reach: Start here"),
    ],
)
def test_the_search_for_faults_finds_them(visit, damage, fault):
    page = open_on(visit, "laptop").page
    page.add_style_tag(content=damage)
    assert any(found.startswith(fault) for found in page.evaluate(FIND_FAULTS))
