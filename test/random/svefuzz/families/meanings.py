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
