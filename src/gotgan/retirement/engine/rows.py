"""Lets the kernel read a flat row of floats as named tuples. Read field by field, it would not be vectorised."""

from typing import Any, TypeVar

T = TypeVar("T")


def read_as(shape: T, row: Any) -> T:
    """Tuples nested as `shape` is, which must hold only floats, filled in order from `row`."""
    values = iter(row)

    def fill(part: Any) -> Any:
        if not isinstance(part, tuple):
            return float(next(values))
        items = [fill(it) for it in part]
        return type(part)(*items) if hasattr(part, "_fields") else tuple(items)

    return fill(shape)  # type: ignore[no-any-return]


def flattened(part: Any) -> list[float]:
    return [value for it in part for value in flattened(it)] if isinstance(part, tuple) else [float(part)]


def teach_numba() -> None:
    """Compiled, `read_as` is one load: nested tuples of floats lie in memory as the row does."""
    from numba.extending import intrinsic, overload

    @intrinsic  # type: ignore[untyped-decorator]
    def load(_: Any, shape: Any, row: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            data = context.make_array(row)(context, builder, arguments[1]).data
            return builder.load(builder.bitcast(data, context.get_value_type(shape).as_pointer()), align=8)

        return shape(shape, row), generate

    overload(read_as, strict=False)(lambda shape, row: lambda shape, row: load(shape, row))
