"""An answer as code would write it, for the tests of the guards."""

from gotgan.base.figures import Figure, Sentence, Source, Unit
from gotgan.base.messages import Text

_FIGURES = (
    Figure.of("who", "한지우", Unit.WORDS, Source.row("members")),
    Figure.of("retirement_age", 63, Unit.AGE, Source.stated("message")),
    Figure.of("depletion_age", 84, Unit.AGE, Source.computed("simulation")),
    Figure.of("before", 0.62, Unit.PROBABILITY, Source.computed("simulation")),
    Figure.of("after", 0.41, Unit.PROBABILITY, Source.computed("simulation")),
    Figure.of("spending", 3_200_000, Unit.WON_PER_MONTH, Source.row("plan")),
)
ANSWER = Sentence(
    text=Text(
        "한지우 고객님이 63세에 은퇴하는 경우입니다. 자금은 84세에 바닥납니다. "
        "성공 확률은 62%에서 41%로 낮아집니다. 생활비는 매달 320만 원을 기준으로 했습니다.",
        "This is for 한지우 retiring at 63. The money runs out at 84. "
        "The chance of success falls from 62% to 41%. Spending is ₩3.2 million a month.",
    ),
    figures=_FIGURES,
)
GOOD_DRAFT = (
    "{who} 고객님, {retirement_age}에 은퇴하시는 경우를 살펴봤어요. {sentence} "
    "성공 확률은 {before}에서 {after}으로 내려갑니다. 매달 생활비로는 {spending}를 잡았어요."
)
GOOD_WORDING = (
    "한지우 고객님, 63세에 은퇴하시는 경우를 살펴봤어요. 자금은 84세에 바닥납니다. "
    "성공 확률은 62%에서 41%로 내려갑니다. 매달 생활비로는 320만 원을 잡았어요."
)
