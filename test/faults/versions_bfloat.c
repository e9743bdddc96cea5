// FLAGS: -mcpu=neoverse-v2 -mllvm -svefold-multiversion=128,256
// At a known length, stock's vectoriser narrows to bfloat in a form that the
// back end cannot select.
__attribute__((noinline)) void narrow(__bf16 *restrict to,
                                      const float *restrict from, int n) {
  for (int i = 0; i < n; i++)
    to[i] = from[i];
}
float f[200];
__bf16 b[200];
volatile int n = 200;

int main(void) {
  for (int i = 0; i < 200; i++)
    f[i] = i;
  narrow(b, f, n);
  for (int i = 0; i < 200; i++)
    if ((float)b[i] != i)
      return 1;
}
