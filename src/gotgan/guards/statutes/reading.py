"""Reads a statute from Markdown with front matter, or from the XML of 국가법령정보's `lawService`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from pathlib import Path

from lxml import etree

from gotgan.base.errors import BadInput, Problem
from gotgan.base.files import read_up_to, text_of
from gotgan.base.messages import Catalog, Text
from gotgan.guards.statutes.law import Article, Law
from gotgan.language import read_day

_text = Catalog(__file__)

MAX_MEGABYTES = 20
MAX_NAME, MAX_TITLE = 200, 500
SUFFIXES = (".md", ".markdown", ".xml")

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*\n", re.DOTALL)
_HEADING = re.compile(r"^ {0,3}(#{1,6})[ \t]*(.*)$", re.MULTILINE)
_ARTICLE_HEADING = re.compile(
    r"제 ?(?P<number>\d{1,4}(?:-\d{1,3})?) ?조(?P<branch>의\d{1,3})?(?![가-힣])\s*"
    r"(?:[(（【\[](?P<title>(?:[^()（）【】\[\]]|\([^()]*\))*+)[)）】\]])?(?P<rest>.*)"
)
_OPENING = re.compile(r"^\s*제\d+조(?:의\d+)?\s*(?:\((?:[^()]|\([^()]*\))*\))?")


class NotAStatute(BadInput):
    """Some other file. In a folder it is passed over, and reported."""


def read_law(path: Path) -> Law:
    data = read_up_to(path, MAX_MEGABYTES)
    try:
        return _from_xml(data) if path.suffix.lower() == ".xml" else _from_markdown(data)
    except BadInput as error:
        raise type(error)(problem.in_file(str(path)) for problem in error.problems) from None


def _from_markdown(data: bytes) -> Law:
    text = unicodedata.normalize("NFC", "\n".join(text_of(data).splitlines())).replace("\u00a0", " ") + "\n"
    front = _FRONT_MATTER.match(text)
    articles = list(_markdown_articles(text[front.end() :] if front else text))
    if not articles:
        raise NotAStatute(_text("no_articles"))
    fields = {
        name: value.strip(" \t'\"") for name, value in re.findall(r"(?m)^(\w+) *:(.*)", front[1] if front else "")
    }
    return _law(fields.get("제목", ""), "제목", fields.get("시행일자", ""), articles)


def _markdown_articles(text: str) -> Iterator[Article]:
    _, *parts = _HEADING.split(text.replace("**", "").replace("\\.", "."))
    sections = list(zip(parts[::3], parts[1::3], parts[2::3], strict=True))
    for at, (level, heading, body) in enumerate(sections):
        if re.match(r"부\s*칙", heading):  # its numbering starts again
            return
        if found := _ARTICLE_HEADING.fullmatch(heading.strip(" \t#")):
            title, rest = found["title"], found["rest"]
            if title is None and body.strip():  # 제1조 목적
                title, rest = rest, ""
            lines = [rest, *body.split("\n"), *_under_subheadings(sections, at + 1, level)]
            yield Article.of(f"제{found['number']}조{found['branch'] or ''}", title or "", lines)


def _under_subheadings(sections: Sequence[tuple[str, str, str]], start: int, level: str) -> Iterator[str]:
    for at in range(start, len(sections)):
        deeper, heading, body = sections[at]
        if len(deeper) <= len(level) or re.match(r"제 ?\d|부\s*칙", heading):
            return
        yield from (heading, *body.split("\n"))


def _from_xml(data: bytes) -> Law:
    try:
        root = etree.fromstring(data.lstrip(), etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        raise BadInput(Problem(_text("bad_xml"), _text("line", line=error.lineno or 1))) from None
    if root.tag != "법령":
        raise NotAStatute(_text("not_law_xml"))
    # A chapter's heading is a 조문단위 too.
    articles = [_xml_article(unit) for unit in root.iterfind("조문/조문단위") if _child(unit, "조문여부") == "조문"]
    return _law(_child(root, "기본정보/법령명_한글"), "법령명_한글", _child(root, "기본정보/시행일자"), articles)


def _xml_article(unit: etree._Element) -> Article:
    number, branch = _child(unit, "조문번호"), _child(unit, "조문가지번호")
    if not re.fullmatch(r"\d{1,4}", number) or not re.fullmatch(r"\d{0,3}", branch):
        raise BadInput(Problem(_text("missing_field", field="조문번호"), _text("line", line=str(unit.sourceline))))
    # Document order gives the same text whether 목 stands inside its 호 or beside it.
    body = "\n".join(part.text or "" for part in unit.iter("조문내용", "항내용", "호내용", "목내용"))
    suffix = f"의{int(branch)}" if branch.strip("0") else ""
    return Article.of(f"제{int(number)}조{suffix}", _child(unit, "조문제목"), _OPENING.sub("", body).split("\n"))


def _child(element: etree._Element, path: str) -> str:
    return (element.findtext(path) or "").strip()


def _law(name: str, name_field: str, in_force: str, articles: Iterable[Article]) -> Law:
    live = tuple(article for article in articles if article.text)
    version_date: date | None = read_day(in_force)
    problems = []
    if not 0 < len(name) <= MAX_NAME:
        problems.append(Problem(_text("missing_field", field=name_field)))
    if version_date is None:
        problems.append(Problem(_text("missing_field", field="시행일자")))
    if not live:
        problems.append(Problem(_text("all_deleted")))
    repeated = (number for number, count in Counter(article.number for article in live).items() if count > 1)
    problems += [Problem(_text("repeated"), Text.verbatim(number)) for number in repeated]
    problems += [Problem(_text("long_title"), Text.verbatim(it.number)) for it in live if len(it.title) > MAX_TITLE]
    if problems or version_date is None:
        raise BadInput(problems)
    return Law(" ".join(name.split()), version_date, live)
