// The everyday operations, for every type and form, with variable and constant
// operands, give the results of the -O0 build at all five lengths.
//
// RUN: svefold run %s --vl all --check -- -O2 -std=c++17 \
// RUN:   -I %root/test/gauntlet | FileCheck %s
//
// CHECK-COUNT-5: 11 types

#include "harness.cpp"

#include <type_traits>

template <class T> struct Case {
  static inline Inputs in;
  static inline uint64_t digest;
  static auto load(const uint8_t *at) { return svld1(svptrue_b8(), (const T *)at); }
  using Vector = decltype(svld1(svptrue_b8(), (const T *)nullptr));

  __attribute__((noinline)) static void record(svbool_t shown, Vector v) {
    uint64_t words[MaxBytes / 8] = {};
    svst1(shown, (T *)words, v);
    // A NaN's payload is not part of the result.
    if constexpr (lanesOf<T>.isFloat)
      svst1(svcmpuo(shown, v, v), (T *)words, svadd_z(svpfalse(), v, v));
    asm volatile("" : : "r"(words) : "memory");
    for (uint64_t at = 0; at < svcntd(); ++at)
      digest = (digest ^ digest >> 29 ^ words[at]) * 0x9e3779b97f4a7c15;
  }

#define FORMS(op, ...)                                                         \
  record(all, sv##op##_m(pg, __VA_ARGS__));                                    \
  record(all, sv##op##_z(pg, __VA_ARGS__));                                    \
  record(pg, sv##op##_x(pg, __VA_ARGS__))
#define UNARY(op)                                                              \
  record(all, sv##op##_m(y, pg, x));                                           \
  record(all, sv##op##_z(pg, x));                                              \
  record(pg, sv##op##_x(pg, sv##op##_x(pg, x)))

  __attribute__((noinline)) static void run(svbool_t pg, Vector x, Vector y, Vector z) {
    const svbool_t all = svptrue_b8();
    FORMS(add, x, y);FORMS(sub, x, T(0));FORMS(mul, x, T(1));FORMS(mul, x, T(8));
    FORMS(max, x, y);FORMS(min, x, x);FORMS(mla, x, y, z);FORMS(mla, x, y, T(1));
    record(all, svsel(svnot_z(pg, svcmplt(pg, x, y)), x, y));
    if constexpr (std::is_signed_v<T> || lanesOf<T>.isFloat) {
      UNARY(neg);UNARY(abs);
    }
    if constexpr (sizeof(T) >= 4 || lanesOf<T>.isFloat) {
      FORMS(div, x, x);FORMS(div, x, T(4));FORMS(div, x, T(7));
    }
    if constexpr (!lanesOf<T>.isFloat) {
      FORMS(eor, x, y);FORMS(lsl, x, 3);FORMS(lsl, x, 8 * sizeof(T));UNARY(not);
    }
  }

  static void test() {
    for (int round = 0; round < 8; ++round) {
      fill(in, lanesOf<T>, round);
      run(predicate(in.pg), load(in.x), load(in.y), load(in.z));
    }
    printf("%016lx\n", digest);
  }
};

template <class... Types> void testAll() {
  (Case<Types>::test(), ...);
  printf("%zu types\n", sizeof...(Types));
}

int main() {
  testAll<int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t,
          uint64_t, float16_t, float32_t, float64_t>();
}
