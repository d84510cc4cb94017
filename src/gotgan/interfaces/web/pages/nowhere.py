"""Any other address in the console, which the API would answer with JSON."""

from fastapi import Response

from gotgan.base.errors import NotFound
from gotgan.interfaces.web.render import text
from gotgan.interfaces.web.visit import Staff, pages

router = pages("/console")


@router.get("/{address:path}")
def nowhere(visit: Staff) -> Response:
    raise NotFound(text("bad_address"))
