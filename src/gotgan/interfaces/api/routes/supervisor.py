"""Diagnosis, planning and the retirement chat."""

from fastapi import APIRouter, Request, Response

from gotgan.advice.supervisor.model import Mode, RunRequest, SupervisorResponse
from gotgan.app.advice import supervisor
from gotgan.app.chat import chat
from gotgan.interfaces.api.context import Context
from gotgan.interfaces.api.problems import problems

router = APIRouter(tags=["runs"])


@router.post("/agents/supervisor/run", response_model=SupervisorResponse, responses=problems(404, 409))
def run(request: RunRequest, context: Context, http: Request) -> Response:
    """Diagnoses a customer, plans their retirement, or both. An identical completed run is reused.

    In mode `CHAT` it answers `message`, in the message's own language unless one is asked for. A fault inside a chat
    turn is a 200 whose `chat.status` is `failed`.
    """
    if request.mode is Mode.REPORT:
        return context.reply(supervisor(context.app).run(request, context.language))
    asked_for = "lang" in http.query_params or http.headers.get("accept-language", "*") != "*"
    body = chat(context.app).say(request, context.language if asked_for else None, context.caller.owner)
    return Response(body, media_type="application/json")
