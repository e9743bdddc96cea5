#include <stdint.h>
#include <stdio.h>

extern "C" uint32_t sumOfQuotients(const uint32_t *, uint64_t, uint32_t);

int main(int argc, char **) {
  uint32_t *values = new uint32_t[100];
  for (int i = 0; i < 100; ++i)
    values[i] = i * argc;
  uint32_t sum = sumOfQuotients(values, 99 + argc, 8);
  printf("sum %u\n", sum);
  delete[] values;
  return sum != 576;
}
