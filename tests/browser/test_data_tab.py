import numpy as np
import pandas as pd
from playwright.sync_api import expect

FARMS = pd.DataFrame(
    np.random.default_rng(0).normal([20, 50, 9], 1, (12, 3)).round(2),
    pd.Index([f"Farm {letter}" for letter in "abcdefghijkl"], name="farm"),
    ["rye", "oats", "flax"],
)


def test_a_failed_reading_can_be_corrected(visit, write):
    visitor = visit().wait_for_rows(50)
    visitor.upload(write("a;b\n1,234;5\n2,345;9\n4,567;4\n"))
    expect(visitor.page.locator("#message")).to_contain_text("could be 1.234 or 1234")
    visitor.click("See and correct how it is read")
    expect(visitor.page.locator(".preview")).to_contain_text("1,234")
    visitor.page.get_by_label("Decimal mark").select_option(",")
    expect(visitor.page.locator(".columns")).to_contain_text("1.234 to 4.567")
    visitor.click("Steps")
    visitor.wait_for_rows(3)


def test_dropped_rows_are_listed_and_no_plot_is_loaded(visit):
    visitor = visit("?example=penguins&tab=data")
    visitor.click("Dropped (2)")
    rows = visitor.page.locator(".rows tbody tr")
    expect(rows.get_by_role("button")).to_have_text(["4", "272"])
    expect(rows.first).to_contain_text('missing "bill length (mm)"')
    assert visitor.page.evaluate("window.Plotly === undefined")


def test_a_role_changes_in_one_click(visit):
    visitor = visit("?example=penguins&tab=data")
    visitor.type("Find", "year")
    expect(visitor.page.locator(".columns tbody tr")).to_have_count(1)
    visitor.page.locator(".columns").get_by_role("button", name="Active").click()
    expect(visitor.status).to_contain_text("5 columns")


def test_the_table_is_paged_and_linked_to_the_selection(visit):
    visitor = visit("?example=iris&tab=data")
    visitor.click("Last rows")
    visitor.page.locator(".rows").get_by_role("button", name="150").click()
    visitor.click("Selected (1)")
    expect(visitor.page.locator(".rows tbody tr")).to_have_count(1)
    visitor.click("Steps")
    assert visitor.wait_for_rows(150).selected("raw") == [[], [], [49]]


def test_a_question_offers_its_fix(visit):
    visitor = visit("?example=wine")
    visitor.click("Center only")
    expect(visitor.page.locator(".question")).to_contain_text('"proline" makes up')
    visitor.click("Yes, standardize")
    expect(visitor.page.locator("#variance-table")).to_contain_text("4.706")


def test_preparing_and_a_mistyped_value(visit):
    visitor = visit("?example=wine")
    visitor.page.get_by_text("More", exact=True).click()
    visitor.type("Keep the most variable columns", "many")
    expect(visitor.page.locator("#message")).to_contain_text("cannot be used")
    visitor.type("Keep the most variable columns", "5")
    expect(visitor.status).to_contain_text("5 columns")
    expect(visitor.page.locator("#message")).to_be_hidden()


def test_a_long_table_is_reached_by_answering_and_the_answers_are_in_the_link(visit, write):
    long = FARMS.reset_index().melt("farm", var_name="crop")
    parts = pd.concat([long.assign(part="Total"), long.assign(part="Organic", value=1.5)])
    visitor = visit().wait_for_rows(50)
    visitor.upload(write(parts.to_csv(index=False)))
    expect(visitor.page.locator(".question")).to_contain_text("long table")
    visitor.click("Yes, pivot")
    visitor.click('Only "Total"')
    expect(visitor.page.locator(".question")).to_have_count(0)
    other = visit(visitor.page.url).wait_for_rows(12)
    largest = np.linalg.eigvalsh(FARMS.corr())[-1]
    expect(other.page.locator("#variance-table")).to_contain_text(f"{largest:.3f}")
    expect(other.page.locator(".question")).to_have_count(0)


def test_a_row_set_aside_is_counted_and_comes_back_in_one_click(visit, write):
    visitor = visit().wait_for_rows(50)
    visitor.upload(write(pd.concat([FARMS, FARMS.sum().to_frame("Total").T]).to_csv()))
    expect(visitor.wait_for_rows(12).status).to_contain_text("1 row set aside")
    visitor.click("Data")
    expect(visitor.page.locator(".set-aside")).to_contain_text("the sum of other rows")
    visitor.click("Bring back")
    expect(visitor.status).to_contain_text("13 rows")


def test_an_upload_reopens_with_its_corrections(visit, write):
    visitor = visit().wait_for_rows(50)
    page = visitor.page
    visitor.upload(write(FARMS.to_csv(), "farms.csv"))
    visitor.wait_for_rows(12).click("Data")
    page.get_by_label("Header").select_option("3")
    expect(visitor.status).to_contain_text("10 rows")
    for reopen in (
        lambda: page.get_by_label("Dataset").select_option(label="farms.csv"),
        page.get_by_role("link", name="farms.csv").click,
    ):
        page.get_by_label("Dataset").select_option("iris")
        expect(visitor.status).to_contain_text("150 rows")
        page.reload()
        reopen()
        expect(visitor.status).to_contain_text("10 rows")


def test_a_refused_file_is_no_dataset_but_can_be_deleted(visit, write):
    visitor = visit("?example=iris&tab=data")
    visitor.upload(write("a;b\n1,234;5\n2,345;9\n4,567;4\n", "unclear.csv"))
    expect(visitor.page.locator("#storage")).to_contain_text("unclear.csv (could not be read)")
    expect(visitor.page.get_by_role("option", name="unclear.csv")).to_have_count(0)


def test_words_can_be_given_an_order(visit):
    visitor = visit("?example=iris&tab=data")
    visitor.click("Give an order")
    expect(visitor.status).to_contain_text("5 columns")
    visitor.click("Reverse")
    expect(visitor.page.locator(".order-editor").get_by_label("setosa")).to_have_value("3")
    boxes = visitor.page.locator(".order-editor input")
    boxes.first.focus()
    for score in "719":
        visitor.page.keyboard.press("Control+a")
        visitor.page.keyboard.type(score)
        visitor.page.keyboard.press("Tab")
    visitor.settled().page.reload()
    for name, score in zip(["setosa", "versicolor", "virginica"], "719", strict=True):
        expect(visitor.page.locator(".order-editor").get_by_label(name)).to_have_value(score)
