"""The kernels of patterns.cl, which are our own, of kinds that applications have. They have no native twin."""
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

from workload import chosen, time_row

WIDTH, HEIGHT = 2000, 1500
IMAGE = 1000, 750


def main() -> None:
    context = cl.create_some_context(False)
    queue = cl.CommandQueue(context)
    program = cl.Program(context, Path(__file__).with_suffix(".cl").read_text()).build()
    values, copied = np.random.default_rng(1).random(WIDTH * HEIGHT, np.float32), cl.mem_flags.COPY_HOST_PTR
    source, result = (cl.Buffer(context, copied, hostbuf=values) for _ in range(2))
    rgba = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
    image, blurred = (cl.create_image(context, copied, rgba, IMAGE, hostbuf=values) for _ in range(2))

    def columns(group: int) -> list[Any]:
        rows = -(-HEIGHT // group) * group
        return ["columns", (WIDTH, rows), (1, group), source, result, cl.LocalMemory(4 * group),
                np.int32(WIDTH), np.int32(HEIGHT)]

    def checksum(of_image: bool) -> Any:
        back = np.empty_like(values)
        if of_image:
            cl.enqueue_copy(queue, back, blurred, origin=(0, 0), region=IMAGE)
        else:
            cl.enqueue_copy(queue, back, result)
        return back.sum(dtype=float)

    cases: dict[str, list[Any]] = {  # the kernel, the global and local sizes, and the arguments
        "partners": ["partners", (16384,), (8,), result, cl.LocalMemory(256), np.int32(50)],
        "columns": columns(context.devices[0].max_work_group_size),
        "columns_256": columns(256),
        "taps": ["taps", IMAGE, None, image, blurred],
        "pairs": ["pairs", (12,), (1,), result, source, np.int32(2048)],
    }
    for name in chosen(cases):
        kernel = cl.Kernel(program, cases[name][0])
        cl.enqueue_copy(queue, result, values)
        time_row(name, lambda: kernel(queue, *cases[name][1:]).wait(), lambda _: checksum(name == "taps"), 0.4, 200)


if __name__ == "__main__":
    main()
