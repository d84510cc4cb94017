"""Makes and stores plans, and records what became of their actions."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import sqlalchemy as sa

from gotgan.advice.plans import store, wording
from gotgan.advice.plans.doing import done
from gotgan.advice.plans.making import make
from gotgan.advice.plans.model import RUN_KIND, Basis, Draft, Status, Step
from gotgan.advice.plans.results import ActionPlan
from gotgan.advice.plans.since import Earlier, Occasion, since, worse
from gotgan.advice.plans.statements import seen_in
from gotgan.base.errors import Conflict, NotFound, TooLittleData
from gotgan.base.messages import Catalog
from gotgan.base.telemetry import traced
from gotgan.health.diagnosis import diagnose
from gotgan.health.metrics import Snapshot
from gotgan.health.policy import HealthPolicy
from gotgan.household.ledger import Version
from gotgan.household.service import Households
from gotgan.importers.sources import Sources
from gotgan.law import Law
from gotgan.retirement.draws import PATHS, SEED
from gotgan.retirement.planner import Planner, Study
from gotgan.retirement.results import YearRow
from gotgan.storage.db import Database, utc_now
from gotgan.storage.runs.model import NewRun, Run, RunStatus, engine_version, reuse_key
from gotgan.storage.runs.parameters import ParameterArchive
from gotgan.storage.runs.service import Runs

_text = Catalog(__file__)

_CLOSED = (Status.DONE, Status.DECLINED)
_PLANS_REMEMBERED = 12


@dataclass(frozen=True, kw_only=True)
class Plans:
    database: Database
    households: Households
    sources: Sources
    runs: Runs
    archive: ParameterArchive
    policy: HealthPolicy
    planner: Planner
    today: Callable[[], date]
    _planners: dict[str, Planner] = field(default_factory=dict)

    def plan(self, customer_id: int, on: date | None = None) -> ActionPlan:
        """Makes the plan for that date, unless the last one still holds. `TooLittleData` if nothing can be planned."""
        run = self.make(customer_id, on)
        if run.run_id != self._shown_last(customer_id):
            with self.database.write(flush=False) as connection:
                store.show(connection, run.run_id)
        return self.worded(run)

    def numbered(self, customer_id: int) -> dict[str, str]:
        """The ids of actions, by their numbers in the plan that a person was shown last."""
        run_id = self._shown_last(customer_id)
        steps = Draft.model_validate(self.runs.get(run_id).result).steps if run_id else ()
        return {str(number): it.id for number, it in enumerate(steps, 1)}

    def latest(self, customer_id: int) -> ActionPlan:
        """The one given last, as it was made."""
        return self.worded(self._given_last(customer_id))

    def day_of(self, customer_id: int) -> date:
        """A plan's date, if none is asked for: that of the data, or of a plan made since, as by a batch."""
        return max(self.households.get(customer_id).household.as_of, self._planned_up_to_today(customer_id).on)

    def make(self, customer_id: int, on: date | None = None) -> Run:
        version, law = self.households.get(customer_id), self.planner.law
        current = self._planned_up_to_today(customer_id)
        on = on or max(version.household.as_of, current.on)
        with self.database.read() as connection:
            decisions = store.decided(connection, customer_id)
            found, given = (store.latest(connection, customer_id, until) for until in (on, None))
        closed = tuple(sorted(it.action_id for it in decisions if it.status in _CLOSED))
        basis = Basis(on=on, law=law.version, health_policy=self.policy.version, paths=PATHS, seed=SEED, closed=closed)
        last, stored = self.runs.get(found.run_id) if found else None, basis.document()
        if last and (last.household_version, last.input, last.engine) == (version.number, stored, engine_version()):
            if given != found:
                with self.database.write() as connection:
                    store.give_again(connection, last.run_id)
            return last
        # A look back at an earlier date must not take a customer off today's call list.
        looks_back = on < current.on and self.runs.get(current.run_id).household_version == version.number
        study = self.planner.study(version.household, on)
        study.project()  # a household that cannot be planned is refused before it has a run
        self.archive.keep(law.version, law.document)
        self.archive.keep(self.policy.version, self.policy.document)
        key = reuse_key(RUN_KIND, customer_id, version.number, stored, last and last.run_id)
        with (
            traced() as trace_id,
            self.runs.start_or_reuse(NewRun(RUN_KIND, stored, trace_id, customer_id, version.number, key=key)) as run,
        ):
            if isinstance(run, Run):
                return run
            draft = self._draft(version, basis, study, self.policy)
            if last:
                acted = [it.made_version for it in decisions if it.made_version]
                draft = self._compared(draft, Occasion(version.number, law.version, on), last, acted)

            def keep(connection: sa.Connection) -> None:
                store.add(connection, run.run_id, customer_id, basis.on)
                if not looks_back:
                    store.list_calls(connection, run.run_id, customer_id, basis.on, draft, self.today())

            self.runs.finish(run, RunStatus.COMPLETED, draft.compact(), also=keep)
        return self.runs.get(run.run_id)

    def decide(self, customer_id: int, action_id: str, status: Status) -> ActionPlan:
        """`proposed` takes back an acceptance or a refusal. Gives the plan as it then stands."""
        on = Basis.model_validate(self._given_last(customer_id).input).on
        with self.database.read() as connection:
            earlier = next((it for it in store.decided(connection, customer_id) if it.action_id == action_id), None)
            given = store.recent(connection, customer_id, _PLANS_REMEMBERED)
        # Each decision makes a new plan, which may drop an action that its owner has on paper and has done.
        proposed = [
            (it, run.household_version or 0)
            for run in map(self.runs.get, given)
            for it in Draft.model_validate(run.result).steps
            if it.id == action_id
        ]
        step = proposed[0][0] if proposed else earlier.step if earlier else None
        if step is None:
            raise NotFound(_text("no_action", action_id=action_id))
        if earlier and earlier.status is Status.DONE:
            if status is not Status.DONE:
                raise Conflict(_text("done_already"))
        elif status is Status.PROPOSED:
            with self.database.write() as connection:
                store.forget(connection, customer_id, action_id)
        else:
            self._record(customer_id, step, status, on, min((version for _, version in proposed), default=None))
        if on < (current := self._planned_up_to_today(customer_id).on):
            self.make(customer_id, current)  # which the call list draws on
        return self.plan(customer_id, on)

    def worded(self, run: Run) -> ActionPlan:
        basis = Basis.model_validate(run.input)
        with self.database.read() as connection:
            decisions = store.decided(connection, run.customer_id or 0)
        return wording.plan_in_words(run, decisions, self._under(basis.law).law.on(basis.on), self.today())

    def savings(self, plan: ActionPlan) -> list[tuple[YearRow, ...]]:
        """The years of today's plan and, if it differs, of the one with all the actions."""
        household = self.households.get(plan.customer_id, plan.household_version).household
        study = self._under(self.runs.get(plan.run_id).input["law"]).study(household, plan.on)
        return [study.years(it) for it in dict.fromkeys((plan.before.changes, plan.together.changes))]

    def recompute(self, run: Run) -> dict[str, Any]:
        basis, version = (
            Basis.model_validate(run.input),
            self.households.get(run.customer_id or 0, run.household_version),
        )
        study = self._under(basis.law).study(version.household, basis.on, basis.paths, basis.seed)
        policy = HealthPolicy.model_validate(self.archive.get(basis.health_policy))
        return self._draft(version, basis, study, policy).compact()

    def _record(self, customer_id: int, step: Step, status: Status, on: date, since_version: int | None) -> None:
        """The decision commits with the version that it makes, so that no retry can repay a loan twice."""
        decision = store.Decision(action_id=step.id, status=status, on=on, decided_at=utc_now(), step=step)
        version = self.households.get(customer_id)
        household = version.household
        if status is Status.DONE and step.changes:
            between = range(since_version or version.number, version.number)
            versions = [*(self.households.get(customer_id, it).household for it in between), household]
            household = done(versions, step, self.planner.study(household, on))
        with suppress(sa.exc.IntegrityError):  # a duplicate has marked it done
            if household == version.household:
                with self.database.write() as connection:
                    store.decide(connection, customer_id, decision)
            else:
                made = decision.model_copy(update={"made_version": version.number + 1})
                self.sources.correct(
                    customer_id,
                    household,
                    based_on=version.number,
                    also=lambda connection: store.decide(connection, customer_id, made),
                )

    def _planned_up_to_today(self, customer_id: int) -> store.Latest:
        with self.database.read() as connection:
            return store.latest(connection, customer_id, self.today()) or store.Latest(0, date.min)

    def _shown_last(self, customer_id: int) -> int | None:
        with self.database.read() as connection:
            return store.shown_last(connection, customer_id)

    def _given_last(self, customer_id: int) -> Run:
        self.households.get(customer_id)
        with self.database.read() as connection:
            found = store.latest(connection, customer_id)
        if found is None:
            raise NotFound(_text("no_plan", customer_id=customer_id))
        return self.runs.get(found.run_id)

    def _draft(self, version: Version, basis: Basis, study: Study, policy: HealthPolicy) -> Draft:
        health, household = None, version.household
        with suppress(TooLittleData):
            health = diagnose(Snapshot(version.customer_id, household, basis.on), policy)
        from_files = any(not it.is_typed for it in household.cashflow or ())
        seen = seen_in(household, list(self.households.transactions(version)) if from_files else ())
        return make(study, health, seen, basis.closed)

    def _compared(self, draft: Draft, now: Occasion, last: Run, acted: list[int]) -> Draft:
        def study(occasion: Occasion) -> Study:
            household = self.households.get(last.customer_id or 0, occasion.version).household
            return self._under(occasion.law).study(household, occasion.on)

        basis, was = Basis.model_validate(last.input), Draft.model_validate(last.result)
        then = Occasion(last.household_version or 0, basis.law, basis.on)
        earlier = Earlier(last.run_id, then, was, last.engine == engine_version())
        if then == now and earlier.same_engine:  # only a decision is new, so what was last news still is
            return draft.model_copy(update={"since": was.since, "worse": was.worse})
        return draft.model_copy(
            update={"since": since(earlier, now, draft, acted, study), "worse": worse(was, draft, now.on)}
        )

    def _under(self, law: str) -> Planner:
        if law == self.planner.law.version:
            return self.planner
        if law not in self._planners:
            self._planners[law] = Planner(Law.from_document(self.archive.get(law)).completed())
        return self._planners[law]
