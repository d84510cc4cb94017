# 가상의 부부입니다. 쉰여덟 살 회사원과 쉰다섯 살 배우자로, 집과 연금은 있지만 손볼 곳이 몇 군데 있습니다.
# An invented couple of 58 and 55: a home and pensions, and a few things to mend.
as_of: 2026-06-30
region: large_city
employed_relative: false

members:
  - role: self
    birth_date: 1968-02-11
    sex: male
    employment: employee
    retirement_age: 62
    gross_monthly_income: 640만원
    national_pension: {expected_monthly: 158만원, start_age: 64, insured_years: 30}
    severance: {amount: 1억 1000만원, service_years: 15, taken_as: pension}
  - role: spouse
    birth_date: 1970-10-24
    sex: female
    employment: employee
    retirement_age: 60
    gross_monthly_income: 190만원
    national_pension: {expected_monthly: 54만원, start_age: 65, insured_years: 14}

accounts:
  - {name: 급여통장, kind: checking, balance: 2860만원, rate: 0.1%}
  - {name: 생활비통장, kind: checking, balance: 420만원, rate: 0.1%, owner: spouse}
  - {name: 정기예금, kind: time_deposit, balance: 4500만원, rate: 2.9%, maturity: 2026-07-18}
  - {name: 자유적금, kind: installment_savings, balance: 840만원, rate: 3.3%, maturity: 2027-04-05, owner: spouse}
  - {name: 증권계좌, kind: brokerage, balance: 5200만원}
  - {name: 연금저축펀드, kind: pension_savings, balance: 6700만원, opened: 2012-11-02}
  - {name: 개인형IRP, kind: irp, balance: 3800만원, opened: 2018-12-14}
  - {name: 퇴직연금 DC, kind: dc, balance: 1600만원, owner: spouse}

properties:
  - {name: 살고 있는 아파트, kind: home, market_value: 6억 8000만원, official_value: 4억 6500만원}
  - {name: 승용차, kind: vehicle, market_value: 1300만원}

loans:
  - name: 주택담보대출
    kind: mortgage
    balance: 8600만원
    rate: 3.9%
    monthly_payment: 104만 4천원
    repayment: level_payment
    maturity: 2034-06-25
  - name: 카드론
    kind: card
    balance: 700만원
    rate: 14.5%
    monthly_payment: 43만 5천원
    repayment: level_payment
    maturity: 2027-12-12

insurance:
  - {name: 실손보험, monthly_premium: 11만 2천원, covers: [indemnity]}
  - {name: 배우자 실손보험, monthly_premium: 9만 6천원, covers: [indemnity], owner: spouse}
  - {name: 종신보험, monthly_premium: 27만원, covers: [death], premium_until: 2029-09-30, surrender_value: 3100만원}

cashflow:
  - {month: 2025-07, income: 6870000, spending: 5640000, medical: 120000, saving: 900000}
  - {month: 2025-08, income: 6870000, spending: 6380000, medical: 85000, saving: 900000}
  - {month: 2025-09, income: 6870000, spending: 5910000, medical: 64000, saving: 900000}
  - {month: 2025-10, income: 7670000, spending: 6240000, medical: 143000, saving: 900000}
  - {month: 2025-11, income: 6870000, spending: 6720000, medical: 1260000, saving: 900000}
  - {month: 2025-12, income: 6870000, spending: 5830000, medical: 210000, saving: 900000}
  - {month: 2026-01, income: 6950000, spending: 5570000, medical: 98000, saving: 900000}
  - {month: 2026-02, income: 7750000, spending: 6150000, medical: 72000, saving: 900000}
  - {month: 2026-03, income: 6950000, spending: 5490000, medical: 155000, saving: 900000}
  - {month: 2026-04, income: 6950000, spending: 5620000, medical: 88000, saving: 900000}
  - {month: 2026-05, income: 6950000, spending: 6060000, medical: 131000, saving: 900000}
  - {month: 2026-06, income: 6950000, spending: 5700000, medical: 104000, saving: 900000}

plan:
  monthly_expense: 290만원
  monthly_saving: 90만원
  plan_to_age: 95
