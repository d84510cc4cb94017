from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from gotgan.base.figures import Unit
from gotgan.base.validation import Area, Flag, Input, Name, Rate, Refusal, Won
from gotgan.household.events.event import Event, Example, Names, Term, Turn
from gotgan.law.property import RIGHTS, Farmer, LandOrBuilding, Location

if TYPE_CHECKING:
    from gotgan.household.timeline.holdings import Held
    from gotgan.household.timeline.life import Life


class Mortgage(Input):
    """Secured on what is bought, and known afterwards by its name. It has level payments."""

    amount: Annotated[Won, Unit.WON]
    rate: Annotated[Rate, Unit.RATE]
    years: Annotated[Term, Unit.YEARS]
    fixed_rate: Flag | None = Field(None, description="For the whole term, and so tested with no stress")
    policy: Flag | None = Field(None, description="디딤돌 or 보금자리론, which no bank's limit binds")


class Buy(Event):
    """Tax and fees are paid. A new home ends the household's lease: the deposit comes back and repays its loan."""

    turn: ClassVar[Turn] = Turn.PURCHASE
    examples: ClassVar[tuple[Example, ...]] = (
        Example(
            "a second flat, with a loan",
            {
                "property": "빌라",
                "price": 150_000_000,
                "use": "let",
                "age": 62,
                "loan": {"amount": 100_000_000, "rate": 0, "years": 10},
            },
            {61: 0, 62: -60, 80: -150},
        ),
    )

    kind: Literal["buy"] = "buy"
    property: Name = Field(description="A new name")
    price: Annotated[Won, Unit.WON]
    use: Literal["home", "let"] = "home"
    loan: Mortgage | None = None
    type: LandOrBuilding = "housing"
    regulated: Flag | None = Field(None, description="In a 조정대상지역; as the household's home is, if left out")
    location: Location | None = Field(None, description="A new home is where the old one is, if left out")
    floor_area_m2: Annotated[Area | None, Unit.NUMBER] = None
    first_home: Flag | None = Field(None, description="생애최초: neither spouse has ever owned one")
    apartment: Flag | None = Field(None, description="A small first home that is none has a higher relief")
    officetel: Flag | None = Field(None, description="Taxed on purchase as a shop is; by its name if left out")
    newborn: Flag | None = Field(None, description="The relief for a birth; by the children's birth dates if left out")
    depopulating_area: Flag | None = Field(
        None, description="In a 인구감소지역, and another 시·군·구 than any home kept"
    )
    local_relief: Flag | None = Field(None, description="An ordinance doubles the relief of that area")
    redevelopment_area: Flag | None = Field(None, description="In a 정비구역")
    farmer: Farmer | None = Field(None, description="For a field: `established` (자경농민) or `returning` (귀농인)")
    moving_cost: Annotated[Won | None, Unit.WON] = None
    completes: Annotated[Name | None, Names("properties")] = Field(
        None, description="The 분양권 that becomes it. `price` is then what is still to be paid"
    )

    @model_validator(mode="after")
    def _can_be_bought(self) -> Self:
        if (self.use == "home" or self.completes) and self.type != "housing":
            raise Refusal(self.words().text("not_a_home"))
        if self.loan and self.loan.amount > self.price:
            raise Refusal(self.words().text("loan_over_price"))
        return self

    def happen(self, life: "Life") -> None:
        if any(it.name == self.property for it in life.held.properties):
            life.refuse("name_taken", name=self.property)
        if self.first_home and life.has_had_a_home():
            life.refuse("not_the_first")
        right = life.property_named(self.completes, *RIGHTS) if self.completes else None
        if right and right.kind == "member_right":
            life.refuse("member_right", name=right.name)
        regulated, location = self._where(life, right)
        new = life.new_property(self.property, self.type, self.price + (right.market if right else 0))
        new = new._replace(regulated=regulated, location=location, floor_area_m2=self.floor_area_m2)
        new = new._replace(depopulating=self.depopulating_area, redevelopment=self.redevelopment_area)
        if self.officetel is not None:
            new = new._replace(officetel=self.officetel)
        if right:
            new = _completed(life, right, new)
        if self.use == "home":
            life.move_out()
            life.set_lease(0, 0)
        life.pay_for_moving(self.moving_cost if self.use == "home" else self.moving_cost or 0)
        known = {it: getattr(self, it) for it in ("first_home", "apartment", "newborn", "local_relief", "farmer")}
        held = life.acquire(new, self.price, lives_in_it=self.use == "home", right=right, **known)
        if self.use == "home":
            life.hold(held._replace(lived_in=True))
        if loan := self.loan:
            terms = {"purchase": True, "first_home": bool(self.first_home), "fixed_rate": bool(loan.fixed_rate)}
            amount, months = loan.amount * life.prices, 12 * loan.years
            life.borrow(self.property, amount, loan.rate, months, held, from_a_bank=not loan.policy, **terms)

    def _where(self, life: "Life", right: "Held | None") -> tuple[bool | None, Location | None]:
        regulated, like = self.regulated, right or life.opening.home
        location = self.location or ("provincial" if self.depopulating_area else None)
        if regulated is None and location not in (None, "capital"):
            regulated = False
        elif regulated is None:
            regulated = like.regulated if like else None
            matters = self.loan or self.use == "let" or len(life.held.of_kind("housing", *RIGHTS)) > bool(right)
            if life.lawful and self.type == "housing" and matters:
                life.assume("regulated" if regulated else "not_regulated", ask=True, name=(self.property, Unit.WORDS))
        near = like.location if like and (right or (self.use == "home" and regulated == like.regulated)) else None
        return regulated, location or ("capital" if regulated else near)


def _completed(life: "Life", right: "Held", new: "Held") -> "Held":
    """The home takes over what was paid for the right, its loans and the day of its contract."""
    if right.cost_fixed is None:
        life.refuse("paid_so_far", name=right.name)
    for debt in life.debts_on(right):
        life.swap(debt, replace(debt, secured_on=new.key))
    life.hold(without=[right])
    had_a_home = right.homes_when_signed
    if had_a_home is None:
        had_a_home = any(it.bought(life.day) <= right.bought(life.day) for it in life.opening.of_kind("housing"))
    return new._replace(
        shares=right.shares,
        cost_fixed=right.cost_fixed,
        signed_on=right.signed_on or right.bought_on,
        floor_area_m2=new.floor_area_m2 or right.floor_area_m2,
        # Signing with no home, before the area was regulated, frees it from the need to be lived in.
        regulated_when_bought=False if right.regulated_when_bought is False and not had_a_home else None,
    )
