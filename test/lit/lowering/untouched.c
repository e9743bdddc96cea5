// Code without SVE, other targets, -O0 and optnone come out as stock leaves them.
// DEFINE: %{flags} =
// DEFINE: %{same} = %stock %{flags} -S %s -o %t.stock && %clang %{flags} -S %s -o %t.ours && diff %t.stock %t.ours
// REDEFINE: %{flags} = -O3
// RUN: %{same}
// REDEFINE: %{flags} = -O3 --target=x86_64-linux-gnu -march=x86-64
// RUN: %{same}
// REDEFINE: %{flags} = -O0 -DSVE=
// RUN: %{same}
// REDEFINE: %{flags} = -O3 '-DSVE=__attribute__((optnone))'
// RUN: %{same}
// REDEFINE: %{flags} = -O3 -DSVE=
// RUN: %stock %{flags} -S %s -o %t.stock && %clang %{flags} -S %s -o %t.ours && not diff %t.stock %t.ours

// The vectoriser gives this scalable vectors.
void clamp(unsigned *restrict o, const unsigned *a, int n) {
  for (int i = 0; i < n; ++i)
    o[i] = a[i] >= 9 ? a[i] / 7 : a[i] * a[i] + 5;
}

#ifdef SVE
#include <arm_sve.h>
SVE svuint32_t eighth(svbool_t pg, svuint32_t x) { return svdiv_x(pg, x, 8); }
#endif
