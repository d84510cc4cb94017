import pytest

from gotgan.language import stray_quantities


@pytest.mark.parametrize(
    "quantity",
    [
        "91세", "９１", "٩١", "九十", "½", "Ⅳ", "구십일 세", "아흔한 살", "삼억", "두 배", "절반", "수백만",
        "몇 년", "오 년",
        "삼\u200b백만원", "구 십 세", "칠순", "ninety-one", "Twice", "a decade", "millions", "eighties", "한 달",
    ],
)  # fmt: skip
def test_finds_a_quantity_in_any_disguise(quantity):
    draft = f"자금은 {quantity} 더 갑니다."
    assert [span for span in stray_quantities(draft) if span.of(draft) in quantity or quantity in span.of(draft)]


@pytest.mark.parametrize(
    "draft",
    [
        "한 달에 {spending}씩 쓰시면 이 계획은 조금 빠듯합니다. 한번 살펴보세요.",
        "만일 일을 더 하시면 두 분의 사정이 나아질 수 있습니다. 천천히 정하셔도 됩니다.",
        "First, one thing to note: you could spend {spending} a month.",
    ],
)
def test_passes_ordinary_prose(draft):
    assert stray_quantities(draft) == []
