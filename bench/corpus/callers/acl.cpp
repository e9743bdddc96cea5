// Tensors of one row of n elements.
#include "harness.h"
#include "arm_compute/core/ITensor.h"
#include "arm_compute/core/TensorInfo.h"
#include "arm_compute/core/Window.h"
#include "arm_compute/function_info/ActivationLayerInfo.h"
#include "src/core/ITensor.cpp"
#include "src/core/Rounding.cpp"
#include "src/core/TensorInfo.cpp"

using namespace arm_compute;
using Function = ActivationLayerInfo::ActivationFunction;
using T = ITensor *;
using W = const Window &;

struct Row : ITensor {
  Row(DataType type, size_t n, float scale)
      : about(TensorShape(n), 1, type, QuantizationInfo(scale, type == DataType::QASYMM8 ? 10 : 0)),
        data((uint8_t *)::buffer(type == DataType::F32 ? Floats : Samples, 2 * n)) {}
  ITensorInfo *info() const override { return &about; }
  ITensorInfo *info() override { return &about; }
  uint8_t *buffer() const override { return data; }
  mutable TensorInfo about;
  uint8_t *data;
};

#define KERNEL(name, type, parameters, ...) \
  IMPORT void (*const corpus_##name) parameters; \
  CASE(name) { \
    Row a(DataType::type, n, .02f), b(DataType::type, n, .03f), out(DataType::type, n, .05f); \
    Window row, once; \
    row.set(0, Window::Dimension(0, n, 1)); \
    ActivationLayerInfo none; \
    void *scratch = buffer(Zeros, 4 * n + 1024); \
    MEASURE(corpus_##name(__VA_ARGS__)); \
  }
#define ADD(name, type) KERNEL(name, type, (T, T, T, const ConvertPolicy &, W), &a, &b, &out, ConvertPolicy::SATURATE, row)
ADD(add_f32, F32) ADD(add_u8, U8) ADD(add_s16, S16) ADD(add_qasymm8, QASYMM8) ADD(add_qsymm16, QSYMM16)

#define ACTIVATE(name, type, function) \
  KERNEL(name, type, (T, T, const ActivationLayerInfo &, W), &a, &out, ActivationLayerInfo(Function::function, .7f, .2f), row)
ACTIVATE(relu_f32, F32, LU_BOUNDED_RELU) ACTIVATE(logistic_f32, F32, LOGISTIC)
ACTIVATE(relu_qasymm8, QASYMM8, LU_BOUNDED_RELU) ACTIVATE(logistic_qasymm8, QASYMM8, LOGISTIC)
ACTIVATE(relu_qsymm16, QSYMM16, LU_BOUNDED_RELU) ACTIVATE(logistic_qsymm16, QSYMM16, LOGISTIC)

#define BINARY(name, type, op) KERNEL(name, type, (T, T, T, ArithmeticOperation, W), &a, &b, &out, ArithmeticOperation::op, row)
BINARY(max_f32, F32, MAX) BINARY(squared_diff_s32, S32, SQUARED_DIFF) BINARY(max_qasymm8, QASYMM8, MAX)
KERNEL(greater_f32, F32, (T, T, T, ComparisonOperation, W), &a, &b, &out, ComparisonOperation::Greater, row)

#define UNARY(name, type, op) KERNEL(name, type, (T, T, W, ElementWiseUnary), &a, &out, row, ElementWiseUnary::op)
UNARY(rsqrt_f32, F32, RSQRT) UNARY(abs_s32, S32, ABS)

KERNEL(largest_f32, F32, (T, T, W), &a, &out, row)
KERNEL(largest_u8, U8, (T, T, W), &a, &out, row)
#define SOFTMAX(name, type) \
  KERNEL(name, type, (T, T, void *, T, float, bool, W), &a, &b, scratch, &out, 1.f, false, once)
SOFTMAX(softmax_f32, F32) SOFTMAX(softmax_qasymm8, QASYMM8)
KERNEL(batch_norm_f32, F32, (T, T, T, T, T, T, float, ActivationLayerInfo &, W), &a, &out, &b, &b, &a, &a, .01f, none, row)
