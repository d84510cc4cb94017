import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gotgan.base.figures import Figure, Sentence, Source, Unit
from gotgan.base.messages import Language, Text
from gotgan.guards.llm import Brief, DraftRejected, Fault
from testbed.answers import ANSWER, GOOD_DRAFT, GOOD_WORDING

KOREAN, ENGLISH = Brief(ANSWER, Language.KO), Brief(ANSWER, Language.EN)


def faults(brief, draft):
    with pytest.raises(DraftRejected) as rejection:
        brief.fill(draft)
    return rejection.value.faults


def test_a_model_sees_no_value_no_name_and_no_verdict():
    assert ENGLISH.template == (
        "This is for {who} retiring at {retirement_age}. {sentence} "
        "The chance of success falls from {before} to {after}. Spending is {spending} a month."
    )


def test_code_fills_the_placeholders_and_mends_the_particles():
    worded = KOREAN.fill(GOOD_DRAFT)
    assert worded.text == Text(GOOD_WORDING, ANSWER.text.en)
    assert worded.figures == ANSWER.figures


def test_a_fixed_part_is_one_placeholder():
    part = Sentence(text=Text("63세에 은퇴", "retiring at 63"))
    assert Brief(ANSWER, Language.EN, {"conditions": part}).template.startswith("This is for {who} {conditions}. ")


@pytest.mark.parametrize(
    ("addition", "fault"),
    [
        *(
            (it, Fault.OWN_QUANTITY)
            for it in ("91세도 봅니다.", "９１세도 봅니다.", "아흔 살도 봅니다.", "삼백만 원입니다.")
        ),
        *(
            (it, Fault.OWN_QUANTITY)
            for it in ("수익은 두 배입니다.", "절반입니다.", "수천만 원입니다.", "九十세입니다.")
        ),
        *(
            (it, Fault.OWN_VERDICT)
            for it in ("자금은 충분합니다.", "걱정 마세요.", "평생 쓰실 돈입니다.", "사실이 아닙니다.")
        ),
        *(
            (it, Fault.MARKUP)
            for it in ("**중요**", "<b>보세요</b>", "[여기](a)", "example.com 참고", "# 제목", "`코드`")
        ),
        *(
            (it, Fault.MARKUP)
            for it in ("{who.__class__}", "{who!r}", "{who:>9}", "{{who}}", "%s", "${who}", "가\u202e나")
        ),
        ("{balance}입니다.", Fault.UNKNOWN_PLACEHOLDER),
        ("{depletion_age}입니다.", Fault.UNKNOWN_PLACEHOLDER),
        ("{after}입니다.", Fault.MISSING_PLACEHOLDER),
        ("자산은 늘어납니다.", Fault.CHANGED_SENSE),
        ("Please note these words are in another language.", Fault.WRONG_LANGUAGE),
        ("감사합니다. " * 100, Fault.TOO_LONG),
    ],
    ids=lambda value: value[:20],
)
def test_a_draft_may_add_nothing_of_substance(addition, fault):
    assert fault in faults(KOREAN, f"{GOOD_DRAFT} {addition}")


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("{spending}", "-{spending}", Fault.ALTERED_FIGURE),
        ("{spending}", "마이너스 {spending}", Fault.ALTERED_FIGURE),
        ("{after}", "{after}포인트", Fault.ALTERED_FIGURE),
        ("{before}에서 {after}", "{after}에서 {before}", Fault.SWAPPED_FIGURES),
        ("내려갑니다", "올라갑니다", Fault.CHANGED_SENSE),
        ("내려갑니다", "내려가지 않습니다", Fault.CHANGED_SENSE),
        ("매달", "매년", Fault.CHANGED_SENSE),
        ("{sentence} ", "", Fault.MISSING_PLACEHOLDER),
        ("{sentence}", "{sentence}라는 말도 들립니다.", Fault.OWN_VERDICT),
    ],
)
def test_a_draft_may_not_bend_what_code_said(old, new, fault):
    assert fault in faults(KOREAN, GOOD_DRAFT.replace(old, new))


@pytest.mark.parametrize(
    "addition",
    ["That is ninety years.", "It doubles.", "You will have enough.", "See www.example.org.", "Until age XC."],
)
def test_english_is_guarded_too(addition):
    assert ENGLISH.fill(ENGLISH.template).text == ANSWER.text
    assert faults(ENGLISH, f"{ENGLISH.template} {addition}")


@given(st.text(min_size=1, max_size=30), st.sampled_from(["- 두 분 모두 {x}: ", "", "자금이 모자랍니다. ", "4% "]))
def test_codes_own_template_always_fills_back_to_codes_answer(name, opening):
    figure = Figure.of("name", name, Unit.WORDS, Source.row("accounts"))
    answer = Sentence(text=Text.verbatim(f"{opening}계좌 이름: {name} 입니다."), figures=(figure,))
    brief = Brief(answer, Language.KO)
    assert brief.fill(brief.template).text.ko == answer.text.ko


@given(st.text(max_size=12), st.integers(0, len(GOOD_DRAFT)))
def test_whatever_is_accepted_holds_no_digit_but_codes(insertion, place):
    with suppress(DraftRejected):
        shown = KOREAN.fill(GOOD_DRAFT[:place] + insertion + GOOD_DRAFT[place:]).text.ko
        assert re.findall(r"\d+", shown) == ["63", "84", "62", "41", "320"]
