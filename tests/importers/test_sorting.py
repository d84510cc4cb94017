import pytest

from testbed.statements import bank


@pytest.mark.parametrize(
    ("party", "amount", "flow"),
    [
        ("연세내과의원", -100, "medical"),
        ("한빛동물병원", -100, "living"),
        ("한빛병원", 100, "income"),  # an employer, more likely than a refund
        ("누리화재(주)", -100, "premium"),
        ("생명과학서점", -100, "living"),
        ("누리화재 보험금", 100, "income"),
        ("국민건강보험", -100, "tax"),
        ("대출이자", -100, "debt_service"),
        ("예금이자", 100, "income"),
        ("대출실행", 100, "transfer"),
        ("전세 보증금", -100, "transfer"),
        ("전세금대출 이자", -100, "debt_service"),
        ("중개형 ISA", -100, "saving"),
        ("VISA SHOP", -100, "living"),
        ("정기예금 만기", 100, "saving"),
        ("국민연금", 100, "income"),
        ("국민연금", -100, "tax"),
    ],
)
def test_a_banks_row_is_sorted_by_its_words_and_its_direction(load, rows_of, party, amount, flow):
    assert [row.counts_as for row in rows_of(load(bank(("2026-06-01", party, amount))))] == [flow]


def test_the_share_left_unsorted_is_reported(load):
    report = load(bank(("2026-06-01", "급여", 600), ("2026-06-02", "관리비", -300), ("2026-06-03", "ABC", -100))).report
    assert (report.unsorted_share, "10% of the money" in report.warnings[0].en) == (0.1, True)
