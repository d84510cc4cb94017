"""A year of invented lives, as the files of their banks and cards. Each knows what it really earned and spent."""

import random
from collections import Counter, defaultdict
from datetime import date, datetime, time

from testbed.statements import as_csv, as_html, as_text, as_xls, as_xlsx

YEAR, MONTHS = 2025, range(1, 13)
# How each is saved, its header, and what stands under each name.
BANKS = {
    "국민은행": (lambda rows, name: as_csv(rows, f"{name}.csv", "cp949"),
             "거래일시|적요|보낸분/받는분|송금메모|출금액|입금액|잔액|거래점", "moment how who - out into balance"),
    "신한은행": (lambda rows, name: as_xlsx(rows, f"{name}.xlsx"),
             "거래일자|거래시간|적요|출금(원)|입금(원)|내용|잔액(원)|거래점", "day time how out into who balance"),
    "하나은행": (lambda rows, name: as_xls(rows, f"{name}.xls"),
             "거래일시|구분|적요|출금액|입금액|잔액|거래점", "moment how who out into balance"),
    "농협은행": (lambda rows, name: as_xls(rows, f"{name}.xls"),
             "순번|거래일시|출금금액|입금금액|거래후잔액|거래내용|거래기록사항", "- moment out into balance how who"),
    "우리은행": (lambda rows, name: as_html(rows, f"{name}.xls"),
             "No.|거래일시|적요|기재내용|지급(원)|입금(원)|거래후 잔액(원)", "- moment how who out into balance"),
}  # fmt: skip
CARDS = {
    "하나카드": ("승인일자|가맹점명|가맹점번호|이용구분|할부|승인금액|취소여부", "day who - kind - won flag"),
    "신한카드": ("거래일|확정일|상품구분|가맹점명|매출금액|취소여부", "day day kind who won flag"),
    "현대카드": ("이용일자|카드명|가맹점명|이용금액|결제예정일|취소여부", "day - who won - flag"),
}
SHOPS = (
    "별빛마트",
    "구름식당",
    "달빛약국",
    "모퉁이커피",
    "하늘주유소",
    "(주)오름",
    "봄날상회",
    "GS25 달빛병원점",
    "누리",
)
FRIENDS = ("박하늘", "최바다", "정다운", "윤새봄", "강이슬", "송가람")


class Life:
    def __init__(self, seed, born):
        self.dice, self.born = random.Random(seed), born
        self.income = self.spending = 0
        self.answers = {}  # what the person would say, by the start of a party's name and the money's direction
        self._banks, self._cards, self._holders = defaultdict(list), defaultdict(list), {}

    def move(self, bank, month, day, how, who, amount, really, at=None):
        at = at or time(self.dice.randrange(7, 22), self.dice.randrange(60), self.dice.randrange(60))
        self._banks[bank].append((datetime.combine(date(YEAR, month, day), at), how, who, amount))
        self.income += amount * (really == "income")
        self.spending -= amount * (really == "spending")

    def monthly(self, bank, day, how, who, amount, really, varies=0, months=MONTHS):
        for month in months:
            won = round(amount * (1 + self.dice.uniform(-varies, varies)), -1) if varies else amount
            self.move(bank, month, day - self.dice.randrange(3), how, who.format(month=month), int(won), really)

    def lives(self, bank, holder, card=None, scale=1):
        """Bills, a debit card, splitting a meal with friends, and a credit card that is paid a month later."""
        self._holders[bank] = holder
        self.monthly(bank, 27, "자동이체", "달빛아파트관리비", -210_000, "spending", varies=0.25)
        self.monthly(bank, 21, "CMS", "누리생명", -98_400, "spending")
        billed = Counter()
        for month in MONTHS:
            for _ in range(4):
                won = self.dice.randrange(50, 600) * 100 * scale
                self.move(bank, month, self.dice.randint(1, 28), "체크카드", self.dice.choice(SHOPS), -won, "spending")
            self.move(
                bank, month, 9, "모바일", self.dice.choice(FRIENDS), -self.dice.randrange(10, 60) * 900, "spending"
            )
            for purchase in range(8 if card else 0):
                day, shop = date(YEAR, month, self.dice.randint(1, 28)), self.dice.choice(SHOPS)
                won = self.dice.randrange(100, 1_500) * 100 * scale
                self._cards[card] += [(day, shop, won, "")] + [(day, shop, won, "Y")] * (purchase == 0)
                billed[month + 1] += won
                self.spending += won
        for month in MONTHS[1:] if card else ():
            self.move(bank, month, 14, "카드결제", card, -billed[month], None)

    def files(self, spouses=()):
        """One's own and the spouse's."""
        period = ["조회기간", f"{YEAR}.01.01 ~ {YEAR}.12.31"]
        made = {}
        for bank, moves in self._banks.items():
            save, header, fields = BANKS[bank]
            rows, balance = [], 60_000_000
            for moment, how, who, amount in sorted(moves):
                balance += amount
                cells = {"moment": f"{moment:%Y.%m.%d %H:%M:%S}", "day": f"{moment:%Y-%m-%d}", "time": f"{moment:%T}"}
                cells |= {"how": how, "who": who, "out": max(-amount, 0), "into": max(amount, 0), "balance": balance}
                rows.append([cells.get(field, "") for field in fields.split()])
            titles = [["거래내역조회"], period, ["예금주", self._holders.get(bank, "")]]
            made[bank] = save([*titles, header.split("|"), *reversed(rows)], bank)
        for card, purchases in self._cards.items():
            header, fields = CARDS[card]
            cells = (
                {"day": str(day), "who": who, "won": won, "flag": flag, "kind": "일시불"}
                for day, who, won, flag in purchases
            )
            rows = [[row.get(field, "") for field in fields.split()] for row in cells]
            made[card] = as_xlsx([[f"{card} 이용내역"], period, header.split("|"), *rows], f"{card}.xlsx")
        members = ", ".join(
            f"{{role: {role}, birth_date: {day}}}" for role, day in zip(("self", "spouse"), self.born, strict=False)
        )
        own = [as_text(f"members: [{members}]"), *(file for name, file in made.items() if name not in spouses)]
        return own, [made[name] for name in spouses]


def salaried_couple(seed=1):
    life = Life(seed, ["1975-04-02", "1977-09-20"])
    life.lives("국민은행", "한보람", "하나카드", scale=2)
    life.lives("신한은행", "서도윤", "신한카드")
    life.monthly("국민은행", 25, "전자금융", "(주)가상정밀", 5_200_000, "income", varies=0.05)
    life.move("국민은행", 2, 7, "전자금융", "(주)가상정밀", 8_300_000, "income")
    life.monthly("신한은행", 12, "타행PC", "바른디자인{month}월", 2_700_000, "income", varies=0.1)
    life.monthly("국민은행", 26, "자동이체", "정기적금", -1_000_000, None)
    life.monthly("국민은행", 20, "대출상환", "주택담보대출", -1_150_000, "spending", varies=0.01)
    life.monthly("신한은행", 15, "모바일", "서도윤", -400_000, None)
    for month in MONTHS:
        life.move("국민은행", month, 28, "모바일", "서도윤", -700_000, None, at=time(9))
        life.move("신한은행", month, 28, "타행MB", "생활비", 700_000, None, at=time(9, 0, 2))
    life.move("국민은행", 5, 3, "모바일", "오세찬", -3_000_000, None)
    life.move("국민은행", 8, 19, "타행이체", "토스 오세찬", 3_000_000, None)
    return life, ("신한은행", "신한카드")


def pensioner(seed=2):
    life = Life(seed, ["1953-11-08"])
    life.lives("농협은행", "문정희")
    life.monthly("농협은행", 25, "대량이체", "국민연금", 742_310, "income")
    life.monthly("농협은행", 25, "타행이체", "달빛구청", 334_810, "income")
    life.monthly("농협은행", 5, "타행이체", "배수현", 300_000, "income")
    life.monthly("농협은행", 10, "자동납부", "국민건강", -61_200, "spending")
    life.monthly("농협은행", 16, "CD현금", "ATM출금", -300_000, "spending")
    life.move("농협은행", 6, 11, "대체", "정기예금해지", 30_900_000, None)
    life.move("농협은행", 6, 12, "대체", "정기예금신규", -30_000_000, None)
    return life, ()


def shopkeeper(seed=3):
    life = Life(seed, ["1969-07-30"])
    life.lives("하나은행", "노경민", "현대카드")
    for month in MONTHS:
        for day in range(2, 28, 5):
            for who in ("KB10293847", "삼성카드", "(주)우아한형제들"):
                life.move("하나은행", month, day, "타행이체", who, life.dice.randrange(2_000, 11_000) * 97, "income")
        for day in (4, 11, 18, 25):
            life.move(
                "하나은행", month, day, "타행송금", "대성유통", -life.dice.randrange(700, 1_300) * 1_000, "income"
            )
    life.monthly("하나은행", 3, "타행송금", "황보석", -1_650_000, "income")
    life.monthly("하나은행", 24, "공과금", "부가가치세", -1_900_000, "income", months=(1, 7))
    life.answers = {("대", "out"): "income", ("황", "out"): "income"}
    return life, ()


def landlord(seed=4):
    life = Life(seed, ["1960-02-14"])
    life.lives("우리은행", "임재호", "신한카드")
    life.monthly("우리은행", 7, "타행이체", "김민수", 650_000, "income")
    life.monthly("우리은행", 17, "타행이체", "김현수({month}월)", 900_000, "income")
    life.monthly("우리은행", 22, "인터넷", "조은별", 1_200_000, "income", months=range(1, 6))
    life.monthly("우리은행", 22, "인터넷", "유지안302호", 1_250_000, "income", months=range(7, 13))
    life.move("우리은행", 6, 1, "인터넷", "조은별", -10_000_000, None)
    life.move("우리은행", 6, 20, "인터넷", "유지안", 15_000_000, None)
    life.monthly("우리은행", 28, "공과금", "재산세", -840_000, "spending", months=(7, 9))
    life.answers = {("조", "out"): "transfer", ("유", "in"): "transfer"}
    return life, ()


def borrower(seed=5):
    life = Life(seed, ["1983-12-01"])
    life.lives("신한은행", "표은찬", "하나카드")
    life.monthly("신한은행", 10, "타행이체", "새길물류", 2_900_000, "income", varies=0.15)
    life.move("신한은행", 2, 3, "타행환", "달빛저축은행", 12_000_000, None)
    life.monthly("신한은행", 8, "CMS지급", "달빛저축", -421_870, "spending", months=range(3, 13))
    life.move("신한은행", 5, 2, "타행환", "차승우", 4_000_000, None)
    life.monthly("신한은행", 27, "모바일", "차승우", -300_000, "spending", months=range(6, 13))
    life.monthly("신한은행", 18, "FB자동", "구름캐피탈", -288_000, "spending")
    return life, ()


LIVES = (salaried_couple, pensioner, shopkeeper, landlord, borrower)
