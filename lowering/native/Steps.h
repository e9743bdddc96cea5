// The steps of a native build, in the order in which they run.

#ifndef SVEFOLD_LOWERING_NATIVE_STEPS_H
#define SVEFOLD_LOWERING_NATIVE_STEPS_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace llvm {
class MCSubtargetInfo;
class TargetTransformInfo;
} // namespace llvm

namespace svefold::native {

/// One module on its way to the host.
struct Build {
  llvm::Module &M;
  const llvm::MCSubtargetInfo &Host;
  unsigned VScale;
  bool Refused = false;

  /// \p Feature is such as "+avx2".
  bool hostHas(llvm::StringRef Feature) const;
  /// Reports that \p What, at the instruction or global \p Where, has no exact
  /// native form.
  void refuse(const llvm::Value *Where, const llvm::Twine &What);
};

inline bool isOneOf(llvm::StringRef Name, llvm::StringRef Words) {
  return llvm::is_contained(llvm::split(Words, ' '), Name);
}

/// Such as "kernel.c:12:5", for an instruction or a global.
std::string sourceLocation(const llvm::Value *Where, const llvm::Module &M);

/// Runs the steps from replaceAssembly to makeFloatsExact.
void retarget(llvm::Module &M, llvm::StringRef Settings);

void replaceAssembly(Build &Job);
void adaptLibraryCalls(Build &Job);
/// Whether \p Name is a function of the C library on complex doubles.
bool isComplexFunction(llvm::StringRef Name);
void guardBoundary(Build &Job);
bool isVaList(const llvm::Type *Ty);
void adaptVariadics(Build &Job);
/// Leaves no scalable type and no AArch64 intrinsic.
void lowerVectors(Build &Job);
void makeFloatsExact(Build &Job);

/// Between LLVM's passes: keeps predicates at the width of their lanes.
bool narrowPredicates(llvm::Function &F);
/// After them: gives masked accesses that the host lacks a fast path.
bool outlineMaskedAccesses(llvm::Function &F,
                           const llvm::TargetTransformInfo &Costs);
/// Also after them. A predicate on the stack has a byte for each lane, yet the
/// back end would reuse that slot for a variable that it is stored to.
bool copyPredicateArguments(llvm::Function &F);

} // namespace svefold::native

#endif
