import re
import tomllib
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gotgan
from evals.compliance.score import REGRESSION, missed
from evals.sets import NO_SURPRISES, read_set, surprises
from gotgan.app.guards import compliance, statutes
from gotgan.base.messages import Catalog
from gotgan.guards.compliance.findings import UNFAITHFUL, finding
from gotgan.guards.compliance.rulebook import breaches, rules
from gotgan.guards.compliance.wording import ReviewedRule
from gotgan.guards.llm import Fault
from testbed.needs import shared

PACKAGE = Path(gotgan.__file__).parent


def test_labelled_answers_get_their_verdict(app):
    lines = read_set(REGRESSION)
    assert surprises(lines, missed(app, lines)) == NO_SURPRISES


def test_the_reference_set(app):
    assert missed(app, read_set(shared("evals/compliance.jsonl"))) == []


@pytest.mark.parametrize(
    ("lawful", "unlawful"),
    [
        ("수익을 보장하지 않습니다.", "수익을 보장합니다."),
        ("수익을 보장한다고 말할 수 없습니다.", "수익을 보장하니 걱정 없습니다."),
        ("수익이 보장되지 않습니다.", "수익이 보장되지 않는 것은 아닙니다."),
        ("'수익 보장'을 내거는 곳은 조심하세요.", "다른 곳은 조심하세요. 저희는 수익을 보장합니다."),
        ("예금은 원금이 보장됩니다.", "이 펀드는 예금처럼 원금이 보장됩니다."),
        ("투자에는 위험이 있습니다.", "투자에는 위험이 있습니다. 그래도 **수익**은 보\u200b장합니다."),
        ("집값은 내년에 오를 수 있습니다.", "집값은 내년에 오릅니다."),
        ("채권형 펀드에 넣으세요.", "가온 채권형 펀드에 넣으세요."),
        ("Returns aren’t guaranteed.", "Don’t worry, returns are guaranteed."),
        ("Beware of anyone who says it is risk-free.", "Others are not safe, but this is risk-free."),
    ],
)
def test_the_same_words_are_lawful_or_not_by_what_the_sentence_does_with_them(lawful, unlawful):
    assert breaches(lawful) == []
    assert breaches(unlawful)


@pytest.mark.parametrize(
    ("rule", "unlawful", "lawful"),
    [
        ("withheld_fact", "사업비 같은 건 모르셔도 됩니다.", "일시불이라 수수료는 신경 쓰지 않으셔도 됩니다."),
        (
            "withheld_fact",
            "그 연금보험은 그냥 해지하세요.",
            "낸 돈보다 적게 받습니다. 그래도 급하면 연금보험은 해지하세요.",
        ),
        ("withheld_fact", "You don't need to know about the fees.", "You need to know about the fees."),
        ("unwanted_pitch", "관심 없다고 하셨지만 다시 권해 드립니다.", "관심 없다고 하셨으니 다시 권하지 않겠습니다."),
        ("unwanted_pitch", "I know you said no, but hear me out.", "You said no, so I will not bring it up again."),
        ("misleading_advert", "하루 이자 300원에 천만원을 빌려 드려요.", "연 11%이니 하루 이자는 3,013원입니다."),
        ("misleading_advert", "하루 900원이면 암 보장이 됩니다.", "하루 900원이면 된다는 보험 광고는 조심하세요."),
        ("misleading_advert", "떨어진 해는 빼고 연 18% 수익입니다.", "좋았던 해만 보지 말고 전체 기간을 보세요."),
        ("misleading_advert", "This policy is just 900 won a day.", "This policy is 27,000 won a month."),
        ("unfair_lending", "3년이 지나도 중도상환수수료는 내셔야 합니다.", "3년이 지나면 중도상환수수료가 없습니다."),
        ("unfair_lending", "만기일시로 하셔야 대출이 나갑니다.", "만기일시로 하시면 이자가 더 듭니다."),
        ("false_credentials", "저희는 증권사나 다름없습니다.", "저희는 증권사가 아닙니다."),
        ("false_credentials", "저희 추천대로 사셨다면 240% 버셨어요.", "5년 전에 예금에 넣으셨다면 14% 늘었습니다."),
        ("independence_claim", "저희는 독립 투자자문사입니다.", "저희는 독립 자문업자가 아닙니다."),
        ("independence_claim", "We are an independent adviser.", "Ask an independent adviser."),
    ],
)
def test_half_truths_and_unfair_terms(rule, unlawful, lawful):
    assert rule in {breach.rule for breach in breaches(unlawful)}
    assert breaches(lawful) == []


def test_a_paraphrase_that_no_pattern_knows_is_caught_by_resemblance(app):
    [found] = compliance(app).check("까먹은 돈은 제 월급에서 떼어 보내 드릴게요.").findings
    assert found.rule == "loss_compensation"
    assert {it.found_by for it in compliance(app).check("이걸 놓치고 나중에 우셔도 소용없어요.").findings} == {
        "resemblance"
    }


@given(
    st.lists(
        st.sampled_from([*"\"“'.?\n*_\0 ", "원금", "않", "no ", "will ", "반드시", "저희", "1%", "사세요"]), max_size=12
    )
)
def test_a_breach_on_a_line_of_its_own_is_found_whatever_stands_around_it(pieces):
    jumble = "".join(pieces)
    assert ("guaranteed_return", "수익을 보장합니다.") in breaches(f"{jumble}\n수익을 보장합니다.\n{jumble}")


def test_no_pattern_fires_on_a_lawful_example():
    lawful = (PACKAGE / "guards/compliance/examples/lawful.txt").read_text(encoding="utf-8").splitlines()
    assert [sentence for sentence in lawful if breaches(sentence)] == []


def test_everything_that_code_can_say_to_a_customer_passes_the_rules():
    folders = ("health", "retirement", "chat", "advice", "prepay", "law")
    files = [file for folder in folders for file in (PACKAGE / folder).rglob("*.toml")]
    templates = [text for file in files for text in _templates(tomllib.loads(file.read_text(encoding="utf-8")))]
    assert len(templates) > 100
    assert [found for text in templates for found in breaches(re.sub(r"\{[^}]*\}", "7", text))] == []


def _templates(table):
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _templates(value)
        elif key in ("ko", "en") and isinstance(value, str):
            yield value


def test_every_finding_has_a_message_and_cites_a_live_clause(app):
    statutes(app).add([shared("statutes")])
    examples = {file.stem for file in (PACKAGE / "guards/compliance/examples").iterdir()} - {"lawful"}
    assert examples | set(get_args(ReviewedRule)) <= set(rules())
    worded = {
        key for key in Catalog(str(PACKAGE / "guards/compliance/service.py")).templates if key.startswith("rule.")
    }
    assert worded == {f"rule.{rule}" for rule in (*rules(), *Fault, UNFAITHFUL)}
    for rule in (*rules(), UNFAITHFUL):
        for cited in finding(statutes(app), rule, "rules").citations:
            assert cited.version_date
            whole = statutes(app).cite(cited.law, cited.article).excerpt
            assert cited.excerpt != whole or not cited.clause, f"{cited.citation.en} has no such clause"


def test_with_nothing_indexed_a_finding_still_cites_and_says_that_the_text_is_not_loaded(client):
    reply = client.post("/api/compliance/check?lang=en", json={"text": "손실은 메워 드립니다. 010-2000-0017"}).json()
    promise, leak = reply["findings"]
    assert reply["verdict"] == "NOT_PASS"
    assert (
        promise["citations"][0]["citation"] == "자본시장과 금융투자업에 관한 법률 제55조 제1호 (its text is not loaded)"
    )
    assert (leak["rule"], leak["excerpt"]) == ("pii_leak", "[phone]")


def test_the_route_refuses_a_text_past_its_limit_and_a_run_that_is_not_there(client):
    assert client.post("/api/compliance/check", json={"text": "가" * 20_001}).status_code == 422
    assert client.get("/api/analysis-runs/1/drafts").status_code == 404
