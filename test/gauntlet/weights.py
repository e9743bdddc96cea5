"""The cost of compiled code, as a weighted count of its instructions."""

import re
import subprocess
from collections import defaultdict
from pathlib import Path

WEIGHTS = [
    (re.compile(pattern), int(weight))
    for weight, pattern in re.findall(
        r"^(\d+) (.*)", Path(__file__).with_name("weights.txt").read_text(), re.M
    )
]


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
    return sum(next((w for p, w in WEIGHTS if p.match(text)), 1) for text in instructions)
