// The corpus's marks, as a stopwatch that leaves out the time of reading the clock.
#include <stdio.h>
#include <time.h>

static long now() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

extern "C" void corpus_mark() {
  static long start, reading = 1000000;
  if (start) {
    const long passed = now() - start - reading;
    // The clock ticks in steps of up to 10 ns.
    printf("kernel %ld ns\n", passed < 10 ? 10 : passed);
    start = 0;
    return;
  }
  for (int i = 0; i < 20; ++i) {
    const long first = now(), passed = now() - first;
    reading = passed < reading ? passed : reading;
  }
  start = now();
}
