"""The addresses of one customer's pages. Each carries the scenario that is being tried."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import Depends, Query, Request
from pydantic import Json

from gotgan.base.validation import Input, parse
from gotgan.retirement.changes import Changes

_CARRIED = ("scenario", "off")  # `off` has the scenario's own events that are switched off

InAddress = Annotated[str, Query(max_length=16_000)]


class Addresses:
    def __init__(self, request: Request) -> None:
        customer = str(request.path_params.get("customer_id", ""))
        self.customer_id = int(customer) if customer.isascii() and customer.isdecimal() and len(customer) < 19 else None
        self.home = f"/console/customers/{self.customer_id}"
        self._carried = {name: request.query_params.get(name) for name in _CARRIED}

    def __call__(self, tail: str = "", /, **query: object) -> str:
        """A value of None leaves that name out."""
        given = {
            name: value.model_dump_json() if isinstance(value, Changes) else value
            for name, value in (self._carried | query).items()
        }
        encoded = urlencode({name: value for name, value in given.items() if value not in (None, "", "{}")})
        return self.home + tail + f"?{encoded}" * bool(encoded)

    @property
    def is_trying(self) -> bool:
        return self._carried["scenario"] not in (None, "", "{}")


class _Scenario(Input):
    scenario: Json[Changes]


def changes_in(scenario: InAddress = "{}") -> Changes:
    return parse(_Scenario, {"scenario": scenario or "{}"}).scenario


def _switched_off(off: InAddress = "{}") -> Changes:
    return changes_in(off)


Tried = Annotated[Changes, Depends(changes_in)]
SwitchedOff = Annotated[Changes, Depends(_switched_off)]
