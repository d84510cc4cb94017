from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from gotgan.base.figures import Unit
from gotgan.base.validation import Flag, Name, Whole, Won
from gotgan.household.events.event import Event, Example, Names, Turn
from gotgan.law import gifts
from gotgan.law.property import PROPERTY, whole_years

if TYPE_CHECKING:
    from gotgan.household.timeline.life import Life
    from gotgan.household.timeline.postings import Quantity

# As the recipient sees the household.
GIVERS: dict[str, gifts.Giver] = {
    "child": "parent",
    "grandchild": "grandparent",
    "parent": "child",
    "spouse": "spouse",
    "relative": "relative",
    "other": "other",
}
_DESCENDANTS = ("child", "grandchild")
_FARM_RELIEF_YEARS = 5  # over which it is capped


class Gift(Event):
    """It leaves the household, a property with its tenant. The recipient pays the tax, which sees earlier gifts."""

    turn: ClassVar[Turn] = Turn.DISPOSAL
    carries_on: ClassVar[bool] = True
    examples: ClassVar[tuple[Example, ...]] = (
        Example("cash to a son", {"amount": 50_000_000, "to": "아들", "age": 65}, {64: 0, 65: -50}),
        Example("a let shop, whose loan is repaid", {"property": "상가", "age": 65}, {65: -62, 66: -74}),
    )

    kind: Literal["gift"] = "gift"
    amount: Annotated[Won | None, Unit.WON] = None
    property: Annotated[Name | None, Names("properties")] = None
    to: Annotated[Name | None, Names("children")] = Field(None, description="A label; the same one is the same person")
    relation: Literal["child", "grandchild", "parent", "spouse", "relative", "other"] = Field(
        "child", description="A `relative` is such as a sibling, a nephew or a child's spouse"
    )
    marriage_or_birth: Flag = Field(False, description="Within the time for 혼인·출산 공제")
    debt_counts_as_paid: Flag | None = Field(
        None, description="For 취득세, the deposit taken over is accepted as a price"
    )
    recipients_homes: Annotated[Annotated[Whole, Field(ge=0, le=100)] | None, Unit.NUMBER] = Field(
        None, description="Owned already, which sets the 취득세 on that part"
    )
    non_resident: Flag | None = Field(None, description="The recipient lives abroad, and so has no allowance")
    recipient_farms: Flag | None = Field(None, description="A field that you farm goes to a 영농자녀")

    @model_validator(mode="after")
    def _gives_one_thing(self) -> Self:
        self.takes_one_of("amount", "property", required=True)
        return self

    def phrase(self) -> str:
        return "of_property" if self.property else "phrase"

    def happen(self, life: "Life") -> None:
        if life.now.begun:  # it has left the balances, but later gifts and the estate's tax still see it
            return self._tax(life, self.amount) if self.amount else None
        if self.relation == "spouse":
            life.refuse("to_a_spouse")
        if self.property is None:
            life.receive(-(self.amount or 0))
            return self._tax(life, (self.amount or 0) * life.prices)
        held = life.property_named(self.property, *PROPERTY, "vehicle", "other")
        if not held.market:
            life.refuse("no_value", name=held.name)
        value = held.market * life.prices
        deposit = min(held.deposit_fixed, value)
        kin = self.relation not in ("relative", "other")
        is_a_field = held.kind == "farmland" and self.relation in _DESCENDANTS
        if self.recipient_farms and not is_a_field:
            life.refuse("no_field", name=held.name)
        told = {"paid": self.debt_counts_as_paid, "homes": self.recipients_homes, "farms": self.recipient_farms}
        life.hand_over(held, deposit, kin=kin, **told)
        if life.debts_on(held):
            life.assume("loan_repaid", name=(held.name, Unit.WORDS))
        life.part_with(held)
        self._tax(life, value - deposit)
        if is_a_field and self.recipient_farms is None and held.years_farmed != 0 and life.now.recipients_tax:
            most = min(life.now.recipients_tax, life.law.untraced["transfers.farm_gift_relief"] / life.prices)
            shown: dict[str, Quantity] = {"name": (held.name, Unit.WORDS), "stake": (round(most, -4), Unit.WON)}
            life.assume("no_farming_child", f"{life.now.planned.place}.recipient_farms", ask=True, **shown)
        return None

    def parts_with(self) -> str | None:
        return self.property

    def _tax(self, life: "Life", amount: float) -> None:
        """Gifts with no `to` are taken to go to one person, since that is the dearer."""
        if not life.lawful:
            return
        law, year = life.law, life.now.year - life.now.years_ago
        theirs = [it for it in life.gifts if (it.to, it.relation) == (self.to, self.relation)]
        recent = [it for it in theirs if year - it.year < law["transfers.gift_years"]]
        for_marriage = 0.0
        if self.marriage_or_birth and self.relation in _DESCENDANTS and not self.non_resident:
            for_marriage = min(amount, law["transfers.marriage_allowance"] - sum(it.free_for_marriage for it in theirs))
        born = next((it.birth_date for it in life.household.children or () if self.to and it.name == self.to), None)
        minor = born is not None and whole_years(born, life.day) - life.now.years_ago < law["transfers.adult_age"]
        earlier = sum(it.amount - it.free_for_marriage for it in recent)
        gift = gifts.Gift(amount - for_marriage, GIVERS[self.relation], minor, earlier, resident=not self.non_resident)
        if self.recipient_farms and self.property:
            used = sum(it.farm_relief for it in theirs if year - it.year < _FARM_RELIEF_YEARS)
            gift = gift._replace(farm_relief_left=max(law["transfers.farm_gift_relief"] - used, 0))
        due = gifts.gift_tax(law, gift)
        life.now.recipients_tax = due.total / life.prices
        base, assessed = max(due.base - sum(it.base for it in recent), 0), due.assessed - due.earlier_credit
        kept = 1 - due.farm_relief / (assessed or 1)  # what is relieved is added to no later gift or estate
        life.give(self.to, self.relation, amount * kept, base * kept, assessed * kept, for_marriage, due.farm_relief)
