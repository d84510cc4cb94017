import json

from lxml import html

from testbed.market_files import AS_OF


def test_the_command_writes_a_report_that_stands_alone(gotgan, markets, tmp_path):
    settings = markets.settings | {"naver_news_key": ""}
    done = gotgan(
        "research", "한빛전자", "--peer", "두리반도체", "--as-of", AS_OF, "--out", "out", "--json", **settings
    )
    assert (done.returncode, json.loads(done.stdout)["status"]) == (0, "PARTIAL")
    assert "GOTGAN_NAVER_NEWS_KEY" in done.stderr
    assert {"report.html", "report.md", "statements.csv"} < {path.name for path in (tmp_path / "out").iterdir()}
    page = html.parse(tmp_path / "out/report.html")
    assert (len(page.xpath("//figure/svg")), page.xpath("//*[@src] | //link | //script")) == (6, [])


def test_an_overlong_name_is_an_unknown_company_and_no_file(gotgan, markets):
    done = gotgan("statements", "가" * 200, "--lang", "en", **markets.settings)
    assert (done.returncode, "lists no company" in done.stderr) == (2, True)


def test_statements_are_shown_as_a_table_with_derived_values_marked(gotgan, markets):
    done = gotgan("statements", "acme", "--quarters", "2", "--lang", "en", **markets.settings)
    assert ["Revenue", "200", "*210"] in [line.split() for line in done.stdout.splitlines()]
