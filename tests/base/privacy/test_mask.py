import re

from hypothesis import given
from hypothesis import strategies as st

from evals.masking.score import REGRESSION, missed
from evals.sets import NO_SURPRISES, read_set, surprises
from gotgan.base.privacy import Kind, find_identifiers, mask
from testbed.needs import shared

SAMPLES = {
    "720229-1000001": Kind.RESIDENT_NUMBER,
    "880101-6000001": Kind.FOREIGNER_NUMBER,
    "4000-0000-0000-0001": Kind.CARD,
    "110-000-000017": Kind.ACCOUNT,
    "010-2000-0017": Kind.PHONE,
    "M000A0017": Kind.PASSPORT,
    "12-19-000017-01": Kind.DRIVER_LICENCE,
    "someone@example.org": Kind.EMAIL,
}
hangul = st.text("가나는데요입니다로 ", max_size=8)


def test_secrets_go_and_amounts_stay():
    lines = read_set(REGRESSION)
    assert surprises(lines, missed(lines)) == NO_SURPRISES


def test_the_reference_set():
    assert missed(read_set(shared("evals/pii.jsonl"))) == []


@given(hangul, st.sampled_from(list(SAMPLES)), hangul)
def test_only_the_identifier_is_replaced_even_with_hangul_on_both_sides(before, secret, after):
    assert mask(before + secret + after) == (f"{before}[{SAMPLES[secret]}]{after}", (SAMPLES[secret],))


@given(st.sampled_from(list(SAMPLES)), st.integers(1, 8), st.sampled_from("\u200b\u00ad\ufeff"), st.booleans())
def test_invisible_and_full_width_characters_hide_nothing(secret, place, invisible, wide):
    typed = "".join(chr(ord(it) + 0xFEE0) for it in secret) if wide else secret
    assert mask(f"\u200b값 {typed[:place]}{invisible}{typed[place:]} 끝").text == f"\u200b값 [{SAMPLES[secret]}] 끝"


@given(st.integers(0, 10**13), st.sampled_from(["{}원", "{:,}원", "{:,}", "{} won"]), st.dates())
def test_an_amount_and_a_date_survive_even_beside_a_bank(amount, style, day):
    text = f"{day.isoformat()}에 신한은행 계좌로 {style.format(amount)} 입금"
    assert mask(text).text == text


@given(
    st.lists(
        st.sampled_from([*SAMPLES, *"1일-., \n@*\u200b²", "1234", "비번 ", "계좌 ", "원", "a", "김민수 씨"]), max_size=9
    )
)
def test_masking_any_jumble_removes_only_what_it_marks(pieces):
    text = "".join(pieces)
    kept = re.split(rf"\[(?:{'|'.join(Kind)})\]", mask(text).text)
    assert re.fullmatch(".+".join(map(re.escape, kept)), text, re.DOTALL)


def test_a_name_is_masked_but_is_not_an_identifier():
    assert mask("저는 윤서준이고 61세입니다").text == "저는 [name]이고 61세입니다"
    assert find_identifiers("윤서준 님") == []


def test_identifiers_are_located_in_the_text_as_typed():
    assert find_identifiers("폰\u200b 010-2000-0017.") == [(Kind.PHONE, 3, 16)]


def test_the_route_masks_and_refuses_what_is_too_long(client):
    reply = client.post("/api/privacy/mask", json={"text": "010-2000-0017로 3만원"})
    assert reply.json() == {"text": "[phone]로 3만원", "kinds": ["phone"]}
    assert client.post("/api/privacy/mask", json={"text": "1" * 100_001}).status_code == 422


def test_a_street_address_goes_and_the_question_stays():
    masked = mask("마포구 월드컵북로 123에 있는 집을 65세에 팔면요? 생활비로 300, 그대로 5년 쓰고요")
    assert masked.text == "마포구 [address]에 있는 집을 65세에 팔면요? 생활비로 300, 그대로 5년 쓰고요"
