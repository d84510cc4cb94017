import pytest

from benchmarks.understanding import play
from gotgan.base.messages import Language
from gotgan.chat.understanding import Act, Why


@pytest.mark.parametrize(
    ("said", "why"),
    [
        ("왜?", Why()),
        ("왜 87세에 돈이 바닥나요?", Why(subject="depletion_age", age=87)),
        ("성공 확률이 왜 이렇게 낮아", Why(subject="success_probability")),
        ("72세에 건보료가 왜 올라요", Why(subject="health_premium", age=72)),
        ("70세 건보료는 왜 그렇게 나와?", Why(subject="health_premium", age=70)),
        ("피부양자 탈락하는 이유가 뭐야", Why(subject="dependant")),
        ("아들 밑으로 피부양자 들어갈 수 있나요?", Why(subject="dependant")),
        ("은퇴하면 건보료 얼마 내요?", Why(subject="health_premium")),
        ("72세에는 건강보험료가 얼마나 나와요?", Why(subject="health_premium", age=72)),
        ("기초연금은 얼마 받아요?", Why(subject="basic_pension")),
        ("세금은 얼마나 내나요?", Why(subject="tax")),
        ("국민연금 나올 때까지 생활비는 어디서 빼 써요?", Why(subject="crevasse")),
        ("빚부터 갚아야 하나요 저축부터 해야 하나요?", Why(subject="debt")),
        ("why is the tax so high", Why(subject="tax")),
    ],
)
def test_asks_why(single, said, why):
    understood = play(["62세 은퇴", said], single)
    assert (understood.why, understood.changes.stated()) == (why, {"retirement_age": 62})


@pytest.mark.parametrize(
    ("said", "term"),
    [
        ("피부양자가 뭐야?", "dependant"),
        ("소득 크레바스가 무슨 뜻이에요", "crevasse"),
        ("주택연금이 뭔가요", "housing_pension"),
        ("what is an IRP?", "irp"),
    ],
)
def test_asks_what_a_term_means(single, said, term):
    understood = play([said], single)
    assert (understood.act, understood.term, understood.changes.stated()) == (Act.EXPLAIN_TERM, term, {})


@pytest.mark.parametrize(
    ("said", "correction"),
    [
        ("내 국민연금은 162만원이야", {"pension_monthly": 1_620_000}),
        ("국민연금 140이 아니라 162예요", {"pension_monthly": 1_620_000}),
        ("공단에서 조회해 보니 국민연금 162만원 나온대요", {"pension_monthly": 1_620_000}),
        ("아내 연금은 월 75만원입니다", {"spouse_pension_monthly": 750_000}),
        ("my national pension is actually 1.62 million won", {"pension_monthly": 1_620_000}),
        ("저축액이 잘못 들어갔어요 월 130이에요", {"monthly_saving": 1_300_000}),
    ],
)
def test_a_correction_is_offered_and_saved_on_a_yes(couple, said, correction):
    offer, saved = play([said], couple), play([said, "네 저장해 주세요"], couple)
    assert (offer.act, offer.correction.stated(), offer.changes.stated()) == (Act.OFFER_CORRECTION, correction, {})
    assert (saved.act, saved.correction.stated()) == (Act.SAVE_CORRECTION, correction)


@pytest.mark.parametrize(
    "replies",
    [
        ["아니요"],
        ["네?"],
        ["네 근데 잠깐만요"],
        ["저장하지 마"],
        ["응 170으로"],
        ["고마워", "네"],
        ["네", "네"],
        ["yes but not now"],
        ["요"],
        ["어..."],
    ],
)
def test_nothing_but_a_plain_yes_in_the_next_turn_saves_it(single, replies):
    assert play(["내 국민연금은 162만원이야", *replies], single).act is not Act.SAVE_CORRECTION


@pytest.mark.parametrize(
    ("said", "kind", "language"),
    [
        ("어이 반갑소", "greeting", Language.KO),
        ("thanks a lot", "thanks", Language.EN),
        ("이만 가볼게요", "goodbye", Language.KO),
        ("당신은 누구요", "about", Language.KO),
        ("👍", "acknowledgement", None),
    ],
)
def test_small_talk(single, said, kind, language):
    understood = play([said], single)
    assert (understood.small_talk, understood.language) == (kind, language)
