"""The retirement chat."""

import threading
from contextlib import nullcontext

from gotgan.app.compliance import compliance
from gotgan.app.core import App, wired
from gotgan.app.llm import gateway
from gotgan.app.statutes import statutes
from gotgan.app.supervisor import supervisor
from gotgan.app.turns import turns
from gotgan.supervisor.dialogue import Dialogue
from gotgan.supervisor.turn import RetirementChat

# Without a model a turn is all computation. More at once would only fight over the GIL, some holding the write lock.
_TURNS_AT_ONCE = 2


@wired
def chat(app: App) -> RetirementChat:
    dialogue = Dialogue(supervisor(app), compliance(app), statutes(app))
    waits_for_a_model = gateway(app).endpoint is not None
    computing = nullcontext() if waits_for_a_model else threading.Semaphore(_TURNS_AT_ONCE)
    return RetirementChat(supervisor(app), dialogue, turns(app), computing)
