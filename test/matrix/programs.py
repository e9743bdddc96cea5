"""The programs that the matrix builds: the gauntlet's expressions, the kernels, plain loops, and
sources of the lit tests and of the known faults.

A program is a list of pieces that compile alone, so a piece that stock refuses can be left out,
and a failure can be shrunk to one piece. Its driver prints `= NAME HASH` for each function that
was linked in.
"""

import re
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from cases import Case, read_cases

ROOT = Path(__file__).resolve().parents[2]
INCLUDES = [
    f"-I{ROOT / folder}" for folder in ("test/matrix/sources", "test/gauntlet", "bench/kernels")
]
KERNEL_DRIVER = '#include "kernels.h"\n'
FLOATS = re.compile(r"float|double|_bf16|f16|f32|f64")


@dataclass(frozen=True)
class Piece:
    text: str
    names: tuple[str, ...]
    has_floats: bool = False
    # Its lines in the driver.
    declarations: str = ""
    calls: str = ""


@dataclass(frozen=True)
class Program:
    name: str
    prelude: str
    pieces: tuple[Piece, ...]
    # The start of the driver. Without one, the program is only compiled.
    driver: str = ""

    def driver_source(self) -> str:
        declarations = "".join(piece.declarations for piece in self.pieces)
        calls = "".join(piece.calls for piece in self.pieces)
        return f"{self.driver}{declarations}void digestAll() {{\n{calls}}}\n"

    def source(self, pieces: list[Piece]) -> str:
        """Diagnostics name the piece that they are about."""
        parts = [f'#line 1 "piece{index}"\n{piece.text}\n' for index, piece in enumerate(pieces)]
        return self.prelude + "".join(parts)


def wrapped(case: Case, wrapper: str) -> str:
    if wrapper == "coroutine":
        inner = case.function("inner_", case.written).replace('extern "C"', "INLINE")
        call = f"suspending<inner_{case.name}>(pg, q, x, y, z, s, m, n)"
        return inner + case.function("got_", call)
    function = case.function("got_", case.written)
    return function.replace(") {", ") __arm_streaming {", 1) if wrapper else function


def expression(case: Case, wrapper: str) -> Piece:
    plain = case.function("", case.written)
    return Piece(
        wrapped(case, wrapper),
        (case.name,),
        bool(FLOATS.search(plain)),
        plain.replace('extern "C" auto ', "inline auto like_")
        + f"DECLARE({case.name}, sv{case.element}, {case.element})\n",
        f'digest("{case.name}", got_{case.name}, {int(case.active_only)});\n',
    )


def expressions(wrapper: str) -> Program:
    files = sorted((ROOT / "test/gauntlet").glob("*.cases"))
    cases = [case for file in files for case in read_cases(file) if not case.fixed_bits]
    if wrapper == "coroutine":  # Each takes ten times as long to compile.
        cases = cases[::5]
    mode = "__arm_streaming" if wrapper == "streaming" else ""
    return Program(
        f"{wrapper or 'plain'}-expressions",
        '#include "coroutine.h"\n' if wrapper == "coroutine" else "#include <arm_sve.h>\n",
        tuple(expression(case, wrapper) for case in cases),
        f'#define MODE {mode}\n#include "expressions.h"\n',
    )


def kernel_piece(text: str, elements: dict[str, str], has_floats: bool) -> Piece:
    declarations = "".join(f"DECLARE({name}, {element})\n" for name, element in elements.items())
    calls = "".join(f'digest("{name}", {name});\n' for name in elements)
    return Piece(text, tuple(elements), has_floats, declarations, calls)


def kernels() -> Program:
    pieces = []
    for name in "blas dsp hashing image inference strings open versions".split():
        text = (ROOT / f"bench/kernels/{name}.cpp").read_text()
        found = dict(re.findall(r"^KERNEL\((\w+), *(\w+)\)", text, re.M))
        pieces.append(kernel_piece(f'#include "{name}.cpp"', found, bool(FLOATS.search(text))))
    return Program("kernels", '#include "kernel.h"\n', tuple(pieces), KERNEL_DRIVER)


def plain_loops() -> Program:
    """Loops with no intrinsic, which SVE's flags hand to stock's vectoriser."""
    small = ["uint8_t", "int8_t", "uint16_t", "int16_t"]
    each = ["uint8_t", "int16_t", "int32_t", "uint64_t", "_Float16", "__bf16", "float", "double"]
    instances = [
        *product(["sum", "dot", "difference", "sumIf"], small, ["uint32_t", "uint64_t"]),
        *product(["convert"], ["float", "double", "int32_t"], ["_Float16", "__bf16"]),
        *product(["convert"], ["int8_t", "_Float16"], ["float", "double"]),
        ("convert", "__bf16", "float"),
        *product(["storeIf", "gather", "pairs", "reverse", "greatest", "lastAbove"], each),
        *product(["storeIfByEights", "storeIfScalably"], each),
        *product(["find", "firstOf", "mismatch"], ["uint8_t", "uint16_t", "int32_t"]),
    ]
    pieces = []
    for template, *types in instances:
        name = "_".join([template, *(t.strip("_") for t in types)])
        text = f"LOOP({name}, {types[0]}) {{ {template}<{', '.join(types)}>(a, b, o, n); }}"
        if "__bf16" in types:  # Debian's libgcc has no bfloat routines
            text = f"#ifdef __ARM_FEATURE_BF16\n{text}\n#endif"
        pieces.append(kernel_piece(text, {name: types[0]}, bool(FLOATS.search(text.lower()))))
    return Program("plain-loops", '#include "plain.h"\n', tuple(pieces), KERNEL_DRIVER)


def whole_files() -> list[Program]:
    """They share no driver and would clash in one file, so each is a program of one piece. One
    in C that is not also C++ is left out."""
    tests = ROOT / "test"
    patterns = ["lit/combine/*.cpp", "lit/loops/*.cpp", "lit/loops/Inputs/shapes.cpp", "faults/*.c"]
    return [
        Program(
            str(file.relative_to(tests)),
            "#define TABLE optimised\n#define restrict __restrict\n",
            (Piece(f'#include "{file}"', (file.name,)),),
        )
        for pattern in patterns
        for file in sorted(tests.glob(pattern))
    ]


def programs(wrapper: str) -> list[Program]:
    return [expressions(wrapper), *([] if wrapper else [kernels(), *whole_files()]), plain_loops()]
