"""The flags that the matrix builds under: an axis for each kind, and mixes across the axes."""

from dataclasses import dataclass, fields
from random import Random


@dataclass(frozen=True)
class Setting:
    """Each field is empty or false by default, so that two settings add up field by field."""

    flags: tuple[str, ...] = ()
    # Flags for the link, which then needs no runtime: the target cannot run here.
    foreign_link: tuple[str, ...] = ()
    compile_only: bool = False
    # It links compiler-rt, or has instructions that Debian's QEMU lacks.
    needs_conda: bool = False
    # Floating-point results may differ from -O0's.
    inexact: bool = False
    # The steps of `Build`: "distributed", "profile" or "samples".
    steps: tuple[str, ...] = ()
    # What the gauntlet's expressions are wrapped in: "coroutine" or "streaming".
    wrapper: str = ""

    def __add__(self, other: "Setting") -> "Setting":
        pairs = [(getattr(self, f.name), getattr(other, f.name)) for f in fields(self)]
        return Setting(*(a + b if isinstance(a, tuple) else a or b for a, b in pairs))


def flags(text: str, **more) -> Setting:
    return Setting(tuple(text.split()), **more)


def each(pattern: str, names: str, **more) -> dict[str, Setting]:
    return {name: flags(pattern.format(name), **more) for name in names.split()}


def triple(name: str, link: str, more: str = "") -> Setting:
    return flags(
        f"--target={name} -ffreestanding {more}", foreign_link=("-nostdlib", *link.split())
    )


ELF = "-shared -Wl,-z,notext"
AXES = {
    "level": each("-{}", "O0 O1 O2 O3 Os Oz Og"),
    "sanitizer": {
        **each("-fsanitize={}", "address hwaddress safe-stack realtime", needs_conda=True),
        # Their runtimes do not start under QEMU, or need a kernel.
        **each(
            "-fsanitize={}",
            "memory thread type dataflow kernel-address kernel-hwaddress",
            compile_only=True,
        ),
        "origins": flags("-fsanitize=memory -fsanitize-memory-track-origins=2", compile_only=True),
        "undefined": flags("-fsanitize=undefined", needs_conda=True),
        "traps": flags("-fsanitize=local-bounds,alignment,null,pointer-overflow -fsanitize-trap"),
        "fuzzer": flags("-fsanitize=fuzzer-no-link", compile_only=True),
        "coverage": flags(
            "-fsanitize-coverage=trace-pc-guard,trace-cmp,trace-div,trace-gep,"
            "trace-loads,trace-stores",
            needs_conda=True,
        ),
        "kcfi": flags("-fsanitize=kcfi"),
        "shadow-stack": flags("-fsanitize=shadow-call-stack -ffixed-x18", compile_only=True),
    },
    "lto": {
        **each("-flto={}", "full thin"),
        "fat": flags("-flto -ffat-lto-objects"),
        "fat-native": flags("-flto -ffat-lto-objects -Wl,--no-fat-lto-objects"),
        "fat-thin-native": flags("-flto=thin -ffat-lto-objects -Wl,--no-fat-lto-objects"),
        "unified": flags("-flto=thin -funified-lto"),
        "distributed": flags("-flto=thin", steps=("distributed",)),
    },
    "machine": {
        **each(
            "-march={}",
            "armv8-a armv8.2-a+sve armv8.6-a+sve armv8-a+sve2 armv9-a+nosimd "
            "armv9.1-a+f32mm+f64mm+sve2-bitperm+sve2-aes+sve2-sha3 armv9-a+sme",
        ),
        **each("-march={}", "armv9.4-a+sve-b16b16+sme2p1 armv9.5-a", needs_conda=True),
        # Newer than QEMU 10.
        **each("-march={}", "armv9.6-a+sve2p2+sme2p2 armv9.7-a", compile_only=True),
        **each(
            "-mcpu={}",
            "a64fx neoverse-v1 neoverse-512tvb neoverse-v2 neoverse-n2 neoverse-v3 neoverse-n3 "
            "grace cortex-a320 cortex-a510 cortex-a720 cortex-x2 cortex-x925",
        ),
        **each("-mcpu={}", "c1-nano c1-ultra olympus fujitsu-monaka ampere1c", needs_conda=True),
        "streaming": flags("-march=armv9-a+sme", wrapper="streaming"),
        "streaming-only": flags("-march=armv8-a+sme", wrapper="streaming"),
        "apple-m4": flags("-mcpu=apple-m4", wrapper="streaming", needs_conda=True),
    },
    "length": each("-msve-vector-bits={}", "128 256 512 2048 256+"),
    "float": {
        **each("-f{}", "rounding-math trapping-math"),
        **each("-ffp-model={}", "strict"),
        **each(
            "-f{}",
            "fast-math finite-math-only no-signed-zeros reciprocal-math unsafe-math-optimizations "
            "fp-contract=fast fp-model=fast denormal-fp-math=preserve-sign "
            "denormal-fp-math=dynamic",
            inexact=True,
        ),
    },
    "debug": {
        **each("-{}", "g gline-tables-only"),
        "assignments": flags("-g -Xclang -fexperimental-assignment-tracking=forced"),
    },
    "code": {
        **each(
            "-{}",
            "fPIC mstrict-align fno-strict-aliasing fwrapv fno-inline fno-builtin fno-unroll-loops "
            "fno-vectorize fstack-protector-all fstack-clash-protection moutline "
            "ftrivial-auto-var-init=pattern fzero-call-used-regs=all fglobal-isel "
            "mbranch-protection=standard fno-delete-null-pointer-checks",
        ),
        "interposition": flags("-fPIC -fsemantic-interposition"),
        "large": flags("-mcmodel=large -fno-pic"),
    },
    "profile": {
        "generate": flags("-fprofile-generate", needs_conda=True),
        "source-coverage": flags("-fprofile-instr-generate -fcoverage-mapping", needs_conda=True),
        "use": Setting(steps=("profile",), needs_conda=True),
        "samples": flags("-gline-tables-only", steps=("samples",)),
    },
    "language": {"coroutines": Setting(wrapper="coroutine")},
    "triple": {
        "macos": triple("arm64-apple-macos14", "-dynamiclib -Wl,-undefined,dynamic_lookup"),
        "windows": triple("aarch64-pc-windows-msvc", "-Wl,/dll,/noentry,/force:unresolved"),
        "mingw": triple("aarch64-w64-mingw32", "-shared -Wl,-Xlink=-force:unresolved"),
        "android": triple("aarch64-linux-android34", ELF),
        "freebsd": triple("aarch64-unknown-freebsd", ELF),
        "openbsd": triple("aarch64-unknown-openbsd", ELF),
        "fuchsia": triple("aarch64-unknown-fuchsia", ELF),
        "bare": triple("aarch64-none-elf", "-Wl,--unresolved-symbols=ignore-all"),
        "big-endian": triple("aarch64_be-linux-gnu", ELF),
        "ilp32": triple("arm64_32-apple-watchos", "-dynamiclib -Wl,-undefined,dynamic_lookup"),
        "x86": triple("x86_64-linux-gnu", ELF),
        "riscv": triple("riscv64-linux-gnu", ELF, "-march=rv64gcv"),
        "wasm": triple("wasm32", "-Wl,--no-entry,--allow-undefined"),
    },
    "mode": {
        **each("-mllvm -svefold-lower={}", "none all vp"),
        "search": flags("-mllvm -svefold-search"),
        "versions": flags("-mllvm -svefold-multiversion=128,256"),
    },
}
SETTINGS = {f"{axis}/{name}": s for axis, named in AXES.items() for name, s in named.items()}

# For CI: every axis, in few builds, with Debian's packages alone.
SLICE = [
    "sanitizer/memory,debug/g",
    "sanitizer/fuzzer,sanitizer/type,level/O1",
    "lto/fat-native,machine/neoverse-v1,level/O3",
    "lto/distributed,code/fPIC,machine/armv8.2-a+sve",
    "lto/full,float/rounding-math,code/mstrict-align",
    "lto/thin,float/fast-math,profile/samples,sanitizer/traps",
    "machine/armv9-a+nosimd,level/Os",
    "machine/streaming-only",
    "machine/neoverse-v2,mode/versions",
    "language/coroutines",
    "triple/mingw,length/256",
]


def named(name: str) -> Setting:
    """A setting, or several with commas between."""
    return sum((SETTINGS[part] for part in name.split(",")), Setting())


def mixes(count: int, seed: int) -> list[str]:
    """Names that each take a setting from four axes. The other triples stay alone."""
    random = Random(seed)
    axes = [axis for axis in AXES if axis != "triple"]
    return [
        ",".join(f"{axis}/{random.choice(list(AXES[axis]))}" for axis in random.sample(axes, 4))
        for _ in range(count)
    ]
