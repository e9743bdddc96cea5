"""Generated programs, and their translation to C++.

Any well-typed program is a fair test. The writer, not the generator, tracks unspecified lanes and
signalling NaNs and hides them before they can be seen, so shrinking cannot expose either.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto

from .ctype import BFLOAT, VECTORS, VOID, bits, is_float, is_scalar, scalar, spelling

ENTRY = """struct Entry {
  void *function; unsigned parameters; int argument, memory, element, alignment;
  bool streams, shortVectorsOnly; const char *slots;
};
"""
PARAMETERS = {
    **dict.fromkeys(("pg", "q"), "svbool_t "),
    **dict.fromkeys("xyz", "{vector} "),
    **dict.fromkeys(("m", "m2", "a", "b"), "uint8_t *"),
    **dict.fromkeys("ns", "uint64_t "),
    "in": "const uint8_t *",
    "out": "uint8_t *",
}
KINDS = ["8", "16", "32", "64", "f16", "f32", "f64", BFLOAT, "exact f16", "exact f32", "exact f64"]
SLOTS = 16
# QEMU 7.2 computes these wrongly above 1024 bits.
SHORT_VECTORS_ONLY = re.compile(r"svqxtn[bt]_u64")


class Role(Enum):
    """Which lanes of an operand reach the result."""

    WHOLE = auto()  # any lane, anywhere
    GOVERNING = auto()
    ACTIVE = auto()  # active lanes, anywhere
    LANE = auto()  # active lanes, each its own
    MERGED = auto()  # all lanes, each its own


@dataclass(frozen=True)
class Arg:
    value: str  # a name, or an expression that uses no step
    type: str
    role: Role = Role.WHOLE


@dataclass(frozen=True)
class Step:
    name: str
    type: str
    text: str  # a format for the arguments
    args: tuple = ()
    leaves_inactive: bool = False  # inactive lanes are unspecified
    all_true_from: int = 0  # a predicate that is all true for lanes of at least these bits
    subset_of: tuple = ()  # a predicate within the arguments at these positions
    needs_quiet: bool = False  # would tell a signalling NaN from a quiet one
    reinterprets: bool = False  # sees the bits of floats, or makes floats of bits
    wrapped: bool = False  # called through a lambda, so constants arrive only after inlining


@dataclass(frozen=True)
class Output:
    args: tuple  # one value


@dataclass(frozen=True)
class Block:
    opening: str  # a format for the arguments
    args: tuple
    body: tuple
    closing: str = "}"
    optional: bool = False  # the body is valid without the opening


@dataclass(frozen=True)
class Program:
    name: str
    vector: str  # type of the vector parameters
    memory: str  # lane type of the memory's contents
    element_bytes: int  # the arrays `a` and `b` have `n` elements of this size
    body: tuple
    alignment: int = 8  # of `m` and `m2`
    exact: bool = False  # floats start as whole numbers up to 4, `z` as powers of two


def kind(type_, exact=False):
    type_ = type_.rstrip(".")
    if type_ not in VECTORS:
        return 0
    return KINDS.index("exact " * exact + type_ if is_float(type_) else type_[1:])


def input_value(type_, number):
    """An expression for one of three unknown values of a vector or lane type."""
    lane = spelling(scalar(type_.rstrip(".")))
    address = f"(const {lane} *)(in + {(kind(type_) * 3 + number) * 256})"
    return f"*{address}" if is_scalar(type_) else f"svld1_{type_}(svptrue_b8(), {address})"


def without_nans(text, type_, instead):
    if is_scalar(type_):
        return f"({text} != {text} ? ({spelling(type_)}){instead} : {text})"
    nans = f"svcmpuo_{type_}(svptrue_b8(), {text}, {text})"
    if type_ == BFLOAT:
        doubled = f"svlsl_n_u16_x(svptrue_b8(), svreinterpret_u16_bf16({text}), 1)"
        nans = f"svcmpgt_n_u16(svptrue_b8(), {doubled}, 0xff00)"
    return f"svdup_n_{type_}_m({text}, {nans}, {instead})"


class Writer:
    def __init__(self):
        self.lines = []
        self.slots = []
        self.defined = {}  # vector -> the predicate outside which its lanes are unspecified
        self.supersets = {}
        self.all_true_from = {}
        self.signalling = set()

    def within(self, predicate, other):
        return predicate == other or other in self.supersets.get(predicate, ())

    def sealed(self, arg):
        if predicate := self.defined.get(arg.value):
            return f"svsel_{arg.type}({predicate}, {arg.value}, svdup_n_{arg.type}(0))"
        return arg.value

    def operands(self, step):
        """The operands' texts, and the predicate under which the result is defined."""
        governing = next((a.value for a in step.args if a.role is Role.GOVERNING), None)
        defined = None
        if step.leaves_inactive and self.all_true_from.get(governing, 128) > bits(step.type):
            defined = governing
        texts = []
        for arg in step.args:
            text, limit = arg.value, self.defined.get(arg.value)
            if not limit or arg.role in (Role.ACTIVE, Role.LANE) and self.within(governing, limit):
                pass
            elif arg.role in (Role.LANE, Role.MERGED) and self.within(limit, defined or limit):
                defined = limit
            else:
                text = self.sealed(arg)
            if step.reinterprets and is_float(arg.type):
                text = without_nans(text, arg.type, 3)
            elif step.needs_quiet and arg.value in self.signalling:
                text = without_nans(text, arg.type, '__builtin_nan("")')
            texts.append(text)
        return texts, defined

    def step(self, step):
        texts, self.defined[step.name] = self.operands(step)
        if step.all_true_from:
            self.all_true_from[step.name] = step.all_true_from
        parents = [step.args[at].value for at in step.subset_of]
        self.supersets[step.name] = set(parents).union(
            *(self.supersets.get(p, ()) for p in parents)
        )
        inherits = not step.needs_quiet and any(a.value in self.signalling for a in step.args)
        if is_float(step.type) and (step.reinterprets or inherits):
            self.signalling.add(step.name)
        if step.wrapped:
            names = [f"w{at}" for at in range(len(texts))]
            params = ", ".join(f"{spelling(a.type)} {n}" for a, n in zip(step.args, names))
            text = f"[]({params}) {{ return {step.text.format(*names)}; }}({', '.join(texts)})"
        else:
            text = step.text.format(*texts)
        return f"{text};" if step.type == VOID else f"{spelling(step.type)} {step.name} = {text};"

    def output(self, arg):
        address = f"(out + {256 * len(self.slots)})"
        self.slots.append(arg.type)
        if arg.type not in VECTORS:
            return f"*({spelling(arg.type)} *){address} = {arg.value};"
        predicate = self.defined.get(arg.value) or "svptrue_b8()"
        lane = spelling(scalar(arg.type))
        return f"svst1_{arg.type}({predicate}, ({lane} *){address}, {arg.value});"

    def body(self, items, indent="  "):
        for item in items:
            if isinstance(item, Block):
                opening = item.opening.format(*map(self.sealed, item.args))
                self.lines += [indent + line for line in opening.splitlines()]
                self.body(item.body, indent + "  ")
                self.lines.append(indent + item.closing)
            elif isinstance(item, Output):
                self.lines.append(indent + self.output(item.args[0]))
            else:
                self.lines.append(indent + self.step(item))


def function(program, head, names, text):
    vector = spelling(program.vector)
    listed = ", ".join(PARAMETERS[name].format(vector=vector) + name for name in names)
    return f"// {program.name}\n{head}({listed}) {{\n{text}\n}}\n"


def runnable_source(programs):
    """A file for runner.cpp, whose table is named by the macro TABLE."""
    functions, entries = [], []
    for number, program in enumerate(programs):
        writer = Writer()
        writer.body(program.body)
        assert len(writer.slots) <= SLOTS, program.name
        text = "\n".join(writer.lines)
        words = set(re.findall(r"\b[a-z]\w?\b|\bout\b", text))
        names = [name for name in PARAMETERS if name in words]
        functions.append(function(program, f"static void fn{number}_", names, text))
        fields = (
            sum(1 << at for at, name in enumerate(PARAMETERS) if name in words),
            kind(program.vector, program.exact),
            kind(program.memory, program.exact),
            program.element_bytes,
            program.alignment,
            int("_streaming" in text),
            int(bool(SHORT_VECTORS_ONLY.search(text))),
        )
        slots = "".join(chr(ord("a") + kind(type_, program.exact)) for type_ in writer.slots)
        entries.append(f'  {{(void *)fn{number}_, {", ".join(map(str, fields))}, "{slots}"}},\n')
    return "".join([*functions, ENTRY, "extern const Entry TABLE[] = {\n", *entries, "  {}};\n"])


def costed_source(programs):
    """Functions that return their last output, so that no store blurs their cost."""
    functions = []
    for number, program in enumerate(programs):
        writer, body = Writer(), program.body
        returns = bool(body) and isinstance(body[-1], Output)
        writer.body(body[:-1] if returns else body)
        if returns:
            writer.lines.append(f"  return {body[-1].args[0].value};")
        head = f'extern "C" auto got_{number}'
        functions.append(function(program, head, PARAMETERS, "\n".join(writer.lines)))
    return "".join(functions)
