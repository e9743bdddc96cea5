// Eigen's array expressions, reductions and products.
#include "hot.h"

#include <Eigen/Core>

namespace {
template <class T> auto array(const T *at, size_t n) {
  return Eigen::Map<const Eigen::ArrayX<T>>(at, n);
}
template <class T> auto array(T *at, size_t n) {
  return Eigen::Map<Eigen::ArrayX<T>>(at, n);
}
} // namespace

#define MAP(name, T, expression)                                               \
  HOT(name, T, auto x = array(a, n), y = array(b, n);                          \
      array(out, n) = expression)

int main(int argc, char **) {
  using Matrix = Eigen::Map<Eigen::MatrixXf>;
  using ConstMatrix = Eigen::Map<const Eigen::MatrixXf>;
  hot::tracing = argc > 1;
  MAP("axpy", float, 2.5f * x + y);
  MAP("normalise", float, (x - 1.0f) / 4.0f);
  MAP("exp", float, x.exp());
  MAP("log", float, x.log());
  MAP("sin", float, x.sin());
  MAP("tanh", float, x.tanh());
  MAP("clamp", int32_t, (x - y).abs().min(1 << 28));
  HOT("dot", float, *out = (array(a, n) * array(b, n)).sum());
  HOT("max", float, *out = array(a, n).maxCoeff());
  HOT("gemv", float, const int s = std::sqrt(n);
      array(out, s).matrix().noalias() = ConstMatrix(a, s, s) * array(b, s).matrix());
  HOT("gemm", float, const int s = std::sqrt(n);
      Matrix(out, s, s).noalias() = ConstMatrix(a, s, s) * ConstMatrix(b, s, s));
}
