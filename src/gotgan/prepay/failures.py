"""The caller's report that a confirmed payment did not go through."""

from datetime import datetime

from pydantic import Field
from pydantic_core import to_json

from gotgan.base.errors import NotFound
from gotgan.base.figures import Record
from gotgan.base.telemetry import log
from gotgan.prepay import store
from gotgan.prepay.wire import CHAT
from gotgan.prepay.wording import say
from gotgan.storage.audit import store as audit
from gotgan.storage.audit.links import Kind
from gotgan.storage.db import Database, utc_now


class FailedPayment(Record):
    confirmation_id: str
    tx_ids: list[str] = Field(description="These can be confirmed again")
    failed_at: datetime = Field(description="When it was first reported")


def report_failure(database: Database, confirmation_id: str) -> FailedPayment:
    """Reporting it again changes nothing, even after its transactions were confirmed anew."""
    with database.write() as connection:
        is_news = store.mark_failed(connection, confirmation_id, utc_now())
        if (made := store.find(connection, confirmation_id)) is None:
            raise NotFound(say.text("no_confirmation"))
        if is_news:
            conversation = f"{CHAT}:{made.session_id}"
            report = {"conversation": conversation, "status": "payment_failed", "confirmation_id": confirmation_id}
            audit.append(connection, [audit.Entry(made.customer_ref or conversation, Kind.REPLY, to_json(report))])
            log.info("prepay_reported_failed", run_id=made.run_id)
    return FailedPayment(confirmation_id=confirmation_id, tx_ids=made.tx_ids, failed_at=made.failed_at)
