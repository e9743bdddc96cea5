"""The parts that families make functions of: straight-line code, branches and loops."""

from contextlib import contextmanager

from .builder import Builder
from .ctype import BOOL, PREDICATE, VOID, bits, is_float, scalar
from .idioms import add_idiom
from .loops import make_loop
from .memory import Memory
from .program import SLOTS, Arg, Block, Output, Program, Role


class Generator:
    def __init__(self, random, target, vector, strict_aliasing):
        self.builder = Builder(random, target, vector)
        self.memory = Memory(self.builder, strict_aliasing)
        self.memory_share = random.choice((0, 0, 0, 0.15, 0.7))
        self.stride = random.choice((1,) * 12 + (2, 3, 4))
        self.element_bytes = bits(vector) // 8 * self.stride
        self.slots = 0

    def steps(self, count):
        builder = self.builder
        for _ in range(count):
            if builder.chance(self.memory_share):
                self.memory.access()
            elif builder.chance(0.45):
                add_idiom(builder)
            else:
                builder.random_call()

    def variable(self, type_):
        """A mutable variable. Steps use copies of it, so facts about values never go stale."""
        builder = self.builder
        start = builder.operand(type_)
        name = builder.add(type_, "{0}", start, hidden=True, needs_quiet=True).value
        return Arg(name, "&" + type_)

    def read(self, variable):
        return self.builder.add(variable.type[1:], "{0}", variable)

    def write(self, variable, value):
        self.builder.add(VOID, "{0} = {1}", variable, value, needs_quiet=True)

    def condition(self):
        builder = self.builder
        if builder.chance(0.4):
            return builder.add(BOOL, builder.pick("(s & 1) != 0", "n > 4", "n == 0"))
        predicates = builder.governing(), builder.any_predicate()
        if builder.chance(0.2):
            text = f"svcntp_b{bits(builder.vector)}({{0}}, {{1}}) {builder.pick('!= 0', '> 1')}"
        else:
            text = f"svptest_{builder.pick('any', 'any', 'first', 'last')}({{0}}, {{1}})"
        return builder.add(BOOL, text, *predicates)

    @contextmanager
    def block(self, opening, *args, closing="}", optional=False):
        """Puts the steps that are made within it between `opening`, a format, and `closing`."""
        builder = self.builder
        builder.used.update(arg.value for arg in args)
        with builder.scope() as body:
            yield
        builder.body.append(Block(opening, args, tuple(body), closing, optional))

    def guarded(self, opening, condition, fill):
        with self.block(opening, condition, optional=True):
            fill()

    def branch(self):
        builder = self.builder
        variable = self.variable(builder.pick(builder.vector, builder.vector, PREDICATE))
        condition = self.condition()

        def arm():
            self.steps(builder.pick(1, 1, 2))
            self.write(variable, builder.recent(lambda t: t == variable.type[1:]))

        for opening in ("if ({0}) {{", "if (!{0}) {{")[: builder.pick(1, 2)]:
            self.guarded(opening, condition, arm)
        self.read(variable)

    def accumulate(self, variable):
        builder, type_ = self.builder, self.builder.vector
        value, total = builder.unknown_vector(type_), self.read(variable)
        governing = Arg(builder.favourite.value, PREDICATE, Role.GOVERNING)
        if total.type == PREDICATE:
            text = f"sv{builder.pick('orr', 'eor')}_b_z(svptrue_b8(), {{0}}, {{1}})"
            result = builder.add(PREDICATE, text, total, builder.any_predicate())
        elif total.type != type_:
            text = "svadda({0}, {1}, {2})" if is_float(type_) else "{1} + svaddv({0}, {2})"
            result = builder.add(
                total.type, text, governing, total, Arg(value.value, type_, Role.ACTIVE)
            )
        else:
            op = builder.pick(*"add add add mla max min eor orr and sub mul maxnm qadd".split())
            form = builder.pick("m", "m", "m", "m", "x", "z")
            result = value
            if signature := builder.catalogue.named.get(f"sv{op}_{type_}_{form}"):
                under = builder.all_true() if form == "x" else builder.favourite
                result = builder.call(signature, {0: under, 1: total, 2: value})
        self.write(variable, result)

    def array_access(self, stores, predicate, place):
        if self.stride > 1:
            self.memory.structure(stores, self.stride, predicate, place)
        else:
            self.memory.transfer(stores, self.memory.shape(loop=True), predicate, place)

    def iteration(self, predicate, source, target, variables):
        builder = self.builder
        builder.favourite = predicate
        builder.values.append(predicate)
        self.array_access(False, predicate, source)
        if builder.chance(0.4):
            self.array_access(False, predicate, target)
        self.steps(builder.pick(0, 1, 1, 2))
        if builder.chance(0.05):
            builder.add(VOID, "if ({0}) break", self.condition())

        def finish():
            for variable in variables:
                self.accumulate(variable)
            if not variables or builder.chance(0.4):
                under = predicate
                if builder.chance(0.15):
                    # Baked into one step, so that shrinking keeps the store in bounds.
                    text = f"svand_b_z({predicate.value}, {{0}}, {{0}})"
                    under = builder.add(PREDICATE, text, builder.any_predicate())
                self.array_access(True, under, target)

        if builder.chance(0.12):
            self.guarded("if ({0}) {{", self.condition(), finish)
        else:
            finish()

    def loop(self):
        builder, type_ = self.builder, self.builder.vector
        total = scalar(type_ if is_float(type_) else "u64")
        sums = not is_float(type_) or f"svadda_{type_}" in builder.catalogue.named
        types = builder.random.choices(
            (type_, total, PREDICATE), (8, 2 * sums, 1), k=builder.pick(0, 1, 1, 2)
        )
        variables = [self.variable(t) for t in types]
        loop = make_loop(builder, self.stride)
        self.memory_share = builder.pick(0, 0, 0, 0.2)
        with builder.scope() as body:
            for predicate, source, target in loop.vectors:
                self.iteration(Arg(predicate, PREDICATE), source, target, variables)
        block = Block(loop.opening, (), tuple(body), loop.closing)
        if builder.chance(0.12):
            rows = builder.pick("2", "(s & 3)")
            block = Block(
                f"for (int row = 0; row < {rows}; ++row) {{{{", (), (block,), optional=True
            )
        builder.body.append(block)
        for variable in variables:
            self.read(variable)

    def output(self, values):
        for value in values[: SLOTS - self.slots]:
            self.builder.body.append(Output((value,)))
            self.builder.used.add(value.value)
            self.slots += 1

    def output_unused(self):
        """Shows every value that nothing uses, and at times gives one a second user."""
        builder = self.builder
        shared = [builder.random.choice(builder.values)] if builder.chance(0.2) else []
        self.output(shared + builder.unused())

    def program(self, name, exact=False):
        builder, memory = self.builder, self.memory
        body = tuple(builder.body)
        return Program(
            name, builder.vector, memory.type, self.element_bytes, body, memory.alignment, exact
        )
