"""Reads the header of a benchmark kernel, which README.md describes."""
import math
import re
import sys
from dataclasses import dataclass
from pathlib import Path

IMAGES = {"rgba8": "uchar", "rgbaf": "float"}
ARRAY = re.compile(r"(in|out|inout|local) (\w+)\[(.+?)\](?: (const|rand|ramp)\((.+)\))?"
                   r"(?: tol=(\S+))?(?: outliers=(\S+))?")


@dataclass(frozen=True)
class Output:
    position: int
    name: str
    kind: str
    count: int
    tolerance: str
    outliers: float


class Kernel:
    """A .cl file and the launch that its header describes."""

    def __init__(self, path: Path, scale: int = 1) -> None:
        self.path, self.name, self.scale = path, path.stem, scale
        self.launch = {"options": "", "launches": "1", "local": ""}
        self.names: dict[str, float] = {}
        self.args: list[str] = []
        self.outputs: list[Output] = []
        for key, text in re.findall(r"^// @(\w+) +(.*\S)", path.read_text(), re.M):
            try:
                self.parse(key, " ".join(text.split()))
            except (ValueError, SyntaxError, NameError, TypeError) as error:
                sys.exit(f"{path}: @{key} {text}: {error}")
        if "global" not in self.launch or not self.outputs:
            sys.exit(f"{path}: the header needs @global and at least one output")

    def numbers(self, text: str) -> list[float]:
        return list(eval(f"[{text}]", {"__builtins__": {}}, self.names))

    def parse(self, key: str, text: str) -> None:
        if key == "let":
            for name, value in (item.split("=") for item in text.split(",")):
                number, = self.numbers(value)
                self.names[name.strip()] = number * (self.scale if name.strip() == "N" else 1)
        elif key == "options":
            self.launch[key] = text
        elif key in ("global", "local", "launches"):
            self.launch[key] = "" if text == "none" else " ".join(f"{n:d}" for n in self.numbers(text))
        elif key == "arg":
            self.parse_arg(*text.split(" ", 1))
        else:
            raise ValueError("unknown key")

    def parse_arg(self, name: str, text: str) -> None:
        if not (match := ARRAY.fullmatch(text)):
            kind, value = text.split(" = ")
            self.args.append(f"scalar {kind} 1 0 const {self.numbers(value)[0]} 0")
            return
        role, kind, sizes, fill, bounds, tolerance, outliers = match.groups()
        shape = [int(size) for size in self.numbers(sizes)]
        count, width = math.prod(shape), 0
        if kind in IMAGES:
            kind, count, width = IMAGES[kind], 4 * count, shape[0]
        if role in ("out", "inout"):
            self.outputs.append(Output(len(self.args), name, kind, count, tolerance or "0", float(outliers or 0)))
        a, b = (self.numbers(bounds or "0") + [0])[:2]
        self.args.append(f"{role} {kind} {count} {width} {fill or 'const'} {a} {b}")
