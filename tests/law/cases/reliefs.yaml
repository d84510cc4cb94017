# Reliefs on property, gifts and estates, worked by a model from the statutes, apart from the code. The day is 2026-12-01.

acquisition-tax:
  - case: An established farmer pays half on a field, and no rural tax
    given: {purchase_price: 200_000_000, property_type: farmland, farmer: established}
    expect: {acquisition_tax_won: 3_000_000, local_education_tax_won: 200_000, rural_special_tax_won: 0}
  - case: Someone who has moved to farm pays half of all three
    given: {purchase_price: 200_000_000, property_type: farmland, farmer: returning}
    expect: {total_won: 3_400_000, relief_won: 3_000_000}
  - case: A farmer inherits a field at half of 0.3%
    given: {purchase_price: 200_000_000, property_type: farmland, farmer: established, acquired_by: inheritance}
    expect: {acquisition_tax_won: 300_000, total_won: 360_000}
  - case: A birth takes 5M off, and the relief on a first home is not added to it
    working: 800M × 2.33% − 5M
    given: {purchase_price: 800_000_000, newborn: true, first_home: true}
    expect: {acquisition_tax_won: 13_640_000, local_education_tax_won: 1_364_000}
  - case: A birth earns nothing on a second home
    given: {purchase_price: 500_000_000, newborn: true, homes_after_purchase: 2}
    expect: {acquisition_tax_won: 5_000_000}
  - case: Nor above 12억
    given: {purchase_price: 1_300_000_000, newborn: true}
    expect: {acquisition_tax_won: 39_000_000}
  - case: The relief on a large home bears rural tax
    working: 2M × 28/30 + 2M × 20%
    given: {purchase_price: 1_000_000_000, first_home: true, floor_area_m2: 100}
    expect: {acquisition_tax_won: 28_000_000, rural_special_tax_won: 2_266_660}
  - case: A first buyer who lives with a parent's home is relieved, and not surcharged
    given: {purchase_price: 500_000_000, first_home: true, homes_after_purchase: 2, regulated_area: true}
    expect: {acquisition_tax_won: 3_000_000}
  - case: A small first home that is no apartment has 3M off
    given: {purchase_price: 400_000_000, first_home: true, is_apartment: false, floor_area_m2: 55}
    expect: {acquisition_tax_won: 1_000_000}
  - case: Outside the capital area that one is too dear for it
    given: {purchase_price: 400_000_000, first_home: true, is_apartment: false, floor_area_m2: 55, outside_capital_area: true}
    expect: {acquisition_tax_won: 2_000_000}
  - case: A second home in a depopulating area has a quarter off
    given: {purchase_price: 200_000_000, homes_after_purchase: 2, depopulating_area: true}
    expect: {total_won: 1_650_000}
  - case: With the ordinance's part, that is at most 1.5M
    given: {purchase_price: 500_000_000, homes_after_purchase: 2, depopulating_area: true, local_relief: true}
    expect: {acquisition_tax_won: 3_500_000}
  - case: A tiny sole home under 1억 is exempt
    given: {purchase_price: 90_000_000, floor_area_m2: 35}
    expect: {total_won: 0, relief_won: 900_000}
  - case: A cheap home in a redevelopment area is surcharged
    given: {purchase_price: 150_000_000, official_price: 90_000_000, homes_after_purchase: 3, regulated_area: true, redevelopment_area: true}
    expect: {acquisition_tax_won: 18_000_000}
  - case: An officetel bears 4.6%, even as a first home
    given: {purchase_price: 200_000_000, is_officetel: true, first_home: true}
    expect: {total_won: 9_200_000}

capital-gains-tax:
  - case: Expropriated land long held is not idle, and has 15% off, on which rural tax is due
    working: (600M × 70% − 2.5M) × 40% − 25.94M = 141.06M
    given: {property_type: land, sale_price: 1_000_000_000, purchase_price: 400_000_000, bought_on: 2006-06-01, idle_land: true, years_held_at_expropriation: 17}
    expect: {expropriation_relief_won: 21_159_000, rural_special_tax_won: 4_231_800, total_won: 136_122_900}
  - case: A sole home that is expropriated need not have been held for two years
    given: {sale_price: 700_000_000, purchase_price: 500_000_000, bought_on: 2025-09-01, years_held_at_expropriation: 0}
    expect: {total_won: 0}
  - case: A small rental registered for eleven years has 70% off its gain
    working: (500M × 30% − 2.5M) × 35% − 15.44M
    given: {sale_price: 900_000_000, purchase_price: 400_000_000, bought_on: 2015-06-01, homes_in_household: 2, registered_on: 2015-06-01, floor_area_m2: 84}
    expect: {income_tax_won: 36_185_000}
  - case: A large one has only the usual deduction
    working: (500M × 78% − 2.5M) × 40% − 25.94M
    given: {sale_price: 900_000_000, purchase_price: 400_000_000, bought_on: 2015-06-01, homes_in_household: 2, registered_on: 2015-06-01, floor_area_m2: 100}
    expect: {income_tax_won: 129_060_000}
  - case: A field held four years, with no word on who farmed it, has only bounds
    working: (89.5M × 35% − 15.44M) × 1.1, and with ten points more
    given: {property_type: farmland, sale_price: 300_000_000, purchase_price: 200_000_000, bought_on: 2022-06-01}
    expect: {total_won: null, if_farmed_won: 17_473_500, at_most_won: 27_318_500}
  - case: An heir's field is not yet idle in the fifth year
    given: {property_type: farmland, sale_price: 300_000_000, purchase_price: 200_000_000, bought_on: 2022-06-01, acquired_by: inheritance, years_farmed: 0}
    expect: {income_tax_won: 15_885_000}
  - case: A new home signed for before August 2026 leaves three years in which to sell
    given: {sale_price: 1_100_000_000, purchase_price: 600_000_000, bought_on: 2016-06-01, homes_in_household: 2, regulated_area_when_sold: true, new_home_bought_on: 2026-09-01, new_home_signed_on: 2026-07-20, on: 2029-03-01}
    expect: {total_won: 0}
  - case: A sale signed while the surcharge was suspended bears none
    working: (400M × 80% − 2.5M) × 40% − 25.94M
    given: {sale_price: 900_000_000, purchase_price: 500_000_000, bought_on: 2016-06-01, homes_in_household: 2, regulated_area_when_sold: true, signed_before_the_surcharge: true, on: 2026-08-01}
    expect: {income_tax_won: 101_060_000}
  - case: A cheap second home in a redevelopment area bears the surcharge
    working: 97.5M × 55% − 15.44M
    given: {sale_price: 200_000_000, purchase_price: 100_000_000, bought_on: 2016-06-01, homes_in_household: 2, regulated_area_when_sold: true, official_price: 90_000_000, redevelopment_area: true}
    expect: {income_tax_won: 38_185_000}
  - case: A year's second sale is taxed on top of its first
    working: (189.5M × 38% − 19.94M) − (97.5M × 35% − 15.44M)
    given: {property_type: commercial, sale_price: 300_000_000, purchase_price: 200_000_000, bought_on: 2022-06-01, earlier_gains_this_year: 100_000_000}
    expect: {income_tax_won: 33_385_000}
  - case: A home bought in a depopulating area leaves the first the only one
    given: {sale_price: 1_100_000_000, purchase_price: 600_000_000, bought_on: 2016-06-01, homes_in_household: 2, other_home: depopulating, other_home_since: 2024-03-01, on: 2029-03-01}
    expect: {total_won: 0}

property-tax:
  - case: A home's fire levy is estimated on a building of 1억
    working: 24,100 + (100M × 44% − 39M) × 0.1%
    given: {official_price: 500_000_000}
    expect: {before_fire_levy_won: 620_000, fire_levy_won: 29_100, total_won: 649_100}
  - case: One of two registered flats of 50 m² has three quarters off, the urban levy too
    working: 270,000 and 252,000, on a base of 180M
    given: {official_price: 300_000_000, registered_rentals: 2, floor_area_m2: 50}
    expect: {property_tax_won: 67_500, urban_area_levy_won: 63_000, local_education_tax_won: 13_500}
  - case: At 80 m² it is half, and the levy is whole
    given: {official_price: 300_000_000, registered_rentals: 2, floor_area_m2: 80}
    expect: {property_tax_won: 135_000, urban_area_levy_won: 252_000}
  - case: A studio is exempt
    given: {official_price: 200_000_000, registered_rentals: 2, floor_area_m2: 35}
    expect: {property_tax_won: 0, urban_area_levy_won: 0}
  - case: But pays 15% where the tax would pass 500,000
    given: {official_price: 300_000_000, registered_rentals: 2, floor_area_m2: 35}
    expect: {property_tax_won: 40_500, urban_area_levy_won: 37_800}
  - case: One registered flat alone has no relief
    given: {official_price: 300_000_000, sole_home: false, registered_rentals: 1, floor_area_m2: 35}
    expect: {property_tax_won: 270_000}
  - case: Nor has an officetel over 2억 outside the capital area
    given: {official_price: 300_000_000, registered_rentals: 2, floor_area_m2: 35, dwelling: officetel, outside_capital_area: true}
    expect: {property_tax_won: 270_000}
  - case: Two plots in one district climb the scale together
    working: (250,000 + 40M × 0.5%) ÷ 2
    given: {official_price: 100_000_000, property_type: land, other_plots_price: 100_000_000}
    expect: {property_tax_won: 225_000}

rental-income-tax:
  - case: From 75M of rent, someone with no books has half of the tax office's share
    given: {yearly_rent: 96_000_000, property_type: commercial}
    expect: {rental_income_won: 86_400_000}

gift-tax:
  - case: A child who lives abroad has no allowance
    given: {gift: 100_000_000, recipient_is_resident: false, within_2_years_of_marriage_or_birth: true}
    expect: {tax_due_won: 9_700_000}
  - case: A field given to a child who farms has at most 1억 off
    working: (90M + 250M × 30% − 100M) × 97%
    given: {gift: 800_000_000, field_for_a_farming_child: true}
    expect: {tax_due_won: 63_050_000}

inheritance-tax:
  - case: A quarter willed to a grandchild adds 30% to a quarter of the tax
    working: (240M + 495M × 40%) × 1.075 × 97%
    given: {estate: 2_000_000_000, adult_children: 2, willed_to_adult_grandchildren: 500_000_000}
    expect: {tax_due_won: 456_724_500}
  - case: No deduction covers what is willed to a stranger
    given: {estate: 600_000_000, willed_to_others: 500_000_000}
    expect: {tax_base_won: 500_000_000, tax_due_won: 87_300_000}
  - case: Someone who lived abroad has only the basic deduction
    given: {estate: 700_000_000, spouse_survives: true, deceased_was_resident: false}
    expect: {tax_due_won: 87_300_000}
