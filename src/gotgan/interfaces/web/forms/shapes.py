"""Which inputs a model has, from its JSON Schema. A field that has no words yet goes by its name."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from pydantic import BaseModel

from gotgan.base.messages import Text
from gotgan.base.validation import MAX_WON
from gotgan.household.events import Event
from gotgan.household.model import Household
from gotgan.household.plan import Plan
from gotgan.interfaces.web.forms.controls import Control, Kind, words

Schema = dict[str, Any]

# The timeline has the events, and the page of members says who is who and whether there is a spouse.
_ELSEWHERE = {"origin", "plan", "events", "role", "spouse_known"}
_NAMING = {"secured_on": "properties"}
_HIGHEST_RATE = 0.99
# By model: what few households have to say, or say only when the plan asks.
_RARE = {
    "Household": "married_on relatives_homes "
    "shares_health_bill in_township childs_home_value claims_livelihood_benefit "
    "claims_housing_benefit claims_medical_aid livelihood_area",
    "Member": "monthly_umbrella_payment business_registered registered_farmer grows_crops disabled severely_disabled",
    "NationalPension": "assumes_paying_to_60 deferred_share military_months discharged_on subsidised_months_left",
    "OtherPension": "income_line",
    "Severance": "monthly_ordinary_wage executive",
    "Property": "regulated_when_bought expenses acquired_by givers_price givers_bought_on gift_tax_paid years_farmed "
    "idle second_home_relief rent_capped registered_rental registered_on registered_until deductible_costs "
    "building_value building_floors dwelling counts_in_full depopulating_area redevelopment_area signed_on "
    "homes_when_signed studio_block district urban_area business_years share_of_gain_since_zoned",
    "Plan": "heir_shares_home heir_farms foreign_stock_share korean_stock_share high_dividend_share",
    "Buy": "location floor_area_m2 first_home moving_cost completes apartment newborn depopulating_area local_relief "
    "redevelopment_area farmer officetel",
    "Gift": "debt_counts_as_paid recipients_homes non_resident recipient_farms",
    "Sell": "years_farmed forced_move years_held_at_expropriation",
}


@dataclass(frozen=True)
class Shape:
    """One form: a row, the plan, or the household's own fields."""

    label: Text
    controls: dict[str, Control] = field(default_factory=dict)
    lists: dict[str, "Shape"] = field(default_factory=dict)  # whose rows each have a form of their own
    nullable: list[str] = field(default_factory=list)  # must be written, if only as null


@cache
def household_shape() -> Shape:
    return _shape_of(Household, words("Household.itself"))


@cache
def plan_shape() -> Shape:
    return _shape_of(Plan, words("Household.plan"))


@cache
def event_controls(kind: type[Event]) -> tuple[Control, ...]:
    """Its own fields first, and then who and when."""
    derived = _shape_of(kind, kind.label()).controls
    return tuple(
        replace(
            derived[slot.name],
            label=Text(slot.label.ko, slot.label.en[:1].upper() + slot.label.en[1:]),
            group=words("who_and_when") if slot.common else None,
            choices=slot.choices,
            names=slot.names,
            help=_known(f"help.{kind.__name__}_{slot.name}"),
        )
        for slot in sorted(kind.slots(), key=lambda it: it.common)
    )


def _shape_of(model: type[BaseModel], label: Text) -> Shape:
    schema = model.model_json_schema()
    return _filled(Shape(label), schema, schema.get("$defs", {}))


def _filled(shape: Shape, model: Schema, known: Schema, prefix: str = "", group: Text | None = None) -> Shape:
    for name, declared in model["properties"].items():
        if name in _ELSEWHERE:
            continue
        schema, title = _resolved(declared, known), model["title"]
        label = _known(f"{title}.{name}", f"any.{name}") or _by_name(name)
        items = _resolved(schema.get("items", {}), known)
        if "properties" in schema:
            _filled(shape, schema, known, f"{prefix}{name}.", label)
        elif "properties" in items:
            shape.lists[prefix + name] = _filled(Shape(label), items, known)
        else:
            required = not prefix and name in model.get("required", ())
            if required and "anyOf" in declared:
                shape.nullable.append(name)
            shape.controls[prefix + name] = Control(
                name=prefix + name,
                label=label,
                kind=_kind(schema, name, title),
                group=group,
                required=required and "anyOf" not in declared,
                default=declared.get("default"),
                choices=dict(_choices(schema, name)),
                bounds=_bounds(schema),
                help=_known(f"help.{title}_{name}"),
                names=_NAMING.get(name),
                rare=name in _RARE.get(title, "").split(),
            )
    return shape


def _resolved(schema: Schema, known: Schema) -> Schema:
    if "anyOf" in schema:
        return _resolved(schema["anyOf"][0], known)
    return dict(known[schema["$ref"].rsplit("/", 1)[1]]) if "$ref" in schema else schema


def _kind(schema: Schema, name: str, model: str) -> Kind:
    match schema:
        case {"enum": _} | {"const": _} | {"type": "boolean"}:
            return Kind.CHOICE
        case {"type": "integer"} if schema.get("maximum") == MAX_WON:
            is_monthly = "monthly" in name or name == "pension_contribution" or model == "MonthFlow"
            return Kind.MONTHLY if is_monthly else Kind.SUM
        case {"type": "integer"}:
            return Kind.WHOLE
        case {"type": "number"}:
            return Kind.NUMBER if _bounds(schema)[1] > 100 else Kind.PERCENT
        case {"type": "array"}:
            return Kind.SEVERAL
        case {"format": "date"}:
            return Kind.DAY
    return Kind.MONTH if name in ("month", "until_month") else Kind.TEXT


def _bounds(schema: Schema) -> tuple[float, float]:
    """A limit that is put on a validated type keeps Pydantic's own name for it."""
    least: Any = schema.get("ge", schema.get("minimum", schema.get("exclusiveMinimum", -_HIGHEST_RATE)))
    most: Any = schema.get("le", schema.get("maximum", _HIGHEST_RATE))
    return least, most


def _choices(schema: Schema, name: str) -> Iterator[tuple[Any, Text]]:
    if schema.get("type") == "boolean":
        yield from ((True, words("yes")), (False, words("no")))
    elif schema.get("type") == "array":
        prefix = f"{name}."
        yield from ((key.removeprefix(prefix), it) for key, it in words.templates.items() if key.startswith(prefix))
    for value in schema.get("enum", ()):
        yield value, _known(f"choice.{name}_{value}", f"choice.{value}") or _by_name(value)


def _known(*keys: str) -> Text | None:
    return next((words(key) for key in keys if key in words), None)


def _by_name(name: str) -> Text:
    return Text.verbatim(name.replace("_", " ").capitalize())
