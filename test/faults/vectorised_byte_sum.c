// FLAGS: -mcpu=neoverse-v1
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

// Bytes summed into 64 bits: no intrinsic, no pragma.
__attribute__((noinline)) uint64_t total(const uint8_t *p, size_t n) {
  uint64_t t = 0;
  for (size_t i = 0; i < n; i++)
    t += p[i];
  return t;
}
uint8_t data[1024];
volatile size_t size = 1024;

int main(void) {
  memset(data, 3, sizeof data);
  uint64_t t = total(data, size);
  printf("got %lu, want 3072\n", t);
  return t != 3072;
}
