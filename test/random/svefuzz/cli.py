"""Compare a compiler with its own -O0 code on random SVE programs, and shrink what fails.

Batches take the given modes and targets in turn. A function's name is SEED:NUMBER, and the same
options always give the same functions. Exit status: 1 if anything failed.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path

from svetools import emulator
from svetools.process import ToolError

from . import native, saved, targets
from .campaign import Campaign
from .families import all_families
from .judge import Judge, Stopped
from .modes import MODES

FULL_SWEEP, LEAST_FIRINGS = 200_000, 100


def list_of(choices):
    def parse(text):
        words = list(choices) if text == "every" else text.split(",")
        if unknown := [word for word in words if word not in choices]:
            raise argparse.ArgumentTypeError(f"'{unknown[0]}' is not one of {', '.join(choices)}")
        return words

    return parse


def at_least(least):
    def number(text):
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"must be at least {least}")
        return int(text)

    return number


def share(text):
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError("must be from 0 to 1")
    return float(text)


def parse_arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add, positive, natural = parser.add_argument, at_least(1), at_least(0)

    def add_list(name, choices, default):
        add(name, type=list_of(choices), default=default, help=f"every, or of {', '.join(choices)}")

    add("--plugin", type=Path, help="SVEFold.so; without it, stock clang is tested")
    add("--native", type=Path, metavar="DRIVER", help="test this svefold-cc's native builds")
    add("--count", type=positive, default=1000, help="functions to generate (default: 1000)")
    add("--seed", type=int, default=1)
    add("--start", type=natural, default=0, help="the first function's number, to resume a sweep")
    add("--levels", type=list_of("123sz"), default="2,2,2,3,3,1,s", help="as in -O2")
    add_list("--modes", MODES, "default")
    add_list("--targets", targets.FLAGS, None)
    add_list("--families", all_families(), "every")
    add("--flags", default="", help="more flags for the tested build")
    add("--cost", action="store_true", help="look for code that costs more than stock's")
    add("--loops", type=share, metavar="SHARE", help="functions with a predicated loop, 0 to 1")
    add("--without", metavar="REGEX", help="skip functions whose source matches")
    add("--batch", type=positive, default=500, help="functions in a file (default: 500)")
    add("--max-failures", type=positive, help="stop after this many (default: go on)")
    add("--max-shrunk", type=natural, default=20, help="shrink only the first failures (20)")
    add("--fired", type=Path, metavar="FILE", help="write how often each rule and fold fired")
    add(
        "--min-fired",
        type=natural,
        help=f"fail if a C++ fold fires less often (default: {LEAST_FIRINGS} in a sweep of "
        f"{FULL_SWEEP} or more functions of every family in every mode)",
    )
    add("--jobs", "-j", type=positive, default=1)
    add("--out", type=Path, help="folder for the failures' sources")
    add("--emit", type=Path, metavar="FOLDER", help="only write the batches' sources")
    add("--replay", type=Path, nargs="+", metavar="FILE", help="run files from --out or --emit")
    emulator.add_option(parser)
    args = parser.parse_args()
    plugin_modes = any(MODES[mode].options for mode in args.modes)
    if not args.plugin and not args.emit and (args.cost or plugin_modes):
        parser.error("--cost and the plugin's modes need --plugin")
    if not args.plugin and (args.fired or args.min_fired):
        parser.error("--fired and --min-fired need --plugin")
    if args.plugin and not args.plugin.is_file():
        parser.error(f"no such plugin: {args.plugin}")
    if args.min_fired is None and args.count >= FULL_SWEEP and not args.cost:
        if args.modes == list(MODES) and args.families == list(all_families()):
            args.min_fired = LEAST_FIRINGS
    return args


def replay(paths, plugin, judge):
    failed = False
    for path in paths:
        source, setup = saved.read(path, plugin and plugin.resolve())
        try:
            found = judge.verdicts(source, source.count("static void fn"), setup)
            verdicts = [f"{kind} fn{index}_ {detail}" for index, (kind, detail) in found.items()]
        except Stopped as stop:
            verdicts = [f"{stop.kind}\n{stop.detail}"]
        failed |= bool(verdicts)
        print(f"{path}: {', '.join(verdicts) or 'right'}", flush=True)
    return int(failed)


def main():
    args = parse_arguments()
    try:
        machine = emulator.named(args.qemu)
        runnable = [
            n for n in targets.FLAGS if n not in targets.NEED_QEMU_10 or machine.is_recent()
        ]
        runnable = native.TARGETS if args.native else runnable
        if unfit := not args.emit and [n for n in args.targets or () if n not in runnable]:
            raise ToolError(f"the target {unfit[0]} needs QEMU 10: add --qemu recent")
        args.targets = args.targets or (["wide"] if args.cost else runnable)
        if args.emit:
            return Campaign(args, None).emit(args.emit)
        with tempfile.TemporaryDirectory(prefix="svefuzz") as work:
            if args.native:
                judge = native.NativeJudge(Path(work), machine, args.native.resolve())
            else:
                judge = Judge(Path(work), machine)
            if args.replay:
                return replay(args.replay, args.plugin, judge)
            return Campaign(args, judge).run()
    except (ToolError, OSError, UnicodeError, re.error) as error:
        print(f"fuzz: {error}", file=sys.stderr)
        return 2
