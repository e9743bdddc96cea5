"""The shapes that the folds of loads, stores, gathers and scatters look for, and near misses."""

from . import snippet_family

snippet_family(
    "load_shapes",
    """
.: svld1rq_$t(`svptrue_pat_b8(SV_VL16) ~ svwhilelt_b8_s32(0, 17) ~ svptrue_pat_b8(SV_VL8)`, $m)
.: ({ $T t[16] = {$c, 1, ($T)(s & 7)}; t[`1 ~ 3`] = 2; svld1rq_$t(`$all ~ $all ~ $p`, t); })
.: svdupq_lane_$t(svld1_$t(`$all ~ $all ~ svptrue_pat_b8(SV_VL16) ~ $p`, $m), `0 ~ 0 ~ 1`)
.: svdup_lane_$t(svld1_$t(`$all ~ svptrue_pat_b$w(SV_VL2) ~ $p`, $m), `0 ~ 1 ~ 2`)
.: svdup_n_$t(svlasta_$t(svpfalse_b(), svld1_$t(`$all ~ $all ~ $p`, $m)))
[su](8|16|32): svreinterpret_$t_$d(svunpk`lo ~ hi`_$d(svld1_$t(`$all ~ $all ~ $p`, $m)))
.: svsel_$t($r, svld1_$t(`$all ~ $all ~ $p`, $m), svdup_n_$t(`0 ~ 0 ~ 0 ~ 1`))
.: ({ auto two = svld2_$t(`$all ~ $all ~ $p`, $m);
  svzip`1 ~ 2`_$t(svget2_$t(two, `0 ~ 0 ~ 0 ~ 1`), svget2_$t(two, 1)); })
.: svst2_$t(`$all ~ $all ~ $p`, $m, svcreate2_$t(svuzp1_$t($x, $y), svuzp2_$t($x, `$y ~ $y ~ $z`)));
[su](16|32|64): svextb_$t_z($p, svld1ub_$t(`$p ~ $all ~ $r`, m))
[su](16|32|64): svextb_$t_m($x, $all, svld1sb_$t(`$p ~ $all`, (int8_t *)m))
[su](8|16|32): svst1_$t(svwhilelt_b$w_u64(0, $lanes / `2 ~ 2 ~ 4`),
  $m, svuzp`1 ~ 1 ~ 1 ~ 2`_$t($x, $y));
.: svst1_$t($p, $m, $x); svst1_$t(svnot_b_z(`$all ~ $all ~ $r`, $p), `$m ~ $m ~ $m2`, $y);
.: svbool_t some = $p; $V old = svld1_$t(`some ~ $all`, $m);` ~  *$m2 = $c;`
  svst1_$t(some, $m, `svsel_$t($r, $x, old) ~ svsel_$t($r, old, $x) ~ old`);
.: ({ $V few = svld1_$t(svand_b_z($all, $p, $r), $m), more = svld1_$t(`$p ~ $all`, $m);
  svsel_$t(svand_b_z($all, $p, $r), few, svrev_$t(more)); })
.: $T t[2048 / $w]; svst1_$t($p, t, $x);
.: svst1_$t(svpfalse_b(), $m, $x);
""",
    share=4,
)

snippet_family(
    "gather_shapes",
    """
.(32|64): ({ auto at = svindex_s$w(0, `2 ~ 2 ~ 2 ~ 3`); svbool_t some = $p;
  $V even = svld1_gather_s$windex_$t(some, $m, at);` ~  ~  *$m2 = $c;`
  svsel_$t($r, even, svld1_gather_s$windex_$t(`some ~ some ~ $r`, $m + `1 ~ 1 ~ 2`, at)); })
.(32|64): auto at = svindex_$u(0, 2); svst1_scatter_$uindex_$t($p, $m, at, $x);
  svst1_scatter_$uindex_$t(`$p ~ $p ~ $r`, `$m + 1 ~ $m + 1 ~ $m2`, at, $y);
.(32|64): auto at = svindex_s$w(0, 3); svst1_scatter_s$windex_$t($p, $m + 2, at, $x);
  svst1_scatter_s$windex_$t($p, $m, at, $y); svst1_scatter_s$windex_$t($p, $m + 1, at, $z);
.32: svld1_gather_s32index_$t(`$all ~ $all ~ $p`, $m, svindex_s32(`0 ~ 1 ~ s & 3`, 2))
.32: svst1_scatter_s32index_$t(`$all ~ $all ~ $p`, $m, svindex_s32(`0 ~ 1`, 2), $x);
[su](32|64): svld1ub_gather_s$woffset_$t($p, m, svindex_s$w(`0 ~ 1`, `$size ~ $size ~ 2`))
[su](32|64): svld1sb_gather_s$woffset_$t($p, (int8_t *)m, svindex_s$w($lanes, `-1 ~ -1 ~ $size`))
u(32|64): svst1b_scatter_s$woffset_$t($p, m, svindex_s$w($lanes, `$size ~ $size ~ -1`), $x);
[su]64: svld1_gather_$tindex_$t($p, $m, `svextw_$t_x ~ svextw_$t_z`($p,
  svand_n_$t_x($p, $x, 0x7fffffff0000001f)))
u64: svst1_scatter_u64index_u64($p, $m, svand_n_u64_x($p, svbic_n_u64_x($p, $x, 0xffffffe0),
  0xffffffff), $y);
[su](32|64): svld1_gather_$toffset_$t($p, $m, svadd_n_$t_x($p,
  svmul_n_$t_x($p, svand_n_$t_x($p, $x, 15), $size), $size * `0 ~ 2 ~ (s & 3)`))
""",
    share=2.5,
    types=("s32", "u32", "f32", "s64", "u64", "f64"),
)
