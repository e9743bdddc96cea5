// FLAGS: -mllvm -svefold-lower=all
// Lowered, svunpkhi is a scalable extract; the back end merges it with a fixed
// one and forgets vscale (LLVM 186563).
#include <arm_neon_sve_bridge.h>
#include <stdio.h>

__attribute__((noinline)) int32x2_t upper(svint32_t v) {
  return vmovn_s64(svget_neonq(svunpkhi(v)));
}

int main(void) {
  int got = upper(svindex_s32(0, 1))[0], want = svcntd();
  printf("got %d, want %d\n", got, want);
  return got != want;
}
