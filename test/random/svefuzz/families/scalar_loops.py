"""Plain loops without intrinsics, which LLVM's own vectoriser turns into SVE code."""

from ..ctype import INTEGERS, bits, scalar, spelling, unsigned, with_bits
from ..memory import FAR
from ..snippets import expand
from . import family

HINTS = (
    *("",) * 8,
    "vectorize_width(4, scalable)",
    "vectorize_width(16, scalable)",
    "vectorize_width(8, fixed)",
    "vectorize_width(16, fixed)",
    "vectorize_width(32, fixed)",
    "vectorize_predicate(enable)",
    "interleave_count(2)",
)
TERMS = (
    *("($A)i1[i]",) * 3,
    *("($A)i1[i] * ($A)i2[i]",) * 3,
    "($A)i1[i] * ($A)(($O *)i2)[i]",
    "($A)i1[i] * 3",
    "($A)i1[i] + ($A)i2[i]",
    "(i1[i] > i2[i] ? ($A)i1[i] - ($A)i2[i] : ($A)i2[i] - ($A)i1[i])",
    "(i1[i] == i2[i])",
)


def add_loop(generator, text, result=None, **words):
    """`$for` heads a loop of `count` turns. `i1` and `i2` may overlap; `$far` is apart."""
    builder = generator.builder
    # So `n` lanes fill at most 8.5 vectors.
    generator.element_bytes = bits(builder.vector) // 4
    known = builder.pick(64, 80, 127, 160) * 8 // bits(builder.vector)
    count = builder.pick("n", "n", "n", known)
    hint = builder.pick(*HINTS) if words.pop("hints", True) else ""
    head = f'_Pragma("clang loop {hint}") ' * bool(hint)
    head += f"for ({builder.pick('int', 'long', 'uint64_t')} i = 0; i < count; ++i)"
    start = f"const int count = {count}; $T *i1 = $m, *i2 = $m2;\n    "
    text = f"({{ {start}{text} }})" if result else start + text
    return expand(builder, text.replace("$for", head), result, **words)


@family(share=1.5, types=("u8", "u8", "s8", "s8", "u16", "s16", "u32", "s32"))
def scalar_sums(generator):
    """Sums are unsigned, or too wide to overflow."""
    builder, type_ = generator.builder, generator.builder.vector
    width = builder.pick(*(w for w in (16, 32, 64, 64) if w > bits(type_)))
    total = with_bits(type_, width) if width >= 4 * bits(type_) else f"u{width}"
    # Narrower factors would be promoted to int.
    wide = total if width > 16 else "u32"
    other = unsigned(type_) if type_[0] == "s" else f"s{bits(type_)}"
    guard = builder.pick("", "", "", "", "if (i2[i] > 3) ")
    updates = (f"total {builder.pick('+', '+', '+', '-')}= {builder.pick(*TERMS)};" for _ in "ab")
    update = " ".join(list(updates)[: builder.pick(1, 1, 1, 2)])
    text = f"$R total = `0 ~ 0 ~ (uint8_t)s`; $for {guard}{{ {update} }} total;"
    names = {"R": total, "A": wide, "O": other}
    add_loop(generator, text, scalar(total), **{k: spelling(scalar(t)) for k, t in names.items()})


# An interleave hint on a loop with an early exit is a known fault of stock LLVM.
SEARCHES = (
    "long found = -1; $for if (i1[i] `== ~ > ~ ==` $c) { found = i; break; } found;",
    "long found = -1; $for if (i1[i] `== ~ >` i2[i]) found = i; found;",
    "long found = 3; $for if (i1[i] == $c) found = 7; found;",
    "long found = 0; $T best = $c;"
    " $for if (i1[i] `< ~ >= ~ >` best) best = i1[i], found = i; found;",
    "uint32_t at = 0; while (++at != count + 1u) if (i1[at] != i2[at]) break; at;",
    "$T copy[64]; __builtin_memcpy(copy, in, sizeof copy); long at = 0;"
    " while (at < 64 && copy[at] != $c) ++at; at;",
)
FIRST_OF = """[](const $T *at, const $T *end, const $T *set, const $T *last)
    `__attribute__((noinline)) ~ ` { if (at == end || set == last) return end;
    for (; at != end; ++at)
      for (const $T *one = set; one != last; ++one) if (*at == *one) return at;
    return end; }(i1, i1 + count, $far + 3, $far + 3 + `(s & 63) ~ 20 ~ (n & 31)`) - i1;"""


@family(share=0.8, types=(*INTEGERS, "u8", "u8", "s8", "u16"))
def scalar_searches(generator):
    builder = generator.builder
    finds_first_of = bits(builder.vector) <= 16 and builder.chance(0.4)
    text = FIRST_OF if finds_first_of else builder.pick(*SEARCHES)
    add_loop(generator, text, scalar("s64"), hints=False)


MAPS = (
    "$for $far[i] = ($U)i1[i] `+ ~ ^ ~ -` ($U)i2[i];",
    "$for i2[i] = i1[i] `>> 1 ~ / 3 ~ % 7`;",
    "$for if (i1[i] > $c) `$far ~ i2`[i] = i1[i];",
    "$for $far[i] = i1[count - 1 - i];",
    "for (int i = 0; i < count / 2; ++i) $far[i] = i1[2 * i] `^ ~ &` i1[2 * i + 1];",
    "$for $far[i] = i2[i1[i] & 15];",
    "$for $far[i] = i1[i] < i2[i] ? i1[i] : i2[i];",
    "$for $far[i] = i2[i] > 0 ? i1[i] / i2[i] : 0;",
    "$for (($U *)$far)[i1[i] & 7] += 1;",
)


@family(share=0.7, types=INTEGERS)
def scalar_maps(generator):
    add_loop(generator, generator.builder.pick(*MAPS))


# The floats are small whole numbers, so no NaN is converted.
BFLOAT_MAPS = (
    "$for to[i] = i1[i]` ~  * 3.25f ~  + i2[i]`;",
    "$for if (i1[i] > 0) to[i] = ((const __bf16 *)in)[i & 63];",
    "$for if (((const int16_t *)in)[i] & 1) to[i] = ((const __bf16 *)in)[i + 1];",
    "$for if (i2[i] > 0) to[i] = i1[i];",
    "$for to[i] = i1[i]; $for i2[i] = to[i] * 2;",
)


@family(share=0.6, types=["f32"], needs=["BF16"], exact=True)
def scalar_bfloat(generator):
    """Stores go through a `restrict` parameter, as the vectoriser likes them best."""
    loop = generator.builder.pick(*BFLOAT_MAPS)
    add_loop(generator, f"[&](__bf16 *__restrict to) {{ {loop} }}((__bf16 *){FAR});")


@family(share=0.2, types=("f32", "f64"), exact=True)
def scalar_exact_sums(generator):
    update = "total `+= i1[i] ~ += i1[i] * i2[i] ~ -= i1[i] / 2 ~ = i1[i] > total ? i1[i] : total`"
    add_loop(generator, f"$T total = 1; $for {update}; total;", scalar(generator.builder.vector))
