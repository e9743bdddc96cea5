"""Fetches other projects' sources from Debian, conda-forge and npm, once."""

import hashlib
import shutil
from pathlib import Path

from .process import ToolError, run


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def debian_source(cache: Path, package: str, release: str = "bookworm") -> Path:
    """Uses the machine's Debian mirror through a private list, leaving apt's own state alone."""
    tree, apt = cache / package, cache / "apt"
    if tree.exists():
        return tree
    (apt / "lists/partial").mkdir(parents=True, exist_ok=True)
    targets = ["indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
    mirrors = run("apt-get", *targets, "Release: bookworm", "Component: main").split()
    if not mirrors:
        raise ToolError("apt has no source for Debian 12 (bookworm)")
    keyring = "/usr/share/keyrings/debian-archive-keyring.gpg"
    (apt / "sources.list").write_text(
        f"deb-src [signed-by={keyring}] {mirrors[0]} {release} main\n"
    )
    private = [
        f"-oDir::Etc::SourceList={apt / 'sources.list'}",
        "-oDir::Etc::SourceParts=/dev/null",
        f"-oDir::State::Lists={apt / 'lists'}",
        f"-oDir::Cache={apt}",
    ]
    run("apt-get", *private, "update")
    run("apt-get", *private, "source", "--download-only", package, cwd=apt)
    unpacked = apt / "unpacked"
    shutil.rmtree(unpacked, ignore_errors=True)
    run("dpkg-source", "-x", max(apt.glob(f"{package}_*.dsc")), unpacked)
    return unpacked.rename(tree)


def conda_headers(cache: Path, package: str, version: str) -> Path:
    prefix = cache / package
    if not (prefix / "include").exists():
        channel = ["--override-channels", "-c", "conda-forge"]
        run(
            "micromamba",
            "create",
            "-y",
            "--no-deps",
            "-p",
            prefix,
            *channel,
            f"{package}={version}",
        )
    return prefix / "include"


def npm_package(cache: Path, package: str, version: str) -> Path:
    """Unpacks the package without running any of its scripts."""
    tree = cache / package
    if not tree.exists():
        archive = run("npm", "pack", "--ignore-scripts", f"{package}@{version}", cwd=cache).split()
        run("tar", "-xf", archive[-1], cwd=cache)
        (cache / archive[-1]).unlink()
        (cache / "package").rename(tree)
    return tree
