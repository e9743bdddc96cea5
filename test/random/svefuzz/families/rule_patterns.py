"""The left side of each rule in docs/rules.md, as ACLE calls in any form and type.

So a new rule needs no generator. Rows are matched to intrinsics by name; a wrong guess only gives
some other valid program.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ..catalogue import GROUPS
from ..ctype import INTEGERS, PREDICATE, VECTORS, bits, is_float, is_scalar, scalar
from ..idioms import Unfit, attempt
from . import family

RULES = Path(__file__).resolve().parents[4] / "docs/rules.md"
OPS = set().union(*GROUPS)
# The ACLE's name, and the first letters of the operand types, where the row's name does not tell.
ALIASES = {
    "Greater": ("cmpgt", "su"),
    "AtLeast": ("cmpge", "su"),
    "WhileLess": ("whilelt", "su"),
    "WhileAtMost": ("whilele", "su"),
    "Shr": ("lsr", "u"),
    "BrkAM": ("brka", ""),
    "BrkBM": ("brkb", ""),
    "SCvtF": ("cvt", "s"),
    "UCvtF": ("cvt", "u"),
    "FCvtZS": ("cvt", "f"),
    "FCvtZU": ("cvt", "f"),
}
UNSIGNED_TESTS = {"Hi": "Gt", "Hs": "Ge", "Lo": "Lt", "Ls": "Le"}


@dataclass(frozen=True)
class Rule:
    tree: tuple  # a row's name and its operands, which are trees or words
    condition: str


def parse_tree(words):
    if (word := next(words)) != "(":
        return word
    return tuple(iter(lambda: parse_tree(words), ")"))


@cache
def rules():
    found = []
    for pattern, rest in re.findall(r"`(\([A-Z].*?) -> (.*)`", RULES.read_text()):
        words = re.findall(r"[()]|[^\s(),]+", re.sub(r"\):\$\w+", ")", pattern))
        found.append(Rule(parse_tree(iter(words)), rest.partition(" if ")[2]))
    return found


@cache
def intrinsic_of(row):
    if row in ALIASES:
        return ALIASES[row]
    letters = "su"
    if test := re.fullmatch(r"(Cmp|While)(Hi|Hs|Lo|Ls)(Wide)?", row):
        row, letters = test[1] + UNSIGNED_TESTS[test[2]] + (test[3] or ""), "u"
    elif re.match(r"CmpG|CmpL|While", row):
        letters = "s"
    op = re.sub("(lane|wide)$", r"_\1", row.lower())
    if re.match("[SU]xt", row):
        return "e" + op[1:], op[0]
    if re.match("[SUF][A-Z]", row) and op[1:] in OPS:
        return op[1:], op[0]
    return op, letters


def operand_places(signature, count):
    skipped = len(signature.params) - count
    after_predicate = 0 if signature.governing is None else signature.governing + 1
    return range(skipped, len(signature.params)) if skipped in (0, after_predicate) else None


def alike(one, other):
    return one == other or one in INTEGERS and other in INTEGERS and bits(one) == bits(other)


@cache
def signatures(catalogue, row, nested, result):
    """Those that give `result`, if any is asked for. `nested` says which operands are rows."""
    op, letters = intrinsic_of(row)
    found = []
    for signature in catalogue.forms(op):
        places = operand_places(signature, len(nested))
        if places is None or result and not alike(signature.result, result):
            continue
        types = [signature.params[at] for at in places]
        numeric = [t for t in types if isinstance(t, str) and t != PREDICATE]
        first = numeric[-1 if op == "cvt" else 0][0] if numeric else ""
        takes_rows = all(t in (*VECTORS, PREDICATE) for t, inner in zip(types, nested) if inner)
        if takes_rows and (first in letters or op in ("sel", "dup")):
            found.append((signature, places))
    return [fit for fit in found if fit[0].result == result] or found


def is_row(tree):
    return isinstance(tree, tuple) and tree[0][0].isupper()


class Instance:
    def __init__(self, builder, rule):
        self.builder = builder
        self.rule = rule
        self.form = builder.pick("x", "x", "x", "m", "z")
        self.governing = builder.governing()
        self.known = {}
        self.width = bits(builder.vector)

    def call(self, tree, result=None):
        builder, (row, *operands) = self.builder, tree
        fits = signatures(builder.catalogue, row, tuple(map(is_row, operands)), result)
        if not result:
            fits = [fit for fit in fits if builder.vector in fit[0].params] or fits
        if builder.chance(0.9):
            fits = [fit for fit in fits if fit[0].form == self.form] or fits
        if not fits:
            raise Unfit
        # A variable in the place of a scalar would seldom be used again.
        for _ in range(3):
            signature, places = builder.random.choice(fits)
            if "_n_" not in signature.name or not str(operands[-1]).startswith("$"):
                break
        given = {at: self.value(o, signature.params[at]) for at, o in zip(places, operands)}
        if signature.governing is not None and builder.chance(0.93):
            given.setdefault(signature.governing, self.governing)
        return builder.call(signature, given)

    def value(self, tree, type_):
        builder = self.builder
        if isinstance(type_, str) and type_ != PREDICATE and type_ != "bool":
            self.width = bits(type_)
        if is_row(tree):
            value = self.call(tree, type_)
        elif isinstance(tree, str) and "$" in tree:
            name = tree.partition("$")[2]
            if name not in self.known or builder.chance(0.03):
                self.known[name] = (self.constant if ":" in tree else self.variable)(name, type_)
            value = self.known[name]
        else:
            value = self.literal(tree, type_)
        return self.convert(value, type_)

    def variable(self, name, type_):
        builder = self.builder
        if type_ not in VECTORS:
            return builder.operand(type_)
        value = builder.unknown_vector(type_)
        if value in self.known.values() or builder.chance(0.5):
            value = builder.fresh_vector(type_, len(self.known))
        if f"${name}" in self.rule.condition and type_ in INTEGERS and builder.chance(0.5):
            # Conditions are decided by known bits.
            op = builder.pick("and", "and", "orr", "lsl", "asr" if type_[0] == "s" else "lsr")
            signature = builder.catalogue.named[f"sv{op}_n_{type_}_x"]
            amount = self.constant("c" if op in ("and", "orr") else "n", type_)
            given = {0: self.governing, 1: value, 2: self.convert(amount, signature.params[2])}
            value = builder.call(signature, given)
        return value

    def constant(self, name, type_):
        builder, width = self.builder, self.width
        if isinstance(type_, tuple):
            return builder.operand(type_)
        if is_float(type_):
            return None
        if name in "mn":
            earlier = self.known.get("n", 0)
            rest = width - earlier if isinstance(earlier, int) else 1
            return builder.pick(width // 2, width // 2, rest, builder.random.randint(1, width))
        return builder.integer(width)

    def literal(self, tree, type_):
        sign = 1 << self.width - 1
        if isinstance(tree, tuple):
            return self.width - 1 if tree[0] == "sub" else self.literal(tree[-1], type_)
        word = tree.strip('"')
        if isinstance(type_, str) and is_float(type_):
            number = re.fullmatch(r"-?([\d.]+|inf)", word)
            return word.replace("inf", "__builtin_inf()") if number else None
        named = {"width": self.width, "intmin": sign, "intmax": sign - 1}
        return int(word) if re.fullmatch(r"-?\d+", word) else named.get(word)

    def convert(self, value, type_):
        builder = self.builder
        if isinstance(type_, tuple):
            return value if value in type_ else builder.operand(type_)
        if hasattr(value, "type"):
            if value.type == type_:
                return value
            if value.type in VECTORS and type_ in VECTORS:
                return builder.reinterpret(value, type_)
            return builder.operand(type_)
        if type_ == PREDICATE:
            return builder.add(PREDICATE, "svpfalse_b()") if value == 0 else builder.all_true(8)
        if isinstance(value, str) and not is_float(type_):
            value = None
        if is_scalar(type_) or type_ == "bool":
            return builder.literal(type_, value)
        return builder.splat(type_, builder.literal(scalar(type_), value))


@family(share=30)
def rule_patterns(generator):
    builder = generator.builder

    def instantiate():
        rule = builder.random.choice(rules())
        return Instance(builder, rule).call(rule.tree)

    generator.steps(builder.chance(0.1))
    attempt(builder, instantiate)
    generator.steps(builder.chance(0.1))
