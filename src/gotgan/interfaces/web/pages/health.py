"""A customer's financial health."""

from fastapi import Response

from gotgan.advice.reports.rows import Rows
from gotgan.advice.supervisor.model import RunRequest, RunResponse, Workflow
from gotgan.app.admin import directory
from gotgan.app.advice import supervisor
from gotgan.app.household import households
from gotgan.base.errors import TooLittleData
from gotgan.base.validation import parse
from gotgan.household.observed import observe
from gotgan.interfaces.web.forms.places import where_to_supply
from gotgan.interfaces.web.missing import field_for
from gotgan.interfaces.web.views import health_view
from gotgan.interfaces.web.visit import Adviser, pages

router = pages("/console/customers/{customer_id}")


@router.get("/health")
def health(visit: Adviser, customer_id: int) -> Response:
    customer = directory(visit.app).get(customer_id)
    request = parse(RunRequest, {"workflow_type": Workflow.FINANCIAL_HEALTH, "customer_id": customer_id})
    try:
        run = RunResponse.model_validate(supervisor(visit.app).run(request, visit.language))
    except TooLittleData:
        return visit.page("no_health.html", customer=customer)
    household = households(visit.app).get(customer_id, run.household_version).household
    observed = observe(household)

    def supplied_at(lacking: str, supply: object) -> str | None:
        if lacking == "sorting" or (observed.awaits_answers and supply == observed.why_unknown):
            return visit.at("/spending")
        place = where_to_supply(lacking, household)
        return place and visit.at("/household/edit", place=place, back="/health")

    return visit.page(
        "health.html",
        rows=Rows(household),
        customer=customer,
        run=run,
        supplied_at=supplied_at,
        field_for=field_for,
        **health_view(visit.app, run, household, visit.language),
    )
