"""The value-computing intrinsics to draw from, with signatures read from <arm_sve.h>."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property

from .ctype import BY_SPELLING, PREDICATE, VECTORS, bits
from .headers import header

# A lane of the result depends on the same lane of each operand only.
LANEWISE = set(
    """add sub subr mul mulh mulx div divr abd min max minnm maxnm and orr eor bic lsl lsr asr asrd
    mla mls mad msb nmla nmls nmad nmsb abs neg not cnot cls clz cnt rbit revb revh revw extb exth
    extw sqrt rinta rinti rintm rintn rintp rintx rintz scale cvt dup sel qadd qsub qsubr sqadd
    uqadd qabs qneg hadd rhadd hsub hsubr rshl rshr qshl qrshl qshlu sra rsra sli sri aba eor3 bcax
    bsl bsl1n bsl2n nbsl xar qdmulh qrdmulh qrdmlah qrdmlsh pmul logb bdep bext bgrp""".split()
)
COMPARES = set("cmpeq cmpne cmplt cmple cmpgt cmpge cmpuo acge acgt acle aclt".split())
REDUCTIONS = set("addv adda minv maxv minnmv maxnmv andv orv eorv".split())
PREDICATE_LOGIC = set("and orr eor bic nand nor orn not mov".split())
PERMUTES = set(
    """rev zip1 zip2 uzp1 uzp2 trn1 trn2 unpklo unpkhi ext splice compact insr tbl tbx dup_lane
    dupq_lane lasta lastb clasta clastb revd dup_laneq extq tblq tbxq zipq1 zipq2 uzpq1
    uzpq2""".split()
)
PREDICATE_TOOLS = set(
    """ptest_any ptest_first ptest_last cntp brka brkb brkn brkpa brkpb pfirst pnext whilelt whilele
    whilegt whilege cntb cnth cntw cntd cntb_pat cntw_pat len qincp qdecp qincw qdech qincb qdecd
    qincd_pat""".split()
)
HALVES = {
    stem + half
    for stem in """movl addl subl abdl addw subw mull mlal mlsl abal qdmull qdmlal qdmlsl shll addhn
    raddhn subhn rsubhn qxtn qxtun shrn rshrn qshrn qrshrn qshrun qrshrun adcl sbcl""".split()
    for half in "bt"
}
INDEXED = {
    stem + "_lane"
    for stem in """mul mla mls dot qdmulh qrdmulh qrdmlah qrdmlsh mullb mullt mlalb mlalt mlslb
    mlslt qdmullb qdmullt qdmlalb qdmlalt qdmlslb qdmlslt cmla cdot qrdcmlah usdot sudot bfdot
    bfmlalb bfmlalt bfmlslb""".split()
}
OTHERS = set(
    """dot usdot mmla cdot cadd qcadd cmla qrdcmlah addp maxp minp maxnmp minnmp adalp addlbt sublbt
    subltb qdmlalbt eorbt eortb cvtlt cvtnt cvtx cvtxnt lsl_wide lsr_wide asr_wide cmpeq_wide
    cmpne_wide cmplt_wide cmpge_wide match nmatch histcnt index dupq recps rsqrts recpx tssel tsmul
    adrb adrh adrw adrd sudot usmmla bfdot bfmlalb bfmlalt bfmmla bfmlslt clamp recpe rsqrte expa
    histseg aese aesimc pmullb pmullt_pair""".split()
)
GROUPS = (LANEWISE, COMPARES, REDUCTIONS, PREDICATE_LOGIC, PERMUTES, PREDICATE_TOOLS)
GROUPS += (HALVES, INDEXED, OTHERS)
ORDERED_GROUPS = [sorted(group) for group in GROUPS]

SHIFTS_RIGHT = re.compile(r"asrd|rshr|r?sra|sri|xar|q?r?shru?n[bt]")
PATTERNS = "POW2 VL1 VL2 VL3 VL4 VL5 VL7 VL8 VL16 VL32 VL64 VL256 MUL4 MUL3 ALL".split()


@dataclass(frozen=True)
class Signature:
    name: str
    op: str  # the name without types and form, such as "mla_lane"
    form: str  # "m", "x", "z" or ""
    result: str
    params: tuple  # types, or for an immediate the tuple of its values

    @cached_property
    def governing(self):
        """The position of the governing predicate, or None."""
        if self.op in PERMUTES and self.result == PREDICATE or PREDICATE not in self.params:
            return None
        if self.form == "m" and self.op in ("brka", "brkb"):
            return 1
        return self.params.index(PREDICATE)


def with_immediates(op, result, params):
    params = list(params)
    last = len(params) - 1
    if re.fullmatch(r"q?cadd", op):
        params[last] = (90, 270)
    elif rotates := re.match(r"cmla|cdot|qrdcmlah", op):
        params[last] = (0, 90, 180, 270)
    if op in INDEXED:
        at = last - bool(rotates)
        group = bits(result) // bits(params[at - 1]) if "dot" in op else 2 if rotates else 1
        params[at] = tuple(range(128 // bits(params[at - 1]) // group))
    elif SHIFTS_RIGHT.fullmatch(op):
        params[last] = tuple(range(1, bits(result) + 1))
    elif re.fullmatch(r"sli|qshlu|shll[bt]", op):
        params[last] = tuple(range(bits(params[last - 1])))
    elif op in ("dup_laneq", "extq"):
        params[last] = tuple(range(128 // bits(result)))
    elif op == "ext":
        params[last] = (0, 1, 2, 3, *(width // bits(result) for width in (128, 256, 2040)))
    elif re.match(r"q(inc|dec)[bhwd]", op):
        params[last] = (1, 2, 16)
    return tuple(params)


@cache
def all_signatures():
    wanted = set().union(*GROUPS)
    types = {**BY_SPELLING, "enum svpattern": tuple("SV_" + name for name in PATTERNS)}
    signatures = []
    declared = re.findall(r"^__ai .*\n(\w+) (sv\w+)\((.*)\);", header("arm_sve.h"), re.M)
    for result, name, listed in declared:
        words = name[2:].split("_")
        form = words.pop() if words[-1] in ("m", "x", "z") else ""
        op = "_".join(w for w in words if not re.fullmatch(r"n|b|(bf|[sufb])\d+\w*", w))
        spelt = [result, *([] if listed == "void" else listed.split(", "))]
        if op not in wanted or not all(text in types for text in spelt):
            continue
        result, *params = (types[text] for text in spelt)
        signatures.append(Signature(name, op, form, result, with_immediates(op, result, params)))
    return signatures


class Catalogue:
    """The signatures that have one of the given names."""

    def __init__(self, names):
        self.named = {s.name: s for s in all_signatures() if s.name in names}
        self.index = defaultdict(list)
        for signature in self.named.values():
            for type_ in (None, *set(signature.params)):
                self.index[signature.op, type_].append(signature)

    def forms(self, op, taking=None):
        return self.index.get((op, taking), ())


def vector_widths(signature):
    return {bits(t) for t in (signature.result, *signature.params) if t in VECTORS}
