// The interface between shapes.cpp, built twice, and its driver.
#include <stddef.h>
#include <stdint.h>

// Runs its counter from `first` up to `last`, over as many elements.
using LoopFunction = uint64_t(const void *a, const void *b, void *out, uint64_t first,
                              uint64_t last);

struct LoopCase {
  const char *name;
  LoopFunction *run;
  size_t elementSize;
  // The counter's range, as 64-bit patterns.
  uint64_t least, greatest;
  // Vectors that the counter must stay short of `greatest`, or the source itself would overflow.
  unsigned headroom;
};

extern const LoopCase reference[], optimised[];
