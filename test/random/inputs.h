// The data that the runner gives to functions, and how it compares results.
#pragma once
#include <arm_sve.h>

struct Kind {
  int bytes;
  uint64_t infinity; // 0 for integers
  // Small whole numbers, on which any order of evaluation gives one result.
  bool exact;

  uint64_t sign() const { return 1ull << (8 * bytes - 1); }
  uint64_t doubling() const { return infinity & -infinity; }
  uint64_t one() const { return infinity >> 1 & infinity; }
};

// These mirror KINDS in svefuzz/program.py.
constexpr uint64_t Half = 0x7c00, Single = 0x7f800000, Double = 0x7ffull << 52;
constexpr int KindCount = 11;
constexpr Kind Kinds[KindCount] = {{1},
                                   {2},
                                   {4},
                                   {8},
                                   {2, Half},
                                   {4, Single},
                                   {8, Double},
                                   {2, 0x7f80},
                                   {2, Half, true},
                                   {4, Single, true},
                                   {8, Double, true}};
constexpr int MaxBytes = 256, TileBytes = 1024;

struct alignas(16) InputSet {
  uint8_t vectors[KindCount][3][MaxBytes], memory[KindCount][TileBytes];
  uint8_t predicates[2][MaxBytes / 8];
  uint64_t scalar;
};

class Draw {
  uint64_t state;

public:
  explicit Draw(uint64_t seed) : state(seed) {}

  uint64_t next() { // splitmix64
    uint64_t v = state += 0x9e3779b97f4a7c15;
    v = (v ^ v >> 30) * 0xbf58476d1ce4e5b9;
    v = (v ^ v >> 27) * 0x94d049bb133111eb;
    return v ^ v >> 31;
  }

  uint64_t integer(Kind kind) {
    const uint64_t bits = 8 * kind.bytes, sign = kind.sign();
    const uint64_t edges[] = {0,        0,        1,    2,
                              ~0ull,    ~1ull,    sign, sign - 1,
                              sign + 1, bits - 1, bits, bits + 1};
    return next() & 1 ? edges[next() % 12] : next();
  }

  // NaNs are quiet, as LLVM's default floating-point environment assumes.
  uint64_t magnitude(Kind kind) {
    const uint64_t inf = kind.infinity, unit = kind.doubling(),
                   one = kind.one();
    const uint64_t edges[] = {
        0, 0, 1, unit, one, one - unit, one + unit / 2, inf - 1, inf, inf + 1};
    uint64_t v = next() & 1   ? edges[next() % 10]
                 : next() & 1 ? one + next() % (12 * unit)
                              : next() & (kind.sign() - 1);
    return v > inf ? v | unit / 2 : v;
  }

  // 1, 2 or 4, and unless it must be a divisor, 0 or 3.
  uint64_t exact(Kind kind, bool divisor) {
    const uint64_t unit = kind.doubling(), two = kind.one() + unit;
    const uint64_t values[] = {two - unit, two, two + unit, 0, two + unit / 2};
    return values[next() % (divisor ? 3 : 5)];
  }

  void lanes(uint8_t *to, int size, Kind kind, bool divisors = false) {
    for (int at = 0; at < size; at += kind.bytes) {
      uint64_t v = !kind.infinity ? integer(kind)
                   : kind.exact   ? exact(kind, divisors)
                                  : magnitude(kind);
      if (kind.infinity)
        v |= next() & kind.sign();
      for (int byte = 0; byte < kind.bytes; ++byte)
        to[at + byte] = v >> 8 * byte;
    }
  }

  // It has bits between the lanes too, as a svbool_t from outside may have.
  void predicate(uint8_t *to) {
    const uint64_t shape = next() % 8, prefix = next() % svcntb();
    for (uint64_t at = 0; at < MaxBytes; ++at)
      to[at / 8] |= (shape < 2    ? shape
                     : shape == 2 ? at < prefix
                                  : next() & 1)
                    << at % 8;
  }
};

inline void fill(InputSet &set, int seed) {
  Draw draw(seed * 1000 + svcntb());
  for (auto &predicate : set.predicates)
    draw.predicate(predicate);
  set.scalar = draw.integer(Kinds[seed % 4]);
  for (int kind = 0; kind < KindCount; ++kind) {
    for (int k = 0; k < 3; ++k)
      draw.lanes(set.vectors[kind][k], MaxBytes, Kinds[kind], k == 2);
    draw.lanes(set.memory[kind], TileBytes, Kinds[kind]);
    // A zero at every lane size, for code that reinterprets its arguments.
    for (int k = 0; k < 3 && seed % 4 == 3 && !Kinds[kind].exact; ++k)
      *(uint64_t *)&set.vectors[kind][k][k % 2 * 8] = 0;
  }
}

// QEMU runs these loops far faster than the C library's vector code.
using Quadword = unsigned __int128;

inline void copy(uint8_t *to, const uint8_t *from, int size) {
  for (int at = 0; at < size; at += sizeof(Quadword))
    *(Quadword *)(to + at) = *(const Quadword *)(from + at);
}

// Any NaN equals any NaN. Exact values also ignore the sign of zero.
inline bool sameLanes(Quadword a, Quadword b, Kind kind) {
  const uint64_t rest = kind.sign() - 1;
  for (; a != b; a >>= 8 * kind.bytes, b >>= 8 * kind.bytes) {
    const uint64_t x = a & rest, y = b & rest;
    const bool identical = x == y && !((a ^ b) & kind.sign());
    const bool nans = kind.infinity && x > kind.infinity && y > kind.infinity;
    if (!identical && !nans && !(kind.exact && !x && !y))
      return false;
  }
  return true;
}

inline bool same(const uint8_t *a, const uint8_t *b, int size, Kind kind) {
  for (int at = 0; at < size; at += sizeof(Quadword)) {
    const Quadword x = *(const Quadword *)(a + at),
                   y = *(const Quadword *)(b + at);
    if (x != y && !sameLanes(x, y, kind))
      return false;
  }
  return true;
}

// Adds bytes to a sum, so that those which are the same give the same sum.
inline uint64_t digest(uint64_t sum, const uint8_t *bytes, int size,
                       Kind kind) {
  const uint64_t signs = ~0ull / (kind.sign() * 2 - 1) * kind.sign();
  const uint64_t ones = signs / kind.sign();
  for (int at = 0; at < size; at += 8) {
    uint64_t word = *(const uint64_t *)(bytes + at);
    if (kind.infinity) {
      // These carry into the sign bits of the lanes that are NaN, or not zero.
      const uint64_t rest = word & ~signs;
      const uint64_t nans = (rest + (~signs - kind.infinity * ones)) & signs;
      word |= nans | (nans - nans / kind.sign());
      if (kind.exact)
        word &= (rest + ~signs) | ~signs;
    }
    sum = (sum ^ sum >> 29) * 0x9e3779b97f4a7c15 + word;
  }
  return sum;
}
