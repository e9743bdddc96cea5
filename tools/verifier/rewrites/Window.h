// Copies code before and after a change into a module of its own: the whole
// function, or only what lies near one rewrite.

#ifndef SVEFOLD_TOOLS_VERIFIER_REWRITES_WINDOW_H
#define SVEFOLD_TOOLS_VERIFIER_REWRITES_WINDOW_H

#include "intrinsics/Changes.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace svefold::verify {

/// How far a window reaches from its rewrite.
struct Reach {
  /// Levels of operands, and how many users.
  unsigned Operands, Users;
  /// How many accesses to memory on each side.
  unsigned Accesses;
};

class Excerpt : llvm::ValueMaterializer {
public:
  explicit Excerpt(const llvm::Module &From);
  virtual ~Excerpt() = default;

  /// Callees become declarations.
  llvm::Function *copy(const llvm::Function &F);
  void takeWhole(const Replacement &R);
  /// Straight-line code, whose arguments are all that flows in and whose result
  /// is all that flows out. It has more inputs than the real code can meet, so
  /// a proof carries over and a difference may not. False if there is no
  /// window.
  bool takeWindow(const Replacement &R, Reach Far);
  bool isUnchanged() const;

  llvm::Function *Before = nullptr, *After = nullptr;

private:
  llvm::Value *materialize(llvm::Value *V) override;
  llvm::Function *declare(llvm::FunctionType *Ty, const llvm::Function &Like);
  llvm::Instruction *clone(const llvm::Instruction &I, llvm::BasicBlock &Into);
  void remap(llvm::Function &F);
  /// Undoes or completes \p R in the copy that was made last.
  void settle(const Replacement &R, bool Applies);

  llvm::Module Copies;
  llvm::ValueToValueMapTy Map;
};

} // namespace svefold::verify

#endif
