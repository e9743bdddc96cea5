"""Addresses that promise less than a compiler might assume: unaligned, null, or retyped."""

from ..ctype import bits
from ..snippets import expand
from . import family, snippet_family

# `m` has only its elements' alignment.
snippet_family(
    "bases",
    """
.: ({ $T *at = $m + `0 ~ 1 ~ (s & 3)`; svst1_$t(`$all ~ $all ~ svptrue_b8() ~ $p`, at, $x);
  svsel_$t(svwhilelt_b$w_u64(0, (uintptr_t)at / $size & `1 ~ 3 ~ 7`), $y, svdup_n_$t(1)); })
.: ({ const $T *at = $m2 + `0 ~ 1`; $V v = svld`1 ~ 1 ~ 1rq ~ nt1`_$t(`$all ~ $all ~ $p`, at);
  (uintptr_t)at & `15 ~ 8 ~ 12` ? v : $x; })
.: $T *at = $m; svst1_$t($all, at, $x); svst1_$t($p, ($T *)((uintptr_t)at + 16 & -16ul), $y);
.: ({ const $T *at = n > 4 ? $m : nullptr;
  $V v = svld`1 ~ 1rq ~ nt1`_$t(svwhilelt_b$w_u64(4, n), at); at ? v : $x; })
.: $T *at = s & 1 ? $m : nullptr; svst1_$t(svwhilelt_b$w_u64(0, s & 1), at, $x);
  if (!at) svst1_$t($p, $m2, $y);
.: ({ const $T *at = s & 1 ? $m : nullptr;
  $V v = svld1_vnum_$t(svwhilelt_b$w_u64(0, s & 1), at, `1 ~ -1 ~ 2`); at ? v : $x; })
.64: svld1_gather_u64offset_$t(`$all ~ $p`, ($T *)0, svindex_u64((uintptr_t)$m, `8 ~ 8 ~ 0 ~ 16`))
.64: svld1_gather_s64index_$t(`$all ~ $p`, ($T *)0,
  svindex_s64((uintptr_t)$m / 8 + $lanes, `1 ~ -1 ~ 0`))
.64: svst1_scatter_u64offset_$t(`$all ~ $p`, ($T *)0, svindex_u64((uintptr_t)$m, `8 ~ 0`), $x);
.64: svld1_gather_u64base_offset_$t($p, svindex_u64(0, `8 ~ 0`), (intptr_t)$m)
# Only the inactive first lane lies outside the memory.
.(32|64): ({ svbool_t rest = svcmpne_n_$u($p, svindex_$u(0, 1), 0);
  svld1_gather_s$windex_$t(rest, $m, svindex_s$w(-1, 1)); })
""",
    share=1.5,
)


@family(share=0.7, types=("s16", "u16", "s32", "u32", "s64", "u64"))
def retyped(generator):
    """A store changes the type of allocated memory, even if it changes no byte.

    Stores of different types get a block each: within one, LLVM's scheduler swaps them.
    """
    builder = generator.builder
    text = """({ svbool_t some = `$p ~ $all ~ svptrue_pat_b$w(SV_VL1)`; $V v = svld1_$t(some, $m);
    `if (n != 5) *$m2 = $c; ~ if (n != 5) svst1_$t($r, $m2, $x); ~ `
    svst1_$f(some, ($F *)m, svreinterpret_$f_$t(`v ~ v ~ v ~ $y`));
    `v ~ svreinterpret_$t_$f(svld1_$f(some, ($F *)m)) ~ svreinterpret_$t_u8(svld1_u8($p, m))`; })"""
    width = bits(builder.vector)
    expand(builder, text, f=f"f{width}", F=f"float{width}_t")
