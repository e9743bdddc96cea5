"""Compiles the corpus's files, keeping every result under a digest of what it depends on."""

import functools
import os
import re
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from projects import HERE, Unit
from svetools.fetch import fingerprint
from svetools.process import ToolError, run

CLANG = ("clang-22", "--target=aarch64-linux-gnu")
REMARKS = ("-Rpass=svefold-loops", "-Rpass-missed=svefold-loops", "-fno-caret-diagnostics")


class Compiler(NamedTuple):
    """Stock clang, clang with a plugin, or GCC."""

    plugin: Path | None = None
    gcc: str | None = None


@functools.cache
def digest(path: Path) -> str:
    """Of a file, or of all the files in a folder."""
    files = sorted(path.rglob("*")) if path.is_dir() else [path]
    return fingerprint(*(file.read_bytes() for file in files if file.is_file()))


@functools.cache
def version(program: str) -> str:
    return run(program, "--version")


def flags_for(unit: Unit, cpu: str) -> list[str]:
    """Contraction is off because each compiler contracts other operations."""
    language = "-std=gnu11" if unit.source.suffix == ".c" else "-std=gnu++17"
    return [f"-mcpu={cpu}", language, "-O3", "-DNDEBUG", "-ffp-contract=off", "-w", *unit.flags]


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def path(self, suffix: str, key: object) -> Path:
        return self.folder / f"{fingerprint(key)}{suffix}"

    def file(self, suffix: str, key: object, make: Callable[[Path], object]) -> Path:
        """Calls `make` unless the file exists. It appears whole or not at all."""
        path = self.path(suffix, key)
        if not path.exists():
            partial = path.with_stem(f"partial-{threading.get_native_id()}-{path.stem}")
            make(partial)
            partial.rename(path)
        return path

    def compiled(self, suffix: str, command: list[str], source: Path, *inputs: Path) -> Path:
        # Fetched trees never change. The places of the clone and the cache do not matter.
        words = [word.replace(str(HERE), "").replace(str(self.folder), "") for word in command]
        configs = [Path(word[2:]) for word in command if word.startswith(f"-I{HERE}")]
        key = version(command[0]), words, list(map(digest, [source, *inputs, *configs]))
        return self.file(suffix, key, lambda out: run(*command, "-c", source, "-o", out))

    def build(self, unit: Unit, cpu: str, compiler: Compiler) -> Path:
        flags = flags_for(unit, cpu)
        if compiler.gcc:
            return self.compiled(".o", [compiler.gcc, *flags], unit.source)
        # Reading the headers takes most of a compile, and no plugin changes that part.
        front_end = [*CLANG, *flags, "-emit-llvm", "-Xclang", "-disable-llvm-passes"]
        bitcode = self.compiled(".bc", front_end, unit.source)
        back_end = [*CLANG, f"-mcpu={cpu}", "-O3", "-ffp-contract=off"]
        if not compiler.plugin:
            return self.compiled(".o", back_end, bitcode)
        key = back_end, digest(bitcode), digest(compiler.plugin)
        command = [*back_end, f"-fpass-plugin={compiler.plugin}", *REMARKS, "-c", str(bitcode)]

        def make(out: Path) -> None:
            done = subprocess.run([*command, "-o", out], capture_output=True, text=True)
            if done.returncode:
                raise ToolError(f"{unit.source} does not compile: {done.stderr[-3000:]}")
            self.path(".remarks", key).write_text(done.stderr)

        return self.file(".o", key, make)

    def support(self, project: str, unit: Unit) -> list[Path]:
        """The harness, which has to be linked first, the project's callers and its tables."""
        stock = [*CLANG, "-march=armv8.2-a+sve", "-O2", "-DNDEBUG", "-w"]
        includes = [flag for flag in unit.flags if flag.startswith("-I")]
        callers = HERE / "callers"
        header = callers / "harness.h"
        return [
            self.compiled(".o", stock, callers / "harness.cpp", header),
            self.compiled(".o", stock + includes, callers / f"{project}.cpp", header),
            *(self.compiled(".o", stock + includes, table) for table in unit.tables),
        ]


def loop_outcomes(built: Path) -> list[str]:
    """For each loop that the plugin looked at, "split" or why it was left."""
    remarks = built.with_suffix(".remarks").read_text()
    return [why or "split" for why in re.findall(r"loop (?:split|not split: (.*) \[)", remarks)]


def compile_seconds(unit: Unit, cpu: str, compiler: Compiler) -> float:
    """The CPU time of one whole compile with clang."""
    plugin = [f"-fpass-plugin={compiler.plugin}"] if compiler.plugin else []
    command = [*CLANG, *flags_for(unit, cpu), *plugin, "-c", str(unit.source), "-o", os.devnull]
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    if status:
        raise ToolError(f"{unit.source} does not compile")
    return float(usage.ru_utime + usage.ru_stime)
