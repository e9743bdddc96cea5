// Runs both builds of every loop on the same data, at five vector lengths, and compares the
// results and all of memory. Arrays touch an unmapped page at their start or their end.
#include "loops.h"
#include <initializer_list>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace {
constexpr size_t Capacity = 1 << 16, Margin = 256;
uint8_t noise[3 * Capacity], expected[Capacity];
uint8_t *regions[3];
uint64_t seed = 1, runs = 0;

uint64_t draw(uint64_t bound) {
  seed = seed * 6364136223846793005 + 1442695040888963407;
  return (seed >> 33) % bound;
}

bool agree(const LoopCase &want, const LoopCase &got, int bytes, int64_t count) {
  uint64_t lanes = bytes / want.elementSize, magnitude = count < 0 ? -count : count;
  uint64_t room = want.greatest - want.headroom * lanes - magnitude;
  // Counting backwards goes a vector below the first value.
  uint64_t firsts[] = {0, 7, room, want.least + lanes, want.least ? -count / 2 : room / 2};
  uint64_t first = firsts[draw(5)] + (count < 0 ? magnitude : 0);

  size_t size = (count < 0 ? 0 : count) * want.elementSize, window = size + 2 * Margin;
  bool atEnd = draw(4);
  size_t at = atEnd ? Capacity - size : 0, from = atEnd ? Capacity - window : 0;
  uint8_t *a = regions[0] + at, *out = regions[2] + at;
  if (!draw(3)) {
    size_t distance = draw(Margin / want.elementSize) * want.elementSize * !!draw(4);
    a = atEnd ? out - distance : out + distance;
    if (draw(2)) {
      uint8_t *other = a;
      a = out;
      out = other;
    }
  }
  auto run = [&](const LoopCase &build) {
    memcpy(regions[2] + from, noise + 2 * Capacity, window);
    return build.run(a, regions[1] + at, out, first, first + count);
  };
  uint64_t result = run(want);
  memcpy(expected, regions[2] + from, window);
  ++runs;
  if (run(got) == result && !memcmp(expected, regions[2] + from, window))
    return true;
  printf("WRONG %s: %d-bit vectors, first %#lx, count %ld, out - a = %td\n", want.name, bytes * 8,
         first, count, out - a);
  return false;
}
} // namespace

// The argument is how many counts to draw at each length, beyond the edges; "all" takes every one.
int main(int argc, char **argv) {
  bool everyCount = argc > 1 && !strcmp(argv[1], "all");
  int extra = argc > 1 ? atoi(argv[1]) : 0;
  for (uint8_t &byte : noise)
    byte = draw(256);
  size_t page = getpagesize();
  for (int k = 0; k < 3; ++k) {
    void *mapped = mmap(0, Capacity + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    regions[k] = static_cast<uint8_t *>(mapped) + page;
    if (mapped == MAP_FAILED || mprotect(regions[k], Capacity, PROT_READ | PROT_WRITE))
      return perror("mmap"), 2;
    memcpy(regions[k], noise + k * Capacity, Capacity);
  }

  int wrong = 0;
  for (int bytes = 16; bytes <= 256; bytes *= 2) {
#ifdef ONLY_BITS
    if (bytes * 8 != ONLY_BITS)
      continue;
#endif
    if ((prctl(PR_SVE_SET_VL, bytes) & PR_SVE_VL_LEN_MASK) != bytes)
      return perror("prctl"), 2;
    for (size_t k = 0; reference[k].name; ++k) {
      int64_t lanes = bytes / reference[k].elementSize, most = 25 * lanes + 300;
      bool ok = true;
      auto check = [&](int64_t count) { ok = ok && agree(reference[k], optimised[k], bytes, count); };
      for (int vectors : {0, 1, 2, 4, 8, 9, 12, 16, 24})
        for (int off : {-1, 0, 1})
          check(vectors * lanes + off);
      for (int64_t n = 0; n < (everyCount ? most : extra); ++n)
        check(everyCount ? n : draw(most));
      wrong += !ok;
    }
  }
  printf("%lu runs, %d wrong\n", runs, wrong);
  return wrong != 0;
}
