"""Wordings that the grammar lacks: recognised by likeness, named as unread, or asked about. None is an example."""

import tomllib
from pathlib import Path

import pytest

from benchmarks.understanding import play
from gotgan.chat.understanding import Act, Ground, Reason, SmallTalk, likeness
from gotgan.chat.understanding.lexicon import lexicon
from gotgan.retirement.results import Question


def test_every_label_of_the_examples_names_something():
    tables = tomllib.loads(Path(likeness.__file__).with_name("lexicon").joinpath("examples.toml").read_text("utf-8"))

    assert tables["asks"].keys() <= {*Act, *Question, *SmallTalk}
    assert tables["supposes"].keys() <= lexicon().topics.keys()
    assert tables["explains"].keys() <= {*lexicon().tables["why"], "assumptions"}


@pytest.mark.parametrize(
    ("said", "act", "detail"),
    [
        ("모아둔 돈으로 몇 년이나 살 수 있을까요", Act.SIMULATE, None),
        ("회사 언제까지 붙어 있어야 돼", Act.SIMULATE, "earliest_retirement"),
        ("63세에 그만두면 생활비는 어느 선까지 가능해요", Act.SIMULATE, "max_spending"),
        ("연금을 2년 일찍 받으면 피부양자 유지되나요?", Act.SIMULATE, "dependant"),
        ("How do we bridge the gap until my pension starts?", Act.EXPLAIN_WHY, "crevasse"),
        ("애들한테 얼마나 물려줄 수 있을까요", Act.EXPLAIN_WHY, "wealth"),
        ("퇴직금은 IRP에 넣는 게 좋나요?", Act.WEIGH_SEVERANCE, None),
        ("집을 팔고 작은 데로 가는 게 나을까요", Act.WEIGH_HOME, None),
        ("집사람이랑 얘기해 보고 올게요", Act.SMALL_TALK, "goodbye"),
        ("내가 없으면 집사람 혼자 살겠나", Act.ASK_BACK, "death_age"),
    ],
)
def test_a_request_is_recognised_by_likeness(couple, said, act, detail):
    it = play([said], couple)
    read = it.question or it.small_talk or (it.why and it.why.subject) or (it.ask_back and it.ask_back.field)
    assert (it.act, read) == (act, detail)


def test_a_quantity_gets_its_topic_by_likeness_and_its_value_from_the_words(single):
    assert play(["칠순까지 현장 나가면 좀 낫겠지요"], single).changes.stated() == {"retirement_age": 70}


def test_a_doubtful_guess_is_run_only_after_a_yes(single, monkeypatch):
    monkeypatch.setattr(
        "gotgan.chat.understanding.conditions.likeliest",
        lambda _: likeness.Likeness("supposes", "retire", 0.5),
    )
    said = "63세에 넥타이를 풀면"

    assert play([said], single).ask_back.reason is Reason.CONFIRM
    assert play([said, "아니요"], single).changes.stated() == {}
    assert play([said, "네"], single).changes.stated() == {"retirement_age": 63}


@pytest.mark.parametrize(
    ("said", "unread"),
    [
        ("이혼하고 62세에 은퇴하면", ["이혼하고"]),
        ("62세에 은퇴하고 제주도로 내려가면 괜찮을까요?", ["제주도로 내려가면"]),
        ("What if I retire at 62 and we get divorced?", ["we get divorced"]),
        ("이대로 가다가 62세에 은퇴하면 어떻게 되나요", []),
    ],
)
def test_a_condition_with_no_number_is_named_beside_those_applied(single, said, unread):
    understood = play([said], single)

    assert understood.changes.stated() == {"retirement_age": 62}
    assert [it.words for it in understood.set_aside if it.ground is Ground.UNREAD] == unread


@pytest.mark.parametrize(
    ("said", "reason"),
    [
        ("If we move to Thailand, will the money last?", Reason.UNREAD),
        ("시골로 내려가면 한 달에 얼마까지 써도 돼요?", Reason.UNREAD),
        ("아내가 다시 일하면 언제 은퇴할 수 있어요?", Reason.UNREAD),
        ("국민연금 안 내면 어떻게 돼요", Reason.UNREAD),
        ("60세에 은퇴하려면 얼마가 있어야 해요?", Reason.WHICH_VALUE),
        ("은퇴와 연금과 " * 30 + "62세", Reason.TOO_MUCH),
    ],
)
def test_another_question_is_not_answered_in_place_of_the_one_asked(couple, said, reason):
    assert play([said], couple).ask_back.reason is reason
