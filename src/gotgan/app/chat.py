"""The retirement chat."""

from gotgan.app.compliance import compliance
from gotgan.app.core import App, wired
from gotgan.app.statutes import statutes
from gotgan.app.supervisor import supervisor
from gotgan.app.turns import turns
from gotgan.supervisor.dialogue import Dialogue
from gotgan.supervisor.turn import RetirementChat


@wired
def chat(app: App) -> RetirementChat:
    return RetirementChat(supervisor(app), Dialogue(supervisor(app), compliance(app), statutes(app)), turns(app))
