"""darktable-cli exports a made-up Bayer image of 3 megapixels. It takes only a device that calls itself a GPU.

The first time is a whole process's, and the steady one the pixel pipeline's in later processes."""
import re
import struct
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from workload import ON_OPENCL, chosen, print_row

WIDTH, HEIGHT = 2000, 1500
VALUES_AT, PIXELS_AT = 1024, 4096
BYTE, TEXT, SHORT, LONG, RATIO, SIGNED_RATIO = 1, 2, 3, 4, 5, 10  # TIFF's types
SRGB_FROM_XYZ = [3.24, -1.537, -0.499, -0.969, 1.876, 0.042, 0.056, -0.204, 1.057]
TAGS: list[tuple[int, int, list[float] | bytes]] = [
    (254, LONG, [0]), (256, LONG, [WIDTH]), (257, LONG, [HEIGHT]),
    (258, SHORT, [16]), (259, SHORT, [1]), (262, SHORT, [32803]),  # 16 bits, uncompressed, behind a colour filter
    (271, TEXT, b"Made\0"), (272, TEXT, b"Up\0"),
    (273, LONG, [PIXELS_AT]), (277, SHORT, [1]), (278, LONG, [HEIGHT]), (279, LONG, [2 * WIDTH * HEIGHT]),  # one strip
    (33421, SHORT, [2, 2]), (33422, BYTE, [0, 1, 1, 2]),  # the filter
    (50706, BYTE, [1, 4, 0, 0]), (50708, TEXT, b"Made Up\0"),  # DNG's version, and the camera
    (50717, LONG, [65535]), (50721, SIGNED_RATIO, SRGB_FROM_XYZ), (50728, RATIO, [1, 1, 1]), (50778, SHORT, [21]),
]


def packed(kind: int, value: float) -> bytes:
    if kind in (RATIO, SIGNED_RATIO):
        return struct.pack("<ii", int(value * 1000), 1000)
    return struct.pack({SHORT: "<H", LONG: "<I"}.get(kind, "B"), value)


def make_dng() -> bytes:
    y, x = np.mgrid[:HEIGHT, :WIDTH].astype(np.float32)
    scene = 0.2 + 0.1 * np.sin(x / 90 + x % 2 - y % 2) * np.cos(y / 70) + 0.15 * ((x // 200 + y // 200) % 2)
    pixels = np.random.default_rng(1).poisson(scene * 4000).astype("<u2") * 16
    directory, long_values = b"II*\0" + struct.pack("<IH", 8, len(TAGS)), b""
    for tag, kind, values in TAGS:
        data = b"".join(packed(kind, value) for value in values)
        if len(data) > 4:
            data, long_values = struct.pack("<I", VALUES_AT + len(long_values)), long_values + data
        directory += struct.pack("<HHI4s", tag, kind, len(values), data)
    return (directory.ljust(VALUES_AT, b"\0") + long_values).ljust(PIXELS_AT, b"\0") + bytes(pixels)


def export(folder: Path, output: Path) -> float:
    """Returns the pixel pipeline's seconds."""
    path = ["--conf", "opencl=TRUE", "--conf", "opencl_disable_drivers_blacklist=TRUE"]
    log = subprocess.run(["darktable-cli", folder / "in.dng", output, "--core", "--configdir", folder, "--cachedir",
                          folder, "-d", "perf", "-d", "opencl", *(path if ON_OPENCL else ["--disable-opencl"])],
                         stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=True).stdout
    took = re.search(r"pixel pipeline processing took ([\d.]+)", log)
    if not took or ON_OPENCL != ("on GPU" in log):
        raise RuntimeError(f"darktable did not take the path that it was asked to:\n{log}")
    return float(took[1])


def main() -> None:
    chosen([])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "in.dng").write_bytes(make_dng())
        start = time.perf_counter()
        export(folder, folder / "first.ppm")
        first = time.perf_counter() - start
        steady = min(export(folder, folder / f"{again}.ppm") for again in range(2))
        samples = np.frombuffer((folder / "first.ppm").read_bytes()[-6 * WIDTH * HEIGHT:], ">u2")
    print_row("darktable_default", first, steady, samples.mean() / 256)


if __name__ == "__main__":
    main()
