"""A sweep: batch after batch is generated and judged, and what fails is shrunk and saved."""

import os
import re
import shlex
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from math import lcm
from random import Random

from svetools.emulator import VECTOR_BITS
from svetools.process import ToolError

from . import saved
from .families import USUAL_TYPES, all_families
from .firings import Firings
from .generate import Generator
from .judge import Setup
from .modes import MODES
from .program import ENTRY, costed_source, runnable_source
from .shrink import shrink
from .targets import target


class Campaign:
    def __init__(self, args, judge):
        self.args = args
        self.judge = judge
        self.families = [all_families()[name] for name in args.families]
        if args.loops is not None:
            rest = sum(family.share for family in self.families if family.name != "loops") or 1
            self.families = [
                replace(
                    f, share=args.loops if f.name == "loops" else f.share / rest * (1 - args.loops)
                )
                for f in self.families
            ]
        self.turns = [
            mode
            for turn in range(max(mode.turns for mode in MODES.values()))
            for mode in args.modes
            if turn < MODES[mode].turns and self.targets_for(mode)
        ]
        if not self.turns:
            raise ToolError("none of these families runs in these modes on these targets")
        self.failures = Counter()
        self.fired = Firings()

    def families_for(self, mode, name):
        return [
            family
            for family in self.families
            if family.share and family.exact >= MODES[mode].exact
            if not family.needs or family.needs <= target(name).features
        ]

    def targets_for(self, mode):
        return [name for name in self.args.targets if self.families_for(mode, name)]

    def plan(self, batch):
        """A batch's setup, target and families. In time each mode meets each target."""
        args, random = self.args, Random(f"{self.args.seed}/{batch}")
        name = self.turns[batch % len(self.turns)]
        mode, targets = MODES[name], self.targets_for(name)
        chosen = targets[(batch + batch // lcm(len(self.turns), len(targets))) % len(targets)]
        flags = [f"-O{random.choice(args.levels)}", *shlex.split(args.flags)]
        flags += random.choice(mode.flags).split() if mode.flags else []
        lengths = (128, random.choice(VECTOR_BITS[1:]))
        if name == "fixed":
            lengths = (random.choice((128, 128, 256, 256, 512, 2048)),)
            flags.append(f"-msve-vector-bits={lengths[0]}")
        elif name == "multiversion":
            lengths = (128, 256, 512)
        if random.random() < 0.55:
            flags.append("-fno-strict-aliasing")
        shared = (target(chosen).flag, *mode.shared)
        plugin = args.plugin and args.plugin.resolve()
        setup = Setup(shared, tuple(flags), plugin, mode.options, lengths, random.randrange(10000))
        return setup, target(chosen), self.families_for(name, chosen)

    def small_program(self, name, machine, strict_aliasing):
        random = Random(name)
        generator = Generator(random, machine, random.choice(USUAL_TYPES), strict_aliasing)
        generator.steps(random.choice((1, 2, 2, 3)))
        generator.output(generator.builder.unused()[-1:])
        return generator.program(name)

    def generate(self, batch):
        args, (setup, machine, families) = self.args, self.plan(batch)
        numbers = range(batch * args.batch, (batch + 1) * args.batch)
        shares = [family.share for family in families]
        drawn = Random(f"{args.seed}/{batch}/families").choices(families, shares, k=args.batch)
        strict = "-fno-strict-aliasing" not in setup.flags
        programs = [
            (self.small_program if args.cost else family.program)(
                f"{args.seed}:{number}", machine, strict
            )
            for number, family in zip(numbers, drawn)
            if args.start <= number < args.start + args.count
        ]
        for unwanted in filter(None, (args.without, machine.unsupported)):
            programs = [p for p in programs if not re.search(unwanted, runnable_source([p]))]
        return setup, programs

    def batches(self):
        args = self.args
        return range(args.start // args.batch, -(-(args.start + args.count) // args.batch))

    def emit(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        for batch in self.batches():
            setup, programs = self.generate(batch)
            source = (costed_source if self.args.cost else runnable_source)(programs)
            (folder / f"batch-{self.args.seed}-{batch}.cpp").write_text(saved.text(source, setup))
        return 0

    def check(self, programs, setup, limit, fired=None):
        judge = self.judge.worse if self.args.cost else self.judge.wrong
        return judge(programs, setup, limit, fired) if programs else []

    def run_batch(self, batch):
        setup, programs = self.generate(batch)
        fired = Counter() if self.args.fired or self.args.min_fired else None
        limit = self.args.max_failures or len(programs)
        return setup, len(programs), self.check(programs, setup, limit, fired), fired

    def shrunk(self, failure, setup):
        def first_failing(programs):
            nonlocal failure
            alike = [f for f in self.check(programs, setup, 1) if f.kind == failure.kind]
            failure = alike[0] if alike else failure
            return alike and failure.program

        shrink(failure.program, first_failing)
        return failure

    def report(self, failure, setup):
        args, notes = self.args, []
        shrinks = self.failures.total() < args.max_shrunk
        self.failures[failure.kind] += 1
        if shrinks:
            failure = self.shrunk(failure, setup)
            if args.plugin and not args.cost:
                stock_fails = self.check([failure.program], setup.for_stock(), 1)
                notes.append("stock fails too" if stock_fails else "stock is right")
        program = failure.program
        notes[:0] = [f"{failure.kind} {program.name}: {shlex.join(setup.words())}"]
        notes[1:1] = failure.detail.splitlines()
        source = (costed_source if args.cost else runnable_source)([program])
        shown = source.partition(ENTRY)[0].partition("\n")[2] if shrinks else ""
        print("".join(f"// {note}\n" for note in notes) + shown, flush=True)
        if args.out:
            args.out.mkdir(parents=True, exist_ok=True)
            name = re.sub(r"\W", "-", f"{failure.kind} {program.name}")
            (args.out / f"{name}.cpp").write_text(saved.text(source, setup, notes))

    def progress(self, done, batch):
        args = self.args
        tally = ", ".join(f"{n} {kind}" for kind, n in sorted(self.failures.items()))
        resume = (batch + 1) * args.batch
        print(
            f"{done}/{args.count} functions, {tally or 'no failure'}, "
            f"{sum(os.times()[:4]):.0f} CPU-s"
            + f"; to resume: --start {resume}" * (resume < args.start + args.count),
            file=sys.stderr,
            flush=True,
        )
        if args.fired:
            args.fired.write_text(self.fired.table())

    def run(self):
        args, done, batches = self.args, 0, self.batches()
        for batch in batches[: len(args.modes)]:
            self.judge.check_flags(self.plan(batch)[0])
        if args.fired or args.min_fired:
            self.fired.know_rules(args.plugin)
        with ThreadPoolExecutor(args.jobs) as pool:
            for first in range(0, len(batches), args.jobs):
                group = batches[first : first + args.jobs]
                for setup, count, found, fired in pool.map(self.run_batch, group):
                    done += count
                    self.fired.update(fired)
                    for failure in found:
                        if self.failures.total() != args.max_failures:
                            self.report(failure, setup)
                self.progress(done, group[-1])
                if self.failures.total() == args.max_failures:
                    return 1
        rare = self.fired.rare_folds(args.min_fired) if args.min_fired else []
        if rare:
            print(f"C++ folds that fired under {args.min_fired} times: {', '.join(rare)}")
        return int(bool(self.failures or rare))
