// What a caller needs: seeded inputs, and marks around the call that is measured.
#pragma once
#include <stddef.h>
#include <stdint.h>

enum Fill { Zeros, Bytes, Samples, Text, Ascending16, Ascending32, Halves, Bfloats, Floats, Doubles };

// `count` seeded elements and some slack. The digest covers all that was handed out.
void *buffer(Fill fill, size_t count);
// Adds a result to the digest.
void keep(uint64_t value);
extern "C" void corpus_mark();

struct Case {
  Case(const char *name, void (*run)(size_t));
  const char *name;
  void (*run)(size_t);
  Case *next;
};

#define CASE(name) \
  static void run_##name(size_t); \
  static Case case_##name(#name, run_##name); \
  static void run_##name(size_t n)
#define MEASURE(...) (corpus_mark(), __VA_ARGS__, corpus_mark())
#define BUFFER(T, fill, count) static_cast<T *>(buffer(fill, count))
// A program holds one source file of a project, so the other files' functions are missing.
#define IMPORT extern "C" __attribute__((weak))
