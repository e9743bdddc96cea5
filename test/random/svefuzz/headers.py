"""Clang's ACLE headers, cut down to what one source file names.

Parsing all of <arm_sve.h> takes as long as compiling a hundred functions, and a precompiled copy
fits only one set of flags.
"""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from svetools.process import run

CLANG = ["clang++-22", "--target=aarch64-linux-gnu", "-std=c++17", "-w", "-fno-exceptions"]
DECLARATION = re.compile(r"^__aio? __attribute__.*\n\w+ (\w+)\(.*\n", re.M)


@cache
def header(name):
    return (Path(run(*CLANG, "-print-resource-dir").strip()) / "include" / name).read_text()


@cache
def parts():
    """The types and macros, and the declarations of each name."""
    declared = defaultdict(str)
    for name in ("arm_sve.h", "arm_neon_sve_bridge.h"):
        for match in DECLARATION.finditer(header(name)):
            declared[match[1]] += match[0]
    rest = DECLARATION.sub("", header("arm_sve.h"))
    return re.sub(r"^#undef __aio?$", "", rest, flags=re.M), dict(declared)


def declarations(source):
    common, declared = parts()
    names = sorted(set(re.findall(r"\bsv\w+", source)) & declared.keys())
    return common + "".join(declared[name] for name in names)
