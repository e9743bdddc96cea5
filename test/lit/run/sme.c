// Programs that need the SME support routines link, and ZA survives a callee that takes it over.

// RUN: svefold run %s --vl 128,1024 --check -- -march=armv9-a+sme | FileCheck %s
// CHECK:      streaming 0 1, kept 7 7, abcabc-- 2
// CHECK-NEXT: streaming 0 1, kept 7 7, abcabc-- 2

#include <arm_sme.h>
#include <stdio.h>

#define APART __attribute__((noinline))

APART int streams(void) __arm_streaming_compatible { return __arm_in_streaming_mode(); }
APART __arm_locally_streaming int inside(void) { return streams(); }

APART __arm_new("za") __arm_locally_streaming void spoil(void) {
  svwrite_hor_za8_s8_m(0, svcntb() - 1, svptrue_b8(), svdup_s8(1));
}
APART void agnostic(void) __arm_agnostic("sme_za_state") { spoil(); }

APART __arm_new("za") __arm_locally_streaming int kept(int indirectly) {
  svwrite_hor_za8_s8_m(0, svcntb() - 1, svptrue_b8(), svdup_s8(7));
  indirectly ? agnostic() : spoil();
  return svlastb(svptrue_b8(), svread_hor_za8_s8_m(svdup_s8(0), svptrue_b8(), 0, svcntb() - 1));
}

int main(void) {
  char text[9] = "";
  __arm_sc_memset(text, '-', 8);
  __arm_sc_memcpy(text, "abcab", 5);
  __arm_sc_memmove(text + 3, text, 3);
  printf("streaming %d %d, kept %d %d, %s %d\n", streams(), inside(), kept(0), kept(1), text,
         (int)((char *)__arm_sc_memchr(text, 'c', 8) - text));
}
