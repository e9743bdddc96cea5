"""Compare a compiler with its own -O0 code on random SVE programs, and shrink what fails.

Batches take the given levels, modes and lengths in turn. A function's name is SEED:NUMBER, and the
same options always give the same functions. Exit status: 1 if anything failed.
"""

import argparse
import os
import re
import shlex
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from .catalogue import read_catalogue
from .generate import Generator
from .judge import CLANG, Judge, Setup, ToolError, run
from .program import PRELUDE, costed_source, runnable_source
from .shrink import shrink

LENGTHS = (128, 256, 512, 1024, 2048)
MODES = {
    "default": (),
    **{name: ("-mllvm", f"-svefold-lower={name}") for name in ("none", "all", "vp")},
    "search": ("-mllvm", "-svefold-search"),
    "multiversion": ("-mllvm", "-svefold-multiversion=128,256"),
    "scramble": ("-mllvm", "-svefold-scramble-inactive"),
    "fixed": (),
}


def list_of(choices):
    def parse(text):
        words = list(choices) if text == "every" else text.split(",")
        if unknown := [word for word in words if word not in choices]:
            raise argparse.ArgumentTypeError(f"'{unknown[0]}' is not one of {', '.join(choices)}")
        return words

    return parse


def positive(text):
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--plugin", type=Path, help="SVEFold.so; without it, stock clang is tested")
    add("--count", type=positive, default=1000, help="functions to generate (default: 1000)")
    add("--seed", type=int, default=1)
    add("--levels", type=list_of(("1", "2", "3", "s", "z")), default="2,3,1,s", help="as in -O2")
    add("--modes", type=list_of(MODES), default="default", help=f"every, or {','.join(MODES)}")
    add("--flags", default="", help="more flags for the tested build")
    add("--cost", action="store_true", help="look for code that costs more than stock's")
    add("--loops", type=float, default=0.2, metavar="SHARE", help="functions with a loop (0.2)")
    add("--without", metavar="REGEX", help="skip functions whose source matches")
    add("--batch", type=positive, default=400, help="functions in a file (default: 400)")
    add("--max-failures", type=positive, default=10, help="shrink this many, then stop (10)")
    add("--jobs", "-j", type=positive, default=1)
    add("--out", type=Path, help="folder for the shrunk sources")
    add("--qemu", default="qemu-aarch64")
    args = parser.parse_args()
    if not args.plugin and (args.cost or any(MODES[mode] for mode in args.modes)):
        parser.error("--cost and the plugin's modes need --plugin")
    if args.plugin and not args.plugin.is_file():
        parser.error(f"no such plugin: {args.plugin}")
    return args


class Campaign:
    def __init__(self, args, work):
        self.args = args
        header = Path(run(*CLANG, "-print-resource-dir").strip()) / "include/arm_sve.h"
        self.catalogue = read_catalogue(header.read_text())
        self.judge = Judge(work, args.qemu)
        self.check = self.judge.worse if args.cost else self.judge.wrong
        self.failures = Counter()

    def setup(self, batch):
        args = self.args
        random = Random(f"{args.seed}/{batch}")
        turn, mode = divmod(batch, len(args.modes))
        level, mode = args.levels[(turn + mode) % len(args.levels)], args.modes[mode]
        language, lengths = [f"-O{level}"], (128, LENGTHS[1 + (batch + batch // 4) % 4])
        if mode == "fixed":
            lengths = (random.choice((128, 128, 256, 256, 512, 2048)),)
            language.append(f"-msve-vector-bits={lengths[0]}")
        elif mode == "multiversion":
            lengths = (128, 256, 512)
        flags = [f"-fpass-plugin={args.plugin.resolve()}"] if args.plugin else []
        flags += [*MODES[mode], *shlex.split(args.flags)]
        if random.random() < 0.6:
            flags.append("-fno-strict-aliasing")
        return Setup(tuple(language), tuple(flags), lengths, random.randrange(10000))

    def run_batch(self, batch):
        args, setup = self.args, self.setup(batch)
        programs = []
        for number in range(batch * args.batch, min((batch + 1) * args.batch, args.count)):
            strict = "-fno-strict-aliasing" not in setup.flags
            generator = Generator(f"{args.seed}:{number}", self.catalogue, strict)
            programs.append(
                generator.small_program() if args.cost else generator.program(args.loops)
            )
        if args.without:
            programs = [p for p in programs if not re.search(args.without, runnable_source([p]))]
        return setup, len(programs), self.check(programs, setup, args.max_failures)

    def report(self, failure, setup):
        def first_failing(programs):
            nonlocal failure
            alike = [f for f in self.check(programs, setup, 1) if f.kind == failure.kind]
            failure = alike[0] if alike else failure
            return alike and failure.program

        program = shrink(failure.program, first_failing)
        notes = [f"{failure.kind} {program.name}: {shlex.join(setup.language + setup.flags)}"]
        notes += failure.detail.splitlines()
        if self.args.plugin and not self.args.cost:
            stock = setup.for_stock()
            notes.append("stock fails too" if self.check([program], stock, 1) else "stock is right")
        comment = "".join(f"// {note}\n" for note in notes)
        source = (costed_source if self.args.cost else runnable_source)([program])
        print(comment + source.partition("extern const Entry")[0], flush=True)
        if self.args.out:
            self.args.out.mkdir(parents=True, exist_ok=True)
            name = f"{failure.kind}-{program.name.replace(':', '-')}.cpp"
            (self.args.out / name).write_text(comment + PRELUDE + source)

    def run(self):
        args, done, shrunk = self.args, 0, 0
        batches = range(-(-args.count // args.batch))
        for batch in batches[: len(args.modes)]:
            # An empty file shows up bad flags before they are mistaken for crashes.
            setup = self.setup(batch)
            self.judge.compile("", 0, setup.language, setup.flags, self.judge.work / "empty.o")
        with ThreadPoolExecutor(args.jobs) as pool:
            for first in batches[:: args.jobs]:
                for setup, count, found in pool.map(self.run_batch, batches[first:][: args.jobs]):
                    done += count
                    self.failures.update(failure.kind for failure in found)
                    for failure in found[: args.max_failures - shrunk]:
                        self.report(failure, setup)
                        shrunk += 1
                tally = ", ".join(f"{n} {kind}" for kind, n in sorted(self.failures.items()))
                seconds = sum(os.times()[:4])
                print(
                    f"{done}/{args.count} functions, {tally or 'no failure'}, {seconds:.0f} CPU-s",
                    file=sys.stderr,
                    flush=True,
                )
                if shrunk >= args.max_failures:
                    break
        return int(bool(self.failures))


def main():
    args = parse_arguments()
    try:
        with tempfile.TemporaryDirectory(prefix="svefuzz") as work:
            return Campaign(args, Path(work)).run()
    except (ToolError, OSError, re.error) as error:
        print(f"fuzz: {error}", file=sys.stderr)
        return 2
