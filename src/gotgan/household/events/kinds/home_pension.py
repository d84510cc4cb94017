import re
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from pydantic import Field

from gotgan.base.figures import Unit
from gotgan.base.validation import Won
from gotgan.household.events.event import Event, Example, Turn
from gotgan.law import home_pension

if TYPE_CHECKING:
    from gotgan.household.timeline.holdings import Held
    from gotgan.household.timeline.life import Life

_QUOTE = "plan.home_pension.monthly"
_BY_NAME: dict[home_pension.Dwelling, re.Pattern[str]] = {
    "senior_housing": re.compile(
        "노인 ?복지|(?:실버|시니어) ?(?:타운|주택|레지던스)|senior (?:hous|resid)", re.IGNORECASE
    ),
    "general": re.compile("아파트|빌라|주택|다세대|다가구|연립|단독|apartment|villa|house|flat", re.IGNORECASE),
}


class HomePension(Event):
    """주택연금 on the home. A mortgage on it is cleared out of the limit, which lowers the payment."""

    turn: ClassVar[Turn] = Turn.PLEDGE
    carries_on: ClassVar[bool] = True
    examples: ClassVar[tuple[Example, ...]] = (
        Example("a quote of 1.5M a month", {"monthly": 1_500_000, "age": 70}, {69: 0, 79: 180}),
    )

    kind: Literal["home_pension"] = "home_pension"
    monthly: Annotated[Won | None, Unit.WON_PER_MONTH] = Field(
        None, description="A quote; from the official table if left out"
    )
    lump_sum: Annotated[Won | None, Unit.WON] = Field(None, description="Drawn on joining, out of the limit")

    def happen(self, life: "Life") -> None:
        if life.pledge:
            life.refuse("pledged")
        younger = min(map(life.age, life.people)) - life.now.years_ago
        if life.now.begun:
            return self._go_on(life, younger)
        law, first_age = life.law, life.law["home_pension.start_age"]
        if max(map(life.age, life.people)) < first_age:
            life.refuse("too_early", age=(life.age("self") + first_age - max(map(life.age, life.people)), Unit.AGE))
        if self.monthly is not None and not life.opening.home and not (life.held.home or self.lump_sum):  # not listed
            return life.pledge_home(self.monthly, 0, None)
        home = life.own_home()
        official = sum(it.official for it in life.held.of_kind("housing")) * life.prices
        if self.monthly is None and official > law["home_pension.official_value_limit"]:
            life.refuse("too_dear", limit=law.figure("home_pension.official_value_limit").text)
        loans = life.debts_on(home)
        owed = sum(float(it.owed[life.now.year]) for it in loans) + home.deposit_fixed
        drawn, dwelling = (self.lump_sum or 0) * life.prices, _dwelling(life, home)
        quote = home_pension.quote(law, younger, home.market * life.prices, owed + drawn, dwelling)
        if drawn and drawn > (most := home_pension.most_drawn(law, quote.limit, owed)):
            life.refuse("too_large_a_sum", most=(most / life.prices, Unit.WON))
        if not quote.clears:
            life.refuse(
                "owes_too_much", owed=(owed / life.prices, Unit.WON), most=(quote.most_cleared / life.prices, Unit.WON)
            )
        monthly, more = quote.monthly / life.prices, 0.0
        if self.monthly is not None:
            quoted_on = life.opening.home or home
            kept = home.market / (quoted_on.market or home.market) * (1 - (owed + drawn) / (quote.limit or 1))
            monthly = self.monthly * kept
            if kept != 1:
                life.assume("quote_scaled", _QUOTE, share=(round(kept, 3), Unit.RATE))
        else:
            _note_doubts(life, home, younger, owed + drawn)
            more = _if_preferential(life, home, younger, owed + drawn, monthly)
        for debt in loans:
            life.swap(debt, debt.scaled(life.now.year, 0))
        if owed:
            life.assume(
                "clears",
                _QUOTE,
                owed=(owed / life.prices, Unit.WON),
                paid=(monthly, Unit.WON_PER_MONTH),
            )
        life.receive(self.lump_sum or 0)
        return life.pledge_home(monthly, (owed + drawn) / life.prices, home._replace(deposit_fixed=0), more)

    def _go_on(self, life: "Life", age_then: int) -> None:
        monthly = self.monthly
        if monthly is None:
            home = life.own_home()
            monthly = home_pension.monthly_payment(life.law, age_then, home.market, _dwelling(life, home))
            life.assume("being_paid", _QUOTE, ask=True, paid=(monthly, Unit.WON_PER_MONTH))
        life.pledge_home(monthly, 12 * monthly * life.now.years_ago, life.held.home)


def _known_dwelling(life: "Life", home: "Held") -> home_pension.Dwelling | None:
    stated = (life.household.properties or ())[home.key].dwelling if home.key >= 0 else None
    if home.officetel:
        return "officetel"
    return stated or next((kind for kind, words in _BY_NAME.items() if words.search(home.name)), None)


def _dwelling(life: "Life", home: "Held") -> home_pension.Dwelling:
    return _known_dwelling(life, home) or "general"


def _note_doubts(life: "Life", home: "Held", younger: int, taken: float) -> None:
    """Where the table may not give the amount, a quote would."""
    law, value, dwelling = life.law, home.market * life.prices, _dwelling(life, home)

    def paid(age: int, kind: home_pension.Dwelling) -> tuple[float, Unit]:
        return round(home_pension.quote(law, age, value, taken, kind).monthly / life.prices, -3), Unit.WON_PER_MONTH

    listed = home_pension.next_age_published(law, younger, dwelling)
    if listed is None:
        life.assume("past_the_table", _QUOTE)
    elif listed > younger:
        shown = {"age": (listed, Unit.AGE), "paid": paid(younger, dwelling), "most": paid(listed, dwelling)}
        life.assume("not_in_the_table", _QUOTE, ask=True, **shown)
    if home.key >= 0 and not _known_dwelling(life, home):
        life.assume("ordinary_home", f"properties[{home.key}].dwelling", ask=True, paid=paid(younger, "officetel"))


def _if_preferential(life: "Life", home: "Held", younger: int, taken: float, monthly: float) -> float:
    """What 우대형 adds a month, on the paths that draw 기초연금 in this year."""
    law, value, dwelling = life.law, home.market * life.prices, _dwelling(life, home)
    if not life.lawful or max(map(life.age, life.people)) < law["basic_pension.start_age"]:
        return 0
    if len(life.held.of_kind("housing")) > 1 or not home_pension.may_be_preferential(law, value):
        return 0
    paid = home_pension.quote(law, younger, value, taken, dwelling, preferential=True).monthly / life.prices
    if paid > monthly:
        life.assume("preferential", _QUOTE, paid=(round(paid, -3), Unit.WON_PER_MONTH))
    else:
        life.assume("preferential_unknown", _QUOTE, ask=True)
    return paid - monthly
