// What a loop's scalars and predicates are while its vectors are still full.
//
// ScalarEvolution cannot say: a step of `svcntp(pg)` or `min(n, svcntw())` is
// constant only until the tail, and a 32-bit counter may wrap after it. Here
// each fact comes with the limits within which it is true. SCEV serves only as
// the algebra of values known on entry, so no expression holds a recurrence.

#ifndef SVEFOLD_LOOPS_STEADYSTATE_H
#define SVEFOLD_LOOPS_STEADYSTATE_H

#include "loops/Limit.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/IntrinsicInst.h"

namespace svefold {

/// An integer or pointer that is `Start + k * Step` in iteration k.
struct Affine {
  const llvm::SCEV *Start, *Step;
  Limits Needs;
};

/// A predicate with every lane of some element size active.
struct FullPredicate {
  /// Active lanes in each 128 bits.
  unsigned Lanes;
  Limits Needs;
};

bool isWhile(llvm::Value *V);

class SteadyState {
public:
  /// \p L must have a preheader and one latch.
  SteadyState(llvm::Loop &L, llvm::ScalarEvolution &SE,
              std::optional<Guess> Given = std::nullopt);

  std::optional<Affine> affine(llvm::Value *V);
  std::optional<FullPredicate> full(llvm::Value *V);
  /// The limits within which \p Condition is \p Outcome.
  std::optional<Limits> decide(llvm::Value *Condition, bool Outcome);

  /// The header's affine phis and its full predicates. Every answer above also
  /// relies on phiNeeds().
  const auto &inductions() const { return Inductions; }
  const auto &fullPhis() const { return FullPhis; }
  const Limits &phiNeeds() const { return PhiNeeds; }
  /// Unknown masks of `ptest`s, whose first lanes decide() has taken as active.
  llvm::ArrayRef<llvm::Value *> trustedMasks() const {
    return TrustedMasks.getArrayRef();
  }

private:
  void guessPhis();
  void guessTrailingInductions();
  bool confirmPhis();

  Affine invariant(const llvm::SCEV *S) const;
  Affine sum(const Affine &A, const Affine &B) const;
  std::optional<Affine> product(const Affine &A, const Affine &B) const;
  Affine extreme(llvm::Type *Ty, bool Signed, bool Greatest) const;
  const llvm::SCEV *resize(const llvm::SCEV *S, llvm::Type *Ty,
                           bool Signed) const;
  std::optional<Quantity> quantityOf(llvm::Value *V);
  bool isSame(const llvm::SCEV *A, const llvm::SCEV *B) const;

  std::optional<Affine> evaluateInvariant(llvm::Value *V);
  std::optional<Affine> evaluate(llvm::Instruction &I);
  std::optional<Affine> activeLanes(llvm::Value *P, llvm::Value *Q,
                                    llvm::Type *Ty);
  std::optional<Affine> narrowCounter(llvm::Instruction &I);
  std::optional<Affine> arithmetic(llvm::Instruction &I, llvm::Type *Ty,
                                   bool Signed);
  std::optional<Affine> extended(llvm::Value *V, llvm::Type *Ty, bool Signed);
  std::optional<Affine> address(llvm::GetElementPtrInst &GEP);
  std::optional<Affine> quotient(llvm::Value *V, uint64_t Divisor, bool Signed);
  std::optional<Affine> unmasked(llvm::Value *V, uint64_t Mask);
  std::optional<Affine> unclamped(llvm::MinMaxIntrinsic &Clamp);
  std::optional<Affine> unclamped(llvm::SelectInst &Select);
  std::optional<Affine> unsaturated(llvm::IntrinsicInst &Call);

  std::optional<Limits> decideCompare(llvm::ICmpInst &Compare, bool Outcome);
  std::optional<Limits> someActive(llvm::Value *Predicate, bool AtTop,
                                   bool AtBottom);

  /// Adds to \p Needs what keeps `Low + Gap <= High`, without wrapping.
  bool requireOrder(Limits &Needs, const Affine &Low, const Affine &High,
                    Quantity Gap, bool Signed) const;
  /// The same, where one side is only the end of a type's range.
  bool requireRange(Limits &Needs, const Affine &Low, const Affine &High,
                    Quantity Gap, bool Signed) const;
  bool requireNoWrap(Limits &Needs, const Affine &A, bool Signed) const;

  llvm::Loop &L;
  llvm::ScalarEvolution &SE;
  VScaleRange VScale;
  std::optional<Guess> Given;
  /// While the steps of phis are being guessed, every limit is taken as met.
  bool Guessing = false;
  unsigned Depth = 0, ConditionDepth = 0;
  llvm::MapVector<llvm::PHINode *, Affine> Inductions;
  llvm::MapVector<llvm::PHINode *, unsigned> FullPhis;
  Limits PhiNeeds, EntryNeeds;
  llvm::SmallSetVector<llvm::Value *, 1> TrustedMasks;
  llvm::DenseMap<llvm::Value *, std::optional<Affine>> Known;
};

} // namespace svefold

#endif
