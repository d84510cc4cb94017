"""A confirmed prepayment, as later turns need to know it."""

import hashlib
from datetime import datetime

from gotgan.base.figures import Record
from gotgan.prepay.wire import Selection


class Payment(Record):
    selection: Selection
    at: datetime
    failed: bool = False  # by the caller's report, which frees its transactions

    @property
    def confirmation_id(self) -> str:
        return confirmation_id(self.selection.proposal_id)

    @property
    def leaves(self) -> dict[str, int]:
        """The principal still owed on each of its transactions."""
        selection = self.selection
        return dict.fromkeys(selection.tx_ids, 0) | {it.tx_id: it.remaining_principal for it in selection.parts}


def confirmation_id(proposal_id: str) -> str:
    return "pc_" + hashlib.sha256(proposal_id.encode()).hexdigest()[:32]
