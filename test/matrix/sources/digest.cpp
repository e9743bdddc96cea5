// Usage: PROGRAM [downward], which is the rounding mode to run under.
#include "digest.h"
#include <fenv.h>
#include <stdio.h>
#include <string.h>

void Hash::add(const void *lanes, int size, int laneBytes, uint64_t infinity,
               const uint8_t *active) {
  const uint64_t magnitude = ~0ull >> (65 - 8 * laneBytes);
  for (int at = 0; at < size; at += laneBytes) {
    if (active && !active[at])
      continue;
    uint64_t lane = 0;
    for (int byte = 0; byte < laneBytes; ++byte)
      lane |= uint64_t(((const uint8_t *)lanes)[at + byte]) << 8 * byte;
    if (infinity && (lane & magnitude) > infinity)
      lane = magnitude;
    state = (state ^ state >> 29 ^ lane) * 0x9e3779b97f4a7c15 + 1;
  }
}

void Hash::print(const char *name) const {
  printf("= %s %lx\n", name, state);
  // The next function may crash.
  fflush(stdout);
}

int main(int count, char **arguments) {
  if (count > 1 && !strcmp(arguments[1], "downward"))
    fesetround(FE_DOWNWARD);
  digestAll();
}
