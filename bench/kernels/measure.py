"""Builds kernels, checks their results under QEMU, and models their cycles."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from svetools import model
from svetools.emulator import Emulator
from svetools.process import run

HERE = Path(__file__).resolve().parent
STOCK = ["clang++-22", "--target=aarch64-linux-gnu"]
# The vector length of each core, in bytes.
CPUS = {"neoverse-v2": 16, "neoverse-v1": 32, "neoverse-n2": 16, "a64fx": 64}
CHECKED_LENGTHS = (16, 32, 64, 128, 256)
CHECKED_SIZES = (0, 1, 3, 4, 16, 63, 64, 65, 257, 1003)
LARGEST_SIZE = max(CHECKED_SIZES)


class Cost(NamedTuple):
    instructions: int
    cycles: int
    short_call: int
    code_bytes: int


def kernels_in(source: Path) -> dict[str, str]:
    """The element type of each kernel, by name."""
    text = source.read_text(encoding="utf-8-sig", errors="replace")
    return dict(re.findall(r"^KERNEL\((\w+), *(\w+)\)", text, re.M))


class Suite:
    """Some kernels and a driver that calls them all for each size that it is given."""

    def __init__(self, sources: list[Path], work: Path, emulator: Emulator = Emulator()) -> None:
        self.emulator = emulator
        self.kernels = {name: t for source in sources for name, t in kernels_in(source).items()}
        self.work = work
        declarations = "".join(
            f'extern "C" void {name}(const {t} *, const {t} *, {t} *, size_t);\n'
            for name, t in self.kernels.items()
        )
        calls = "".join(f"hash({name}, atoi(*v));" for name in self.kernels)
        main = f"int main(int, char **v) {{ while (*++v) {{ {calls} }} }}\n"
        source = f'#include "driver.h"\n{declarations}{main}'
        self.driver = work / "driver.o"
        run(*STOCK, "-O1", "-w", f"-I{HERE}", "-xc++", "-c", "-", "-o", self.driver, stdin=source)

    def build(self, compiler: list[str], cpu: str, sources: list[Path]) -> Path:
        objects = [self.work / f"{index}.o" for index in range(len(sources))]
        flags = [f"-mcpu={cpu}", "-std=c++17", "-ffp-contract=off", "-w", f"-I{HERE}"]
        for source, built in zip(sources, objects):
            run(*compiler, *flags, "-c", source, "-o", built)
        program = self.work / "program"
        run(*STOCK, "-static", "-fuse-ld=lld", self.driver, *objects, "-o", program)
        return program

    def results(self, program: Path, lengths: tuple[int, ...]) -> dict[str, list[str]]:
        outputs = [self.emulator.run(8 * size, program, *CHECKED_SIZES) for size in lengths]
        hashes = " ".join(outputs).split()
        return {name: hashes[at :: len(self.kernels)] for at, name in enumerate(self.kernels)}

    def symbols(self, program: Path) -> dict[str, int]:
        """The size of each kernel, and of each of its fixed-length versions."""
        listing = run("llvm-nm-22", "--format=posix", "--defined-only", program)
        rows = map(str.split, listing.splitlines())
        return {row[0]: int(row[3], 16) for row in rows if row[0].split(".")[0] in self.kernels}

    def trace(
        self, program: Path, code: dict[int, model.Instruction], vector_bytes: int, size: int
    ) -> dict[str, list[str]]:
        """The instructions that each kernel executes, in any of its versions."""
        kernels = range(min(code), max(code) + 4)
        _, addresses = self.emulator.trace(8 * vector_bytes, program, size, within=kernels)
        traces = defaultdict(list)
        for address in addresses:
            if step := code.get(address):
                traces[step.function.split(".")[0]].append(step.text)
        return traces

    def measure(
        self, program: Path, cpu: str, vector_bytes: int, size: int = LARGEST_SIZE
    ) -> dict[str, Cost]:
        code = model.disassemble(program, self.symbols(program))
        long = self.trace(program, code, vector_bytes, size)
        short = self.trace(program, code, vector_bytes, 1)
        cycles = model.cycles(cpu, [long[name] for name in self.kernels])
        sizes: dict[str, int] = defaultdict(int)
        for symbol, size in self.symbols(program).items():
            sizes[symbol.split(".")[0]] += size
        return {
            name: Cost(len(long[name]), count, len(short[name]), sizes[name])
            for name, count in zip(self.kernels, cycles, strict=True)
        }
