"""Reads the gauntlet's files of cases, and marks in them the cases that SVEFold does not reach."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from svetools.process import ToolError

KINDS = {"s": "int", "u": "uint", "f": "float"}
COUNT_SUFFIX = {"8": "b", "16": "h", "32": "w", "64": "d"}
MARKS = ("missed", "worse")
MARK = re.compile(rf"\s+@({'|'.join(MARKS)})\(([\w,]+)\)")
ROW = re.compile(r"(\w+)\s+((?:[suf](?:8|16|32|64),?)+)\s+(.+?)(?:\s+=>\s+(.+?))?(\s+@active)?")


@dataclass(frozen=True)
class Case:
    family: str
    name: str
    suffix: str
    written: str
    ideal: str | None  # None: only the result is judged
    active_only: bool
    expected: str  # the verdict on SVEFold: "reached", unless it is marked "missed" or "worse"
    place: tuple[Path, int]

    @property
    def element(self) -> str:
        return f"{KINDS[self.suffix[0]]}{self.suffix[1:]}_t"

    @property
    def fixed_bits(self) -> int | None:
        fixed = re.fullmatch(r"fixed-(\d+)", self.family)
        return int(fixed[1]) if fixed else None

    def function(self, prefix: str, body: str) -> str:
        bits, vector = self.suffix[1:], f"sv{self.element}"
        for key, value in (
            ("$t", self.suffix),
            ("$u", "u" + bits),
            ("$s", "s" + bits),
            ("$f", "f" + bits),
            ("$b", bits),
            ("$c", COUNT_SUFFIX[bits]),
            ("ALL", f"svptrue_b{bits}()"),
            ("NONE", "svpfalse_b()"),
            ("DUP", f"svdup_n_{self.suffix}"),
        ):
            body = body.replace(key, value)
        return (
            f'extern "C" auto {prefix}{self.name}(svbool_t pg, svbool_t q, {vector} x, '
            f"{vector} y, {vector} z, {self.element} s, {self.element} *m, uint64_t n) "
            f"{{ using T = {self.element}; return {body}; }}\n"
        )


def read_cases(path: Path) -> list[Case]:
    cases: list[Case] = []
    family = ""
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        line = line.strip()
        if not line or line.startswith("#"):
            continue
        if line.startswith("["):
            family = line.strip("[]")
            continue
        marks = {suffix: mark for mark, types in MARK.findall(line) for suffix in types.split(",")}
        row = ROW.fullmatch(MARK.sub("", line))
        if not row:
            raise ToolError(f"{path}:{number}: expected 'name types written => ideal'")
        name, types, written, ideal, active = row.groups()
        suffixes = types.split(",")
        if strays := marks.keys() - suffixes:
            raise ToolError(f"{path}:{number}: {min(strays)} is marked, but is none of its types")
        if ideal == "same":
            ideal = written
        for suffix in suffixes:
            known = bool(active), marks.get(suffix, "reached"), (path, number)
            cases.append(Case(family, f"{name}_{suffix}", suffix, written, ideal, *known))
    return cases


def write_marks(verdicts: dict[Case, str]) -> None:
    """Rewrites the marks of each case whose verdict is not the expected one."""
    for path in {case.place[0] for case, verdict in verdicts.items() if verdict != case.expected}:
        marked: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for case in read_cases(path):
            marked[case.place[1]][verdicts.get(case, case.expected)].append(case.suffix)
        lines = path.read_bytes().decode().splitlines(keepends=True)
        for number, types in marked.items():
            line = MARK.sub("", lines[number - 1])
            marks = "".join(f" @{mark}({','.join(types[mark])})" for mark in MARKS if types[mark])
            lines[number - 1] = line.rstrip() + marks + line[len(line.rstrip()) :]
        path.write_bytes("".join(lines).encode())
