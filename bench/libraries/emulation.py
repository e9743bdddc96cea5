"""Runs one program under QEMU: its checks, and the modelled cycles of its kernels."""

import json
import re
import subprocess
from dataclasses import asdict, dataclass, field
from itertools import product
from pathlib import Path

from svetools.fetch import fingerprint
from suites import Unit
from svetools import model
from svetools.emulator import Emulator
from svetools.process import ToolError, limited

RUN_SECONDS = 600
QEMU = Emulator()


@dataclass
class Behaviour:
    passed: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    cycles: dict[str, int] = field(default_factory=dict)


def invocations(unit: Unit, program: Path) -> dict[str, list[str]]:
    """Highway aborts at a failure, so each of its cases gets a process of its own."""
    if not unit.googletest:
        return {"exit status": list(unit.arguments)}
    listing = QEMU.run(unit.lengths[0], program, "--gtest_list_tests")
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
        command = [*limited(RUN_SECONDS), *QEMU.command(bits), str(program)]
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
        seen.cycles = model_cycles(unit, program, unit.model)
    return seen


def model_cycles(unit: Unit, program: Path, cpu: str) -> dict[str, int]:
    """Replays the instructions that each kernel executes on llvm-mca's model of a core."""
    code = model.disassemble(program)
    mark = min(address for address, step in code.items() if step.function == "hot_mark")
    output, addresses = QEMU.trace(unit.lengths[0], program, "trace")
    names = output.split()
    stretches: list[list[str]] = [[]]
    for address in addresses:
        if address == mark:
            stretches.append([])
        else:
            stretches[-1].append(code[address].text)
    if len(stretches) != 2 * len(names) + 1:
        raise ToolError(f"the trace of {program} does not match its kernels")
    return dict(zip(names, model.cycles(cpu, stretches[1::2])))


def behaviour(unit: Unit, program: Path, cache: Path, fresh: bool) -> Behaviour:
    """Emulation takes longest, so a program that has run before is not run again."""
    tools = Path(__file__).read_bytes(), Path(model.__file__).read_bytes(), QEMU.version()
    saved = cache / f"run-{fingerprint(unit, program.read_bytes(), tools)}.json"
    if fresh or not saved.exists():
        saved.write_text(json.dumps(asdict(execute(unit, program))))
    return Behaviour(**json.loads(saved.read_text()))
