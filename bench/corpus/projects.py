"""The corpus: which functions of which projects, and how each file is compiled.

docs/corpus.md gives the rule by which they were chosen. callers/PROJECT.cpp calls them.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from svetools.fetch import debian_source, npm_package

HERE = Path(__file__).resolve().parent
RELEASE = "trixie"


class Unit(NamedTuple):
    """One file to compile, with the cases that call into it."""

    source: Path
    flags: tuple[str, ...]
    cases: tuple[str, ...]
    needs_sve2: bool = False
    # Linked in, but always compiled by stock clang.
    tables: tuple[Path, ...] = ()


def exporting(path: Path, includes: list[Path], functions: dict[str, str]) -> Path:
    """A file that gives the address of each static function or template as corpus_CASE."""
    lines = [f'#include "{file}"' for file in includes]
    linkage = "" if path.suffix == ".c" else 'extern "C" '
    lines += [
        f"{linkage}void *const corpus_{case} = (void *)&{name};" for case, name in functions.items()
    ]
    path.write_text("\n".join([*lines, ""]))
    return path


def openblas(cache: Path) -> Iterator[Unit]:
    tree = debian_source(cache, "openblas", RELEASE)
    kernels = tree / "kernel/arm64"
    flags = (f"-I{HERE / 'config/openblas'}",)
    for name in ("swap", "rot"):
        for case, precision in ((f"s{name}", ()), (f"d{name}", ("-DDOUBLE",))):
            includes, functions = [kernels / f"{name}_kernel_sve.c"], {case: f"{name}_kernel_sve"}
            source = exporting(tree / f"{case}.c", includes, functions)
            yield Unit(source, flags + precision, (case,))
    for pattern in ("gemv_*", "gemm_?copy*", "cgemm_?copy*", "*_l*copy*", "sgemm_small_kernel_*"):
        for source in sorted(kernels.glob(f"{pattern}sve*.c")):
            case = source.stem.replace("_sve", "")
            yield Unit(source, (*flags, f"-DCNAME={case}"), (case,))


def glibc(cache: Path) -> Iterator[Unit]:
    targets = debian_source(cache, "glibc", RELEASE) / "sysdeps"
    folder = targets / "aarch64/fpu"
    flags: tuple[str, ...]
    flags = (f"-I{HERE / 'config/glibc'}", f"-I{targets / 'ieee754/dbl-64'}", "-fno-math-errno")
    flags += (f"-I{targets / 'ieee754'}", "-D_GNU_SOURCE")
    tables = tuple(sorted(folder.glob("*_data.c")))
    for source in sorted(folder.glob("*_sve.c"))[::3]:
        yield Unit(source, flags, (source.stem.removesuffix("_sve"),), tables=tables)


def simsimd(cache: Path) -> Iterator[Unit]:
    tree = npm_package(cache, "simsimd", "6.5.5")
    types = ("f16", "f32", "f64")
    headers = {
        "dot": [case for t in types for case in (f"dot_{t}", f"dot_{t}c", f"vdot_{t}c")],
        "spatial": [f"{metric}_{t}" for t in (*types, "bf16") for metric in ("l2sq", "cos")],
        "sparse": ["intersect_u16", "intersect_u32", "spdot_counts_u16", "spdot_weights_u16"],
    }
    for header, cases in headers.items():
        sve2 = header == "sparse"
        functions = {case: f"simsimd_{case}_{'sve2' if sve2 else 'sve'}" for case in cases}
        source = exporting(tree / f"{header}.c", [tree / f"include/simsimd/{header}.h"], functions)
        yield Unit(source, (), tuple(cases), sve2)


def faiss(cache: Path) -> Iterator[Unit]:
    tree = debian_source(cache, "faiss", RELEASE)
    cases = [f"products_{d}" for d in ("d1", "d2", "d4", "d8", "lanes3", "lanes4")]
    yield Unit(tree / "faiss/utils/distances_simd.cpp", (f"-I{tree}",), (*cases, "madd"))


def stringzilla(cache: Path) -> Iterator[Unit]:
    tree = npm_package(cache, "stringzilla", "5.1.2")
    headers = {
        "compare/sve": "equal",
        "find/sve": "find_byte rfind_byte find rfind",
        "find/sve2": "find_byteset rfind_byteset",
        "hash/sve": "bytesum",
        "hash/sve2": "bytesum",
        "memory/sve": "fill copy move lookup",
        "utf8_runes/sve2": "utf8_count utf8_seek utf8_decode",
        "utf8_tokens/sve2": "utf8_newlines utf8_whitespaces utf8_delimiters",
    }
    for header, names in headers.items():
        topic, level = header.split("/")
        functions = {f"{name}_{level}": f"sz_{name}_{level}" for name in names.split()}
        includes = [tree / f"include/stringzilla/{topic}.h"]
        source = exporting(tree / f"{topic}_{level}.c", includes, functions)
        yield Unit(source, (f"-I{tree / 'include'}",), tuple(functions), level == "sve2")


def aom(cache: Path) -> Iterator[Unit]:
    tree = debian_source(cache, "aom", RELEASE)
    sums = "aom_sum_squares_2d_i16 aom_sum_squares_i16 aom_sum_sse_2d_i16 aom_var_2d_u16"
    files = {
        "aom_dsp/arm/avg": "aom_vector_var",
        "aom_dsp/arm/blk_sse_sum": "aom_get_blk_sse_sum",
        "aom_dsp/arm/highbd_sse": "aom_highbd_sse",
        "aom_dsp/arm/sum_squares": sums,
        "av1/encoder/arm/av1_error": "av1_block_error av1_block_error_lp",
        "av1/encoder/arm/wedge_utils": "av1_wedge_sse_from_residuals av1_wedge_sign_from_residuals",
    }
    flags = (f"-I{HERE / 'config/aom'}", f"-I{tree}")
    for file, cases in files.items():
        yield Unit(tree / f"{file}_sve.c", flags, tuple(cases.split()))


def acl_binary(name: str) -> str:
    operation = "ComparisonOperation" if "comparison" in name else "ArithmeticOperation"
    tensors = ["const arm_compute::ITensor *"] * 2 + ["arm_compute::ITensor *"]
    parameters = [*tensors, f"arm_compute::{operation}", "const arm_compute::Window &"]
    return f"*static_cast<void (*)({', '.join(parameters)})>({name})"


def acl(cache: Path) -> Iterator[Unit]:
    tree = debian_source(cache, "arm-compute-library", RELEASE)

    def activations(t: str, function: str) -> dict[str, str]:
        return {f"relu_{t}": function, f"logistic_{t}": function}

    files = {
        "add/generic/sve/impl.cpp": {
            "add_f32": "add_same_sve<float>",
            "add_u8": "add_same_sve<uint8_t>",
            "add_s16": "add_same_sve<int16_t>",
        },
        "add/generic/sve2/qasymm8.cpp": {"add_qasymm8": "add_qasymm8_sve2"},
        "add/generic/sve2/qsymm16.cpp": {"add_qsymm16": "add_qsymm16_sve2"},
        "activation/generic/sve/fp32.cpp": activations("f32", "sve_fp32_activation"),
        "activation/generic/sve2/qasymm8.cpp": activations("qasymm8", "sve2_qasymm8_activation"),
        "activation/generic/sve2/qsymm16.cpp": activations("qsymm16", "sve2_qsymm16_activation"),
        "elementwise_binary/generic/sve/impl.cpp": {
            "max_f32": "elementwise_arithmetic_op<float>",
            "squared_diff_s32": "elementwise_arithmetic_op<int32_t>",
            "greater_f32": "elementwise_comparison_op<float, uint8_t>",
        },
        "elementwise_binary/generic/sve2/impl.h": {
            "max_qasymm8": "elementwise_arithmetic_quantized_op<uint8_t>"
        },
        "elementwise_unary/generic/sve/impl.cpp": {
            "rsqrt_f32": "elementwise_sve_op<float>",
            "abs_s32": "elementwise_sve_op<int32_t>",
        },
        "softmax/generic/sve/impl.cpp": {
            "largest_f32": "sve_logits_1d_max<float>",
            "largest_u8": "sve_logits_1d_max<uint8_t>",
            "softmax_f32": "sve_softmax_logits_1d_float<float>",
        },
        "softmax/generic/sve2/impl.cpp": {
            "softmax_qasymm8": "sve2_softmax_logits_1d_quantized<uint8_t>"
        },
        "../../core/NEON/kernels/batchnormalization/impl/SVE/fp32.cpp": {
            "batch_norm_f32": "fp32_sve_batch_normalization"
        },
    }
    flags = (f"-I{tree}", f"-I{tree / 'include'}", "-DARM_COMPUTE_ENABLE_SVE")
    for file, names in files.items():
        sve2 = "/sve2/" in file
        functions = {case: f"arm_compute::cpu::{name}" for case, name in names.items()}
        # These templates share their names with the ones for a single vector.
        if file.startswith("elementwise_binary"):
            functions = {case: acl_binary(name) for case, name in functions.items()}
        includes = [tree / "src/cpu/kernels" / file]
        source = exporting(tree / f"{next(iter(names))}.cpp", includes, functions)
        yield Unit(source, flags + ("-DARM_COMPUTE_ENABLE_SVE2",) * sve2, tuple(names), sve2)


PROJECTS: dict[str, Callable[[Path], Iterator[Unit]]] = {
    project.__name__: project
    for project in (openblas, glibc, simsimd, faiss, stringzilla, aom, acl)
}
