"""Turns measurements into speed-ups, printed as a table and kept in the shape that --json writes."""
import statistics
import time
from collections.abc import Iterable
from typing import Any

from measure import REPORT_ONLY, Measured, Results, charged

SCALE = {"ms": 1e3, "us": 1e6, "MiB": 2**-20}
Json = dict[str, Any]


def make_row(name: str, unit: str, results: Results) -> Json:
    subject, *peers = results
    costs = charged({driver: result.value for driver, result in results.items()})
    speedup = {peer: costs[peer] / costs[subject] for peer in peers}
    if results[subject].status == "unchecked":  # an answer that nobody confirms cannot win
        speedup = {peer: min(ratio, 1) for peer, ratio in speedup.items()}
    if peers:
        speedup["best"] = min(speedup.values())
    return {"name": name, "unit": unit, "scored": name not in REPORT_ONLY, "speedup": speedup, "results": {
        driver: {"status": r.status, "value": r.value and r.value * SCALE[unit], "detail": r.detail.strip(),
                 "rounds": [value * SCALE[unit] for value in r.rounds]} for driver, r in results.items()}}


def shown(result: Json) -> str:
    if result["value"] is None:
        return str(result["status"]).upper()
    return f"{result['value']:.{3 if result['value'] < 1 else 2}f}" + ("*" if result["detail"] else "")


def is_valid(row: Json, column: str) -> bool:
    """Whether the subject has a figure, and so does a peer that the column stands for."""
    subject, *peers = row["results"]
    valid = {driver for driver, result in row["results"].items() if result["value"] is not None}
    return subject in valid and any(peer in valid for peer in peers if column in (peer, "best"))


def geomean(rows: list[Json], column: str) -> float | None:
    return statistics.geometric_mean(row["speedup"][column] for row in rows) if rows else None


def report(part: str, drivers: list[str], measured: Iterable[Measured]) -> Json:
    """Prints a part's table as its rows arrive, and returns it."""
    width = max(12, *(len(driver) + 5 for driver in drivers))
    columns = [*drivers[1:], "best"] if drivers[1:] else []

    def line(label: str, cells: list[str], ratios: Iterable[float | None] = ()) -> None:
        cells = cells + [f"{ratio:.2f}x" if ratio else "-" for ratio in ratios]
        print(f"{label:<30}" + "".join(f"{cell:>{width}}" for cell in cells), flush=True)

    start, rows = time.monotonic(), []
    print()
    line(part, drivers + [f"vs {column}" for column in columns])
    for row in (make_row(*item) for item in measured):
        rows.append(row)
        line(f"{row['name']} ({row['unit']})", [shown(result) for result in row["results"].values()],
             [row["speedup"][column] if row["scored"] else None for column in columns])

    table: Json = {"rows": rows, "geomean": {}, "geomean_valid": {}, "worst": None}
    scored = [row for row in rows if row["scored"]]
    if scored and columns:
        for column in columns:
            table["geomean"][column] = geomean(scored, column)
            table["geomean_valid"][column] = geomean([row for row in scored if is_valid(row, column)], column)
        line("geometric mean", [""] * len(drivers), table["geomean"].values())
        if table["geomean_valid"] != table["geomean"]:
            line("  without failed rows", [""] * len(drivers), table["geomean_valid"].values())
        worst = min(scored, key=lambda row: float(row["speedup"]["best"]))
        table["worst"] = {"name": worst["name"], "speedup": worst["speedup"]["best"]}
        print(f"worst row: {worst['name']}, {worst['speedup']['best']:.2f}x the best peer")
    for row in rows:
        for driver, result in row["results"].items():
            if result["detail"]:
                print(f"* {row['name']}, {driver}, {result['status']}: {result['detail']}")
    table["seconds"] = round(time.monotonic() - start, 1)
    print(f"took {table['seconds']} s")
    return table
