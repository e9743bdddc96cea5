// FLAGS: -mcpu=neoverse-v2
// The hit lies in the second of the interleaved vectors.
int table[64];

__attribute__((noinline)) long find(int wanted) {
#pragma clang loop vectorize_width(4, fixed) interleave_count(4)
  for (long i = 0; i < 64; i++)
    if (table[i] == wanted)
      return i;
  return -1;
}

int main(void) {
  for (int i = 0; i < 64; i++)
    table[i] = i;
  for (volatile int i = 0; i < 64; i++)
    if (find(i) != i)
      return 1;
}
