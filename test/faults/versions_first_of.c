// FLAGS: -mllvm -svefold-multiversion=128,256
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

// The earliest hit belongs to a needle past the first 16.
__attribute__((noinline)) const char *
first_of(const char *p, const char *end, const char *set, const char *set_end) {
  if (p == end || set == set_end)
    return end;
  for (; p != end; ++p)
    for (const char *s = set; s != set_end; ++s)
      if (*p == *s)
        return p;
  return end;
}

_Alignas(256) char text[32] = "..z....a........";
_Alignas(256) char set[32] = "abcdefghijklmnopqrsz";
volatile int n = 16, k = 20;

int main(void) {
  long at = first_of(text, text + n, set, set + k) - text;
  printf("got %ld, want 2\n", at);
  return at != 2;
}
