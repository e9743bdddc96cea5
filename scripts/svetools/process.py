"""Runs the helper programs whose failure says nothing about the compiler under test."""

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


def limited(seconds: int) -> list[str]:
    """A command prefix. It limits CPU time, so that a busy machine raises no false alarm."""
    return ["prlimit", f"--cpu={seconds}", "--core=0"]
