"""Calls between streaming and ordinary functions, whose vectors differ in length."""

from ..program import input_value
from . import family

STREAMING = "() __arm_streaming"
# No __arm_locally_streaming: at -O0 its frame is wrong if the two lengths differ.
KINDS = ("()", STREAMING, STREAMING, "() __arm_streaming_compatible")


def callee(generator, kind, depth):
    """A lambda that gets no vector from its caller, and loads its own."""
    builder, type_ = generator.builder, generator.builder.vector
    outside = builder.catalogue, builder.may_stream
    builder.may_stream = kind != "()"
    builder.catalogue = builder.target.streaming if builder.may_stream else builder.target.ordinary
    inputs = ", ".join(f"{name} = {input_value(type_, k)}" for k, name in enumerate("xyz"))
    opening = (
        f"[=] {builder.pick('', '', '', '[[gnu::noinline]] ')}{kind} {{{{\n"
        "svbool_t pg = *(const svbool_t *)in, q = *(const svbool_t *)(in + 32);\n"
        f"auto {inputs};"
    )
    with generator.block(opening, closing="}();"):
        builder.values = builder.parameters()
        builder.favourite = builder.all_true() if builder.chance(0.6) else builder.values[1]
        body(generator, kind, depth)
        generator.output(builder.unused())
    builder.catalogue, builder.may_stream = outside


def body(generator, kind, depth):
    builder = generator.builder
    calls = depth < 3 and builder.chance(0.7 if depth == 1 else 0.15)
    if builder.chance(0.12):
        generator.loop()
    else:
        generator.steps(builder.pick(0, 1) if calls else builder.pick(1, 1, 2))
    if calls:
        callee(generator, builder.pick(*(other for other in KINDS if other != kind)), depth + 1)
        generator.steps(builder.pick(0, 1))


@family(share=12, needs=["SME"])
def streaming(generator):
    generator.steps(generator.builder.pick(0, 0, 1))
    callee(generator, generator.builder.pick(*KINDS[1:]), 1)
    generator.steps(generator.builder.pick(0, 0, 1))
