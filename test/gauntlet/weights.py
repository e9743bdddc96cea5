"""The cost of compiled code, as a weighted count of its instructions."""

import re
import subprocess
from collections import defaultdict
from pathlib import Path

# Rough relative cost on Neoverse cores; every other instruction costs 1.
WEIGHTS = (
    (r"[suf]divr?\s|fsqrt\s", 10),
    (r"(ld|st)\w+\s.*\[.*\bz\d+", 8),
    (r"([suf]addv|[suf](max|min)(nm)?v|(and|or|eor)v|fadda)\s", 4),
    (r"(mul|mla|mls|mad|msb|[su]mulh)\s+z|ld\w+\s|c?last[ab]\s", 2),
    (r"ret\b", 0),
)


def disassemble(obj: Path) -> dict[str, list[str]]:
    """The instructions of each function `got_NAME`, by NAME."""
    functions: dict[str, list[str]] = defaultdict(list)
    name = ""
    listing = subprocess.check_output(
        ["llvm-objdump-22", "-d", "--no-show-raw-insn", "--mattr=+all", obj], text=True
    )
    for line in listing.splitlines():
        if label := re.fullmatch(r"[0-9a-f]+ <got_(\w+)>:", line):
            name = label[1]
        elif code := re.match(r"\s+[0-9a-f]+:\s+(.*)", line):
            functions[name].append(" ".join(code[1].split("//")[0].split()))
    return functions


def cost(instructions: list[str]) -> int:
    return sum(next((w for p, w in WEIGHTS if re.match(p, text)), 1) for text in instructions)
