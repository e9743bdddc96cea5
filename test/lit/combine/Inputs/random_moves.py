"""Print gauntlet cases of random memory accesses, permutes and reductions.

Usage: random_moves.py SEED COUNT. The choices are few, so that folds and near misses abound.
"""

import random
import sys

MASKS = ["ALL"] * 4 + ["pg"] * 3 + ["q", "svand_z(pg, q, q)", "svnot_z(ALL, pg)", "NONE"]
MASKS += ["svptrue_pat_b$b(SV_VL1)", "svptrue_pat_b$b(SV_VL2)", "svptrue_pat_b$b(SV_VL4)"]
MASKS += ["svwhilelt_b$b((uint64_t)0, svcnt$c() / 2)", "svptrue_b64()"]
PAIRS = ["zip1", "zip2", "uzp1", "uzp2", "trn1", "trn2"]


class Case:
    def __init__(self, rng, bits):
        self.rng, self.bits, self.pick = rng, bits, rng.choice
        self.lines, self.vectors, self.predicates = [], ["x", "y"], ["pg", "q"]
        self.masks = rng.sample(MASKS, 2) + ["ALL"]
        self.places = rng.sample(["", "", "", "+ 1", "+ 2", "- 1", "+ svcnt$c()", "+ (n & 1)"], 3)
        self.stride = self.pick([0, 1, 1, -1, 2, 2, 3])

    def mask(self):
        return self.pick(self.masks)

    def vector(self):
        return self.pick(self.vectors[-2:] * 3 + self.vectors + ["DUP(0)", "DUP(s)"])

    def define(self, value, names):
        names.append(f"v{len(self.lines)}")
        self.lines.append(f"auto {names[-1]} = {value};")

    def resized(self, make, sizes=(8, 16, 32, 64)):
        """An operation at this lane size or, less often, another."""
        bits = self.pick([b for b in [self.bits] * 8 + list(sizes) if b in sizes])
        kind = self.pick("su")
        return f"svreinterpret_$t({make(lambda v: f'svreinterpret_{kind}{bits}({v})', bits)})"

    def permute(self):
        a, b, p, pair = self.vector(), self.vector(), self.mask(), self.pick(PAIRS)
        start = self.pick(["0", "1", "svcnt$c() - 1", "svcnt$c()"])
        index = f"svindex_$u({start}, {self.pick([0, 1, -1, 2])})"
        widen = self.pick(["unpklo", "unpkhi", "movlb", "movlt"])
        small = self.pick([0, 1, 2, 3])
        if self.rng.random() < 0.25:
            for half in "12":
                both = f"sv{pair[:3]}{half}({a}, {b})"
                self.define(both, self.vectors)
            a, b = self.vectors[-2:]
        return self.pick(
            [self.resized(lambda c, _: f"sv{pair}({c(a)}, {c(b)})")] * 6
            + [self.resized(lambda c, _: f"svrev({c(a)})")] * 4
            + [
                self.resized(lambda c, _: f"sv{widen}({c(a)})", (8, 16, 32)),
                self.resized(lambda c, w: f"svrevb_x(svptrue_b{w}(), {c(a)})", (16, 32, 64)),
                self.resized(lambda c, w: f"svextb_x(svptrue_b{w}(), {c(a)})", (16, 32, 64)),
                self.resized(lambda c, w: f"svlsl_x(svptrue_b{w}(), {c(a)}, 8)", (16, 32, 64)),
                self.resized(lambda c, _: f"svcompact({p}, {c(a)})", (32, 64)),
                f"svext({a}, {b}, {small})",
                f"svinsr({a}, s)",
                f"svdup_lane({a}, {self.pick([small, 'n'])})",
                f"svdupq_lane({a}, {small // 2})",
                f"svtbl({a}, {index})",
                f"svtbl2(svcreate2({a}, {b}), {index})",
                f"svtbx({a}, {b}, {index})",
                f"svsplice({p}, {a}, {b})",
                f"svsel({p}, {a}, {b})",
                f"svclast{self.pick('ab')}({p}, {a}, {b})",
                f"DUP(svlast{self.pick('ab')}({p}, {a}))",
                f"svabd_m({p}, {a}, {b})",
                f"svadd_x(ALL, {a}, {b})",
            ]
        )

    def predicate(self):
        a, b = (self.pick(self.predicates[-2:] * 3 + self.masks) for _ in "ab")
        bits, pair = self.pick([self.bits] * 4 + [8, 16, 32, 64]), self.pick(PAIRS)
        return self.pick(
            [f"sv{pair}_b{bits}({a}, {b})"] * 3
            + [f"svrev_b{bits}({a})"] * 2
            + [f"svunpk{self.pick(['lo', 'hi'])}({a})"]
        )

    def access(self):
        a, b, p = self.vector(), self.vector(), self.mask()
        at = f"m + {1024 // (self.bits // 8)} {self.pick(self.places)}"
        loads = [f"svld1({p}, {at})"] * 4 + [f"svldnt1({p}, {at})", f"svld1rq({p}, {at})"]
        loads += [f"svget2(svld2({p}, {at}), {self.pick('01')})", f"DUP(*({at}))"]
        stores = [f"svst1({p}, {at}, {a})"] * 4 + [f"svstnt1({p}, {at}, {a})", f"*({at}) = s"]
        stores += [f"svst2({p}, {at}, svcreate2({a}, {b}))"]
        stores += [f"svst1({p}, {at}, svsel({self.mask()}, {a}, {b}))"]
        stores += [f"svst1({p}, (uint8_t *)({at}), svreinterpret_u8({a}))"]
        narrow = f"(uint8_t *)({at})"
        if self.bits > 8:
            loads += [f"svld1ub_$t({p}, {narrow})", f"svld1sb_$t({p}, (int8_t *)({at}))"]
            stores += [f"svst1b({p}, {narrow}, {a})"]
        if self.bits > 16:
            series = f"svindex_$s({self.pick([0, 1, 2, -1, 'n & 1'])}, {self.stride})"
            index = self.pick([series] * 4 + ["svreinterpret_$s(svand_x(ALL, z, 3))"])
            apart = self.pick([index, f"svindex_$s(0, {self.bits // 8})"])
            loads += [f"svld1_gather_index({p}, {at}, {index})"] * 5
            loads += [f"svld1ub_gather_offset_$t({p}, {narrow}, {apart})"]
            stores += [f"svst1_scatter_index({p}, {at}, {index}, {a})"] * 5
            stores += [f"svst1b_scatter_offset({p}, {narrow}, {apart}, {a})"]
        if self.rng.random() < 0.5:
            self.define(self.pick(loads), self.vectors)
        else:
            guard = self.pick([""] * 6 + ["if (n & 2) ", "for (int i = 0; i < n % 3; ++i) "])
            self.lines.append(f"{guard}{self.pick(stores)};")

    def reduction(self, name):
        flag = self.pick(["0", "1", "-1"])
        blend = f"svsel({self.mask()}, {self.pick([self.vector(), 'DUP(1)'])}, DUP({flag}))"
        return f"sv{name}v({self.mask()}, {self.pick([self.vector(), self.vector(), blend])})"

    def text(self, family):
        steps = self.rng.randint(2, 6)
        for _ in range(steps):
            if family == "predicate":
                self.define(self.predicate(), self.predicates)
            elif family == "memory" and self.rng.random() < 0.9:
                self.access()
            elif family != "reduce" or self.rng.random() < 0.3:
                self.define(self.permute(), self.vectors)
        result = self.predicates[-1] if family == "predicate" else self.vectors[-1]
        if family == "memory":
            result = f"svadd_m({self.mask()}, {self.vector()}, {result})"
        if family == "reduce":
            name, join = self.pick([("add", "+"), ("add", "-"), ("or", "|"), ("eor", "^")])
            name = self.pick([name] * 3 + ["max", "min", "and"])
            both = f"(uint64_t){self.reduction(name)} {join} {self.reduction(name)}"
            result = self.pick([self.reduction(name), both, f"(T)({both})"])
        return f"({{ {' '.join(self.lines)} {result}; }})"


def main(seed, count):
    rng = random.Random(seed)
    print("[random]")
    for number in range(count):
        family = rng.choice(["memory"] * 3 + ["permute"] * 2 + ["predicate", "reduce"])
        bits = rng.choice([8, 16, 32, 32, 64])
        kind = "u" if family == "memory" else rng.choice("su")
        print(f"{family}_{number} {kind}{bits} {Case(rng, bits).text(family)}")


main(int(sys.argv[1]), int(sys.argv[2]))
