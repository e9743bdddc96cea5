"""Builds kernels, checks their results under QEMU, and models their cycles."""

import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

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


def run(*command: object, stdin: str | None = None) -> str:
    try:
        done = subprocess.run(list(map(str, command)), input=stdin, capture_output=True, text=True)
    except FileNotFoundError:
        sys.exit(f"kernel-bench: error: cannot find {command[0]}")
    if done.returncode:
        sys.exit(f"{done.stderr[-1500:]}\nkernel-bench: error: {command[0]} failed")
    return done.stdout


def qemu(vector_bytes: int, *rest: object) -> str:
    return run("qemu-aarch64", "-cpu", f"max,sve-default-vector-length={vector_bytes}", *rest)


def kernels_in(source: Path) -> dict[str, str]:
    """The element type of each kernel, by name."""
    text = source.read_text(encoding="utf-8-sig", errors="replace")
    return dict(re.findall(r"^KERNEL\((\w+), *(\w+)\)", text, re.M))


class Suite:
    """Some kernels and a driver that calls them all for each size that it is given."""

    def __init__(self, sources: list[Path], work: Path) -> None:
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
        hashes = [line for size in lengths for line in qemu(size, program, *CHECKED_SIZES).split()]
        return {name: hashes[at :: len(self.kernels)] for at, name in enumerate(self.kernels)}

    def symbols(self, program: Path) -> dict[str, int]:
        """The size of each kernel, and of each of its fixed-length versions."""
        listing = run("llvm-nm-22", "--format=posix", "--defined-only", program)
        rows = map(str.split, listing.splitlines())
        return {row[0]: int(row[3], 16) for row in rows if row[0].split(".")[0] in self.kernels}

    def disassemble(self, program: Path) -> dict[int, tuple[str, str]]:
        """The kernel and the instruction at each address."""
        code = {}
        name = ""
        symbols = "--disassemble-symbols=" + ",".join(self.symbols(program))
        listing = run("llvm-objdump-22", "--no-show-raw-insn", "--mattr=+all", symbols, program)
        for line in listing.splitlines():
            if label := re.fullmatch(r"[0-9a-f]+ <(\w+)(\.\w+)?>:", line):
                name = label[1]
            elif row := re.match(r"\s+([0-9a-f]+):\s+(.*)", line):
                text = re.sub(r"0x[0-9a-f]+ <.*", "label", row[2].split("//")[0])
                code[int(row[1], 16)] = name, text
        return code

    def trace(
        self, program: Path, code: dict[int, tuple[str, str]], vector_bytes: int, size: int
    ) -> dict[str, list[str]]:
        log = self.work / "trace.log"
        logging = ["-singlestep", "-d", "exec,nochain", "-D", log]
        qemu(
            vector_bytes, *logging, "-dfilter", f"{min(code):#x}..{max(code) + 3:#x}", program, size
        )
        traces = defaultdict(list)
        for address in re.findall(r"\[[0-9a-f]+/([0-9a-f]+)/", log.read_text()):
            if step := code.get(int(address, 16)):
                traces[step[0]].append(step[1])
        return traces

    def measure(
        self, program: Path, cpu: str, vector_bytes: int, size: int = LARGEST_SIZE
    ) -> dict[str, Cost]:
        code = self.disassemble(program)
        long = self.trace(program, code, vector_bytes, size)
        short = self.trace(program, code, vector_bytes, 1)
        regions = "".join(
            "# LLVM-MCA-BEGIN\n" + "\n".join(long[name]) + "\n# LLVM-MCA-END\n"
            for name in self.kernels
        )
        views = ["-iterations=1", "-all-views=false", "-summary-view"]
        summary = run("llvm-mca-22", "-mtriple=aarch64", f"-mcpu={cpu}", *views, stdin=regions)
        cycles = re.findall(r"Total Cycles:\s+(\d+)", summary)
        sizes: dict[str, int] = defaultdict(int)
        for symbol, size in self.symbols(program).items():
            sizes[symbol.split(".")[0]] += size
        return {
            name: Cost(len(long[name]), int(count), len(short[name]), sizes[name])
            for name, count in zip(self.kernels, cycles, strict=True)
        }
