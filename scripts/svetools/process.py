"""Runs other programs: tools, which must succeed, and what is under test, which may not."""

import os
import subprocess
from pathlib import Path


class ToolError(Exception):
    """A step that says nothing about the compiler under test has failed."""


def run(*command: object, cwd: Path | None = None, stdin: str | None = None) -> str:
    """What the command prints. It must succeed."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, cwd=cwd, input=stdin, capture_output=True, errors="replace")
    except FileNotFoundError as error:
        raise ToolError(f"cannot find {error.filename}") from None
    if done.returncode:
        raise ToolError(f"{words[0]} failed: {done.stderr.strip()[-3000:]}")
    return done.stdout


def svefold() -> Path:
    """The command of the build that SVEFOLD_BUILD names, or else of build/."""
    build = os.environ.get("SVEFOLD_BUILD") or Path(__file__).resolve().parents[2] / "build"
    return Path(build, "bin", "svefold")


def limited(seconds: int) -> list[str]:
    """A command prefix. It limits CPU time, so that a busy machine raises no false alarm."""
    return ["prlimit", f"--cpu={seconds}", "--core=0"]


def attempt(
    seconds: int, *command: object, cwd: Path | None = None
) -> subprocess.CompletedProcess[str]:
    """Runs the compiler or program under test, which may fail. `stdout` holds both streams."""
    # Symbolising the stack of a crash takes clang seconds.
    environment = {**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"}
    return subprocess.run(
        [*limited(seconds), *map(str, command)],
        cwd=cwd,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    )
