"""Every calculator, and every field of it, can be reached from a message."""

from datetime import date

import pytest

from gotgan.chat.calculations import fields, read, sheet
from gotgan.chat.calculations.choosing import CALCULATIONS
from gotgan.chat.calculations.slots import Measure
from gotgan.chat.calculations.wanted import figures
from gotgan.law import Law
from gotgan.law.calculators import CALCULATORS

LAW = Law.load().on(date(2026, 12, 15))
# With the fields that are filled from slots of other names. A calculator that is not here is asked for by its title.
ASKED = {
    "pension-income-tax": ["66세에 국민연금 월 150만원이면 세금 얼마"],
    "earnings-test": [
        "국민연금 150만원에 월급 700이면 얼마 깎여요",
        "국민연금 150만원에 사업소득 월 700이면 얼마 깎여요",
    ],
    "survivor-pension": ["국민연금 100만원 받다 돌아가시면 유족연금 얼마"],
    "recognised-income": ["공시가 4억 집에 국민연금 50만원이면 소득인정액 얼마"],
    "livelihood-benefit": ["연금 35만원이면 생계급여 얼마"],
    "housing-benefit": ["연금 35만원에 월세 30이면 주거급여 얼마"],
    "health-dependant": ["국민연금 월 170만원이면 피부양자 되는지 계산해줘"],
    "property-tax": ["공시가 3억 재산세 얼마"],
    "comprehensive-property-tax": ["공시가 15억 종부세 얼마", "공시가 15억 2주택 종부세 얼마"],
    "rental-income-tax": ["월세 100만원 받으면 세금 얼마", "2주택인데 월세 100만원 받으면 세금 얼마"],
    "home-pension": ["70세에 5억 집으로 주택연금 들면 얼마", "74세 70세 집 5억이면 주택연금 얼마"],
    "loan-payment": ["2억을 4% 20년 빌리면 한 달에 얼마"],
    "prepayment-fee": ["1억을 대출 받은 지 1년 만에 갚으면 중도상환수수료 얼마"],
    "loan-limit": ["연봉 1억에 10억 아파트 대출 얼마까지", "연봉 1억 다주택자가 10억 아파트 사면 대출 얼마까지"],
    "national-pension": ["월급 300으로 20년 내면 국민연금 얼마", "월급 300으로 20년 내고 2년 늦추면 국민연금 얼마"],
    "basic-pension": ["소득인정액 100만원이면 기초연금 얼마"],
    "back-payment": ["추납 24개월을 최저로 하면 얼마"],
    "refund-return": ["국민연금 반납금 500만원에 1990년부터 60개월이면 연금 얼마 늘어요"],
    "voluntary-pension": ["10년 임의가입하면 보험료 얼마"],
    "pension-refund": ["반환일시금 낸 돈 800만원 72개월이면 얼마"],
    "pension-credits": [
        "2015년 3월에 낳았으면 출산 크레딧 얼마",
        "2026년 1월 입대 2027년 7월 전역이면 군복무 크레딧 얼마",
    ],
    "pension-deferral": ["국민연금 100만원을 3년 연기하면 얼마"],
    "split-pension": ["전남편 연금 150만원이고 가입 30년 중 혼인 20년이면 분할연금 얼마"],
    "occupational-start-age": ["2030년 퇴직하면 공무원연금 몇 살부터"],
    "occupational-pension": ["공무원연금 300만원이면 유족연금 얼마", "공무원연금 300만원에 월급 400 벌면 얼마 깎여요"],
    "retirement-allowance": ["공무원 월 소득 500에 30년이면 퇴직수당 얼마"],
    "unemployment-credit": ["월급 300이었는데 실업크레딧 6개월이면 얼마"],
    "life-expectancy": ["65세 여자 기대여명"],
    "pension-account-credit": ["연봉 5천에 연금저축 600 넣으면 환급 얼마"],
    "financial-income-tax": ["금융소득 3천이면 종합과세로 세금 얼마"],
    "isa-tax": ["isa 수익 600만원이면 세금 얼마"],
    "share-sale-tax": ["주식 1억어치 사서 2억에 팔면 세금 얼마"],
    "yellow-umbrella": ["사업소득 3천만원인데 노란우산 월 60만원 넣으면 공제 얼마"],
    "yellow-umbrella-payout": ["노란우산 1천만원 해지하면 세금 얼마"],
    "deposit-insurance": ["한 은행에 1억 3천 있으면 예금자보호 얼마"],
    "capital-gains-tax": ["3억에 사서 10년 보유한 집을 15억에 팔면 양도세 얼마"],
    "acquisition-tax": ["5억 아파트 취득세 얼마"],
    "broker-fee": ["5억 복비 얼마"],
    "gift-tax": ["아들한테 3억 주면 증여세 얼마"],
    "inheritance-tax": ["재산 20억에 자녀 둘이면 상속세 얼마"],
    "couple-inheritance-tax": ["재산 30억에 자녀 둘인데 둘 다 죽으면 상속세 얼마"],
    "take-home-pay": ["연봉 6천이면 실수령 얼마"],
    "severance-pay": ["월급 400으로 10년 다니면 퇴직금 얼마"],
    "severance-tax": ["퇴직금 1억 20년 근속이면 세금 얼마"],
    "unemployment-benefit": ["월급 300이면 실업급여 얼마"],
    "health-premium": [
        "연금 월 150에 과표 2억이면 지역 건보료 얼마",
        "연금 월 150 공시가 4억 대출 1억이면 지역 건보료 얼마",
    ],
    "health-continuation": ["월급 500에 연금 월 100이면 건보 임의계속가입 보험료 얼마"],
    "other-income-premium": ["직장인인데 연금 월 200이면 건보료 얼마"],
    "long-term-care": ["1등급으로 요양원 가면 본인부담 얼마"],
}
VALUES = {
    Measure.RATE: "3.7%",
    Measure.SHARE: "70%",
    Measure.AGE: "67세",
    Measure.YEARS: "7년",
    Measure.MONTHS: "7개월",
    Measure.DAYS: "5일",
    Measure.HOURS: "2시간",
    Measure.YEAR: "2011년",
    Measure.DATE: "2024년 5월 2일",
    Measure.COUNT: "2",
    Measure.GRADE: "2",
}


def by_label(name):
    """Each field as a reply would name it, with a value."""
    named = fields.of(name)
    labels = {it.name: it.label.ko for it in CALCULATORS[name].slots()}
    said = {it.name: [f"{labels[it.name]} {VALUES.get(it.measure, '137만원')}"] for it in named.slots}
    said |= {it: [f"{labels[it]} 예", f"{labels[it]} 아니요"] for it in named.flags}
    return said | {it: [f"{labels[it]} {fields.option(one).ko}" for one in each] for it, each in named.options.items()}


def by_title(name):
    required = (by_label(name)[it.name][0] for it in CALCULATORS[name].slots() if it.required)
    return [f"{CALCULATORS[name].title.ko} 계산해줘. {', '.join(required)}"]


@pytest.mark.parametrize("name", CALCULATORS)
def test_every_field_of_a_calculator_is_reached(name, monkeypatch):
    calls, calculate = [], sheet.calculate
    monkeypatch.setattr(
        sheet, "calculate", lambda law, it, typed, day: calls.append((it, typed)) or calculate(law, it, typed, day)
    )

    def passed(*messages):
        calls.clear()
        read(messages[-1], None, LAW, messages[:-1])
        return next((typed for it, typed in reversed(calls) if it == name), {})

    asked = ASKED.get(name) or by_title(name)
    usual, reached = passed(asked[0]), {field for it in asked for field in passed(it)}
    assert usual, asked[0]
    for field, ways in by_label(name).items():
        if field not in reached and any(passed(asked[0], it).get(field) is not None for it in ways):
            reached.add(field)

    assert {it.name for it in CALCULATORS[name].slots()} - reached == set()


def test_every_figure_belongs_to_a_calculation_and_has_a_name():
    own = {it.name for it in CALCULATIONS}

    assert own - CALCULATORS.keys() <= figures().keys() <= own
    assert {part for it in figures().values() for part in it} == {"answer", *fields.table()["parts"]}
    assert all(sheet.say.text(f"part.{it}").en for it in fields.table()["parts"])
    assert all(sheet.label(slot.name).en for it in CALCULATIONS for slot in it.slots)
