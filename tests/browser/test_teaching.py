from playwright.sync_api import expect

from pca_server.lessons import LESSONS


def test_every_step_of_every_lesson(visit):
    visitor = visit("?tab=lessons", reduced_motion="reduce")
    page, bar = visitor.page, visitor.page.locator("#lesson")
    for name, lesson in LESSONS.items():
        visitor.click(lesson.title)
        for number, step in enumerate(lesson.steps, start=1):
            expect(bar.get_by_role("heading")).to_have_text(
                f"{lesson.title} {number} of {len(lesson.steps)}"
            )
            assert page.url.endswith(f"?lesson={name}&step={number}")
            expect(page.locator("#tab :is(.main-svg, canvas)").first).to_be_visible()
            expect(page.locator("#banners .alert")).to_have_count(0)
            if step.predict:
                bar.get_by_role(
                    "button", name=step.predict.choices[step.predict.answer - 1], exact=True
                ).click()
                expect(bar.get_by_role("status")).to_contain_text("Right.")
            bar.get_by_role("button", name="Next" if step.predict else "Finish").click()


def test_a_step_can_be_strayed_from_and_reset(visit):
    visitor = visit("?lesson=iris&step=3")
    visitor.click("Controls")
    visitor.click("Center only")
    expect(visitor.status).to_contain_text("centered only")
    expect(visitor.page.locator("#lesson")).to_contain_text("96 %")
    visitor.click("Reset this step")
    expect(visitor.status).to_contain_text("standardized")


def test_presenter_mode(visit):
    visitor = visit("?lesson=iris")
    page = visitor.page
    visitor.click("Presenter mode")
    expect(page.locator(".presenting")).to_be_visible()
    assert page.evaluate("parseFloat(getComputedStyle(document.body).fontSize)") > 18
    page.keyboard.press("ArrowRight")
    expect(page.locator("#lesson")).to_contain_text("2 of 4")
    page.keyboard.press("Escape")
    expect(page.locator("#open-controls")).to_be_visible()


def test_arrow_keys_step_through_the_views(visit):
    visitor = visit("?example=iris&present=1").wait_for_rows(150)
    visitor.page.keyboard.press("ArrowLeft")
    visitor.wait_for("large-scree", "plot.layout.meta.rows === 150")
    visitor.page.keyboard.press("ArrowRight")
    visitor.wait_for_rows(150)


def test_a_held_slider_edits_as_it_moves_and_is_one_step_back(visit):
    visitor = visit("?example=cloud").wait_for_rows(100)
    page, caption = visitor.page, visitor.page.locator("#caption-raw")
    box = page.get_by_label("Correlation", exact=True).bounding_box()
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] / 2, y)
    page.mouse.down()
    expect(caption).to_contain_text("correlation of 0.00")
    page.mouse.move(box["x"] - 20, y, steps=20)
    expect(caption).to_contain_text("correlation of −1.00")
    page.mouse.up()
    visitor.settled().page.go_back()
    expect(caption).to_contain_text("correlation of 0.60")
    expect(page.get_by_label("Correlation", exact=True)).to_have_value("0.6")


def test_the_cloud_follows_its_sliders(visit):
    visitor = visit("?example=cloud").wait_for_rows(100)
    visitor.page.get_by_label("Correlation", exact=True).fill("-0.9")
    expect(visitor.page.locator("#variance-table")).to_contain_text("1.900")
    visitor.page.reload()
    expect(visitor.page.locator("#caption-raw")).to_contain_text("−0.90")


def test_the_arrow_keys_still_step_after_a_slider_or_a_menu(visit):
    visitor = visit("?lesson=purpose&step=3&present=1").settled()
    visitor.page.get_by_label("Spread of y").click()
    visitor.settled().page.keyboard.press("ArrowRight")
    expect(visitor.page.locator("#lesson")).to_contain_text("4 of 5")
    visitor.go_to("?lesson=units&step=1&present=1").page.get_by_label("Its values").focus()
    visitor.page.keyboard.press("ArrowRight")
    expect(visitor.page.locator("#lesson")).to_contain_text("2 of 3")


def test_a_finished_lesson_is_ticked_in_this_browser_alone(visit):
    visitor = visit("?lesson=purpose&step=5")
    visitor.click("Finish")
    expect(visitor.page.locator(".lessons .next")).to_contain_text("Why eigenvectors?")
    visitor.page.reload()
    expect(visitor.page.locator(".lessons .card").first).to_contain_text("Finished")
    other = visit("?tab=lessons").settled().page
    expect(other.locator(".lessons")).not_to_contain_text("Finished")
    drawn = other.locator(".lessons img").evaluate_all("all => all.map((img) => img.naturalWidth)")
    assert len(drawn) == len(LESSONS)
    assert all(drawn)


def test_the_first_chapter_ends_at_one_s_own_table(visit, write):
    visitor = visit().settled()
    for name in ("purpose", "eigenvectors", "naming"):
        visitor.go_to(f"?lesson={name}&step={len(LESSONS[name].steps)}").click("Finish")
        expect(visitor.page.locator(".lessons")).to_be_visible()
    with visitor.page.expect_file_chooser() as choosing:
        visitor.click("Open my table")
    choosing.value.set_files(write("height,weight\n1.5,50.5\n1.7,71.2\n1.8,75.9\n"))
    expect(visitor.page.locator("#meanings")).to_contain_text("taller, heavier")
