"""Builds one unit with one compiler, and measures what that takes."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from svetools.fetch import fingerprint
from suites import Unit
from svetools.process import ToolError, run

STOCK = ["clang++-22", "--target=aarch64-linux-gnu"]
FLAGS = ["-std=c++17", "-w", "-ffunction-sections", "-c"]
LINK_FLAGS = ["-static", "-fuse-ld=lld", "-Wl,--gc-sections"]


@dataclass
class Build:
    error: str = ""  # the compiler's, if it failed
    seconds: float = 0
    instructions: int = 0  # the compiler's, under Valgrind
    peak_kib: int = 0
    code_bytes: int = 0


def support_objects(unit: Unit, cache: Path) -> list[Path]:
    objects = []
    for source in unit.support:
        obj = cache / f"{source.stem}-{fingerprint(source, unit.flags)}.o"
        if not obj.exists():
            run(*STOCK, *FLAGS, *unit.flags, source, "-o", obj)
        objects.append(obj)
    return objects


def compile_one(command: list[str], obj: Path, result: Build, count: bool) -> None:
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
    if count:
        # Cachegrind gives callgrind's count in a third of the time.
        tool = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--trace-children=yes"]
        run(*tool, f"--cachegrind-out-file={obj}.%p.counts", *command)
        for profile in obj.parent.glob(f"{obj.name}.*.counts"):
            result.instructions += int(re.findall(r"^summary: (\d+)", profile.read_text(), re.M)[0])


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
