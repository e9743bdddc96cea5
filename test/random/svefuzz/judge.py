"""Compiles and runs batches of programs, and says which of them fail."""

import re
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import weights
from svetools.process import ToolError, attempt, run

from . import headers
from .program import costed_source, runnable_source

CLANG = [*headers.CLANG, "-fno-crash-diagnostics", "-fno-caret-diagnostics"]
RUNNER = Path(__file__).resolve().parent.parent / "runner.cpp"
REMARK = re.compile(r"^.*remark: (.*) \[-Rpass=(.*)\]\n", re.M)


@dataclass(frozen=True)
class Setup:
    """How one batch is built and run."""

    shared: tuple  # flags of the reference too
    flags: tuple
    plugin: Path | None
    options: tuple  # the plugin's
    lengths: tuple
    input_seed: int

    def for_stock(self):
        return replace(self, plugin=None, options=())

    def words(self):
        """The tested build's flags, but for the plugin itself."""
        return [*self.shared, *self.flags, *(w for o in self.options for w in ("-mllvm", o))]

    def compiling(self):
        plugin = [f"-fpass-plugin={self.plugin}"] if self.plugin else []
        return [*self.words(), *plugin, "-fverify-intermediate-code"]

    def linking(self):
        if "-ffat-lto-objects" in self.flags or not any("-flto" in f for f in self.flags):
            return []
        plugin = [f"-Wl,--load-pass-plugin={self.plugin}"] if self.plugin else []
        return [*(f for f in self.flags if f.startswith(("-flto", "-O"))), *self.shared, *plugin]


@dataclass(frozen=True)
class Failure:
    program: object
    kind: str  # "wrong", "crash", "hang", "worse", or "invalid" if the -O0 build fails
    detail: str


class Stopped(Exception):
    """A tool did not survive a batch, so the culprit is not known yet."""

    def __init__(self, kind, output):
        lines = [line[:200] for line in output.splitlines() if "Program arguments" not in line]
        self.kind, self.detail = kind, "\n".join(lines[:8])
        named = re.search(r"fn(\d+)_|got_(\d+)", output)
        self.suspect = named and int(named[1] or named[2])


def build(count, *arguments, kind="crash"):
    """What the compiler prints."""
    done = attempt(10 + count // 8, *CLANG, *arguments)
    if not done.returncode:
        return done.stdout
    output = REMARK.sub("", done.stdout)
    if done.returncode == -9:
        raise Stopped("hang", "the compiler ran out of CPU time")
    if not count:
        raise ToolError(f"the compiler refused its flags: {output.strip()[:2000]}")
    refused = re.search(r"\.cpp:\d+:\d+: error", output)
    raise Stopped("invalid" if refused else kind, output)


class Judge:
    def __init__(self, work, emulator):
        self.work = work
        self.emulator = emulator
        self.runner = work / "runner.o"
        flags = "-march=armv8.2-a+sve -O2 -fno-builtin -fno-strict-aliasing -fno-vectorize"
        run(*CLANG, *flags.split(), "-fno-slp-vectorize", "-c", RUNNER, "-o", self.runner)

    def check_flags(self, setup):
        """An empty file shows up bad flags before they are mistaken for crashes."""
        build(0, *setup.compiling(), "-xc++", "-c", "/dev/null", "-o", self.work / "empty.o")

    @staticmethod
    def write(folder, source):
        (folder / "acle.h").write_text(headers.declarations(source))
        (folder / "batch.cpp").write_text(source)
        return ["-include", folder / "acle.h", "-c", folder / "batch.cpp"]

    def verdicts(self, source, count, setup, fired=None):
        """The kind and detail of each failure, by the function's number in `source`."""
        with tempfile.TemporaryDirectory(dir=self.work) as name:
            folder = Path(name)
            want, got, runner = folder / "want.o", folder / "got.o", folder / "runner"
            given = self.write(folder, source)
            counting = ["-Rpass=svefold"] if fired is not None and setup.plugin else []
            remarks = build(count, *given, *setup.compiling(), *counting, "-DTABLE=got", "-o", got)
            build(count, *given, *setup.shared, "-DTABLE=want", "-o", want, kind="invalid")
            objects = self.runner, want, got
            build(count, "-static", "-fuse-ld=lld", *setup.linking(), *objects, "-o", runner)
            arguments = [setup.input_seed, *["rounding"] * ("-frounding-math" in setup.shared)]
            found = {}
            for bits in setup.lengths:
                command = self.emulator.command(bits)
                # Without this, QEMU runs every instruction in streaming mode too.
                command[-1] += ",sme_fa64=off"
                done = attempt(60 + count, *command, runner, *arguments)
                if done.returncode:
                    raise Stopped("wrong", f"the runner died at {bits} bits\n{done.stdout}")
                for index, kind in map(str.split, done.stdout.splitlines()):
                    found.setdefault(int(index), (kind, f"at {bits} bits"))
        if counting:
            fired.update(Counter(map(rewrite_name, REMARK.findall(remarks))))
        return dict(sorted(found.items()))

    def isolate(self, programs, stop, check, limit):
        """Tries the function that the crash names on its own, or else each half of the batch."""
        if len(programs) == 1:
            return [Failure(programs[0], stop.kind, stop.detail)]
        at, middle = stop.suspect, len(programs) // 2
        parts = programs[:middle], programs[middle:]
        if at is not None and at < len(programs):
            parts = [programs[at]], programs[:at] + programs[at + 1 :]
        found = check(parts[0], limit)
        if len(found) < limit:
            found += check(parts[1], limit - len(found))
        return found or [Failure(programs[0], "invalid", f"only in a batch: {stop.detail}")]

    def wrong(self, programs, setup, limit, fired=None):
        """Programs that differ from their -O0 build; the search may stop after `limit`."""
        try:
            found = self.verdicts(runnable_source(programs), len(programs), setup, fired)
        except Stopped as stop:
            return self.isolate(programs, stop, lambda p, n: self.wrong(p, setup, n, fired), limit)
        return [Failure(programs[index], *verdict) for index, verdict in found.items()]

    def listing(self, programs, setup):
        with tempfile.TemporaryDirectory(dir=self.work) as name:
            obj, given = Path(name) / "costed.o", self.write(Path(name), costed_source(programs))
            build(len(programs), *given, *setup.compiling(), "-ffunction-sections", "-o", obj)
            return weights.disassemble(obj)

    def worse(self, programs, setup, limit, fired=None):
        """Programs whose code costs more than stock's."""
        try:
            listings = [self.listing(programs, side) for side in (setup, setup.for_stock())]
        except Stopped as stop:
            return self.isolate(programs, stop, lambda p, n: self.worse(p, setup, n), limit)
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


def rewrite_name(remark):
    """A rule's name, or for another pass its message without the figures."""
    message, pass_name = remark
    if rule := re.match(r"(\w+): ", message):
        return rule[1]
    return f"{pass_name}: {re.sub(r'[0-9]+', 'N', message)}"
