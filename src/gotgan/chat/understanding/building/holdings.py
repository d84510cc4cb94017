"""Frames about what the household owns: sales, purchases, leases and gifts."""

from gotgan.base.messages import Catalog
from gotgan.chat.understanding.baseline import letters_named
from gotgan.chat.understanding.building import flows, loans
from gotgan.chat.understanding.building.flows import LARGE_HELP
from gotgan.chat.understanding.building.scenario import Scenario, size, won
from gotgan.chat.understanding.frames import Frame, Measure
from gotgan.chat.understanding.lexicon import lexicon
from gotgan.chat.understanding.model import Doubt, Reason
from gotgan.household.model import PENSION_KINDS, Property
from gotgan.retirement.changes import Stress

_text = Catalog(__file__)

_REAL = ("home", "real_estate")
_NOMINAL = 1_000_000
_RELATIONS = {"grandchild": "grandchild", "child": "child", "parent": "parent"}


def _property(frame: Frame, scenario: Scenario, among: tuple[str, ...] = (*_REAL, "vehicle", "other")) -> Property:
    baseline = scenario.baseline
    rows, owned = baseline.household.properties or (), baseline.properties(*among)
    named = (
        [rows[it] for it in baseline.rows_called("properties", frame.things) if rows[it] in owned]
        if frame.things
        else owned
    )
    if frame.has("parent") and frame.topic == "sell":
        named = []
    if frame.has("elsewhere") and not any(
        letters_named(it.name, frame.things) > 1 and it.kind != "home" for it in named
    ):
        named = []  # 시골 집 is not the home
    scenario.guessed += [frame] * (not frame.things)
    if len(named) > 1 and frame.has("lived_in") and baseline.home in named:
        named = [baseline.home]
    homes = [it for it in owned if it.kind == "home" or it.type == "housing"]
    if (
        named == [baseline.home]
        and len(homes) > 1
        and not letters_named(named[0].name, frame.things)
        and not frame.has("lived_in")
    ):
        if frame.has("one_of"):
            named = homes
        scenario.guessed += [frame] * (not scenario.frames("buy", "downsize", "lease"))
    called = (baseline.rows_called("properties", [it]) for it in frame.things)
    by_name = {
        it[0]
        for it, word in zip(called, frame.things, strict=True)
        if len(it) == 1 and letters_named(rows[it[0]].name, [word]) > 1
    }
    scenario.guessed += [frame] * (len(by_name) > 1)  # a second one is named too
    if len(named) != 1:
        raise Doubt(Reason.WHICH if named else Reason.NO_SUCH, "things", names=tuple(it.name for it in named or owned))
    return named[0]


def sells_the_home(scenario: Scenario) -> bool:
    home = scenario.baseline.home
    return home is not None and any(it.property == home.name for it in scenario.of_kind("sell", "gift"))


def sell(frame: Frame, scenario: Scenario) -> None:
    if frame.has("stocks", "account", "insurance") or not (
        frame.things or frame.money or scenario.baseline.properties(*_REAL)
    ):
        raise Doubt(Reason.UNSUPPORTED)
    try:
        sold = _property(frame, scenario)
    except Doubt as doubt:
        if (
            doubt.reason is not Reason.NO_SUCH
            or "amount" not in frame.slots
            or (frame.has("dwelling") and not frame.has("elsewhere", "parent"))
        ):
            raise
        scenario.guessed += [frame] * bool(scenario.baseline.properties("real_estate"))  # or it is, by another name
        scenario.add("sum", frame, amount=size(frame, "amount"), name=" ".join(frame.things) or None)  # not on file
        return
    if not any(_releases_a_sum(it) for it in scenario.frames("downsize")):
        is_far_off = (
            "amount" in frame.slots
            and not frame.slots["amount"].step
            and not 0.5 < frame.slots["amount"].number / (sold.market_value or 1) < 2
        )
        is_homeless = sold.kind == "home" and not scenario.frames("buy", "downsize", "lease") and not frame.has("move")
        scenario.guessed += [frame] * (
            is_far_off or (is_homeless and not frame.slots and frame.things[:1] != (sold.name,))
        )
        scenario.guessed += [frame] * frame.has("windfall")  # a gain, or the price
        scenario.add("sell", frame, property=sold.name, price=won(frame, sold.market_value, "amount", "rate"))


def _releases_a_sum(frame: Frame) -> bool:
    return "amount" in frame.slots and not frame.has("worth", "buy") and not frame.slots["amount"].firm


def downsize(frame: Frame, scenario: Scenario) -> None:
    if scenario.frames("buy", "lease") and "amount" not in frame.slots:
        return  # the other frame says where to
    if not scenario.baseline.home and not frame.has("downsize"):
        buy(frame, scenario)
    elif not scenario.baseline.home:
        raise Doubt(Reason.NO_SUCH, "things")
    elif "amount" not in frame.slots:
        raise Doubt(Reason.MISSING, "amount", field="downsize_amount")
    elif not _releases_a_sum(frame) or (frame.has("smaller") and not frame.has("receive", "windfall", "downsize")):
        buy(frame.cued(*["move"] * frame.has("downsize", "down")), scenario)
    else:
        scenario.set("downsize_amount", size(frame, "amount"))
        if "start" in frame.slots:
            scenario.set("downsize_age", scenario.start_age(frame))


def buy(frame: Frame, scenario: Scenario) -> None:
    baseline, price = scenario.baseline, size(frame, "amount")
    if price is None and scenario.frames("lease") and not frame.has("buy"):
        return
    if price is None:
        raise Doubt(Reason.MISSING, "amount", field="buy.price")
    is_let = frame.has("estate", "invest") and not frame.has("move", "live") and bool(baseline.home)
    is_let |= any(it.has("let", "receive") and not it.things for it in scenario.frames("lease"))
    if baseline.home and not is_let and not sells_the_home(scenario):
        moves = frame.has("move", "live") or bool(scenario.frames("downsize"))
        if moves and not any(it.has("let") for it in scenario.frames("lease")):
            scenario.add("sell", frame, property=baseline.home.name)
        is_let = not moves
        scenario.guessed += [frame] * (not moves or not frame.has("downsize", "move"))
    mortgage = next((it for it in scenario.frames("borrow") if loans.finances(it, frame, scenario)), None)
    if not mortgage and not frame.has("cash") and price > _means(scenario, frame):
        raise Doubt(Reason.FUNDING)
    kind = next(
        (
            it
            for it in ("land", "commercial")
            if any(lexicon().find("kinds", f"properties {it}", word) for word in frame.things)
        ),
        None,
    )
    scenario.guessed += [frame] * (kind is not None and frame.has("dwelling"))  # 밭 딸린 집
    loan = loans.terms(mortgage) if mortgage else None
    scenario.add(
        "buy",
        frame,
        property=_new_name(frame, scenario),
        price=price,
        use="let" if is_let else None,
        type=kind,
        loan=loan,
    )


def _new_name(frame: Frame, scenario: Scenario) -> str:
    taken = {it.name for it in scenario.baseline.household.properties or ()} | {
        it.property for it in scenario.of_kind("buy")
    }
    noun = next((it for it in frame.things if lexicon().find("signs", "building", it)), None)
    is_english = noun is not None and noun.isascii()
    name = _text("new", thing=noun or _text("home"))
    label = name.en if is_english else name.ko
    while label in taken:
        label += "′"
    return label


def _means(scenario: Scenario, purchase: Frame) -> int:
    """Roughly what could go into a purchase without a loan."""
    baseline, household = scenario.baseline, scenario.baseline.household
    sold = {it.property: it.price for it in scenario.of_kind("sell")}
    freed = [it for it in household.properties or () if it.name in sold or it.kind == "lease_deposit"]
    owed = sum(it.balance or 0 for it in household.loans or () if it.secured_on in {row.name for row in freed})
    saved = sum(it.balance or 0 for it in household.accounts or () if it.kind not in PENSION_KINDS)
    years = min(scenario.start_age(purchase), scenario.get("retirement_age") or 0) - baseline.age()
    coming = sum(it.money.number for it in scenario.frames("inherit", "inflow") if it.money)
    coming += max(years, 0) * 12 * (scenario.get("monthly_saving") or 0) + (scenario.get("severance") or 0) * (
        "start" in purchase.slots
    )
    return round(saved + coming + sum(sold.get(it.name) or it.market_value or 0 for it in freed) - owed)


def lease(frame: Frame, scenario: Scenario) -> None:
    baseline = scenario.baseline
    bought = next((it for it in scenario.of_kind("buy") if it.use == "let"), None)
    has_tenants = [it for it in baseline.properties("real_estate") if it.monthly_rent_income or it.tenant_deposit]
    is_ours = (
        any(baseline.household.properties[it].kind in _REAL for it in baseline.rows_called("properties", frame.things))
        if baseline.household.properties
        else False
    )
    moves_in = frame.has("landlord", "move", "live") or (frame.has("pay_out", "goes_out") and not frame.has("vacancy"))
    lets = frame.has("let", "lend", "tenant", "vacancy", "receive", "comes_out", "income") and not frame.has("landlord")
    if (
        lets
        or bought
        or (not moves_in and not sells_the_home(scenario) and (is_ours or has_tenants) and not baseline.rents_its_home)
    ):
        _let(frame, scenario, bought.property if bought else None, has_tenants)
    elif not (frame.has("negated") and scenario.of_kind("buy")):  # buying a home ends the lease by itself
        _rent(frame, scenario)


def _lease_terms(frame: Frame, rent: int | None, deposit: int | None) -> dict[str, int | None]:
    of_deposit = frame.has("deposit", "jeonse") and not frame.has("rent")
    terms = {
        "monthly_rent": won(frame, rent or 0, "monthly", *["rate"] * (not of_deposit)),
        "deposit": won(frame, deposit or 0, "deposit", *["rate"] * of_deposit),
    }
    no_rent = frame.has("vacancy") or (frame.has("negated") and frame.has("rent"))
    if no_rent or (terms["monthly_rent"] is None and terms["deposit"] and frame.has("jeonse") and rent):
        terms["monthly_rent"] = 0
    if terms["monthly_rent"] is not None and terms["deposit"] == deposit:
        terms["deposit"] = None
    if terms == {"monthly_rent": None, "deposit": None}:
        raise Doubt(
            Reason.MISSING,
            "deposit" if of_deposit else "monthly",
            field="rent.deposit" if of_deposit else "rent.monthly_rent",
        )
    return terms


def _let(frame: Frame, scenario: Scenario, bought: str | None, has_tenants: list[Property]) -> None:
    if bought:
        scenario.add("let", frame, property=bought, **_lease_terms(frame, 0, 0), **scenario.end(frame))
        return
    if (
        not frame.has("dwelling", "owned", "deposit", "jeonse")
        and not scenario.baseline.properties("real_estate")
        and "monthly" in frame.slots
    ):
        flows.income(frame.cued("rent"), scenario)  # from something that is not on file
        scenario.guessed += [frame] * (bool(frame.things) or frame.has("let"))
        return
    candidates = has_tenants or scenario.baseline.properties("real_estate")
    row = (
        candidates[0]
        if len(candidates) == 1 and not frame.things
        else _property(frame.cued("lived_in"), scenario, _REAL)
    )
    terms = _lease_terms(frame, row.monthly_rent_income, row.tenant_deposit)
    scenario.add("let", frame, property=row.name, **terms, **scenario.end(frame))


def _rent(frame: Frame, scenario: Scenario) -> None:
    baseline = scenario.baseline
    deposit = sum(it.market_value or 0 for it in baseline.properties("lease_deposit"))
    terms = _lease_terms(frame, baseline.household.monthly_rent, deposit)
    is_let = any(it.has("let") for it in scenario.frames("lease"))
    if baseline.home and not baseline.rents_its_home and not sells_the_home(scenario) and not is_let:
        scenario.guessed += [frame] * (not scenario.frames("downsize"))
        scenario.add("sell", frame, property=baseline.home.name)
    scenario.add("rent", frame, **terms, **scenario.end(frame))


def gift(frame: Frame, scenario: Scenario) -> None:
    is_for_a_cost = frame.has("expense", "allowance", "living", "care") and not frame.has("gift")
    if "monthly" in frame.slots or is_for_a_cost or (frame.has("parent") and frame.has("apiece")):
        if "monthly" in frame.slots and frame.has("gift"):
            raise Doubt(Reason.HOW_OFTEN, "amount")
        flows.outflow(frame, scenario)
        return
    if frame.has("spouse") and not frame.has("child", "grandchild", "parent", "kin"):
        raise Doubt(Reason.UNSUPPORTED)  # it stays in the household
    relation = next(
        (it for cue, it in _RELATIONS.items() if frame.has(cue)), "other" if frame.has("kin", "other") else "child"
    )
    amount, given = size(frame, "amount"), None
    is_of_a_thing = frame.has("dwelling", "estate", "owned") and not frame.has("buy", "deposit", "jeonse")
    if amount is None and is_of_a_thing and not frame.has("helps"):
        scenario.guessed += [frame] * (not frame.has("gift", "owned", "estate"))  # 아들 집 해 주면 buys him one
        given = _property(frame, scenario).name
    elif amount is None:
        raise Doubt(Reason.MISSING, "amount", field="gift.amount")
    scenario.guessed += [frame] * (is_of_a_thing and not given)  # the thing itself may be given too
    is_help = frame.has("helps", "deposit", "jeonse", "expense") and not frame.has("gift")
    scenario.guessed += [frame] * (is_help and (amount or 0) > LARGE_HELP)  # a taxed gift, or a cost
    people = _recipients(frame, scenario)
    if given and len(people) > 1:
        people = people[:1]
        scenario.guessed.append(frame)
    each = amount and (amount if frame.has("apiece", "both") else round(amount / len(people)))
    for person in people:
        scenario.add(
            "gift",
            frame,
            amount=each,
            property=given,
            to=person,
            relation=relation,
            marriage_or_birth=frame.has("wedding") or None,
        )


def _recipients(frame: Frame, scenario: Scenario) -> list[str | None]:
    baseline, people = scenario.baseline, list[str | None]()
    children = [it.name for it in baseline.household.children or () if it.name]
    for label in () if frame.has("expense") else frame.labels:
        is_each = frame.has("both") and frame.has("child") and len(frame.labels) == 1 and label.isascii()  # each kid
        if (lexicon().find("signs", "children", label) or is_each) and "count" not in frame.slots:
            kind = next((it for it in ("아들", "딸") if it in label), "")
            people += [it for it in children if kind in it] or children or [label]
            scenario.guessed += [frame] * (not children and frame.has("apiece"))
        else:
            named = baseline.rows_called("children", [label])
            people.append((len(named) == 1 and (baseline.household.children or ())[named[0]].name) or label)
    if (count := frame.slots.get("count")) and len(people) == 1 and count.number <= 10:
        is_all = len(children) == count.number and frame.has("child")
        return list(children) if is_all else [f"{people[0]} {number + 1}" for number in range(round(count.number))]
    return list(dict.fromkeys(people)) or [None]


def value(frame: Frame, scenario: Scenario) -> None:
    share = frame.slots.get("rate")
    falls = frame.has("down") or (share is not None and share.measure is Measure.TIMES and share.number < 1)
    if frame.has("stocks") and falls and not frame.has("dwelling", "price"):
        scenario.set("stress", Stress.CRASH)  # the nearest thing, at a size of its own
        scenario.guessed.append(frame)
        return
    if not frame.has("price", "dwelling", "estate", "owned") or not frame.has("up", "down", "price"):
        raise Doubt(Reason.UNSUPPORTED)
    if not frame.money and "rate" not in frame.slots:
        raise Doubt(Reason.MISSING, "rate")
    row = (
        _property(frame, scenario, _REAL)
        if frame.money
        or (frame.things and not any(lexicon().find("kinds", "properties real_estate", it) for it in frame.things))
        else None
    )
    worth = (row and row.market_value) or _NOMINAL
    left = (won(frame, worth, "amount", "rate") or 0) / worth
    scenario.add("revalue", frame, share=round(left, 4), property=row and row.name)


BUILDERS = {
    "sell": sell,
    "gift": gift,
    "downsize": downsize,
    "buy": buy,
    "borrow": loans.borrow,
    "loan": loans.loan,
    "repay": loans.repay,
    "lease": lease,
    "value": value,
}
