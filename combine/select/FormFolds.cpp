// Picks the SVE form of generic IR where the back end would pick a worse one.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "combine/select/Registers.h"
#include "intrinsics/Evaluate.h"
#include "intrinsics/analysis/Cost.h"
#include "intrinsics/analysis/Masks.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// Instruction selection widens and tests a compare for nothing only if it is
/// the intrinsic.
static Value *compareAsCall(Site &At) {
  auto ReadsWholeRegister = [](User *U) {
    std::optional<Operation> Op = matchOperation(U);
    return Op && Op->IsCall &&
           (Op->is(RowId::ToSvbool) || Op->Ty->isIntegerTy(1));
  };
  if (!At.Op || !isa<CmpInst>(At.Inst) ||
      none_of(At.Inst.users(), ReadsWholeRegister))
    return nullptr;
  return buildOperation(At.B, *At.Op);
}

/// InstCombine inverts compares freely, but only a blend's first value can be
/// an immediate or a merging operation.
static Value *blendSidesSwapped(Site &At) {
  CmpPredicate Test;
  Value *X, *Y, *First, *Second;
  if (!At.is(RowId::Sel) ||
      !match(&At.Inst, m_Select(m_OneUse(m_ICmp(Test, m_Value(X), m_Value(Y))),
                                m_Value(First), m_Value(Second))))
    return nullptr;
  // A zero is best second if the select can become its user's predicate.
  bool ZeroGoesSecond = feedsMerge(&At.Inst) &&
                        isa<Constant>(First) != isa<Constant>(Second) &&
                        (match(First, m_Zero()) || match(Second, m_Zero()));
  if (ZeroGoesSecond != isa<Constant>(First))
    return nullptr;
  auto Merges = [&](Value *Computed, Value *Kept) {
    std::optional<Operation> Op = matchOperation(Computed);
    return Op && Computed->hasOneUse() && is_contained(Op->Operands, Kept);
  };
  if (!isa<Constant>(Second) && !ZeroGoesSecond &&
      (!Merges(Second, First) || Merges(First, Second)))
    return nullptr;
  return At.B.CreateSelect(
      At.B.CreateICmp(CmpInst::getInversePredicate(Test), X, Y), Second, First);
}

/// InstCombine makes compares strict, which turns a round bound into a dear
/// one.
static Value *compareBoundCheaper(Site &At) {
  auto *Compare = dyn_cast<ICmpInst>(&At.Inst);
  auto *Bound = Compare ? dyn_cast<Constant>(Compare->getOperand(1)) : nullptr;
  if (!At.Op || !Bound || !Compare->isRelational() || immediateOperand(*At.Op))
    return nullptr;
  auto Flipped =
      getFlippedStrictnessPredicateAndConstant(Compare->getPredicate(), Bound);
  if (!Flipped ||
      materialisationCost(*Flipped->second) >= materialisationCost(*Bound))
    return nullptr;
  // The back end would make a generic compare strict again.
  Value *Generic =
      At.B.CreateICmp(Flipped->first, Compare->getOperand(0), Flipped->second);
  std::optional<Operation> Op = matchOperation(Generic);
  return Op ? buildOperation(At.B, *Op) : nullptr;
}

/// InstCombine inverts a scalar before it is broadcast, where `bic` cannot see.
static Value *invertedSplatAsBic(Site &At) {
  if (!At.is(RowId::And) || At.Op->Inactive)
    return nullptr;
  for (unsigned Side : {0, 1}) {
    Value *Splat = At.Op->Operands[Side], *Scalar = getSplatValue(Splat);
    if (Scalar && Splat->hasOneUse() &&
        match(Scalar, m_OneUse(m_Not(m_Value(Scalar)))) &&
        cast<Instruction>(Splat)->getParent() == At.Inst.getParent())
      return At.build(
          RowId::Bic, At.Op->Ty,
          {At.Op->Operands[!Side], At.build(RowId::Dup, At.Op->Ty, Scalar)},
          At.Op->Predicate);
  }
  return nullptr;
}

/// InstCombine inverts the vector of a `bic` and keeps its mask short, where
/// the mask with more bits set, or its inverse, may take fewer instructions.
static Value *maskCheaper(Site &At) {
  Value *X;
  const APInt *Mask;
  Type *Ty = At.Inst.getType();
  if (Value *Kept;
      isPacked(Ty) &&
      match(&At.Inst,
            m_Xor(m_OneUse(m_And(m_Value(X),
                                 m_CombineAnd(m_Constant(), m_Value(Kept)))),
                  m_Deferred(Kept)))) {
    // The back end would invert the vector with a register of ones.
    At.IsSureToPay = true;
    return At.build(RowId::Bic, Ty, {Kept, X});
  }
  if (!isPacked(Ty) || !match(&At.Inst, m_And(m_Value(X), m_APInt(Mask))))
    return nullptr;
  Value *Given = At.Inst.getOperand(1);
  if (Value *Inverse; match(X, m_OneUse(m_Not(m_Value(Inverse)))))
    return At.build(RowId::Bic, Ty, {Given, Inverse});
  if (!At.Op || immediateOperand(*At.Op))
    return nullptr;
  Constant *Filled = ConstantInt::get(
      Ty, *Mask | computeKnownBits(X, At.Inst.getDataLayout()).Zero);
  return materialisationCost(*Filled) <
                 materialisationCost(*cast<Constant>(Given))
             ? At.build(RowId::And, Ty, {X, Filled})
             : nullptr;
}

/// InstCombine makes a subtraction of a constant an addition of its negation,
/// which may be dearer, or take a second register if the constant has other
/// users.
static Value *constantShared(Site &At) {
  constexpr unsigned Window = 12;
  Lane Bits = At.is(RowId::FAdd) && !At.Op->IsCall && !immediateOperand(*At.Op)
                  ? splatBits(At.Op->Operands[1])
                  : Lane();
  if (!Bits)
    return nullptr;
  unsigned Size = At.Op->Ty->getScalarSizeInBits();
  uint64_t Negated = *Bits ^ uint64_t(1) << (Size - 1);
  auto IsNegation = [&](Value *V) {
    return V->getType()->isVectorTy() &&
           V->getType()->getScalarSizeInBits() == Size &&
           splatBits(V) == Negated;
  };
  Constant *Subtracted = constantOf(At.Op->Ty, Negated);
  At.IsSureToPay = materialisationCost(*Subtracted) <
                   materialisationCost(*cast<Constant>(At.Op->Operands[1]));
  Instruction *Earlier = At.Inst.getPrevNode();
  for (unsigned Step = 0; Step < Window && Earlier;
       ++Step, Earlier = Earlier->getPrevNode())
    At.IsSureToPay |= any_of(Earlier->operands(), IsNegation);
  return At.IsSureToPay ? At.B.CreateFSub(At.Op->Operands[0], Subtracted)
                        : nullptr;
}

/// How fit \p V is to be overwritten by \p Reader, least first: it should die
/// there, and be in the register that the result is wanted in.
static unsigned overwriteRank(Value *V, Instruction &Reader) {
  return diesAt(V, Reader) ? distanceFromResult(V) : ~0U;
}

static Value *eor3Destination(Site &At) {
  if (!At.is(RowId::Eor3))
    return nullptr;
  ArrayRef<Value *> Operands = At.Op->Operands;
  size_t Best = min_element(Operands,
                            [&](Value *A, Value *B) {
                              return overwriteRank(A, At.Inst) <
                                     overwriteRank(B, At.Inst);
                            }) -
                Operands.begin();
  return Best ? At.build(RowId::Eor3, At.Op->Ty,
                         {Operands[Best], Operands[0], Operands[3 - Best]})
              : nullptr;
}

ArrayRef<Fold> formFolds() {
  static const Fold Folds[] = {
      {{"compare_bound_cheaper", "select",
        "x < c + 1 -> x <= c if c takes fewer instructions"},
       compareBoundCheaper,
       Stage::Select},
      {{"compare_as_call", "select",
        "a compare that is widened or tested -> its intrinsic"},
       compareAsCall,
       Stage::Select,
       "generic forms"},
      {{"select_sides_swapped", "select",
        "sel(x < y, a, c) -> sel(x >= y, c, a)"},
       blendSidesSwapped,
       Stage::Select},
      {{"inverted_splat_is_bic", "select",
        "and(x, splat(~s)) -> bic(x, splat(s))"},
       invertedSplatAsBic,
       Stage::Select},
      {{"mask_cheaper", "select",
        "and(not(x), c) -> bic(c, x); and(x, c) -> a c that is cheaper to "
        "make"},
       maskCheaper,
       Stage::Select},
      {{"constant_shared", "select",
        "fadd(x, -c) -> fsub(x, c) if c is cheaper or at hand"},
       constantShared,
       Stage::Select},
      {{"eor3_destination", "select",
        "eor3(x, y, z) -> the order that needs no move"},
       eor3Destination,
       Stage::Select},
  };
  return Folds;
}

} // namespace svefold
