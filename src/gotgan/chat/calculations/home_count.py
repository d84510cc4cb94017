"""How many homes a household has, as the message says or else as its files do."""

import re

from gotgan.base.figures import Unit
from gotgan.chat.calculations.sheet import Missing, Sheet, question
from gotgan.chat.rules.facts import Fact

HOMES = {
    "1 ?주택|일주택|[한1] ?채|only home|one home": 1,
    "2 ?주택|이주택|[두2] ?채|두 ?번째 ?(?:집|주택)|two homes|second home": 2,
    "3 ?주택|[세3] ?채|세 ?번째 ?(?:집|주택)|three homes": 3,
    "4 ?주택|(?:(?<![가-힣])네|4) ?채": 4,
    "5 ?주택|(?:다섯|5) ?채": 5,
}
_OWNED = (
    r"(?=자?(?:인데|이고|입니다|예요|이에요|이라|라서)|자[가로]? (?!되|아니|취득세)"
    r"|[를가는도]? ?(?:있|보유|소유|가지|가진|갖))"
)
_WITH_THE_NEW_ONE = r"(?:사면|사서|포함|합[쳐치]|까지|일시적)[가-힣]{0,3} ?$"
_SELLS_ALL = r"(?:(?:^|[ 둘셋채])다|모두|전부|싹) ?(?:팔고|처분)|sell(?:ing)? (?:them )?(?:all|both)"
_BUYS_ONE = r"[한1] ?채[를만]? ?(?:더|사[면려고는]|살 |구입|매수)"


def homes_stated(sheet: Sheet, name: str, known: Fact | None = None) -> int | None:
    if name in sheet.given:
        return int(sheet.get(name))
    stated = next((Fact(count, sheet.stated) for words, count in HOMES.items() if sheet.mentions(words)), known)
    if sheet.mentions("다주택|여러 ?채|(?:several|multiple) homes") and not (stated and stated.value > 1):
        raise Missing(name, question(name if name == "homes_after_purchase" else "homes"))
    return sheet.note(name, stated, Unit.NUMBER) if stated else None


def homes_held(sheet: Sheet) -> Fact | None:
    """With those of relatives in the same 세대."""
    facts = sheet.facts
    if not (facts and facts.homes_in_household):
        return None
    return Fact(facts.homes_in_household, facts.rows("properties", facts.homes))


def homes_after_buying(sheet: Sheet) -> int | None:
    """집이 두 채 있는데 counts those before the purchase, and 2주택 되는데 those after it."""
    name, facts = "homes_after_purchase", sheet.facts
    if name not in sheet.given and (owned := _homes_owned(sheet)):
        if len(owned) > 1:  # each spouse's, or one and their sum
            raise Missing(name, question(name))
        return int(sheet.note(name, Fact(_homes_kept(sheet, owned[0]) + 1, sheet.stated), Unit.NUMBER))
    homes, after = homes_held(sheet), None
    has_none = sheet.mentions("무주택|생애 ?최초|첫 ?집|first home") or re.search(r"집[이은도]? ?없", sheet.text)
    if has_none or (facts and facts.household.properties is not None and not homes):
        after = Fact(1, sheet.stated if has_none or not facts else facts.rows("properties"))
    elif homes:
        after = homes._replace(value=_homes_kept(sheet, homes.value) + 1)
    if sheet.mentions(r"한 ?채 ?더") and not homes:
        after = Fact(2, sheet.stated)
    if not sheet.mentions(_BUYS_ONE) or name in sheet.given:
        return homes_stated(sheet, name, after)
    rest = re.sub(_BUYS_ONE, "", sheet.text)
    if "다주택" in rest or any(re.search(words, rest) for words in HOMES):
        raise Missing(name, question(name))
    return int(sheet.note(name, after, Unit.NUMBER)) if after else None


def keeps_a_home(sheet: Sheet) -> Fact | None:
    """Whether a buyer who says how many homes they have will still have one of them."""
    if not (re.search(r"사[면려고는]|살 |구입|매수|갈아|buy", sheet.text) and (owned := _homes_owned(sheet))):
        return None
    return Fact(_homes_kept(sheet, sum(owned)) > 0, sheet.stated)


def _homes_kept(sheet: Sheet, held: int) -> int:
    if not sheet.mentions("팔고|처분(?:하고| ?조건)|갈아|sell") or re.search("[안못] ?팔고", sheet.text):
        return held
    if re.search(_SELLS_ALL, sheet.text):
        return 0
    sold = (count for words, count in HOMES.items() if re.search(f"(?:{words})[를만는]? ?(?:팔고|처분)", sheet.text))
    return max(held - next(sold, 1), 0)


def _homes_owned(sheet: Sheet) -> list[int]:
    counts = []
    for words, count in HOMES.items():
        for it in re.finditer(f"(?:{words}){_OWNED}|(?:own|have) (?:{words})", sheet.text):
            if not re.search("번째|second", it[0]) and not re.search(_WITH_THE_NEW_ONE, sheet.text[: it.start()]):
                sheet.heard.add(words)
                counts.append(count)
    return counts
