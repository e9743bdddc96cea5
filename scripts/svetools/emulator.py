"""Starts AArch64 programs under QEMU, at a chosen vector length and streaming length.

Debian 12's QEMU 7.2 is the default. The `recent` one is conda-forge's QEMU 10, which adds SVE2.1,
SME2 and bfloat arithmetic, and narrows 64-bit lanes correctly at 2048 bits.
"""

import argparse
import re
import shutil
import tempfile
from array import array
from dataclasses import dataclass

from .conda import installed
from .process import ToolError, run, svefold

VECTOR_BITS = (128, 256, 512, 1024, 2048)
RECENT_NAME = "qemu-execve-aarch64"


def another_length(bits: int) -> int:
    """A streaming length at which code that confuses the two modes goes wrong."""
    return 256 if bits == 512 else 512


@dataclass(frozen=True)
class Emulator:
    program: str = "qemu-aarch64"

    def command(self, bits: int, streaming_bits: int | None = None) -> list[str]:
        """The words that go before a program and its arguments."""
        streaming_bits = streaming_bits or another_length(bits)
        lengths = {"sve": bits, "sme": streaming_bits}
        options = [f"{mode}-default-vector-length={size // 8}" for mode, size in lengths.items()]
        return [self.program, "-cpu", ",".join(["max", *options])]

    def run(self, bits: int, *command: object, streaming_bits: int | None = None) -> str:
        """What the program prints. It must succeed."""
        return run(*self.command(bits, streaming_bits), *command)

    def trace(
        self,
        bits: int,
        *command: object,
        streaming_bits: int | None = None,
        within: range | None = None,
    ) -> tuple[str, list[int]]:
        """What the program prints, and the address of each instruction that it executes."""
        options = [f"--qemu={self.program}", f"--vl={bits}"]
        options.append(f"--svl={streaming_bits or another_length(bits)}")
        if within:
            options += [f"--from={within.start}", f"--below={within.stop}"]
        with tempfile.NamedTemporaryFile() as log:
            output = run(svefold(), "model", f"--trace={log.name}", *options, "--", *command)
            return output, array("Q", log.read()).tolist()

    def version(self) -> str:
        return run(self.program, "--version")

    def is_recent(self) -> bool:
        return int(re.findall(r"version (\d+)", self.version())[0]) >= 10


def recent() -> Emulator:
    """QEMU 10: from PATH, or else from build/qemu, where micromamba installs it on first use."""
    found = shutil.which(RECENT_NAME)
    return Emulator(str(found or installed(f"{RECENT_NAME}=10", "qemu", f"bin/{RECENT_NAME}")))


def named(name: str) -> Emulator:
    """`recent`, or the name or path of a QEMU program."""
    if name == "recent":
        return recent()
    if not shutil.which(name):
        raise ToolError(f"cannot find {name}")
    return Emulator(name)


def add_option(parser: argparse.ArgumentParser) -> None:
    """Adds --qemu, whose value is for `named`."""
    parser.add_argument(
        "--qemu",
        default=Emulator.program,
        metavar="PROGRAM",
        help="the emulator, or 'recent' for QEMU 10 (default: %(default)s)",
    )
