import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from pca_core.examples import EXAMPLES

IRIS = pd.read_csv(EXAMPLES["iris"].path).iloc[:, :4]
RECORD_POINTS = """() => {
    const { stage } = document.querySelector("canvas");
    const draw = stage.points.bind(stage);
    stage.points = (points, ...rest) => draw((window.drawnPoints = points), ...rest);
}"""
THREE_FRAMES = "async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame) }"


def open_play(visit, query="", **options):
    visitor = visit(query, **options)
    visitor.click("Play")
    visitor.on_canvas(0, 0)
    visitor.page.evaluate(RECORD_POINTS)
    return visitor


def points_at(visitor, stage):
    """Go to a stage, and return the points that were drawn there."""
    visitor.page.locator(".stages").get_by_text(stage).click()
    expect(visitor.page.locator(".stages [aria-pressed=true]")).to_have_text(stage)
    return np.array(visitor.page.evaluate("drawnPoints"))


def test_every_stage_shows_the_right_points(visit):
    visitor = open_play(visit, "?example=iris", reduced_motion="reduce")
    z = ((IRIS - IRIS.mean()) / IRIS.std()).to_numpy()
    weights = np.linalg.eigh(np.cov(z.T)).eigenvectors[:, :-3:-1]
    weights *= np.sign(weights.sum(0))
    rebuilt = z @ weights @ weights.T * IRIS.std().to_numpy() + IRIS.mean().to_numpy()
    wanted = {
        "Centered": IRIS - IRIS.mean(),
        "Scaled": z,
        "Rotated": z @ weights,
        "Rebuilt": rebuilt,
        "Raw": IRIS,
    }
    plotted = [visitor.page.get_by_label(axis, exact=True).first.input_value() for axis in "xy"]
    for stage, values in wanted.items():
        columns = [0, 1] if stage == "Rotated" else [int(position) - 1 for position in plotted]
        assert_allclose(points_at(visitor, stage), np.asarray(values)[:, columns], atol=1e-9)


def test_the_turn_keeps_distances_and_makes_the_matrix_diagonal_with_no_request(visit):
    visitor = open_play(visit, reduced_motion="reduce")
    page, requests = visitor.page, []
    page.on("request", requests.append)
    centered = points_at(visitor, "Centered")
    matrix = page.locator("#play-matrix output")
    expect(matrix).to_have_text(["0.1452", "0.1003", "0.1003", "0.1242"])
    points_at(visitor, "Rotated")
    expect(matrix).to_have_text(["0.2356", "0", "0", "0.03387"])
    page.fill("#play-position", str(float(page.input_value("#play-position")) - 0.5))
    turns = (np.array(page.evaluate("drawnPoints")) @ [1, 1j]) / (centered @ [1, 1j])
    assert_allclose(turns, np.exp(-1j * np.radians(42.021595 / 2)), atol=1e-7)
    assert not requests


def test_a_flip_of_two_columns_is_a_step_of_its_own(visit):
    visitor = open_play(visit, reduced_motion="reduce")
    visitor.click("Flip PC1")
    mirrored = points_at(visitor, "Mirrored")
    assert mirrored[0] == pytest.approx([-0.1238417925, 0.0149402287])
    assert_allclose(points_at(visitor, "Rotated"), mirrored * [-1, 1], atol=1e-12)


def test_it_plays_and_pauses(visit):
    page = open_play(visit).page
    page.wait_for_function("document.querySelector('#play-position').value % 1 > 0")
    page.get_by_role("button", name="Play or pause").click()
    paused_at = page.input_value("#play-position")
    expect(page.locator("#live-play")).to_have_attribute("data-playing", "false")
    page.evaluate(THREE_FRAMES)
    assert page.input_value("#play-position") == paused_at


def test_with_reduced_motion_it_waits_to_be_stepped(visit):
    page = open_play(visit, reduced_motion="reduce").page
    expect(page.locator("#live-play")).to_have_attribute("data-playing", "false")
    assert page.input_value("#play-position") == "0"
    page.get_by_role("button", name="Next stage").press("Enter")
    expect(page.locator(".stage-captions .current")).to_contain_text("Subtracting the mean")
