// What glibc's internal headers would define for its vector routines.
#pragma once
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#define attribute_hidden __attribute__((visibility("hidden")))
#define NOINLINE __attribute__((noinline))
#define TOINT_INTRINSICS 0
#define strong_alias(name, alias)
