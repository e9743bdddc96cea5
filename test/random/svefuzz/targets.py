"""The processors that batches are built for. Clang itself says what each of them has."""

import re
from functools import cache, cached_property

from svetools.process import run

from .catalogue import Catalogue, all_signatures
from .headers import CLANG

WIDE = "-march=armv9-a+i8mm+bf16+sve2-bitperm+sve2-aes"
FLAGS = {
    "wide": WIDE,
    "sme": WIDE + "+sme",
    "armv9": "-march=armv9-a",
    "v2": "-mcpu=neoverse-v2",
    "sve2p1": WIDE + "+sve2p1+sve-b16b16",
    "v1": "-mcpu=neoverse-v1",
    "sme2": WIDE + "+sve2p1+sve-b16b16+sme2",
    "n2": "-mcpu=neoverse-n2",
    "sve": "-march=armv8.4-a+sve",
    "a64fx": "-mcpu=a64fx",
    "nosimd": "-march=armv9-a+nosimd",
}
NEED_QEMU_10 = {"sve2p1", "sme2"}
# Sources that stock clang cannot compile either: it needs Neon for fixed-length vectors.
UNSUPPORTED = {"nosimd": r"svdupq_(?!lane)|scalar_"}


def preprocess(flag, text, *options):
    return run(*CLANG, flag, "-E", "-P", *options, "-xc++", "-", stdin=text)


def intrinsics(flag):
    tests = (
        f"#if __has_builtin(__builtin_sve_{s.name})\n{s.name}\n#endif\n" for s in all_signatures()
    )
    return set(preprocess(flag, "".join(tests)).split())


class Target:
    def __init__(self, name):
        self.flag = FLAGS[name]
        self.unsupported = UNSUPPORTED.get(name)

    @cached_property
    def features(self):
        """Names such as SVE2, SME and NEON, from the ACLE's macros."""
        macros = preprocess(self.flag, "", "-dM")
        return set(re.findall(r"#define __ARM_(?:FEATURE_)?(\w+)", macros))

    @cached_property
    def ordinary(self):
        return Catalogue(intrinsics(self.flag + "+nosme"))

    @cached_property
    def streaming(self):
        """What is legal in both modes."""
        return Catalogue(self.ordinary.named.keys() & intrinsics(self.flag + "+nosve"))


@cache
def target(name):
    return Target(name)
