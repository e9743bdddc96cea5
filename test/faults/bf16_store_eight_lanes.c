// FLAGS: -mcpu=neoverse-v2
// A masked store of eight bfloats cannot be selected, also when the vector
// length is unknown (LLVM 208744).
__attribute__((noinline)) void some(__bf16 *restrict to,
                                    const __bf16 *restrict from,
                                    const short *restrict flag, int n) {
#pragma clang loop vectorize_width(8, fixed)
  for (int i = 0; i < n; i++)
    if (flag[i])
      to[i] = from[i];
}

__bf16 to[100], from[100];
short flag[100];
volatile int n = 100;

int main(void) {
  for (int i = 0; i < 100; i++)
    from[i] = i, flag[i] = i & 1;
  some(to, from, flag, n);
  for (int i = 0; i < 100; i++)
    if ((float)to[i] != (i & 1 ? i : 0))
      return 1;
}
