"""One conversation with the retirement chat."""

import json
import re
import uuid

from gotgan.advice.supervisor.model import RunRequest
from gotgan.app.chat import chat
from gotgan.app.household import households
from testbed.households import household

# Spends more than it can keep up, and has no cover for cancer, so that both agents have findings.
STRETCHED = {"plan": {"monthly_expense": 3_200_000, "monthly_saving": 1_200_000, "plan_to_age": 94}, "insurance": []}


class Talk:
    def __init__(self, app, customer_id=None, **sections):
        self.app, self.session_id = app, uuid.uuid4().hex
        self.customer_id = customer_id or households(app).create(household(**STRETCHED | sections)).customer_id

    def body(self, message, **fields):
        turn = {"session_id": self.session_id, "message_id": uuid.uuid4().hex, "message": message}
        return (
            {"workflow_type": "RETIREMENT_SIMULATION", "mode": "CHAT", "customer_id": self.customer_id} | turn | fields
        )

    def send(self, message, language=None, owner=None, **fields):
        """The reply's bytes."""
        return chat(self.app).say(RunRequest(**self.body(message, **fields)), language, owner)

    def __call__(self, message, language=None, **fields):
        response = json.loads(self.send(message, language, **fields))
        assert untraced(response["chat"]["reply"], response["chat"]["figures"]) == []
        return response

    def reply(self, message, language=None, **fields):
        return self(message, language, **fields)["chat"]["reply"]


def untraced(words, figures):
    for text in sorted((figure["text"] for figure in figures if figure["source"]), key=len, reverse=True):
        words = words.replace(text, " ")
    return re.findall(r"\d+", words)
