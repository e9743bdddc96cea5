// FLAGS: -march=armv8.2-a+sve -msve-vector-bits=512
// Compares and conversions of bfloats, at a length past Neon's.
__attribute__((noinline)) void larger(__bf16 *restrict to, const __bf16 *a,
                                      const __bf16 *b) {
#pragma clang loop vectorize_width(16, fixed)
  for (int i = 0; i < 32; i++)
    to[i] = a[i] > b[i] ? a[i] : b[i];
}

__attribute__((noinline)) void doubles(double *to, const __bf16 *from) {
  typedef double Wide __attribute__((vector_size(32), aligned(8)));
  typedef __bf16 Narrow __attribute__((vector_size(8), aligned(2)));
  *(Wide *)to = __builtin_convertvector(*(const Narrow *)from, Wide);
}

__bf16 a[32], b[32], most[32];
double d[4];

int main(void) {
  for (volatile int i = 0; i < 32; i++)
    a[i] = i - 3, b[i] = 9 - i;
  larger(most, a, b), doubles(d, a);
  for (volatile int i = 0; i < 32; i++)
    if ((float)most[i] != (i > 6 ? i - 3 : 9 - i) || (i < 4 && d[i] != i - 3))
      return 1;
}
