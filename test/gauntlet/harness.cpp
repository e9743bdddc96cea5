#include "harness.h"

namespace {
uint64_t state;
uint64_t next() { // splitmix64
  uint64_t v = state += 0x9e3779b97f4a7c15;
  v = (v ^ v >> 30) * 0xbf58476d1ce4e5b9;
  v = (v ^ v >> 27) * 0x94d049bb133111eb;
  return v ^ v >> 31;
}

uint64_t infinity(int bytes) {
  return bytes == 2 ? 0x7c00 : bytes == 4 ? 0x7f800000 : 0x7ff0000000000000;
}

// Half edge values, half random bits. NaNs are always quiet, as LLVM's default
// floating-point environment assumes.
uint64_t lane(Lanes lanes) {
  const uint64_t bits = 8 * lanes.bytes, sign = 1ull << (bits - 1);
  if (!lanes.isFloat) {
    const uint64_t edges[] = {0,        0,        1,    2,
                              ~0ull,    ~1ull,    sign, sign - 1,
                              sign + 1, bits - 1, bits, bits + 1};
    return next() & 1 ? edges[next() % 12] : next();
  }
  const uint64_t inf = infinity(lanes.bytes), unit = inf & -inf,
                 one = inf >> 1 & inf;
  const uint64_t edges[] = {
      0, 0, 1, unit, one, one - unit, one + unit / 2, inf - 1, inf, inf + 1};
  uint64_t v = next() & 1   ? edges[next() % 10]
               : next() & 1 ? one + next() % (12 * unit)
                            : next() & (sign - 1);
  if (v > inf)
    v |= unit / 2;
  return v | (next() & sign);
}

void fillLanes(uint8_t *to, int size, Lanes lanes) {
  for (int at = 0; at < size; at += lanes.bytes) {
    uint64_t v = lane(lanes);
    memcpy(to + at, &v, lanes.bytes);
  }
}

// Predicates get bits between the lanes too, as a svbool_t from outside may
// have.
void fillPredicate(uint8_t *to) {
  const uint64_t shape = next() % 8, prefix = next() % svcntb();
  for (uint64_t at = 0; at < MaxBytes; ++at)
    to[at] = shape == 0   ? 0
             : shape == 1 ? 1
             : shape == 2 ? at < prefix
                          : next() & 1;
}

bool isNaN(const uint8_t *at, int bytes) {
  uint64_t v = 0;
  memcpy(&v, at, bytes);
  return (v & ((1ull << (8 * bytes - 1)) - 1)) > infinity(bytes);
}
} // namespace

void fill(Inputs &in, Lanes lanes, int round) {
  state = round * 1000 + svcntb();
  fillPredicate(in.pg);
  fillPredicate(in.q);
  fillLanes(in.x, MaxBytes, lanes);
  fillLanes(in.y, MaxBytes, lanes);
  fillLanes(in.z, MaxBytes, lanes);
  fillLanes(in.s, 16, lanes);
  fillLanes(in.memory, 1024, lanes);
  for (int at = 1024; at < MemoryBytes; at += 1024)
    memcpy(in.memory + at, in.memory, 1024);
  in.n = next() & 1 ? next() % 5 : next() % 100;
}

bool same(const uint8_t *a, const uint8_t *b, int size, Lanes lanes,
          const uint8_t *active) {
  if (!memcmp(a, b, size))
    return true;
  for (int at = 0; at < size; at += lanes.bytes) {
    if ((active && !active[at]) || !memcmp(a + at, b + at, lanes.bytes))
      continue;
    if (!lanes.isFloat || !isNaN(a + at, lanes.bytes) ||
        !isNaN(b + at, lanes.bytes))
      return false;
  }
  return true;
}
