"""The ways in which a batch is built."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mode:
    options: tuple = ()  # the plugin's
    flags: tuple = ()  # choices for the tested build
    shared: tuple = ()  # of both builds
    exact: bool = False  # allows only programs whose floating-point results are exact
    turns: int = 1  # its batches in a round of every mode


FAST_MATH = (
    "-ffast-math",
    "-ffast-math",
    "-funsafe-math-optimizations",
    "-fassociative-math -fno-signed-zeros",
    "-freciprocal-math -ffinite-math-only -ffp-contract=fast",
)
MODES = {
    "default": Mode(turns=6),
    **{name: Mode((f"-svefold-lower={name}",)) for name in ("none", "all", "vp")},
    "search": Mode(("-svefold-search",)),
    "multiversion": Mode(("-svefold-multiversion=128,256",)),
    "scramble": Mode(("-svefold-scramble-inactive",)),
    "fixed": Mode(turns=2),
    "lto": Mode(flags=("-flto", "-flto=thin", "-flto -ffat-lto-objects")),
    "fast-math": Mode(flags=FAST_MATH, exact=True),
    "rounding": Mode(shared=("-frounding-math",)),
}
