"""Gift tax."""

import re

from gotgan.base.figures import Sentence, Unit
from gotgan.chat.calculations import stored
from gotgan.chat.calculations.sheet import Calculation, Cannot, Missing, Sheet, say
from gotgan.chat.calculations.slots import Measure, Slot, pattern
from gotgan.chat.rules.facts import Fact
from gotgan.household.model import Role, age_on
from gotgan.law.calculators import Reply

_PARTIES = {  # as the speaker calls them; the first that matches is taken
    "grandchild": r"손[자녀주]|grand(?:child|son|daughter)",
    "grandparent": r"할아버|할머니|조부모|grand(?:parent|father|mother|ma|pa)",
    "spouses_parent": r"장인|장모|시[아어부]",
    "relative": r"며느리|사위|조카|삼촌|이모|고모|처[남제형]|형[수부]|nephew|niece|(?:\w+.)?in.law",
    "sibling": r"형제|동생|형님?|누나|언니|오빠|brother|sister",
    "child": r"자녀|자식|아들|딸|장[남녀]|차[남녀]|막내|[큰작은]+[놈애]|아이|아기|애|baby|child|son|daughter|kid",
    "spouse": r"배우자|아내|남편|와이프|집사람|부인|신랑|wife|husband|spouse",
    "parent": r"부모|(?<!시)(?<!할)(?:아버[지님]|어머[니님])|엄마|아빠|parent|father|mother|m[ou]m|dad",
    "other": r"친구|지인|애인|동거인|사실혼|friend",
}
# What the giver is in law, where the speaker gives to that party, and where the speaker receives.
_GIVER = {
    "grandchild": ("grandparent", "child"),
    "grandparent": ("child", "grandparent"),
    "child": ("parent", "child"),
    "parent": ("child", "parent"),
    **{it: (it, it) for it in ("spouse", "other")},
    **dict.fromkeys(("spouses_parent", "relative", "sibling"), ("relative", "relative")),
}
_BETWEEN = {  # from one party to another. Any other pair is asked about
    ("spouse", "spouse"): "spouse",
    ("parent", "parent"): "spouse",
    ("spouse", "child"): "parent",
    ("parent", "child"): "parent",
    ("parent", "sibling"): "parent",
    ("spouses_parent", "spouse"): "parent",
    ("grandparent", "parent"): "parent",
    ("spouse", "grandchild"): "grandparent",
    ("parent", "grandchild"): "grandparent",
    ("grandparent", "grandchild"): "grandparent",
    ("grandparent", "sibling"): "grandparent",
    ("spouses_parent", "child"): "grandparent",
    ("spouses_parent", "grandchild"): "grandparent",
    ("child", "parent"): "child",
    ("sibling", "parent"): "child",
    ("grandchild", "grandparent"): "child",
    ("parent", "spouse"): "relative",
    ("sibling", "sibling"): "relative",
    **{(it, "relative"): "relative" for it in ("spouse", "parent", "spouses_parent", "relative")},
}
_MY_CHILD = rf"(?<![가-힣])(?:제|내|우리|저희) ?(?:{_PARTIES['child']})|to (?:my|our) "
_AS_A_WORD = r"(?:(?<![가-힣a-z])|큰|작은|막내)(?:{0})"
_RECEIVES = (
    r"(?:{0})[가-힣]{{0,2}}?(?:에게|한테|께|앞으로)(?!서|[^.?]*받)"
    r"|(?:giv(?:e|ing)|to|gift) (?:my|our|a) (?:\w+ )?(?:{0})"
)
_GIVES = (
    r"(?:{0})[가-힣]{{0,3}}?(?:[이가] |께서|부터|(?:에게|한테|께)[^.?]*받)"
    r"|from my (?:{0})|(?:{0})s? (?:\w+ ){{0,2}}giv(?:es?|ing)"
)
_WEDDING = (
    r"(?:결혼|혼인|출산)(?: ?증여)?(?: ?공제)?|(?:올해|작년에?|이번에|곧) ?(?:애|아기|아이)를? ?낳"
    r"|장가|시집 ?[가갈보]|(?<!un)marr|wedding"
)
_MARRIED = r"결혼한|결혼 ?했|married (?:son|daughter|child)"  # which does not say how long ago
_OF_A_WEDDING = "within_2_years_of_marriage_or_birth"
_GIVEN_BEFORE = "earlier_gifts_from_same_giver_in_10_years"
_GAVE_BEFORE = (
    r"(?:전에도?|예전에|이미|작년에) ?(?:좀 |조금 |한 ?번 )?(?:준|줬|받은|받았|증여)(?: ?(?:적|게|건|거|것|돈))?"
    r"|기증여|사전 ?증여"
)
_A_PAIR = r"(?:아들(?:과|이랑|하고|,)? ?딸|딸(?:과|이랑|하고|,)? ?아들)(?:한테|에게)"
_TWO_KINDS = (  # of recipient or of giver, each with an allowance of its own
    r"(?:아들|딸|자[식녀]|아내|남편|아버지|아빠|엄마|어머니)(?:[과와,]|이?랑|하고)? ?"
    r"(?:며느리|사위|손[주자녀]|할아버지|할머니)|(?:며느리|사위|아내|남편)(?:[과와]|이?랑|하고) ?(?:아들|딸|자[식녀])"
)
_BOTH_PARENTS = r"(?:엄마|어머니)[랑와,]? ?(?:아빠|아버지)|(?:아빠|아버지)[랑와,]? ?(?:엄마|어머니)|부모님"
_FROM_EACH = r"(?:각각|각자)[^.?]*(?:받[으았는]|주[시신셨])"
_FILES = r"신고(?! ?세액| ?공제)"
_MINOR = "미성년|초등|중학|고등학|유치원|아기|갓난|신생아|minor|baby|toddler"
_MAY_BE_THE_GIVER = 35  # an age from here says nothing of whether the recipient is a minor
ON_TIME = r"제때|기한 ?[내안]|on time"
EARLIER = r"전에|예전|이미|작년|앞서|earlier|already|ago"


def _giver(sheet: Sheet) -> str:
    """As the latest message has it, if that names anyone."""
    texts = [sheet.messages[-1], sheet.text]
    for child in sheet.facts.household.children or () if sheet.facts else ():
        texts = [it.replace(child.name.lower(), "자녀") if child.name else it for it in texts]
    text = next((it for it in texts if _parties(_AS_A_WORD, it)), sheet.text)
    if "grand" in text and re.search(r"m[ou]m|mother|dad|father", re.sub(r"grand\w+", "", text)):
        raise Missing("giver")  # three generations, of which any two may be meant
    to_me = re.search(r"(?<![가-힣])(?:[저나](?:에게|한테)|[제내]게)|giv(?:es?|ing) me", text)
    receives, gives = _parties(_RECEIVES, text), _parties(_GIVES, text)
    if not (to_me or "parent" in sheet.notions):
        # 딸이 결혼하는데 주면: a child who is only the subject of a clause is the one who receives.
        young = [it for it in gives if it in ("child", "grandchild")]
        receives, gives = receives or young, [it for it in gives if it not in young]
    if receives and gives:
        pair = gives[0], receives[0]
        if pair == ("parent", "child") and re.search(_MY_CHILD, text):
            return "grandparent"
        if pair not in _BETWEEN:
            raise Missing("giver")
        return _BETWEEN[pair]
    if receives or gives:
        return _GIVER[receives[0]][0] if receives else _GIVER[gives[0]][1]
    if len(named := {_GIVER[it][0] for it in _parties(_AS_A_WORD, text)}) != 1:
        raise Missing("giver")
    return named.pop()


def _parties(frame: str, text: str) -> list[str]:
    return [party for party, words in _PARTIES.items() if pattern(frame.format(words)).search(text)]


def note_assessed(sheet: Sheet, reply: Reply) -> None:
    due = float(reply.figures[0].value)
    if (
        due
        and sheet.mentions("산출 ?세액|신고 ?(?:세액)? ?공제|before the") is not None
        and sheet.mentions(_FILES) is not False
    ):
        assessed = round(due / (1 - sheet.law["transfers.filing_credit"]), -1)
        sheet.remarks.append(sheet.result("assessed", assessed=assessed))


def _gift(sheet: Sheet) -> Sentence:
    is_of_a_property = "gift" not in sheet.given and stored.spoken_of(sheet, "properties")
    held = stored.one(sheet, "properties") if is_of_a_property else None
    gift = sheet.get("gift", stored.fact(sheet, held, "market_value"))
    if sheet.mentions("어치|만큼|상당|worth"):  # the value of the share itself
        sheet.idle.add("share")
    else:
        gift *= sheet.optional("share") or 1
    several = sheet.mentions(r"(?:자녀|자식|애|아이|손주)들|아들(?:과|이랑|하고|,)? ?딸|children|kids")
    if not several and "recipients" not in sheet.given and re.search(_FROM_EACH, sheet.text):
        if not sheet.mentions(_BOTH_PARENTS):
            raise Cannot(say("cannot.several_givers"))
        gift = sheet.note("from_both_parents", Fact(2 * gift, sheet.stated))  # who are one giver in law
    if re.search(_TWO_KINDS, sheet.text):
        raise Cannot(say("cannot.two_kinds"))
    is_to_each = sheet.mentions(r"각각|각자|남매|\beach\b(?! year)") and "from_both_parents" not in sheet.amounts
    several = several or is_to_each
    pair = Fact(2, sheet.stated) if re.search(_A_PAIR, sheet.text) else None
    if (recipients := sheet.get("recipients", pair) if several else sheet.optional("recipients") or 1) < 1:
        raise Missing("recipients")
    is_split = "share" not in sheet.given if held else not sheet.mentions("각각|각자|(?<!반)씩|each")
    if recipients > 1 and is_split:
        gift = sheet.note("each_gift", sheet.assumption("each_gift", round(gift / recipients)))
    if (earlier := sheet.optional(_GIVEN_BEFORE)) is None and sheet.mentions(_GAVE_BEFORE):
        raise Missing(_GIVEN_BEFORE)
    if earlier and (sheet.optional("years_since_gift") or 0) > sheet.law["transfers.gift_years"]:
        earlier = 0
    giver = sheet.chosen("giver", _giver(sheet))
    if held and giver == "spouse" and (held.joint or held.owner is not Role.SELF):
        raise Missing("gift")  # the spouse has some or all of it already
    minors = _minors(sheet, giver, int(recipients))
    from_above = giver in ("parent", "grandparent")  # only their gifts have the allowance
    if (since := sheet.optional("years_since_wedding")) is not None:
        sheet.answered[_OF_A_WEDDING] = from_above and since <= sheet.law["gifts_terms.marriage_window"]
    if from_above and sheet.mentions(_MARRIED) and _OF_A_WEDDING not in sheet.answered:
        raise Missing(_OF_A_WEDDING)
    wedding = sheet.flag(_OF_A_WEDDING, _WEDDING) if from_above else None
    on_time = False if sheet.mentions(_FILES) is False else sheet.flag("filed_on_time", ON_TIME)
    if on_time is False:
        sheet.mentions("가산세|penalt")
    abroad = Fact(False, sheet.stated) if sheet.mentions("비거주자|non.resident") else None
    replies = {
        minor: sheet.run(
            {"recipient_is_resident": abroad},
            gift=gift,
            giver=giver,
            earlier_gifts_from_same_giver_in_10_years=earlier,
            recipient_is_minor=minor,
            within_2_years_of_marriage_or_birth=wedding,
            filed_on_time=on_time,
        )
        for minor in dict.fromkeys(minors)
    }
    if held and held.official_value and held.market_value and "아파트" not in held.name and len(minors) == 1:
        sheet.hangs_on("by_the_valuation", "gift", round(gift), round(gift * held.official_value / held.market_value))
    if held or "home" in sheet.notions:
        sheet.remarks.append(say("gift_of_a_home"))
    due = {minor: float(it.figures[0].value) for minor, it in replies.items()}
    total = sum(map(due.__getitem__, minors))
    sheet.amounts |= {"in_all": gift * recipients} | ({} if len(replies) > 1 else {"each": total / recipients})
    if len(replies) > 1:
        return sheet.result("gifts_by_age", total=total, adult=due[False], minor=due[True])
    reply = replies[minors[0]]
    note_assessed(sheet, reply)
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
            "give parent tax",
            "give child penalty",
            "give sibling tax",
        ),
        """gift tax marriage deduction house_price property deposit transfer legal_share student tax_credit surcharge
        jeonse buy lump_sum residence first_home shares fund save_up wage work beforehand title car subsidy business
        home officetel couple alone repay""",
        (
            Slot(
                _GIVEN_BEFORE,
                Measure.WON,
                before=f"(?:{EARLIER}|기증여)[에도]? ?(?:[준받][은]? ?|증여한 ?)?(?:[돈게것건]이?|gave \\w+)? ?$",
                after="^[을를 ]*(?:줬|준 적|주셨|받았|했)",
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
        reads="penalty birth minor together partial pay_more",
        words=r"대출(?= ?갚으라)|더 ?(?:주|줄|증여|받)|시집 ?간|오래|무렵|물려 ?[주줄준줘]|비거주자|농지|반씩|똑같이",
        parties="child grandchild in_law spouse",
        rows="properties",
    ),
)
