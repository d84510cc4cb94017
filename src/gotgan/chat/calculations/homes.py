"""Selling and buying property."""

from datetime import date

from gotgan.base.figures import Sentence, Unit
from gotgan.chat.calculations import fields, stored
from gotgan.chat.calculations.home_count import HOMES, homes_after_buying, homes_held, homes_stated
from gotgan.chat.calculations.sheet import Calculation, Cannot, Missing, Sheet, question, say
from gotgan.chat.calculations.slots import Measure, Slot
from gotgan.chat.rules.facts import Fact, computed
from gotgan.household.model import Property, age_on
from gotgan.household.timeline import holdings
from gotgan.household.timeline.stored import gains_fields

_REGULATED = r"조정 ?(?:대상)? ?지역|(?<=비)조정|규제 ?지역|투기 ?과열|regulated"
_IN_SEOUL = f"(?<![가-힣])(?:{'|'.join(fields.table()['places']['seoul'].split())}|seoul|gangnam)"
_ANOTHER = (
    "아들|딸|자[식녀]|며느리|사위|손[주자녀]|부모|아버[지님]|어머[니님]|엄마|아빠|장[인모]|형|누나|언니|오빠|동생|조카"
)
# A deal within a family is taxed at market value or as a gift, and a co-owner's share is taxed apart.
_WITH_FAMILY = (
    rf"(?:{_ANOTHER}|아내|남편|집사람|와이프|배우자)[가-힣]{{0,2}}?(?:한테|에게|께)서?(?=[^.?]{{0,14}}(?:[팔파판사샀]|매[도수]|넘[기겨]))"
    rf"|(?:{_ANOTHER}|친구)[가-힣]?(?:이?랑|하고|[과와]) (?=같이 [사산샀]|함께|공동|[사산샀])"
    r"|(?:to|from|with) (?:my|our) (?:son|daughter|child|brother|sister|father|mother|dad|mum|mom|parent)\w*"
)
_SQUARE_METRES_A_PYEONG = 3.3058
_LIVED_THROUGHOUT = r"(?:계속|쭉|줄곧|내내) ?(?:[산살]|거주)|lived (?:there|in it) (?:ever since|throughout)"
_MOST_OFF = 3
_NET = (0.7, 0.82)  # 전용면적 as a share of 공급면적, at the least and the most
_FARMED = "농사|자경|경작|farmed"
OFFICIAL = "공시|기준 ?시가|official(?: value| price)?"


def is_regulated(sheet: Sheet, name: str, known: Fact | None = None) -> bool | None:
    by_its_place = computed("regulated", True, sheet.stated) if sheet.mentions(_IN_SEOUL) else None
    return sheet.flag(name, _REGULATED, known or by_its_place)


def kind_of(
    sheet: Sheet, held: Property | None = None, commercial: str = "상가|건물|공장|사무실|창고|shop"
) -> str | None:
    if held and (kind := holdings.kind_of(held)) not in (None, "housing"):
        return sheet.chosen("property_type", str(kind), stored.source(sheet, held))
    return sheet.choose(
        "property_type",
        presale_right="분양권",
        member_right="입주권",
        farmland="농지|밭|(?<![가-힣])논[을이 ]|과수원|farm",
        land="토지|땅|임야|대지|\\bland",
        commercial=commercial,
    )


def _is_near_its_value(sheet: Sheet, held: Property) -> bool:
    """A price far from the one on file is that of something else."""
    price = sheet.given["sale_price"].value(Measure.WON) if "sale_price" in sheet.given else None
    return not (price and held.market_value) or 1 / _MOST_OFF <= price / held.market_value <= _MOST_OFF


def _gains(sheet: Sheet) -> Sentence:
    """With both prices stated it may be any property, unless the message says that it is the household's."""
    stated = {"sale_price", "purchase_price"} <= sheet.given.keys()
    is_anybodys = (stated or "gain" in sheet.given) and not stored.is_named(sheet, "properties")
    held = None if is_anybodys else stored.one(sheet, "properties", lambda it: _is_near_its_value(sheet, it))
    if "gain" in sheet.given and sheet.notions & {"many_homes", "officetel"} and "sale_price" not in sheet.given:
        price, cost = sheet.get("gain"), 0  # with no exemption, only the gain matters
    else:
        price = sheet.get("sale_price", stored.fact(sheet, held, "market_value"))
        known_cost = stored.fact(sheet, held, "purchase_price")
        cost = price - sheet.get("gain") if "gain" in sheet.given else sheet.get("purchase_price", known_cost)
    if "bought_on" in sheet.given:
        if (bought_on := sheet.get("bought_on")).year > sheet.law.day.year:
            raise Missing("bought_on")
        bought_on = min(bought_on, sheet.law.day)
    elif "years_held" not in sheet.given and (known := stored.fact(sheet, held, "bought_on")):
        bought_on = sheet.note("bought_on", known, Unit.DATE)
    else:
        lived = sheet.given.get("years_lived_in")
        bought_on = sheet.years_ago(sheet.get("years_held", default=lived and lived.value(Measure.YEARS)))
    lived_as_said = Fact(0, sheet.stated) if sheet.mentions("거주|살지|lived") is False else None
    if not lived_as_said and sheet.mentions(_LIVED_THROUGHOUT):
        lived_as_said = Fact(age_on(bought_on, sheet.law.day), sheet.stated)
    lived_in = lived_as_said or stored.fact(sheet, held, "years_lived_in")
    in_one_name = Fact(False, sheet.stated) if sheet.mentions("단독 ?명의") else None
    joint = sheet.flag("joint", "공동 ?명의|joint", in_one_name or stored.fact(sheet, held, "joint"))
    regulated = is_regulated(sheet, "regulated_area_when_sold", stored.fact(sheet, held, "regulated"))
    farmed = sheet.mentions(_FARMED)
    if farmed and "years_farmed" not in sheet.given and not (held and held.years_farmed):
        raise Missing("years_farmed")
    on_file = _on_file(sheet, held)
    homes = on_file.get("homes_in_household")
    if not held and sheet.mentions("오피스텔|officetel") and sheet.facts and (home := sheet.facts.residence):
        homes = Fact(
            max(sheet.facts.homes_in_household, 2), sheet.facts.rows("properties", [home])
        )  # it is beside their home
    kind, count = kind_of(sheet, held), homes_stated(sheet, "homes_in_household", homes)
    if not (kind or count) and sheet.mentions("증여 ?받"):  # whose cost counts turns on the exemption
        raise Missing("homes_in_household", question("homes"))
    is_in_fields = Fact("farmland", sheet.stated) if farmed else None
    reply = sheet.run(
        {"property_type": is_in_fields} | on_file,
        sale_price=price,
        purchase_price=cost,
        bought_on=bought_on,
        years_lived_in=sheet.get("years_lived_in", lived_in) if lived_in else sheet.optional("years_lived_in"),
        property_type=kind,
        homes_in_household=count,
        regulated_area_when_sold=regulated,
        idle_land=sheet.flag("idle_land", "비사업용", Fact(True, sheet.stated) if farmed is False else None),
        owners=sheet.optional("owners") or (2 if joint else None),
    )
    if "bought_on" in sheet.given and not sheet.given["bought_on"].day:
        ends = (date(bought_on.year, 1, 1), min(date(bought_on.year, 12, 31), sheet.law.day))
        sheet.hangs_on("by_the_month", "bought_on", *ends)
    sheet.amounts["gain"] = price - cost - sheet.amounts.get("expenses", 0)
    return reply.statement


def _on_file(sheet: Sheet, held: Property | None) -> dict[str, Fact | None]:
    """As the plan takes them. The other homes on file do not go with a count of homes that the message gives."""
    if not (held and (facts := sheet.facts)):
        return {}
    place = (facts.household.properties or ()).index(held)
    known = gains_fields(facts.household, place, sheet.law.law.on(sheet.law.day))
    is_recounted = any(sheet.mentions(words) and count != facts.homes_in_household for words, count in HOMES.items())
    rows = facts.rows("properties", facts.real_estate)
    return {
        name: Fact(it, rows)
        for name, it in known.items()
        if not (is_recounted and name.startswith(("new_home", "other_home"))) and it != "purchase"
    }


def _acquisition(sheet: Sheet) -> Sentence:
    way = sheet.choose("acquired_by", gift="증여|gift", inheritance="상속|inherit")
    is_theirs = way == "gift" and "purchase_price" not in sheet.given and stored.spoken_of(sheet, "properties")
    if is_theirs and not sheet.mentions("증여 ?받") and (held := stored.one(sheet, "properties")):
        return _given_away(sheet, held)
    price, area = sheet.get("purchase_price"), sheet.optional("floor_area_m2")
    if pyeong := sheet.optional("pyeong"):
        # People name a flat by its 공급면적, of which about three quarters is the 전용면적 that the law tests.
        area = float(pyeong) * _SQUARE_METRES_A_PYEONG * (1 if sheet.mentions("전용") else 0.75)
        sheet.note("floor_area_m2", sheet.assumption("floor_area_m2", round(area)), Unit.NUMBER)
    homes = homes_after_buying(sheet)
    if first_home := sheet.flag("first_home", "생애 ?최초|첫 ?집|first.(?:time|buyer|home)"):
        sheet.mentions("감면|relief")
    reply = sheet.run(
        purchase_price=price,
        acquired_by=way,
        floor_area_m2=area,
        property_type=kind_of(sheet, commercial="상가|건물|오피스텔|shop|officetel"),
        homes_after_purchase=homes,
        regulated_area=is_regulated(sheet, "regulated_area"),
        temporary_second_home=sheet.flag("temporary_second_home", "일시적|temporary"),
        first_home=first_home,
    )
    if pyeong and not sheet.mentions("전용"):
        sheet.hangs_on("by_the_area", "floor_area_m2", *(float(pyeong) * _SQUARE_METRES_A_PYEONG * it for it in _NET))
    return reply.statement


def _given_away(sheet: Sheet, held: Property) -> Sentence:
    fields = {"purchase_price": "market_value", "official_price": "official_value", "floor_area_m2": "floor_area_m2"}
    known = {name: stored.fact(sheet, held, it) for name, it in fields.items()}
    if homes := homes_held(sheet):
        known["giver_has_other_homes"] = homes._replace(value=homes.value > 1)
    regulated = is_regulated(sheet, "regulated_area", stored.fact(sheet, held, "regulated"))
    return sheet.run(known, acquired_by="gift", property_type=kind_of(sheet, held), regulated_area=regulated).statement


def _broker(sheet: Sheet) -> Sentence:
    deal = sheet.choose("deal", lease="전세|월세|임대|보증금|lease|rent|jeonse", sale="매매|팔|사|buy|sell|sale")
    is_their_own = deal != "lease" and (
        stored.is_named(sheet, "properties") or sheet.mentions("팔|파[는려]|매도|처분|sell")
    )
    held = stored.one(sheet, "properties") if is_their_own and "price" not in sheet.given else None
    if sheet.mentions("오피스텔|officetel") or (held and "오피스텔" in held.name):
        raise Cannot(say("cannot.officetel_fee"))
    reply = sheet.run(
        {"price": stored.fact(sheet, held, "market_value")}, deal=deal, property_type=kind_of(sheet, held)
    )
    if "agreed_rate" not in sheet.given or "monthly_rent" in sheet.given:
        return reply.statement
    most, with_vat = sheet.amounts["fee_won"], sheet.amounts["with_vat_won"]
    fee = min(sheet.amounts["price"] * sheet.get("agreed_rate"), most)
    return sheet.result("agreed_fee", fee_won=fee, with_vat_won=fee * with_vat / (most or 1), most=most)


PROPERTY = "tax property house_price official_price one_home many_homes officetel regulated transfer move_house home"
CALCULATIONS = (
    Calculation(
        "capital-gains-tax",
        ("gains_tax", "sell home tax", "sell property tax", "sell officetel tax"),
        f"{PROPERTY} gains_tax sell buy residence title long_holding surcharge tax_free deduction keep couple",
        (
            Slot(
                "new_price", Measure.WON, after="^(?:짜리)?[가-힣 ]{0,6}(?:사면|사려|살 |로 (?:이사|옮|가))"
            ),  # asked about
            Slot("gain", Measure.WON, before="차익|이익|gain of"),
            Slot("expenses", Measure.WON, before="경비|수리비|expenses?", telling=True),
            Slot(
                "purchase_price",
                Measure.WON,
                "취득가|매수가|산 ?가격|매입가|(?:bought|paid)(?: it)?",
                "^(?:에| 주고|주고) ?(?:사[서고]|샀|산|매수|구입|취득|분양|상속|증여|물려)",
            ),
            Slot(
                "sale_price",
                Measure.WON,
                "양도가|매도가|시세|지금|(?:sell|sold)(?:ing)?(?: it)?",
                "^(?:에|으로) ?(?:팔|판|파|매도|양도)",
                loose=True,
            ),
            Slot("years_farmed", Measure.YEARS, f"(?:{_FARMED})[은는을를]? ?$", f"^[째간 ]*(?:직접 )?(?:{_FARMED})"),
            Slot("years_lived_in", Measure.YEARS, "거주|lived", "^[째간 ]*(?:실?거주|살)"),
            Slot("years_held", Measure.YEARS, "보유|held|owned", "^[째간 ]*(?:보유|전|된|됐|갖|가지|ago)", loose=True),
            Slot("bought_on", Measure.DATE, "bought|취득|산 ?날", "사[서고]|샀|산|매수|구입|취득|상속|증여|물려|에 $"),
        ),
        _gains,
        unprompted=True,
        reads="joint expenses farming",
        never=f"{_WITH_FAMILY}|(?:작년|지난해)에? ?(?:[\\d.억천만원 ]+에 ?)?(?:팔|판 |매도|처분)",
        dated=True,
        rows="properties",
        parties="spouse",
    ),
    Calculation(
        "acquisition-tax",
        ("acquisition_tax", "buy home tax"),
        f"""{PROPERTY} buy sell first_home temporary gift inheritance surcharge residence marriage loan mortgage couple
        joint""",
        (
            Slot("official_price", Measure.WON, before=OFFICIAL),
            Slot("purchase_price", Measure.WON, loose=True),
            Slot("pyeong", Measure.PYEONG, loose=True),
            Slot("floor_area_m2", Measure.COUNT, before="전용", after="^ ?(?:제곱|평방|square|타입)"),
        ),
        _acquisition,
        unprompted=True,
        reads="relief",
        words="농지|갈아|분양|신축|낙찰|경매|ignor\\w+(?:[\\w -]{0,25}reliefs?)?|buyer",
        never=f"신축 ?[하해한]|(?:집|건물|주택)을? ?(?:직접 |새로 )?[짓지][으고어는]|{_WITH_FAMILY}",
        rows="properties",
        parties="spouse",
    ),
    Calculation(
        "broker-fee",
        ("broker_fee", "fee property sell", "fee property buy", "fee property home"),
        f"{PROPERTY} buy sell rent jeonse fee limit move_house",
        (
            Slot("monthly_rent", Measure.MONTHLY, before="월세|월|rent|^ ?[에/] ?$"),
            Slot("price", Measure.WON, "보증금|deposit", loose=True),
            Slot("agreed_rate", Measure.RATE, loose=True),
        ),
        _broker,
        words="방|농지",
        rows="properties",
        parties="spouse",
    ),
)
