"""Reports on the whole book: whom to call, and whom a change in the law reaches."""

from collections.abc import Iterator

from gotgan.advice.plans.results import Call, CallList, Impact, Reason
from gotgan.advice.reports.outline import Block, Paragraph, Section, Table, Task
from gotgan.base.figures import Unit, display
from gotgan.base.messages import Catalog, Text

_text = Catalog(__file__)

_EFFECTS_LISTED = 20


def call_list_section(page: CallList) -> Section:
    blocks: list[Block] = [_call(rank, it) for rank, it in enumerate(page.items, 1)] or [Paragraph(_text("calls.none"))]
    if page.next_after:
        blocks.append(Paragraph(_text("calls.more", on=page.on.isoformat(), after=page.next_after)))
    return Section(_text("calls.title", on=display(page.on, Unit.DATE)), tuple(blocks))


def _call(rank: int, call: Call) -> Task:
    names = [_text("customer", id=call.customer_id), *map(Text.verbatim, filter(None, (call.label, call.external_id)))]
    return Task(rank, Text.join(" · ", names), tuple(map(reason_line, call.reasons)), None)


def reason_line(reason: Reason) -> Text:
    parts = [reason.title]
    if reason.due:
        parts.append(_text("calls.due", day=display(reason.due, Unit.DATE)))
    if reason.won:
        parts.append(_text(f"calls.{reason.won_kind}", won=display(reason.won, Unit.WON)))
    return Text.join(" · ", parts)


def impact_section(impact: Impact) -> Section:
    return Section(_text("impact.title", on=display(impact.on, Unit.DATE)), tuple(_impact(impact)))


def _impact(impact: Impact) -> Iterator[Block]:
    counts = {name: f"{getattr(impact, name):,}" for name in ("customers", "affected", "gain", "lose", "not_planned")}
    yield Paragraph(_text("impact.summary", **counts), strong=True)
    if impact.not_planned:
        yield Paragraph(_text("impact.not_planned", **counts))
    if impact.items:
        columns = tuple(_text(f"impact.{name}") for name in ("customer", "spending", "change", "bequest"))
        rows = tuple(
            (Text.verbatim(str(it.customer_id)), display(it.monthly_spending, Unit.WON), *map(_signed, changes))
            for it in impact.items[:_EFFECTS_LISTED]
            for changes in [(it.won, it.bequest_won)]
        )
        yield Table(None, columns, rows)
    if impact.affected > _EFFECTS_LISTED:
        yield Paragraph(_text("impact.more"))


def _signed(won: int) -> Text:
    return Text.join("", [Text.verbatim("+" * (won > 0)), display(won, Unit.WON)])
