import unicodedata
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gotgan.base.errors import BadInput, TooLarge
from gotgan.guards.statutes.reading import read_law
from testbed.needs import shared

XML = """<?xml version="1.0" encoding="UTF-8"?>{doctype}
<법령><기본정보><법령명_한글>시험법</법령명_한글><시행일자>20250301</시행일자></기본정보><조문>
<조문단위><조문번호>1</조문번호><조문여부>전문</조문여부><조문내용>제1장 총칙</조문내용></조문단위>
<조문단위><조문번호>1</조문번호><조문여부>조문</조문여부>
<조문내용><![CDATA[제1조 삭제 <2020.1.1>]]></조문내용></조문단위>
<조문단위><조문번호>1</조문번호><조문가지번호>2</조문가지번호><조문여부>조문</조문여부><조문제목>정의</조문제목>
<조문내용>제1조의2(정의)</조문내용><항><항내용>① 뜻은 다음과 같다.</항내용>{items}</항></조문단위>
</조문></법령>"""
ITEM, SUB_ITEM = "<호내용>1.  상품</호내용>", "<목><목내용>가.  예금</목내용></목>"


def read_xml(tmp_path, items, doctype=""):
    path = tmp_path / "law.xml"
    path.write_text(XML.format(items=items, doctype=doctype), encoding="utf-8")
    return read_law(path)


def test_markdown_is_read_by_article_without_deleted_parts_or_addenda(write_law):
    law = read_law(write_law())
    assert (law.name, law.version_date) == ("시험 거래법", date(2025, 3, 1))
    assert [article.number for article in law.articles] == ["제1조", "제3조", "제3조의2"]
    assert law.articles[1].quote("제1항 제1호의2") == (
        "① 판매업자는 다음 각 호의 행위를 하여서는 아니 된다.\n1의2. 이익을 보장하는 행위\n가. 말로 하는 경우"
    )
    assert "삭제" not in law.articles[1].text


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp949"),
        lambda text: unicodedata.normalize("NFD", text).encode(),
        lambda text: text.replace("\\.", ".").replace("**", "").replace("2025-03-01", '"2025.3.1"').encode(),
        lambda text: text.replace("제3조 (손실보전의 금지)", "**제3조【손실보전의 금지】** <개정 2024.1.2>").encode(),
        lambda text: text.replace("제1조 (목적)", "제1조 목적").replace("제2조\n\n", "제2조 ").encode(),
        lambda text: text.replace("(청약의 철회)\n\n", "(청약의 철회) ").replace("**②**", "###### ②").encode(),
    ],
    ids=["notepad", "utf-16", "cp949", "decomposed", "plain-items", "brackets", "bare-title", "text-in-headings"],
)
def test_a_file_as_people_save_it_reads_the_same(write_law, saved):
    assert read_law(write_law(change=saved)) == read_law(write_law())


@pytest.mark.parametrize(
    "items", [f"<호>{ITEM}{SUB_ITEM}</호>", f"<호>{ITEM}</호>{SUB_ITEM}"], ids=["nested", "beside"]
)
def test_xml_skips_chapters_and_deleted_articles_in_either_nesting(tmp_path, items):
    [article] = read_xml(tmp_path, items).articles
    assert (article.number, article.title, article.text) == (
        "제1조의2",
        "정의",
        "① 뜻은 다음과 같다.\n1. 상품\n가. 예금",
    )


def test_xml_cannot_pull_in_another_file(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    doctype = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    assert "private" not in read_xml(tmp_path, "<호><호내용>1. &e;</호내용></호>", doctype).articles[0].text


def test_a_real_response_and_a_real_act():
    assert len(read_law(shared("statutes/drf-sample-lawService.xml")).articles) == 25
    numbers = {article.number for article in read_law(shared("statutes/capital-markets-act-excerpt.md")).articles}
    assert len(numbers) == 23
    assert not numbers & {"제46조", "제47조", "제49조", "제57조"}


def test_every_fault_is_named_with_its_file(write_law):
    path = write_law(date="someday", change=lambda text: text.replace("## 부칙", "").encode())
    with pytest.raises(BadInput) as refusal:
        read_law(path)
    assert [(it.file, it.text.en.split(": ")[1][:4]) for it in refusal.value.problems] == [
        (str(path), "시행일자"),
        (str(path), "제1조"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("a.xml", b"", "malformed"), ("a.xml", b"<html/>", "Not a"), ("a.md", b"# Notes", "no article heading")],
)
def test_what_is_not_a_statute_is_refused(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadInput, match=cause):
        read_law(tmp_path / name)


@given(st.lists(st.tuples(st.integers(0, 400), st.sampled_from([*"#()<>[]\n①\0", "---", "제9조", "\n# ", "삭제"]))))
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path, write_law, damage):
    for path, text in (
        (tmp_path / "a.md", write_law().read_text()),
        (tmp_path / "a.xml", XML.format(items="", doctype="")),
    ):
        for place, piece in damage:
            text = text[:place] + piece + text[place:]
        path.write_text(text, encoding="utf-8")
        try:
            law = read_law(path)
        except BadInput as error:
            assert {problem.file for problem in error.problems} == {str(path)}
        else:  # every line of an article can be found by a search
            assert "\n".join(it.clause.text for it in law.passages) == "\n".join(it.text for it in law.articles)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.md").open("wb") as file:
        file.truncate(21 * 2**20)
    with pytest.raises(TooLarge, match="20 MB"):
        read_law(tmp_path / "huge.md")
