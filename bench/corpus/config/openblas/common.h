// What OpenBLAS's build would define for its kernels.
#pragma once
#include <stdint.h>
#include <stdlib.h>
typedef long BLASLONG;
#ifdef DOUBLE
typedef double FLOAT;
#else
typedef float FLOAT;
#endif
typedef FLOAT IFLOAT;
#define ZERO 0.f
#define ONE 1.f
#define likely(x) __builtin_expect(!!(x), 1)
#define unlikely(x) __builtin_expect(!!(x), 0)
// Only diagonal blocks call it, and no case has one.
void compinv(FLOAT *, FLOAT, FLOAT);
