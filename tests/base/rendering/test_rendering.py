import csv
import io
import re

import pytest
from lxml import etree, html
from markdown_it import MarkdownIt

from gotgan.base.figures import Figure, Source, Unit
from gotgan.base.messages import Language, Text
from gotgan.base.rendering.charts import line_series, to_svg
from gotgan.base.rendering.easel import Easel
from gotgan.base.rendering.spreadsheet import to_csv
from gotgan.base.rendering.templates import html_templates, markdown_templates

SAVINGS = Figure.of("savings", 120_000_000, Unit.WON, Source.row("accounts"))


@pytest.mark.parametrize("typed", ["=1+1", "+82", "-a", "@SUM(A1)", "  =1", "\tx", "＝1"])
def test_text_that_a_spreadsheet_would_run_is_quoted(typed):
    [row] = csv.reader(io.StringIO(to_csv([[typed]]).decode("utf-8-sig")))
    assert row == [f"'{typed}"]


def test_numbers_and_korean_reach_the_spreadsheet_unchanged():
    assert to_csv([["월급, 세후", -5, None]]) == b"\xef\xbb\xbf" + '"월급, 세후",-5,\r\n'.encode()


@pytest.mark.parametrize(("language", "shown"), [(Language.KO, "1억 2,000만 원"), (Language.EN, "₩120 million")])
def test_a_page_shows_figures_in_its_language_and_escapes_text(tmp_path, language, shown):
    (tmp_path / "page.html").write_text("{{ figure }} {{ name }}{{ nothing }}")
    page = html_templates(tmp_path, language).get_template("page.html")
    assert page.render(figure=SAVINGS, name=Text.verbatim("<b>"), nothing=None) == f"{shown} &lt;b&gt;"


@pytest.mark.parametrize("typed", ["[a](http://b) <i>x</i>", "# *loud* | `cell` $5 &amp;", "- item", "1. item", "-5%"])
def test_markdown_keeps_text_as_text(tmp_path, typed):
    page = markdown_templates(tmp_path, Language.KO).from_string("{{ words }}").render(words=typed)
    paragraph = html.fromstring(MarkdownIt().render(page))
    assert (paragraph.tag, len(paragraph), paragraph.text) == ("p", 0, typed)


def test_only_web_addresses_become_links(tmp_path):
    page = html_templates(tmp_path, Language.KO).from_string("{{ url | link }}")
    assert page.render(url="javascript:alert(1)") == ""
    assert page.render(url='https://example.com/a "b"?c=1&d') == "https://example.com/a%20%22b%22?c=1&amp;d"


def chart(names, description):
    values = [{"x": x, "y": x * n, "name": name} for n, name in enumerate(names) for x in range(3)]
    axes = {axis: {"field": axis, "type": "quantitative"} for axis in "xy"}
    mark = {"type": "line", "clip": True}
    spec = {"data": {"values": values}, "mark": mark, "encoding": axes | line_series("name", names)}
    return to_svg(spec, description, Language.KO)


def test_a_chart_is_labelled_and_tells_lines_apart_without_colour():
    drawing = etree.fromstring(chart([Text("자산", "Assets"), "<script>"], Text('"자산" 추이', "Assets")))
    assert drawing.get("aria-label") == '"자산" 추이'
    assert {"자산", "<script>"} <= set(drawing.itertext())
    assert len(set(drawing.xpath("//*[contains(@class, 'mark-line')]/*/@stroke-dasharray"))) == 2


def test_two_charts_in_one_page_share_no_id():
    first, second = (set(re.findall(r' id="(.+?)"', chart([name], Text.verbatim(name)))) for name in "ab")
    assert first
    assert not first & second


def test_drawing_goes_on_after_a_bad_chart_and_after_its_process_dies():
    easel = Easel()
    first = easel.open()
    first.kill()
    first.wait()
    with pytest.raises(ValueError, match="Invalid specification"):
        easel.draw("{}")
    assert "still here" in easel.draw('{"mark": "point", "title": "still here"}')
    easel.close()
