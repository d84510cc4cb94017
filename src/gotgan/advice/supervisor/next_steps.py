"""The action plan as a chat's answer: what to do now, in all or on one subject, and what has moved since the last."""

from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING

from gotgan.base.figures import Sentence
from gotgan.chat import plainly, suggestions
from gotgan.chat.model import Ask, Reply
from gotgan.chat.understanding.model import Act, AnswerKind
from gotgan.chat.wording import lines, listed, quoted, say
from gotgan.retirement.changes import NO_CHANGES, Changes

if TYPE_CHECKING:
    from gotgan.advice.plans.results import Action, ActionPlan

_MOST_ON_A_SUBJECT = 4
_OF_MONEY_IN_GENERAL = {"budget", "spare_money"}  # with no action of their own, the whole plan answers these
ACTIONS_ON = {  # by the keys of [subjects] in the chat's lexicon
    "debts": "REPAY_COSTLY_LOAN PREPARE_FOR_MATURITY SEEK_DEBT_ADVICE ASK_FOR_LOWER_RATE",
    "pension_record": "COMPLETE_PENSION_RECORD BUY_PENSION_MONTHS TIME_NATIONAL_PENSION CHECK_PENSION_RECORD",
    "pension_accounts": "FILL_PENSION_ACCOUNTS ORDER_WITHDRAWALS ROLL_OVER_ISA OPEN_PENSION_ACCOUNT",
    "severance": "ROLL_OVER_SEVERANCE DRAW_SEVERANCE_YEARLY",
    "estate": "PLAN_GIFTS USE_MARRIAGE_ALLOWANCE REPORT_GIFT SETTLE_INHERITANCE",
    "health_premium": "REGISTER_DEPENDANT CONTINUE_HEALTH_INSURANCE ADJUST_HEALTH_PREMIUM",
    "insurance": "REVIEW_INSURANCE",
    "spare_money": "BUILD_RESERVE REPAY_COSTLY_LOAN FILL_PENSION_ACCOUNTS SPREAD_DEPOSITS RENEW_DEPOSIT MOVE_IDLE_CASH "
    "ROLL_OVER_ISA OPEN_TAX_FREE_SAVINGS",
    "benefits": "CLAIM_BASIC_PENSION WATCH_BASIC_PENSION CLAIM_NATIONAL_PENSION CLAIM_SPLIT_PENSION CLAIM_WORK_CREDIT "
    "CLAIM_PENSION_REFUND CLAIM_UNEMPLOYMENT_BENEFIT CLAIM_RENT_CREDIT CLAIM_MEDICAL_COSTS APPLY_FOR_CARE "
    "OPEN_TAX_FREE_SAVINGS CLAIM_UNEMPLOYMENT_CREDIT ASK_ABOUT_FARMLAND_PENSION CLAIM_WELFARE",
    "home": "START_HOME_PENSION ELECT_JOINT_TITLE DEFER_HOLDING_TAX SELL_FORMER_HOME WAIT_FOR_EXEMPTION",
    "budget": "STOP_THE_DEFICIT BUILD_RESERVE REVIEW_INSURANCE REVIEW_SUBSCRIPTIONS ASK_FOR_LOWER_RATE",
    "taxes": "FILL_PENSION_ACCOUNTS ORDER_WITHDRAWALS ROLL_OVER_SEVERANCE ROLL_OVER_ISA OPEN_TAX_FREE_SAVINGS "
    "CLAIM_RENT_CREDIT PLAN_GIFTS ELECT_JOINT_TITLE WAIT_FOR_EXEMPTION",
}


def reply_from(plan: "ActionPlan", ask: Ask, standing: Changes) -> Reply | None:
    """None where it has no action on the subject. It is of the stored household, whatever has been supposed."""
    from gotgan.advice.plans.wording import in_short

    footing = say("overview.plan_as_stored") if standing.stated() else None
    if ask.act is Act.SHOW_PROGRESS:
        moved = plan.since.statement if plan.since else say("overview.no_earlier_plan")
        sentence = plainly.first_line(moved) if ask.plain else lines(moved, plan.verdict, footing)
        return Reply(kind=AnswerKind.OWN_DATA, sentence=sentence, suggestions=suggestions.openers())
    actions, changes = list(plan.actions), plan.together.changes
    if ask.subjects:
        codes = {code for it in ask.subjects for code in ACTIONS_ON[it].split()}
        if not (actions := [it for it in actions if it.code in codes][:_MOST_ON_A_SUBJECT]):
            is_open = {*ask.subjects} <= _OF_MONEY_IN_GENERAL and not ask.weighs
            return reply_from(plan, ask.model_copy(update={"subjects": ()}), standing) if is_open else None
        if ask.weighs and not all({it.code for it in actions} & {*ACTIONS_ON[name].split()} for name in ask.subjects):
            return None
        changes = reduce(Changes.then, (it.changes for it in actions if it.changes), NO_CHANGES)
    if ask.plain:
        sentence = _first(actions[0]) if actions else plainly.first_line(plan.verdict)
    else:
        sentence = _on_a_subject(actions, ask) if ask.subjects else in_short(plan)
    return Reply(
        kind=AnswerKind.ADVICE,
        sentence=lines(sentence, footing),
        suggestions=suggestions.after_the_plan(can_apply=bool(changes.stated()), in_part=bool(ask.subjects)),
        recommended=changes if changes.stated() else None,
    )


def _first(action: "Action") -> Sentence:
    title = quoted("title", action.title, action.sources[0])
    return say("overview.first_to_check" if action.to_check else "overview.first_to_do", title=title, when=action.when)


def _on_a_subject(actions: Sequence["Action"], ask: Ask) -> Sentence:
    told = (
        say(
            "overview.action_to_check" if it.to_check else "overview.action",
            title=quoted("title", it.title, it.sources[0]),
            why=it.why,
            terms=Sentence.join(" · ", filter(None, (it.when, it.worth))),
        )
        for it in actions
    )
    return lines(say("overview.in_order" if ask.weighs else "overview.on_the_subject"), listed(told))
