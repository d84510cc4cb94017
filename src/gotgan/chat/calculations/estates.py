"""Inheritance tax."""

import re

from gotgan.base.figures import Sentence, Unit
from gotgan.chat.calculations import stored
from gotgan.chat.calculations.gifts import EARLIER, ON_TIME, note_assessed
from gotgan.chat.calculations.pensions import SPOUSE_DIES
from gotgan.chat.calculations.sheet import Calculation, Missing, Sheet
from gotgan.chat.calculations.slots import Measure, Slot
from gotgan.chat.rules.facts import Fact, Facts, Person, computed
from gotgan.household.model import Property, Role, age_on
from gotgan.household.timeline.holdings import kind_of

_TO_A_GRANDCHILD = r"손[자녀주][가-힣]{0,2}?(?:에게|한테|가 ?(?:받|상속))|to (?:my|his|her) grand"
_THE_LEAST = r"배우자[가-힣 ]{0,8}(?:최소|최저)|(?:takes? (?:only )?)?the minimum"


def _estate_of(facts: Facts, person: Person) -> dict[str, Fact | None]:
    """What is in that person's name, where every value is known."""
    household = facts.household
    if household.accounts is None or household.properties is None or household.loans is None:
        return {}
    money = [it.balance for it in household.accounts if it.owner is person.role]
    money += [it.surrender_value or 0 for it in household.insurance or () if it.owner is person.role]
    shares = [(it, share) for it in household.properties if (share := facts.share(it, person.role))]
    loans = [it.balance for it in household.loans if it.owner is person.role]
    if None in (*money, *loans, *(it.market_value for it, _ in shares)):
        return {}
    financial, owed = sum(it or 0 for it in money), sum(it or 0 for it in loans)
    rows = [facts.rows(it) for it in ("accounts", "properties", "loans")]
    return {
        "estate": computed("estate", financial + sum((it.market_value or 0) * share for it, share in shares), *rows),
        "of_which_net_financial_assets": computed("financial", max(financial - owed, 0), *rows),
        "debts": computed("debts", owed + sum((it.tenant_deposit or 0) * share for it, share in shares), *rows),
    }


def _disabled(facts: Facts, dead: Person) -> dict[str, Fact | None]:
    """The heirs with a disability, whose deduction goes by sex and age."""
    heirs = [(it.member.sex, it.age) for it in facts.people if it is not dead and it.member.disabled]
    children = (it for it in facts.household.children or () if it.disabled)
    heirs += [(it.sex, age_on(it.birth_date, facts.law.day)) for it in children if it.birth_date]
    return {
        field: Fact(ages, facts.rows("household"))
        for field, sex in {"ages_of_disabled_men": "male", "ages_of_disabled_women": "female"}.items()
        if (ages := [age for its, age in heirs if (its or "male") == sex])
    }


def _carried_on(facts: Facts, dead: Person) -> dict[str, Fact | None]:
    """The fields that the heirs will farm, and a business that they will run, less what is owed on them."""

    def worth(rows: list[Property]) -> Fact | None:
        names, loans = {it.name for it in rows}, facts.household.loans or ()
        owed = sum(it.balance or 0 for it in loans if it.secured_on in names and it.owner is dead.role)
        net = (
            sum(((it.market_value or 0) - (it.tenant_deposit or 0)) * facts.share(it, dead.role) for it in rows) - owed
        )
        return Fact(net, facts.rows("properties", rows)) if net > 0 else None

    held, is_farmed = facts.household.properties or (), facts.household.plan.heir_farms
    fields = [it for it in held if is_farmed and kind_of(it) == "farmland" and not it.idle]
    firms = [it for it in held if it.business_years]
    business = worth(firms)
    return {
        "qualifying_farm_value": worth(fields),
        "qualifying_business_value": business,
        "years_in_business": business and business._replace(value=max(it.business_years or 0 for it in firms)),
    }


def _shared_home(sheet: Sheet, facts: Facts | None) -> float | None:
    if (is_shared := sheet.mentions("동거|같이 살|모시")) is not None:
        return sheet.get("qualifying_shared_home_value") if is_shared else 0
    plan = facts.household.plan if facts and len(facts.people) == 1 else None  # a spouse takes it at the first death
    if not (facts and plan) or plan.heir_shares_home is None:
        return None
    home = stored.fact(sheet, facts.residence, "market_value") if plan.heir_shares_home else None
    return float(sheet.optional("qualifying_shared_home_value", home) or 0)


def _inheritance(sheet: Sheet) -> Sentence:
    """A stated estate may be anyone's, so the household's own family is used only for its own estate."""
    facts = sheet.facts if sheet.given.keys().isdisjoint(("estate", "real_estate", "savings")) else None
    dead = facts.person(Role.SPOUSE if re.search(SPOUSE_DIES, sheet.text) else Role.SELF) if facts else None
    known: dict[str, Fact | None] = {}
    married, minors = None, None
    if facts and dead:
        known, married = _estate_of(facts, dead), Fact(len(facts.people) > 1, facts.rows("members"))
        known |= _disabled(facts, dead) | _carried_on(facts, dead)
        if facts.household.children is not None and "adult_children" not in sheet.given:
            ages = [age_on(it.birth_date, sheet.law.day) if it.birth_date else 99 for it in facts.household.children]
            minors = [it for it in ages if it < sheet.law["transfers.adult_age"]]
            known["adult_children"] = Fact(len(ages) - len(minors), facts.rows("household"))
            if minors:
                sheet.note("minor_children", Fact(len(minors), facts.rows("household")), Unit.NUMBER)
    if "estate" not in sheet.given and any(parts := [sheet.optional(it) or 0 for it in ("real_estate", "savings")]):
        known = {"estate": computed("estate", sum(parts), sheet.stated)}
        known["of_which_net_financial_assets"] = computed("financial", parts[1], sheet.stated)
    elif "savings" in sheet.given:
        known["of_which_net_financial_assets"] = computed("financial", sheet.get("savings"), sheet.stated)
    if sheet.mentions("배우자|아내|남편|집사람|spouse") is False:
        married = Fact(False, sheet.stated)
    estate = sheet.get("estate", known.get("estate"))
    if "gifts_to_children_in_10_years" not in sheet.given and sheet.mentions("사전 ?증여|미리 (?:준|줬|받|증여)"):
        raise Missing("gifts_to_children_in_10_years")
    survives = sheet.flag(
        "spouse_survives",
        ""
        if married
        else r"배우자|아내|남편|집사람|spouse|wife|husband"
        r"|(?:어머니|엄마|아버지)[가는이]? ?(?:살아|계시|생존|랑|와|하고)",
        married,
    )
    if survives is None and sheet.mentions(r"혼자|홀로|홀어머|홀아버|자[식녀](?:들)?만|widow"):
        survives = sheet.flag("spouse_survives", "", Fact(False, sheet.stated))
    if sheet.mentions("외동|only child") and "adult_children" not in sheet.given:
        known["adult_children"] = Fact(1, sheet.stated)
    childless = sheet.mentions("자녀|자식|children") is False
    if childless:
        known["adult_children"] = Fact(0, sheet.stated)
    if (survives and "adult_children" not in known) or "adult_children" in sheet.given or known.get("adult_children"):
        children = sheet.get("adult_children", known.get("adult_children"))
    else:
        children = None
    if sheet.optional("lump_deduction") not in (None, sheet.law["transfers.lump_deduction"]):
        sheet.used.discard("lump_deduction")  # not the law's amount, so it is asked about
    if (deducted := sheet.optional("spouse_deduction")) and "spouse_receives" not in sheet.given:
        known["spouse_receives"] = Fact(deducted, sheet.stated)
    if survives and "spouse_receives" not in known and sheet.mentions(_THE_LEAST):
        known["spouse_receives"] = Fact(0, sheet.stated)
    if sheet.mentions("미성년|minor") and not (minors or "ages_of_minor_children" in sheet.given):
        raise Missing("ages_of_minor_children")
    if sheet.mentions(_TO_A_GRANDCHILD) and "willed_to_adult_grandchildren" not in sheet.given:
        raise Missing("willed_to_adult_grandchildren")
    fields = {
        "estate": estate,
        "adult_children": children,
        "ages_of_minor_children": sheet.optional("ages_of_minor_children") or minors or None,
        "qualifying_shared_home_value": _shared_home(sheet, facts),
        "filed_on_time": sheet.flag("filed_on_time", ON_TIME),
    }
    if sheet.calculation.name == "inheritance-tax":
        reply = sheet.run(known, spouse_survives=survives, **fields)
        note_assessed(sheet, reply)
        due = sheet.amounts["tax_due_won"]
        sheet.amounts["after_tax"] = estate - sheet.amounts.get("debts", 0) - due
        if survives is False and children and not minors:  # with a spouse, it turns on how the estate is divided
            sheet.amounts["each"] = due / children
        return reply.statement
    other = next((it for it in facts.people if it is not dead), None) if facts else None
    own = _estate_of(facts, other).get("estate") if facts and other else None
    return sheet.run({**known, "survivors_own_assets": own}, **fields).statement


_ESTATE = (
    Slot("funeral_cost_receipted", Measure.WON, before="장례|funeral"),
    Slot("debts", Measure.WON, before="빚|대출|채무|부채|보증금|debts?", telling=True),
    Slot("of_which_net_financial_assets", Measure.WON, before="of which"),
    Slot("spouse_receives", Measure.WON, before="(?:배우자|아내|남편|어머니|엄마)[가이]", after="받|상속", framed=True),
    Slot("gifts_to_children_in_10_years", Measure.WON, before=f"사전 ?증여|미리|{EARLIER}"),
    Slot("spouse_deduction", Measure.WON, before="배우자 ?(?:상속)? ?공제[는를]? ?(?:최소)? ?$"),
    Slot("lump_deduction", Measure.WON, before="일괄 ?공제[는를]? ?$"),
    Slot("qualifying_shared_home_value", Measure.WON),
    Slot("real_estate", Measure.WON, before="(?:집|아파트|부동산|땅)[이은]? ?$"),
    Slot("savings", Measure.WON, before="(?:예금|적금|금융 ?[재자]산|주식|보험금)[이은]? ?$"),
    Slot("estate", Measure.WON, loose=True),
    Slot(
        "adult_children",
        Measure.COUNT,
        before="자녀|자식|애들?|아이|아들|딸|형제|남매",
        after="^ ?(?:adult |grown )?(?:child|kids|sons|daughters)",
    ),
)
_OF_AN_ESTATE = """inheritance inheritance_tax death tax property deposit funeral deduction house_price one_home
legal_share tax_credit shares fund lump_sum residence will home alone couple survivor"""
_READS = "insurance loan debt cohabit beforehand gift jeonse minor together"
CALCULATIONS = (
    Calculation(
        "couple-inheritance-tax",
        ("inheritance_tax",),
        _OF_AN_ESTATE,
        (*_ESTATE, Slot("survivors_own_assets", Measure.WON), Slot("years_between_deaths", Measure.YEARS, loose=True)),
        _inheritance,
        unprompted=True,
        cue=r"(?:둘 ?다|두 ?분 ?다|부부가? (?:다|모두)|모두) (?:죽|사망|돌아|가)|두 ?(?:번|차례)|both (?:of us )?d",
        reads=_READS,
        words="둘 ?다|두 ?분|both",
        parties="child spouse",
    ),
    Calculation(
        "inheritance-tax",
        ("inheritance_tax", "inheritance tax"),
        _OF_AN_ESTATE,
        _ESTATE,
        _inheritance,
        unprompted=True,
        reads=_READS,
        parties="child spouse",
    ),
)
