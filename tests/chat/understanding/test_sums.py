"""Single sums: a smaller home, severance, and how much can be given. The single household's home is worth 6억."""

import pytest

from benchmarks.understanding import HOUSEHOLD, baseline_of, play
from gotgan.chat.one_offs import as_one_lump_sum
from gotgan.chat.understanding import Act, Ground, Reason
from gotgan.retirement.changes import Changes

억 = 100_000_000


@pytest.mark.parametrize(
    ("said", "changes"),
    [
        ("집을 줄여서 2억 마련하면", {"downsize_amount": 2 * 억}),
        ("72세에 평수 줄여 차액 1억 챙기면", {"downsize_amount": 1 * 억, "downsize_age": 72}),
        ("2억짜리 집으로 이사하면", {"downsize_amount": 4 * 억}),
        ("2억짜리 집으로 이사하면 > 3억5천이면?", {"downsize_amount": 2.5 * 억}),
        ("집 줄여 2억 생기면 > 3억이면? > 70세에 하면?", {"downsize_amount": 3 * 억, "downsize_age": 70}),
        ("70세에 집을 줄이면 > 1억이요", {"downsize_amount": 1 * 억, "downsize_age": 70}),
        ("sell the house and buy one for 200 million", {"downsize_amount": 4 * 억}),
        ("what if we move to a 500 million won flat at 70", {"downsize_amount": 1 * 억, "downsize_age": 70}),
        ("집 줄여 2억 받고 월세 50 받으면", {"downsize_amount": 2 * 억, "post_retirement_income": 500_000}),
        ("시골 집 팔아서 1억 생기면", {"lump_sum": 1 * 억}),
        ("퇴직금 2억 받으면", {"severance": 2 * 억}),
        ("퇴직금 2억 받으면 > 1억이면?", {"severance": 1 * 억}),
        ("퇴직금 2억 받으면 > 그게 62세에 나오면?", {"lump_sum": 2 * 억, "lump_sum_age": 62}),
        ("70세에 상속받으면 > 1억", {"lump_sum": 1 * 억, "lump_sum_age": 70}),
        ("상속 2억 받으면 > 거기에 수술비 5천 나가면", {"lump_sum": 1.5 * 억}),
        (
            "retire at 62 > and give our son 100 million at 63",
            {"retirement_age": 62, "lump_sum": -1 * 억, "lump_sum_age": 63},
        ),
        ("아들도 1억 해주면", {"lump_sum": -1 * 억}),
        ("장모님이 1억 증여해 주신대요", {"lump_sum": 1 * 억}),
    ],
)
def test_a_sum_goes_to_the_field_that_it_comes_from(single, said, changes):
    understood = play(said.split(" > "), single)
    assert (understood.act, understood.changes.stated()) == (Act.SIMULATE, changes)


def test_a_buyout_comes_on_top_of_the_severance_on_file(couple):
    assert play(["명퇴금 5천 받으면"], couple).changes.stated() == {"severance": 1.5 * 억}


def test_no_severance_means_none(couple):
    assert play(["퇴직금이 없으면"], couple).changes.stated() == {"severance": 0}


def test_a_repayment_says_that_the_loan_itself_is_unchanged(single):
    understood = play(["대출 3천 갚으면"], single)

    assert understood.changes.stated() == {"lump_sum": -30_000_000}
    assert [(it.words, it.ground) for it in understood.set_aside] == [("대출", Ground.LOAN_STAYS)]


def test_severance_after_retiring_is_a_sum_today():
    retired = baseline_of(HOUSEHOLD | {"members": [HOUSEHOLD["members"][0] | {"retirement_age": 57}]})

    assert play(["밀린 퇴직금 3천 받으면"], retired).changes.stated() == {"lump_sum": 30_000_000}


def test_a_second_sum_at_another_age_does_not_quietly_replace_the_first(single):
    understood = play(["내년에 딸 결혼에 5천 쓰면", "그리고 아들도 5년 뒤에 1억 해주면"], single)

    assert understood.ask_back.reason is Reason.TOO_MUCH
    assert understood.changes.stated() == {"lump_sum": -50_000_000, "lump_sum_age": 59}


@pytest.mark.parametrize(
    ("said", "changes"),
    [
        ("막내 결혼 때 얼마까지 보태도 될까요?", {}),
        ("3년 뒤 아들 결혼에 얼마나 해줄 수 있나요", {"lump_sum_age": 61}),
        ("how much can I give my son at 62?", {"lump_sum_age": 62}),
    ],
)
def test_how_much_can_be_given_is_solved_for(single, said, changes):
    understood = play([said], single)
    assert (understood.question, understood.changes.stated()) == ("max_lump_sum", changes)


@pytest.mark.parametrize(
    ("run", "planned", "shown"),
    [
        ({"downsize_amount": 2 * 억, "downsize_age": 70}, {}, {"lump_sum": 2 * 억, "lump_sum_age": 70}),
        ({"severance": 2 * 억, "lump_sum": -1 * 억, "plan_to_age": 90}, {}, {"lump_sum": 1 * 억, "plan_to_age": 90}),
        ({"severance": 2 * 억}, {"severance": 1 * 억}, None),
        ({"downsize_amount": 2 * 억, "lump_sum": -1 * 억, "lump_sum_age": 60}, {}, None),
        ({"retirement_age": 60}, {}, None),
    ],
)
def test_new_sums_of_one_age_are_shown_as_one_lump_sum(run, planned, shown):
    assert as_one_lump_sum(Changes(**run), planned).stated() == (shown or run)
