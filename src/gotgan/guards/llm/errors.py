"""The ways in which a call to a model fails. None of them quotes the model or the prompt."""

from gotgan.base.errors import Unavailable
from gotgan.base.messages import Catalog

_text = Catalog(__file__)


class ModelError(Unavailable):
    def __init__(self, detail: str = "") -> None:
        """`detail` is for the log: an HTTP status, or the type of the error underneath."""
        super().__init__(_text(self.code))
        self.detail = detail


class ModelDown(ModelError):
    code = "model-down"


class NoSuchModel(ModelDown):
    code = "model-unknown"


class Unreachable(ModelDown):
    code = "model-proxy"


class ModelTimeout(ModelError):
    code = "model-timeout"


class ModelBusy(ModelError):
    code = "model-busy"


class ModelRefused(ModelError):
    """This request only: too long for the model's context, stopped by a filter, or declined by the model."""

    code = "model-refused"


class PromptCut(ModelRefused):
    code = "model-prompt-cut"


class ModelOff(ModelError):
    code = "model-off"


class BudgetSpent(ModelError):
    code = "model-budget-spent"


class BadReply(ModelError):
    code = "model-bad-reply"
