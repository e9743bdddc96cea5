"""A fault program: a source file that exits 0 when it is right, and the comments that build it."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from svetools.process import ToolError

HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Fault:
    source: Path
    flags: tuple[str, ...]
    compile_only: bool
    needs_recent_qemu: bool

    @staticmethod
    def read(source: Path) -> "Fault":
        text = source.read_text(encoding="utf-8-sig", errors="replace")

        def directive(name: str) -> list[str]:
            return re.findall(rf"^// {name}\b:? *(.*?) *$", text, re.M)

        needs = directive("NEEDS")
        if set(needs) - {"QEMU 10"}:
            raise ToolError(f"{source}: NEEDS can only name QEMU 10")
        try:
            flags = shlex.split(" ".join(directive("FLAGS")))
        except ValueError as error:
            raise ToolError(f"{source}: FLAGS: {error}") from None
        return Fault(source, tuple(flags), bool(directive("COMPILE-ONLY")), bool(needs))

    @property
    def is_c(self) -> bool:
        return self.source.suffix == ".c"


def sources() -> list[Path]:
    return sorted([*HERE.glob("*.c"), *HERE.glob("*.cpp")])


def lengths(flags: list[str]) -> list[int]:
    """The vector lengths at which to run a program built with `flags`."""
    fixed = re.findall(r"-msve-vector-bits=(\d+)(?!\S)", " ".join(flags))
    return [int(fixed[-1])] if fixed else [128, 256, 512, 2048]
