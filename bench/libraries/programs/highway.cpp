// Kernels over Highway's math, dot and algo headers.
#include "hot.h"

#include <hwy/highway.h>

#include <hwy/contrib/algo/copy-inl.h>
#include <hwy/contrib/algo/find-inl.h>
#include <hwy/contrib/algo/transform-inl.h>
#include <hwy/contrib/dot/dot-inl.h>
#include <hwy/contrib/math/math-inl.h>

static_assert(HWY_TARGET <= HWY_SVE && HWY_TARGET >= HWY_SVE2_128,
              "Highway chose a target without SVE");

using namespace hwy::HWY_NAMESPACE;
template <class T> constexpr ScalableTag<T> Tag;

#define MAP(name, T, expression)                                               \
  HOT(name, T, Transform2(Tag<T>, out, n, a, b,                                \
                          [](auto d, auto, auto x, auto y) {                   \
                            return expression;                                 \
                          }))

int main(int argc, char **) {
  hot::tracing = argc > 1;
  MAP("exp", float, Exp(d, x));
  MAP("log", float, Log(d, x));
  MAP("sin", float, Sin(d, x));
  MAP("tanh", float, Tanh(d, x));
  MAP("atan", float, Atan(d, x));
  MAP("log1p-f64", double, Log1p(d, x));
  MAP("cos-f64", double, Cos(d, x));
  MAP("axpy", float, MulAdd(Set(d, 2.5f), x, y));
  MAP("average", uint8_t, AverageRound(x, SaturatedAdd(x, y)));
  MAP("clamp", int32_t, Clamp(Sub(x, y), Set(d, -1000), Set(d, 1 << 28)));
  HOT("dot", float, *out = Dot::Compute<0>(Tag<float>, a, b, n));
  HOT("dot-f64", double, *out = Dot::Compute<0>(Tag<double>, a, b, n));
  HOT("find", uint32_t, *out = Find(Tag<uint32_t>, a[n - 1], a, n));
  HOT("fill", uint16_t, Fill(Tag<uint16_t>, *a, n, out));
  HOT("copy-if", int32_t,
      CopyIf(Tag<int32_t>, a, n, out,
             [](auto d, auto x) { return TestBit(x, Set(d, 4)); }));
}
