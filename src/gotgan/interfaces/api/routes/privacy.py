"""Masking, for callers that keep or forward text themselves."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from gotgan.base.privacy import Kind, mask
from gotgan.base.validation import Input, Key

router = APIRouter(tags=["guards"])

MAX_CHARACTERS = 100_000


class MaskRequest(Input):
    text: str = Field(max_length=MAX_CHARACTERS)
    trace_id: Key | None = None


class MaskReply(BaseModel):
    text: str = Field(description="With each identifier replaced by its kind, as in `[phone]`")
    kinds: tuple[Kind, ...]


@router.post("/api/privacy/mask")
def mask_text(request: MaskRequest) -> MaskReply:
    """Masks personal identifiers. Amounts, dates and ages are kept, and nothing is stored."""
    masked = mask(request.text)
    return MaskReply(text=masked.text, kinds=masked.kinds)
