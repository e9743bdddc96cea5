"""C types of the ACLE, named by suffix: "s32" is a vector of int32_t and "s32." one lane."""

import re

INTEGERS = [sign + str(bits) for sign in "su" for bits in (8, 16, 32, 64)]
FLOATS = ["f16", "f32", "f64"]
VECTORS = INTEGERS + FLOATS
PREDICATE, BOOL, VOID = "b", "bool", "void"
WORDS = {"s": "int", "u": "uint", "f": "float"}


def scalar(vector):
    return vector + "."


def is_scalar(type_):
    return type_.endswith(".")


def is_float(type_):
    return type_[0] == "f"


def bits(type_):
    return int(re.search(r"\d+", type_)[0])


def with_bits(type_, width):
    return f"{type_[0]}{width}"


def spelling(type_):
    if type_ in (BOOL, VOID):
        return type_
    if type_ == PREDICATE:
        return "svbool_t"
    element = WORDS[type_[0]] + type_[1:].rstrip(".")
    return f"{element}_t" if is_scalar(type_) else f"sv{element}_t"


def lane_count(width):
    return f"svcnt{'bhwd'[width.bit_length() - 4]}()"


BY_SPELLING = {spelling(t): t for t in [*VECTORS, *map(scalar, VECTORS), PREDICATE, BOOL]}
