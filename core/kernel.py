"""How a hot loop is compiled."""

from collections.abc import Callable
from typing import Any, cast

import numba
from numpy.typing import NDArray

type Array = NDArray[Any]


def kernel[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first use, keep the machine code on disk, and release the GIL while it runs.

    Kernels check no bounds. Numba's cache notices only edits to a kernel's own file, so delete
    `__pycache__` after changing a kernel that another file calls.
    """
    return cast(Callable[P, R], numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inlined[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Compile a kernel's helper without counting references to its arrays, which would cost more than it.

    Such a helper can neither allocate nor return an array.
    """
    return cast(Callable[P, R], numba.njit(forceinline=True, error_model="numpy", _nrt=False)(function))


def _load_eight(typing: Any, data: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(data)(context, builder, arguments[0])
        pointer = context.get_value_type(numba.int64).as_pointer()
        return builder.load(builder.bitcast(builder.gep(array.data, [arguments[1]]), pointer), align=1)

    return numba.int64(data, numba.int64), generate


load_eight: Callable[[Array, int], int] = numba.extending.intrinsic(_load_eight)
"""Within a kernel: the eight bytes from a place in a byte array, as one little-endian number."""


@inlined
def lower_bound(values: Array, low: int, high: int, target: int) -> int:
    """The first place in the sorted `values[low:high]` that holds at least `target`, or `high`.

    Gallops from `low`, so a walk over ascending targets costs the log of each step, not of the list.
    """
    step = 8
    while low + step < high and values[low + step] < target:
        low += step
        step *= 4
    size = min(step, high - low)
    while size > 1:
        half = size >> 1
        low += half * (values[low + half - 1] < target)
        size -= half
    return low + 1 if size == 1 and values[low] < target else low
