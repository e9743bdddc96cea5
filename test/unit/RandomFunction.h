// Seeded random functions of one block, which mix calls of every form in the
// table with generic IR.

#ifndef SVEFOLD_TEST_UNIT_RANDOMFUNCTION_H
#define SVEFOLD_TEST_UNIT_RANDOMFUNCTION_H

#include "test/differential/Cases.h"
#include "tools/prover/Sample.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/NoFolder.h"

namespace svefold {

class RandomFunctions {
public:
  /// Whether the functions are mostly arithmetic, or mostly predicate logic.
  enum Topic { Data, Predicates };

  RandomFunctions();
  /// A new function, which lives until the next call.
  llvm::Function &next(Topic About);

  Sampler Random;

private:
  template <class Range> auto oneOf(const Range &Choices) {
    return std::begin(Choices)[Random.below(std::size(Choices))];
  }
  bool oneIn(unsigned Count) { return !Random.below(Count); }
  llvm::Type *dataType(unsigned LanesPerGranule);
  llvm::Value *value(llvm::Type *Ty, unsigned Depth);
  llvm::Value *leaf(llvm::Type *Ty);
  llvm::Value *call(llvm::Type *Ty, unsigned Depth);
  llvm::Value *generic(llvm::Type *Ty, unsigned Depth);
  llvm::Value *genericPredicate(llvm::Type *Ty, unsigned Depth);

  llvm::LLVMContext Context;
  llvm::Module M;
  llvm::IRBuilder<llvm::NoFolder> B;
  /// By result type, then by whether the row works lane by lane.
  llvm::DenseMap<llvm::Type *, std::array<std::vector<Case>, 2>> Calls;
  llvm::SmallVector<llvm::Type *> Parameters;
  /// What the function has computed so far, for use a second time.
  llvm::DenseMap<llvm::Type *, llvm::SmallVector<llvm::Value *>> Made;
  llvm::Function *Current = nullptr;
  Topic About = Data;
};

} // namespace svefold

#endif
