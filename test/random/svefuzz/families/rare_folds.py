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

# Exact hits for the folds that the families' near misses leave few of.
snippet_family(
    "seldom_folds",
    """
[su]64: ({ auto i = svextw_x($p, svreinterpret_s64(svadd_x($all, svlsl_x($all, $x, 32),
  svreinterpret_$t(svindex_s64(s & 3, 1))))); svld1_gather_index($p, $m, i); })
[su]64: svld1_gather_index($p, $m,
  svextw_x($p, svreinterpret_`s ~ u`64(svzip1(svindex_u32(s & 3, 1), svreinterpret_u32($x)))))
.(32|64): svld1_gather_index($all, $m, svand_x($all, svindex_u$w(0, 1), 16 / $size - 1))
f(32|64): svsel($p, svreinterpret_$t(svand_x($p, svreinterpret_$u($x), ($U)-1 >> 1)), $y)
f32: svsub_x($all, svreinterpret_f32(svorr_x($all, svlsr_x($all, svreinterpret_u32($x),
  `9 ~ 16`), 0x4b000000)), 0x1p23f)
u32: svorr_x($all, svmin_x($all, $x, 65535), svlsl_x($all, svmin_x($all, $y, 65535), 16))
u(32|64): svorr_x($all, svlsl_x($all, $x, 13), svlsr_x($all, $y, $w - 13))
[su](16|32): svreinterpret_$t(svdup_u8_z(svcmpne($all, sv`zip1 ~ uzp2`(svdup_$t_z(
  svcmpgt($all, $x, $y), -1), svdup_$t_z(svcmpeq($all, $x, 3), -1)), 0), 1))
[su](16|32): ({ uint64_t k = (uint8_t)s;
  svsel(k < $lanes ? svwhilelt_b$w((uint64_t)0, k) : $all, $x, $y); })
[su](16|32): sveor_x($all, $x, svdup_$t_z($r, -1))
[su](16|32): svlsl_x($all, $x, svdup_$u_z($r, 1))
[su]32: svsel(svcmplt($all, svreinterpret_s32($x), 0), $y, svdup_$t(0))
u32: svdup_u32(svptest_any($all, $p) ? svmaxv($p, $x) : 0)
u32: svsel(s >= $lanes ? $all : svwhilelt_b32((uint64_t)0, s), $x, $y)
[su](16|32): svdup_$t($lanes - svcntp_b$w($all, svcmpgt($all, $x, $y)))
[su](16|32): svsel(svwhilelt_b$w((uint64_t)0, svcntp_b$w($all, svbrkb_z($all, $r))), $x, $y)
u(16|32): svdup_$t(svminv($all, svsel(svcmpeq($all, $x, $y), svindex_$t(0, 1), svdup_$t($lanes))))
[su](16|32): svdup_$t(sv`max ~ min`v($p, $x) > 7)
u(16|32): svdup_$t(svaddv($p, svmin_x($all, $x, 1)))
[su](16|32): svdup_$t(sv`max ~ add`v($all, svrev($x)))
[su](16|32): svadd_x($all, $x, sveor_x($all, sveor_x($all, $x, $y), svmul_x($all, $z, $z)))
u16: svst1(svwhilelt_b8((uint64_t)0, svcnth()), (uint8_t *)$m,
  svuzp1(svreinterpret_u8($x), svreinterpret_u8($y)));
[su](32|64): ({ auto v = svld1(svptrue_b16(), (const $H *)in);
  svmullb(svzip1(v, v), svreinterpret_$h($x)); })
""",
    share=5,
    types=(*["u32"] * 6, "s32", "f32", "u16", "s64"),
    needs=["SVE2"],
)
