"""The MCP tools. Each makes one call to the library; none reads a file that an assistant names."""

import functools
from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated, Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field, PlainValidator, TypeAdapter

from gotgan.advice.plans.model import Status
from gotgan.app.library import Document, Gotgan
from gotgan.base.errors import GotganError
from gotgan.base.messages import Language
from gotgan.base.validation import Day
from gotgan.household.model import Household
from gotgan.law.calculators import CALCULATORS
from gotgan.research.statements.model import MAX_QUARTERS
from gotgan.retirement.changes import NO_CHANGES, Changes
from gotgan.retirement.results import Lever, Question, Unknown

_INSTRUCTIONS = """\
Financial advice for Korean households. Amounts are whole won in today's money, and rates are fractions.
Do no arithmetic of your own: quote each figure's `text`, and call a tool again for any other number.
Every figure has a `source`. Pass on the `verdict` as written, with the `assumptions` that it rests on.
Start from a customer id: the user gets one from `gotgan import FILE`, or you from `add_customer`."""

_Confidence = Annotated[float | None, Field(ge=0.5, le=0.99, description="The chance of success to aim for")]


class _Server(MCPServer[None]):
    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """The SDK drops an unknown argument, so a what-if put beside `changes` would be answered with the plan."""
        tool = next((tool for tool in await self.list_tools() if tool.name == name), None)
        if tool and (unknown := sorted(arguments.keys() - (known := tool.input_schema["properties"]))):
            raise ToolError(f"{name} takes no {', '.join(unknown)}. Its arguments are {', '.join(known)}.")
        return await super().call_tool(name, arguments, context)


def _checked_later(model: type[BaseModel]) -> PlainValidator:
    """Shows the model's schema but asks only for an object, so that Gotgan's own checks word the problems."""
    return PlainValidator(TypeAdapter(Document).validate_python, json_schema_input_type=model)


def create_server(gotgan: Gotgan, language: Language) -> MCPServer[None]:
    server = _Server("gotgan", instructions=_INSTRUCTIONS, version=version("gotgan"))

    def tool(*, stores: bool = False, online: bool = False) -> Callable[[Callable[..., Document]], None]:
        def add(function: Callable[..., Document]) -> None:
            @functools.wraps(function)
            def call(**arguments: Any) -> Document:
                try:
                    return function(**arguments)
                except GotganError as error:
                    raise ToolError(error.text[language]) from None

            hints = ToolAnnotations(read_only_hint=not stores, destructive_hint=False, open_world_hint=online)
            server.add_tool(call, annotations=hints)

        return add

    @tool(stores=True)
    def add_customer(household: Annotated[Document, _checked_later(Household)]) -> Document:
        """Stores a household and gives its customer id. Leave out what is unknown; an empty list means none."""
        return {"customer_id": gotgan.add_customer(household)}

    @tool(stores=True)
    def diagnose(customer_id: int) -> Document:
        """Financial health: a score, and each finding with its remedy and the rows behind it."""
        run = gotgan.diagnose(customer_id)
        return {"run_id": run["run_id"], **run["analysis_results"]["financial_health"]}

    @tool(stores=True)
    def plan(customer_id: int, on: Day | None = None) -> Document:
        """What the household should do and by when: each action with its dates, what it is worth and its article."""
        return gotgan.plan(customer_id, on=on)

    @tool(stores=True)
    def decide(customer_id: int, action_id: str, status: Status) -> Document:
        """Records what the user says of an action. `done` changes the stored household, so never assume it."""
        return gotgan.decide(customer_id, action_id, status)

    @tool()
    def call_list(on: Day | None = None, after: str | None = None) -> Document:
        """The customers with money about to lapse or a worse outlook, the most pressing first."""
        return gotgan.calls(on=on, after=after)

    @tool()
    def explain(run_id: int, figure: str | None = None) -> Document:
        """The rows behind a run's findings or, given a figure's name, where that figure came from."""
        return gotgan.explain(run_id, figure=figure)

    @tool()
    def simulate(customer_id: int, changes: Changes = NO_CHANGES) -> Document:
        """How long the money lasts in retirement under Korean law, as planned or with changes."""
        return gotgan.simulate(customer_id, **changes.stated())

    @tool()
    def solve(
        customer_id: int, question: Question, changes: Changes = NO_CHANGES, confidence: _Confidence = None
    ) -> Document:
        """The most that can be spent, the earliest retirement, the saving needed or the best pension age."""
        return gotgan.solve(customer_id, question, confidence=confidence, **changes.stated())

    @tool()
    def solve_event(
        customer_id: int, solve_for: Unknown, changes: Changes = NO_CHANGES, confidence: _Confidence = None
    ) -> Document:
        """How much can be given, how dear a home, when to sell: put the event in `changes`, and name its field."""
        return gotgan.solve_event(customer_id, **vars(solve_for), confidence=confidence, **changes.stated())

    @tool()
    def best_strategy(
        customer_id: int, changes: Changes = NO_CHANGES, confidence: _Confidence = None, keep: tuple[Lever, ...] = ()
    ) -> Document:
        """Claim ages, partial deferral, 추납, the withdrawal order and the home, searched together but for `keep`."""
        return gotgan.best_strategy(customer_id, confidence=confidence, keep=keep, **changes.stated())

    @tool(online=True)
    def statements(
        company: str, quarters: Annotated[int, Field(ge=1, le=MAX_QUARTERS)] = 4, as_of: Day | None = None
    ) -> Document:
        """A US or Korean company's quarterly statements, each value with its filings."""
        return gotgan.statements(company, quarters=quarters, as_of=as_of)

    for name in CALCULATORS:
        tool()(_calculator(gotgan, name))
    return server


def _calculator(gotgan: Gotgan, name: str) -> Callable[..., Document]:
    def calculate(fields: Document) -> Document:
        return gotgan.calculate(name, **fields)

    calculate.__name__ = f"calculate_{name.replace('-', '_')}"
    calculate.__doc__ = f"{CALCULATORS[name].title.en}, under Korean law, exactly, with the articles that it used."
    calculate.__annotations__["fields"] = Annotated[Document, _checked_later(CALCULATORS[name].fields)]
    return calculate
