"""Each click is one request, and no edit is lost or made twice."""

import re

from playwright.sync_api import expect

CALLBACKS = re.compile("_dash-update-component")


def tick(visitor, name):
    return visitor.page.get_by_role("checkbox", name=name)


def test_a_click_is_one_request(visit):
    visitor, requests = visit("?example=iris").wait_for_rows(150), []
    visitor.page.on("request", lambda request: requests.append(request.url))
    visitor.click("Center only")
    expect(visitor.status).to_contain_text("centered only")
    assert len(visitor.settled() and requests) == 1


def test_many_edits_behind_a_slow_answer_are_all_made_once(visit):
    visitor, held = visit("?example=iris&tab=data").settled(), []
    visitor.page.route(CALLBACKS, lambda route: held.append(route))
    for row in range(1, 14):
        visitor.page.locator(".rows").get_by_role("button", name=str(row), exact=True).click()
    assert len(held) == 1
    held[0].continue_()
    visitor.page.unroute_all()
    expect(visitor.status).to_contain_text("13 rows selected")
    visitor.page.reload()
    expect(visitor.status).to_contain_text("13 rows selected")


def test_an_edit_made_offline_waits_and_is_made_on_return(visit):
    visitor = visit("?example=iris").wait_for_rows(150)
    visitor.page.context.set_offline(True)
    tick(visitor, "sepal length").click()
    expect(visitor.page.locator("#message")).to_contain_text("as soon as it can be")
    visitor.page.context.set_offline(False)
    expect(visitor.status).to_contain_text("3 columns")
    expect(tick(visitor, "sepal length")).not_to_be_checked()
    expect(visitor.page.locator("#message")).to_be_hidden()
    visit.faults.clear()  # the browser logs each failed request


def test_an_edit_that_the_server_fails_on_is_dropped_and_its_control_goes_back(visit):
    visitor = visit("?example=iris").wait_for_rows(150)
    visitor.page.route(
        CALLBACKS, lambda route: route.fulfill(status=500, json={"error": "It broke."}), times=1
    )
    tick(visitor, "sepal length").click()
    expect(visitor.page.locator("#message")).to_contain_text("It broke.")
    expect(tick(visitor.settled(), "sepal length")).to_be_checked()
    visitor.click("Center only")
    expect(visitor.status).to_contain_text("centered only")
    expect(visitor.status).to_contain_text("4 columns")
    visit.faults.clear()


def test_back_is_not_overruled_by_a_late_answer(visit):
    visitor, held = visit("?example=iris").wait_for_rows(150), []
    visitor.click("Center only")
    visitor.settled().page.route(CALLBACKS, lambda route: held.append(route), times=1)
    with visitor.page.expect_request(CALLBACKS):
        tick(visitor, "sepal length").click()
    visitor.page.go_back()
    held[0].continue_()
    expect(visitor.settled().status).to_contain_text("standardized")
    expect(tick(visitor, "sepal length")).to_be_checked()
    assert visitor.page.url.endswith("?example=iris")


def test_an_edit_that_waits_in_the_queue_shows_it_and_can_be_cancelled(visit):
    visitor = visit("?example=iris").wait_for_rows(150)
    waiting = {"waiting": {"text": "Fitting: waiting behind 3 others…", "done": None}}

    def hold_edits(route):
        if not route.request.post_data_json["inputs"][0]["value"]["edits"]:
            return route.continue_()
        return route.fulfill(json={"multi": True, "response": {"page-answer": {"data": waiting}}})

    visitor.page.route(lambda url: "_dash-update-component" in url, hold_edits)
    visitor.click("Center only")
    expect(visitor.page.locator("#progress")).to_contain_text("behind 3 others")
    visitor.click("Cancel")
    expect(visitor.settled().page.locator("#progress")).to_be_hidden()
    expect(visitor.status).to_contain_text("standardized")
    visitor.click("Center only")
    expect(visitor.page.locator("#progress")).to_be_visible()
    visitor.page.unroute_all()
    expect(visitor.status).to_contain_text("centered only")
