"""Gift tax and inheritance tax."""

import re

from gotgan.base.figures import Sentence, Unit
from gotgan.chat.calculations.sheet import Calculation, Cannot, Missing, Sheet, say
from gotgan.chat.calculations.slots import Measure, Slot
from gotgan.chat.rules.facts import Fact, Facts, Person, computed
from gotgan.household.model import Role, age_on
from gotgan.language import Kind
from gotgan.law.calculators import Reply

# By the other party, the giver's relation when they receive and when they give.
_PARTIES = {
    r"손[자녀주]|grand(?:child|son|daughter)": ("grandparent", "child"),
    r"할아버|할머니|조부모|grand(?:parent|father|mother)": ("child", "grandparent"),
    r"며느리|사위|조카|형제|동생|형님?|누나|언니|오빠|삼촌|이모|고모|장인|장모|시[아어]"
    r"|brother|sister|nephew|niece|in.law": ("relative",) * 2,
    r"자녀|자식|아들|딸|장[남녀]|차[남녀]|막내|아이|아기|애|baby|child|son|daughter|kid": ("parent", "child"),
    r"배우자|아내|남편|와이프|집사람|부인|신랑|wife|husband|spouse": ("spouse",) * 2,
    r"부모|아버[지님]|어머[니님]|엄마|아빠|parent|father|mother": ("child", "parent"),
    r"친구|지인|애인|동거인|사실혼|friend": ("other",) * 2,
}
_RECEIVES = (
    r"(?:{0})[가-힣]{{0,2}}?(?:에게|한테|께|앞으로)(?!서|[^.?]*받)|(?:give|to|gift) (?:my|our|a) (?:\w+ )?(?:{0})"
)
_GIVES = r"(?:{0})[가-힣]{{0,2}}?(?:[이가] |께서|부터|(?:에게|한테|께)[^.?]*받)|from my (?:{0})|(?:{0})s? gives?"
_WEDDING = r"(?:결혼|혼인|출산)(?: ?증여)?(?: ?공제)?|장가|시집 ?[가갈보]|(?<!un)marr|wedding"
_MARRIED = r"결혼한|결혼 ?했|married (?:son|daughter|child)"  # which does not say how long ago
_OF_A_WEDDING = "within_2_years_of_marriage_or_birth"
_A_PAIR = r"(?:아들(?:과|이랑|하고|,)? ?딸|딸(?:과|이랑|하고|,)? ?아들)(?:한테|에게)"
_FROM_EACH = r"(?:각각|각자)[^.?]*(?:받[으았는]|주[시신셨])"
_FILES = r"신고(?! ?세액| ?공제)"
_MINOR = "미성년|초등|중학|고등학|유치원|아기|갓난|신생아|minor|baby|toddler"
_MAY_BE_THE_GIVER = 35  # an age from here says nothing of whether the recipient is a minor
_ON_TIME = r"제때|기한 ?[내안]|on time"
_EARLIER = r"전에|예전|이미|작년|앞서|earlier|already|ago"


def _giver(sheet: Sheet) -> str:
    to_me = re.search(r"(?<![가-힣])(?:[저나](?:에게|한테)|[제내]게)|gives? me", sheet.text)
    for pattern, side in ((_RECEIVES, 0), (_GIVES, 1)):
        for words, relations in _PARTIES.items():
            if re.search(pattern.format(words), sheet.text):
                # 딸이 결혼하는데 주면: a child who is only the subject of a clause is the one who receives.
                is_a_child = relations[0] in ("parent", "grandparent") and "parent" not in sheet.notions
                return relations[0 if is_a_child and not to_me else side]
    named = {
        relations[0]
        for words, relations in _PARTIES.items()
        if re.search(rf"(?:(?<![가-힣a-z])|큰|작은|막내)(?:{words})", sheet.text)
    }
    if len(named) != 1:
        raise Missing("giver")
    return named.pop()


def _note_assessed(sheet: Sheet, reply: Reply) -> None:
    due = float(reply.figures[0].value)
    if (
        due
        and sheet.mentions("산출 ?세액|신고 ?(?:세액)? ?공제|before the") is not None
        and sheet.mentions(_FILES) is not False
    ):
        assessed = round(due / (1 - sheet.law["transfers.filing_credit"]), -1)
        sheet.remarks.append(sheet.result("assessed", assessed=assessed))


def _gift(sheet: Sheet) -> Sentence:
    held = sheet.owned() if "gift" not in sheet.given and sheet.notions & {"home", "officetel"} else None
    gift = sheet.get("gift", sheet.of_property(held, "market_value")) * (sheet.optional("share") or 1)
    several = sheet.mentions(r"(?:자녀|자식|애|아이|손주)들|아들(?:과|이랑|하고|,)? ?딸|children|kids")
    if not several and "recipients" not in sheet.given and re.search(_FROM_EACH, sheet.text):
        raise Cannot(say("cannot.several_givers"))
    several = several or sheet.mentions(r"각각|각자|남매|\beach\b(?! year)")
    pair = Fact(2, sheet.stated) if re.search(_A_PAIR, sheet.text) else None
    if (recipients := sheet.get("recipients", pair) if several else sheet.optional("recipients") or 1) < 1:
        raise Missing("recipients")
    if recipients > 1 and not sheet.mentions("각각|각자|씩|each"):
        gift = sheet.note("each_gift", sheet.assumption("each_gift", round(gift / recipients)))
    earlier = sheet.optional("earlier_gifts_from_same_giver_in_10_years")
    if earlier and (sheet.optional("years_since_gift") or 0) > sheet.law["transfers.gift_years"]:
        earlier = 0
    giver = sheet.chosen("giver", _giver(sheet))
    minors = _minors(sheet, giver, int(recipients))
    from_above = giver in ("parent", "grandparent")  # only their gifts have the allowance
    if (since := sheet.optional("years_since_wedding")) is not None:
        sheet.answered[_OF_A_WEDDING] = from_above and since <= sheet.law["gifts_terms.marriage_window"]
    if from_above and sheet.mentions(_MARRIED) and _OF_A_WEDDING not in sheet.answered:
        raise Missing(_OF_A_WEDDING)
    wedding = sheet.flag(_OF_A_WEDDING, _WEDDING if from_above else "")
    on_time = False if sheet.mentions(_FILES) is False else sheet.flag("filed_on_time", _ON_TIME)
    replies = {
        minor: sheet.run(
            gift=gift,
            giver=giver,
            earlier_gifts_from_same_giver_in_10_years=earlier,
            recipient_is_minor=minor,
            within_2_years_of_marriage_or_birth=wedding,
            filed_on_time=on_time,
        )
        for minor in dict.fromkeys(minors)
    }
    if "home" in sheet.notions:
        sheet.remarks.append(say("gift_of_a_home"))
    due = {minor: float(it.figures[0].value) for minor, it in replies.items()}
    total = sum(map(due.__getitem__, minors))
    if len(replies) > 1:
        return sheet.result("gifts_by_age", total=total, adult=due[False], minor=due[True])
    reply = replies[minors[0]]
    _note_assessed(sheet, reply)
    return (
        Sentence.join(" ", [reply.statement, sheet.result("gifts", total=total)]) if recipients > 1 else reply.statement
    )


def _minors(sheet: Sheet, giver: str, recipients: int) -> list[bool | None]:
    """Whether each recipient is a minor: as stated, or else by the children on file."""
    age, adult = sheet.optional("recipient_age"), sheet.law["transfers.adult_age"]
    minor = sheet.flag("recipient_is_minor", _MINOR)
    if minor is None and age is not None and age < _MAY_BE_THE_GIVER:
        minor = age < adult
    is_grown = any(map(sheet.mentions, ("성인|(?<!미)성년|adult|대학|전세", _MARRIED, _WEDDING)))
    if minor is not None or is_grown or giver != "parent" or not sheet.facts:
        return [minor] * recipients
    children = sheet.facts.household.children or ()
    named = [it for it in children if it.name and it.name.lower() in sheet.text]
    meant = named if len(named) == recipients else children
    found: list[bool | None] = [age_on(it.birth_date, sheet.law.day) < adult for it in meant if it.birth_date]
    if not any(found):
        return [None] * recipients
    if all(found):
        return [sheet.flag("recipient_is_minor", "", Fact(True, sheet.facts.rows("household")))] * recipients
    if len(found) != recipients:
        raise Missing("recipient_is_minor")
    sheet.note("minor_children", Fact(found.count(True), sheet.facts.rows("household")), Unit.NUMBER)
    return found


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


def _inheritance(sheet: Sheet) -> Sentence:
    """A stated estate may be anyone's, so the household's own family is used only for its own estate."""
    facts = sheet.facts if sheet.given.keys().isdisjoint(("estate", "real_estate", "savings")) else None
    spouse_dies = re.search(
        r"(?:남편|아내|집사람|배우자|와이프)[이가] (?:먼저 |지금 |만약 |갑자기 )*(?:죽|사망|가|세상)"
        r"|(?:wife|husband) die",
        sheet.text,
    )
    dead = facts.person(Role.SPOUSE if spouse_dies else Role.SELF) if facts else None
    known: dict[str, Fact | None] = {}
    married, minors = None, None
    if facts and dead:
        known, married = _estate_of(facts, dead), Fact(len(facts.people) > 1, facts.rows("members"))
        if facts.household.children is not None and "adult_children" not in sheet.given:
            ages = [age_on(it.birth_date, sheet.law.day) if it.birth_date else 99 for it in facts.household.children]
            minors = [it for it in ages if it < sheet.law["transfers.adult_age"]]
            known["adult_children"] = Fact(len(ages) - len(minors), facts.rows("household"))
            if minors:
                sheet.note("minor_children", Fact(len(minors), facts.rows("household")), Unit.NUMBER)
    if "estate" not in sheet.given and (parts := [sheet.optional(it) or 0 for it in ("real_estate", "savings")]) != [
        0,
        0,
    ]:
        known = {"estate": computed("estate", sum(parts), sheet.stated)}
        known["of_which_net_financial_assets"] = computed("financial", parts[1], sheet.stated)
    elif "savings" in sheet.given:
        known["of_which_net_financial_assets"] = computed("financial", sheet.get("savings"), sheet.stated)
    if sheet.mentions("배우자|아내|남편|집사람|spouse") is False:
        married = Fact(False, sheet.stated)
    estate = sheet.get("estate", known.get("estate"))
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
    fields = {
        "estate": estate,
        "adult_children": children,
        "ages_of_minor_children": minors or None,
        "qualifying_shared_home_value": sheet.get("qualifying_shared_home_value")
        if sheet.mentions("동거|같이 살|모시")
        else None,
        "filed_on_time": sheet.flag("filed_on_time", _ON_TIME),
    }
    if sheet.calculation.name == "inheritance-tax":
        reply = sheet.run(known, spouse_survives=survives, **fields)
        _note_assessed(sheet, reply)
        return reply.statement
    other = next((it for it in facts.people if it is not dead), None) if facts else None
    own = _estate_of(facts, other).get("estate") if facts and other else None
    return sheet.run({**known, "survivors_own_assets": own}, **fields).statement


_ESTATE = (
    Slot("funeral_cost_receipted", Measure.WON, before="장례|funeral"),
    Slot("debts", Measure.WON, before="빚|대출|채무|부채|debts?"),
    Slot("of_which_net_financial_assets", Measure.WON, before="of which"),
    Slot("spouse_receives", Measure.WON, before="(?:배우자|아내|남편|어머니|엄마)[가이]", after="받|상속", framed=True),
    Slot("gifts_to_children_in_10_years", Measure.WON, before=f"사전 ?증여|미리|{_EARLIER}"),
    Slot("spouse_deduction", Measure.WON, before="배우자 ?(?:상속)? ?공제[는를]? ?(?:최소)? ?$"),
    Slot("lump_deduction", Measure.WON, before="일괄 ?공제[는를]? ?$"),
    Slot("qualifying_shared_home_value", Measure.WON),
    Slot("real_estate", Measure.WON, before="(?:집|아파트|부동산|땅)[이은]? ?$"),
    Slot("savings", Measure.WON, before="(?:예금|적금|금융 ?[재자]산|주식)[이은]? ?$"),
    Slot("estate", Measure.WON, loose=True),
    Slot(
        "adult_children",
        Measure.COUNT,
        before="자녀|자식|애들|아이|아들|딸|형제|남매",
        after="^ ?(?:adult |grown )?(?:child|kids|sons|daughters)",
    ),
)
_OF_AN_ESTATE = """inheritance_tax death tax property loan debt deposit funeral cohabit beforehand gift deduction
house_price one_home together legal_share tax_credit shares fund lump_sum residence will"""
CALCULATIONS = (
    Calculation(
        "gift-tax",
        (
            "gift_tax",
            "gift tax",
            "give child tax",
            "give spouse tax",
            "give grandchild tax",
            "subsidy child tax",
            "give in_law tax",
            "give sibling tax",
        ),
        """gift tax marriage birth grandchild minor in_law deduction house_price property deposit transfer together
        partial legal_share student tax_credit surcharge jeonse buy lump_sum residence first_home shares fund
        save_up wage work beforehand title car subsidy business""",
        (
            Slot(
                "earlier_gifts_from_same_giver_in_10_years",
                Measure.WON,
                before=_EARLIER,
                after="^[을를 ]*(?:줬|준 적|받았|했)",
            ),
            Slot("gift", Measure.WON, loose=True),
            Slot("years_since_wedding", Measure.YEARS, before="(?:결혼|혼인 ?신고|출산)[한 지은]*$"),
            Slot("years_since_gift", Measure.YEARS, after="^ ?(?:전|ago)"),
            Slot("recipients", Measure.COUNT, "아들|딸|자녀|자식|애들|아이|손[주자]", "^ ?(?:에게|한테|children|kids)"),
            Slot("share", Measure.SHARE, loose=True),
            Slot(
                "recipient_age",
                Measure.AGE,
                after="아들|딸|자녀|손|아이|son|daughter",
                before="아들|딸|자녀|손[자녀주]|(?<![가-힣])(?:저는?|제가|나는?) |i'm|i am",
                loose=True,
            ),
        ),
        _gift,
        unprompted=True,
        aside=(),
    ),
    Calculation(
        "couple-inheritance-tax",
        ("inheritance_tax",),
        _OF_AN_ESTATE,
        (*_ESTATE, Slot("survivors_own_assets", Measure.WON), Slot("years_between_deaths", Measure.YEARS, loose=True)),
        _inheritance,
        unprompted=True,
        cue=r"(?:둘 ?다|두 ?분 ?다|부부가? (?:다|모두)|모두) (?:죽|사망|돌아|가)|두 ?(?:번|차례)|both (?:of us )?d",
    ),
    Calculation(
        "inheritance-tax",
        ("inheritance_tax", "inheritance tax"),
        _OF_AN_ESTATE,
        _ESTATE,
        _inheritance,
        unprompted=True,
        aside=(Kind.AGE,),
    ),
)
