"""One route for each of the law's calculators."""

from fastapi import APIRouter, Response

from gotgan.app.law import law
from gotgan.base.clock import today
from gotgan.interfaces.api.context import Context
from gotgan.law.calculators import CALCULATORS, Calculator, calculate

router = APIRouter(prefix="/api/calculators", tags=["calculators"])


def _add_route(name: str, calculator: Calculator) -> None:
    def run(fields: calculator.fields, context: Context) -> Response:  # type: ignore[name-defined]
        """Exact arithmetic under the law of the day `on`, with the parameters read and their articles."""
        return context.reply(calculate(law(context.app), name, fields, today()))

    router.post(f"/{name}", name=name.replace("-", "_"), summary=calculator.title.en, response_model=calculator.reply)(
        run
    )


for _name, _calculator in CALCULATORS.items():
    _add_route(_name, _calculator)
