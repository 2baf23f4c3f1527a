from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def submit(page, text):
    page.fill("#text", text)
    page.get_by_role("button", name="Submit").click()
    expect(page.locator("#verdict")).to_contain_text("This is the text that will be ranked")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def assert_accessible(page):
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def downloaded(page, name):
    with page.expect_download() as download:
        follow(page, name)
    return download.value.path().read_text("utf-8-sig")


def begin(admin, title, preset):
    admin.locator(".model-competition .addlink").click()
    admin.get_by_label("Title").fill(title)
    admin.get_by_label(preset).check()
    press(admin, "Create")
