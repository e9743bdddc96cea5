"""Compiles, links and runs one source under one setting, with the drivers or with stock clang."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from programs import INCLUDES
from settings import Setting
from svetools.emulator import Emulator
from svetools.process import attempt, run

CPU_SECONDS = 120
STOCK = ["clang++-22", "--target=aarch64-linux-gnu", "-fuse-ld=lld"]
COMMON = [*INCLUDES, *"-std=c++20 -w -ffp-contract=off -fno-crash-diagnostics".split()]
SYSROOT = "/usr/aarch64-linux-gnu"


class Failed(Exception):
    """A command of a build, or the program, did not succeed."""

    def __init__(self, command: list[object], output: str) -> None:
        self.command, self.output = shlex.join(map(str, command)), output

    def summary(self) -> list[str]:
        """The lines that say most: the last result that was printed, then the first errors."""
        lines = [line[:200] for line in self.output.splitlines()]
        dull = re.compile(r"^= |PLEASE|Program arguments|Stack dump|<eof>|^\d+ +\S+ +0x")
        last = [f"after {line}" for line in lines if line.startswith("= ")][-1:]
        return last + [line for line in lines if not dull.search(line)][:6]


def succeed(*command: object, cwd: Path) -> str:
    done = attempt(CPU_SECONDS, *command, cwd=cwd)
    if done.returncode:
        raise Failed(list(command), done.stdout or f"exit status {done.returncode}")
    return done.stdout


@dataclass(frozen=True)
class Machine:
    qemu: Emulator
    # A resource folder that holds compiler-rt for AArch64.
    runtimes: Path | None

    def can_run(self, setting: Setting) -> bool:
        if setting.compile_only or setting.foreign_link:
            return False
        return bool(self.runtimes) or not setting.needs_conda

    def results(self, program: Path, setting: Setting, bits: int) -> dict[str, str]:
        """The hash of each function's results."""
        streaming = setting.wrapper == "streaming"
        # A streaming function takes vectors from its caller, so the lengths must agree.
        *command, cpu = self.qemu.command(bits, bits if streaming else None)
        # Without FA64, what streaming mode forbids is illegal. Stock -O0 does not keep to that.
        strict = "" if "-O0" in setting.flags else ",sme_fa64=off"
        command += [f"{cpu}{strict},pauth-impdef=on", "-L", SYSROOT]
        options = [f"{name}_OPTIONS=detect_leaks=0:symbolize=0" for name in ("ASAN", "HWASAN")]
        output = succeed("env", *options, *command, program, rounding(setting), cwd=program.parent)
        return dict(re.findall(r"^= (\w+) (\w+)$", output, re.M))


def rounding(setting: Setting) -> str:
    dynamic = {"-frounding-math", "-ffp-model=strict"} & set(setting.flags)
    return "downward" if dynamic else "nearest"


def lengths(setting: Setting) -> list[int]:
    if given := re.search(r"-msve-vector-bits=(\d+)(\+?)", " ".join(setting.flags)):
        return [int(given[1]), 1024] if given[2] else [int(given[1])]
    return [128, 256, 512]


def stock(flags: tuple[str, ...]) -> list[str]:
    """The command that the drivers would run, less the plugin."""
    text = re.sub(r"-mllvm -svefold\S*", "", " ".join(flags))
    settled = re.search(r"-march=|-mcpu=|--target=(?!aarch64|arm64)", text)
    return [*STOCK, *([] if settled else ["-march=armv9-a"]), *COMMON, "-O2", *text.split()]


def tested(folder: Path, flags: tuple[str, ...]) -> list[str]:
    return [str(folder / "svefold-c++"), *COMMON, "-O2", "-fverify-intermediate-code", *flags]


def sample_profile(names: list[str]) -> str:
    """Every third function is cold. In the others, some lines run far more often than others."""
    return "".join(
        f"{name}:{100000 * (index % 3)}:{index % 3}\n"
        + "".join(f" {line}: {index % 3 * 10 ** ((index + line) % 5)}\n" for line in range(8))
        for index, name in enumerate(names)
    )


@dataclass(frozen=True)
class Build:
    """Works in `folder`, where the source is subject.cpp."""

    compiler: list[str]
    setting: Setting
    machine: Machine
    folder: Path
    # The driver's objects, if the program is to run.
    support: list[Path]

    def cc(self, *arguments: object) -> str:
        return succeed(*self.compiler, *arguments, cwd=self.folder)

    def link(self, *arguments: object) -> Path:
        runtimes = ["-resource-dir", self.machine.runtimes] if self.machine.runtimes else []
        self.cc(*runtimes, *arguments, *self.support, "-o", "program")
        return self.folder / "program"

    def profile_flags(self, compile: list[object], names: list[str]) -> list[str]:
        if "samples" in self.setting.steps:
            (self.folder / "samples.txt").write_text(sample_profile(names))
            return ["-fprofile-sample-use=samples.txt", "-fprofile-sample-accurate"]
        if "profile" not in self.setting.steps or not self.support:
            return []
        self.cc(*compile, "-fprofile-generate=raw")
        program = self.link("subject.o", "-fprofile-generate=raw")
        self.machine.results(program, self.setting, lengths(self.setting)[0])
        raw = list((self.folder / "raw").iterdir())
        run("llvm-profdata-22", "merge", *raw, "-o", self.folder / "counts")
        for file in raw:
            file.unlink()
        return ["-fprofile-use=counts"]

    def make(self, source: str, header: list[object], names: list[str]) -> Path | None:
        """The program, if it can run. Raises `Failed`."""
        (self.folder / "subject.cpp").write_text(source)
        compile = [*header, "-ferror-limit=0", "-c", "subject.cpp", "-o", "subject.o"]
        self.cc(*compile, *self.profile_flags(compile, names))
        # A link that needs nothing else, and still runs LTO's back end.
        alone = self.setting.foreign_link or ("-nostdlib", "-r")
        subject = "subject.o"
        if "distributed" in self.setting.steps:
            self.cc(*alone, subject, "-Wl,--thinlto-index-only", "-o", "unused")
            index = f"-fthinlto-index={subject}.thinlto.bc"
            self.cc("-fno-lto", index, "-c", "-xir", subject, "-o", "native.o")
            subject = "native.o"
        if self.support:
            return self.link(subject)
        if self.setting.foreign_link or any("-flto" in flag for flag in self.setting.flags):
            self.cc(*alone, "-fno-sanitize-link-runtime", subject, "-o", "linked")
        return None
