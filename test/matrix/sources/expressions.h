// The driver of the gauntlet's expressions. MODE is their streaming mode.
#include "digest.h"
#include "harness.h"

#define DECLARE(name, V, T)                                                    \
  extern "C" __attribute__((weak)) decltype(resultOf(like_##name)) got_##name( \
      svbool_t, svbool_t, V, V, V, T, T *, uint64_t) MODE;

template <class R, class V, class T> R resultOf(CaseFunction<R, V, T> *);

inline void add(Hash &hash, const uint8_t *bytes, int size, Lanes lanes,
                const uint8_t *active) {
  hash.add(bytes, size, lanes.bytes, lanes.isFloat * infinityOf(lanes.bytes),
           active);
}

template <class R, class V, class T>
__attribute__((noinline)) void digest(const char *name,
                                      R (*f)(svbool_t, svbool_t, V, V, V, T,
                                             T *, uint64_t) MODE,
                                      bool activeOnly) {
  if (!f)
    return;
  Hash hash;
  for (int round = 0; round < 8; ++round) {
    const Inputs &given = inputs<T>(round);
    Inputs in = given;
    Result r{};
    keep(r, f(predicate(in.pg), predicate(in.q), *(V *)in.x, *(V *)in.y,
              *(V *)in.z, *(T *)in.s, (T *)in.memory, in.n));
    add(hash, r.bytes, svcntb(), r.lanes, activeOnly ? in.pg : nullptr);
    if (!same(in.memory, given.memory, MemoryBytes, lanesOf<T>, nullptr))
      add(hash, in.memory, MemoryBytes, lanesOf<T>, nullptr);
  }
  hash.print(name);
}
