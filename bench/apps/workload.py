"""What the programs in this folder share. Each is run as: PROGRAM opencl|native [CASE ...]"""
import sys
import time
from collections.abc import Callable, Iterable
from typing import Any

ON_OPENCL = sys.argv[1:2] == ["opencl"]
Call = Callable[[], Any]


def chosen(cases: Iterable[str]) -> list[str]:
    known = list(cases)
    if sys.argv[1:2] not in (["opencl"], ["native"]) or not set(sys.argv[2:]) <= set(known):
        sys.exit(f"usage: {sys.argv[0]} opencl|native [{' '.join(known)}]")
    return sys.argv[2:] or known


def print_row(name: str, first: float, steady: float, checksum: float) -> None:
    print(f"{name} {first:.6f} {steady:.6f} {checksum:.7g}", flush=True)


def time_row(name: str, call: Call, checksum: Callable[[Any], Any], seconds: float, most: int) -> None:
    """Prints the first call's time, the best of at least three more, and a checksum of the last result."""
    times: list[float] = []
    while len(times) < 4 or (len(times) < most and min(times) * len(times) < seconds):
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    print_row(name, times[0], min(times[1:]), float(checksum(result)))
