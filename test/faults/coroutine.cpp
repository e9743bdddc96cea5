// FLAGS: -std=c++20
// No SVE value is live across the suspension in the source; load_at_hand makes
// one.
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

static void save(int *to, const int *from) {
  svst1(svptrue_b32(), to, svld1(svptrue_b32(), from));
}

static int sum3(const int *p) {
  return svaddv(svwhilelt_b32(0, 3), svld1(svwhilelt_b32(0, 3), p));
}

Task job(const int *in, int *out) {
  int keep[64];
  save(keep, in);
  co_await std::suspend_always{};
  *out = sum3(keep);
}

int in[64] = {1, 2, 3, 4};

int main() {
  int out = 0;
  Task t = job(in, &out);
  while (!t.h.done())
    t.h.resume();
  return out != 6;
}
