"""Every action that a plan can hold. Its words are under its code in `actions.toml`."""

from gotgan.advice.plans.case import Choice, Rule
from gotgan.advice.plans.rules import accounts, budget, homes, pensions, work

# Tried in this order, each beside those taken before it. The home comes late, as the last resort.
CHOICES: tuple[Choice, ...] = (
    budget.repay_a_loan,
    pensions.buy_months,
    work.roll_over_severance,
    accounts.fill_pension_accounts,
)
# These are hard to take back, and so never rest on a guess.
FOR_A_KNOWN_OUTLOOK: tuple[Choice, ...] = (
    pensions.time_the_claim,
    accounts.order_withdrawals,
    homes.start_home_pension,
    homes.give_early,
)

# What the plan counts on already, or cannot model.
REMINDERS: tuple[Rule, ...] = (
    pensions.check_the_record,
    pensions.claim_basic_pension,
    pensions.claim_national_pension,
    pensions.claim_split_pension,
    pensions.claim_refund,
    work.on_leaving,
    work.file_in_may,
    work.claim_work_credit,
    work.claim_rent_credit,
    accounts.spread_deposits,
    accounts.renew_deposits,
    accounts.roll_over_isa,
    accounts.start_the_clocks,
    accounts.open_tax_free_savings,
    budget.claim_welfare,
    budget.steady_the_budget,
    budget.see_to_loans,
    budget.check_other_income,
    budget.review_charges,
    budget.seek_help_with_care,
    homes.sell_former_home,
    homes.see_to_events,
    homes.ease_holding_tax,
    homes.review_the_estate,
    homes.ask_about_farmland_pension,
)
