"""What a household lacks, is assumed to be, or may have been mistyped as: each with the field that settles it."""

from contextlib import suppress
from typing import NamedTuple

from gotgan.app import App
from gotgan.app.health import health_policy
from gotgan.app.retirement import planner
from gotgan.base.errors import BadInput, TooLittleData
from gotgan.base.figures import Assumption, Sentence
from gotgan.base.messages import Text
from gotgan.health.diagnosis import diagnose
from gotgan.health.metrics import Snapshot
from gotgan.household import checks
from gotgan.household.ledger import Version
from gotgan.household.model import Household
from gotgan.household.observed import observe
from gotgan.interfaces.web.forms.places import label_of, spot_of, where_to_supply
from gotgan.interfaces.web.render import text


class Gap(NamedTuple):
    words: Text
    why: Text | Sentence | None
    place: str | None


class Gaps(NamedTuple):
    missing: list[Gap]  # first whatever stops a plan from being made
    unlikely: list[Gap]
    assumed: list[Assumption]
    has_unsorted_money: bool


def gaps_of(app: App, version: Version) -> Gaps:
    household, missing, assumed = version.household, list[Gap](), list[Assumption]()
    try:
        assumed += planner(app).study(household).simulate().assumptions
    except BadInput as refusal:
        for it in refusal.problems:
            place = where_to_supply(it.place.en, household) if it.place else None
            missing.append(Gap(it.cause if isinstance(refusal, TooLittleData) else it.text, text("gap.no_plan"), place))
    missing += [Gap(it.question, it.statement, where_to_supply(it.field, household)) for it in assumed if it.question]
    with suppress(TooLittleData):
        health = diagnose(Snapshot(version.customer_id, household, household.as_of), health_policy(app))
        assumed += health.assumptions
        for need in dict.fromkeys(it.missing for it in health.not_assessed):
            rules = [it for it in health.not_assessed if it.missing == need]
            place = where_to_supply(need, household)
            if place and all(place != it.place for it in missing):
                why = text("gap.not_assessed", rules=Text.join(", ", (it.title for it in rules)))
                missing.append(Gap(rules[0].supply, why, place))
    doubt = observe(household).why_unknown if observe(household).awaits_answers else None
    unlikely = [
        Gap(it.cause, label_of(it.place.en, household), it.place.en) for it in checks.warnings(household) if it.place
    ]
    return Gaps([it for it in missing if it.words != doubt], unlikely, assumed, doubt is not None)


def field_for(assumption: Assumption, household: Household) -> str | None:
    """None where it is about a whole list or the law, unless it asks for something."""
    place = where_to_supply(assumption.field, household)
    return place if place and (assumption.question or spot_of(place).rest not in spot_of(place).shape.lists) else None
