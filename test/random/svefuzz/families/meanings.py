"""Long spellings of single instructions, and near misses of them, for combine/idioms."""

from . import idiom_family, snippet_family

INTEGER = ("s8", "u8", "s16", "u16", "s32", "u32", "s64", "u64")

idiom_family(
    "spellings",
    """
sub(rhadd(x, y), and_(eor(x, y), 1)); not_(rhadd(not_(x), not_(y))); not_(qsub(not_(x), y))
add(SHIFT(x, N), and_(SHIFT(x, N - 1), 1)); eor(MM(eor(x, c), eor(y, c)), c); not_(BIT(x, y))
eor(eor(x, y), MM(x, y)); sub(add(x, y), MM(x, y)); BIT(BIT(x, y), BIT(x, z)); CMP(not_(x), c)
BIT(BIT(BIT(x, y), BIT(x, z)), BIT(y, z)); BIT(z, not_(BIT(x, not_(y))))
sub(eor(SHIFT(x, N), P), P)
asr(add(x, and_(asr(x, W - 1), P - 1)), N); OP(x, and_(asr(z, W - 1), y)); and_(asr(x, W - 1), y)
bic(y, asr(x, W - 1)); OP(x, sel(CMP(z, 0), dup(0), y)); orr(lsl(x, N), lsr(y, W - N))
sel(CMP(x, 0), dup(1), dup_z(CMP(x, 0), -1)); sel(CMP(y, W), SHIFT(x, y), dup(0))
SHIFT(x, min(y, W - 1)); sel(CMP(y, 0), dup(0), div(x, y)); OP(PERM(x, y), PERM(x, y))
OP(trn1(x, y), trn2(x, y)); shrnb(OP(x, c), N); qxtnb(MM(MM(SHIFT(x, N), c), d))
shrnt(shrnb(LONG(x, y), W), LONG(x, y), W); qxtnt(qxtnb(addlb(x, y)), addlt(x, y))
qrshrnt(qrshrnb(mullb(x, y), W - 1), mullt(x, y), W - 1); adalp(adalp(x, mullb(e, f)), mullt(e, f))
PRED(PRED(cmpeq(x, c), cmpeq(x, d)), PRED(cmpeq(x, 32), cmpeq(x, 100))); PRED(REL(x, x), REL(y, y))
add(lsr(sub(x, mulh(x, y)), 1), mulh(x, y)); CMP(index(0, 1), k); tbl(x, OP(index(0, 1), c))
RED(adalp(dup(0), h)); RED(dot(dup(0), e, dup(1))); RED(add(unpklo(h), unpkhi(h))); RED(maxp(x, x))
""",
    share=3,
    types=INTEGER,
    needs=["SVE2"],
)

snippet_family(
    "spelt_across_sizes",
    """
[su](8|16|32): svsel_$t($p, svand_x($p, svreinterpret_$t(svlsr_x(`svptrue_b64() ~ svptrue_b8()`,
  svreinterpret_u64($x), `4 ~ 4 ~ 3`)), ($T)(($U)-1 >> `4 ~ 4 ~ 5`)), $y)
[su](8|16|32): svuzp`1 ~ 1 ~ 2`(
  svreinterpret_$t(svrshr_x($all, svadd_x($all, svunpklo($x), svunpklo($y)), 1)),
  svreinterpret_$t(svrshr_x($all, svadd_x($all, svunpkhi($x), svunpk`hi ~ hi ~ lo`($y)), 1)))
[su](16|32|64): svorr_x($all, svlsl_x($all, $x, 5),
  svreinterpret_$t(svlsr_x($all, svreinterpret_$u($y), $w - `5 ~ 5 ~ 4`)))
[su](8|16|32): svtrn`2 ~ 2 ~ 1`(svreinterpret_$t(svmullb($x, $y)),
  svreinterpret_$t(svmullt($x, `$y ~ $y ~ $z`)))
u(16|32|64): svorr_`x($all ~ z($p ~ m($p`, svand_x($all, svmul_x($all, $x, $y), ($T)-1 >> $w / 2),
  svlsl_x($all, svmul_x($all, svlsr_x($all, $x, $w / 2), svlsr_x($all, $y, $w / 2)), $w / 2))
.(16|32|64): svsel(svcmp`lt ~ lt ~ le`($all, svreinterpret_$u($z), ($U)$lanes),
  svtbl($x, svreinterpret_$u($z)), `$y ~ svdup_$t(0)`)
f(16|32): ({ auto w = svtrn1(svtrn2($y, $y), $y);
  svadd_`x($all ~ m($p`, $x, svneg_m(w, svptrue_b`64 ~ 32`(), w)); })
f..: svneg_`x($all ~ z($p`, svrint`m ~ p ~ z ~ n ~ a`_x($all, svneg_x($all, $x)))
f..: svsel(svcmp`lt ~ le ~ gt`($all, $x, 0), svrintp_x($all, $x), svrintm_x($all, $x))
f..: svsel(sv`orr ~ orr ~ eor`_z($p, svcmpne($p, $x, $x), svcmpne($p, $y, $y)), $z, $x)
f..: svsel(svcmpuo($all, $x, `$x ~ $x ~ $y`), svdup_$t(0),
  svcvt_$t_x($all, svsel(svcmpuo($all, $x, $x), svdup_s$w(`0 ~ 0 ~ 1`), svcvt_s$w_x($all, $x))))
u(16|32|64): svreinterpret_$t(svmla_x($all,
  svcvt_f$w_x($all, svand_x($all, $x, ($T)-1 >> $w / 2)),
  svcvt_f$w_x($all, svlsr_x($all, $x, $w / 2)), 1ull << `$w / 2 ~ $w / 2 ~ 4`))
[su](8|16): svsel(svorr_z($p, svorr_z($p, svcmpeq($p, $x, 0), svcmp`eq ~ eq ~ lt`($p, $x, 9)),
  svorr_z(`$p ~ $p ~ $r`, svcmpeq($p, $x, 127), svcmpeq($p, `$x ~ $x ~ $y`, ($T)-1))), $y, $z)
s(16|32|64): svreinterpret_$t(sv`trn1 ~ uzp1 ~ trn2 ~ zip1`(
  svreinterpret_$h(svmin_x($all, svmax_x($all, $x, -(1ll << $w / 2 - 1)), (1ll << $w / 2 - 1) - 1)),
  svreinterpret_$h(sv`lsr ~ lsl`_x($all, svreinterpret_$u($y), $w / 2))))
u(16|32|64): svreinterpret_$t(svmull`b ~ t`(svreinterpret_$h($y),
  svreinterpret_$h(sv`orr ~ and ~ add`_x($all, $x, ($T)-1 `<< ~ >>` $w / 2))))
f..: svcvt_$t_x($all, svcvt_`u ~ u ~ s`$w_x($all, sv`max ~ maxnm ~ min`_x($all, $x, `0 ~ 0 ~ 1`)))
[su].*: svsel(svcmp`lt ~ gt`($p, $x, $y), svsub_x($p, $y, $x), svsub_`z ~ m`($p, $x, $y))
.: svst1($all, $m, svzip1($x, $y));` ~  ~  *$m2 = $c;`
  svst1_vnum($all, $m, `1 ~ 1 ~ 2`, svzip2($x, `$y ~ $y ~ $z`));
[su](8|16): svsel(svcmpne(svcmpne(svcmpne(svcmpne($p, $x, 1), $x, 64), $x, ($T)-2), $x, 77), $y, $z)
""",
    share=2,
    needs=["SVE2"],
)

snippet_family(
    "spelt_by_counting",
    """
[su].*: svdup_$t(sv`max ~ min ~ or ~ and ~ add`v(`$all ~ $p`, $x)
  `== ~ != ~ < ~ > ~ <= ~ >=` ($T)`0 ~ 0 ~ -1 ~ 1 ~ 64 ~ -64 ~ ((1ull << $w - 1) - 1) ~ $c ~ $c`)
.: svdup_$t(svcntp_b$w(`$all ~ $all ~ $p`, `$r ~ svcmpge($all, $x, $x) ~ svcmpne($p, $x, $y)`)
  `== ~ != ~ < ~ >= ~ >` `$lanes ~ $lanes ~ svcntp_b$w($all, $p) ~ svcnth()`)
.(32|64): svdup_$t(svcntp_b16(`$all ~ svptrue_b8() ~ $p`, svcmpgt($all, $x, $y))` != 0 ~ `)
.: ({ `uint64_t ~ int32_t ~ int64_t` k = (int8_t)s, most = `$lanes ~ $lanes ~ svcntd() ~ 256`;
  svsel(svwhilelt_b$w((decltype(k))0, `k < most ? k : most ~ k > 0 ? k : 0 ~ k > 3 ? k - 3 : 0`),
  $x, $y); })
[su].*: svsel(svcmp`lt ~ le ~ gt ~ ge`(`$all ~ $p`, svindex_$t(`0 ~ 0 ~ 0 ~ 1`, 1), $c), $x, $y)
[su].*: svdup_$t(svminv($all, svsel(svcmp`eq ~ gt`($all, $x, $y),
  svindex_$t(0, 1), svdup_$t(`$lanes ~ $lanes ~ svcntd()`))))
[su](8|16|32): svdup_$t(svaddv(svptrue_b8(), sv`add ~ add ~ sub`_x(svptrue_b8(),
  svunpklo($x), svunpk`hi ~ hi ~ lo`($x))) % 251)
""",
    share=2,
)

idiom_family(
    "spelt_in_two",
    """
PRED(CMP(x, 0), CMP(y, 0)); PRED(CMP(x, z), CMP(y, z)); PRED(CMP(qsub(x, y), z), CMP(qsub(y, x), z))
CMP(MM(MM(x, c), d), x); CMP(OP(x, c), d); CMP(SHIFT(x, N), 0); CMP(and_(x, P), P)
cnt(bic(sub(x, 1), x)); OP(OP(x, y), OP(x, y)); OP(OP(x, y), OP(y, z)); MM(unpklo(h), unpklo(h))
add(MM(x, y), OP(x, y)); sel(CMP(x, 0), dup(0), mul(x, y)); mul(movlb(h), c); qadd(x, qrdmulh(y, c))
adalp(x, adalp(dup(0), e)); sri(lsl(x, N), x, W - N); and_(not_(x), c); bic(SHIFT(x, N), c)
eor(x, dup_z(CMP(y, z), -1)); SHIFT(x, dup_z(CMP(y, z), 1)); sel(CMP(y, z), dup(c), x)
""",
    share=2,
    types=INTEGER,
    needs=["SVE2"],
)

snippet_family(
    "spelt_through_masks",
    """
[su].*: svsel(svcmp`ne ~ eq ~ lt`(`$all ~ $p`, sv`zip1 ~ zip2 ~ uzp1 ~ uzp2 ~ trn1 ~ trn2`(
  svdup_$t_z(`$p ~ svcmpgt($all, $x, $y)`, -1), svdup_$t_z(`$r ~ svcmpeq($p, $x, $z)`,
  `-1 ~ -1 ~ 1`)), 0),
  $x, $y)
[su](8|16|32): sv`uzp1 ~ uzp2 ~ trn1 ~ trn2 ~ zip1`(svreinterpret_$t(svdup_$d_z($p, `-1 ~ 257`)),
  svreinterpret_$t(svdup_$d_z($r, `-1 ~ 257`)))
[su](16|32|64): svsel(svcmp`ne ~ lt ~ gt`($all, svunpk`lo ~ hi`(svdup_$h_z($r, `-1
  ~ 1`)), 0), $x, $y)
[su](16|32|64): svreinterpret_$t(svdup_u8_z(svcmpne($all, sv`zip1 ~ uzp2 ~ trn2`(
  svdup_$t_z(svcmpgt($all, $x, $y), -1), svdup_$t_z(svcmpgt($p, $z, $y), -1)), 0), 1))
.: svsel(svwhilelt_b$w((uint64_t)0, svcntp_b$w(`$all ~ $all ~ $p`, svbrk`a ~ b`_z(
  `$all ~ $all ~ svptrue_b8() ~ $p ~ svwhilelt_b$w(0, (int8_t)s)`, $r))), $x, $y)
.: svdup_$t(svcntp_b$w(`$all ~ $p`, svbrk`a ~ b ~ b`_z(`$all ~ $all ~ svptrue_b8() ~ $p`, $r))
  `== ~ != ~ <` `$lanes ~ svcntp_b$w($all, $p)`)
.: svdup_$t(`$lanes ~ $lanes ~ svcntd() ~ svcntp_b$w($all, $p)` -
  svcntp_b$w(`$all ~ $p`, svcmpgt(`$all ~ $p`, $x, $y)))
[su].*: svsel(svcmp`lt ~ le ~ gt`($p, svindex_$t($c & `15 ~ 127 ~ -1`, 1), ($T)s), $x, $y)
.: ({ `uint64_t ~ int32_t ~ int64_t` k = (int8_t)s, most = `$lanes ~ $lanes ~ svcntd() ~ 256`;
  svbool_t w = svwhilelt_b$w((decltype(k))0, k), a = $all, none = svpfalse_b();
  svsel(`k >= most ? a : w ~ k < most ? w : a ~ k > most - 2 ? a : w ~ k ? w : none
  ~ k > 1 ? w : none`,
  $x, $y); })
[su].*: ({ $T v = sv`addv ~ maxv ~ minv ~ orv ~ lastb`($p, $x);
  svdup_$t(svptest_any(`$all ~ $all ~ svptrue_b8() ~ $r`, $p) ? v : ($T)`0 ~ 0 ~ -1 ~ $c`); })
[su].*: svdup_$t(($T)(sv`max ~ min ~ or ~ and ~ eor`v(`$all ~ $p`, sveor_x($all, $x, ($T)-1)) ^ -1))
[su].*: ({ $T k = `1ull << $w - 1 ~ (1ull << $w - 1) - 1 ~ 3`;
  svdup_$t(($T)(sv`max ~ min ~ or`v(`$all ~ $p`, sveor_x($all, $x, k)) ^ k)); })
[su].*: svdup_$t(svaddv(`$all ~ $p`, `svand_x($all, $x, 4) ~ svand_x($all, $x, 3)
  ~ svmin_x($all, $x, 1)
  ~ svreinterpret_$t(svasr_x($all, svreinterpret_s$w($x), $w - 1))`) % 251)
.: svdup_$t(sv`add ~ max ~ min`v(svcmpeq($all, svindex_u$w(0, 1), `1 ~ 1 ~ 2 ~ 9`), $x))
[su](8|16|32): svdup_$t(sv`max ~ min ~ or ~ add`v(svptrue_b8(), sv`max ~ min ~ orr ~ add`_x(
  svptrue_b8(), svunpklo($x), svunpk`hi ~ hi ~ lo`($x))))
[su].*: svdup_$t(svaddv($all, svadd_x($all, svuzp1($x, svdup_$t(0)), svuzp2($x, svdup_$t(0)))))
[su].*: svdup_$t_m(`$x ~ svdup_$t(5)`, $r, ($T)`0 ~ 0x7c5e ~ 0x12345`)
u.*: svbic_x($all, `svlsr_x($all, $x, 1) ~ svdup_$u(7)`, `$y ~ svdup_$t(33)`)
.: svdup_$t_m(svinsr($x, 0), svptrue_pat_b$w(`SV_VL1 ~ SV_VL1 ~ SV_VL2`), $c)
""",
    share=2,
)

snippet_family(
    "spelt_in_steps",
    """
f..: ({ auto t = svrint`z ~ z ~ n ~ a ~ p`_x($all, $x);
  sv`sub ~ add`_m(svcmp`gt ~ lt`(`$all ~ $p`, t, $x), t, 1); })
f..: svsel(svac`lt ~ le`($all, $x,
  ($T)(1ull << ($w == 16 ? 10 : $w == 32 ? 23 : 52) - `0 ~ 0 ~ 1`)),
  svrint`n ~ z ~ m`_x($all, $x), $x)
f..: svsel(svcmp`eq ~ le`($all, $x, 0), $x, svsqrt_x($all, $x))
f..: svsel(sv`and ~ orr`_z($p, svcmp`le ~ lt ~ gt ~ eq`($p, $x, 1), svcmp`ge ~ gt ~ lt
  ~ eq`($p, $x, -1)),
  $y, $z)
f..: svsel($p, svreinterpret_$t(sv`and ~ eor`_`x ~ m`($p, svreinterpret_$u($x),
  ((uint64_t)1 << $w - 1) - `0 ~ 1`)), $y)
f..: ({ $T k = (1ull << ($w == 16 ? 10 : $w == 32 ? 23 : 52)) * `1 ~ 1 ~ 1.5 ~ 2`;
  auto v = svreinterpret_$u(svasr_x($all, svreinterpret_s$w($x), $w `- 5 ~ / 2 ~ / 4`));
  svsub_`x($all ~ z($p`, svreinterpret_$t(sv`orr ~ add`_x($all, `v ~ svand_x($all, v, 1023)`,
  svreinterpret_$u(svdup_$t(k)))), k); })
# A NaN's bits may not be observed, so the near miss starts from a number.
f..: svreinterpret_$t(sveor_x($all, svreinterpret_$u($x), svdup_$u_z($r, 1ull << $w - 1)))
f..: svreinterpret_$t(sveor_x($all, svreinterpret_$u(svdup_$t_m($x, svcmpuo($all, $x, $x), 1)),
  svdup_$u_z($r, 1ull << $w - 2)))
f..: svsub_x($all, svadd_x($all, $x, 1536), 1536)
f..: svmla_`x($all ~ m($p`, $x, svtrn`1 ~ 1 ~ 2`($y, $y), $z)
f..: sv`minnm ~ maxnm`_x($all, svtrn1($x, $y), svtrn2($x, `$y ~ $y ~ $z`))
f64: svcvt_f64_x($all, svcvt_f32_x(svptrue_b32(), svreinterpret_f16(svcvt_s64_x($all, $x))))
[su](16|32|64): svreinterpret_$t(svzip`1 ~ 2`(svreinterpret_s8($x),
  svasr_x(svptrue_b8(), svreinterpret_s8($x), `7 ~ 7 ~ 6`)))
u8: ({ auto k = svdupq_u8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, `4 ~ 4 ~ 5`);
  svadd_x($all, svtbl(k, svand_x($all, $x, `15 ~ 15 ~ 31`)), svtbl(k, svlsr_x($all, $x, 4))); })
u..?: svorr_x($all, svtbl($x, $z), svtbl($y, svsub_x($all, $z, ($T)`$lanes ~ $lanes ~ svcntd()`)))
[su](32|64): svdiv_z(svcmp`ne ~ gt`(`$all ~ $p`, $y, 0), $x, $y)
s..?: ({ $T least = 1ull << $w - 1; svsel(svcmpeq(svcmpeq($all, $x, least), $x, $y),
  svdup_$t(~least - `0 ~ 0 ~ 1`), svq`r ~ `dmulh($x, $y)); })
[su](16|32|64): ({ auto a = svreinterpret_$h($x), b = svreinterpret_$h($y);
  auto l = svmul_x($all, svunpklo(a), svunpklo(b)), h = svmul_x($all, svunpkhi(a), svunpkhi(b));
  sv`add ~ sub`_x($all, svuzp1(l, h), svuzp2(l, h)); })
u(16|32|64): ({ $T most = ($T)-1 >> $w / 2;
  svorr_x($all, svmin_x($all, $x, most), svlsl_x($all, svmin_x($all, $y, most), $w / 2)); })
.: ({ auto a = svld1($all, $m);` ~  ~  *$m2 = $c;` auto b = svld1_vnum($all, $m, `1 ~ 1 ~ 2`);
  svsel($p, svuzp1(a, b), svuzp2(`a, b ~ a, b ~ b, a`)); })
.: ({ auto a = svld2($all, $m), b = svld2_vnum($all, $m, `2 ~ 2 ~ 1`);
  svsel($p, svuzp1(svget2(a, 1), svget2(b, 1)), svuzp2(svget2(a, 0), svget2(b, `0 ~ 0 ~ 1`))); })
.: svst1_vnum($all, $m, 1, svzip2($x, $y));` ~  ~  *$m2 = $c;` svst1($all, $m, svzip1($x, $y));
.: svst2($all, $m, svcreate2(svzip1($x, $y), svzip1($z, $x)));
  svst2_vnum($all, $m, `2 ~ 2 ~ 1`, svcreate2(svzip2($x, $y), svzip2($z, `$x ~ $x ~ $y`)));
[su](16|32|64): svunpk`lo ~ lo ~ hi`(svld1(`svwhilelt_b8(0, (int8_t)s) ~ svptrue_pat_b8(SV_VL8)
  ~ svwhilelt_b16((uint64_t)0, s % 64) ~ svwhilelt_b32((uint64_t)0, svcntd())`, (const $H *)in))
[su](32|64): ({ auto v = svld1(svptrue_b16(), (const $H *)in); svmull`b ~ b ~ t`(svzip`1 ~ 2`(v, v),
  svreinterpret_$h($x)); })
.(32|64): svld1_gather_index($all, $m, svand_x($all, svindex_u$w(0, 1), `16 / $size - 1 ~ 1 ~ 7`))
.: ({ $T t[256]; svst1($all, t, $x); svdup_$t(t[$lanes - `1 ~ 1 ~ 2`]); })
""",
    share=2,
    needs=["SVE2"],
)
