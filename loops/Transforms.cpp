#include "loops/Transforms.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Instruction.h"

using namespace llvm;

namespace svefold {

static constexpr StringLiteral Summaries[] = {
    "each all-true copy keeps the exit that depends on the data",
    "whole vectors that the unrolled body leaves are run in blocks",
    "a floating-point minimum or maximum is taken in independent parts",
    "the all-true body runs if the step is the vector length",
    "the all-true body loads once what its stores do not change",
    "each case of an invariant choice has a loop of its own",
    "lanes are counted in a vector",
    "accesses share a base and use mul vl offsets",
    "a convert no longer waits for its destination",
    "floating-point constants are loaded with ld1r",
    "cold calls move to a function that saves the SVE registers itself",
    "a lane is broadcast without leaving the vector registers",
    "registers go to the vector path, not to the scalar loops beside it"};
static_assert(std::size(Summaries) == std::size(TransformNames));

Transforms::Transforms(const Options &Opts, StringRef Group) {
  for (size_t Index = 0; Index < Off.size(); ++Index) {
    auto IsIn = [&](ArrayRef<std::string> Names) {
      return is_contained(Names, TransformNames[Index]) ||
             is_contained(Names, Group);
    };
    Off[Index] = IsIn(Opts.Disable) || !(Opts.Only.empty() || IsIn(Opts.Only));
  }
}

OptimizationRemark remarkOf(Transform Which, const BasicBlock &Where) {
  StringRef Name = nameOf(Which);
  OptimizationRemark Remark("svefold-transforms", Name, Where.getTerminator());
  Remark << DiagnosticInfoOptimizationBase::Argument("Rule", Name) << ": "
         << Summaries[unsigned(Which)];
  return Remark;
}

} // namespace svefold
