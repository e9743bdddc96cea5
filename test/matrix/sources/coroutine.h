// Runs an expression in a coroutine, on operands that were stored before a
// suspension. No scalable value crosses it, unless the optimiser makes one.
#include <arm_sve.h>
#include <coroutine>
#include <stddef.h>

#define INLINE static inline __attribute__((always_inline))

struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
    // So that nothing needs the C++ runtime.
    static void *operator new(size_t size) { return __builtin_malloc(size); }
    static void operator delete(void *frame) { __builtin_free(frame); }
  };
  std::coroutine_handle<promise_type> handle;
};

template <class T> struct Operands {
  static constexpr int Lanes = 256 / sizeof(T);
  alignas(16) T pg[Lanes], q[Lanes], x[Lanes], y[Lanes], z[Lanes],
      result[Lanes];
  T s, *m;
  uint64_t n;
};

template <class T> INLINE void copyVector(T *to, const T *from) {
  svst1(svptrue_b8(), to, svld1(svptrue_b8(), from));
}

// The active lanes of x come from the copy, which invites forwarding.
template <auto F, class R, class V, class T>
INLINE void finish(const T *copy, Operands<T> &in) {
  const svbool_t pg = *(const svbool_t *)in.pg;
  V x = svsel(pg, svld1(pg, copy), *(V *)in.x);
  *(R *)in.result =
      F(pg, *(svbool_t *)in.q, x, *(V *)in.y, *(V *)in.z, in.s, in.m, in.n);
}

template <auto F, class R, class V, class T> Task job(Operands<T> &in) {
  T copy[Operands<T>::Lanes];
  copyVector(copy, in.x);
  co_await std::suspend_always{};
  finish<F, R, V>(copy, in);
}

template <auto F, class V, class T>
auto suspending(svbool_t pg, svbool_t q, V x, V y, V z, T s, T *m, uint64_t n) {
  using R = decltype(F(pg, q, x, y, z, s, m, n));
  Operands<T> in;
  *(svbool_t *)in.pg = pg, *(svbool_t *)in.q = q;
  *(V *)in.x = x, *(V *)in.y = y, *(V *)in.z = z;
  in.s = s, in.m = m, in.n = n;
  Task task = job<F, R, V>(in);
  task.handle.resume();
  task.handle.destroy();
  return *(R *)in.result;
}
