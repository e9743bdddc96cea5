"""C types of the ACLE, named by suffix: "s32" is a vector of int32_t and "s32." one lane."""

import re
from functools import cache

INTEGERS = [sign + str(bits) for sign in "su" for bits in (8, 16, 32, 64)]
FLOATS = ["f16", "f32", "f64"]
BFLOAT = "bf16"
VECTORS = [*INTEGERS, *FLOATS, BFLOAT]
PREDICATE, BOOL, VOID = "b", "bool", "void"
WORDS = {"s": "int", "u": "uint", "f": "float", "bf": "bfloat"}


def scalar(vector):
    return vector + "."


def is_scalar(type_):
    return type_.endswith(".")


def is_float(type_):
    return type_.startswith(("f", "bf"))


@cache
def bits(type_):
    return int(re.search(r"\d+", type_)[0])


def with_bits(type_, width):
    return f"{type_[0]}{width}"


@cache
def spelling(type_):
    if type_ in (BOOL, VOID):
        return type_
    if type_ == PREDICATE:
        return "svbool_t"
    element = re.sub("^[a-z]+", lambda letters: WORDS[letters[0]], type_.rstrip("."))
    return f"{element}_t" if is_scalar(type_) else f"sv{element}_t"


def unsigned(type_):
    return f"u{bits(type_)}"


def lane_count(width):
    return f"svcnt{'bhwd'[width.bit_length() - 4]}()"


BY_SPELLING = {spelling(t): t for t in [*VECTORS, *map(scalar, VECTORS), PREDICATE, BOOL]}
