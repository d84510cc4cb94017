"""Company reports: starting one, watching its branches, reading it."""

from typing import Annotated

from fastapi import Form, Response

from gotgan.app.research import research
from gotgan.app.storage import runs
from gotgan.base.validation import parse
from gotgan.interfaces.web.visit import ONE_FILE, Adviser, Staff, pages
from gotgan.research.request import ResearchRequest

router = pages("/console/research")

_RECENT = 10


@router.get("")
def reports(visit: Staff) -> Response:
    recent = runs(visit.app).page(kind="COMPANY_RESEARCH", limit=_RECENT).items
    return visit.page("research.html", reports=[research(visit.app).status(run.run_id) for run in recent])


@router.post("")
def start(
    visit: Adviser,
    company: Annotated[str, Form()],
    peers: Annotated[str, Form()] = "",
    as_of: Annotated[str, Form()] = "",
    customer: Annotated[str, Form()] = "",
) -> Response:
    named = [peer.strip() for peer in peers.split(",") if peer.strip()]
    request = {"company": company.strip(), "peers": named, "as_of": as_of or None, "language": visit.language}
    request["customer_id"] = customer.strip() or None
    return visit.go_to(f"/console/research/{research(visit.app).start(parse(ResearchRequest, request))}")


@router.get("/{run_id}")
def watch(visit: Staff, run_id: int) -> Response:
    return visit.page("research_run.html", report=research(visit.app).status(run_id))


@router.get("/{run_id}/progress")
def progress(visit: Staff, run_id: int) -> Response:
    return visit.page("_progress.html", report=research(visit.app).status(run_id))


@router.get("/{run_id}/files/{name}")
def file(visit: Staff, run_id: int, name: str) -> Response:
    stored = research(visit.app).file(run_id, name)
    return Response(stored.content, media_type=stored.media_type, headers=ONE_FILE)
