"""CLBlast, untuned, against NumPy's OpenBLAS."""
import ctypes
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array

from workload import ON_OPENCL, Call, chosen, time_row

ROW_MAJOR, NOT_TRANSPOSED = 101, 111
CASES = ["sgemm_1024", "sgemm_256", "dgemm_1024", "sgemv_4096"]


def operand(array: Any) -> list[Any]:
    """Its buffer, offset and step."""
    step = len(array) if array.ndim == 2 else 1
    return [ctypes.c_void_p(array.data.int_ptr), ctypes.c_size_t(0), ctypes.c_size_t(step)]


def product(queue: Any, routine: str, matrix: Any, other: Any) -> Call:
    function = ctypes.CDLL("libclblast.so.1")["CLBlast" + routine.capitalize()]
    real = ctypes.c_float if matrix.dtype == np.float32 else ctypes.c_double
    a, b, out = (cl.array.to_device(queue, array) for array in (matrix, other, np.zeros_like(other)))
    shape = [NOT_TRANSPOSED] * b.ndim + [ctypes.c_size_t(len(a))] * (b.ndim + 1)

    def call() -> Any:
        if status := function(ROW_MAJOR, *shape, real(1), *operand(a), *operand(b), real(0), *operand(out),
                              ctypes.byref(ctypes.c_void_p(queue.int_ptr)), None):
            raise RuntimeError(f"{routine} gave the status {status}")
        queue.finish()
        return out
    return call


def main() -> None:
    names = chosen(CASES)
    queue = cl.CommandQueue(cl.create_some_context(False)) if ON_OPENCL else None
    for name in names:
        routine, size = name.split("_")
        n, kind, random = int(size), np.float32 if name[0] == "s" else np.float64, np.random.default_rng(1).random
        a, b = random((n, n), kind), random((n, n) if routine.endswith("mm") else n, kind)
        if ON_OPENCL:
            time_row(name, product(queue, routine, a, b), lambda out: out.get().sum(), 0.7, 200)
        else:
            time_row(name, lambda: a @ b, np.sum, 0.7, 200)


if __name__ == "__main__":
    main()
