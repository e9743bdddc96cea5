"""Runs one program under QEMU: its checks, and the modelled cycles of its kernels."""

import json
import re
import subprocess
from dataclasses import asdict, dataclass, field
from itertools import product
from pathlib import Path

from fetch import ToolError, fingerprint, run
from suites import Unit

RUN_SECONDS = 600


@dataclass
class Behaviour:
    passed: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    cycles: dict[str, int] = field(default_factory=dict)


def emulator(bits: int) -> list[str]:
    return ["qemu-aarch64", "-cpu", f"max,sve-default-vector-length={bits // 8}"]


def invocations(unit: Unit, program: Path) -> dict[str, list[str]]:
    """Highway aborts at a failure, so each of its cases gets a process of its own."""
    if not unit.googletest:
        return {"exit status": list(unit.arguments)}
    listing = run(*emulator(unit.lengths[0]), program, "--gtest_list_tests")
    cases = [
        suite + case
        for suite, lines in re.findall(r"^(\S+\.).*\n((?:  .*\n)+)", listing, re.M)
        for case in re.findall(r"^  (\S+)", lines, re.M)
    ]
    return {case: [f"--gtest_filter={case}"] for case in cases}


def execute(unit: Unit, program: Path) -> Behaviour:
    """A check is a clean exit, a GoogleTest case, or a kernel with its digest."""
    seen = Behaviour()
    for (name, arguments), bits in product(invocations(unit, program).items(), unit.lengths):
        command = ["prlimit", f"--cpu={RUN_SECONDS}", "--core=0", *emulator(bits), str(program)]
        done = subprocess.run(
            [*command, *arguments], cwd=program.parent, capture_output=True, errors="replace"
        )
        (seen.failed if done.returncode else seen.passed).append(f"{name} at {bits} bits")
        digests = re.findall(r"^\S+ [0-9a-f]{16}$", done.stdout, re.M)
        seen.passed += [f"{digest} at {bits} bits" for digest in digests]
        # An Eigen test that stops at a bug of its own must still get as far as on stock.
        stops = re.findall(r"failed in .*/(\S+ \(\d+\))$", done.stderr, re.M)
        seen.passed += [f"reaches {place} at {bits} bits" for place in stops]
    if unit.model and not seen.failed:
        seen.cycles = model_cycles(unit, program)
    return seen


def model_cycles(unit: Unit, program: Path) -> dict[str, int]:
    """Replays the instructions that each kernel executes on llvm-mca's model of a core."""
    listing = run("llvm-objdump-22", "-d", "--no-show-raw-insn", "--mattr=+all", program)
    mark = int(re.findall(r"^([0-9a-f]+) <hot_mark>:", listing, re.M)[0], 16)
    code = {
        int(address, 16): re.sub(r"0x[0-9a-f]+ <.*", "label", text.split("//")[0])
        for address, text in re.findall(r"^ +([0-9a-f]+):\s+(.*)", listing, re.M)
    }
    log = program.parent / "trace.log"
    tracing = ["-singlestep", "-d", "exec,nochain", "-D", log]
    names = run(*emulator(unit.lengths[0]), *tracing, program, "trace").split()
    stretches: list[list[str]] = [[]]
    for text in re.findall(r"\[[0-9a-f]+/([0-9a-f]+)/", log.read_text()):
        if int(text, 16) == mark:
            stretches.append([])
        else:
            stretches[-1].append(code[int(text, 16)])
    if len(stretches) != 2 * len(names) + 1:
        raise ToolError(f"the trace of {program} does not match its kernels")
    mca = ["llvm-mca-22", "-mtriple=aarch64", f"-mcpu={unit.model}", "-iterations=1"]
    mca += ["-call-latency=1", "-all-views=false", "-summary-view"]
    return {
        name: int(re.findall(r"Total Cycles:\s+(\d+)", run(*mca, stdin="\n".join(trace) + "\n"))[0])
        for name, trace in zip(names, stretches[1::2])
    }


def behaviour(unit: Unit, program: Path, cache: Path, fresh: bool) -> Behaviour:
    """Emulation takes longest, so a program that has run before is not run again."""
    tools = Path(__file__).read_bytes(), run("qemu-aarch64", "--version")
    saved = cache / f"run-{fingerprint(unit, program.read_bytes(), tools)}.json"
    if fresh or not saved.exists():
        saved.write_text(json.dumps(asdict(execute(unit, program))))
    return Behaviour(**json.loads(saved.read_text()))
