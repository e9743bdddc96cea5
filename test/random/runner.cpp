// Runs the two builds of each generated function on the same inputs and prints
// "INDEX wrong" where they differ, or "INDEX invalid" where the reference
// faults. Usage: runner SEED
#include "harness.h"

#include <initializer_list>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>

// These mirror PRELUDE, KINDS and SLOTS in svefuzz/program.py.
using Function = void(svbool_t, svbool_t, svuint8_t, svuint8_t, svuint8_t,
                      uint8_t *m, uint8_t *m2, uint8_t *a, uint8_t *b,
                      uint64_t n, uint64_t s, const uint8_t *in, uint8_t *out);
struct Entry {
  void *function;
  int argumentKind, memoryKind, elementBytes, maxVectorBytes;
  const char *slotKinds;
};
extern const Entry want[], got[];

namespace {
constexpr int KindCount = 7, Slots = 16, InputSets = 14;
constexpr Lanes Kinds[KindCount] = {{1, false}, {2, false}, {4, false},
                                    {8, false}, {2, true},  {4, true},
                                    {8, true}};
constexpr int MappedBytes = 8192, GuardBytes = 65536;

struct InputSet {
  Inputs byKind[KindCount];
  alignas(16) uint8_t vectors[KindCount][3][MaxBytes];
} sets[InputSets];

struct Side {
  uint8_t *end; // An unmapped page starts here.
  alignas(16) uint8_t out[Slots][MaxBytes];
} wanted, actual;

sigjmp_buf escape;
int seed;

int memoryBytes() { return 24 * svcntb() + 768; }

// Zero, less than a vector, exact multiples and their neighbours.
uint64_t elementCount(int round, int elementBytes) {
  const uint64_t lanes = svcntb() / elementBytes, any = seed * 7 + round;
  const uint64_t counts[InputSets] = {0,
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
  return counts[(round + seed) % InputSets];
}

void run(const Entry &entry, Side &side, int round) {
  const InputSet &set = sets[round];
  const Inputs &in = set.byKind[entry.argumentKind];
  const int size = memoryBytes(), vector = svcntb();
  uint8_t *const begin = side.end - size;
  for (int at = 0; at < size; at += MemoryBytes)
    memcpy(begin + at, set.byKind[entry.memoryKind].memory,
           size - at < MemoryBytes ? size - at : MemoryBytes);
  for (int slot = 0; entry.slotKinds[slot]; ++slot)
    memset(side.out[slot], 0x11, vector);

  const uint64_t n = elementCount(round, entry.elementBytes);
  const int overlaps[] = {0, 8, vector, 2 * vector + 8, 4 * vector};
  const int apart = overlaps[round % 5];
  uint8_t *const m = begin + 2 * vector;
  uint8_t *const last = side.end - n * entry.elementBytes;
  uint64_t s;
  memcpy(&s, set.byKind[round % 4].s, sizeof s);
  const svbool_t all = svptrue_b8();
  reinterpret_cast<Function *>(entry.function)(
      predicate(in.pg), predicate(in.q), svld1(all, in.x), svld1(all, in.y),
      svld1(all, in.z), m, m + apart, last - (round & 1 ? apart : 0),
      last - (round & 1 ? 0 : apart), n, s, set.vectors[0][0], side.out[0]);
}

bool agree(const Entry &entry) {
  for (int slot = 0; entry.slotKinds[slot]; ++slot)
    if (!same(wanted.out[slot], actual.out[slot], svcntb(),
              Kinds[entry.slotKinds[slot] - '0'], nullptr))
      return false;
  const int size = memoryBytes();
  return same(wanted.end - size, actual.end - size, size,
              Kinds[entry.memoryKind], nullptr);
}

// What is amiss with a function, or null.
const char *judge(int index) {
  const char *volatile onSignal = "invalid";
  if (sigsetjmp(escape, 1))
    return onSignal;
  const itimerval limit{{}, {2, 0}};
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
  for (int round = 0; round < InputSets; ++round) {
    onSignal = "invalid";
    run(want[index], wanted, round);
    onSignal = "wrong";
    run(got[index], actual, round);
    if (!agree(want[index]))
      return "wrong";
  }
  return nullptr;
}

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

int main(int, char **argv) {
  seed = atoi(argv[1]);
  for (int round = 0; round < InputSets; ++round)
    for (int kind = 0; kind < KindCount; ++kind) {
      Inputs &in = sets[round].byKind[kind];
      fill(in, Kinds[kind], seed * InputSets + round);
      const uint8_t *vectors[] = {in.x, in.y, in.z};
      for (int k = 0; k < 3; ++k)
        memcpy(sets[round].vectors[kind][k], vectors[k], MaxBytes);
    }
  wanted.end = mapBeforeGuard();
  actual.end = mapBeforeGuard();
  for (int number : {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGVTALRM})
    signal(number, [](int) { siglongjmp(escape, 1); });

  for (int index = 0; want[index].function; ++index)
    if (svcntb() <= uint64_t(want[index].maxVectorBytes))
      if (const char *verdict = judge(index))
        printf("%d %s\n", index, verdict);
}
