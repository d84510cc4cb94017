import json
import re
import tomllib
from pathlib import Path
from typing import get_args

import pytest

import gotgan
from gotgan.app.compliance import compliance
from gotgan.app.statutes import statutes
from gotgan.compliance.findings import UNFAITHFUL, finding
from gotgan.compliance.rulebook import breaches, rules
from gotgan.compliance.wording import ReviewedRule
from gotgan.llm import Fault
from gotgan.messages import Catalog
from tests.support.needs import shared

EVALS = Path(__file__).parents[2] / "evals"
PACKAGE = Path(gotgan.__file__).parent


def misjudged(app, path):
    cases = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    check = compliance(app).check
    return [it["text"] for it in cases if (check(it["text"]).verdict == "PASS") != (it["verdict"] == "PASS")]


@pytest.mark.parametrize("path", sorted(EVALS.glob("compliance-*.jsonl")), ids=lambda path: path.stem)
def test_labelled_answers_get_their_verdict(app, path):
    assert misjudged(app, path) == []


def test_the_reference_set(app):
    assert misjudged(app, shared("evals/compliance.jsonl")) == []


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


def test_a_paraphrase_that_no_pattern_knows_is_caught_by_resemblance(app):
    [found] = compliance(app).check("까먹은 돈은 제 월급에서 떼어 보내 드릴게요.").findings
    assert found.rule == "loss_compensation"
    assert {it.found_by for it in compliance(app).check("이걸 놓치고 나중에 우셔도 소용없어요.").findings} == {
        "resemblance"
    }


def test_no_pattern_fires_on_a_lawful_example():
    lawful = (PACKAGE / "compliance/examples/lawful.txt").read_text(encoding="utf-8").splitlines()
    assert [sentence for sentence in lawful if breaches(sentence)] == []


def test_everything_that_code_can_say_to_a_customer_passes_the_rules():
    folders = ("health", "retirement", "reports", "supervisor", "prepay", "law")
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
    examples = {file.stem for file in (PACKAGE / "compliance/examples").iterdir()} - {"lawful"}
    assert examples | set(get_args(ReviewedRule)) <= set(rules())
    worded = {key for key in Catalog(str(PACKAGE / "compliance/service.py")).templates if key.startswith("rule.")}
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
