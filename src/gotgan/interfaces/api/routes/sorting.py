"""What a customer's money was for."""

from datetime import date

from fastapi import APIRouter, Response
from pydantic import Field

from gotgan.app.household import households
from gotgan.app.importers import importer
from gotgan.base.figures import Record
from gotgan.base.messages import Text
from gotgan.importers.sorting.questions import Answers, Questions
from gotgan.importers.sorting.spending import Category, spending_of
from gotgan.interfaces.api.context import Context
from gotgan.interfaces.api.problems import problems

router = APIRouter(prefix="/api/customers/{customer_id}", tags=["customers"])


class CategoryTotal(Record):
    category: Category
    label: Text
    total_won: int
    monthly_won: int


class RecurringCharge(Record):
    name: str
    category: Category
    amount_won: int = Field(description="The latest, or the usual one where it varies")
    every_months: int
    yearly_won: int
    last_day: date
    rose_from_won: int | None


class SpendingSummary(Record):
    version: int
    months: tuple[str, ...] = Field(description="Those behind the totals: the last twelve complete ones")
    categories: list[CategoryTotal]
    recurring: list[RecurringCharge]


@router.get("/questions", response_model=Questions, responses=problems(404))
def list_questions(customer_id: int, context: Context) -> Response:
    """The counterparties that hold most of the unsorted money, each with its choices, and unpriced foreign amounts."""
    return context.reply(importer(context.app).questions(customer_id))


@router.post("/answers", response_model=Questions, responses=problems(404))
def answer_questions(customer_id: int, body: Answers, context: Context) -> Response:
    """Stores the answers as a source, which later imports follow too, and gives the questions that are left."""
    importer(context.app).answer(customer_id, body.answers, body.prices)
    return context.reply(importer(context.app).questions(customer_id))


@router.get("/spending", response_model=SpendingSummary, responses=problems(404))
def summarise_spending(customer_id: int, context: Context) -> Response:
    """Spending by category, and the charges that recur."""
    version = households(context.app).get(customer_id)
    months, shares, charges = spending_of(version.household, households(context.app).transactions(version))
    categories = [
        CategoryTotal(category=it.category, label=it.category.label, total_won=it.total, monthly_won=it.monthly)
        for it in shares
    ]
    recurring = [
        RecurringCharge(
            name=it.name,
            category=it.category,
            amount_won=it.amount,
            every_months=it.every_months,
            yearly_won=it.yearly,
            last_day=it.last_day,
            rose_from_won=it.rose_from,
        )
        for it in charges
    ]
    return context.reply(
        SpendingSummary(version=version.number, months=months, categories=categories, recurring=recurring)
    )
