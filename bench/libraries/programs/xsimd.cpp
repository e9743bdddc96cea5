// xsimd's arithmetic and math functions, checked against scalar code.
#include "hot.h"

#include <cmath>
#include <xsimd/xsimd.hpp>

static_assert(XSIMD_WITH_SVE, "xsimd chose code without SVE");

namespace {
bool right = true;

template <class T, class Function>
void map(const T *a, const T *b, T *out, size_t n, Function function) {
  using Batch = xsimd::batch<T, xsimd::sve>;
  for (size_t i = 0; i < n; i += Batch::size)
    function(Batch::load_unaligned(a + i), Batch::load_unaligned(b + i)).store_unaligned(out + i);
}

template <class T, class Function>
void check(const T *a, const T *b, const T *out, size_t n, Function function) {
  const double tolerance = 64 * std::numeric_limits<T>::epsilon();
  for (size_t i = 0; i < n; ++i) {
    const double wanted = T(function(a[i], b[i]));
    right &= std::abs(out[i] - wanted) <= tolerance * (1 + std::abs(wanted));
  }
}
} // namespace

#define MAP(name, T, vector, scalar)                                           \
  HOT(name, T, map(a, b, out, n, [](auto x, auto y) { return vector; });       \
      if (!hot::tracing) check(a, b, out, n, [](T x, T y) { return scalar; }))

int main(int argc, char **) {
  hot::tracing = argc > 1;
  MAP("exp", float, xsimd::exp(x), std::exp(x));
  MAP("log", float, xsimd::log(x), std::log(x));
  MAP("sin", float, xsimd::sin(x), std::sin(x));
  MAP("tanh", float, xsimd::tanh(x), std::tanh(x));
  MAP("erf", float, xsimd::erf(x), std::erf(x));
  MAP("atan-f64", double, xsimd::atan(x), std::atan(x));
  MAP("hypot-f64", double, xsimd::hypot(x, y), std::hypot(x, y));
  MAP("mean", float, (x + y) / 2.0f, (x + y) / 2.0f);
  MAP("divide", int32_t, (x - y) / 10, (x - y) / 10);
  MAP("select", int16_t, xsimd::select(x > y, x, y), x > y ? x : y);
  MAP("mix", uint32_t, (x ^ (x >> 15)) * 0x2c1b3c6du + y, (x ^ (x >> 15)) * 0x2c1b3c6du + y);
  return !right;
}
