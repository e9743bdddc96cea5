// The calls that the table's sweeps try: each form at each type, with
// immediates.

#ifndef SVEFOLD_TEST_DIFFERENTIAL_CASES_H
#define SVEFOLD_TEST_DIFFERENTIAL_CASES_H

#include "intrinsics/Table.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/Regex.h"
#include <optional>
#include <vector>

namespace svefold {

struct Case {
  const Form *Use;
  llvm::FunctionType *Signature;
  /// For each argument, its value if it is an immediate.
  llvm::SmallVector<std::optional<uint64_t>, 6> Immediates;

  /// Such as `ext nxv4i32 #3`.
  std::string name() const;
  /// Whether the instruction exists at this vector length.
  bool runsAt(unsigned VScale) const;
  /// The fewest target features that its row claims to need.
  std::string features() const;
  /// Calls the intrinsic. \p Args has a placeholder for each immediate.
  llvm::Value *call(llvm::IRBuilderBase &B,
                    llvm::ArrayRef<llvm::Value *> Args) const;
};

inline bool isPredicate(llvm::Type *Ty) {
  return Ty->isVectorTy() && Ty->isIntOrIntVectorTy(1);
}

/// The function that stands for the case numbered \p Index, and back.
std::string functionName(size_t Index);
size_t caseNumber(const llvm::Function &F);

enum class Sampling { One, Edges, All };

/// The cases of the intrinsics whose names match \p Only.
std::vector<Case> allCases(llvm::LLVMContext &Context, const llvm::Regex &Only,
                           Sampling Immediates);

} // namespace svefold

#endif
