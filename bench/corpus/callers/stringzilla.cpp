// n bytes of lower-case words. What is searched for is at the far end.
#include "harness.h"
#include <string.h>

#define TEXT(name, Result, parameters, prepare, ...) \
  IMPORT Result (*const corpus_##name) parameters; \
  CASE(name) { \
    char *a = BUFFER(char, Text, n), *b = BUFFER(char, Text, n), *result; \
    auto *out = BUFFER(size_t, Zeros, 16 * n + 1024); \
    prepare; \
    MEASURE(result = (char *)corpus_##name(__VA_ARGS__)); \
    keep(result >= a && result <= a + n ? result - a : size_t(result)); \
  }
#define WRITE(name, parameters, prepare, ...) \
  IMPORT void (*const corpus_##name) parameters; \
  CASE(name) { \
    char *a = BUFFER(char, Text, n + 8), *b = BUFFER(char, Bytes, n + 256); \
    prepare; \
    MEASURE(corpus_##name(__VA_ARGS__)); \
  }
using S = const char *;
static const char needle[] = "Needle";
static const uint64_t capitals[4] = {0, 0x7fffffe};
static void place(char *text, size_t n, bool atEnd, size_t length) {
  if (n >= length) memcpy(text + (atEnd ? n - length : 0), needle, length);
}

TEXT(equal_sve, size_t, (S, S, size_t), memcpy(b, a, n), a, b, n)
TEXT(find_byte_sve, S, (S, size_t, S), place(a, n, true, 1), a, n, needle)
TEXT(rfind_byte_sve, S, (S, size_t, S), place(a, n, false, 1), a, n, needle)
TEXT(find_sve, S, (S, size_t, S, size_t), place(a, n, true, 3), a, n, needle, 3)
TEXT(rfind_sve, S, (S, size_t, S, size_t), place(a, n, false, 6), a, n, needle, 6)
TEXT(find_byteset_sve2, S, (S, size_t, const void *), place(a, n, true, 1), a, n, capitals)
TEXT(rfind_byteset_sve2, S, (S, size_t, const void *), place(a, n, false, 1), a, n, capitals)
TEXT(bytesum_sve, size_t, (S, size_t), , a, n)
TEXT(bytesum_sve2, size_t, (S, size_t), , a, n)
TEXT(utf8_count_sve2, size_t, (S, size_t), , a, n)
TEXT(utf8_seek_sve2, S, (S, size_t, size_t), , a, n, n - 1)
TEXT(utf8_decode_sve2, S, (S, size_t, void *, size_t, size_t *), , a, n, out + 1, n, out)
#define TOKENS(name) TEXT(name, size_t, (S, size_t, size_t *, size_t *, size_t, size_t *), , a, n, out + 1, out + 1 + n, n, out)
TOKENS(utf8_newlines_sve2) TOKENS(utf8_whitespaces_sve2) TOKENS(utf8_delimiters_sve2)
WRITE(fill_sve, (char *, size_t, uint8_t), , a + 1, n, 7)
WRITE(copy_sve, (char *, S, size_t), , a, b, n)
WRITE(move_sve, (char *, S, size_t), , a + 5, a, n)
WRITE(lookup_sve, (char *, size_t, S, S), , a, n, a, b)
