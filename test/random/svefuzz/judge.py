"""Compiles and runs batches of programs, and says which of them fail."""

import os
import subprocess
import tempfile
import threading
from dataclasses import dataclass, replace
from pathlib import Path

import weights

from .program import PRELUDE, costed_source, runnable_source

HERE = Path(__file__).resolve().parent
GAUNTLET = Path(weights.__file__).parent
CLANG = ["clang++-22", "--target=aarch64-linux-gnu", "-march=armv9-a+i8mm+sve2-bitperm"]
CLANG += ["-std=c++17", "-w", "-fno-exceptions", "-fno-crash-diagnostics"]


class ToolError(Exception):
    """A failure that says nothing about the compiler under test."""


@dataclass(frozen=True)
class Setup:
    """How one batch is built and run."""

    language: tuple  # flags that a precompiled header must share
    flags: tuple
    lengths: tuple
    input_seed: int

    def for_stock(self):
        return replace(self, flags=tuple(f for f in self.flags if f == "-fno-strict-aliasing"))


@dataclass(frozen=True)
class Failure:
    program: object
    kind: str  # "wrong", "crash", "hang", "worse", or "invalid" if the -O0 build fails
    detail: str


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode:
        raise ToolError(f"{command[0]} failed: {done.stderr.strip()[-2000:]}")
    return done.stdout


class Judge:
    def __init__(self, work, qemu):
        self.work = work
        self.qemu = qemu
        self.lock = threading.Lock()
        self.headers = {}
        self.support = [work / "runner.o", work / "harness.o"]
        for source, obj in zip(
            (HERE.parent / "runner.cpp", GAUNTLET / "harness.cpp"), self.support
        ):
            run(*CLANG, "-O1", f"-I{GAUNTLET}", "-c", source, "-o", obj)
        (work / "prelude.h").write_text(PRELUDE)

    def header(self, language):
        with self.lock:
            if language not in self.headers:
                made = self.work / f"{len(self.headers)}.pch"
                run(*CLANG, *language, "-xc++-header", self.work / "prelude.h", "-o", made)
                self.headers[language] = made
            return self.headers[language]

    def compile(self, source, count, language, flags, obj):
        """None, or the kind and text of the compiler's failure."""
        # Limit CPU time, not wall time, so that a busy machine raises no false alarm.
        command = ["prlimit", f"--cpu={10 + count // 4}", "--core=0", *CLANG, *language, *flags]
        command += ["-include-pch", self.header(language), "-xc++", "-c", "-", "-o", obj]
        environment = {**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"}
        done = subprocess.run(
            command, input=source, capture_output=True, text=True, env=environment
        )
        if not done.returncode:
            return None
        if done.returncode == -9:
            return "hang", "the compiler ran out of CPU time"
        if not count or "<stdin>:" in done.stderr.partition("\n")[0]:
            raise ToolError(f"the compiler refused its input: {done.stderr.strip()[:2000]}")
        lines = [line[:200] for line in done.stderr.splitlines() if "Program arguments" not in line]
        return "crash", "\n".join(lines[:8])

    def isolate(self, programs, problem, check, limit):
        """Bisect a batch that the compiler does not survive."""
        if len(programs) == 1:
            return [Failure(programs[0], *problem)]
        middle = len(programs) // 2
        found = check(programs[:middle], limit)
        if len(found) < limit:
            found += check(programs[middle:], limit - len(found))
        return found or [Failure(programs[0], "invalid", f"only in a batch: {problem[1]}")]

    def wrong(self, programs, setup, limit):
        """Programs that differ from their -O0 build; the search may stop after `limit`."""
        source = runnable_source(programs)
        with tempfile.TemporaryDirectory(dir=self.work) as folder:
            want, got, runner = (Path(folder) / name for name in ("want.o", "got.o", "runner"))
            flags = ("-DTABLE=got", "-fverify-intermediate-code", *setup.flags)
            problem = self.compile(source, len(programs), setup.language, flags, got)
            if not problem:
                problem = self.compile(source, len(programs), ("-O0",), ("-DTABLE=want",), want)
                problem = problem and ("invalid", problem[1])
            if problem:
                return self.isolate(programs, problem, lambda p, n: self.wrong(p, setup, n), limit)
            run(*CLANG, "-static", "-fuse-ld=lld", *self.support, want, got, "-o", runner)
            found = {}
            for bits in setup.lengths:
                cpu = f"max,sve-default-vector-length={bits // 8}"
                for line in run(self.qemu, "-cpu", cpu, runner, setup.input_seed).splitlines():
                    index, kind = int(line.split()[0]), line.split()[1]
                    found.setdefault(index, Failure(programs[index], kind, f"at {bits} bits"))
        return [found[index] for index in sorted(found)]

    def worse(self, programs, setup, limit):
        """Programs whose code costs more than stock's."""
        source = costed_source(programs)
        listings = []
        with tempfile.TemporaryDirectory(dir=self.work) as folder:
            obj = Path(folder) / "costed.o"
            for flags in (setup.flags, setup.for_stock().flags):
                flags = ("-ffunction-sections", "-fverify-intermediate-code", *flags)
                if problem := self.compile(source, len(programs), setup.language, flags, obj):
                    return self.isolate(
                        programs, problem, lambda p, n: self.worse(p, setup, n), limit
                    )
                listings.append(weights.disassemble(obj))
        found = []
        for number, program in enumerate(programs):
            got, stock = (listing[str(number)] for listing in listings)
            if weights.cost(got) > weights.cost(stock):
                detail = "\n".join(
                    f"{side} ({weights.cost(code)}): {'; '.join(code)}"
                    for side, code in (("stock", stock), ("plugin", got))
                )
                found.append(Failure(program, "worse", detail))
        if not found:
            return found
        # Stock's cheaper code counts only where it is right.
        suspects = [failure.program for failure in found]
        wrong = self.wrong(suspects, setup.for_stock(), len(suspects))
        return [f for f in found if all(f.program is not w.program for w in wrong)]
