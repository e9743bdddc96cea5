"""Any intrinsics and idioms: in a straight line, around a branch, or in a predicated loop."""

from . import family


@family(share=28)
def straight(generator):
    generator.steps(generator.builder.pick(1, 1, 2, 2, 2, 3, 4))


@family(share=3)
def branches(generator):
    generator.steps(generator.builder.pick(0, 1, 2))
    generator.branch()
    generator.steps(generator.builder.pick(1, 1, 2))


@family(share=9)
def loops(generator):
    generator.steps(generator.builder.pick(0, 0, 0, 1))
    generator.loop()
    generator.steps(generator.builder.pick(0, 0, 0, 1))
