// Each change that SVEFold chooses to make is announced here first, so that a
// tool can watch it or refuse it.

#ifndef SVEFOLD_INTRINSICS_CHANGES_H
#define SVEFOLD_INTRINSICS_CHANGES_H

#include "llvm/IR/DebugLoc.h"
#include "llvm/IR/Function.h"

namespace svefold {

struct Change {
  enum Kind { Rewrite, Lowering, Loop } Is;
  /// The rule, the intrinsic or the loop transform.
  llvm::StringRef Name;
  const llvm::Function &In;
  llvm::DebugLoc Where;
};

/// A rewrite or a lowering that is about to be made. The function holds both
/// the old code and the new.
struct Replacement {
  llvm::StringRef Name;
  llvm::Instruction &Old;
  llvm::Value *New;
  llvm::ArrayRef<llvm::Instruction *> Created;
};

struct ChangeListener {
  virtual ~ChangeListener() = default;
  virtual bool allows(const Change &) { return true; }
  virtual void replaces(const Replacement &) {}

  /// For the whole process; null for none.
  static inline ChangeListener *Current = nullptr;
};

/// A pass asks this last of all, and makes the change if it may.
inline bool mayMake(const Change &C) {
  return !ChangeListener::Current || ChangeListener::Current->allows(C);
}

/// The annotation that keeps a function as written, and then its attribute.
constexpr llvm::StringLiteral SkipMark = "svefold-off";
inline bool isSkipped(const llvm::Function &F) {
  return F.hasFnAttribute(SkipMark);
}

} // namespace svefold

#endif
