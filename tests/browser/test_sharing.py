import io
import re

import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from pca_core.examples import EXAMPLES

WINE = EXAMPLES["wine"].path


def scanned(page):
    return zxingcpp.read_barcode(Image.open(io.BytesIO(page.screenshot()))).text


def test_a_class_opens_the_teachers_view_and_changes_only_its_own(visit):
    teacher = visit(permissions=["clipboard-read"]).wait_for_rows(50)
    teacher.upload(WINE)
    teacher.wait_for_rows(178).page.get_by_role("checkbox", name="cultivar 3").click()
    teacher.wait_for_rows(130).lasso("rotated", [(0, -4), (0, 4), (5, 4), (5, -4)])
    expect(teacher.status).to_contain_text("rows selected")
    untitled, page = teacher.share(), teacher.page
    expect(page.get_by_role("dialog")).to_contain_text("Only this computer can open this link")
    page.get_by_label("Note").fill("<script>alert(1)</script>")
    page.get_by_label("Title").fill('<b>"Wine"</b>')
    teacher.click("Copy the link")  # at once, before the link has the title
    expect(page.get_by_role("dialog")).to_contain_text("Copied")
    link = page.evaluate("navigator.clipboard.readText()")
    assert re.fullmatch(r"http://[\d.:]+/\?k=\w{16}", link)
    assert link != untitled
    teacher.click("QR code")
    assert page.locator("#enlarge-code img").bounding_box()["height"] > 800
    assert scanned(page) == link

    first, second = visit(link, phone=True).wait_for_rows(130), visit(link).wait_for_rows(130)
    expect(first.page.locator("#shared-heading")).to_have_text(
        '<b>"Wine"</b><script>alert(1)</script>'
    )
    assert first.selected("raw") == teacher.selected("raw")
    assert first.tips("centered") == teacher.tips("centered")
    second.click("Exclude")
    expect(second.status).to_contain_text("excluded")
    handed_in = visit(second.share())
    expect(handed_in.status).to_have_text(second.status.text_content())
    first.page.reload()
    assert first.wait_for_rows(130).selected("raw") == teacher.selected("raw")


def test_the_snippet_works_on_a_course_page(visit, write, browser):
    teacher = visit("?example=iris").wait_for_rows(150)
    teacher.click("Play")
    teacher.page.locator("button[data-stage=reduced]").click()
    expect(teacher.page.locator("button[data-stage=reduced]")).to_have_attribute(
        "aria-pressed", "true"
    )
    assert teacher.share() == scanned(teacher.settled().page)
    snippet = teacher.page.get_by_role("textbox", name="Embed code").input_value()
    with browser.new_context() as context:
        course = context.new_page()
        course.goto(write(snippet, "course.html").as_uri())
        embedded = course.frame_locator("iframe[title='PCA of Iris']")
        expect(embedded.locator("p[data-stage=reduced]")).to_have_class("current")


def test_only_the_uploader_is_offered_deletion_and_then_the_link_says_so(visit):
    owner = visit().wait_for_rows(50)
    owner.upload(WINE)
    expect(owner.wait_for_rows(178).page.locator(".about")).to_contain_text("Anyone with its link")
    guest = visit(owner.page.url + "&tab=data")
    expect(guest.status).to_contain_text("178 rows")
    expect(guest.page.get_by_role("button", name="Delete")).to_have_count(0)

    later = owner.page.context.new_page()
    later.goto(owner.page.url.partition("?")[0] + "?tab=data")
    later.on("dialog", lambda question: question.accept())
    later.get_by_role("button", name="Delete wine.csv").click()
    expect(later.get_by_role("option", name="wine.csv")).to_have_count(0)
    guest.click("Center only")
    expect(guest.page.locator("#message")).to_contain_text("It was deleted")
    assert "data=" in guest.page.url
    guest.page.reload()
    expect(guest.page.locator("#banners")).to_contain_text("It was deleted")
    expect(guest.page.locator("#tab")).to_be_empty()
    guest.page.get_by_role("combobox", name="Dataset").select_option("Iris")
    guest.wait_for_rows(150)


def test_a_saved_analysis_opens_by_upload(visit):
    teacher = visit("?example=penguins&tab=explore")
    teacher.click("Center only")
    expect(teacher.status).to_contain_text("centered only")
    teacher.share()
    with teacher.page.expect_download() as saving:
        teacher.page.get_by_role("link", name="Save as a file").click()
    student = visit().wait_for_rows(50)
    student.upload(saving.value.path())
    expect(student.page.locator("#explore")).to_be_visible()
    expect(student.status).to_have_text(teacher.status.text_content())


def test_a_second_visit_is_small(visit):
    page = visit().wait_for_rows(50).page
    page.goto(page.url + "?again")
    expect(page.locator("#view-scree .bars")).to_be_visible()
    sizes = page.evaluate("performance.getEntries().map(entry => entry.transferSize ?? 0)")
    assert 5000 < sum(sizes) < 100_000


def test_the_page_says_when_the_server_is_away_and_goes_on_after(visit, serve, tmp_path):
    with serve(tmp_path) as server:
        visitor = visit(at=server.address).wait_for_rows(50)
        visitor.upload(WINE)
        visitor.wait_for_rows(178)
    visitor.click("Center only")
    expect(visitor.page.locator("#message")).to_contain_text("The server did not answer")
    visitor.upload(WINE)
    expect(visitor.page.locator("#message")).to_contain_text("The upload broke off")
    visit.faults.clear()
    with serve(tmp_path, port=server.port):
        visitor.click("Center only")
        expect(visitor.status).to_contain_text("178 rows13 columnscentered only")
        expect(visitor.page.locator("#message")).to_be_hidden()
        visitor.settled()


PATIENTS = "patient,a,b\n" + "".join(f"Name {n},{n * 1.5},{n * 7 % 5 + 0.25}\n" for n in range(9))


def test_a_withheld_column_does_not_reach_a_student(visit, write):
    teacher = visit().wait_for_rows(50)
    teacher.upload(write(PATIENTS))
    whole = teacher.wait_for_rows(9).share()
    expect(teacher.page.locator("#share-going")).to_contain_text("3 columns: patient, a and b")
    teacher.page.get_by_text("Withhold columns").click()
    teacher.page.locator("#share-withheld").get_by_label("patient").check()
    expect(teacher.page.locator("#share-going")).to_contain_text("2 columns: a and b")
    link = teacher.page.get_by_role("textbox", name="Link", exact=True).input_value()
    assert link != whole
    student = visit(link).wait_for_rows(9)
    assert student.read("rotated", "plot.data[0].x") == teacher.read("rotated", "plot.data[0].x")
    student.click("Data")
    expect(student.page.locator("#data")).to_contain_text("withheld")
    assert "Name 3" not in student.page.content()

    teacher.page.reload()
    assert teacher.wait_for_rows(9).share() == link
    expect(teacher.page.locator("#share-withheld").get_by_label("patient")).to_be_checked()
    teacher.page.locator("#share-withheld").get_by_label("patient").uncheck()
    expect(teacher.page.locator("#share-going")).to_contain_text("3 columns")
    teacher.page.reload()
    assert teacher.wait_for_rows(9).share() == whole


def test_a_slow_download_names_its_file_and_can_be_cancelled(visit):
    visitor = visit("?tab=export").settled()
    page, waiting = visitor.page, {"text": "Resampling…", "done": 0.2}
    page.route("**/export/*", lambda route: route.fulfill(status=202, json=waiting))
    link = page.locator("a[href^='export/'][download$='.zip']").first
    link.click()
    expect(page.locator("#progress")).to_contain_text(".zip: Resampling…")
    page.locator("#cancel").click()
    expect(page.locator("#progress")).to_be_hidden()
    expect(page.locator("#message")).to_be_hidden()
    page.unroute("**/export/*")
    with page.expect_download():
        link.click()


def test_an_owner_s_link_brings_delete_to_another_address(visit, write, address):
    owner, links = visit("?tab=data"), []
    owner.upload(write(PATIENTS))
    owner.wait_for_rows(9).click("Data")
    owner.page.on("dialog", lambda dialog: (links.append(dialog.default_value), dialog.accept()))
    owner.click("Owner's link")
    elsewhere = visit("?tab=data", at=address.replace("127.0.0.1", "localhost")).settled()
    expect(elsewhere.page.get_by_role("button", name="Delete")).to_have_count(0)
    elsewhere.page.evaluate(
        """(link) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", link);
            const paste = new ClipboardEvent("paste", { clipboardData, bubbles: true });
            document.body.dispatchEvent(paste);
        }""",
        links[0],
    )
    expect(elsewhere.page.get_by_role("button", name="Delete")).to_have_count(1)


def test_a_server_that_cannot_store_still_shares_an_example(visit, serve, write):
    with serve(write("") / "data") as server:
        teacher = visit("?example=iris", at=server.address).wait_for_rows(150)
        link = teacher.share()
        expect(teacher.page.locator("#share-links")).to_contain_text("cannot store anything")
        expect(teacher.page.locator("#share-code img")).to_be_visible()
        visit(link, at=server.address).wait_for_rows(150)
