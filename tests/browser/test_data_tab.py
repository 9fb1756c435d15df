from playwright.sync_api import expect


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


def test_advice_offers_its_fix(visit):
    visitor = visit("?example=wine")
    visitor.click("Center only")
    expect(visitor.page.locator(".advice")).to_contain_text('"proline" makes up')
    visitor.page.locator(".advice button").click()
    expect(visitor.page.locator("#variance-table")).to_contain_text("4.706")


def test_preparing_and_a_mistyped_value(visit):
    visitor = visit("?example=wine")
    visitor.page.get_by_text("More", exact=True).click()
    visitor.type("Keep the most variable columns", "many")
    expect(visitor.page.locator("#message")).to_contain_text("cannot be used")
    visitor.type("Keep the most variable columns", "5")
    expect(visitor.status).to_contain_text("5 columns")
    expect(visitor.page.locator("#message")).to_be_hidden()
