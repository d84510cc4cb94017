"""Cuts the business, risk and management-discussion prose out of a filing."""

import re
from collections.abc import Iterable, Iterator, Mapping

from lxml import etree

from gotgan.base.files import text_of
from gotgan.research.sources.model import Topic

Sections = dict[Topic, tuple[str, ...]]

_ITEM = re.compile(r"(?i)(?:part\s+i+\W+)?items?\s*(\d{1,2}[a-c]?)\b\W*(.*)")
_HEADING_LENGTH = 150
_BLOCKS = frozenset({"div", "p", "tr", "li", "h1", "h2", "h3", "h4"})
_SEC_TITLES: Mapping[Topic, str] = {"business": "business", "risk": "risk factors", "discussion": "management"}
_DART_TITLES: Mapping[Topic, str] = {"business": "사업의내용", "risk": "위험관리", "discussion": "경영진단"}
_SHORTEST_PROSE = 60  # shorter lines are headings, page footers and table cells


def sec_sections(body: bytes) -> Sections:
    page = etree.fromstring(
        body, etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    )
    if page is None:
        raise ValueError("an empty page")
    lines = [" ".join(words) for line in "".join(_laid_out(page)).split("\n") if (words := line.split())]
    headings = [
        (position, match[2].lower() or " ".join(lines[position + 1 : position + 2]).lower())
        for position, line in enumerate(lines)
        if len(line) < _HEADING_LENGTH and (match := _ITEM.fullmatch(line))
    ]
    ends = [position for position, _ in headings[1:]] + [len(lines)]
    sections: Sections = {}
    for topic, title in _SEC_TITLES.items():
        spans = [(start, end) for (start, name), end in zip(headings, ends, strict=False) if name.startswith(title)]
        # The table of contents has the same headings, with nothing under them.
        sections[topic] = max((_prose(lines[start + 1 : end]) for start, end in spans), key=len, default=())
    return sections


def dart_sections(body: bytes) -> Sections:
    # DART's XML leaves & and < unescaped in prose, and an older report is EUC-KR whatever it declares.
    escaped = re.sub(r"<(?![A-Z/?!])", "&lt;", re.sub(r"&(?!(?:amp|lt|gt|quot|apos|#\w+);)", "&amp;", text_of(body)))
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False, huge_tree=True)
    document = etree.fromstring(escaped.replace("&amp;cr;", " ").encode(), parser)
    if document is None:
        raise ValueError("not a report")
    etree.strip_elements(document, "TABLE", with_tail=False)
    sections: Sections = {}
    for topic, name in _DART_TITLES.items():
        title = next((title for title in document.iter("TITLE") if name in "".join(_words(title).split())), None)
        section = None if title is None else title.getparent()
        sections[topic] = () if section is None else _prose(" ".join(_words(p).split()) for p in section.iter("P"))
    return sections


def _laid_out(page: etree._Element) -> Iterator[str]:
    """The text, with a line break after each block. A table's row is one line, since a heading may span its cells."""
    for event, node in etree.iterwalk(page, events=("start", "end")):
        if event == "end" and node.tag in _BLOCKS and next(node.iterancestors()).tag != "td":
            yield "\n"
        elif event == "end" and node.tag in ("td", "br"):
            yield " "
        yield ((node.text if event == "start" else node.tail) or "").replace("\n", " ")


def _words(element: etree._Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def _prose(lines: Iterable[str]) -> tuple[str, ...]:
    """Whole paragraphs: one that a page break cut in two is joined again."""
    paragraphs: list[str] = []
    for line in lines:
        if paragraphs and line[:1].islower() and not paragraphs[-1].endswith((".", ":", ";")):
            paragraphs[-1] += f" {line}"
        elif len(line) >= _SHORTEST_PROSE and sum(map(str.isalpha, line)) > 0.55 * len(line):
            paragraphs.append(line)
    return tuple(paragraphs)
