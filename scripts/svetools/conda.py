"""Installs from conda-forge, under build/, what the long tests need and Debian 12 lacks."""

import fcntl
import shutil
from pathlib import Path

from .process import ToolError, run

BUILD = Path(__file__).resolve().parents[2] / "build"


def installed(package: str, folder: str, file: str) -> Path:
    """`file` in build/`folder`, where micromamba puts `package`, or several, on first use."""
    prefix = BUILD / folder
    BUILD.mkdir(exist_ok=True)
    # Tests that run in parallel may all be the first to ask.
    with prefix.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / file).exists():
            if not shutil.which("micromamba"):
                raise ToolError(f"this needs conda-forge's {package}: put micromamba on PATH")
            channel = ["--override-channels", "-c", "conda-forge"]
            run("micromamba", "create", "-y", "-p", prefix, *channel, *package.split())
    return prefix / file
