"""Nothing that a file says of a person is stored whole, and what merging needs of it survives."""

import json

import pytest

from gotgan.base.privacy.storing import mask_label, mask_party
from gotgan.importers.rules import data
from testbed.households import document
from testbed.statements import as_csv, as_text, bank, typical_export


def stored(app):
    return b"".join(path.read_bytes() for path in app.home.iterdir() if path.is_file()).decode(errors="ignore")


def test_names_are_masked_in_every_column_file_name_and_warning(app, load):
    rows = [["2026-05-03 09:00:00", it, 1, 0, 9 - at] for at, it in enumerate(("박하늘", "김철수(월세)", "국민이민호"))]
    hidden = {"account_num": "1", "prod_name": "최바다 110-234-567890", "account_type": "1001", "is_consent": "false"}
    calls = [{"path": "/v2/bank/accounts", "request": {}, "response": {"rsp_code": "00000", "account_list": [hidden]}}]
    report = load(
        as_csv([["거래일시", "적요", "출금액", "입금액", "잔액"], *rows], "정지훈 통장.csv"),
        as_text(json.dumps({"as_of": "20260531", "calls": calls}), "mydata.json"),
    ).report
    assert any("최*다 [account]" in it.en for it in report.warnings)
    words = ("박하늘", "김철수", "이민호", "정지훈", "최바다", "567890", "김*수(월세)")
    assert [it for it in words if it in stored(app)] == ["김*수(월세)"]


def test_a_holder_is_known_in_the_files_of_another_import(load, rows_of):
    customer = load(bank(("2026-05-02", "국민한보람", -700_000))).report.customer_id
    last = rows_of(load(typical_export(), customer_id=customer))[-1]
    assert (last.description, last.counts_as) == ("국민본인", "transfer")


def test_no_word_that_sorts_a_row_is_taken_for_a_name():
    lists = [*(rule["words"] for rule in data("rules")["rules"]), *data("categories").values()]
    assert [word for words in lists for word in words if "*" in mask_party(word).text] == []


def test_of_two_flats_that_mask_alike_neither_is_sold_for_the_other(load, client):
    flats = [
        {"name": f"한빛아파트 {it}", "kind": "real_estate", "market_value": 300_000_000}
        for it in ("101동 502호", "103동 901호")
    ]
    stored = load(as_text(json.dumps(document(properties=flats)), "집.json")).version.household.model_dump(mode="json")
    sales = [{"events": [{"kind": "sell", "property": it}]} for it in (flats[1]["name"], "한빛아파트 [address] (2)")]
    replies = [client.post("/api/simulations", json={"household": stored, "changes": it, "paths": 100}) for it in sales]
    assert [it.status_code for it in replies] == [422, 200]


@pytest.mark.parametrize(
    "name", ["여름휴가 2027-08", "집수리 2027-03", "산티아고 순례길 2028", "할부로 12", "성장주 계좌"]
)
def test_an_ordinary_name_is_no_address_and_no_person(name):
    assert mask_label(name) == name
