# Worked by a model from the statutes, apart from the code. The day is 2026-12-01.

basic-pension:
  - case: Two spouses each lose a fifth
    given: {recognised_income: 1_000_000, couple: true}
    expect: {monthly_won: 559_520, own_won: 279_760}
  - case: Near a couple's threshold they share what is left under it
    given: {recognised_income: 3_700_000, couple: true}
    expect: {monthly_won: 252_000, spouse_won: 126_000}
  - case: With a young spouse there is no cut, and the threshold is a couple's
    given: {recognised_income: 3_000_000, spouse_is_of_age: false}
    expect: {monthly_won: 349_700, spouse_won: 0}

recognised-income:
  - case: A tenant's deposit is a debt up to half the official price
    working: (400M − 135M − 150M) × 4% ÷ 12
    given: {official_price: 400_000_000, tenant_deposit: 250_000_000, let_official_price: 300_000_000}
    expect: {recognised_income_won: 383_333}
  - case: A child's home of 900M counts at 0.78% a year
    given: {childs_home_official_price: 900_000_000}
    expect: {recognised_income_won: 585_000}
  - case: One under 600M does not count
    given: {childs_home_official_price: 599_000_000}
    expect: {recognised_income_won: 0}
  - case: A dear car counts in full, whatever is owed
    given: {dear_cars_and_memberships: 45_000_000, debts: 90_000_000}
    expect: {recognised_income_won: 45_000_000}

livelihood-benefit:
  - case: The basic pension comes off it
    given: {monthly_benefits: 349_700}
    expect: {monthly_won: 470_860}
  - case: A small home in Seoul uses up the allowance, so savings count
    working: 820,556 − 100,000 − 21M × 1.04% − 5M × 6.26%
    given: {monthly_benefits: 100_000, area: seoul, official_price: 120_000_000, financial_assets: 10_000_000}
    expect: {monthly_won: 189_160}
  - case: An old couple's wage counts at 70% after 200,000
    given: {monthly_benefits: 559_520, couple: true, monthly_wage: 700_000, financial_assets: 58_000_000}
    expect: {monthly_won: 434_260}
  - case: Housing past its limit counts as other property
    working: 59M × 1.04% + 38M × 4.17%
    given: {monthly_benefits: 0, official_price: 150_000_000}
    expect: {monthly_won: 0, recognised_income_won: 2_198_200}
  - case: A couple and two children in 2027
    given: {monthly_benefits: 0, couple: true, others_in_household: 2, age: 45, monthly_wage: 2_000_000, on: 2027-01-01}
    working: 2,217,563 − 70% of 2M
    expect: {monthly_won: 817_570}
  - case: Medical aid reaches a higher income
    given: {monthly_benefits: 1_025_695}
    expect: {monthly_won: 0, passes_for_medical_aid: true}
  - case: But it counts all of a younger person's wage
    given: {monthly_benefits: 0, age: 50, monthly_wage: 1_100_000}
    expect: {monthly_won: 50_560, passes_for_medical_aid: false}

housing-benefit:
  - case: Rent in Seoul is paid up to its ceiling
    given: {monthly_benefits: 349_700, monthly_rent: 400_000, area: seoul}
    expect: {monthly_won: 369_000}
  - case: A deposit counts at 4% a year, and 30% of the income over the livelihood standard comes off
    working: 150,000 + 40,000 − 30% × (1,000,000 − 820,556)
    given: {monthly_benefits: 1_000_000, monthly_rent: 150_000, lease_deposit: 12_000_000}
    expect: {monthly_won: 136_170}
  - case: 인천 has the ceiling of 경기
    given: {monthly_benefits: 600_000, couple: true, monthly_rent: 500_000, area: incheon, on: 2027-01-01}
    expect: {monthly_won: 352_000}
  - case: A rent of over five times the ceiling earns the least
    given: {monthly_benefits: 0, monthly_rent: 1_100_000}
    expect: {monthly_won: 10_000}
  - case: A won over the standard ends it
    given: {monthly_benefits: 1_230_835, monthly_rent: 300_000}
    expect: {monthly_won: 0}

regional-contribution:
  - case: A farmer has the ministry's published most
    given: {monthly_income: 2_000_000, registered_farmer: true}
    expect: {monthly_won: 139_650, subsidy_won: 50_350}
  - case: A farmer with 60M a year has none
    given: {monthly_income: 5_000_000, registered_farmer: true}
    expect: {monthly_won: 475_000, subsidy_won: 0}
  - case: The farmers' subsidy ends with 2031
    given: {monthly_income: 2_000_000, registered_farmer: true, on: 2032-01-01}
    expect: {monthly_won: 250_000}
  - case: Under 800,000 half is paid for a year
    given: {monthly_income: 700_000}
    expect: {monthly_won: 33_250, subsidised_months: 12}
  - case: Not at 800,000
    given: {monthly_income: 800_000}
    expect: {monthly_won: 76_000}

back-payment:
  - case: Twelve instalments bear from one to twelve months' interest
    working: 100,000 × 0.2% × 78
    given: {months: 12, monthly_income: 1_000_000, voluntary_member: false, instalments: 12, interest_rate: 0.024}
    expect: {cost_won: 1_215_600, interest_won: 15_600}

refund-return:
  - case: Five years of the 1990s come back at their own rate
    working: 2.4 × (3,193,511 + 0.75 × 2M) × 60 ÷ 240 ÷ 12
    given: {amount: 9_000_000, months: 60, first_year: 1990, monthly_income: 2_000_000}
    expect: {monthly_pension_added_won: 234_670, cost_won: 9_000_000}

pension-income-tax:
  - case: Before 55 a withdrawal bears 16.5%
    given: {age: 50, private_pension: 10_000_000}
    expect: {total_won: 1_650_000, on_withdrawal_won: 1_650_000}
  - case: So does the part over the yearly limit
    working: 8M × 15%, and on the scale (12M − 5.9M − 1.5M) × 6% − 70,000; and a tenth
    given: {age: 60, private_pension: 20_000_000, over_the_yearly_limit: 8_000_000}
    expect: {total_won: 1_546_600}

take-home-pay:
  - case: Someone who stays on past 65 still pays for employment insurance
    given: {yearly_pay: 36_000_000, age: 66, stayed_on: true}
    expect: {employment_premium_won: 27_000, pension_won: 0}
  - case: Cards earn 15% of what passes a quarter of the pay
    working: 1.8M × 16.5% more than the 40,549,590 with no claim
    given: {yearly_pay: 48_000_000, credit_card_spending: 24_000_000}
    expect: {yearly_won: 40_846_590}
  - case: Debit cards earn twice that, up to 3M
    given: {yearly_pay: 48_000_000, credit_card_spending: 10_000_000, debit_and_cash_spending: 14_000_000}
    expect: {yearly_won: 41_044_590}
  - case: Rent, medical costs and premiums are credited
    working: (6M × 17% + 2M × 15% + 1M × 12%) × 1.1 more
    given: {yearly_pay: 48_000_000, rent_paid: 6_000_000, medical_costs: 3_440_000, protection_premiums: 2_000_000}
    expect: {yearly_won: 42_133_590}
  - case: On a profit of 60M, 5M of the Yellow Umbrella is deducted
    working: Tax is (60M − 1.5M − 10,580,760 − 5M) × 15% − 1.26M − 70,000, and a tenth
    given: {yearly_pay: 60_000_000, work: self_employed, into_yellow_umbrella: 6_000_000}
    expect: {yearly_won: 43_800_580}

severance-pay:
  - case: The ordinary wage stands in where it is higher
    working: 2,090,000 ÷ 209 × 8 = 80,000, against 68,152
    given: {days_employed: 1095, pay_in_last_3_months: 6_270_000, monthly_ordinary_wage: 2_090_000}
    expect: {severance_won: 7_200_000}

severance-tax:
  - case: An executive's limit is a fifth of the pay for each year since 2020
    given: {amount: 400_000_000, years: 7, executive_yearly_pay: 200_000_000}
    expect: {taxed_as_pay_won: 120_000_000}
  - case: It is 30% from 2012, and there is none before
    working: 1,200M × 15 ÷ 20 − 200M × (8 × 0.3 + 7 × 0.2)
    given: {amount: 1_200_000_000, years: 20, executive_yearly_pay: 200_000_000}
    expect: {taxed_as_pay_won: 140_000_000}

unemployment-benefit:
  - case: Nine months of three-day weeks hold too few paid days
    given: {pay_in_last_3_months: 4_500_000, age: 40, years_insured: 0.75, days_a_week: 3}
    expect: {benefit_days: 0}

health-premium:
  - case: A county takes 22% off
    working: 22% of 64,710 + 103,630
    given: {public_pension: 21_600_000, property_tax_base: 220_000_000, rural: true, on: 2026-08-01}
    expect: {relief_won: 37_030}
  - case: A farmer keeps it whatever the business earns
    working: 22% and 28% of 35,950, and care at 13.14% of 28,050
    given: {public_pension: 0, property_tax_base: 0, business_income: 6_000_000, rural: true, registered_farmer: true}
    expect: {relief_won: 7_900, subsidy_won: 10_060, care_premium_won: 3_680, total_won: 21_670}
  - case: From 1,801 points a farmer has the ministry's published most
    given: {public_pension: 0, property_tax_base: 0, business_income: 72_000_000, rural: true, registered_farmer: true}
    expect: {subsidy_won: 106_650}
  - case: From 2,501 points there is none
    given: {public_pension: 0, property_tax_base: 0, business_income: 96_000_000, rural: true, registered_farmer: true}
    expect: {subsidy_won: 0}
  - case: The reliefs of an old farmer already come to half
    given: {public_pension: 0, property_tax_base: 0, age: 70, rural: true, registered_farmer: true}
    expect: {relief_won: 10_080, subsidy_won: 0}
  - case: A single parent with no income has 30% off until the youngest is 21
    given: {public_pension: 0, property_tax_base: 0, age: 40, single_parents_youngest: 20, on: 2026-08-01}
    expect: {relief_won: 6_040}
  - case: A severe disability takes 30% off the care premium at any income
    working: 13.14% of 71,900 is 9,440
    given: {public_pension: 24_000_000, property_tax_base: 0, disability: severe, on: 2026-08-01}
    expect: {relief_won: 0, care_premium_won: 6_600}
  - case: A woman of 55 living alone has the relief for the elderly
    given: {public_pension: 0, property_tax_base: 0, age: 55, woman_living_alone: true}
    expect: {relief_won: 6_040}
  - case: Anyone else loses it with a business of over 5M
    given: {public_pension: 0, property_tax_base: 0, business_income: 6_000_000, rural: true}
    expect: {relief_won: 0}

inheritance-tax:
  - case: A gift to the spouse is added back, and its tax credited
    working: (2,795M − 500M − 1,200M) × 40% − 160M − 30M, less 3%
    given: {estate: 2_000_000_000, spouse_survives: true, gifts_to_spouse_in_10_years: 800_000_000}
    expect: {tax_due_won: 240_560_000}
  - case: Its base comes off the spouse's limit
    working: 2,800M × 60% − 200M
    given: {estate: 2_000_000_000, spouse_receives: 2_000_000_000, gifts_to_spouse_in_10_years: 800_000_000}
    expect: {spouse_deduction_won: 1_480_000_000}
  - case: Gifts to two grandchildren are added back
    working: 795M × 30% − 60M − 2 × 13M, less 3%
    given: {estate: 1_000_000_000, gifts_to_grandchildren_in_5_years: 300_000_000, grandchildren_given_to: 2}
    expect: {tax_due_won: 147_925_000}
  - case: A gift to someone who is no heir does not raise the spouse's limit
    given: {estate: 2_000_000_000, spouse_receives: 2_000_000_000, gifts_to_others_in_5_years: 500_000_000}
    expect: {spouse_deduction_won: 1_200_000_000}
  - case: A disabled son of 40 has 42 years ahead
    working: 995M − (200M + 50M + 420M)
    given: {estate: 1_000_000_000, ages_of_disabled_men: [40]}
    expect: {tax_base_won: 325_000_000}
  - case: Five children and two old dependants pass the lump deduction
    given: {estate: 1_000_000_000, adult_children: 5, elderly_dependants: 2}
    expect: {tax_base_won: 445_000_000}
  - case: A business run for fifteen years comes off
    given: {estate: 5_000_000_000, qualifying_business_value: 4_000_000_000, years_in_business: 15}
    expect: {tax_base_won: 495_000_000}
  - case: A farm comes off up to 3,000M
    given: {estate: 5_000_000_000, qualifying_farm_value: 4_000_000_000}
    expect: {tax_base_won: 1_495_000_000}

home-pension:
  - case: An officetel has its own table
    given: {age: 70, market_value: 300_000_000, dwelling: officetel}
    expect: {monthly_won: 746_000}
  - case: An officetel at 88, from the published table
    given: {age: 88, market_value: 300_000_000, dwelling: officetel}
    expect: {monthly_won: 2_104_000, is_a_floor: false, under_won: null}
  - case: 우대형 on a home of 2억, from the published table
    given: {age: 70, market_value: 200_000_000, sole_home_on_basic_pension: true}
    expect: {monthly_won: 694_000, loan_limit_won: 119_800_000, is_preferential: true}
  - case: Under 1.8억 it adds more
    given: {age: 83, market_value: 100_000_000, sole_home_on_basic_pension: true}
    expect: {monthly_won: 701_000, loan_limit_won: 94_100_000}
  - case: 우대형 on an officetel
    given: {age: 77, market_value: 200_000_000, dwelling: officetel, sole_home_on_basic_pension: true}
    expect: {monthly_won: 835_000, loan_limit_won: 129_800_000}
  - case: A home of 2.5억 is too dear for it
    given: {age: 70, market_value: 250_000_000, sole_home_on_basic_pension: true}
    expect: {monthly_won: 769_000, is_preferential: false}
  - case: Senior housing has no table for it, or for 72
    given: {age: 72, market_value: 200_000_000, dwelling: senior_housing, sole_home_on_basic_pension: true}
    expect: {is_a_floor: true}
  - case: Between two of its ages the amount is an estimate
    given: {age: 72, market_value: 200_000_000, dwelling: senior_housing}
    expect: {under_won: 669_000}
  - case: Drawing half the limit halves the payment
    given: {age: 70, market_value: 300_000_000, lump_sum: 79_650_000}
    expect: {monthly_won: 461_000}
  - case: A spouse of 50 gets an estimate, under the amount at 55
    given: {age: 50, older_spouse_age: 58, market_value: 300_000_000}
    expect: {under_won: 468_000}

financial-income-tax:
  - case: Interest past 20M joins a 35% income
    working: (20M × 14% + 30M × 35%) × 1.1
    given: {financial_income: 50_000_000, other_comprehensive_income: 101_500_000}
    expect: {total_won: 14_630_000, withheld_won: 7_700_000}
  - case: Dividends are grossed up by a tenth, which is then credited
    working: (20M × 14% + 33M × 35% − 3M) × 1.1
    given: {financial_income: 50_000_000, of_which_korean_dividends: 50_000_000, other_comprehensive_income: 101_500_000}
    expect: {total_won: 12_485_000}
  - case: The credit never takes the tax under what was withheld
    given: {financial_income: 50_000_000, of_which_korean_dividends: 50_000_000}
    expect: {total_won: 7_700_000, on_filing_won: 0}
  - case: High dividends are taxed apart
    working: (2.8M + 80M × 20%) × 1.1, against (51.5M − 19.56M − 8M + 2.8M) × 1.1
    given: {financial_income: 100_000_000, of_which_high_dividends: 100_000_000, other_comprehensive_income: 101_500_000}
    expect: {total_won: 20_680_000, saved_by_election_won: 8_734_000}
  - case: What is left has the threshold to itself
    working: 40M × 14% × 1.1
    given: {financial_income: 40_000_000, of_which_high_dividends: 20_000_000, other_comprehensive_income: 101_500_000}
    expect: {total_won: 6_160_000}
  - case: With no other income the election would cost more
    given: {financial_income: 100_000_000, of_which_high_dividends: 100_000_000}
    expect: {total_won: 15_400_000, saved_by_election_won: 0}
  - case: It is over in 2030
    working: (188.8M × 38% − 19.94M − 19.56M − 8.8M + 2.8M) × 1.1, with a gross-up of 11%
    given: {financial_income: 100_000_000, of_which_high_dividends: 100_000_000, other_comprehensive_income: 101_500_000, on: 2030-01-01}
    expect: {total_won: 28_868_400}

occupational-start-age:
  - case: Someone who leaves at 60 in 2027 may have been appointed by 1995
    given: {retired_in: 2027}
    expect: {start_age: 63, may_be_earlier: true}
  - case: Not after only 25 years
    given: {retired_in: 2027, years: 25}
    expect: {start_age: 63, may_be_earlier: false}
