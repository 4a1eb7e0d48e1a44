"""Takes each row's figures from every driver in turn, and checks the drivers' answers against each other."""
import functools
import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from header import Kernel

TIME_LIMIT = 60  # seconds per process
PENALTY = 10  # a failure is charged this many times the row's slowest valid figure
SETTLED = 1.05  # two rounds agree when within this ratio
WARM_UP = 0.5  # seconds of launches before a steady figure
RUN_SAMPLES = 50  # in a short run
OVERHEADS = {
    "round_trip": "us", "tiny_launches": "us", "event_chain": "us", "fan_out": "us",
    "read_4_bytes": "us", "map_unmap": "us", "create_release": "us", "copy_256m": "ms",
    "fill_256m": "ms", "start_up": "ms", "peak_rss": "MiB", "idle_cpu": "ms", "replay": "us",
}
REPORT_ONLY = {"idle_cpu", "replay"}
CACHE_STATES = ("cold", "warm")


class Failure(Exception):
    """Its arguments are a one-word status and the details."""


@dataclass(frozen=True)
class Method:
    """How a process times a kernel."""
    figure: Callable[[float, float, float], float]  # from the build, the opening samples and the steady one
    opening: int = 1
    warm_up: float = 0
    starts_cold: bool = True  # two rounds share a new home: the first is cold, the second warm


STEADY = Method(lambda build, opening, steady: steady, warm_up=WARM_UP, starts_cold=False)
BUILD = Method(lambda build, opening, steady: build + max(opening - steady, 0))
RUN = Method(lambda build, opening, steady: build + opening, RUN_SAMPLES)


@dataclass
class Result:
    """One driver's showing on one row."""
    rounds: list[float] = field(default_factory=list)
    status: str = "ok"
    detail: str = ""

    def fail(self, status: str, detail: str) -> None:
        if self.status == "ok":
            self.status, self.detail = status, detail

    @property
    def settled(self) -> bool:
        return len(self.rounds) >= 2 and sorted(self.rounds)[1] <= SETTLED * min(self.rounds)

    @property
    def value(self) -> float | None:
        return min(self.rounds) if self.status in ("ok", "unchecked") else None


Results = dict[str, Result]  # by driver, the subject first
Measured = tuple[str, str, Results]  # a row's name, unit and results
Answer = tuple[str, ...]  # the files that hold a kernel's outputs


def charged(values: dict[str, float | None]) -> dict[str, float]:
    worst = max((value for value in values.values() if value is not None), default=1)
    return {name: PENALTY * worst if value is None else max(value, 1e-9) for name, value in values.items()}


@dataclass
class Bench:
    drivers: dict[str, str]  # vendors folders, by name
    rounds: int
    programs: Path
    work: Path

    def call(self, program: str, *args: str, driver: str = "", home: Path | None = None) -> dict[str, str]:
        """Runs a host program and returns what it printed. With `home`, drivers' caches go there."""
        env = {k: v for k, v in os.environ.items() if not k.startswith("OCL_ICD_")}
        if driver:
            env["OCL_ICD_VENDORS"] = self.drivers[driver]
        if home:
            home.mkdir(exist_ok=True)
            env = {k: v for k, v in env.items() if not k.endswith("_CACHE_DIR")}
            env.update(HOME=str(home), XDG_CACHE_HOME=str(home), TMPDIR=str(home))
        start = time.clock_gettime(time.CLOCK_MONOTONIC)
        try:
            done = subprocess.run([self.programs / f"bench-{program}", *args], env=env, cwd=self.work,
                                  timeout=TIME_LIMIT, capture_output=True, text=True, errors="replace")
        except subprocess.TimeoutExpired:
            raise Failure("timeout", f"no result in {TIME_LIMIT} s") from None
        said = " ".join(done.stderr.split())[-300:]
        if done.returncode < 0:
            raise Failure("crash", f"{signal.strsignal(-done.returncode)} {said}".strip())
        if done.returncode:
            raise Failure("wrong" if done.returncode == 2 else "error", said)
        printed = dict(re.findall(r"^(\w+) (.+)$", done.stdout, re.M))
        if not printed:
            raise Failure("error", f"exited without a result {said}".strip())
        if "clock" in printed:
            printed["value"] = str(float(printed["clock"]) - start)
        return printed

    def alternate(self, rounds: int, measure: Callable[[str], float], settle: bool = False) -> Results:
        """Calls measure(driver) in turn, with a different driver going first in each round.
        With `settle`, a driver whose two best figures already agree is spared the last round."""
        names = list(self.drivers)
        results = {name: Result() for name in names}
        for turn in range(rounds):
            for name in names[turn % len(names):] + names[:turn % len(names)]:
                if settle and turn == rounds - 1 and results[name].settled:
                    continue
                if results[name].status == "ok":
                    try:
                        results[name].rounds.append(measure(name))
                    except Failure as failure:
                        results[name].fail(*failure.args)
        return results

    def scratch(self) -> "tempfile.TemporaryDirectory[str]":
        return tempfile.TemporaryDirectory(dir=self.work, ignore_cleanup_errors=True)

    def time_kernel(self, kernel: Kernel, method: Method) -> Results:
        """Times a kernel on every driver, then checks every round's answer."""
        answers: dict[str, set[Answer]] = {name: set() for name in self.drivers}
        launch = [kernel.launch[key] for key in ("options", "launches", "global", "local")]
        with self.scratch() as folder:
            def measure(driver: str) -> float:
                printed = self.call("launch", "time", str(kernel.path), kernel.name, *launch, folder,
                                    str(method.opening), str(method.warm_up), *kernel.args, driver=driver,
                                    home=Path(folder, f"home-{driver}") if method.starts_cold else None)
                answers[driver].add(tuple(printed[f"output{output.position}"] for output in kernel.outputs))
                return method.figure(*(float(printed[key]) for key in ("build", "opening", "steady")))
            rounds = len(CACHE_STATES) if method.starts_cold else self.rounds
            results = self.alternate(rounds, measure, settle=not method.starts_cold)
            self.judge(kernel, results, answers)
        return results

    def judge(self, kernel: Kernel, results: Results, answers: dict[str, set[Answer]]) -> None:
        """A driver is right if all its answers match one of another driver's. One that matches nobody
        is wrong if others match; if nobody matches, the doubt goes against the subject."""
        @functools.cache
        def difference(mine: Answer, theirs: Answer) -> str:
            for output, a, b in zip(kernel.outputs, mine, theirs):
                bad = a != b and int(self.call("launch", "compare", output.kind, output.tolerance, a, b)["bad"])
                if bad > output.outliers * output.count:
                    return f"{bad} of {output.count} elements of '{output.name}' differ"
            return ""

        def objections(name: str) -> dict[str, str] | None:
            others = [(other, theirs) for other in answers if other != name for theirs in answers[other]]
            for mine in answers[name]:
                if all(difference(*sorted((mine, theirs))) for _, theirs in others):
                    return {other: difference(*sorted((mine, theirs))) for other, theirs in others}
            return None

        verdicts = {name: objections(name) for name in results if answers[name]}
        for name, against in verdicts.items():
            if against is None:
                continue
            detail = "; ".join(f"{text} from {other}'s" for other, text in against.items())
            if len(verdicts) > 2 and None in verdicts.values():
                results[name].fail("wrong", detail)
            elif against and name == next(iter(self.drivers)):
                results[name].fail("differs", detail)
            else:
                results[name].fail("unchecked", detail or "no other driver gave an answer")

    def kernels(self, kernels: list[Kernel]) -> Iterator[Measured]:
        for kernel in kernels:
            yield kernel.name, "ms", self.time_kernel(kernel, STEADY)

    def runs(self, kernels: list[Kernel]) -> Iterator[Measured]:
        for kernel in kernels:
            results = self.time_kernel(kernel, RUN)
            for i, state in enumerate(CACHE_STATES):
                yield f"{kernel.name}_{state}", "ms", {
                    name: Result(r.rounds[i:i + 1], r.status, r.detail) for name, r in results.items()}

    def overheads(self, tests: list[str]) -> Iterator[Measured]:
        for test in tests:
            yield test, OVERHEADS[test], self.alternate(
                1 if test == "idle_cpu" else self.rounds,
                lambda driver: float(self.call("overheads", test, driver=driver)["value"]))

    def builds(self, kernels: list[Kernel], trivial: bool) -> Iterator[Measured]:
        if trivial:
            yield from self.trivial_builds()
        if kernels:
            each = {kernel.name: self.time_kernel(kernel, BUILD) for kernel in kernels}
            for i, state in enumerate(CACHE_STATES):
                yield f"kernel_set_{state}", "ms", self.total(each, i)

    def trivial_builds(self) -> Iterator[Measured]:
        warm: dict[str, list[float]] = {name: [] for name in self.drivers}

        def cold_then_warm(driver: str) -> float:
            with self.scratch() as home:
                first, second = (float(self.call("overheads", "first_result", driver=driver, home=Path(home))["value"])
                                 for _ in CACHE_STATES)
            warm[driver].append(second)
            return first

        cold = self.alternate(self.rounds, cold_then_warm)
        yield "trivial_cold", "ms", cold
        yield "trivial_warm", "ms", {name: Result(warm[name], r.status, r.detail) for name, r in cold.items()}

    def total(self, each: dict[str, Results], index: int) -> Results:
        """Sums round `index` over the kernels, each failure charged as it would be in a row."""
        totals = {name: Result([0]) for name in self.drivers}
        for kernel, results in each.items():
            costs = charged({name: r.value and r.rounds[index] for name, r in results.items()})
            for name, r in results.items():
                totals[name].rounds[0] += costs[name]
                if r.value is None:
                    totals[name].detail += f"charged for {kernel} ({r.status}). "
        for name, result in totals.items():
            if all(results[name].value is None for results in each.values()):
                result.fail("error", "no kernel gave a right answer")
        return totals
