"""Bfloat, 8-bit matrix and indexed products, with factors whose lanes are partly known."""

from .. import catalogue
from ..ctype import BFLOAT, VECTORS, bits, scalar, spelling
from . import family

INDEXED = sorted(catalogue.INDEXED)
BFLOAT_PRODUCTS = "bfdot bfdot_lane bfmlalb bfmlalt bfmlalb_lane bfmlalt_lane bfmmla".split()
BYTE_PRODUCTS = "dot usdot sudot mmla usmmla dot_lane usdot_lane sudot_lane".split()


def patterned(builder, type_):
    """A vector with equal quadwords, in which neighbouring lanes are often equal."""
    count, roll = 128 // bits(type_), builder.random.random()
    if roll < 0.2:
        return builder.splat(type_)
    if roll < 0.4:
        text = f"svdupq_lane_{type_}({{0}}, {builder.pick(0, 1)})"
        return builder.add(type_, text, builder.unknown_vector(type_))
    run = builder.pick(1, 2, 2, 4)
    values = [builder.literal(scalar(type_)).value for _ in range(0, count, run)]
    lanes = ", ".join(values[at // run] for at in range(count))
    if roll < 0.8:
        return builder.add(type_, f"svdupq_n_{type_}({lanes})")
    table = f"static const {spelling(scalar(type_))} t[] = {{{{{lanes}}}}}"
    return builder.add(type_, f"({{{{ {table}; svld1rq_{type_}(svptrue_b8(), t); }}}})")


def product(builder, ops):
    forms = builder.catalogue.forms(builder.random.choice(ops))
    if not forms:
        return builder.random_call()
    signature = builder.random.choice(forms)
    last = max(at for at, type_ in enumerate(signature.params) if type_ in VECTORS)
    given = {last: patterned(builder, signature.params[last])} if builder.chance(0.7) else {}
    return builder.call(signature, given)


def products(generator, ops):
    generator.steps(generator.builder.pick(0, 0, 1))
    for _ in range(generator.builder.pick(1, 1, 2)):
        product(generator.builder, ops)
    generator.steps(generator.builder.pick(0, 0, 1))


@family(share=2)
def indexed(generator):
    products(generator, INDEXED)


@family(share=1, types=("s8", "u8", "s32", "u32"), needs=["MATMUL_INT8"])
def byte_products(generator):
    products(generator, BYTE_PRODUCTS)


@family(share=4, types=(BFLOAT, BFLOAT, BFLOAT, "f32"), needs=["BF16"])
def bfloat(generator):
    builder = generator.builder
    if builder.vector == BFLOAT and builder.chance(0.3):
        generator.loop()
    elif builder.chance(0.5):
        products(generator, BFLOAT_PRODUCTS)
    else:
        builder.call_one_of("cvt cvtnt add sub mul mla mls mla_lane maxnm clamp".split())
        generator.steps(builder.pick(1, 2))
