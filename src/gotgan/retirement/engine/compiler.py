"""Turns `paths.live_paths` into machine code. `kernel` runs this in a process of its own, as it changes Numba's rules.

Numba only translates. The whole is then optimised once, which takes a fraction of the time of doing so for each step.
"""

import inspect
import operator
import re
import sys
from functools import partial
from itertools import accumulate
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv.rules import default_type_manager
from numba.extending import intrinsic, lower_builtin, register_jitable

from gotgan.retirement.engine import bands, paths
from gotgan.retirement.engine.kernel import COMPILED, ENTRY, Build, host
from gotgan.retirement.engine.layout import (
    ENDS,
    LEVELS,
    MOST_YEARS,
    PERCENTILES,
    STATE_FIELDS,
    block_of,
    rules_of,
    terms_of,
)
from gotgan.retirement.engine.rows import flattened

# No path holds a NaN or an infinity. Nothing is reordered, so every lane rounds alike.
_FLAGS = ("nnan", "ninf", "nsz")
_OPTIONS = {"error_model": "numpy", "fastmath": set(_FLAGS), "_nrt": False}


def optimised(build: Build) -> llvm.ModuleRef:
    entry = _entry(build)
    # Once inlined, the entry's handling of exceptions falls away, and with it the last call into Numba.
    module = llvm.parse_assembly(re.sub(r"\bnoinline\b", "alwaysinline", entry.inspect_llvm()))
    for it in (*module.functions, *module.global_variables):
        if it.name == entry.native_name:
            it.name = ENTRY
        elif not it.is_declaration:
            it.linkage = "internal"
    passes = llvm.create_pass_builder(host(), llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    if unlinked := [it.name for it in module.functions if it.is_declaration and not it.name.startswith("llvm.")]:
        raise RuntimeError(f"The kernel must raise nothing and allocate nothing, but calls {unlinked}")
    return module


def _entry(build: Build) -> Any:
    real, lanes = numba.from_dtype(np.dtype(build.precision)), build.lanes
    _teach_numba(real, lanes)
    year, block = terms_of(build.precision), block_of(build.precision, lanes)
    for_state, for_draws = _on_the_stack(real, STATE_FIELDS * lanes), _on_the_stack(types.int64, MOST_YEARS * lanes)
    rules = rules_of(build.precision, build.tiers)
    width, paths.rules_in, paths.at_hand = len(flattened(rules)), _loader(numba.typeof(rules)), _at_hand
    signature = types.void(*[types.voidptr] * 3, real, *[types.voidptr] * 11, *[types.intp] * 7)
    floats = np.dtype(build.precision)

    def entry(  # type: ignore[no-untyped-def]
        terms, law, rails, floor, opening, surprises, last_years, chosen, spending, ends,
        wealth, places, tally, spread, ledger,
        years, drawn, drawn_years, rail_years, count, keeps_wealth, keeps_ledger,
    ) -> None:  # fmt: skip
        memory, draws = for_state(), for_draws()
        kept = _array(wealth, floats, (keeps_wealth * years, count))
        paths.live_paths(
            _array(terms, year, (years,)),
            _array(law, floats, (years, width)),
            _array(rails, floats, (rail_years, 3, LEVELS)),
            floor,
            _array(opening, floats, (STATE_FIELDS,)),
            _array(surprises, np.int64, (drawn, drawn_years)),
            _array(last_years, np.int8, (2, drawn)),
            _array(chosen, np.uint32, (count,)),
            _array(spending, floats, (count,)),
            _array(memory, block, (1,))[0],
            _array(memory, floats, (STATE_FIELDS, lanes)),
            _array(draws, np.int64, (years, lanes)),
            _array(draws, np.float32, (years, lanes, 2)),
            _array(ends, floats, (len(ENDS), count)),
            kept,
            _array(ledger, floats, (keeps_ledger * count, years, STATE_FIELDS)),
        )
        bits, counts = _array(wealth, np.int32, kept.shape), _array(tally, np.int32, (bands.BUCKETS,))
        buckets = _array(places, np.uint16, (count,))
        spread_by_year = _array(spread, floats, (years, len(PERCENTILES) + 1))
        bands.fill_bands(kept, bits, buckets, counts, spread_by_year)

    return numba.cfunc(signature, **_OPTIONS)(entry)


@intrinsic  # type: ignore[untyped-decorator]
def _array(_: Any, address: Any, kind: Any, shape: Any) -> Any:
    """As `numba.carray`, which would need Numba's runtime."""
    made = types.Array(kind.dtype, len(shape), "C")

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        array, sizes = context.make_array(made)(context, builder), cgutils.unpack_tuple(builder, arguments[2])
        item = context.get_constant(types.intp, context.get_abi_sizeof(context.get_data_type(made.dtype)))
        strides = list(accumulate(reversed(sizes[1:]), builder.mul, initial=item))[::-1]
        data = builder.bitcast(arguments[0], array.data.type)
        context.populate_array(array, data=data, shape=sizes, strides=strides, itemsize=item, meminfo=None)
        return array._getvalue()

    return made(address, kind, types.UniTuple(types.intp, len(shape))), generate


@intrinsic  # type: ignore[untyped-decorator]
def _at_hand(_: Any, record: Any) -> Any:
    """A read on one side of a choice is vectorised only if it is known to be safe, as one from the stack is."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        copy = cgutils.alloca_once(builder, context.get_data_type(record))
        copy.align, size = 64, context.get_constant(types.intp, record.size)
        size = builder.asm(
            ir.FunctionType(size.type, [size.type]), "", "=r,0", [size], False
        )  # hidden, to copy it whole
        both = [builder.bitcast(it, cgutils.voidptr_t) for it in (copy, arguments[0])]
        memcpy = builder.module.declare_intrinsic("llvm.memcpy", [cgutils.voidptr_t, cgutils.voidptr_t, size.type])
        builder.call(memcpy, [*both, size, cgutils.true_bit])
        return copy

    return record(record), generate


def _teach_numba(real: Any, lanes: int) -> None:
    """A whole number takes the precision of what it meets, as in NumPy. Numba would widen both to float64."""
    default_type_manager.set_promote(types.int64, types.float32)
    for operation in (operator.add, operator.iadd, operator.sub, operator.isub):
        fused = partial(_fused_sum, subtracts=operation in (operator.sub, operator.isub))
        lower_builtin(operation, types.float32, types.float32)(fused)
    names = {"max": _chooser(">", real), "min": _chooser("<", real), "LANES": lanes, "real": real}
    for module in COMPILED:
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__:
                register_jitable(forceinline=True, **_OPTIONS)(function)
        vars(module).update(names)


def _fused_sum(_context: Any, builder: Any, _signature: Any, both: Any, *, subtracts: bool) -> Any:
    """A product and its sum as one instruction. LLVM would choose them itself, but differently in each build."""
    for place in (1, 0):
        if getattr(both[place], "opname", None) == "fmul":
            (one, other), added = both[place].operands, both[1 - place]
            if subtracts:
                one, added = (builder.fneg(one), added) if place else (one, builder.fneg(added))
            kind = ir.FunctionType(added.type, [added.type] * 3)
            return builder.call(
                builder.module.declare_intrinsic("llvm.fmuladd", [added.type], kind), [one, other, added]
            )
    return (builder.fsub if subtracts else builder.fadd)(*both)


def _chooser(comparison: str, real: Any) -> Any:
    def choose(_: Any, one: Any, other: Any) -> Any:
        whole = isinstance(one, types.Integer) and isinstance(other, types.Integer)

        def generate(_context: Any, builder: Any, _signature: Any, both: Any) -> Any:
            if whole:
                return builder.select(builder.icmp_signed(comparison, *both), *both)
            return builder.select(builder.fcmp_ordered(comparison, *both, flags=_FLAGS), *both, flags=_FLAGS)

        kind = types.intp if whole else real
        return kind(kind, kind), generate

    return intrinsic(choose)


def _loader(shape: Any) -> Any:
    """Nested tuples of floats lie in memory as a row does. Read field by field, they would not be vectorised."""

    def load(_: Any, row: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            data = context.make_array(row)(context, builder, arguments[0]).data
            return builder.load(builder.bitcast(data, context.get_value_type(shape).as_pointer()), align=4)

        return shape(row), generate

    return intrinsic(load)


def _on_the_stack(real: Any, size: int) -> Any:
    """There the compiler knows that no argument overlaps it. It starts on a cache line, so no vector straddles two."""

    def allocate(_: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, _arguments: Any) -> Any:
            with builder.goto_entry_block():
                memory = builder.alloca(context.get_value_type(real), size)
            memory.align = 64
            return builder.bitcast(memory, context.get_value_type(types.voidptr))

        return types.voidptr(), generate

    return intrinsic(allocate)


if __name__ == "__main__":
    precision, *numbers = sys.argv[1:]
    lanes, *tiers = map(int, numbers)
    sys.stdout.buffer.write(host().emit_object(optimised(Build(precision, lanes, tuple(tiers)))))
