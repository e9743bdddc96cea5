// Calls two builds of one case on the same inputs and prints its name if they
// differ.
#include <arm_sve.h>
#include <stdio.h>
#include <string.h>

struct Lanes {
  int bytes;
  bool isFloat;
};
template <class T> constexpr Lanes lanesOf{sizeof(T), T(0.5) != T(0)};

constexpr int MaxBytes = 256, MemoryBytes = 4096, Rounds = 48;

struct alignas(16) Inputs {
  uint8_t pg[MaxBytes], q[MaxBytes], x[MaxBytes], y[MaxBytes], z[MaxBytes],
      s[16];
  uint8_t memory[MemoryBytes];
  uint64_t n;
};
struct alignas(16) Result {
  uint8_t bytes[MaxBytes];
  Lanes lanes;
};

void fill(Inputs &, Lanes, int round);
// Any NaN equals any NaN. `active` holds a flag per byte, or is null for all
// lanes.
bool same(const uint8_t *, const uint8_t *, int size, Lanes,
          const uint8_t *active);

inline svbool_t predicate(const uint8_t *flags) {
  return svcmpne(svptrue_b8(), svld1(svptrue_b8(), flags), 0);
}
inline void keep(Result &r, svbool_t p) {
  svst1(svptrue_b8(), r.bytes, svdup_u8_z(p, 1));
  r.lanes = {1, false};
}
#define KEEP(T)                                                                \
  inline void keep(Result &r, sv##T v) {                                       \
    svst1(svptrue_b8(), (T *)r.bytes, v);                                      \
    r.lanes = lanesOf<T>;                                                      \
  }                                                                            \
  inline void keep(Result &r, T v) {                                           \
    memcpy(r.bytes, &v, sizeof v);                                             \
    r.lanes = lanesOf<T>;                                                      \
  }
KEEP(int8_t);
KEEP(int16_t);
KEEP(int32_t);
KEEP(int64_t);
KEEP(uint8_t);
KEEP(uint16_t);
KEEP(uint32_t);
KEEP(uint64_t);
KEEP(float16_t);
KEEP(float32_t);
KEEP(float64_t);

template <class R, class V, class T>
using CaseFunction = R(svbool_t, svbool_t, V, V, V, T, T *, uint64_t);

template <class R, class V, class T>
Result call(CaseFunction<R, V, T> *f, Inputs &in) {
  const svbool_t all = svptrue_b8();
  Result r{};
  keep(r, f(predicate(in.pg), predicate(in.q), svld1(all, (T *)in.x),
            svld1(all, (T *)in.y), svld1(all, (T *)in.z), *(T *)in.s,
            (T *)in.memory, in.n));
  return r;
}

// Made once a type: filling costs far more than a case does.
template <class T> const Inputs &inputs(int round) {
  static Inputs made[Rounds];
  static int count;
  for (; count <= round; ++count)
    fill(made[count], lanesOf<T>, count);
  return made[round];
}

template <class R, class V, class T>
void compare(const char *name, CaseFunction<R, V, T> *want,
             CaseFunction<R, V, T> *got, bool activeOnly) {
  for (int round = 0; round < Rounds; ++round) {
    Inputs a = inputs<T>(round), b = a;
    Result x = call(want, a), y = call(got, b);
    if (!same(x.bytes, y.bytes, svcntb(), x.lanes,
              activeOnly ? a.pg : nullptr) ||
        !same(a.memory, b.memory, MemoryBytes, lanesOf<T>, nullptr)) {
      puts(name);
      return;
    }
  }
}
