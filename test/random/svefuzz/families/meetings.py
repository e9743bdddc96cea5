"""Loads and stores of the same bytes: in one block, across branches and across iterations.

Their masks are subsets and complements of each other, and change with the iteration, as may their
addresses. What holds within one iteration then does not hold between two.
"""

from ..ctype import INTEGERS, PREDICATE, bits, is_float, lane_count, unsigned
from ..memory import FAR
from ..program import Arg, Role
from . import family

TYPES = (*INTEGERS, "s32", "u64", "f32", "f64")
# Each makes `k` count up to 3 at most.
COUNTERS = (
    "for (int k = 0; k < (int)(n & 3); ++k) {{",
    "for (uint64_t k = 0; k <= s % 4; ++k) {{",
    "for (int k = n & 3; k >= 0; --k) {{",
    "#pragma clang loop unroll(disable)\nfor (int k = 0; k < 3; ++k) {{",
)


class Meeting:
    def __init__(self, generator):
        self.generator = generator
        self.builder = generator.builder
        self.memory = generator.memory
        self.width = bits(self.builder.vector)
        self.masks = [self.builder.favourite]
        self.total = None

    def keep_total(self):
        """From now on, what is loaded is summed, so that it is seen outside its scope."""
        self.total = self.generator.variable(self.builder.vector)

    def related_mask(self):
        builder = self.builder
        everything = f"svptrue_b{self.width}()"
        if builder.chance(0.6):
            return builder.add(PREDICATE, f"svnot_b_z({everything}, {{0}})", self.masks[-1])
        text = f"sv{builder.pick('and', 'and', 'bic', 'orr')}_b_z({everything}, {{0}}, {{1}})"
        return builder.add(PREDICATE, text, self.masks[-1], builder.any_predicate())

    def changing_mask(self):
        builder, width = self.builder, self.width
        type_ = unsigned(builder.vector)
        everything, index = f"svptrue_b{width}()", f"svindex_{type_}(0, 1)"
        data = f"svld1_{type_}({everything}, (const uint{width}_t *)in + k)"
        text = builder.pick(
            f"svcmpeq_n_{type_}({everything}, {index}, k)",
            f"svcmp{builder.pick('gt', 'ne', 'le')}_n_{type_}({everything}, {index}, k)",
            f"svwhilelt_b{width}_s32(0, k)",
            f"svcmpgt_n_{type_}({everything}, {data}, 8)",
        )
        return builder.add(PREDICATE, text)

    def offer(self, mask):
        self.builder.used.add(mask.value)
        self.masks.append(mask)

    def access(self, stores=None, mask=None):
        builder, memory = self.builder, self.memory
        if not mask and builder.chance(0.2):
            self.offer(self.related_mask() if builder.chance(0.7) else builder.all_true())
        builder.favourite = mask = mask or builder.random.choice(self.masks[-3:])
        start = len(builder.values)
        if stores is None and builder.chance(0.3):
            memory.access()
        else:
            stores = builder.chance(0.5) if stores is None else stores
            if stores and builder.chance(0.2):
                self.blend(mask)
            place = memory.again_or(memory.places, memory.place)
            shape = memory.again_or(memory.shapes, memory.shape)
            memory.transfer(stores, shape, mask, "@" + place)
        for value in builder.unused(start) if self.total else ():
            if value.type == builder.vector or value.type in INTEGERS and not is_float(memory.type):
                self.add_up(value, mask)

    def blend(self, mask):
        builder, type_ = self.builder, self.builder.vector
        sides = [Arg(builder.unknown_vector(type_).value, type_, Role.MERGED) for _ in range(2)]
        choice = Arg(builder.pick(mask, *self.masks).value, PREDICATE, Role.WHOLE)
        builder.add(type_, f"svsel_{type_}({{0}}, {{1}}, {{2}})", choice, *sides)

    def add_up(self, value, mask):
        builder, type_ = self.builder, self.builder.vector
        value = value if value.type == type_ else builder.reinterpret(value, type_)
        under = mask if builder.chance(0.6) else builder.all_true()
        total = self.generator.read(self.total)
        add = builder.catalogue.named[f"svadd_{type_}_m"]
        self.generator.write(self.total, builder.call(add, {0: under, 1: total, 2: value}))
        builder.values[-2:] = []

    def accesses(self, *counts):
        for _ in range(self.builder.pick(*counts)):
            self.access()

    def within(self, fill, *block, **traits):
        saved = list(self.masks), list(self.memory.places)
        with self.generator.block(*block, **traits):
            fill()
        self.masks, self.memory.places = saved

    def branch(self):
        condition = self.generator.condition()
        for opening in ("if ({0}) {{", "if (!{0}) {{")[: self.builder.pick(1, 1, 2)]:
            self.within(lambda: self.accesses(1, 1, 2), opening, condition, optional=True)

    def iteration(self):
        builder = self.builder
        if builder.chance(0.25):
            step = builder.pick("k", f"k * {lane_count(self.width)}", "(k & 1)")
            self.memory.places += [f"m + {step}", f"m + {step} + 1"][: builder.pick(1, 2)]
        self.offer(self.changing_mask())
        self.offer(self.related_mask())
        first, second = builder.random.sample(self.masks[-2:], 2)
        stores_first = builder.chance(0.4)
        self.access(stores_first, first)
        if builder.chance(0.2):
            self.within(lambda: self.access(not stores_first), "if (k & 1) {{", optional=True)
        else:
            self.access(not stores_first, second)
        self.accesses(0, 0, 1)

    def finish(self):
        self.accesses(0, 1)
        self.generator.read(self.total)


@family(share=8, types=TYPES)
def meet_in_block(generator):
    Meeting(generator).accesses(2, 2, 3, 3, 4)


@family(share=1.5, types=TYPES)
def meet_across_branches(generator):
    meeting = Meeting(generator)
    meeting.keep_total()
    meeting.accesses(1, 1, 2)
    meeting.branch()
    meeting.access()
    meeting.finish()


@family(share=2.5, types=TYPES)
def meet_across_iterations(generator):
    builder, meeting = generator.builder, Meeting(generator)
    meeting.keep_total()
    if builder.chance(0.8):
        meeting.access(builder.chance(0.7), builder.all_true() if builder.chance(0.7) else None)
    meeting.within(meeting.iteration, builder.pick(*COUNTERS))
    meeting.finish()


@family(share=1.5, types=TYPES)
def restrict(generator):
    """A call keeps its `restrict` promise, but what is `w` in one may be `r` in the next."""
    builder, memory, meeting = generator.builder, generator.memory, Meeting(generator)
    meeting.keep_total()

    def through(pointer, stores):
        memory.place = lambda: pointer + builder.pick("", "", "", " + 1")
        memory.places = []
        meeting.access(stores, unknown if shares or builder.chance(0.7) else None)

    def callee():
        sides = [lambda: through("r", builder.chance(0.2)), lambda: through("w", True)]
        if shares:
            read = sides[0]
            sides[0] = lambda: meeting.within(read, "if (k & 1) {{")
        for side in builder.random.sample(sides, 2) + sides[: builder.pick(0, 0, 1)]:
            side()

    def call():
        inline = builder.pick("", "", "", " __attribute__((noinline))")
        opening = f"[&](uint8_t *__restrict r, uint8_t *__restrict w){inline} {{{{"
        meeting.within(callee, opening, closing=f"}}({arguments});")

    arguments = builder.pick(
        f"m, {FAR}", f"m, k & 1 ? {FAR} : m", f"k & 1 ? m : {FAR}, k & 1 ? {FAR} : m"
    )
    # In some calls both point to `m`, and only `w` is used. LLVM itself then goes wrong if a load
    # or an unmasked store comes before the loop, or a store after it.
    shares = arguments.startswith("m, k")
    unknown = Arg("pg", PREDICATE) if shares else builder.favourite
    through("m", shares or builder.chance(0.7))
    meeting.within(call, builder.pick(*COUNTERS))
    through("m", False)
    generator.read(meeting.total)
