"""Loops of the shapes that each transform of loops/ looks for."""

from ..ctype import FLOATS, INTEGERS, bits, scalar
from ..snippets import expand
from . import family, snippet_family

# The arrays `a` and `b` have `n` elements, and may overlap.
HEADS = (
    *("for (uint64_t i = 0; i < n; i += $lanes) { svbool_t on = svwhilelt_b$w_u64(i, n);",) * 3,
    "for (int i = 0; i < (int)n; i += $lanes) { svbool_t on = svwhilelt_b$w_s32(i, n);",
    "for (uint64_t i = 0; i + $lanes <= n; i += $lanes) { svbool_t on = $all;",
)


def add_loop(generator, text, result=None):
    """`$each` opens a loop that has loaded `v` and `u`. `$rare` holds in few lanes."""
    builder = generator.builder
    generator.element_bytes = bits(builder.vector) // 8
    each = f"{builder.pick(*HEADS)} $V v = svld1_$t(on, A + i), u = svld1_$t(on, B + i);"
    rare = builder.pick(
        "svcmpeq_n_$t(on, v, wanted)",
        "svcmpeq_n_$t(on, v, wanted)",
        "svand_b_z(on, svcmpeq_n_$t(on, v, wanted), svcmpge_$t(on, v, u))",
        "svcmpeq_$t(on, v, u)",
    )
    start = "$T *A = ($T *)a, *B = ($T *)`b ~ b ~ b ~ a`, "
    start += "wanted = n ? A[(uint64_t)s % n] : 0;\n    "
    text = start + text.replace("$each", each).replace("$rare", rare)
    return expand(builder, text if text.endswith("};") else f"({{ {text} }})", result)


SEARCHES = (
    """uint64_t at = n; $each svbool_t hit = $rare; if (svptest_any(on, hit)) {
      at = i + svcntp_b$w(on, svbrkb_b_z(on, hit)); break; }
      `svst1_$t(on, B + i, v); ~  ~ ` } at;""",
    """uint64_t at = 0; $each svst1_$t(on, B + i, svneg_$t_x(on, v));
      if (svptest_any(on, $rare)) { at = i + 1; break; }
      if (svptest_`first ~ last ~ any`(on, svcmpeq_n_$t(on, u, wanted)))
        { at = ~i; break; } } at;""",
    """uint64_t i = 0; bool found = false; while (i < n `&& ~ &` !found) {
      svbool_t on = svwhilelt_b$w_u64(i, n); $V v = svld1_$t(on, A + i), u = svld1_$t(on, B + i);
      found = svptest_any(on, $rare); i += $lanes; } i + found;""",
    """uint64_t i = 0; bool same; do { svbool_t on = svwhilelt_b$w_u64(i, n);
      $V v = svld1_$t(on, A + i), u = svld1_$t(on, B + i); same = !svptest_any(on, $rare);
      i += $lanes; } while (same `&& ~ &` i < n); i + same;""",
    """uint64_t count = 0; $each count += svcntp_b$w(on, svcmpgt_$t(on, v, u));
      if (count > `40 ~ (s & 255)`) break; } count;""",
    """uint64_t at = 0; $each switch (svcntp_b$w(on, $rare)) {
      case 0: at += 3; continue; case 1: at ^= i; continue; case 2: at += i; } break; } at;""",
    # A count that no memory could hold, as `strnlen` is often given.
    """uint64_t at = 0, most = `-1ul / 2 ~ (1ul << 61) ~ (1ul << 62) ~ (1ul << 63)` + 8 * $lanes;
      for (uint64_t i = 0; i < most; i += $lanes) { svbool_t on = svwhilelt_b$w_u64(i, most);
        if (svptest_any(on, svcmpgt_n_$u(on, svindex_$u(1, 0), i + $lanes <= n ? 1 : 0))) break;
        at += svcntp_b$w(on, svcmpgt_n_$t(on, svld1_$t(on, A + i), wanted)); } at;""",
)
SUMS_UNTIL = (
    """$V sum = $x; $each sum = sv`add ~ max ~ eor`_$t_m(on, sum, u);
      if (svptest_any(on, $rare)) break; } sum;""",
    """$V sum = $x; $each if (svptest_any(on, $rare)) `break ~ { sum = v; break; }`;
      sum = sv`add ~ min`_$t_m(on, sum, u); } sum;""",
)


@family(share=2, types=("s8", "s16", "s32", "s32", "s64"))
def loop_early_exits(generator):
    builder = generator.builder
    if builder.chance(0.25):
        add_loop(generator, builder.pick(*SUMS_UNTIL))
    else:
        add_loop(generator, builder.pick(*SEARCHES), scalar("u64"))


BLOCKS = (
    "$each svst1_$t(on, B + i, svadd_$t_z(on, svmul_$t_z(on, v, v), u)); };",
    "$each svst1_$t(on, B + i, svsel_$t(on, svabd_$t_z(on, v, u), $x)); };",
    "$V last = $x; $each svst1_$t(on, B + i, svmax_$t_z(on, last, v)); last = u; } last;",
    "$V last = $x; $each last = svadd_$t_z(on, v, u); svst1_$t(on, B + i, last); } last;",
    "$V sum = $x; $each sum = svadd_$t_m(on, sum, svmin_$t_z(on, v, u)); } sum;",
    "for (int row = s & 3; row; --row) $each svst1_$t(on, B + i, svsub_$t_z(on, u, v)); };",
)


@family(share=1, types=INTEGERS)
def loop_blocks(generator):
    add_loop(generator, generator.builder.pick(*BLOCKS))


@family(share=0.6, types=FLOATS)
def loop_float_extremes(generator):
    """Multiplying by a one that the compiler cannot see makes every NaN quiet."""
    op = generator.builder.pick("max", "min", "maxnm", "minnm")
    text = f"""volatile $T one = 1; $T unit = one; $V best = svmul_n_$t_x($all, $x, unit);
      $each v = svmul_n_$t_x(on, v, `unit ~ unit ~ unit - 1`);
      best = sv{op}_$t_m(`on ~ on ~ svcmpne_$t(on, v, u)`, best, v); }} best;"""
    add_loop(generator, text)


STEPPED = (
    "for ($C i = 0; i + step <= n; i += step) if (i + $lanes <= n) $work($all); };",
    "for ($C i = 0; i + $lanes <= n; i += step) $work($all); };",
    "for ($C i = 0; i < n; i += step) $work(svwhilelt_b$w_u64(i, n)); };",
    "for ($C i = 0; i < n; i += 2 * step) { $work(svwhilelt_b$w_u64(i, n));"
    " i += step; $work(svwhilelt_b$w_u64(i, n)); i -= step; } };",
    "const $C bits = step * $w; volatile $C width = bits, kept = width;"
    " for ($C i = 0, by = kept / $w; i < n; i += by) $work(svwhilelt_b$w_u64(i, n)); };",
)


@family(share=0.8, types=INTEGERS)
def loop_variable_steps(generator):
    """The variable holds the vector length only some of the time."""
    builder = generator.builder
    work = "[&](svbool_t on) { svst1_$t(on, B + i, svadd_n_$t_x(on, svld1_$t(on, A + i), 3)); }"
    text = (
        "{ volatile $C held = s & 1 ? $lanes : `$lanes / 2 ~ $lanes + 1 ~ 2 * $lanes ~ 4`;"
        " const $C step = held; " + builder.pick(*STEPPED).replace("$work", work)
    )
    add_loop(generator, text.replace("$C", builder.pick("uint64_t", "int64_t", "uint32_t", "int")))


@family(share=0.8, types=(*INTEGERS, "f32"))
def loop_vector_counts(generator):
    text = """`uint64_t ~ uint64_t ~ uint32_t ~ uint8_t` count = s; $each
      count += svcntp_b$w(`on ~ $all`,
        svcmp`ne ~ ne ~ eq ~ gt`_$t(on, v, `u ~ u ~ svdup_n_$t(wanted)`));
      `count += svcntp_b$w(on, $rare); ~  ~  ~ ` } (uint64_t)count;"""
    add_loop(generator, text, scalar("u64"))


@family(share=0.6, types=INTEGERS)
def loop_shared_bases(generator):
    """The step is no plain multiple of the length, so the loop is not split."""
    builder = generator.builder
    copies = builder.pick(3, 4, 8, 10)
    order = builder.random.sample(range(copies), copies) if builder.chance(0.3) else range(copies)
    on = builder.pick("$all", "$all", "$p")
    steps = " ".join(
        f"svst1_$t({on}, B + i + {k} * lanes, "
        f"svnot_$t_x({on}, svld1_$t({on}, A + (i + {k} * lanes))));"
        for k in order
    )
    counter = builder.pick("int", "unsigned", "int64_t", "uint64_t")
    text = f"""const {counter} lanes = $lanes;
      for ({counter} i = 0; i + {copies} * lanes <= n; i += {copies} * lanes` + (s & 1) ~ `) {{
      {steps} }};"""
    add_loop(generator, text)


CONVERTS = (
    """svfloat$D_t even = svdup_n_$d(0), odd = even; $each
      even = sv`mla ~ mls`_$d_x($all, even, svcvt_$d_$t_x($all, v), svcvt_$d_$t_x($all, u));
      odd = sv`mla ~ mls`_$d_x($all, odd, svcvt_$d_$t_x($all, $odd(v)),
        svcvt_$d_$t_x($all, $odd(u))); }
      svcvt_$t_$d_z($all, svsub_$d_x($all, even, odd));""",
    """svfloat$D_t low = svdup_n_$d(0), high = low; $each
      uint64_t left = n - i < $lanes ? n - i : $lanes;
      svbool_t even = svwhilelt_b$D_u64(0, (left + `1 ~ 1 ~ 1 ~ 0 ~ 2`) / 2);
      svbool_t odd = svwhilelt_b$D_u64(0, (left - `0 ~ 0 ~ 0 ~ 1`) / 2);
      low = svadd_$d_m(even, low, svcvt_$d_$t_x(even, v));
      high = svadd_$d_m(odd, high, svcvt_$d_$t_x(odd, $odd(v))); }
      svcvt_$t_$d_z($all, svsub_$d_x($all, low, high));""",
    """$each svfloat$D_t wide = svcvt_$d_$t_`x ~ z`($all, `v ~ $odd(v)`);
      svst1_$t(on, B + i, svadd_$t_x(on, `u ~ v`,
        svcvt_$t_$d_z($all, svmul_n_$d_x($all, wide, 3)))); };""",
)
ODD = (
    "svext_$t(w, w, 1)",
    "svext_$t(w, u, 1)",
    "svext_$t(w, w, 2)",
    "svtrn2_$t(w, u)",
    "svreinterpret_$t_u$D(svlsr_n_u$D_x($all, svreinterpret_u$D_$t(w), $w))",
)


@family(share=1, types=("f16", "f32"))
def loop_converts(generator):
    builder = generator.builder
    text = builder.pick(*CONVERTS).replace("$odd", f"[&]($V w) {{ return {builder.pick(*ODD)}; }}")
    add_loop(generator, text.replace("$D", str(2 * bits(builder.vector))))


snippet_family(
    "structure_copies",
    """
.: svst2_$t(`$all ~ $all ~ $all ~ $p`, `$m2 ~ $m + 1 ~ $far`, svld2_$t($all, $m));
.: svst3_$t($all, `$m2 ~ $m + 1 ~ $far`, svld3_$t(`$all ~ $all ~ $all ~ $p`, $m));
.: auto all = svld4_$t($all, $m); `*$m2 = $c; ~ svst1_$t($p, $m, $x); ~ ` svst4_$t($all, $m2, all);
.: auto two = svld2_$t($all, $m);
  svst2_$t($all, $m2, svcreate2(svget2(two, 1), svget2(two, `0 ~ 1`)));
""",
    share=0.4,
)

# Each ordinary function is a lambda that captures nothing and is not inlined.
snippet_family(
    "cold_calls",
    """
[su]: [](svbool_t on, $V v, $V u) __attribute__((noinline)) { svbool_t odd = svcmpgt_$t(on, v, u);
  $V sum = svadd_$t_z(on, v, u);
  if (`__builtin_expect(svptest_any(on, odd), 0) ~ svptest_any(on, odd)`)
    for (svbool_t one = svpfalse_b(); one = svpnext_b$w(odd, one), svptest_any(odd, one);)
      sum = svdup_n_$t_m(sum, one, []($T lane) __attribute__((noinline))
        { asm(""); return $T(lane / 3); }(svlastb_$t(one, v)));
  return `sum ~ sveor_$t_z(on, sum, u)`; }($p, $x, $y)
[su]: [](svbool_t on, $V v, $V u, $T *to) __attribute__((noinline)) {
  auto slow = []($T *at) __attribute__((noinline)) { asm(""); *at = *at / 2; };
  if (__builtin_expect(svptest_first(on, svcmpgt_$t(on, v, u)), 0)) {
    $T lanes[256 / $size]; svst1_$t($all, lanes, v); slow(lanes); v = svld1_$t($all, lanes);
    `u = svnot_$t_z(on, v); ~ ` }
  if (__builtin_expect(svptest_last(on, svcmplt_$t(on, v, u)), 0)) { slow(to); `return u; ~ ` }
  return svsub_$t_z(on, v, u); }($p, $x, $y, $m)
""",
    share=0.5,
    types=INTEGERS,
)

snippet_family(
    "loaded_constants",
    """
f: ({ const $T *c = $m; $V v = $x, sum = svdup_n_$t(c[0]);
  sum = svmad_n_$t_x($all, sum, v, c[1]); `*$m2 = $c; ~ ` sum = svmad_n_$t_x($all, sum, v, c[2]);
  v = svmul_$t_x($all, v, v); sum = svmla_$t_x($all, sum, v, sum); v = svabd_$t_x($all, v, sum);
  svmla_$t_x($all, svmax_$t_x($all, v, sum), v, sum); })
""",
    share=0.2,
    types=FLOATS,
)


RELOADS = (
    """for (uint64_t i = 0; i < job->count; i += $lanes) {
      svbool_t on = svwhilelt_b$w_u64(i, job->count);
      svst1_$t(on, job->to + i, svsubr_n_$t_x(on, svld1_$t(on, A + i), *addend)); }""",
    """for (uint64_t i = 0; i < job->count && i < n; i += $lanes) {
      svbool_t on = svwhilelt_b$w_u64(i, job->count < n ? job->count : n);
      svst1_$t(on, B + i, svadd_n_$t_x(on, svld1_$t(on, A + i), *addend)); }""",
    """for (uint64_t i = 0; i < n; i += $lanes) { svbool_t on = svwhilelt_b$w_u64(i, n);
      svst1_$t(on, job->to + i, sveor_n_$t_x(on, svld1_$t(on, A + i), *addend));
      `svst1_$t(on, A + i, svdup_n_$t(*job->addend)); ~  ~ ` }""",
    """uint64_t i = 0; svbool_t on = svwhilelt_b$w_u64(i, n); do {
      svst1_$t(on, B + i, svsub_n_$t_x(on, svld1_$t(on, A + i), *`addend ~ job->addend`));
      i += $lanes; on = svwhilelt_b$w_u64(i, *job->end); }
    while (svptest_`any ~ first`(*job->all, on));""",
    """[&] { for (uint64_t i = 0; i < n; i += $lanes) { svbool_t on = svwhilelt_b$w_u64(i, n);
      $V v = svld1_$t(on, A + i);
      switch (*addend & `3 ~ 7`) { case 0: v = svnot_$t_x(on, v); break; case `1 ~ 5`: return;
        case 2: v = svadd_$t_x(on, v, v); break; default: `return ~ break`; }
      svst1_$t(on, job->to + i, svadd_n_$t_x(on, v, *job->addend)); } }();""",
    """for (uint64_t i = 0; i < n; i += $lanes) { svbool_t on = svwhilelt_b$w_u64(i, n);
      if (*addend % 5 `== ~ !=` 1) break;
      svst1_$t(on, job->to + i, svadd_n_$t_x(on, svld1_$t(on, A + i), *job->addend)); }""",
    """for (uint64_t i = 0; i < n; i += $lanes) { svbool_t on = svwhilelt_b$w_u64(i, n);
      $V v = svld1_$t(on, A + i);
      svst1_$t(on, B + i, *addend & 1 ? svmul_$t_x(on, v, v) : svnot_$t_x(on, v)); }""",
)


@family(share=1.5, types=("u8", "u8", "u8", "u16", "u32", "u64"))
def loop_reloads(generator):
    """What is reloaded often lies in the array that is written."""
    text = """struct Job { uint64_t count; $T *to, *addend; const uint64_t *end; svbool_t *all; };
      $T own = $c; $T *addend = `n ? B + (uint64_t)s % n : &own ~ n ? B + n - 1 : &own ~ &own`;
      svbool_t every = `$all ~ $all ~ svptrue_b8() ~ $r`; const uint64_t end = n;
      Job made{n - (n > 9 && s & 1), B, addend, &end, &every};
      Job *volatile hidden = &made; Job *job = hidden; """
    add_loop(generator, text + "{ " + generator.builder.pick(*RELOADS) + " };")


@family(share=0.6, types=INTEGERS)
def loop_cases(generator):
    builder = generator.builder
    cases = [
        "v = svadd_$t_z(on, v, u); break;",
        "v = svmax_$t_x(on, v, u); break;",
        "v = svmul_$t_x(on, v, v);",
        "sum = svsub_$t_m(on, sum, v); break;",
        "continue;",
        "if (svptest_any(on, $rare)) goto done; break;",
        "",
    ]
    chosen = builder.random.sample(cases, builder.pick(1, 2, 4, 7))
    listed = " ".join(f"case {k}: {case}" for k, case in enumerate(chosen))
    text = f"""$V sum = $x; [&] {{ $each switch (`s & 7 ~ (uint8_t)s % 5`) {{ {listed}
      `default: ; ~ default: goto done; ~ default: v = u;` }}
      svst1_$t(on, B + i, v); }} done:; }}(); sum;"""
    add_loop(generator, text)


@family(share=0.3, types=INTEGERS)
def loop_selects(generator):
    """The condition is also read in the loop, and after it."""
    text = """bool flag = s & 2; $V sum = $x; $each
      $V picked = flag ? svmul_$t_x(on, v, u) : `u ~ svsub_$t_x(on, u, v)`;
      sum = svadd_$t_m(on, sum, `picked ~ flag ? v : svnot_$t_x(on, picked)`);
      `svst1_$t(on, B + i, svadd_n_$t_x(on, picked, flag)); ~ ` } svadd_n_$t_x($all, sum, flag);"""
    add_loop(generator, text)


@family(share=0.3, types=("u16", "s32", "u32", "s64"))
def loop_lane_broadcasts(generator):
    text = """$V carry = $x; uint64_t seen = 0; $each v = svadd_$t_z(on, v, carry);
      svst1_$t(on, B + i, v); $T last = svlast`a ~ b`_$t(`on ~ $all ~ $rare`, v);
      carry = svdup_n_$t(last); `seen += last; ~ u = svmul_n_$t_z(on, u, last);
      svst1_$t(on, A + i, u); ~ ` } sveor_n_$t_x($all, carry, seen);"""
    add_loop(generator, text)


@family(share=0.2, types=INTEGERS)
def loop_scalar_detours(generator):
    text = """{ for (uint64_t i = 0; i + $lanes <= n; i += $lanes) if (A[i] `== ~ >` wanted) {
      _Pragma("clang loop vectorize(disable)")
      for (uint64_t k = 0; k < $lanes; ++k) B[i + k] = A[i + k] / 3; }
      else svst1_$t($all, B + i, svnot_$t_x($all, svld1_$t($all, A + i))); };"""
    add_loop(generator, text)


@family(share=0.2, types=INTEGERS)
def loop_stored_predicates(generator):
    text = """typedef svbool_t Bits __attribute__((may_alias)); uint8_t *to = (uint8_t *)B;
      $each if (`i + $lanes <= n ~ n >= $lanes && i + $lanes <= n` && !((uintptr_t)to & 1))
      *(Bits *)(to + i * $size / 8) = svcmpgt_n_$t(on, v, wanted); };"""
    add_loop(generator, text)
