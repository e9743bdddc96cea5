// A generic SVE kernel and one instantiation of it.
//
//   svefold compare examples/blend.cpp
//   svefold explain examples/blend.cpp --function blend
//   svefold run examples/blend.cpp --vl all --check

#include <arm_sve.h>
#include <cstdio>

// Out = (WeightA * A + WeightB * B) / (WeightA + WeightB)
template <int WeightA, int WeightB>
static void weightedMean(const float *A, const float *B, float *Out, size_t N) {
  for (size_t I = 0; I < N; I += svcntw()) {
    svbool_t Active = svwhilelt_b32(I, N);
    svfloat32_t Sum = svmul_x(Active, svld1(Active, A + I), float(WeightA));
    Sum = svmla_x(Active, Sum, svld1(Active, B + I), float(WeightB));
    svst1(Active, Out + I, svdiv_x(Active, Sum, float(WeightA + WeightB)));
  }
}

extern "C" [[gnu::noinline]] void blend(const float *A, const float *B,
                                        float *Out, size_t N) {
  weightedMean<1, 1>(A, B, Out, N);
}

int main() {
  constexpr size_t N = 1003;
  static float A[N], B[N], Out[N];
  for (size_t I = 0; I < N; ++I) {
    A[I] = float(I);
    B[I] = float(I % 7);
  }
  for (int Round = 0; Round < 100; ++Round)
    blend(A, B, Out, N);
  double Total = 0;
  for (float Value : Out)
    Total += Value;
  std::printf("%d-bit vectors: total %.1f\n", int(svcntb() * 8), Total);
}
