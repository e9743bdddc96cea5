"""Builds one function step by step, choosing operands so that folds are likely to fire."""

from contextlib import contextmanager

from . import catalogue as ops
from .ctype import BOOL, INTEGERS, PREDICATE, VECTORS, VOID
from .ctype import bits, is_float, lane_count, scalar, spelling
from .program import Arg, Role, Step, input_value

FLOAT_CONSTANTS = """0.0 0.0 -0.0 -0.0 1.0 1.0 1.0 -1.0 -1.0 2.0 0.5 4.0 -8.0 3.0 0.1 2.5 -1.5 255.0
    0x1p-14 0x1p-24 0x1p15 0x1p31 0x1p-127 0x1p127 0x1p-1023 1e30 __builtin_inf() -__builtin_inf()
    __builtin_nan("")""".split()


class Builder:
    def __init__(self, random, target, vector):
        self.random = random
        self.target = target
        self.catalogue = target.ordinary
        self.may_stream = False
        self.vector = vector
        self.count = 0
        self.body = []
        self.values = self.parameters()
        self.used = {value.value for value in self.values}
        self.constants = []
        self.favourite = self.all_true() if self.chance(0.45) else self.values[1]

    def parameters(self):
        return [Arg("q", PREDICATE), Arg("pg", PREDICATE), *(Arg(n, self.vector) for n in "zyx")]

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, *choices):
        return self.random.choice(choices)

    def fresh(self, prefix):
        self.count += 1
        return f"{prefix}{self.count}"

    def add(self, type_, text, *args, hidden=False, **traits):
        """Append a step. A hidden one is not offered as an operand or output."""
        step = Step(self.fresh("p" if type_ == PREDICATE else "v"), type_, text, args, **traits)
        self.body.append(step)
        self.used.update(arg.value for arg in args)
        value = Arg(step.name, type_)
        if type_ != VOID and not hidden:
            self.values.append(value)
        return value

    @contextmanager
    def scope(self):
        """Collects steps in the list it yields; their values end with the scope."""
        saved = self.body, self.values, self.favourite
        self.body, self.values = [], list(self.values)
        yield self.body
        self.body, self.values, self.favourite = saved

    def recent(self, accepts):
        """A value whose type is accepted, more likely a late one; or None."""
        found = [value for value in self.values if accepts(value.type)]
        if not found:
            return None
        if found[-1].value not in self.used and self.chance(0.7):
            return found[-1]
        return found[-1 - int(self.random.expovariate(0.4)) % len(found)]

    def integer(self, width):
        if self.constants and self.chance(0.2):
            return self.random.choice(self.constants[-3:]) + self.pick(0, 0, 0, 1, -1)
        power, sign = 1 << self.random.randrange(width), 1 << (width - 1)
        value = self.pick(
            *(0, 0, 0, 1, 1, 1, -1, -1, 2, power, power, power - 1, -power, sign, sign - 1),
            *(width - 1, width, width + 1, 255, self.random.getrandbits(width)),
            *(self.random.randrange(width), self.random.randrange(3, 12), -self.pick(2, 3, 7)),
        )
        self.constants.append(value)
        return value

    def literal(self, type_, value=None):
        if type_ == BOOL:
            return Arg(self.pick("true", "true", "false"), BOOL)
        if is_float(type_):
            text = self.random.choice(FLOAT_CONSTANTS) if value is None else value
            # Without Neon, stock cannot round a double to bfloat at run time.
            text = f"(float){text}" if type_ == scalar("bf16") else text
        else:
            width = bits(type_)
            value = (self.integer(width) if value is None else int(value)) % (1 << width)
            text = value if value < 1024 else hex(value)
        return Arg(f"({spelling(type_)}){text}", type_)

    def scalar(self, type_):
        if self.chance(0.65):
            return self.literal(type_)
        if self.chance(0.5) and (value := self.recent(lambda t: t == type_)):
            return value
        if type_ == BOOL:
            return Arg(self.pick("(s & 1) != 0", "n > 4", "(int8_t)s < 0"), BOOL)
        if is_float(type_):
            return Arg(input_value(type_, self.pick(0, 1)), type_)
        cast = f"({spelling(type_)})"
        if self.chance(0.2) and (value := self.recent(lambda t: t[:-1] in INTEGERS)):
            return self.add(type_, cast + "{0}", value)
        lanes = lane_count(bits(self.vector))
        unknown = self.pick(
            "s", "s", "n", "(s & 1)", "(s & 7)", "(s << 5)", lanes, f"({lanes} - 1)"
        )
        return Arg(cast + unknown, type_)

    def splat(self, type_, lane=None):
        return self.add(type_, f"svdup_n_{type_}({{0}})", lane or self.scalar(scalar(type_)))

    def series(self, type_):
        lane = scalar(type_)
        if self.chance(0.2):
            return self.add(type_, f"svindex_{type_}({lane_count(bits(type_))} - 1, -1)")
        start = self.literal(lane, 0) if self.chance(0.5) else self.scalar(lane)
        stride = self.literal(lane, 1) if self.chance(0.6) else self.scalar(lane)
        return self.add(type_, f"svindex_{type_}({{0}}, {{1}})", start, stride)

    def reinterpret(self, value, type_):
        text = f"svreinterpret_{type_}_{value.type}({{0}})"
        same_lanes = bits(type_) == bits(value.type)
        arg = Arg(value.value, value.type, Role.MERGED if same_lanes else Role.WHOLE)
        return self.add(type_, text, arg, reinterprets=True)

    def unknown_vector(self, type_):
        """A vector that is probably no constant."""
        if self.chance(0.92) and (value := self.recent(lambda t: t == type_)):
            return value
        if self.chance(0.6 if type_ in INTEGERS else 0.2):
            if value := self.recent(lambda t: t in VECTORS and t != type_):
                return self.reinterpret(value, type_)
        return self.add(type_, input_value(type_, self.pick(0, 1, 2)))

    def fresh_vector(self, type_, number):
        """One of three inputs."""
        if type_ == self.vector:
            return Arg("xyz"[number % 3], type_)
        return self.add(type_, input_value(type_, number % 3))

    def any_vector(self, type_):
        if self.chance(0.15):
            return self.splat(type_)
        if type_ in INTEGERS and self.chance(0.06):
            return self.series(type_)
        if self.chance(0.03):
            two = [self.literal(scalar(type_)).value for _ in range(self.pick(1, 2, 3))]
            lanes = ", ".join(self.random.choices(two, k=128 // bits(type_)))
            return self.add(type_, f"svdupq_n_{type_}({lanes})")
        return self.unknown_vector(type_)

    def all_true(self, width=None):
        width = width or bits(self.vector)
        value = self.add(PREDICATE, f"svptrue_b{width}()", all_true_from=width)
        self.used.add(value.value)
        return value

    def any_predicate(self):
        if self.chance(0.6):
            return self.recent(lambda t: t == PREDICATE)
        width = bits(self.vector) if self.chance(0.6) else self.pick(8, 8, 16, 32, 64)
        if self.chance(0.55):
            return self.all_true(width)
        if self.chance(0.08):
            return self.add(PREDICATE, f"*(const svbool_t *)(in + {self.pick(0, 32)})")
        start, end = self.pick(0, 0, 3), self.pick(0, 1, 2, 4, 8, 16, 17, 32, 64, 256, 999)
        text = self.pick(
            "svpfalse_b()",
            f"svptrue_pat_b{width}(SV_{self.random.choice(ops.PATTERNS)})",
            f"svwhilelt_b{width}_s32({start}, {end})",
            f"svwhilelt_b{width}_u64({start}, {self.pick('n', 's', lane_count(width))})",
        )
        return self.add(PREDICATE, text)

    def governing(self):
        return self.favourite if self.chance(0.72) else self.any_predicate()

    def operand(self, type_):
        if isinstance(type_, tuple):
            return self.pick(type_[0], type_[-1], *self.random.choices(type_, k=3))
        if type_ == PREDICATE:
            return self.any_predicate()
        return self.any_vector(type_) if type_ in VECTORS else self.scalar(type_)

    def call(self, signature, given):
        """Call an intrinsic on the operands given by position, choosing the rest."""
        op, governing = signature.op, signature.governing
        widths = ops.vector_widths(signature)
        lanewise = op in ops.LANEWISE and len(widths) == 1
        # Which narrow lanes a narrowing convert leaves unspecified is not tracked: it gets none.
        narrows = op.startswith("cvt") and bits(signature.result) < max(widths)
        # Nor does `revd`, whose predicate governs quadwords.
        fixed = {governing} if (narrows or op == "revd") and signature.form == "x" else set()
        merged = {"m": 1 if governing == 0 else 0}.get(signature.form, 2 if op == "sel" else None)
        texts, args = [], []
        for at, type_ in enumerate(signature.params):
            repeats = [arg for arg in args if arg.type == type_]
            if at in given:
                value = given[at]
            elif at == governing:
                value = self.governing()
            elif repeats and self.chance(0.8 if op == "dupq" else 0.1):
                value = self.random.choice(repeats)
            else:
                value = self.operand(type_)
            if isinstance(type_, tuple) or at in fixed:
                texts.append("svptrue_b8()" if at in fixed else str(value))
                continue
            if at == governing:
                role = Role.GOVERNING
            elif lanewise:
                role = Role.MERGED if at == merged or governing is None else Role.LANE
            elif op in ops.COMPARES | ops.REDUCTIONS or op == "compact":
                role = Role.ACTIVE
            else:
                role = Role.WHOLE
            texts.append(f"{{{len(args)}}}")
            args.append(Arg(value.value, type_, role))
        zeroes = signature.result == PREDICATE and op in ops.COMPARES | ops.PREDICATE_LOGIC
        return self.add(
            signature.result,
            f"{signature.name}({', '.join(texts)})",
            *args,
            leaves_inactive=signature.form == "x" and not fixed,
            subset_of=((0, 1, 2) if op == "and" else (0,)) if zeroes else (),
            needs_quiet=op.startswith(("maxnm", "minnm")),
            reinterprets=op == "cnt",
            wrapped=self.chance(0.04) and not self.may_stream,
        )

    def random_call(self):
        """Apply some intrinsic, if possible to a value that was just made."""
        subject = self.recent(lambda t: t in VECTORS or t == PREDICATE and self.chance(0.5))
        for _ in range(30):
            group = self.random.choices(ops.ORDERED_GROUPS, (44, 10, 5, 6, 10, 6, 8, 5, 8))[0]
            taking = subject.type if self.chance(0.97) else None
            candidates = self.catalogue.forms(self.random.choice(group), taking)
            if subject.type == PREDICATE:
                near = [s for s in candidates if {self.vector, *s.params} <= {self.vector, "b"}]
                candidates = near or candidates
            if candidates:
                signature = self.random.choice(candidates)
                places = [at for at, t in enumerate(signature.params) if t == subject.type]
                return self.call(signature, {self.random.choice(places): subject} if places else {})
        return subject

    def call_one_of(self, names):
        """Apply one of the named operations, if possible to a value that was just made."""
        op, subject = self.random.choice(names), self.recent(lambda t: t in VECTORS)
        forms = self.catalogue.forms(op, subject.type) or self.catalogue.forms(op)
        return self.call(self.random.choice(forms), {}) if forms else self.random_call()

    def unused(self, start=0):
        return [value for value in self.values[start:] if value.value not in self.used]
