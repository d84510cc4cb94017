"""Every sentence of a reply. Names, and the customer's own words, go in as figures: they are data."""

from collections import Counter
from collections.abc import Iterable, Iterator

from gotgan.base.figures import Figure, Phrasebook, Sentence, Source, Unit
from gotgan.base.messages import Text
from gotgan.prepay.charges import Charges
from gotgan.prepay.reading.names import Rows
from gotgan.prepay.statement import Transaction

say = Phrasebook(__file__)

LINES_SHOWN = 15
_OPTIONS = 4
_LONGEST_QUOTATION = 40
_RIGHT_TO_WITHHOLD_FROM_WON = 200_000  # 항변권: 할부거래법 제16조, 시행령 제11조
_RIGHT_TO_WITHHOLD_FROM_MONTHS = 3  # 할부거래법 제2조
_DATA = Source.stated("data.payload.transactions")


def lines(parts: Iterable[Sentence]) -> Sentence:
    return Sentence.join("\n", parts)


def quotation(words: str | Text, origin: str = "message") -> Figure:
    if isinstance(words, str) and len(words) > _LONGEST_QUOTATION:
        words = words[:_LONGEST_QUOTATION] + "…"
    return Figure.of("words", words, Unit.WORDS, Source.stated(origin))


def stated_won(name: str, won: int) -> Figure:
    return Figure.of(name, won, Unit.WON_EXACT, Source.stated("message"))


def count(rows: Rows, name: str = "count") -> Figure:
    return _computed(name, len(rows), Unit.COUNT)


def proposal(charges: Charges, rows: Rows) -> Iterator[Sentence]:
    totals = charges.totals(rows)
    yield say("proposal.chosen", count=count(rows), total=_computed("total_amount", totals.total_amount))
    yield from listing(charges, rows)
    if totals.payable_amount != totals.total_amount:
        yield say("proposal.payable", payable=_computed("payable_amount", totals.payable_amount))
    yield from _savings(charges, rows)
    chosen = charges.listed(rows)
    if any(_gives_up_a_right(transaction) for transaction in chosen):
        yield say("proposal.right_to_withhold")
    if any(transaction.next_due_date and transaction.next_due_date <= charges.today for transaction in chosen):
        yield say("proposal.due")


def confirmation(charges: Charges, rows: Rows) -> Sentence:
    return say("confirmed", count=count(rows), payable=_computed("payable_amount", charges.totals(rows).payable_amount))


def listing(charges: Charges, rows: Rows) -> Iterator[Sentence]:
    for place, transaction in enumerate(charges.listed(rows)[:LINES_SHOWN], 1):
        source = Source.stated(f"transactions/{transaction.tx_id}")
        figures = {
            "place": Figure.of("place", place, Unit.NUMBER, source),
            "date": Figure.of("date", transaction.date, Unit.DATE, source),
            "merchant": Figure.of("merchant", _one_line(transaction.merchant), Unit.WORDS, source),
            "amount": Figure.of("amount", transaction.amount, Unit.WON_EXACT, source),
        }
        if transaction.in_instalments:
            months = Figure.of("installment_months", transaction.installment_months, Unit.MONTHS, source)
            yield say("line.instalments", **figures, months=months)
        else:
            yield say("line.lump_sum", **figures)
    if len(rows) > LINES_SHOWN:
        yield say("line.more", count=_computed("not_listed", len(rows) - LINES_SHOWN, Unit.COUNT))


def openers(charges: Charges) -> list[Text]:
    """Things to say that select something in this data."""
    payable = charges.listed(charges.open)
    owed: Counter[str] = Counter()
    for transaction in payable:
        owed[_one_line(transaction.merchant)] += transaction.principal
    general = ["option.all"] * bool(payable) + ["option.instalments"] * any(it.in_instalments for it in payable)
    return [*map(say.text, general), *(Text.verbatim(name) for name, _ in owed.most_common(_OPTIONS - len(general)))]


def choices(rows: Rows) -> list[Text]:
    places = [say.text("option.place", place=place) for place in range(1, min(len(rows), _OPTIONS) + 1)]
    return [*places, say.text("option.all")] if len(rows) > 1 else places


def _savings(charges: Charges, rows: Rows) -> Iterator[Sentence]:
    quotes = charges.quotes(rows)
    saved = sum(it.fee_saved or 0 for it in quotes.values())
    unknown = frozenset(row for row, it in quotes.items() if it.fee_saved is None)
    nothing = charges.listed(frozenset(row for row, it in quotes.items() if it.fee_saved == 0))
    if saved:
        yield say("saving.some", saved=_computed("fee_saved", saved))
    if unknown:
        yield say("saving.unknown", count=count(unknown, "fee_unknown"))
    if any(not it.in_instalments and not it.annual_rate for it in nothing):
        yield say("saving.lump_sum")
    if any(it.in_instalments and not it.annual_rate for it in nothing):
        yield say("saving.interest_free")
    if any(it.annual_rate for it in nothing):
        yield say("saving.already_accrued")


def _gives_up_a_right(transaction: Transaction) -> bool:
    """Said only where nothing is gained in return."""
    covered = transaction.installment_months >= _RIGHT_TO_WITHHOLD_FROM_MONTHS
    return transaction.annual_rate == 0 and covered and transaction.amount >= _RIGHT_TO_WITHHOLD_FROM_WON


def _computed(name: str, value: int, unit: Unit = Unit.WON_EXACT) -> Figure:
    return Figure.of(name, value, unit, Source.computed(name, _DATA))


def _one_line(name: str) -> str:
    """A merchant's name cannot start a line of its own, nor reorder the text around it."""
    return " ".join("".join(letter if letter.isprintable() else " " for letter in name).split())
