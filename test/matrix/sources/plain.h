// Loops with no intrinsic, of the kinds that the vectoriser treats specially.
#include <stddef.h>
#include <stdint.h>

#define ARRAYS(T)                                                              \
  (const T *__restrict a, const T *__restrict b, T *__restrict o, size_t n)
#define LOOP(name, T) extern "C" void name ARRAYS(T)
#define SHAPE(name)                                                            \
  template <class T, class Other = T>                                          \
  static inline __attribute__((always_inline)) void name ARRAYS(T)
#define EACH for (size_t i = 0; i < n; ++i)

template <class T> static void put(void *to, T value) {
  __builtin_memcpy(to, &value, sizeof value);
}

// Other is unsigned, so that the totals wrap.
#define TOTAL(name, term)                                                      \
  SHAPE(name) {                                                                \
    Other total = 0;                                                           \
    EACH {                                                                     \
      const Other x = a[i], y = b[i];                                          \
      total += term;                                                           \
    }                                                                          \
    put(o, total);                                                             \
  }
TOTAL(sum, x)
TOTAL(dot, (x * y))
TOTAL(difference, a[i] > b[i] ? x - y : y - x)
TOTAL(sumIf, b[i] > 9 ? x : 0)

SHAPE(convert) {
  n = n * sizeof(T) / (sizeof(T) + sizeof(Other));
  EACH put((Other *)o + i, Other(a[i]));
}

SHAPE(storeIf) { EACH if (b[i] > T(9)) o[i] = a[i]; }

SHAPE(storeIfByEights) {
#pragma clang loop vectorize_width(8, fixed)
  EACH if (((const int8_t *)b)[i] > 9) o[i] = a[i];
}

SHAPE(storeIfScalably) {
#pragma clang loop vectorize_width(4, scalable) vectorize_predicate(enable)
  EACH if (((const int8_t *)b)[i] > 9) o[i] = a[i];
}

SHAPE(gather) { EACH o[i] = a[((const uint8_t *)b)[i]]; }

SHAPE(pairs) {
  n /= 2;
  EACH {
    o[2 * i] = a[2 * i + 1];
    o[2 * i + 1] = b[2 * i];
  }
}

SHAPE(reverse) { EACH o[i] = a[n - 1 - i]; }

SHAPE(greatest) {
  T most = a[0];
  EACH most = a[i] > most ? a[i] : most;
  *o = most;
}

SHAPE(lastAbove) {
  int last = -1;
  for (int i = 0; i < int(n); ++i)
    last = a[i] > b[i] ? i : last;
  put(o, last);
}

SHAPE(find) {
  const T *at = a;
  while (at != a + n && *at != a[n * 3 / 4])
    ++at;
  put(o, at - a);
}

SHAPE(mismatch) {
  size_t i = 0;
  while (i < n && (a[i] & 63 || b[i] & 1))
    ++i;
  put(o, i);
}

template <class T>
__attribute__((noinline)) static const T *
firstOfSet(const T *at, const T *end, const T *set, const T *setEnd) {
  if (at == end || set == setEnd)
    return end;
  for (; at != end; ++at)
    for (const T *member = set; member != setEnd; ++member)
      if (*at == *member)
        return at;
  return end;
}

// The set is the text backwards, so its last member gives the first hit.
SHAPE(firstOf) {
  const size_t members = n < 24 ? n : 24;
  for (size_t i = 0; i < members; ++i)
    o[i] = a[members - i];
  put(o, firstOfSet(a, a + n, o, o + members) - a);
}
