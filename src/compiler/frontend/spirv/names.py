"""Writes the names of SPIR-V's instructions as tables in C, from the grammar in Khronos's SPIRV-Headers.

usage: names.py FOLDER_OF_GRAMMARS OUTPUT
"""
import json
import sys
from pathlib import Path


def table(name: str, grammar: Path) -> str:
    instructions = json.loads(grammar.read_text())["instructions"]
    names = {each["opcode"]: each["opname"] for each in reversed(instructions)}  # the first of several
    rows = "".join(f'    {{ {opcode}, "{names[opcode]}" }},\n' for opcode in sorted(names))
    return f"static const struct named {name}[] = {{\n{rows}}};\n"


folder, output = map(Path, sys.argv[1:])
output.write_text(table("opcodes", folder / "spirv.core.grammar.json")
                  + table("extended", folder / "extinst.opencl.std.100.grammar.json"))
