// The C library and variadic functions give what they give on AArch64.
// RUN: %stock -fuse-ld=lld -O0 -w %s -lm -o %t.arm
// RUN: %emulate -cpu max,sve-default-vector-length=64 %t.arm > %t.want
// RUN: svefold-cc --svefold-native=512 -O0 -w %s -lm -o %t && %t | diff %t.want -
// RUN: svefold-cc --svefold-native=512 --svefold-native-cpu=x86-64 -O2 -w %s -lm -o %t
// RUN: %t | diff %t.want -

#define _GNU_SOURCE
#include <arm_neon.h>
#include <arm_sve.h>
#include <complex.h>
#include <errno.h>
#include <fcntl.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <wchar.h>

typedef struct { long A, B; } Pair;
typedef struct { float X, Y, Z; } Floats;
typedef struct { double D; int N; } Mixed;
typedef struct { long Words[5]; } Large;

static void show(const char *Kinds, va_list List) {
  for (; *Kinds; ++Kinds) {
    if (*Kinds == 'i') printf(" %d", va_arg(List, int));
    if (*Kinds == 'd') printf(" %g", va_arg(List, double));
    if (*Kinds == 'p') { Pair P = va_arg(List, Pair); printf(" %ld:%ld", P.A, P.B); }
    if (*Kinds == 'f') { Floats F = va_arg(List, Floats); printf(" %g:%g:%g", F.X, F.Y, F.Z); }
    if (*Kinds == 'm') { Mixed M = va_arg(List, Mixed); printf(" %g:%d", M.D, M.N); }
    if (*Kinds == 'l') printf(" %ld", va_arg(List, Large).Words[4]);
    if (*Kinds == 'q') printf(" %ld", (long)(va_arg(List, __int128) >> 60));
    if (*Kinds == 'v') printf(" %d", va_arg(List, int32x2_t)[1]);
    if (*Kinds == '%') return (void)vprintf(Kinds, List);
  }
  puts("");
}

void twice(const char *Kinds, ...) {
  va_list List, Copy;
  va_start(List, Kinds);
  va_copy(Copy, List);
  show(Kinds, List);
  show(Kinds, Copy);
  va_end(Copy);
  va_end(List);
}

static int compare(const void *A, const void *B) { return *(char *)A - *(char *)B; }

int main(int Count, char **Arguments) {
  Pair P = {1, 2};
  Floats F = {3, 4, 5};
  Mixed M = {6.5, 7};
  Large L = {{0, 0, 0, 0, 8}};
  __int128 Q = (__int128)9 << 64;
  int32x2_t V = {0, 10};
  twice("idididididididididid", 1, 1., 2, 2., 3, 3., 4, 4., 5, 5., 6, 6., 7, 7., 8, 8., 9, 9., 0, 0.);
  twice("pppipmli", P, P, P, 11, P, M, L, 12);
  twice("fffdfvdv", F, F, F, 1.5, F, V, 2.5, V);
  twice("qiqiqvi", Q, 1, Q, 2, Q, V, 3);
  twice("idp%d %g %s %d %d %g\n", 1, 2., P, 3, 4., "five", 6, 7, 8.);

  printf("%d %d %d\n", (char)(200 * Count), CHAR_MAX, WCHAR_MAX > INT_MAX);
  char Letters[] = {3, 200, 1};
  qsort(Letters, 3, 1, compare);
  printf("%d %ld\n", Letters[2], ldiv(17 * Count, 5).rem);

  volatile double Near = 1 + 0x1p-30;
  printf("%a\n", Near * Near - (1 + 0x1p-29));
  long double Known = 1.0L / 3;
  printf("%a\n", (double)(Known * 3 - 1));
  volatile long double Third = 1.0L / 3;
  printf("%d %a %a\n", LDBL_MANT_DIG, (double)(sqrtl(Third) - sqrt(Third)),
         (double)(strtold("0.1", NULL) - 0.1));
  printf("%a\n", (double)(floorl(Third * 0x1p100L) - 0x1p100 / 3));
  printf("%a %a\n", (double)(__bf16)(0x1010001 * Count), (double)(__bf16)(0x1010000000000001 * Count));
  volatile float complex Z = 3 + 4 * I;
  printf("%g %g %g %g\n", cabsf(Z), cimagf(Z * Z), crealf(25 / Z), creal(csqrt(Z)));

  struct stat Status;
  printf("%d ", stat("/", &Status) == 0 && S_ISDIR(Status.st_mode));
  printf("%d\n", open(Arguments[0], O_DIRECTORY) < 0 && errno == ENOTDIR);
  static jmp_buf Back;
  if (!setjmp(Back))
    longjmp(Back, 1);

  printf("%d %d %d %d\n", !!(getauxval(AT_HWCAP) & HWCAP_SVE), !!(getauxval(AT_HWCAP2) & HWCAP2_SVE2),
         prctl(PR_SVE_GET_VL) & PR_SVE_VL_LEN_MASK, getauxval(AT_PAGESZ) > 0);
  char Name[16];
  prctl(PR_SET_NAME, "named");
  prctl(PR_GET_NAME, Name);
  long Words, Kept = 5;
  __asm__("cntw %0" : "=r"(Words));
  __asm__ volatile("" : "+r,m"(Kept) : : "memory");
  __asm__ volatile("dmb ish; yield");
  uint64_t Bits;
  __asm__("str %0, [%x1]" : : "Upa"(svptrue_pat_b16(SV_VL7)), "r"(&Bits) : "memory");
  int Even;
  __asm__("fcvtns %x0, %s1" : "=r"(Even) : "w"(-2.5f * Count));
  __asm__("umaddl %x0, %w1, %w2, %x3" : "=r"(Bits) : "r"(-3L), "r"(-Count), "r"(Bits));
  printf("%lx %d\n", Bits, Even);
  printf("%s %ld %ld %ld %d\n", Name, Words, Kept, svcntb(), __ARM_FEATURE_SVE2);
}
