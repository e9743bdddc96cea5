// Compares what two functions do on one concrete input. Every difference that
// is reported comes from here, whatever suggested the input.

#ifndef SVEFOLD_TOOLS_VERIFIER_DECIDE_OBSERVE_H
#define SVEFOLD_TOOLS_VERIFIER_DECIDE_OBSERVE_H

#include "tools/verifier/Behaviour.h"
#include "tools/verifier/Verify.h"
#include "tools/verifier/terms/Sample.h"

namespace svefold::verify {

/// Both functions, on the inputs that make one case.
struct Pair {
  std::vector<Cells> Arguments;
  Behaviour Old, New;
  /// What holds of the inputs of the case.
  std::vector<Expr> Assumed;
  /// What the initial memory holds in it, whatever a sample says.
  std::vector<Written> Fields;
  /// For Touch::Through: the arguments that only the new one has `restrict`.
  std::vector<unsigned> NewlyRestricted, Restricted;
};

class Observer {
public:
  Observer(Terms &T, Pair &Both);
  /// Nothing unless it is sure, whatever the contract leaves open.
  std::optional<Difference> compare(const Sample &S);
  /// The same difference, on an input with as many zeros as can be.
  Difference simplest(Sample S);
  /// Whether the last input was one of the case, with a defined result.
  bool WasValid = false;

private:
  /// A byte that is touched, and how.
  struct Use {
    uint64_t Address;
    const Touch *By;
  };
  std::vector<Use> usesOf(const Behaviour &Did, bool &IsOpen) const;
  bool keepsPromises(llvm::ArrayRef<Use> Uses, const Behaviour &Did,
                     llvm::ArrayRef<unsigned> Restricted) const;
  bool differ(Word Old, Word New, FloatKind Float) const;
  std::optional<Difference> inTouches(llvm::ArrayRef<Use> Old,
                                      llvm::ArrayRef<Use> New) const;
  std::optional<Difference> inResult() const;
  std::optional<Difference> inMemory() const;
  Sample withPlainPointers(Sample S) const;

  Pair &Both;
  Evaluator Values;
};

} // namespace svefold::verify

#endif
