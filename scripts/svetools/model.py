"""Models the cycles of a run: llvm-mca replays the instructions that QEMU saw executed.

The model of a core has no caches and no branch predictor.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from .process import ToolError, run


class Instruction(NamedTuple):
    function: str
    text: str  # as llvm-mca reads it


def disassemble(program: Path, functions: Iterable[str] = ()) -> dict[int, Instruction]:
    """The instruction at each address of the named functions, or of all."""
    names = ",".join(functions)
    scope = f"--disassemble-symbols={names}" if names else "--disassemble"
    listing = run("llvm-objdump-22", "--no-show-raw-insn", "--mattr=+all", scope, program)
    code = {}
    function = ""
    for line in listing.splitlines():
        if label := re.fullmatch(r"[0-9a-f]+ <(.+)>:", line):
            function = label[1]
        elif row := re.match(r"\s+([0-9a-f]+):\s+(.*)", line):
            text = re.sub(r"0x[0-9a-f]+ <.*", "label", row[2].split("//")[0])
            code[int(row[1], 16)] = Instruction(function, text)
    return code


def cycles(cpu: str, traces: Sequence[Sequence[str]]) -> list[int]:
    """The cycles that each run of instructions takes on `cpu`."""
    regions = "".join(
        "\n".join(["# LLVM-MCA-BEGIN", *trace, "# LLVM-MCA-END\n"]) for trace in traces
    )
    # The trace holds the callee's instructions, so a call itself is only a branch.
    options = ["-iterations=1", "-call-latency=1", "-all-views=false", "-summary-view"]
    summary = run("llvm-mca-22", "-mtriple=aarch64", f"-mcpu={cpu}", *options, stdin=regions)
    counts = [int(count) for count in re.findall(r"Total Cycles:\s+(\d+)", summary)]
    if len(counts) != len(traces):
        raise ToolError("a trace is empty: its function never ran")
    return counts
