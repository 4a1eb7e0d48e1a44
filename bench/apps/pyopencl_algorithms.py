"""PyOpenCL's algorithms on 4 Mi elements, against NumPy on one thread. NumPy sorts by other algorithms."""
import functools
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl import algorithm, array, bitonic_sort, clmath, clrandom

from workload import ON_OPENCL, Call, chosen, time_row

N = 1 << 22


def native_cases(reals: Any, digits: Any, keys: Any) -> dict[str, Call]:
    random = np.random.default_rng(1).random
    return {
        "sum": reals.sum,
        "dot": lambda: reals @ reals,
        "expression": lambda: np.sin(reals) * 2 + reals,
        "scan": lambda: np.cumsum(digits, dtype=np.int32),
        "copy_if": lambda: digits[digits > 3],
        "radix_sort_1m": lambda: np.sort(keys)[::1000],
        "bitonic_sort_1m": lambda: np.sort(keys)[::1000],
        "random": lambda: random(N, np.float32),
    }


def opencl_cases(*inputs: Any) -> dict[str, Call]:
    queue = cl.CommandQueue(cl.create_some_context(False))
    reals, digits, keys = (array.to_device(queue, values) for values in inputs)

    @functools.cache
    def made(kind: Any, *args: Any, **options: Any) -> Any:
        """At its first use, so that its builds count there."""
        return kind(queue.context, *args, **options)

    def copy_if() -> Any:
        out, count, _ = algorithm.copy_if(digits, "ary[i] > 3")
        return out[:int(count.get())]

    def radix_sort() -> Any:
        (ordered,), _ = made(algorithm.RadixSort, "int *ary", "ary[i]", ("ary",))(keys, key_bits=31)
        return ordered.get()[::1000]

    def finish(call: Call) -> Any:
        result = call()
        queue.finish()
        return result

    cases: dict[str, Call] = {
        "sum": lambda: array.sum(reals),
        "dot": lambda: array.dot(reals, reals),
        "expression": lambda: clmath.sin(reals) * 2 + reals,
        "scan": lambda: array.cumsum(digits),
        "copy_if": copy_if,
        "radix_sort_1m": radix_sort,
        "bitonic_sort_1m": lambda: made(bitonic_sort.BitonicSort)(keys.copy())[0].get()[::1000],
        "random": lambda: made(clrandom.PhiloxGenerator, seed=1).uniform(queue, N, np.float32),
    }
    return {name: functools.partial(finish, call) for name, call in cases.items()}


def total(result: Any) -> Any:
    return np.sum(result.get() if isinstance(result, array.Array) else result, dtype=np.float64)


def main() -> None:
    generator = np.random.default_rng(1)
    keys, reals = generator.integers(0, 1 << 31, N, np.int32), generator.random(N, np.float32)
    inputs = reals, keys & 7, keys[:N // 4]
    cases = opencl_cases(*inputs) if ON_OPENCL else native_cases(*inputs)
    for name in chosen(cases):
        time_row(f"pyopencl_{name}", cases[name], total, 6, 16)


if __name__ == "__main__":
    main()
