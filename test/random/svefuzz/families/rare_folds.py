"""Shapes for the C++ folds that the general families seldom reach, and near misses."""

from . import idiom_family, snippet_family

idiom_family(
    "rare_idioms",
    """
TEST(rev(p)); cntp(PERM(p, r)); OP(rev(x), rev(y)); MLA(rev(x), rev(y), k); REL(rev(x), rev(y))
RED(sel(p, dup(c), dup(d))); RED(dup_z(p, c)); RED(sel(p, x, dup(0))); RED(zip1(x, x))
div(x, c); div(x, 7); div(x, -1000); recpe(x); rsqrte(x); revd(x); dup_x(c)
PRED(CMP(x, y), CMP(y, x)); PRED(not_(CMP(x, y)), CMP(x, z)); sel(PRED(CMP(x, c), CMP(y, d)), x, y)
""",
    share=1.5,
)

snippet_family(
    "rare_shapes",
    """
.: svdup_n_$t(svcntp_b$w(`$all ~ svptrue_b8() ~ $p`, svrev_b`$w ~ $w ~ 8`($r)))
.: svptest_any(svptrue_b8(), svrev_b`8 ~ 8 ~ $w`($r)) ? $x : $y
.: svdup_n_$t(sv`maxv ~ minv ~ addv`_$t(`svptrue_pat_b$w(SV_VL1) ~ svwhilelt_b$w_s32(0, 1)`, $x))
.: svdup_n_$t(sv`maxv ~ minv`_$t(`$all ~ $all ~ $p`,
  svsel_$t($r, svdup_n_$t(`1 ~ 9`), svdup_n_$t(3))))
[fsu](16|32|64): svmul_$t_x($all, $x, svdup_lane_$t(
  `svld1rq_$t($all, $m) ~ svdupq_lane_$t($y, 0) ~ $y`, `0 ~ 1 ~ 1 ~ 16 / $size`))
[fsu](16|32|64): svmla_$t_x($all, $z, $x, svdup_lane_$t(svdupq_lane_$t($y, 1), `0 ~ 1`))
.: svsel_$t(sv`unpklo ~ unpkhi ~ rev_b$w`(`*(const svbool_t *)in ~ $r`), $x, $y)
f: sv`sub ~ add ~ subr`_n_$t_`m ~ z`($p, $x, `0.0 ~ -0.0`)
.: svprf`b ~ w`(`svpfalse_b() ~ svpfalse_b() ~ $p`, m, SV_PLDL1KEEP);
.: ({ svbool_t few = svand_b_z($all, $p, $r); $V some = svld1_$t(few, $m);
  svadd_$t_m(few, svld1_$t(`$all ~ $all ~ $p`, $m), some); })
.: svst1_$t($all, $m, svsel_$t($r, `$x, svld1_$t($all, $m) ~ svld1_$t($all, $m), $x`));
.: svrev_$t(sv`max ~ abd`_$t_z(svrev_b$w($p), svrev_$t($x), svrev_$t($y)))
[su]: sv`mulh ~ abd`_$t_x($all, svrev_$t($x), svrev_$t($y))
""",
    share=2,
)

snippet_family(
    "rare_integer_shapes",
    """
u(32|64): svdiv_n_$t_`m ~ z`($p, $x, ($T)`1 ~ 1 ~ 2` << (s & `7 ~ $w - 1`))
s: svst1b_$t($p, (int8_t *)m, svextb_$t_x($p, $x));
s(32|64): svst1b_$t($all, (int8_t *)m, svext`b ~ h`_$t_x($all, $x));
.: svand_n_$t_x($all, $x, ~($T)s)
.: svsel_$t(svcmp`le ~ le ~ le ~ gt`_n_$t($all, $x, `0x1000 ~ 0x7f00 ~ 0x300`), $y, $z)
.: svsel_$t(svcmp`ge ~ ge ~ lt`_n_$t($all, $x, `0x700 ~ 0x2500 ~ 0x101`), $y, $z)
.: svdup_n_$t(sv`maxv ~ minv ~ orv ~ andv`_$t($all, svdup_n_$t_z($r, `1 ~ -1 ~ 6`)))
""",
    share=1.5,
    types=("s16", "s32", "u32", "u32", "s64", "u64"),
)

snippet_family(
    "opaque_shapes",
    ".: svrevd_u32_`m($y,  ~ z(``svpfalse_b() ~ svpfalse_b() ~ $all`, $x)",
    share=1,
    types=["u32"],
    needs=["SVE2p1"],
)
