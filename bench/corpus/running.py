"""Links one compiled file to its callers, and runs it for its results and its modelled cycles."""

import bisect
import json
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from building import CLANG, Store, digest
from svetools import model
from svetools.emulator import Emulator
from svetools.process import ToolError, run

VECTOR_BITS = {"neoverse-v2": 128, "neoverse-v1": 256}
SIZES = (16, 100, 1000)
CHECKED_SIZES = (1, 16, 37, 64, 100, 257, 1000)
# Results are compared at this length as well as the core's.
LONG_BITS = 512


class Outcome(NamedTuple):
    digests: list[str]
    cycles: dict[int, int]


def link(objects: list[Path], program: Path) -> None:
    # What the cases never call is left out, such as fallbacks and error reports.
    options = ["-static", "-fuse-ld=lld", "-Wl,--unresolved-symbols=ignore-all"]
    run(*CLANG, *options, *objects, "-lstdc++", "-lm", "-o", program)


def traces(
    program: Path, bits: int, cases: list[str], sizes: list[int]
) -> list[list[tuple[int, str]]]:
    """The instructions that each case executes between its marks, at each size."""
    listing = run("llvm-nm-22", "--numeric-sort", "--defined-only", program).splitlines()
    symbols = [(int(row[0], 16), row[2]) for row in map(str.split, listing)]
    mark = next(address for address, name in symbols if name == "corpus_mark")
    # The stubs through which the C library picks a routine lie after .text, and have no symbols.
    sections = map(str.split, run("llvm-size-22", "-A", program).splitlines())
    text_end = next(int(row[1]) + int(row[2]) for row in sections if row[:1] == [".text"])
    traced = range(mark, text_end)
    _, addresses = Emulator().trace(bits, program, *cases, "--", *sizes, within=traced)
    marks = [at for at, address in enumerate(addresses) if address == mark]
    if len(marks) != 2 * len(cases) * len(sizes):
        raise ToolError(f"the trace of {cases[0]} does not match its marks")
    # The first mark's return and the call of the second are not the case's.
    stretches = [addresses[start + 1 : end - 1] for start, end in zip(marks[::2], marks[1::2])]
    starts = [address for address, _ in symbols]
    owners = {starts[bisect.bisect_right(starts, at) - 1] for at in set().union(*stretches)}
    code = model.disassemble(program, [name for address, name in symbols if address in owners])
    return [[(address, code[address].text) for address in stretch] for stretch in stretches]


def profile(objects: list[Path], cpu: str, case: str, size: int) -> str:
    """Each instruction that the case executes, with how often."""
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "program")
        link(objects, program)
        counts = Counter(traces(program, VECTOR_BITS[cpu], [case], [size])[0])
    return "".join(f"{counts[step]:6} {step[1].rstrip()}\n" for step in sorted(counts))


def modelled(store: Store, cpu: str, runs: list[list[str]]) -> list[int]:
    """Models only the runs that it has not seen, so a function that is unchanged costs nothing."""
    saved = [store.path(".cycles", (cpu, trace)) for trace in runs]
    new = {path: trace for path, trace in zip(saved, runs) if not path.exists()}
    for (path, trace), count in zip(new.items(), new and model.cycles(cpu, list(new.values()))):
        store.file(path.suffix, (cpu, trace), lambda out: out.write_text(str(count)))
    return [int(path.read_text()) for path in saved]


def outcomes(
    store: Store, objects: list[Path], cpu: str, cases: list[str], sizes: list[int]
) -> dict[str, Outcome]:
    def make(out: Path) -> None:
        with tempfile.TemporaryDirectory() as folder:
            program = Path(folder, "program")
            link(objects, program)
            printed = [
                Emulator().run(bits, program, *cases, "--", *CHECKED_SIZES).split()
                for bits in (VECTOR_BITS[cpu], LONG_BITS)
            ]
            runs = traces(program, VECTOR_BITS[cpu], cases, sizes)
        counts = modelled(store, cpu, [[text for _, text in steps] for steps in runs])
        out.write_text(json.dumps([printed, counts]))

    key = list(map(digest, objects)), cpu, cases, sizes, CHECKED_SIZES, LONG_BITS
    printed, counts = json.loads(store.file(".json", key, make).read_text())
    each = len(CHECKED_SIZES)
    return {
        case: Outcome(
            [line for lines in printed for line in lines[at * each : (at + 1) * each]],
            dict(zip(sizes, counts[at * len(sizes) :])),
        )
        for at, case in enumerate(cases)
    }
