"""Holds one program under one setting to the rule: what stock compiles must compile, and what can
run must equal -O0."""

import re
import tempfile
import threading
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from known import meets_known_fault
from programs import ROOT, Piece, Program
from settings import Setting
from svetools.process import ToolError, run
from toolchain import Build, Failed, Machine, lengths, rounding, stock, succeed, tested

# Each costs several builds to find, so past this many the rest of the program is left out.
MOST_STOCK_CRASHES = 12


@dataclass
class Verdict:
    # Functions that were "run", only "compiled", or "left out" since stock cannot build them.
    counts: Counter[str] = field(default_factory=Counter)
    failure: str = ""
    reproducer: str = ""


class Oracle:
    """Builds each driver once, and remembers what each program gives at -O0."""

    def __init__(self, machine: Machine, work: Path) -> None:
        self.machine, self.work = machine, work
        self.lock = threading.RLock()
        self.made: dict[object, object] = {}

    def once(self, key, make):
        with self.lock:
            if key not in self.made:
                self.made[key] = make()
            return self.made[key]

    def object(self, source: str) -> Path:
        def make() -> Path:
            made = self.work / f"{len(self.made)}.o"
            # With unwind tables, a call that changes the streaming mode would need a runtime.
            flags = ("-march=armv9-a+sme", "-O1", "-fPIC", "-fno-exceptions")
            flags += ("-fno-asynchronous-unwind-tables", "-fno-unwind-tables")
            run(*stock(flags), "-xc++", "-c", "-", "-o", made, stdin=source)
            return made

        return self.once(source, make)

    def support(self, program: Program) -> list[Path]:
        shared = [ROOT / "test/matrix/sources/digest.cpp", ROOT / "test/gauntlet/harness.cpp"]
        sources = [program.driver_source(), *(file.read_text() for file in shared)]
        return [self.object(source) for source in sources]

    def results(self, program: Program, setting: Setting, bits: int) -> dict[str, str]:
        # Bfloat converts with no library, and the front end must not fold what rounding changes.
        flags = ("-O0", "-march=armv9-a+sme")
        flags += ("-frounding-math",) if rounding(setting) != "nearest" else ()
        plain = Setting(flags, wrapper=setting.wrapper)

        def make() -> Path | None:
            folder = Path(tempfile.mkdtemp(dir=self.work))
            trial = Trial(program, plain, self, folder, stock(flags))
            pieces = list(program.pieces)
            if setting.wrapper == "streaming":
                pieces = trial.accepted(pieces)
            return trial.make(trial.compiler, pieces)

        try:
            built = self.once((program.name, flags), make)
            return self.once((built, bits), lambda: self.machine.results(built, plain, bits))
        except Failed as failed:
            problem = "\n".join(failed.summary())
            raise ToolError(f"{program.name} fails at -O0: {problem}") from None


@dataclass
class Trial:
    program: Program
    setting: Setting
    oracle: Oracle
    folder: Path
    compiler: list[str]
    header: list[object] = field(default_factory=list)
    stock_crashes: int = 0
    compared: int = 0

    @property
    def runs(self) -> bool:
        return bool(self.program.driver) and self.oracle.machine.can_run(self.setting)

    def make(self, compiler: list[str], pieces: list[Piece]) -> Path | None:
        support = self.oracle.support(self.program) if self.runs else []
        build = Build(compiler, self.setting, self.oracle.machine, self.folder, support)
        names = [f"{prefix}{name}" for p in pieces for name in p.names for prefix in ("", "got_")]
        return build.make(self.program.source(pieces), self.header, names)

    def attempt(self, compiler: list[str], pieces: list[Piece]) -> Path | Failed | None:
        try:
            return self.make(compiler, pieces)
        except Failed as failed:
            return failed

    def accepted(self, pieces: list[Piece]) -> list[Piece]:
        """Those that stock's front end takes with these features, headers and modes."""
        front_end = [
            *stock(self.setting.flags),
            *self.header,
            "-ferror-limit=0",
            "-S",
            "-emit-llvm",
        ]
        front_end += ["-Xclang", "-disable-llvm-passes", "subject.cpp", "-o", "subject.ll"]
        while pieces:
            (self.folder / "subject.cpp").write_text(self.program.source(pieces))
            try:
                succeed(*front_end, cwd=self.folder)
                break
            except Failed as failed:
                refused = set(map(int, re.findall(r"\bpiece(\d+):", failed.output)))
                pieces = [p for at, p in enumerate(pieces) if refused and at not in refused]
        return pieces

    def buildable(self, pieces: list[Piece], failed: Failed) -> list[Piece]:
        """Those of `pieces`, which failed together, that build. Raises `Fault` for one that only
        stock builds."""
        if len(pieces) == 1:
            if not isinstance(self.attempt(stock(self.setting.flags), pieces), Failed):
                raise Fault("does not compile", failed, pieces)
            self.stock_crashes += 1
            return []
        named = set(re.findall(r"on function ['\"]@?(?:got_)?(\w+)", failed.output))
        at = next((at for at, p in enumerate(pieces) if named & set(p.names)), len(pieces) // 2)
        good = []
        for part in filter(None, (pieces[at : at + 1], pieces[:at], pieces[at + 1 :])):
            if self.stock_crashes < MOST_STOCK_CRASHES:
                built = self.attempt(self.compiler, part)
                good += self.buildable(part, built) if isinstance(built, Failed) else part
        return good

    def wrong(self, program: Path, pieces: list[Piece]) -> tuple[int, list[str]]:
        """The first length at which functions differ from -O0, and their names."""
        exact = [n for p in pieces if not (self.setting.inexact and p.has_floats) for n in p.names]
        for bits in lengths(self.setting):
            want = self.oracle.results(self.program, self.setting, bits)
            try:
                got = self.oracle.machine.results(program, self.setting, bits)
            except Failed as failed:
                printed = set(re.findall(r"^= (\w+)", failed.output, re.M))
                linked = [n for n in want if any(n in p.names for p in pieces)]
                return bits, [next((n for n in linked if n not in printed), linked[-1])]
            self.compared = len(got.keys() & exact)
            if names := [n for n in exact if n in got and got[n] != want[n]]:
                return bits, names
        return 0, []

    def check(self, pieces: list[Piece]) -> list[Piece]:
        """The pieces that were checked. Raises `Fault`."""
        built = self.attempt(self.compiler, pieces)
        if isinstance(built, Failed) and "error:" in built.output:
            if self.program.driver:  # A slip in a program must not pass for a missing feature.
                self.oracle.results(self.program, Setting(wrapper=self.setting.wrapper), 128)
            pieces = self.accepted(pieces)
            built = self.attempt(self.compiler, pieces) if pieces else None
        if isinstance(built, Failed):
            pieces = self.buildable(pieces, built)
            built = self.attempt(self.compiler, pieces) if pieces else None
        if isinstance(built, Failed):
            raise Fault("does not compile as a whole", built, pieces)
        bits, names = self.wrong(built, pieces) if built else (0, [])
        if names:
            first = [piece for piece in pieces if names[0] in piece.names]
            alone = self.attempt(stock(self.setting.flags), first)
            too = not isinstance(alone, Path) or self.wrong(alone, first)[1]
            detail = f"{' '.join(names[:12])}\nstock {'fails too' if too else 'is right'}"
            raise Fault(f"{len(names)} wrong at {bits} bits", Failed(self.compiler, detail), first)
        return pieces


class Fault(Exception):
    def __init__(self, kind: str, failed: Failed, pieces: list[Piece]) -> None:
        self.kind, self.failed, self.pieces = kind, failed, pieces


def verdict(trial: Trial, pieces: list[Piece]) -> Verdict:
    def functions(some: list[Piece]) -> int:
        return sum(len(piece.names) for piece in some)

    try:
        checked = functions(
            trial.check([p for p in pieces if not meets_known_fault(p, trial.setting)])
        )
    except Fault as fault:
        notes = [fault.kind, *fault.failed.summary()]
        comment = "".join(f"// {line}\n" for line in [fault.failed.command, *notes])
        source = comment + trial.program.source(fault.pieces)
        return Verdict(Counter(), "\n    ".join(notes), source)
    counts = {"run": trial.compared, "compiled": checked - trial.compared}
    return Verdict(Counter({**counts, "left out": functions(pieces) - checked}))


def precompiled(setting: Setting, folder: Path) -> list[object]:
    """The flags that include <arm_sve.h> at little cost; none if the target refuses it."""
    (folder / "sve.h").write_text("#include <arm_sve.h>\n")
    try:
        succeed(*stock(setting.flags), "-c", "-xc++-header", "sve.h", "-o", "sve.pch", cwd=folder)
    except Failed:
        return []
    return ["-include-pch", "sve.pch"]


def judge(
    drawn: list[tuple[Program, list[Piece]]], setting: Setting, oracle: Oracle, drivers: Path
) -> dict[str, Verdict]:
    verdicts = {}
    with tempfile.TemporaryDirectory(dir=oracle.work) as name:
        folder, compiler = Path(name), tested(drivers, setting.flags)
        header = precompiled(setting, folder)
        for program, pieces in drawn:
            trial = Trial(program, setting, oracle, folder, compiler, header)
            verdicts[program.name] = verdict(trial, pieces)
    return verdicts
