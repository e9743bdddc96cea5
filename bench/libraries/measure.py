"""Builds one unit with one compiler, runs it and measures it."""

import hashlib
import json
import os
import re
import subprocess
from dataclasses import asdict, dataclass, field
from itertools import product
from pathlib import Path

from fetch import ToolError, run
from suites import Unit

STOCK = ["clang++-22", "--target=aarch64-linux-gnu"]
FLAGS = ["-std=c++17", "-w", "-ffunction-sections", "-c"]
LINK_FLAGS = ["-static", "-fuse-ld=lld", "-Wl,--gc-sections"]
RUN_SECONDS = 600


@dataclass
class Build:
    error: str = ""  # the compiler's, if it failed
    seconds: float = 0
    instructions: int = 0  # the compiler's, under callgrind
    peak_kib: int = 0
    code_bytes: int = 0


@dataclass
class Behaviour:
    passed: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    cycles: dict[str, int] = field(default_factory=dict)


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def emulator(bits: int) -> list[str]:
    return ["qemu-aarch64", "-cpu", f"max,sve-default-vector-length={bits // 8}"]


def support_objects(unit: Unit, cache: Path) -> list[Path]:
    objects = []
    for source in unit.support:
        obj = cache / f"{source.stem}-{fingerprint(source, unit.flags)}.o"
        if not obj.exists():
            run(*STOCK, *FLAGS, *unit.flags, source, "-o", obj)
        objects.append(obj)
    return objects


def compile_one(command: list[str], obj: Path, result: Build, callgrind: bool) -> None:
    command = [*command, "-o", str(obj)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as compiler:
        assert compiler.stderr
        messages = compiler.stderr.read()
        _, status, usage = os.wait4(compiler.pid, 0)
    if status:
        result.error = messages[:2000] or f"status {status}"
        return
    result.seconds += usage.ru_utime + usage.ru_stime
    result.peak_kib = max(result.peak_kib, usage.ru_maxrss)
    sections = re.findall(r"^\.text\S*\s+(\d+)", run("llvm-size-22", "-A", obj), re.M)
    result.code_bytes += sum(map(int, sections))
    if callgrind:
        tool = ["valgrind", "--tool=callgrind", "--trace-children=yes"]
        run(*tool, f"--callgrind-out-file={obj}.%p.callgrind", *command)
        for profile in obj.parent.glob(f"{obj.name}.*.callgrind"):
            result.instructions += int(re.findall(r"^summary: (\d+)", profile.read_text(), re.M)[0])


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


def build(
    unit: Unit, compiler: list[str], program: Path, support: list[Path], count: bool
) -> Build:
    result = Build()
    objects = [program.parent / f"{source.stem}.o" for source in unit.sources]
    for source, obj in zip(unit.sources, objects):
        compile_one([*compiler, "-O2", *FLAGS, *unit.flags, str(source)], obj, result, count)
        if result.error:
            return result
    try:
        run(*STOCK, *LINK_FLAGS, *objects, *support, "-o", program)
    except ToolError as error:
        result.error = str(error)
    return result
