// FLAGS: -march=armv8.2-a+sve -msve-vector-bits=256
// Each kind of source, at a length past Neon's and on a core without bfcvt.
#define NARROW(name, type, count)                                              \
  __attribute__((noinline)) void name(__bf16 *to, const type *from) {          \
    typedef type Wide                                                          \
        __attribute__((vector_size(count * sizeof(type)), aligned(2)));        \
    typedef __bf16 Narrow __attribute__((vector_size(count * 2), aligned(2))); \
    *(Narrow *)to = __builtin_convertvector(*(const Wide *)from, Narrow);      \
  }
NARROW(floats, float, 8)
NARROW(more_floats, float, 32)
NARROW(doubles, double, 4)
NARROW(integers, int, 8)

float f[32];
double d[32];
int n[32];
__bf16 b[4][32];

int main(void) {
  for (int i = 0; i < 32; i++)
    f[i] = d[i] = n[i] = i - 3;
  floats(b[0], f), more_floats(b[1], f), doubles(b[2], d), integers(b[3], n);
  for (int kind = 0; kind < 4; kind++)
    for (volatile int i = 0; i < (int[]){8, 32, 4, 8}[kind]; i++)
      if ((float)b[kind][i] != i - 3)
        return 1;
}
