"""Expressions that an optimiser is likely to rewrite, instantiated with occasional slips.

x, y and z are vectors, h and g have half their width, p and r are predicates, c and d constants and
k a splat. W is the lane width, N a shift amount and P a power of two. Governing predicates, forms
and types are filled in. A name in capitals stands for one operation of its class throughout.
"""

import ast
from functools import cache

from .ctype import INTEGERS, PREDICATE, VECTORS, bits, is_scalar, scalar, with_bits

CLASSES = {
    "OP": "add sub subr mul and orr eor bic min max abd div qadd qsub hadd lsl lsr asr minnm mulh",
    "UN": "neg not abs rbit revb cnot qneg qabs extb exth rintn rintz sqrt clz cnt",
    "MLA": "mla mls mad msb nmla nmls nmad nmsb",
    "CMP": "cmpeq cmpne cmplt cmple cmpgt cmpge",
    "REL": "cmpeq cmpne cmplt cmple cmpgt cmpge cmpuo acgt acle",
    "SHIFT": "lsl lsr asr asrd rshr",
    "BIT": "and orr eor bic",
    "PRED": "and orr eor bic nand nor orn",
    "MM": "min max minnm maxnm",
    "RED": "addv minv maxv andv orv eorv minnmv",
    "TEST": "ptest_any ptest_first ptest_last cntp",
    "PERM": "zip1 zip2 uzp1 uzp2 trn1 trn2",
    "WIDEN": "movlb movlt unpklo unpkhi",
    "LONG": "mullb mullt abdlb abdlt addlb sublt qdmullb",
    "LAST": "lasta lastb",
}
SOURCE = """
OP(OP(x, c), d); OP(OP(x, y), y); OP(OP(x, y), x); OP(x, x); OP(k, x); OP(k, c); OP(x, c)
OP(OP(x, y), OP(y, x)); OP(UN(x), UN(y)); OP(x, UN(y)); OP(UN(x), c); UN(UN(x)); UN(k); UN(OP(x, y))
sub(add(x, y), y); add(sub(x, y), y); add(not_(x), 1); abs(neg(x)); abs(sub(x, y)); mul(x, P)
add(mul(x, y), mul(x, z)); add(x, mul(y, z)); sub(x, mul(y, z)); mla(mul(x, y), x, z); div(x, P)
MLA(x, y, c); MLA(k, x, y); MLA(x, k, y); MLA(x, neg(y), z); MLA(neg(x), y, z); MLA(x, k, c)
div(x, c); mls(x, div(x, c), c); mls(x, div(x, P), P); sub(x, mul(div(x, P), P)); mulh(x, P)
mul(x, lsl(dup(1), y)); div(x, lsl(dup(1), y)); qdmulh(x, P); qrdmulh(x, c); mul_lane(x, k, 1)
mla_lane(x, y, k, 0); SHIFT(SHIFT(x, N), N); lsl(lsr(x, N), N); lsr(lsl(x, N), N)
SHIFT(BIT(x, c), N); BIT(SHIFT(x, N), c); BIT(BIT(x, c), d); BIT(x, BIT(x, y))
asr(lsl(x, N), N); BIT(not_(x), not_(y)); SHIFT(x, and_(y, W - 1)); PRED(p, p)
MM(MM(x, c), d); min(max(x, c), d); min(x, max(x, y)); MM(BIT(x, c), d); sub(max(x, y), min(x, y))
and_(UN(x), c); UN(BIT(x, c)); OP(and_(x, c), and_(y, d)); OP(lsr(x, N), c)
eor(eor(x, y), z); eor(x, bic(y, z)); orr(and_(x, z), bic(y, z)); eor(y, and_(eor(x, y), z))
orr(lsr(eor(x, y), N), lsl(eor(x, y), W - N)); orr(lsl(x, N), lsr(x, W - N)); add(x, SHIFT(y, N))
orr(and_(x, (1 << N) - 1), lsl(y, N)); orr(and_(x, -1 << W - N), lsr(y, N)); add(x, abd(y, z))
add(and_(x, y), SHIFT(eor(x, y), 1)); sub(orr(x, y), SHIFT(eor(x, y), 1)); not_(bsl(x, y, z))
orr(qsub(x, y), qsub(y, x)); bsl(x, y, dup_z(p, -1)); and_(x, dup_z(p, -1)); lsr(add(x, y), 1)
OP(x, LONG(h, g)); OP(x, WIDEN(h)); OP(WIDEN(h), WIDEN(g)); LONG(h, c); BIT(WIDEN(h), c)
add(x, dot(dup(0), e, f)); dot(x, e, c); mlalb(k, h, g); mlalt(x, h, c); qxtnb(SHIFT(x, N))
lsl(WIDEN(h), N); cvt(cvt(x)); cvt(UN(x)); UN(cvt(x)); REL(cvt(x), c); cvt(k)
sel(p, OP(x, y), x); sel(p, OP(y, x), x); sel(p, UN(y), x); sel(p, MLA(x, y, z), x)
sel(p, MLA(z, x, y), x); sel(p, OP(x, y), dup(0)); sel(p, x, OP(x, y)); sel(not_(p), x, y)
sel(p, sel(r, x, y), y); sel(p, x, sel(p, y, z)); OP(x, sel(p, y, k)); OP(x, sel(p, y, dup(0)))
sel(REL(x, y), x, y); sel(REL(x, y), y, x); sel(CMP(x, 0), neg(x), x); sel(CMP(x, c), x, dup(c))
sel(CMP(x, y), sub(x, y), sub(y, x)); sel(CMP(x, y), sub(x, y), dup(0)); neg_m(x, CMP(x, 0), x)
sel(CMP(add(x, y), x), dup(-1), add(x, y)); sub_z(CMP(x, y), x, y); dup_z(CMP(x, 0), -1)
not_(REL(x, y)); not_(not_(p)); PRED(REL(x, y), p); PRED(REL(x, y), CMP(x, y)); PRED(p, not_(r))
PRED(CMP(x, c), CMP(x, d)); and_(cmpge(x, c), cmple(x, d)); orr(cmplt(x, c), cmpgt(x, d))
not_(PRED(p, r)); PRED(p, PRED(p, r)); REL(x, x); REL(k, c); CMP(OP(x, y), 0); CMP(OP(x, c), d)
REL(UN(x), UN(y)); REL(UN(x), c); CMP(MM(x, y), x); CMP(dup_z(p, -1), 0); CMP(sel(p, k, dup(0)), c)
CMP(BIT(dup_z(p, -1), dup_z(r, -1)), 0); CMP(SHIFT(x, N), c); CMP(index(c, 1), d); sel(p, p, r)
TEST(REL(x, y)); TEST(p, p); TEST(PRED(p, r)); TEST(rev(p)); TEST(whilelt(c, d)); TEST(brkb(p))
rev(rev(p)); uzp1(unpklo(p), unpkhi(p)); PERM(p, p); OP_m(rev(p), x, y); OP_m(PERM(p, r), x, y)
OP_m(unpklo(p), x, y); OP_z(whilele(c, d), x, y); OP_m(whilegt(c, d), x, y); OP_m(CMP(x, y), x, z)
rev(rev(x)); rev(OP(rev(x), rev(y))); rev(k); PERM(k, k); PERM(x, dup(0)); rev(index(c, d))
PERM(zip1(x, y), zip2(x, y)); PERM(uzp1(x, y), uzp2(x, y)); PERM(trn1(x, y), trn2(x, y))
uzp1(unpklo(x), unpkhi(x)); trn1(movlb(x), movlt(x)); WIDEN(k); WIDEN(index(c, d)); compact(k)
dup_lane(k, N); dup_lane(dup_lane(x, 1), N); dupq_lane(dupq_lane(x, 0), 1); dupq_lane(k, N)
dup_lane(index(c, d), N); tbl(x, index(0, 1)); tbl(k, x); tbl(x, k); splice(k, k); ext(k, k, N)
LAST(k); LAST(rev(x)); LAST(insr(x, c)); LAST(index(c, d)); OP(index(c, d), c); OP(x, dup_x(c))
add(index(c, 1), index(d, c)); RED(k); RED(rev(x)); RED(sel(p, x, k)); RED(sel(p, x, dup(0)))
RED(dup_z(p, 1)); RED(OP(x, y)); RED(index(c, d)); RED(compact(x)); RED(WIDEN(h)); RED(PERM(x, y))
"""


def parse(source):
    """The patterns in a text like SOURCE."""
    return [statement.value for statement in ast.parse(source.strip()).body]


IDIOMS = parse(SOURCE)
text_of = cache(ast.unparse)


class Unfit(Exception):
    """No intrinsic takes these operands."""


def places(signature, types):
    """The parameter that takes each value, or None if they do not fit. A number has no type."""
    skipped = len(signature.params) - len(types)
    if skipped not in (0, 0 if signature.governing is None else signature.governing + 1):
        return None
    for given, type_ in zip(types, signature.params[skipped:]):
        if not given:
            fits = type_ not in (PREDICATE, "bool")
        else:
            fits = given == type_ or given in INTEGERS and type_ in INTEGERS
        if not fits:
            return None
    return range(skipped, len(signature.params))


@cache
def best_fits(catalogue, op, form, types, own_type):
    """The signatures, with their places, that need the fewest conversions."""
    ranked = {}
    for signature in catalogue.forms(op):
        if form in ("", signature.form) and (taken := places(signature, types)) is not None:
            exact = sum(signature.params[at] == given for at, given in zip(taken, types))
            own = own_type in (signature.result, *signature.params)
            own = own or f"_b{bits(own_type)}" in signature.name
            rank = exact, op == "dup" and not signature.form, own
            ranked.setdefault(rank, []).append((signature, taken))
    return ranked[max(ranked)] if ranked else []


class Instance:
    def __init__(self, builder):
        self.builder = builder
        self.type = builder.recent(lambda t: t in VECTORS).type
        self.form = builder.pick("x", "x", "m", "m", "z")
        self.governing = builder.governing()
        width = bits(self.type)
        shift = builder.random.randrange(1, width)
        self.numbers = {"W": width, "N": builder.pick(1, width // 2, shift, shift), "P": 1 << shift}
        self.known = {}

    def slips(self):
        return self.builder.chance(0.04)

    def leaf(self, name):
        builder, width = self.builder, bits(self.type)
        if name in "cd":
            return builder.integer(width) if self.type in INTEGERS else None
        if name in "pr":
            return (
                self.governing if name == "p" and builder.chance(0.5) else builder.any_predicate()
            )
        if name == "k":
            return builder.splat(self.type)
        divisor = {"h": 2, "g": 2, "e": 4, "f": 4}.get(name)
        type_ = with_bits(self.type, width // divisor) if divisor else self.type
        if type_ not in VECTORS:
            raise Unfit
        value = builder.unknown_vector(type_)
        return builder.unknown_vector(type_) if value in self.known.values() else value

    def evaluate(self, node):
        """An Arg, a number, or None for any constant."""
        key = text_of(node)
        if isinstance(node, ast.Name) and key not in self.numbers:
            if key not in self.known or self.slips():
                self.known[key] = self.leaf(key)
        elif not isinstance(node, ast.Call):
            return eval(key, dict(self.numbers)) + self.slips()
        elif key not in self.known:
            self.known[key] = self.call(node.func.id, [self.evaluate(arg) for arg in node.args])
        return self.known[key]

    def call(self, name, values):
        builder = self.builder
        op, form = (name[:-2], name[-1]) if name[-2:] in ("_m", "_x", "_z") else (name, "")
        if op in CLASSES:
            if op not in self.known or builder.chance(0.25):
                self.known[op] = builder.random.choice(CLASSES[op].split())
            op = self.known[op]
        types = tuple(getattr(value, "type", None) for value in values)
        fits = best_fits(builder.catalogue, op.rstrip("_"), form, types, self.type)
        if not fits:
            raise Unfit
        usual = [fit for fit in fits if fit[0].form == self.form]
        signature, taken = builder.random.choice(usual if usual and builder.chance(0.93) else fits)
        given = {at: self.convert(v, signature.params[at]) for at, v in zip(taken, values)}
        if signature.governing is not None and not builder.chance(0.12):
            given.setdefault(signature.governing, self.governing)
        if signature.governing == 1 and 2 in given and builder.chance(0.6):
            if signature.params[0] == signature.params[2]:
                given.setdefault(0, given[2])
        return builder.call(signature, given)

    def convert(self, value, type_):
        builder = self.builder
        if hasattr(value, "type"):
            return value if value.type == type_ else builder.reinterpret(value, type_)
        if isinstance(type_, tuple):
            return value if value in type_ else builder.operand(type_)
        if is_scalar(type_):
            return builder.literal(type_, value)
        return builder.splat(type_, builder.literal(scalar(type_), value))


def attempt(builder, add):
    """Calls `add` until it fits, and takes back the steps of the calls that do not."""
    for _ in range(8):
        sizes = len(builder.body), len(builder.values)
        used = set(builder.used)
        try:
            return add()
        except Unfit:
            del builder.body[sizes[0] :], builder.values[sizes[1] :]
            builder.used = used
    return builder.random_call()


def add_idiom(builder, idioms=IDIOMS):
    return attempt(builder, lambda: Instance(builder).evaluate(builder.random.choice(idioms)))
