// Runs the two builds of each generated function on the same inputs and prints
// "INDEX wrong" where they differ, or "INDEX invalid" where the reference
// faults. Usage: runner SEED [rounding]
// With -DDIGESTS it has one build, and prints "INDEX DIGEST" of its results.
#include "inputs.h"

#include <initializer_list>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>

// These mirror ENTRY, PARAMETERS and SLOTS in svefuzz/program.py.
struct Entry {
  void *function;
  unsigned parameters;
  int argumentKind, memoryKind, elementBytes, alignment;
  bool streams, shortVectorsOnly;
  const char *slotKinds;
};
extern const Entry want[], got[];
constexpr unsigned FirstVector = 2, FirstScalar = 5, MemoryParameters = 15 << 5;
constexpr int Slots = 16;

#ifndef DIGESTS
// GCC 12's runtime lacks the support routines of streaming code.
asm(R"(
  .arch_extension sme
  .globl __arm_sme_state, __arm_get_current_vg, __arm_sc_memcpy, __arm_sc_memset
__arm_sme_state:
  mrs x0, svcr
  ret
__arm_get_current_vg:
  cntd x0
  ret
__arm_sc_memcpy:
  cbz x2, 1f
  sub x2, x2, #1
  ldrb w3, [x1, x2]
  strb w3, [x0, x2]
  b __arm_sc_memcpy
__arm_sc_memset:
  cbz x2, 1f
  sub x2, x2, #1
  strb w1, [x0, x2]
  b __arm_sc_memset
1:ret
)");
#endif

namespace {
constexpr int Rounds = 14, MappedBytes = 8192, GuardBytes = 65536;

InputSet sets[Rounds];

struct Side {
  uint8_t *end; // An unmapped page starts here.
  alignas(16) uint8_t out[Slots][MaxBytes];
} wanted, actual;

sigjmp_buf escape;
int seed;
bool changesRounding;

// The longest vector that a function can see.
int vectorBytes(const Entry &entry) {
  uint64_t streaming = 0;
#ifndef DIGESTS
  if (entry.streams)
    asm volatile(".arch_extension sme\nrdsvl %0, #1" : "=r"(streaming));
#endif
  return streaming > svcntb() ? streaming : svcntb();
}

int memoryBytes(const Entry &entry) {
  return entry.parameters & MemoryParameters ? 24 * vectorBytes(entry) + 768
                                             : 0;
}

// Zero, less than a vector, exact multiples and their neighbours.
uint64_t elementCount(int round, int elementBytes) {
  const uint64_t lanes = svcntb() / elementBytes, any = seed * 7 + round;
  const uint64_t counts[Rounds] = {0,
                                   1,
                                   lanes ? lanes - 1 : 0,
                                   lanes,
                                   lanes + 1,
                                   2 * lanes,
                                   4 * lanes,
                                   4 * lanes + 1,
                                   8 * lanes,
                                   16 * lanes + 1,
                                   any % (3 * lanes + 1),
                                   any * 5 % (9 * lanes + 1),
                                   any * 11 % (17 * lanes + 1),
                                   17 * lanes};
  return counts[(round + seed) % Rounds];
}

// A function declares only the parameters that it uses, which saves compile
// time, so those move up into the first registers of their class.
template <class T, int Count> void pack(T (&values)[Count], unsigned used) {
  for (int from = 0, to = 0; from < Count; ++from)
    if (used >> from & 1)
      values[to++] = values[from];
}

// Appends the predicates and then the vectors that a function declares.
template <int Next, class... Given>
void call(const Entry &entry, const void *const *from, const uint64_t *x,
          Given... given) {
  if constexpr (Next == FirstScalar) {
    using Word = uint64_t;
    reinterpret_cast<void (*)(Given..., Word, Word, Word, Word, Word, Word,
                              Word, Word)>(entry.function)(
        given..., x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7]);
  } else if (!(entry.parameters >> Next & 1)) {
    call<Next + 1>(entry, from, x, given...);
  } else if constexpr (Next < FirstVector) {
    call<Next + 1>(entry, from, x, given..., *(svbool_t *)from[Next]);
  } else {
    call<Next + 1>(entry, from, x, given..., *(svuint8_t *)from[Next]);
  }
}

[[gnu::noinline]] void run(const Entry &entry, Side &side, int round) {
  const InputSet &set = sets[round];
  const int size = memoryBytes(entry), vector = vectorBytes(entry);
  uint8_t *const begin = side.end - size;
  for (int at = 0; at < size; at += TileBytes)
    copy(begin + at, set.memory[entry.memoryKind],
         size - at < TileBytes ? size - at : TileBytes);
  for (int slot = 0; entry.slotKinds[slot]; ++slot)
    copy(side.out[slot], set.memory[0], vector);

  const uint64_t n = elementCount(round, entry.elementBytes);
  const int overlaps[] = {0, round < 10 ? entry.alignment : 8, vector,
                          2 * vector + 8, 4 * vector};
  const int apart = overlaps[round % 5];
  const uint64_t m = uint64_t(begin) + 2 * vector + round % 3 * entry.alignment;
  const uint64_t last = uint64_t(side.end) - n * entry.elementBytes;
  const auto &given = set.vectors[entry.argumentKind];
  const void *vectors[] = {set.predicates[0], set.predicates[1], given[0],
                           given[1], given[2]};
  uint64_t x[] = {m,
                  m + apart,
                  last - (round & 1 ? apart : 0),
                  last - (round & 1 ? 0 : apart),
                  n,
                  set.scalar,
                  uint64_t(set.vectors),
                  uint64_t(side.out)};
  pack(x, entry.parameters >> FirstScalar);
#ifndef DIGESTS
  if (changesRounding)
    __builtin_arm_wsr64("fpcr", round % 4 << 22);
#endif
  call<0>(entry, vectors, x);
}

#ifdef DIGESTS
#define want got

const char *judge(int index) {
  if (sigsetjmp(escape, 1))
    return "invalid";
  const itimerval limit{{}, {2, 0}};
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
  const Entry &entry = got[index];
  const int size = memoryBytes(entry);
  uint64_t sum = 0;
  for (int round = 0; round < Rounds; ++round) {
    run(entry, actual, round);
    for (int slot = 0; entry.slotKinds[slot]; ++slot)
      sum = digest(sum, actual.out[slot], vectorBytes(entry),
                   Kinds[entry.slotKinds[slot] - 'a']);
    sum = digest(sum, actual.end - size, size, Kinds[entry.memoryKind]);
  }
  static char text[17];
  snprintf(text, sizeof text, "%lx", sum);
  return text;
}
#else
bool agree(const Entry &entry) {
  for (int slot = 0; entry.slotKinds[slot]; ++slot)
    if (!same(wanted.out[slot], actual.out[slot], vectorBytes(entry),
              Kinds[entry.slotKinds[slot] - 'a']))
      return false;
  const int size = memoryBytes(entry);
  return same(wanted.end - size, actual.end - size, size,
              Kinds[entry.memoryKind]);
}

// What is amiss with a function, or null.
const char *judge(int index) {
  const char *volatile onSignal = "invalid";
  if (sigsetjmp(escape, 1))
    return onSignal;
  const itimerval limit{{}, {2, 0}};
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
  for (int round = 0; round < Rounds; ++round) {
    onSignal = "invalid";
    run(want[index], wanted, round);
    onSignal = "wrong";
    run(got[index], actual, round);
    if (!agree(want[index]))
      return "wrong";
  }
  return nullptr;
}
#endif

uint8_t *mapBeforeGuard() {
  auto *at = static_cast<uint8_t *>(mmap(nullptr, 3 * GuardBytes, PROT_NONE,
                                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  uint8_t *end = at + 2 * GuardBytes;
  if (at == MAP_FAILED ||
      mprotect(end - MappedBytes, MappedBytes, PROT_READ | PROT_WRITE))
    abort();
  return end;
}
} // namespace

int main(int argc, char **argv) {
  seed = atoi(argv[1]);
  changesRounding = argc > 2;
  for (int round = 0; round < Rounds; ++round)
    fill(sets[round], seed * Rounds + round);
  wanted.end = mapBeforeGuard();
  actual.end = mapBeforeGuard();
  for (int number : {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGVTALRM})
    signal(number, [](int) { siglongjmp(escape, 1); });

  for (int index = 0; want[index].function; ++index)
    if (!want[index].shortVectorsOnly || vectorBytes(want[index]) < MaxBytes)
      if (const char *verdict = judge(index))
        printf("%d %s\n", index, verdict);
}
