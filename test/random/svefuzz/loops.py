"""The ways in which people write predicated loops."""

from dataclasses import dataclass
from string import Template

from .ctype import bits, lane_count, scalar, spelling

# Each shape is an opening and a closing. It makes the predicate $p for the elements from $at on.
BODY = "svbool_t $p = $whilelt($i, $end);"
COUNTED = {
    "for": (f"for ($C $i = $start; $i < $end; $i += $step) {{ {BODY}", "}"),
    "do": (
        "$C $i = $start; svbool_t $next = $whilelt($i, $end);\n$pragma\ndo { svbool_t $p = $next;",
        "$i += $step; $next = $whilelt($i, $end); } while (svptest_$test($all, $next));",
    ),
    "while": (
        "$C $i = $start; svbool_t $next;\n$pragma\n"
        "while (svptest_$test($all, $next = $whilelt($i, $end))) { svbool_t $p = $next;",
        "$i += $step; }",
    ),
    "do-count": (f"$C $i = $start;\n$pragma\ndo {{ {BODY}", "$i += $step; } while ($i < $end);"),
}
ONE_VECTOR = {
    "cntp": (f"for ($C $i = $start; $i < $end;) {{ {BODY}", "$i += svcntp_b$w($all, $p); }"),
    "saturating": (f"for ($C $i = $start; $i < $end; $i = svqinc$letter($i, 1)) {{ {BODY}", "}"),
    "all-true": (
        "for ($C $i = $start; $i + ($C)$step <= $end; $i += $step) { svbool_t $p = $all;",
        "}",
    ),
    "inclusive": (
        "for ($C $i = $start + 1; $i <= $end; $i += $step) {"
        " svbool_t $p = svwhilele_b$w($i, $end);",
        "}",
    ),
    "countdown": (
        "for (int64_t $i = $count; $i > 0; $i -= $step) { svbool_t $p = $whilelt((int64_t)0, $i);",
        "}",
    ),
    "bump": (
        "$T *$pa = ($T *)$a, *$pb = ($T *)$b;\n$pragma\n"
        "for (int64_t $i = $count; $i > 0; $i -= $step, $pa += $step, $pb += $step) {"
        " svbool_t $p = $whilelt((int64_t)0, $i);",
        "}",
    ),
    "pointer": (
        "$T *$pa = ($T *)$a, *$pb = ($T *)$b, *$next = $pa + $count;\n$pragma\n"
        "for (; $pa < $next; $pa += $step, $pb += $step) {"
        " svbool_t $p = $whilelt((int64_t)0, (int64_t)($next - $pa));",
        "}",
    ),
    "first-faulting": (
        "for ($C $i = $start; $i < $end;) { svsetffr(); svbool_t $next = $whilelt($i, $end);\n"
        "auto $pa = svldff1($next, ($T *)$a + ($i - $start)); svbool_t $p = svrdffr_z($next);",
        "$i += svcntp_b$w($p, $p); }",
    ),
}
PRAGMAS = ("unroll(disable)", "unroll_count(2)", "unroll_count(3)", "interleave_count(2)")
COUNTERS = ("int32_t", "uint32_t", "int64_t", "uint64_t", "uint64_t")


@dataclass(frozen=True)
class Loop:
    opening: str  # a format without arguments
    closing: str
    vectors: tuple  # for each vector of an iteration: predicate, place in `a`, place in `b`


def make_loop(builder, stride):
    """A loop over two arrays whose elements are `stride` lanes wide."""
    width, number = bits(builder.vector), builder.fresh("")
    shapes = {**COUNTED, **ONE_VECTOR}
    name = builder.pick("for", "for", "for", "do", *shapes)
    if name == "first-faulting" and builder.may_stream:
        name = "for"
    if stride > 1 and name in ("bump", "pointer"):
        name = "countdown"
    vectors = builder.pick(1, 1, 1, 1, 2) if name in COUNTED else 1
    lanes, counter = lane_count(width), builder.pick(*COUNTERS)
    words = {word: word + number for word in ("i", "p", "next", "end", "pa", "pb")}
    words.update(a="a", b=builder.pick("b", "b", "b", "a"), count="n", start="0")
    words.update(C=counter, T=spelling(scalar(builder.vector)), w=width, letter=lanes[5])
    words.update(all=f"svptrue_b{width}()", whilelt=f"svwhilelt_b{width}")
    words.update(step=lanes if vectors == 1 else f"2 * {lanes}", test=builder.pick("first", "any"))
    words["pragma"] = f"#pragma clang loop {builder.pick(*PRAGMAS)}" * builder.chance(0.12)
    if builder.chance(0.15):
        count = min(builder.pick(1, 3, 4, 8, 16, 17, 32, 64, 100), 4096 // width // stride)
        words.update(a="m", b="m2", count=count)
    bounds = "const $C $end = $count;"
    if builder.chance(0.2):
        # As near the counter's maximum as the source can go without wrapping.
        room = "0" if name in ("cntp", "saturating") else "$step"
        near = f"{counter[:-2].upper()}_MAX - {room}"
        end = builder.pick(
            near, near, "$count + 5", "(int64_t)$count - 9" if counter[0] == "i" else near
        )
        bounds = f"const $C $end = {end}, $start = $end - ($C)$count;"
        words["start"] = "start" + number

    def fill(text):
        return Template(text).substitute(words)

    opening, closing = shapes[name]
    if "$pragma" not in opening:
        opening = "$pragma\n" + opening
    done = {"countdown": "($count - $i)", "inclusive": "($i - 1 - $start)"}.get(
        name, "($i - $start)"
    )
    done = done.replace("($i - $start)", "$i") if words["start"] == "0" else done
    scale = f"{stride} * " * (stride > 1)
    places = [f"@${array} + {scale}{done}" for array in "ab"]
    if name in ("bump", "pointer"):
        places = ["@$pa", "@$pb"]
    each = [("$p", *places)]
    if vectors == 2:
        opening += f" svbool_t ${{p}}b = $whilelt(($C)($i + {lanes}), $end);"
        each.append(("${p}b", *(f"{place} + {scale}{lanes}" for place in places)))
    opening = fill(f"{{ {bounds}\n{opening}").replace("\n\n", "\n")
    return Loop(
        opening.replace("{", "{{").replace("}", "}}"),
        fill(closing + " }"),
        tuple(tuple(map(fill, vector)) for vector in each),
    )
