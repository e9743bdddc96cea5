// Answers the requests in the file argv[1], in the file argv[2].

#include "runner.h"
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

// Each case's function, and the adapter that moves its values from and to
// memory.
extern void *const Functions[];
extern void (*const Adapters[])(void *Function, void *Arguments, void *Result);

enum { Words = ArenaSize / 8 };

static sigjmp_buf Recovery;
static void recover(int Signal) { siglongjmp(Recovery, Signal); }

static uint64_t mix(uint64_t Bits) {
  return (Bits ^ Bits >> 29) * 0x9e3779b97f4a7c15 + 1;
}

static struct Reply answer(struct Request Next, void *Arguments, void *Result) {
  uint64_t *Arena = (uint64_t *)ArenaStart;
  for (int I = 0; Next.UsesArena && I < Words; ++I)
    Arena[I] = mix(mix(I));
  int Signal = sigsetjmp(Recovery, 0);
  if (Signal)
    return (struct Reply){Signal, 0};
  Adapters[Next.Case](Functions[Next.Case], Arguments, Result);
  uint64_t Hash = 0;
  for (int I = 0; Next.UsesArena && I < Words; ++I)
    Hash = mix(Hash + Arena[I]);
  return (struct Reply){0, Hash >> 32};
}

int main(int Count, char **Files) {
  FILE *Requests = fopen(Files[1], "rb"), *Replies = fopen(Files[2], "wb");
  char *Arena = (char *)ArenaStart;
  if (!Requests || !Replies ||
      mmap(Arena - ArenaSize, 3 * ArenaSize, PROT_NONE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED ||
      mprotect(Arena, ArenaSize, PROT_READ | PROT_WRITE)) {
    perror("runner");
    return 1;
  }
  struct sigaction Action = {.sa_handler = recover, .sa_flags = SA_NODEFER};
  sigaction(SIGILL, &Action, NULL);
  sigaction(SIGSEGV, &Action, NULL);

  static _Alignas(16) char Arguments[8 * 256], Result[4 * 256];
  struct Request Next;
  while (fread(&Next, sizeof Next, 1, Requests) &&
         fread(Arguments, Next.ArgumentBytes, 1, Requests)) {
    memset(Result, 0, Next.ResultBytes);
    struct Reply Outcome = answer(Next, Arguments, Result);
    fwrite(&Outcome, sizeof Outcome, 1, Replies);
    fwrite(Result, Next.ResultBytes, 1, Replies);
  }
  return fclose(Replies) != 0;
}
