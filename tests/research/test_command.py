import json

from playwright.sync_api import sync_playwright

from tests.support import needs
from tests.support.market_files import AS_OF


def test_the_command_writes_a_report_that_works_in_a_browser(gotgan, markets, tmp_path):
    settings = markets.settings | {"naver_news_key": ""}
    done = gotgan(
        "research", "한빛전자", "--peer", "두리반도체", "--as-of", AS_OF, "--out", "out", "--json", **settings
    )
    assert (done.returncode, json.loads(done.stdout)["status"]) == (0, "PARTIAL")
    assert "GOTGAN_NAVER_NEWS_KEY" in done.stderr
    assert {"report.html", "report.md", "statements.csv"} < {path.name for path in (tmp_path / "out").iterdir()}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=needs.program("chromium"))
        page, fetched = browser.new_page(viewport={"width": 390, "height": 800}), []
        page.on("request", lambda request: fetched.append(request.url))
        page.goto((tmp_path / "out/report.html").as_uri())
        assert len(fetched) == 1
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert page.locator("figure svg[aria-label]").count() == 6
        page.locator("#summary").get_by_text("23.5%").first.click()
        assert "210억 원 ÷ 170억 원" in page.locator(":target").inner_text()
        assert page.locator(":target a").first.is_visible()


def test_statements_are_shown_as_a_table_with_derived_values_marked(gotgan, markets):
    done = gotgan("statements", "acme", "--quarters", "2", "--lang", "en", **markets.settings)
    assert ["Revenue", "200", "*210"] in [line.split() for line in done.stdout.splitlines()]
