"""Puts a stored plan into words. Every number in them is a figure with its source."""

from collections.abc import Iterator, Sequence
from datetime import date
from string import Formatter
from typing import TYPE_CHECKING

from gotgan.advice.plans.model import LEADING, Basis, Draft, Late, Remedy, Since, Standing, Status, Step, Terms, WonKind
from gotgan.advice.plans.results import Action, ActionPlan, Closed, Reason, WordedRemedy, WordedSince
from gotgan.base.figures import Figure, Phrasebook, Sentence, Source, SourceKind, Unit, display
from gotgan.base.messages import Text
from gotgan.law import InForce
from gotgan.retirement.results import Outlook
from gotgan.storage.audit.references import of_run
from gotgan.storage.runs.model import Run

if TYPE_CHECKING:
    from gotgan.advice.plans.store import Decision

say, _of_action = Phrasebook(__file__), Phrasebook(__file__, "actions.toml")

SIMULATED = Source.computed("simulation", Source.row("plan"), Source.row("household"))
_NEARLY_ALL = 0.9
_ALL_BUT_SURE = 0.99  # past which a percentage would read as a guarantee
_FAR_OFF_YEARS = 5  # beyond which a day would be false precision


def plan_in_words(run: Run, decisions: Sequence["Decision"], law: InForce, today: date) -> ActionPlan:
    basis, draft = Basis.model_validate(run.input), Draft.model_validate(run.result)
    statuses = {it.action_id: it.status for it in decisions}
    return ActionPlan(
        run_id=run.run_id,
        reference=of_run(run.run_id),
        customer_id=run.customer_id or 0,
        household_version=run.household_version or 0,
        on=basis.on,
        paths=basis.paths,
        seed=basis.seed,
        confidence=draft.confidence,
        monthly_expense=draft.monthly_expense,
        outlook=outlook_of(draft),
        scenario=_scenario(draft),
        verdict=verdict(draft),
        promise=promise(draft),
        actions=tuple(action(it, statuses.get(it.id, Status.PROPOSED), law, today) for it in draft.steps),
        before=draft.before,
        together=draft.together,
        remedies=tuple(WordedRemedy(**dict(it), statement=_remedy(it, draft)) for it in draft.remedies),
        comparison_note=_comparison_note(draft),
        since=draft.since and WordedSince(**dict(draft.since), statement=_since(draft.since, draft)),
        closed=tuple(
            Closed(id=it.step.id, code=it.step.code, who=it.step.who, title=title(it.step), status=it.status, on=it.on)
            for it in decisions
            if it.action_id in basis.closed
        ),
    )


def leading(plan: ActionPlan) -> Sequence[Action]:
    """Never all but one."""
    return plan.actions if len(plan.actions) <= LEADING + 1 else plan.actions[:LEADING]


def in_short(plan: ActionPlan) -> Sentence:
    lines = [plan.verdict, *filter(None, [plan.promise])]
    for it in leading(plan):
        name, where = (Figure.of(part, getattr(it, part), Unit.WORDS, it.sources[0]) for part in ("title", "where"))
        parts = Sentence.join(" · ", filter(None, (it.when, it.worth)))
        lines.append(say("short.to_check" if it.to_check else "short.action", title=name, parts=parts, where=where))
    if plan.remedies:
        lines.append(say("short.remedies", remedies=Sentence.join(" / ", (it.statement for it in plan.remedies))))
    return Sentence.join("\n", lines)


def _key(step: Step, part: str) -> str | None:
    keys = (f"{step.code}.{part}_{step.variant}", f"{step.code}.{part}")
    return next((it for it in keys if it in _of_action.text), None)


def title(step: Step) -> Text:
    shown = {name: display(*it) for name, it in step.values.items()}
    plain = _of_action.text(_key(step, "title") or step.code, **shown)
    return say.text("of_spouse", title=plain) if step.who == "spouse" else plain


def action(step: Step, status: Status, law: InForce, today: date) -> Action:
    article = _of_action.text(key) if (key := _key(step, "article")) else None
    rows = [Source(kind=SourceKind.ROW, ref=it) for it in step.rows or ("household/0",)]
    cited = [Source.parameter(f"article.{step.code}", article)] if article else []
    source = Source.computed(step.code.lower(), *rows, *cited)
    figures = {name.rpartition(".")[2]: law.figure(name) for name in step.law}
    figures |= {name: Figure.of(name, *it, source) for name, it in step.values.items()}
    if step.won is not None:
        unit = Unit.WON_PER_MONTH if step.won_kind is WonKind.A_MONTH else Unit.WON
        figures["won"] = Figure.of("won", step.won, unit, source)

    def sentence(book: Phrasebook, key: str) -> Sentence:
        used = {name for _, name, _, _ in Formatter().parse(book.text(key).ko + book.text(key).en)}
        return book(key, **{name: it for name, it in figures.items() if name in used})

    worth = None
    if step.won is not None:
        own = _key(step, "worth")
        worth = sentence(_of_action, own) if own else sentence(say, f"worth.{step.won_kind}")
    return Action(
        **{name: getattr(step, name) for name in Terms.model_fields},
        status=status,
        soon=step.is_soon(law.day),
        title=title(step),
        why=sentence(_of_action, _key(step, "why") or step.code),
        when=_when(step, law.day, today, source),
        where=_of_action.text(_key(step, "where") or step.code),
        worth=worth,
        article=article,
        sources=(*rows, *cited, *map(law.source, step.law)),
    )


def _when(step: Step, on: date, today: date, source: Source) -> Sentence:
    if step.due and step.due < today:  # the plan is of an earlier date, as that of old files is
        key = "when.overdue" if step.late in (Late.MONTHLY_LOSS, Late.DEARER) else "when.passed"
        return say(key, due=Figure.of("due", step.due, Unit.DATE, source))
    if step.opens and step.opens.year - on.year > _FAR_OFF_YEARS:
        return say("when.far_off", year=Figure.of("opens", step.opens.year, Unit.YEAR, source))
    days = {name: Figure.of(name, day, Unit.DATE, source) for name in ("opens", "due") if (day := getattr(step, name))}
    when = say(f"when.{'_'.join(days) or 'now'}", **days)
    return say(f"late.{step.late}", when=when) if step.due and step.late is not Late.NOTHING else when


def reason(step: Step | None, draft: Draft) -> Reason:
    if step:
        shared = {name: getattr(step, name) for name in ("code", "due", "won", "won_kind")}
        shared |= {"won": step.lapses, "won_kind": WonKind.ONCE} if step.lapses else {}
        return Reason(action_id=step.id, title=title(step), **shared)
    ages = (draft.worse.depletion_age if draft.worse else None, draft.before.depletion_age)
    shown = {name: display(age, Unit.AGE) for name, age in zip(("was", "now"), ages, strict=True) if age}
    key = "worse.plain" if not ages[1] or ages[0] == ages[1] else "worse.sooner" if ages[0] else "worse.runs_out"
    won = draft.worse and draft.worse.won
    return Reason(
        code="OUTLOOK_WORSE", action_id=None, title=say.text(key, **shown), due=None, won=won, won_kind=WonKind.A_MONTH
    )


def outlook_of(draft: Draft) -> Outlook:
    if draft.unknown:
        return Outlook.PROVISIONAL
    if draft.before.success_probability >= draft.confidence:
        return Outlook.SECURE
    return Outlook.UNCERTAIN if draft.before.depletion_age is None else Outlook.SHORT


def monthly(name: str, won: int) -> Figure:
    return Figure.of(name, won, Unit.WON_PER_MONTH, SIMULATED)


def _age(name: str, age: int) -> Figure:
    return Figure.of(name, age, Unit.AGE, SIMULATED)


def chance(name: str, share: float) -> Figure:
    return Figure.of(name, share, Unit.PROBABILITY, SIMULATED)


def runs_out(standing: Standing) -> Sentence:
    whose = "spouse" if standing.spouse_depletion_age else "own"
    age = standing.spouse_depletion_age or standing.depletion_age or 0
    return say(f"age.{whose}", age=_age("depletion_age", age))


def _span(draft: Draft) -> Sentence:
    return say("span.age", age=_age("plan_to_age", draft.plan_to_age)) if draft.plan_to_age else say("span.life")


def _scenario(draft: Draft) -> Sentence:
    parts = [say(f"scenario.{who}", age=_age(f"{who}_retires", age)) for who, age in draft.retirement_ages.items()]
    parts.append(say("scenario.spends", planned=monthly("monthly_expense", draft.monthly_expense), span=_span(draft)))
    if draft.housing:
        parts.append(say(f"scenario.{draft.housing}"))
    return say("scenario.whole", parts=Sentence.join(", ", parts))


def verdict(draft: Draft) -> Sentence:
    """The worse of today and the future comes first, so that a good grade never opens bad news."""
    outlook, before = outlook_of(draft), draft.before
    all_but_sure = before.success_probability > _ALL_BUT_SURE
    words: dict[str, Figure | Sentence] = {"planned": monthly("monthly_expense", draft.monthly_expense)}
    if outlook is Outlook.SHORT:
        words["when"] = runs_out(before)
    elif outlook is not Outlook.PROVISIONAL:
        words["span"] = _span(draft)
        if not all_but_sure:
            words["success"] = chance("success_probability", before.success_probability)
    key = "verdict.all_but_sure" if all_but_sure else f"verdict.{outlook}"
    future = say(f"unknown.{draft.unknown}") if draft.unknown else say(key, **words)
    if draft.if_savings_pay is not None and not draft.unknown:
        paying = chance("success_if_paid_from_savings", draft.if_savings_pay)
        future = Sentence.join(" ", [future, say("verdict.if_savings_pay", success=paying)])
    if draft.dangers:
        dangers = Text.join(", ", (say.text(f"danger.{it}") for it in draft.dangers))
        return Sentence.join(" ", [say("today.danger", dangers=dangers), future])
    today = "unknown" if draft.grade is None else "fair" if draft.warnings else "sound"
    return Sentence.join(" ", [future, say(f"today.{today}")])


def promise(draft: Draft) -> Sentence | None:
    before, together = draft.before, draft.together
    if draft.unknown:
        return None
    reached = together.success_probability >= draft.confidence
    spending = {"after": monthly("together_spending", together.monthly_spending)}
    if together.monthly_spending > before.monthly_spending:
        spending["before"] = monthly("monthly_spending", before.monthly_spending)
        rise = say("promise.enough" if reached else "promise.not_enough", **spending)
        gain = together.monthly_spending - before.monthly_spending
        if of_home := next((it.monthly_gain for it in draft.steps if it.code == "START_HOME_PENSION"), None):
            share = say("promise.from_home", share=monthly("from_home_pension", min(round(of_home, -4), gain)))
            return Sentence.join(" ", [rise, say("promise.all_from_home") if of_home > _NEARLY_ALL * gain else share])
        return rise
    if not together.monthly_spending:
        return say("promise.nothing")
    return say("promise.room" if reached else "promise.limit", **spending)


def _comparison_note(draft: Draft) -> Sentence | None:
    """Nobody must read a row as spending all that is affordable and still leaving that bequest."""
    before, together = draft.before, draft.together
    if draft.unknown or not together.changes.stated():
        return None
    notes = [say("note.as_planned", planned=monthly("monthly_expense", draft.monthly_expense))]
    if before.unfunded and before.bequest > together.bequest:  # a plan that fails never touches the home
        notes.append(say("note.unfunded", won=Figure.of("unfunded", round(before.unfunded, -6), Unit.WON, SIMULATED)))
    return Sentence.join(" ", notes)


def _remedy(remedy: Remedy, draft: Draft) -> Sentence:
    if remedy.code == "WORK_LONGER":
        key = "remedy.WORK_LONGER_both" if len(remedy.changes.stated()) > 1 else "remedy.WORK_LONGER"
        return say(key, years=Figure.of("years_more", remedy.amount, Unit.YEARS, SIMULATED))
    if remedy.code == "SELL_PROPERTY":
        name = Figure.of("property", remedy.changes.events[0].value_of("property"), Unit.WORDS, SIMULATED)
        return say("remedy.SELL_PROPERTY", age=_age("sale_age", remedy.amount), name=name)
    if remedy.code == "HOME_PENSION":
        return say("remedy.HOME_PENSION", age=_age("home_pension_age", remedy.amount))
    if remedy.code == "DOWNSIZE":
        released = Figure.of("downsize_amount", remedy.changes.downsize_amount or 0, Unit.WON, SIMULATED)
        return say("remedy.DOWNSIZE", age=_age("downsize_age", remedy.amount), amount=released)
    amount = monthly(remedy.code.lower(), remedy.amount)
    return say(f"remedy.{remedy.code}", amount=amount)


def _since(since: Since, draft: Draft) -> Sentence:
    return Sentence.join(" ", _changes(since, draft))


def _changes(since: Since, draft: Draft) -> Iterator[Sentence]:
    now, day = draft.before, Figure.of("last_plan", since.on, Unit.DATE, SIMULATED)
    change = now.monthly_spending - since.monthly_spending
    if change:
        was, amount = monthly("last_spending", since.monthly_spending), monthly("change", abs(change))
        yield say("since.more" if change > 0 else "since.less", day=day, was=was, amount=amount)
    else:
        yield say("since.same", day=day)
    causes = [
        say("since.plus" if won > 0 else "since.minus", cause=say.text(f"cause.{name}"), amount=monthly(name, abs(won)))
        for name, won in since.causes
        if won
    ]
    if causes:
        yield say("since.causes", causes=Sentence.join(", ", causes))
    if since.monthly_expense != draft.monthly_expense:
        was, planned = monthly("last_expense", since.monthly_expense), monthly("monthly_expense", draft.monthly_expense)
        yield say("since.expense", was=was, planned=planned)
    if now.depletion_age != since.depletion_age:
        ages = {"was": since.depletion_age, "now": now.depletion_age}
        shown = {name: _age(f"depletion_{name}", age) for name, age in ages.items() if age}
        yield say(f"since.runs_out_{'_'.join(shown)}", **shown)
