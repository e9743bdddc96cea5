"""Floating-point code that no rounding touches, so that -ffast-math must not change its results.

Each value has a bound on its magnitude and on its bits after the point. Bounds are worked out as if
every term were positive, so they hold for any order of evaluation too.
"""

from dataclasses import dataclass

from ..ctype import FLOATS, PREDICATE, bits, scalar, spelling
from ..loops import make_loop
from ..program import Arg, Role
from . import family

PRECISION = {"f16": 11, "f32": 24, "f64": 53}
MOST_LANES, MOST_VECTORS = 128, 18
CONSTANTS = (0, 1, 1, -1, 2, 2, -2, 3, 4, 5, 0.5, -0.5, 0.25, 1.5)


@dataclass(frozen=True)
class Bound:
    magnitude: float  # at least 1, so that a result's bound also covers its operands
    fraction: int = 0

    def __add__(self, other):
        return Bound(self.magnitude + other.magnitude, max(self.fraction, other.fraction))

    def __mul__(self, other):
        return Bound(self.magnitude * other.magnitude, self.fraction + other.fraction)


INPUT, DIVIDED = Bound(4), Bound(4, 2)
BOUNDS = {
    **dict.fromkeys("add add sub subr abd min max minnm maxnm".split(), lambda a, b: a + b),
    "mul": lambda a, b: a * b,
    **dict.fromkeys("mla mls nmla nmls".split(), lambda a, b, c: a + b * c),
    **dict.fromkeys("mad msb nmad nmsb".split(), lambda a, b, c: a * b + c),
    **dict.fromkeys("neg abs rintn rintm rintz".split(), lambda a: a + Bound(1)),
}
OPS = [*BOUNDS, *("add", "sub", "mul") * 5, "mla", "mls", "neg"]
# `z` is a power of two, so it divides anything. $g is a predicate and a comma.
QUOTIENTS = (
    "svdiv_$t_$f($g {1}, z)",
    "svdivr_$t_$f($g z, {1})",
    "svdiv_n_$t_$f($g {1}, -4)",
    "svdiv_$t_$f($g svmul_$t_$f($g {1}, z), z)",
    "svmul_$t_$f($g svdiv_$t_$f($g {1}, z), z)",
    "svdiv_$t_$f($g svdiv_$t_$f($g {1}, z), z)",
    "svmul_$t_$f($g {1}, svdivr_n_$t_$f($g z, 1))",
    "svdiv_$t_$f($g {1}, svsel_$t({0}, z, svdup_n_$t(0)))",
    "svmul_$t_$f($g {1}, svsqrt_$t_x($g svmul_$t_x($g z, z)))",
    "({{ auto root = svsqrt_$t_x($g svmul_$t_x($g z, z));"
    " svmul_$t_$f($g {1}, svmul_$t_x($g root, root)); }})",
)


class Exact:
    def __init__(self, generator):
        self.generator = generator
        self.builder = generator.builder
        self.type = self.builder.vector
        self.bounds = dict.fromkeys("xyz", INPUT)
        self.limit = 2 ** PRECISION[self.type]
        self.form = self.builder.pick("x", "x", "m", "z")

    def fits(self, bound):
        return bound.magnitude * 2**bound.fraction < self.limit

    def bounded(self, value, bound):
        self.bounds[value.value] = bound
        return value

    def constant(self):
        builder, number = self.builder, self.builder.pick(*CONSTANTS)
        lane = builder.literal(scalar(self.type), number)
        bound = Bound(max(1, abs(number)), float(number).as_integer_ratio()[1].bit_length() - 1)
        if builder.chance(0.15):
            lane, bound = Arg(f"({spelling(lane.type)})(s & 3)", lane.type), INPUT
        return self.bounded(builder.splat(self.type, lane), bound)

    def operand(self):
        builder = self.builder
        if builder.chance(0.35):
            return Arg(builder.pick(*"xxyyz"), self.type)
        return builder.recent(lambda t: t == self.type)

    def arithmetic(self, op):
        builder, combine = self.builder, BOUNDS[op]
        count = combine.__code__.co_argcount
        operands = [self.operand() for _ in range(count)]
        if count > 1 and builder.chance(0.4):
            operands[-1] = self.constant()
        bound = combine(*(self.bounds[operand.value] for operand in operands))
        form = self.form if builder.chance(0.85) else builder.pick(*"xmz")
        if self.fits(bound):
            first = 1 + (count == 1 and form == "m")
            given = {0: operands[0]} if first == 2 else {}
            given.update(enumerate(operands, first))
            signature = builder.catalogue.named[f"sv{op}_{self.type}_{form}"]
            self.bounded(builder.call(signature, given), bound)

    def quotient(self):
        builder, value = self.builder, self.operand()
        bound = self.bounds[value.value] * DIVIDED * DIVIDED
        text = builder.pick(*QUOTIENTS).replace("$t", self.type).replace("$g", "{0},")
        governing = Arg(builder.governing().value, PREDICATE, Role.GOVERNING)
        if self.fits(bound):
            args = governing, Arg(value.value, self.type, Role.LANE)
            made = builder.add(
                self.type, text.replace("$f", self.form), *args, leaves_inactive=True
            )
            self.bounded(made, bound)

    def choice(self):
        builder, named = self.builder, self.builder.catalogue.named
        x, y = self.operand(), self.constant() if builder.chance(0.4) else self.operand()
        relation = builder.pick(*"cmpeq cmpne cmplt cmple cmpgt cmpge cmpuo acgt".split())
        test = builder.call(named[f"sv{relation}_{self.type}"], {1: x, 2: y})
        if builder.chance(0.3):
            test = builder.call(named["svnot_b_z"], {1: test})
        sides = builder.pick((x, y), (y, x), (self.operand(), x))
        bound = self.bounds[sides[0].value] + self.bounds[sides[1].value]
        if self.fits(bound) and builder.chance(0.7):
            given = dict(enumerate((test, *sides)))
            self.bounded(builder.call(named[f"svsel_{self.type}"], given), bound)

    def reduction(self):
        builder, value = self.builder, self.operand()
        op = builder.pick("addv", "addv", "adda", "maxv", "minnmv")
        bound = self.bounds[value.value] * Bound(MOST_LANES + 1)
        # A maximum of no lanes would be infinite.
        under = "{0}" if op.startswith("add") else "svptrue_b8()"
        text = f"sv{op}_{self.type}({under}, {'1, ' * (op == 'adda')}{{1}})"
        if self.fits(bound):
            args = builder.governing(), value
            self.bounded(builder.add(self.type, f"svdup_n_{self.type}({text})", *args), bound)

    def steps(self, count):
        builder = self.builder
        for _ in range(count):
            if builder.chance(0.72):
                self.arithmetic(builder.pick(*OPS))
            else:
                builder.pick(self.quotient, self.quotient, self.choice, self.reduction)()

    def sum_loop(self):
        builder, generator, type_ = self.builder, self.generator, self.type
        total = Arg(builder.add(type_, "{0}", self.constant(), hidden=True).value, "&" + type_)
        loop = make_loop(builder, 1)
        self.limit //= 8 * MOST_VECTORS * MOST_LANES
        with generator.block(loop.opening, closing=loop.closing):
            for name, *places in loop.vectors:
                builder.favourite = predicate = Arg(name, PREDICATE)
                for place in places[: builder.pick(1, 2)]:
                    loaded = generator.memory.transfer(False, (type_, type_), predicate, place)
                    self.bounded(loaded, INPUT)
                self.steps(builder.pick(0, 1, 1, 2))
                term = builder.recent(lambda t: t == type_)
                op = builder.pick("add", "add", "sub", "max", "mla")
                given = dict(enumerate((predicate, generator.read(total), term, Arg("y", type_))))
                result = builder.call(builder.catalogue.named[f"sv{op}_{type_}_m"], given)
                generator.write(total, result)
                builder.values[-2:] = []
        text = builder.pick(
            "{0}", f"svdup_n_{type_}(svaddv_{type_}(svptrue_b{bits(type_)}(), {{0}}))"
        )
        builder.add(type_, text, generator.read(total))


@family(share=2, types=(*FLOATS, "f32"), exact=True)
def exact(generator):
    Exact(generator).steps(generator.builder.pick(2, 2, 3, 3, 4))


@family(share=0.3, types=("f32", "f64"), exact=True)
def exact_sums(generator):
    Exact(generator).sum_loop()
