// Every loop shape with a selection of counter types and bodies. TABLE names the list of them.
#include "loops.h"
#include <arm_sve.h>
#include <limits>
#include <type_traits>

// Each build needs its own copy of the templates.
namespace {

#define INLINE static inline __attribute__((always_inline))

template <class T> INLINE uint64_t lanes() { return svcntb() / sizeof(T); }

#define BY_SIZE(name, call)                                                                   \
  template <class T, class... A> INLINE auto name(A... x) {                                        \
    if constexpr (sizeof(T) == 1)                                                                  \
      return call##_b8(x...);                                                                      \
    else if constexpr (sizeof(T) == 2)                                                             \
      return call##_b16(x...);                                                                     \
    else if constexpr (sizeof(T) == 4)                                                             \
      return call##_b32(x...);                                                                     \
    else                                                                                           \
      return call##_b64(x...);                                                                     \
  }
BY_SIZE(all, svptrue)
BY_SIZE(below, svwhilelt)
BY_SIZE(upTo, svwhilele)
BY_SIZE(above, svwhilegt)
BY_SIZE(active, svcntp)

INLINE svint32_t indices(int32_t first) { return svindex_s32(first, 1); }
INLINE svuint32_t indices(uint32_t first) { return svindex_u32(first, 1); }

// Bodies. Each updates `sum` and `out` from one vector of `a` and `b`.
#define BODY(name, Element, start)                                                                 \
  struct name {                                                                                    \
    using T = Element;                                                                             \
    static constexpr T Start = start;                                                              \
    template <class V> INLINE void step(svbool_t pg, const T *a, const T *b, T *out, V &sum);      \
  };                                                                                               \
  template <class V> inline void name::step(svbool_t pg, const T *a, const T *b, T *out, V &sum)

BODY(Add, uint32_t, 0) { svst1(pg, out, svadd_z(pg, svld1(pg, a), svld1(pg, b))); }
BODY(Bytes, uint8_t, 0) { svst1(pg, out, sveor_m(pg, svld1(pg, a), svld1(pg, b))); }
BODY(Dot, int32_t, 5) { sum = svmla_m(pg, sum, svld1(pg, a), svld1(pg, b)); }
BODY(Least, uint16_t, 60000) { sum = svmin_m(pg, sum, svld1(pg, a)); }
BODY(Product, uint64_t, 3) { sum = svmul_m(pg, sum, svorr_x(pg, svld1(pg, a), 1)); }
BODY(Debit, int64_t, 9) {
  auto x = svld1(pg, a);
  sum = svsub_m(svcmpgt(pg, x, svld1(pg, b)), sum, x);
}
BODY(Mask, uint64_t, ~0ull) { sum = svand_m(pg, sum, svorr_x(pg, svld1(pg, a), 0x7fffffffffffffe)); }
// These four look like accumulators, but their order matters.
BODY(Hash, uint32_t, 1) { sum = svmad_m(pg, sum, svdup_u32(31), svld1(pg, a)); }
BODY(Quotient, int32_t, 2000000000) { sum = svdiv_m(pg, sum, svorr_x(pg, svasr_x(pg, svld1(pg, a), 30), 1)); }
BODY(Running, uint32_t, 2) {
  sum = svadd_m(pg, sum, svld1(pg, a));
  svst1(pg, out, sum);
}
BODY(Reset, uint32_t, 4) {
  auto x = svld1(pg, a);
  sum = svadd_z(svorn_z(all<T>(), svcmpgt(pg, x, 1u << 28), pg), sum, x);
}
BODY(Rounded, float, 1) {
  sum = svadd_m(pg, sum, svcvt_f32_x(pg, svld1(pg, reinterpret_cast<const int32_t *>(a))));
}
BODY(Branch, uint32_t, 0) {
  auto x = svld1(pg, a);
  if (svptest_any(pg, svcmplt(pg, x, 1u << 28))) {
    svst1(pg, out, svdiv_x(pg, svdup_u32(77777), svlsr_x(pg, x, 29)));
    sum = sveor_m(pg, sum, x);
  }
}
BODY(Nest, uint32_t, 0) {
  auto x = svld1(pg, a);
#pragma clang loop unroll(disable)
  for (unsigned k = 0; k < 3; ++k)
    x = svadd_z(pg, svmul_z(pg, x, x), svld1(pg, b));
  svst1(pg, out, x);
}
BODY(Halves, uint16_t, 0) {
  // Two element sizes under one predicate.
  auto x = svld1(pg, a);
  auto wide = svmul_z(svunpklo(pg), svunpklo(x), svunpkhi(x));
  svst1(pg, out, svreinterpret_u16(wide));
}

// Shapes. STEP runs the body on the vector at an element offset.
#define SHAPE(name, ...)                                                                           \
  template <class I, class Body>                                                                   \
  uint64_t name(const void *A, const void *B, void *O, uint64_t First, uint64_t Last) {            \
    using T = typename Body::T;                                                                    \
    using U = std::make_unsigned_t<I>;                                                             \
    const T *a = static_cast<const T *>(A), *b = static_cast<const T *>(B), start = Body::Start;   \
    T *out = static_cast<T *>(O);                                                                  \
    const I first = First, last = Last, vl = lanes<T>();                                           \
    auto sum = svdup_lane(svld1(svptrue_pat_b8(SV_VL1), &start), 0);                               \
    I i = first;                                                                                   \
    __VA_ARGS__                                                                                    \
    uint64_t words[32], hash = i;                                                                  \
    svst1(svptrue_b8(), words, svreinterpret_u64(sum));                                            \
    for (uint64_t k = 0; k < svcntd(); ++k)                                                        \
      hash = hash * 1000003 + words[k];                                                            \
    return hash + (out - static_cast<T *>(O));                                                     \
  }
#define STEP(pg, at) Body::step(pg, a + (at), b + (at), out + (at), sum)
#define AT(i) U(U(i) - U(first))
#define BUMP(by) a += (by), b += (by), out += (by)

SHAPE(counted, for (; i < last; i += vl) STEP(below<T>(i, last), AT(i));)
SHAPE(fromZero, const I n = first < last ? last - first : 0;
      for (i = 0; i < n; i += lanes<T>()) STEP(below<T>(i, n), i);)
SHAPE(inclusive, if (first < last) for (; i <= I(last - 1); i += vl)
                     STEP(upTo<T>(i, I(last - 1)), AT(i));)
SHAPE(testFirst, svbool_t pg = below<T>(i, last); do {
  STEP(pg, AT(i));
  i += vl;
  pg = below<T>(i, last);
} while (svptest_first(all<T>(), pg));)
SHAPE(testAny, for (svbool_t pg; svptest_any(svptrue_b8(), pg = below<T>(i, last)); i += vl)
                   STEP(pg, AT(i));)
SHAPE(countActive, for (svbool_t pg; pg = below<T>(i, last), svptest_any(pg, pg);
                        i += active<T>(pg, pg)) STEP(pg, AT(i));)
SHAPE(saturating, while (i < last) {
  STEP(below<T>(i, last), AT(i));
  i = sizeof(T) == 4 ? svqincw(i, 1) : svqincd(i, 8 / sizeof(T));
})
SHAPE(countdown, for (i = first < last ? last - first : 0; i > 0; i -= vl, BUMP(vl))
                     STEP(below<T>(I(0), i), 0);)
SHAPE(clamped, for (i = first < last ? last - first : 0; i != 0;) {
  I chunk = i < vl ? i : vl;
  STEP(below<T>(I(0), chunk), 0);
  i -= chunk, BUMP(chunk);
})
SHAPE(clampedEnd, while (i < last) {
  I end = U(last) - U(i) < U(vl) ? last : i + vl;
  STEP(below<T>(i, end), AT(i));
  i = end;
})
SHAPE(pointers, for (const T *end = a + (first < last ? last - first : 0); a < end; BUMP(vl))
                    STEP(below<T>(int64_t(0), int64_t(end - a)), 0);)
SHAPE(addresses, for (const T *end = a + (first < last ? last - first : 0); a < end; BUMP(vl))
                     STEP(svwhilelt_b8(uint64_t(a), uint64_t(end)), 0);)
SHAPE(pairs, for (; i < last; i += 2 * vl) {
  STEP(below<T>(i, last), AT(i));
  STEP(below<T>(I(i + vl), last), AT(i + vl));
})
SHAPE(triples, for (; i < last; i += 3 * vl) for (I k = 0; k < 3; ++k)
                   STEP(below<T>(I(i + k * vl), last), AT(i + k * vl));)
SHAPE(overlapping, for (; i < last; i += vl / 2) STEP(below<T>(i, last), AT(i));)
SHAPE(whole, for (; I(i + vl) <= last; i += vl) STEP(all<T>(), AT(i));)
SHAPE(vectors, const I n = first < last ? (last - first) / vl : 0;
      for (i = 0; i != n; ++i, BUMP(vl)) STEP(all<T>(), 0);)
SHAPE(tailTest, for (svbool_t pg = all<T>(); i < last; i += vl) {
  if (last - i < vl)
    pg = below<T>(i, last);
  STEP(pg, AT(i));
})
SHAPE(backwards, for (i = last; i > first; i -= vl) STEP(above<T>(i, first), int64_t(AT(i)) - vl);)
SHAPE(twoBounds, const I middle = first < last ? first + (last - first) / 3 * 2 : first;
      for (; i < last; i += vl) {
        STEP(below<T>(i, last), AT(i));
        STEP(below<T>(i, middle), AT(i));
      })
SHAPE(breaking, for (;; i += vl) {
  STEP(below<T>(i, last), AT(i));
  if (i >= last || last - i <= vl)
    break;
})
SHAPE(searching, for (; i < last; i += vl) {
  svbool_t pg = below<T>(i, last);
  if (svptest_any(pg, svcmplt(pg, svld1(pg, b + AT(i)), T(1u << 22))))
    break;
  STEP(pg, AT(i));
})
SHAPE(rows, for (I row = 0; row < 1 + (last & 3); ++row) for (i = first; i < last; i += vl)
                STEP(below<T>(i, last), AT(i));)
SHAPE(indexed, for (; i < last; i += vl) STEP(svcmplt(all<T>(), indices(i), last), AT(i));)
SHAPE(saturatingActive, while (i < last) {
  svbool_t pg = below<T>(i, last);
  STEP(pg, AT(i));
  i = svqincp_b32(i, pg);
})
SHAPE(flagging, svbool_t odd = svpfalse(); for (; i < last; i += vl) {
  svbool_t pg = below<T>(i, last);
  odd = sveor_z(svptrue_b8(), odd, svcmplt(pg, svld1(pg, a + AT(i)), 1u << 31));
} sum = svadd_m(odd, sum, 1);)
// An 8-bit copy of the counter wraps while vectors are still full.
SHAPE(wrapping, for (uint8_t j = 200; i < last; i += vl, j += 16) {
  Body::step(below<T>(i, last), a + AT(i), b + AT(i), out + AT(i), sum);
  if (last - first > 255)
    sum = svadd_x(all<T>(), sum, b[j]);
})
SHAPE(constant, if (first < last && last - first >= 256) for (i = 0; i < 256; i += vl)
                    STEP(below<T>(i, I(256)), i);)

} // namespace

#define CASE(shape, I, Body, headroom)                                                             \
  {#shape "<" #I ", " #Body ">", shape<I, Body>, sizeof(Body::T),                                  \
   uint64_t(std::numeric_limits<I>::min()), uint64_t(std::numeric_limits<I>::max()), headroom},
#define SIGNED(shape, headroom) CASE(shape, int32_t, Add, headroom) CASE(shape, int64_t, Dot, headroom)
#define EVERY(shape, headroom)                                                                     \
  SIGNED(shape, headroom) CASE(shape, uint32_t, Least, headroom) CASE(shape, uint64_t, Running, headroom)
#define BODIES(Body) CASE(counted, uint64_t, Body, 1) CASE(testFirst, int32_t, Body, 1)

// clang-format off
extern const LoopCase TABLE[] = {
  EVERY(counted, 1) EVERY(fromZero, 0) EVERY(inclusive, 1) EVERY(testFirst, 1) EVERY(testAny, 1)
  EVERY(countActive, 0) EVERY(saturating, 0) SIGNED(countdown, 0) EVERY(clamped, 0)
  EVERY(clampedEnd, 0) SIGNED(pointers, 0) CASE(addresses, uint64_t, Add, 0) EVERY(pairs, 2)
  SIGNED(triples, 3) SIGNED(overlapping, 1) EVERY(whole, 1) EVERY(vectors, 0) EVERY(tailTest, 1)
  SIGNED(backwards, 0) EVERY(twoBounds, 1) EVERY(breaking, 1) CASE(searching, int32_t, Add, 1)
  EVERY(rows, 1) CASE(wrapping, uint64_t, Add, 1) SIGNED(constant, 0)
  CASE(indexed, int32_t, Add, 2) CASE(indexed, uint32_t, Dot, 2) SIGNED(saturatingActive, 0)
  BODIES(Bytes) BODIES(Product) BODIES(Debit) BODIES(Mask) BODIES(Hash) BODIES(Reset)
  BODIES(Rounded) BODIES(Branch) BODIES(Nest) BODIES(Halves) BODIES(Quotient)
  CASE(flagging, uint64_t, Add, 1)
  {}};
// clang-format on
