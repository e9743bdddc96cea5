"""Loads and stores. Addresses stay in bounds whatever values the operands have."""

from .ctype import INTEGERS, VOID, bits, is_float, lane_count, scalar, spelling, with_bits
from .program import Arg, Role

LETTERS = {8: "b", 16: "h", 32: "w"}
# No access from `m` or `m2` meets one from here.
FAR = "(m + 12 * svcntb() + 320)"


def retyped(text, old, new):
    return text if old == new else f"svreinterpret_{new}_{old}({text})"


class Memory:
    """Floating-point memory holds one type only, so that no NaN is read back as other bits."""

    def __init__(self, builder, strict_aliasing):
        self.builder = builder
        self.type = builder.vector
        self.strict_aliasing = strict_aliasing
        self.alignment = bits(self.type) // 8
        self.places = []
        self.shapes = []
        self.tuples = []

    def shape(self, loop=False):
        """A register type and the type of its lanes in memory."""
        builder, type_ = self.builder, self.type
        if is_float(type_):
            return type_, type_
        if not loop and not self.strict_aliasing and builder.chance(0.2):
            type_, self.alignment = builder.random.choice(INTEGERS), 8
        narrower = [w for w in ((8,) if self.strict_aliasing else LETTERS) if w < bits(type_)]
        if narrower and builder.chance(0.25):
            return type_, builder.pick("s", "u") + str(builder.random.choice(narrower))
        return type_, type_

    def again_or(self, seen, make):
        if not seen or self.builder.chance(0.25):
            seen.append(make())
            return seen[-1]
        return self.builder.random.choice(seen[-2:])

    def place(self):
        pick = self.builder.pick
        offset = pick("", "", "", " + 1", " + 4", " + (s & 3)", f" + {lane_count(bits(self.type))}")
        return pick("m", "m", "m2") + offset

    def transfer(self, stores, shape, predicate, address, mode="", args=(), stem="1"):
        """One load or store. `address` is a format whose {1} and on are `args`."""
        type_, stored = shape
        moved = type_
        if stores and stored != type_:
            stored = with_bits(type_, bits(stored))
        if stored == type_ in INTEGERS and bits(type_) > 8 and not self.strict_aliasing:
            # Integers that travel as floats: nothing computes with them, so their bits stay.
            stored = moved = f"f{bits(type_)}" if self.builder.chance(0.12) else type_
        pointer = spelling(scalar(stored))
        address = address.replace("@", f"({pointer} *)")
        args = [Arg(predicate.value, predicate.type, Role.GOVERNING), *args]
        if stored != moved:
            stem += ("" if stores else stored[0]) + LETTERS[bits(stored)]
        if not stores:
            text = f"svld{stem}{mode}_{moved}({{0}}, {address})"
            return self.builder.add(type_, retyped(text, moved, type_), *args)
        data = Arg(self.builder.unknown_vector(type_).value, type_, Role.ACTIVE)
        value = retyped(f"{{{len(args)}}}", type_, moved)
        text = f"svst{stem}{mode}_{moved}({{0}}, {address}, {value})"
        return self.builder.add(VOID, text, *args, data, needs_quiet=True)

    def structure(self, stores, count, predicate, address):
        builder, type_ = self.builder, self.type
        tuple_type = f"{type_}x{count}"
        address = address.replace("@", f"({spelling(scalar(type_))} *)")
        governing = Arg(predicate.value, predicate.type, Role.GOVERNING)
        if not stores:
            text = f"svld{count}_{type_}({{0}}, {address})"
            loaded = builder.add(tuple_type, text, governing, hidden=True)
            parts = [builder.add(type_, f"svget{count}({{0}}, {k})", loaded) for k in range(count)]
            builder.used.update(part.value for part in parts if builder.chance(0.5))
            self.tuples.append(parts)
            return
        parts = self.tuples[-1] if self.tuples and builder.chance(0.6) else []
        if len(parts) != count or parts[0] not in builder.values:
            parts = [builder.unknown_vector(type_) for _ in range(count)]
        listed = ", ".join(f"{{{k + 1}}}" for k in range(count))
        text = f"svst{count}_{type_}({{0}}, {address}, svcreate{count}({listed}))"
        args = [Arg(part.value, type_, Role.ACTIVE) for part in parts]
        builder.add(VOID, text, governing, *args, needs_quiet=True)

    def scattered(self, stores, shape, predicate, place):
        builder = self.builder
        width, size = bits(shape[0]), bits(shape[1]) // 8
        type_ = builder.pick("s", "u") + str(width)
        unit = "index" if size > 1 and builder.chance(0.6) else "offset"
        scale = size if unit == "offset" else 1
        args = []
        if builder.chance(0.4):
            args = [Arg(builder.unknown_vector(type_).value, type_, Role.ACTIVE)]
            lanes = f"svand_n_{type_}_x({{0}}, {{1}}, 31)"
            if scale > 1:
                op, amount = builder.pick(("lsl", scale.bit_length() - 1), ("mul", scale))
                lanes = f"sv{op}_n_{type_}_x({{0}}, {lanes}, {amount})"
        else:
            last = f"({lane_count(width)} - 1)"
            start, stride = builder.pick(
                (0, 1), (0, 1), (3, 1), ("(s & 7)", 1), (last, -1), (2, 0), ("(s & 7)", 0), (0, 2)
            )
            lanes = f"svindex_{type_}({start} * {scale}, {stride * scale})"
        verb = "scatter" if stores else "gather"
        if width == 64 and unit == "offset" and builder.chance(0.3):
            bases = f"svadd_n_u64_x({{0}}, svreinterpret_u64({lanes}), (uint64_t)(@{place}))"
            return self.transfer(stores, shape, predicate, bases, f"_{verb}_u64base", args)
        mode = f"_{verb}_{type_}{unit}"
        if width == 64 and builder.chance(0.2):
            # The base is null, and the offsets hold whole addresses.
            start = f"(uintptr_t)(@{place})" + f" / {size}" * (unit == "index")
            lanes = f"svadd_n_{type_}_x({{0}}, {lanes}, {start})"
            return self.transfer(stores, shape, predicate, f"@0, {lanes}", mode, args)
        return self.transfer(stores, shape, predicate, f"@{place}, {lanes}", mode, args)

    def local_array(self):
        """A vector that passes through the stack."""
        builder, type_ = self.builder, self.type
        array = f"{spelling(scalar(type_))} t[{2048 // bits(type_)}]"
        text = f"({{{{ {array}; svst1({{0}}, t, {{1}}); svld1({{0}}, t); }}}})"
        builder.add(type_, text, builder.governing(), builder.unknown_vector(type_))

    def constant_table(self):
        builder, type_ = self.builder, self.type
        stem, size = builder.pick(("1rq", 128), ("1rq", 128), ("1", 2048))
        choices = [builder.literal(scalar(type_)).value for _ in range(builder.pick(1, 1, 3))]
        listed = ", ".join(builder.random.choices(choices, k=size // bits(type_)))
        table = f"static const {spelling(scalar(type_))} t[] = {{{{{listed}}}}}"
        builder.add(type_, f"({{{{ {table}; svld{stem}({{0}}, t); }}}})", builder.governing())

    def access(self):
        builder = self.builder
        stores, roll = builder.chance(0.5), builder.random.random()
        if roll < 0.06:
            return builder.pick(self.local_array, self.constant_table)()
        place = self.again_or(self.places, self.place)
        shape = self.again_or(self.shapes, self.shape)
        if roll < 0.12:
            lane, address = scalar(self.type), f"*(({spelling(scalar(self.type))} *){place})"
            if stores:
                return builder.add(VOID, address + " = {0}", builder.scalar(lane), needs_quiet=True)
            return builder.splat(self.type, builder.add(lane, address))
        predicate = builder.governing()
        if roll < 0.24:
            count = len(self.tuples[-1]) if self.tuples else builder.pick(2, 2, 3, 4)
            return self.structure(stores, count, predicate, "@" + place)
        if roll < 0.5 and bits(shape[0]) >= 32 and not builder.may_stream:
            return self.scattered(stores, shape, predicate, place)
        if shape[0] == shape[1] and builder.chance(0.2):
            stem = "nt1" if stores else builder.pick("nt1", "1rq")
            return self.transfer(stores, shape, predicate, "@" + place, stem=stem)
        if builder.chance(0.2):
            address = f"@{place}, {builder.pick(-1, 0, 1, 2)}"
            return self.transfer(stores, shape, predicate, address, "_vnum")
        return self.transfer(stores, shape, predicate, "@" + place)
