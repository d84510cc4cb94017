# Worked by a model from the statutes, apart from the code. The day is 2026-12-01 unless a case has its own.

take-home-pay:
  - case: An employee on 48M
    working: Tax is 29,685,720 × 15% − 1.26M − 660,000, and a tenth more
    given: {yearly_pay: 48_000_000}
    expect: {pension_won: 190_000, health_premium_won: 143_800, care_premium_won: 18_890, employment_premium_won: 36_000, yearly_won: 40_549_590}
  - case: By 2033 the pension takes 6.5%
    given: {yearly_pay: 48_000_000, on: 2033-01-01}
    expect: {pension_won: 260_000}
  - case: From 60 it takes nothing
    given: {yearly_pay: 48_000_000, age: 60}
    expect: {pension_won: 0}
  - case: Two children take 3M off the base, and the elder earns a credit
    working: (450,000 + 250,000) × 1.1 less tax
    given: {yearly_pay: 48_000_000, ages_of_children: [5, 12]}
    expect: {yearly_won: 41_319_590}
  - case: The self-employed pay both halves
    given: {yearly_pay: 30_000_000, work: self_employed}
    expect: {pension_won: 237_500, health_premium_won: 179_750, employment_premium_won: 0}
  - case: An official pays 9%, and no employment insurance
    given: {yearly_pay: 60_000_000, work: official}
    expect: {pension_won: 450_000, employment_premium_won: 0}

severance-pay:
  - case: Three years at 100,000 a day
    given: {days_employed: 1095, pay_in_last_3_months: 9_200_000}
    expect: {severance_won: 9_000_000}
  - case: Ten years to the day are ten for the tax, though they hold three leap days
    working: ((100,082,191 − 15M) × 1.2 = 102,098,629, less 62,644,383) × 15% − 1.26M, × 10 ÷ 12 = 3,881,780, and a tenth
    given: {days_employed: 3653, pay_in_last_3_months: 30_000_000, days_in_those_months: 90}
    expect: {severance_won: 100_082_191, tax_won: 4_269_950}
  - case: Under a year earns none
    given: {days_employed: 364, pay_in_last_3_months: 9_200_000}
    expect: {severance_won: 0}

severance-tax:
  - case: Twenty years deduct 40M
    working: (60M × 12 ÷ 20 − 24.8M) × 6% × 20 ÷ 12
    given: {amount: 100_000_000, years: 19.5}
    expect: {income_tax_won: 1_120_000}

unemployment-benefit:
  - case: At 55, ten years insured give nine months at the cap
    given: {pay_in_last_3_months: 15_000_000, age: 55, years_insured: 10}
    expect: {benefit_days: 270, total_won: 18_387_000}
  - case: In 2027 the floor is above the cap, and wins
    given: {pay_in_last_3_months: 15_000_000, on: 2027-02-01}
    expect: {daily_benefit_won: 68_480}
  - case: Six months of five-day weeks are about 156 paid days, and too few
    given: {pay_in_last_3_months: 9_000_000, age: 55, years_insured: 0.5}
    expect: {total_won: 0}
  - case: Nine months are enough
    given: {pay_in_last_3_months: 9_000_000, age: 55, years_insured: 0.75}
    expect: {benefit_days: 120}
  - case: Someone taken on at 67 has no cover
    given: {pay_in_last_3_months: 9_000_000, age: 69, years_insured: 2}
    expect: {total_won: 0}
  - case: Someone insured since 63 keeps it
    given: {pay_in_last_3_months: 9_000_000, age: 69, years_insured: 6}
    expect: {benefit_days: 240}
  - case: Half days have half the floor
    given: {pay_in_last_3_months: 3_000_000, hours_a_day: 4}
    expect: {daily_benefit_won: 33_024}

health-premium:
  - case: The ceiling covers income and property together
    working: 4,591,740 × 1.1314
    given: {public_pension: 0, financial_income: 2_000_000_000, property_tax_base: 2_000_000_000}
    expect: {property_premium_won: 0, total_won: 5_195_090}
  - case: Part-time pay counts by half, as a pension does
    working: (12M + 12M) ÷ 2 × 7.19% ÷ 12
    given: {public_pension: 12_000_000, uninsured_wages: 12_000_000, property_tax_base: 0}
    expect: {income_premium_won: 71_900}
  - case: A loan on a modest home takes 50M off the base
    given: {public_pension: 0, property_tax_base: 150_000_000, official_price: 340_000_000, home_loan: 200_000_000}
    expect: {property_premium_won: 0}
  - case: A poor household of seventy gets 30% off
    given: {public_pension: 3_000_000, property_tax_base: 90_000_000, age: 72}
    expect: {relief_won: 6_040}

health-continuation:
  - case: Rent is charged beside the former pay
    working: 107,850 + 167,760, and 13.14% of each
    given: {mean_monthly_pay: 3_000_000, business_income: 48_000_000}
    expect: {total_won: 311_820}

other-income-premium:
  - case: A pension counts in full towards the 20M, and at half in the premium
    working: 12M ÷ 2 × 7.19% ÷ 12 = 35,950, and 4,720
    given: {public_pension: 32_000_000}
    expect: {total_won: 40_670}

long-term-care:
  - case: A month in a care home at the first grade
    given: {grade: 1, place: facility}
    expect: {own_cost_won: 558_420}
  - case: The poorest quarter pay 8% there
    given: {grade: 1, place: facility, relief: lowest_quarter}
    expect: {own_cost_won: 223_368}

national-pension:
  - case: Twenty years at A earn 21.5% of it
    given: {monthly_income: 3_193_511, years: 20, first_year: 2026}
    expect: {monthly_won: 686_600}

basic-pension:
  - case: Near the threshold only the gap is paid
    given: {recognised_income: 2_300_000}
    expect: {monthly_won: 170_000}

back-payment:
  - case: Applying in November falls due at this year's rate
    given: {months: 10, on: 2026-11-30}
    expect: {cost_won: 962_300}
  - case: Applying in December falls due at next year's
    given: {months: 10}
    expect: {cost_won: 1_013_000}
  - case: A working member pays on their pay, above A too
    given: {months: 10, voluntary_member: false, monthly_income: 5_000_000, on: 2026-10-01}
    expect: {cost_won: 4_750_000}

voluntary-pension:
  - case: Two years from January meet two rates
    working: 12 × 101,300 + 12 × 106,360
    given: {years: 2, on: 2027-01-01}
    expect: {cost_won: 2_491_920}

pension-refund:
  - case: Five years' contributions, the last a year ago
    working: A mean of 42 months at 2%
    given: {contributions_paid: 12_000_000, months: 61, months_since_last_payment: 12, interest_rate: 0.02}
    expect: {refund_won: 12_840_000, short_by_months: 59}

pension-credits:
  - case: A second child born in 2008 counts, though the first came before
    given: {children_born_on: [2005-05-01, 2008-01-01]}
    expect: {credited_months: 12}
  - case: Five children before 2026 meet the old cap
    given: {children_born_on: [2008-02-01, 2010-02-01, 2012-02-01, 2014-02-01, 2016-02-01]}
    expect: {credited_months: 50}
  - case: Service that ended in 2025 earns six months
    given: {service_began_on: 2024-01-02, service_ended_on: 2025-07-01}
    expect: {credited_months: 6}
  - case: Service that ends in 2027 earns all of it
    given: {service_began_on: 2026-01-02, service_ended_on: 2027-07-01}
    expect: {credited_months: 18}

pension-deferral:
  - case: Seven tenths deferred for three years
    given: {monthly_pension: 1_000_000, share_deferred: 0.7, months_deferred: 36}
    expect: {monthly_meanwhile_won: 300_000, monthly_after_won: 1_151_200}

split-pension:
  - case: Half of the married third
    given: {ex_spouse_monthly_pension: 1_200_000, years_insured: 30, years_married_while_insured: 10}
    expect: {monthly_won: 200_000}
  - case: Four years of marriage earn none
    given: {ex_spouse_monthly_pension: 1_200_000, years_insured: 30, years_married_while_insured: 4}
    expect: {monthly_won: 0}

occupational-start-age:
  - case: A soldier draws on leaving
    given: {scheme: military, retired_in: 2027, age_at_retirement: 45}
    expect: {start_age: 45}
  - case: An official of 1990 must be asked
    given: {retired_in: 2027, appointed_in: 1990}
    expect: {start_age: null}

occupational-pension:
  - case: A month over two years early counts as three
    given: {monthly_pension: 2_000_000, months_early: 25}
    expect: {monthly_won: 1_700_000, survivors_won: 1_020_000}
  - case: Income 2.5M over the line withholds 1.25M
    working: 900,000 + 70% of 500,000
    given: {monthly_pension: 3_000_000, net_monthly_income: 5_500_000, income_line: 3_000_000}
    expect: {withheld_won: 1_250_000}

life-expectancy:
  - case: Past the table's last age half a year is left
    given: {age: 110, sex: male}
    expect: {years: 0.5}

pension-income-tax:
  - case: A public pension of 18M at 66
    working: (18M − 6.7M − 1.5M) × 6% − 70,000
    given: {age: 66, taxable_public_pension: 18_000_000}
    expect: {income_tax_won: 518_000}
  - case: Beside a high income, a life annuity bears 3%
    given: {age: 60, private_pension: 12_000_000, life_annuity: true, other_comprehensive_income: 80_000_000}
    expect: {total_won: 396_000}

earnings-test:
  - case: A wage of 6M is under the line once its deduction is off
    working: (72M − 13.35M) ÷ 12 = 4,887,500
    given: {monthly_pension: 1_500_000, monthly_wage: 6_000_000}
    expect: {cut_won: 0, counted_income_won: 4_887_500, bars_an_early_pension: true}
  - case: Rent of 7M after costs is cut as wages would be
    working: 300,000 + 20% of (7M − 3,193,511 − 3M)
    given: {monthly_pension: 1_500_000, business_income: 84_000_000}
    expect: {cut_won: 461_290}

survivor-pension:
  - case: A widow with a fair pension of her own keeps it, and 30% of the other
    given: {monthly_pension: 1_500_000, survivors_own_pension: 700_000}
    expect: {survivors_won: 900_000, monthly_won: 970_000}
  - case: With a small one she takes the survivor's alone
    given: {monthly_pension: 1_500_000, survivors_own_pension: 400_000}
    expect: {monthly_won: 900_000}

recognised-income:
  - case: A couple with a home, savings and a pension
    working: 1M + (435M − 135M + 80M − 20M) × 4% ÷ 12
    given: {couple: true, public_pension: 12_000_000, official_price: 435_000_000, financial_assets: 80_000_000}
    expect: {recognised_income_won: 2_200_000, threshold_won: 3_952_000}

health-dependant:
  - case: Interest over 10M counts in full, and tips a pension over the limit
    given: {public_pension: 12_000_000, financial_income: 10_000_001}
    expect: {passes_on_income: false, passes_on_property: null}
  - case: A freelancer with no registration may earn 5M
    given: {public_pension: 12_000_000, unregistered_business_income: 5_000_000, property_tax_base: 540_000_000}
    expect: {counted_income_won: 17_000_000, passes_on_income: true, passes_on_property: true}
  - case: A won more ends the status
    given: {public_pension: 0, unregistered_business_income: 5_000_001}
    expect: {passes_on_income: false}
  - case: Part-time pay counts in full towards the limit
    given: {public_pension: 15_000_000, uninsured_wages: 6_000_000}
    expect: {passes_on_income: false}
  - case: With no word of property, that test is left open
    given: {public_pension: 15_000_000}
    expect: {passes_on_income: true, passes_on_property: null}

retirement-allowance:
  - case: Thirty-five years count as thirty-three, at 39%
    given: {monthly_income: 6_000_000, years: 35}
    expect: {allowance_won: 77_220_000}

unemployment-credit:
  - case: Nine months cost a quarter of the contribution on 700,000
    given: {mean_monthly_pay: 3_000_000, months: 9}
    expect: {cost_won: 149_580}
