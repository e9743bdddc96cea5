// The frame of each library's program. Without arguments, every kernel runs at
// many sizes and prints a digest of what it wrote. With one, it runs once
// between calls of hot_mark, which an instruction trace can be cut at.
#include <initializer_list>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#ifdef HOT_TIMED // Then, with an argument, each kernel prints its shortest time.
#include <algorithm>
#include <chrono>
#endif

extern "C" __attribute__((noinline)) inline void hot_mark() {
  asm volatile("" ::: "memory");
}

namespace hot {
constexpr size_t Capacity = 1088, TracedSize = 1003;
inline bool tracing;

template <class T> struct Arrays {
  alignas(256) T a[Capacity], b[Capacity], out[Capacity];

  // Floats are in (0, 8), where every tested function is defined.
  Arrays() {
    uint64_t state = 1;
    for (size_t i = 0; i < Capacity; ++i)
      for (T *array : {a, b}) {
        state = state * 6364136223846793005 + 1442695040888963407;
        array[i] = T(0.5) ? T((state >> 48) + 1) / T(8193) : T(state >> 33);
      }
  }
};

template <class T> using Kernel = void (*)(const T *, const T *, T *, size_t);

template <class T> void run(const char *name, Kernel<T> volatile kernel) {
  static Arrays<T> data;
#ifdef HOT_TIMED
  if (tracing) {
    using Clock = std::chrono::steady_clock;
    auto best = Clock::duration::max();
    for (int round = 0; round < 8; ++round) {
      auto start = Clock::now();
      for (int i = 0; i < 16; ++i)
        kernel(data.a, data.b, data.out, TracedSize);
      best = std::min(best, Clock::now() - start);
    }
    printf("%s %.1f ns\n", name, best.count() / 16.0);
    return;
  }
#endif
  if (tracing) {
    hot_mark();
    kernel(data.a, data.b, data.out, TracedSize);
    hot_mark();
    puts(name);
    return;
  }
  uint64_t digest = 0;
  for (size_t n : {1, 3, 4, 16, 63, 64, 65, 257, 1003}) {
    memset(data.out, 0, sizeof data.out);
    kernel(data.a, data.b, data.out, n);
    for (size_t i = 0; i < sizeof data.out; ++i)
      digest = digest * 1000003 + reinterpret_cast<uint8_t *>(data.out)[i];
  }
  printf("%s %016lx\n", name, digest);
}
} // namespace hot

#define HOT(name, T, ...)                                                      \
  hot::run<T>(name, [](const T *a, const T *b, T *out, size_t n) {             \
    __VA_ARGS__;                                                               \
  })
