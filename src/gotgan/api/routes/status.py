"""Whether the process is alive."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel

router = APIRouter(tags=["operations"])


class Liveness(BaseModel):
    status: Literal["ok"] = "ok"


@router.get("/health")
async def liveness() -> Liveness:
    """Answers as long as the process does, whatever the state of the servers behind it."""
    return Liveness()
