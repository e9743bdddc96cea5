// First-faulting loads stop before a page that cannot be read, and FFR says where.
// RUN: %stock -fuse-ld=lld %s -o %t.arm
// RUN: %emulate -cpu max,sve-default-vector-length=32 %t.arm | FileCheck %s
// RUN: svefold-cc --svefold-native=256 -O2 %s -o %t && %t | FileCheck %s
// RUN: svefold-cc --svefold-native=2048 --svefold-native-cpu=x86-64 -O1 %s -o %t && %t | FileCheck %s

#include <arm_sve.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

static size_t length(const char *Text) {
  svbool_t All = svptrue_b8();
  for (size_t Count = 0;;) {
    svsetffr();
    svprfb(All, Text + Count, SV_PLDL1KEEP);
    svuint8_t Bytes = svldff1(All, (const uint8_t *)Text + Count);
    svbool_t Loaded = svrdffr_z(All), Ends = svcmpeq(Loaded, Bytes, 0);
    Count += svcntp_b8(All, svbrkb_z(Loaded, Ends));
    if (svptest_any(All, Ends))
      return Count;
  }
}

int main(void) {
  char *Pages = mmap(0, 3 * 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char *End = Pages + 2 * 4096;
  memset(Pages, 1, End - Pages - 1);
  mprotect(End, 4096, PROT_NONE);
  // CHECK: 0 4 8188
  printf("%zu %zu %zu\n", length(End - 1), length(End - 5), length(Pages + 3));

  svbool_t Words = svptrue_b32();
  svsetffr();
  svuint32_t Three = svldff1uh_u32(Words, (uint16_t *)(End - 7));
  // CHECK-NEXT: 3 lanes, 12 bits, sum 771
  printf("%lu lanes, %lu bits, sum %lu\n", svcntp_b32(Words, svrdffr()),
         svcntp_b8(svptrue_b8(), svrdffr()), svaddv(svrdffr(), Three));

  svsetffr();
  svuint32_t Gathered = svldff1_gather_index(Words, (uint32_t *)(End - 20), svindex_u32(0, 3));
  // CHECK-NEXT: 2 lanes, sum 2020202
  printf("%lu lanes, sum %lx\n", svcntp_b32(Words, svrdffr()), svaddv(svrdffr(), Gathered));

  svsetffr();
  svldnf1(Words, (uint32_t *)End);
  // CHECK-NEXT: 0 lanes
  printf("%lu lanes\n", svcntp_b32(Words, svrdffr()));
  svwrffr(svptrue_pat_b8(SV_VL4));
  svuint32_t One = svldnf1(Words, (uint32_t *)(End - 8));
  // CHECK-NEXT: 1 lanes, sum 1010101
  printf("%lu lanes, sum %lx\n", svcntp_b32(Words, svrdffr()), svaddv(svrdffr(), One));
}
