"""Vectors that pass through Neon's fixed-length types, where LLVM knows every lane."""

from ..ctype import INTEGERS, VECTORS, bits, scalar, spelling
from ..snippets import expand
from . import family
from .products import INDEXED

MOVES = "unpkhi unpkhi unpklo ext rev dupq_lane zip2 uzp1 trn2 insr dup_lane movlt".split()
CHANGES = ("v", "v + w", "v ^ 5", "v >> 1", "v * w", "(decltype(v))(v > w)", "(v[1] = $c, v)")
RESULTS = (
    "svdup_neonq_$u(r)",
    "svset_neonq_$u(svreinterpret_$u_$t($z), r)",
    "svsel_$u(svptrue_pat_b8(SV_VL16), svset_neonq_$u(svundef_$u(), r), svdup_n_$u(0))",
    "svdup_n_$u(r[`0 ~ 1`])",
)


def through_neon(builder, value):
    """Unsigned, so that Neon's operators cannot overflow."""
    width = bits(value.type)
    count = 128 // width
    order = ", ".join(str(builder.random.randrange(2 * count)) for _ in range(count))
    changes = [*CHANGES, f"__builtin_shufflevector(v, w, {order})"]
    if width > 8:
        half = f"{spelling(scalar(f'u{width // 2}'))[:-2]}x{count}_t"
        narrow = f"__builtin_convertvector(v, {half})"
        lanes = ", ".join(str(at % count) for at in range(2 * count))
        changes += [f"(decltype(v))__builtin_shufflevector({narrow}, {narrow}, {lanes})"] * 3
    text = (
        "({ auto v = svget_neonq_$u(svreinterpret_$u_$t($x)),"
        f" w = svget_neonq_$u(svreinterpret_$u_$t($y)), r = {builder.pick(*changes)};"
        f" svreinterpret_$t_$u({builder.pick(*RESULTS)}); }})"
    )
    own, builder.vector = builder.vector, value.type
    expand(builder, text)
    builder.vector = own


@family(share=2, needs=["NEON"])
def neon_bridge(generator):
    builder = generator.builder
    builder.call_one_of(MOVES) if builder.chance(0.7) else generator.steps(1)
    value = builder.recent(lambda t: t in VECTORS)
    if value.type in INTEGERS:
        through_neon(builder, value)
    else:
        expand(builder, "`svdup_neonq_$t( ~ svset_neonq_$t($y, `svget_neonq_$t($x))")
    if builder.chance(0.5):
        builder.call_one_of(MOVES + INDEXED)
