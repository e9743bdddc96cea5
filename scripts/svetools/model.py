"""Models the cycles of a run with the tracer, disassembler and core model of `svefold compare`.

The model of a core has no caches and no branch predictor.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from .process import ToolError, run, svefold


class Instruction(NamedTuple):
    function: str
    text: str  # as `cycles` reads it


def disassemble(program: Path, functions: Iterable[str] = ()) -> dict[int, Instruction]:
    """The instruction at each address of the named functions, or of all."""
    listing = run(svefold(), "model", f"--disassemble={program}", stdin="\n".join(functions))
    rows = (line.split("\t", 2) for line in listing.splitlines())
    return {int(address): Instruction(function, text) for address, function, text in rows}


def cycles(cpu: str, traces: Sequence[Sequence[str]]) -> list[int]:
    """The cycles that each run of instructions takes on `cpu`."""
    if not all(traces):
        raise ToolError("a trace is empty: its function never ran")
    text = "".join("\n".join(trace) + "\n\n" for trace in traces)
    return [int(count) for count in run(svefold(), "model", f"--cpu={cpu}", stdin=text).split()]
