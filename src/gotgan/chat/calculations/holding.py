"""Holding and letting property."""

from datetime import date

from gotgan.base.figures import Sentence, Unit
from gotgan.chat.calculations import stored
from gotgan.chat.calculations.home_count import homes_held, homes_stated
from gotgan.chat.calculations.homes import OFFICIAL, PROPERTY, kind_of
from gotgan.chat.calculations.sheet import Calculation, Cannot, Missing, Sheet, say
from gotgan.chat.calculations.slots import Measure, Slot
from gotgan.chat.rules.facts import Fact, Facts, computed
from gotgan.household.model import Property
from gotgan.household.timeline.stored import as_taxed
from gotgan.law import holding, payroll
from gotgan.law.scales import tiered

_UNDER_ANY_CREDIT = 55  # years of age
_IN_ALL = r"전부|모두|합[쳐치해계]|(?<![가-힣])[총다] |in all|total"


def _holding(sheet: Sheet) -> Sentence:
    """The household's own bill, unless a price is stated."""
    facts, name = sheet.facts, sheet.calculation.name
    is_of_all = name == "comprehensive-property-tax" or sheet.given or sheet.mentions(_IN_ALL)
    is_of_one = not is_of_all and stored.spoken_of(sheet, "properties")
    if facts and is_of_one and (name == "property-tax" or len(facts.real_estate) > 1):
        return _on_one(sheet, facts, stored.one(sheet, "properties"))
    homes = homes_stated(sheet, "homes")
    is_on_file = facts and homes in (None, facts.homes_in_household) and stored.every(sheet, "properties")
    taxed = facts.real_estate if facts and is_on_file else []
    if name == "comprehensive-property-tax":  # which a shop does not bear
        taxed = [it for it in taxed if it.type != "commercial"]
    if not sheet.given and facts and taxed and (official := facts.official_value(taxed)):
        return _own_bill(sheet, facts, taxed, official)
    sheet.idle.add("market_value")
    price = sheet.get("official_price")
    if sheet.flag("joint", "공동 ?(?:명의|소유)?|joint"):
        return _joint_bill(sheet, price, homes)
    sole = None if homes is None else homes == 1
    replies = []
    if name != "comprehensive-property-tax":
        replies.append(
            sheet.run(name="property-tax", official_price=price, sole_home=sole, property_type=kind_of(sheet))
        )
    if name != "property-tax":
        fields = {"homes_owned_by_this_person": homes, "household_has_only_this_home": sole}
        replies.append(sheet.run(name="comprehensive-property-tax", official_price=price, **fields))
    total = sum(float(it.figures[0].value) for it in replies)
    opening = [sheet.result("both_holding", total=total)] if len(replies) > 1 else []
    return Sentence.join(" ", [*opening, *(it.statement for it in replies)])


def _on_one(sheet: Sheet, facts: Facts, held: Property | None) -> Sentence:
    if not held:
        raise Missing("official_price")
    known = {it: stored.fact(sheet, held, it) for it in ("building_value", "building_floors", "urban_area")}
    known["official_price"] = stored.fact(sheet, held, "official_value")
    if not (kind := kind_of(sheet, held)) and (count := homes_held(sheet)):
        known["sole_home"] = count._replace(value=count.value == 1)
        registered = sum(bool(it.registered_rental) for it in facts.homes) if held.registered_rental else 0
        if registered:
            known |= {it: stored.fact(sheet, held, it) for it in ("floor_area_m2", "dwelling", "studio_block")}
        if registered or held.kind == "home" or held.registered_rental is False:
            known["registered_rentals"] = Fact(registered, stored.source(sheet, held))
    elif held.district:
        alike = [it for it in facts.real_estate if it is not held and it.district == held.district]
        alike = [it for it in alike if (it.type, it.owner, it.joint) == (held.type, held.owner, held.joint)]
        known["other_plots_price"] = facts.official_value(alike) if kind in ("land", "commercial") else None
    if held.joint:
        sheet.mentions("공동|joint")
    statement = sheet.run(known, name="property-tax", property_type=kind).statement
    if sheet.calculation.name == "property-tax" or not facts.official_value(facts.real_estate):
        return statement
    in_all = sheet.figure("comprehensive", _due(sheet, facts, facts.real_estate).comprehensive_tax)
    return Sentence.join(" ", [statement, say("on_all_together", comprehensive=in_all)])


def _due(sheet: Sheet, facts: Facts, taxed: list[Property]) -> holding.HoldingTaxes:
    rows = facts.household.properties or ()
    held = [it for place, it in as_taxed(facts.household, sheet.law).items() if rows[place] in taxed]
    june = date(sheet.law.day.year, 6, 1)
    return holding.holding_taxes(sheet.law, held, [facts.household.age_of(it.member, june) for it in facts.people])


def _own_bill(sheet: Sheet, facts: Facts, taxed: list[Property], official: Fact) -> Sentence:
    sheet.note("official_price", official)
    sheet.note("properties", official._replace(value=len(taxed)), Unit.NUMBER)
    if all(it.joint for it in taxed):
        sheet.mentions("공동|joint")
    due = _due(sheet, facts, stored.taken(sheet, taxed))
    if len(taxed) < len(facts.real_estate):
        return sheet.result("comprehensive", comprehensive=due.comprehensive_tax)
    return _both(sheet, due)


def _both(sheet: Sheet, due: holding.HoldingTaxes) -> Sentence:
    """The one asked for comes first."""
    key = {"property-tax": "property_first", "holding": "holding_in_all"}.get(sheet.calculation.name, "holding")
    return sheet.result(key, property_tax=due.property_tax, comprehensive=due.comprehensive_tax, total=due.total)


def _joint_bill(sheet: Sheet, price: float, homes: int | None) -> Sentence:
    """A couple's only home, held in halves."""
    if homes not in (None, 1):
        raise Cannot(say("cannot.joint"))
    if homes is None:
        sheet.flag("sole_home", "", sheet.assumption("sole_home", True))
    years, age = int(sheet.get("years_held", default=0)), int(sheet.get("age_on_june_1", default=_UNDER_ANY_CREDIT))
    home = holding.Holding(float(price), "housing", (0.5, 0.5), years, lived_in=True)
    due = holding.holding_taxes(sheet.law, [home], [age, age])
    return _both(sheet, due)


def _rent(sheet: Sheet) -> Sentence:
    facts, known = sheet.facts, None
    let = _let(sheet, facts) if facts else []
    if facts and let:
        known = Fact(sum(it.monthly_rent_income or 0 for it in let), facts.rows("properties", let))
        sheet.role = let[0].owner if not let[0].joint else sheet.role
    monthly = sheet.get("monthly_rent", known)
    own = Fact(len(facts.homes), facts.rows("properties", facts.homes)) if facts and let and facts.homes else None
    other = sheet.optional("other_comprehensive_income", _other_income(sheet) if let else None)
    if other and sheet.mentions(r"다른 ?소득[^.?]{0,14}(?:넘|초과)|other income (?:is )?(?:over|above)"):
        other += 1  # "over twenty million" is past that line, and not on it
    one = let[0] if len(let) == 1 else None
    if let and let[0].joint:
        sheet.remarks.append(say("let_jointly"))
        monthly /= 2
    on_file = {"official_price": "official_value", "deductible_costs": "deductible_costs", "deposits": "tenant_deposit"}
    is_registered = stored.fact(sheet, one, "registered_rental")
    sheet.amounts["yearly_rent"] = 12 * monthly
    reply = sheet.run(
        {field: stored.fact(sheet, one, it) for field, it in on_file.items()},
        yearly_rent=12 * monthly,
        homes_of_couple=homes_stated(sheet, "homes_of_couple", own),
        property_type=kind_of(sheet, let[0] if let else None),
        registered_rental_home=sheet.flag("registered_rental_home", "등록|registered", is_registered),
        other_comprehensive_income=other,
    )
    return sheet.taxed(reply)


def _let(sheet: Sheet, facts: Facts) -> list[Property]:
    """What is taxed together with the one meant: a home's rent goes with those of that owner's other homes."""

    def together(held: Property) -> tuple[object, ...]:
        return held in facts.homes, held.joint or held.owner

    meant = [it for it in stored.every(sheet, "properties") if it.monthly_rent_income]
    if "monthly_rent" in sheet.given:  # a new rent for the one thing that is let, or else anybody's case
        is_the_only = len(meant) == sum(bool(it.monthly_rent_income) for it in facts.real_estate) == 1
        on_file = stored.fact(sheet, meant[0], "monthly_rent_income") if is_the_only else None
        is_theirs = stored.is_named(sheet, "properties") or sheet.mentions(
            "(?<=[\\d만원])으?로 ?(?:올[리려]|내[리려]|인[상하])"
        )
        return stored.taken(sheet, meant) if is_theirs and sheet.is_as_on_file("monthly_rent", on_file) else []
    if len({together(it) for it in meant}) > 1:
        meant = [stored.one(sheet, "properties", lambda it: it in meant)]
    let = [it for it in facts.real_estate if it.monthly_rent_income and meant and together(it) == together(meant[0])]
    return stored.taken(sheet, let)


def _other_income(sheet: Sheet) -> Fact | None:
    """Pay and pensions less their deductions, and interest where it is taxed with them."""
    person = sheet.person
    if not (sheet.facts and person and (interest := sheet.facts.interest(person.role))):
        return None
    financial = interest.value if interest.value > sheet.law["tax.financial_threshold"] else 0
    pay, pension = 12.0 * (person.pay or 0), 12 * ((person.pension_drawn or 0) + person.other_pensions("occupational"))
    pay -= 0 if person.member.employment == "self_employed" else payroll.wage_deduction(sheet.law, pay)
    pension -= min(tiered(pension, sheet.law["tax.pension_deduction"]), sheet.law["tax.pension_deduction_cap"])
    return computed("other_income", round(pay + pension + financial), person.source, interest)


_HOLDING = (
    Slot("last_year_official_price", Measure.WON, before="(?:작년|지난해)[가-힣 ]{0,6}|last year[a-z' ]*"),
    Slot("official_price", Measure.WON, before=OFFICIAL),
    Slot("age_on_june_1", Measure.AGE, loose=True),
    Slot("years_held", Measure.YEARS, loose=True),
    Slot("market_value", Measure.WON, loose=True),  # a price that is not called official leads to asking for that
)
CALCULATIONS = (
    *(
        Calculation(
            name,
            needs,
            f"{PROPERTY} couple deduction",
            _HOLDING,
            _holding,
            unprompted=True,
            reads="joint",
            words="농지",
            rows="properties",
            fed="homes_owned_by_this_person",
            parties="spouse",
        )
        for name, needs in {
            "property-tax": ("property_tax",),
            "comprehensive-property-tax": ("comprehensive_tax",),
            "holding": ("holding_tax", "property_tax comprehensive_tax"),
        }.items()
    ),
    Calculation(
        "rental-income-tax",
        ("rent tax",),
        f"{PROPERTY} separate_tax rent_tax couple",
        (
            Slot("deposits", Measure.WON, before="보증금|전세|deposits?"),
            Slot("official_price", Measure.WON, before=OFFICIAL),
            Slot("other_comprehensive_income", Measure.YEARLY, before="다른 ?소득|other income"),
            Slot("monthly_rent", Measure.MONTHLY, loose=True),
        ),
        _rent,
        unprompted=True,
        reads="jeonse",
        rows="properties",
        fed="yearly_rent homes_of_couple",
        parties="spouse",
    ),
)
