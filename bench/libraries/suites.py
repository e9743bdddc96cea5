"""What is built of each library, and the lengths at which it runs."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from svetools.fetch import conda_headers, debian_source

PROGRAMS = Path(__file__).resolve().parent / "programs"
GOOGLETEST = Path("/usr/src/googletest/googletest")
EVERY_LENGTH = (128, 256, 512, 1024, 2048)
SLICE = "^(highway/if_test|eigen/hot)$"
# The library code, beside a test, that the test links with.
HIGHWAY_SOURCES = {
    "sort_test": "vqsort*.cc",
    "image_test": "image.cc",
    "skeleton_test": "skeleton.cc",
}
# The parts that use float or int: Eigen 3.4 has SVE packets for no other type.
EIGEN_PARTS = {
    "packetmath": (1, 7),
    "array_cwise": (2, 5, 6),
    "array_for_matrix": (2, 5, 6),
    "product_small": (1, 2),
    "product_large": (1, 3, 5),
    "product_extra": (1,),
}


@dataclass(frozen=True)
class Unit:
    """One program. If `model` names a core, its kernels are modelled at its first length."""

    name: str
    sources: tuple[Path, ...]
    flags: tuple[str, ...]
    lengths: tuple[int, ...]
    model: str = ""
    support: tuple[Path, ...] = ()  # built once by stock and not measured
    arguments: tuple[str, ...] = ()
    googletest: bool = False


def highway(cache: Path) -> list[Unit]:
    root = debian_source(cache, "highway")
    hwy = root / "hwy"
    common = (f"-I{root}", "-DHWY_COMPILE_ONLY_STATIC")
    flags = (*common, "-march=armv9-a", f"-I{GOOGLETEST}", f"-I{GOOGLETEST / 'include'}")
    names = "aligned_allocator nanobenchmark per_target print targets tests/test_util".split()
    support = [hwy / f"{name}.cc" for name in names]
    support += [GOOGLETEST / "src/gtest-all.cc", GOOGLETEST / "src/gtest_main.cc"]
    program = (PROGRAMS / "highway.cpp",)
    units = [Unit("hot", program, (*common, "-mcpu=neoverse-v2"), EVERY_LENGTH, "neoverse-v2")]
    for test in sorted([*hwy.glob("*/*_test.cc"), *hwy.glob("contrib/*/*_test.cc")]):
        own = HIGHWAY_SOURCES.get(test.stem)
        sources = (test, *(sorted(test.parent.glob(own)) if own else ()))
        units.append(
            Unit(test.stem, sources, flags, EVERY_LENGTH, support=tuple(support), googletest=True)
        )
    return units


def eigen(cache: Path) -> list[Unit]:
    root = debian_source(cache, "eigen3")
    common = (f"-I{root}", "-msve-vector-bits=256", "-DEIGEN_ARM64_USE_SVE")
    hot = (*common, "-mcpu=neoverse-v1", "-DNDEBUG")
    units = [Unit("hot", (PROGRAMS / "eigen.cpp",), hot, (256,), "neoverse-v1")]
    for test, parts in EIGEN_PARTS.items():
        for part in parts:
            flags = (*common, "-march=armv9-a", f"-DEIGEN_TEST_PART_{part}=1")
            flags_and_size = (*flags, "-DEIGEN_TEST_MAX_SIZE=64")
            source = (root / f"test/{test}.cpp",)
            seeded = ("s1", "r2")
            units.append(Unit(f"{test}_{part}", source, flags_and_size, (256,), arguments=seeded))
    return units


def xxhash(cache: Path) -> list[Unit]:
    flags = (f"-I{conda_headers(cache, 'xxhash', '0.8.3')}", "-mcpu=neoverse-v2")
    return [Unit("hot", (PROGRAMS / "xxhash.cpp",), flags, EVERY_LENGTH, "neoverse-v2")]


def xsimd(cache: Path) -> list[Unit]:
    include, program = f"-I{conda_headers(cache, 'xsimd', '14')}", (PROGRAMS / "xsimd.cpp",)
    targets = {128: "-mcpu=neoverse-v2", 256: "-mcpu=neoverse-v1", 512: "-march=armv9-a"}
    units = []
    for bits, target in targets.items():
        flags = (include, target, f"-msve-vector-bits={bits}")
        units.append(Unit(f"hot-{bits}", program, flags, (bits,), target.partition("-mcpu=")[2]))
    return units


def no_sve(cache: Path) -> list[Unit]:
    """Scalar code, and Eigen's Neon code for a target without SVE and for one that has it."""
    include, program = f"-I{debian_source(cache, 'eigen3')}", (PROGRAMS / "eigen.cpp",)
    scalar = Unit("scalar", (PROGRAMS / "scalar.cpp",), ("-march=armv9-a",), (128,))
    return [scalar] + [
        Unit(f"eigen-{arch}", program, (include, f"-march={arch}", "-DNDEBUG"), (128,))
        for arch in ("armv8-a", "armv9-a")
    ]


LIBRARIES: dict[str, Callable[[Path], list[Unit]]] = {
    "highway": highway,
    "eigen": eigen,
    "xxhash": xxhash,
    "xsimd": xsimd,
    "no-sve": no_sve,
}
