"""Faults of stock LLVM at -O0, which is the reference. The pieces that meet them are left out."""

import re

from programs import Piece
from settings import Setting

# A pattern for the flags and wrapper, and one for the source.
KNOWN = [
    # The back end swaps the operands of fabd, even at -O0. A directed rounding shows it.
    (r"rounding-math|fp-model=strict", r"svfloat.*svabd_x"),
]


def meets_known_fault(piece: Piece, setting: Setting) -> bool:
    words = " ".join([*setting.flags, setting.wrapper])
    return any(re.search(flags, words) and re.search(text, piece.text) for flags, text in KNOWN)
