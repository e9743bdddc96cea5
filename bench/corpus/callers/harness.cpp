// program NAME... -- SIZE...: runs each case at each size and prints a digest of its memory.
#include "harness.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

alignas(256) static uint64_t arena[1 << 19];
static size_t used;
static uint64_t state, digest;
static Case *cases;

Case::Case(const char *name, void (*run)(size_t)) : name(name), run(run), next(cases) { cases = this; }

static uint32_t draw(uint32_t below) {
  state = state * 6364136223846793005 + 1442695040888963407;
  return (state >> 33) % below;
}

template <class T, class Next> static void *filled(size_t count, Next next) {
  const size_t slack = 256, words = (count * sizeof(T) + 2 * slack - 1) / slack * slack / 8;
  if (used + words > sizeof arena / 8) abort();
  T *start = static_cast<T *>(memset(arena + used, 0, words * 8));
  used += words;
  for (size_t i = 0; i < count; ++i) start[i] = next();
  return start;
}

void *buffer(Fill fill, size_t count) {
  auto fraction = [] { return (100 + draw(800)) / 1000.0; };
  auto ascending = [last = 0u]() mutable { return last += 1 + draw(4); };
  switch (fill) {
  case Zeros: return filled<uint8_t>(count, [] { return 0; });
  case Bytes: return filled<uint8_t>(count, [] { return draw(256); });
  case Samples: return filled<uint16_t>(count, [] { return draw(1024); });
  case Text: return filled<char>(count, [] { return draw(7) ? 'a' + draw(26) : draw(10) ? ' ' : '\n'; });
  case Ascending16: return filled<uint16_t>(count, ascending);
  case Ascending32: return filled<uint32_t>(count, ascending);
  case Halves: return filled<__fp16>(count, fraction);
  case Bfloats: return filled<uint16_t>(count, [] { return 0x3e00 + draw(0x180); });
  case Floats: return filled<float>(count, fraction);
  case Doubles: return filled<double>(count, fraction);
  }
  abort();
}

void keep(uint64_t value) { digest = (digest ^ digest >> 29 ^ value) * 0x9e3779b97f4a7c15; }

int main(int, char **argv) {
  char **sizes = argv;
  while (strcmp(*sizes++, "--")) {}
  for (char **name = argv + 1; name + 1 != sizes; ++name)
    for (char **size = sizes; *size; ++size) {
      Case *found = cases;
      while (strcmp(found->name, *name)) found = found->next;
      used = 0, state = digest = 1;
      found->run(atoi(*size));
      for (size_t i = 0; i < used; ++i) keep(arena[i]);
      printf("%016lx\n", digest);
    }
}

// Last, because the trace leaves out all code before it.
extern "C" void corpus_mark() { asm volatile(""); }
