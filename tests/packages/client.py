"""client.py FOLDER MODULE: PyOpenCL runs kernels, one of them from SPIR-V, on the driver installed in FOLDER."""
import os
import sys
from pathlib import Path

import numpy as np
import pyopencl as cl
import pyopencl.array as array
import pyopencl.clmath as clmath

folder, module = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).read_bytes()
platform, = [platform for platform in cl.get_platforms() if platform.name == "CharCL"]
os.chdir("/")  # a driver that was named by a relative path must still find its compiler
queue = cl.CommandQueue(cl.Context(platform.get_devices()))

numbers = np.arange(1000, dtype=np.uint32)
squares = array.to_device(queue, numbers)
cl.Program(queue.context, module).build().square(queue, numbers.shape, None, squares.data)
np.testing.assert_array_equal(squares.get(), numbers**2)
assert array.sum(squares).get() == (numbers**2).sum()

# SLEEF makes these, and libgcc the rounding from double to half.
reals = np.linspace(1, 20, 1000)
on_device = array.to_device(queue, reals)
np.testing.assert_allclose(clmath.cbrt(on_device).get(), np.cbrt(reals), rtol=1e-14)
halves = array.empty(queue, reals.shape, np.float16)
cl.Program(queue.context, """#pragma OPENCL EXTENSION cl_khr_fp16 : enable
    kernel void narrow(global double *x, global half *y) { y[get_global_id(0)] = x[get_global_id(0)]; }
""").build().narrow(queue, reals.shape, None, on_device.data, halves.data)
np.testing.assert_array_equal(halves.get(), reals.astype(np.float16))

mapped = {line.split(maxsplit=5)[5] for line in Path("/proc/self/maps").read_text().splitlines() if "libcharcl" in line}
assert mapped and all(folder in Path(library).parents for library in mapped), mapped
print(f"PyOpenCL ran its kernels on glibc {os.confstr('CS_GNU_LIBC_VERSION').split()[1]}")
