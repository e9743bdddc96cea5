// FLAGS: -march=armv8.4-a+sve -mllvm -svefold-multiversion=128,256
// At a known length, stock's vectoriser loses part of a widening sum (LLVM
// 204939).
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

__attribute__((noinline)) uint64_t total(const uint8_t *p) {
  uint64_t t = 0;
  for (size_t i = 0; i < 80; i++)
    t += p[i];
  return t;
}
uint8_t d[128];

int main(void) {
  memset(d, 1, sizeof d);
  uint64_t t = total(d);
  printf("got %lu, want 80\n", t);
  return t != 80;
}
