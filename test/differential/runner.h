// What the differential test and runner.c, which runs under QEMU, agree on.

#ifndef SVEFOLD_TEST_DIFFERENTIAL_RUNNER_H
#define SVEFOLD_TEST_DIFFERENTIAL_RUNNER_H

#include <stdint.h> // NOLINT(modernize-deprecated-headers): also read as C

// The memory that loads and stores use: one page between two unmapped ones.
enum { ArenaStart = 0x10000000, ArenaSize = 4096 };

// Precedes the arguments of one call.
struct Request {
  uint32_t Case, ArgumentBytes, ResultBytes, UsesArena;
};

// Precedes its result.
struct Reply {
  uint32_t Signal, ArenaHash;
};

#endif
