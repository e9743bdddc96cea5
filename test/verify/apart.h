// Prints the name of a function that differs from another, or crashes.
#include "harness.h"
#include <setjmp.h>
#include <signal.h>

static sigjmp_buf crashed;
static void onCrash(int) { siglongjmp(crashed, 1); }

#define APART(old, changed)                                                    \
  signal(SIGSEGV, onCrash);                                                    \
  if (sigsetjmp(crashed, 1))                                                   \
    puts(#changed);                                                            \
  else                                                                         \
    compare(#changed, old, changed, false);
