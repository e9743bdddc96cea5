// FLAGS: -std=c++20
// The splat and the predicate do not change, so LICM hoists them over the
// suspension.
#include <arm_sve.h>
#include <coroutine>

struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> h;
};

static void scale(int *p, int by, int n) {
  svbool_t pg = svwhilelt_b32(0, n);
  svst1(pg, p, svmul_x(svptrue_b32(), svld1(pg, p), by));
}

Task job(int *p, int by, int n, int rounds) {
  for (int i = 0; i < rounds; i++) {
    scale(p, by, n);
    co_await std::suspend_always{};
  }
}

int data[64] = {1, 2, 3, 4};
volatile int three = 3;

int main() {
  Task t = job(data, three, three, three);
  while (!t.h.done())
    t.h.resume();
  return data[0] != 27 || data[2] != 81 || data[3] != 4;
}
