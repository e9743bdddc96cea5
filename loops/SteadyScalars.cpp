// The affine integers and pointers of SteadyState.

#include "intrinsics/Table.h"
#include "intrinsics/analysis/Predicates.h"
#include "loops/SteadyState.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// Deeper expressions, and those with more conditions, count as unknown.
static constexpr unsigned MaxDepth = 24, MaxNeeds = 16;

static bool isScalar(Type *Ty) {
  return Ty->isPointerTy()
             ? Ty->getPointerAddressSpace() == 0
             : Ty->isIntegerTy() && Ty->getIntegerBitWidth() >= 8 &&
                   Ty->getIntegerBitWidth() <= 64;
}

static bool cannotWrap(Value *V, bool Signed) {
  if (auto *Or = dyn_cast<PossiblyDisjointInst>(V))
    return Or->isDisjoint();
  auto *Op = dyn_cast<OverflowingBinaryOperator>(V);
  return Op && isa<BinaryOperator>(V) &&
         (Signed ? Op->hasNoSignedWrap() : Op->hasNoUnsignedWrap());
}

/// Tells a vector's worth of elements from a constant count of them.
static bool couldBeStep(Quantity Q) {
  return Q.getScalable() || (Q.getFixed() > 0 && Q.getFixed() <= 256);
}

Affine SteadyState::invariant(const SCEV *S) const {
  return {S, SE.getZero(SE.getEffectiveSCEVType(S->getType())), {}};
}

Affine SteadyState::sum(const Affine &A, const Affine &B) const {
  Affine Sum{SE.getAddExpr(A.Start, B.Start), SE.getAddExpr(A.Step, B.Step),
             A.Needs};
  append_range(Sum.Needs, B.Needs);
  return Sum;
}

std::optional<Affine> SteadyState::product(const Affine &A,
                                           const Affine &B) const {
  if (!B.Step->isZero())
    return A.Step->isZero() ? product(B, A) : std::nullopt;
  // Multiplied out, so that the quantities among the terms stay in sight.
  auto Scale = [&](const SCEV *S) {
    SmallVector<const SCEV *> Terms;
    for (const SCEV *Term : isa<SCEVAddExpr>(S) ? S->operands() : ArrayRef(S))
      Terms.push_back(SE.getMulExpr(Term, B.Start));
    return SE.getAddExpr(Terms);
  };
  Affine Product{Scale(A.Start), Scale(A.Step), A.Needs};
  append_range(Product.Needs, B.Needs);
  return Product;
}

Affine SteadyState::extreme(Type *Ty, bool Signed, bool Greatest) const {
  auto Kind = Greatest ? (Signed ? Intrinsic::smax : Intrinsic::umax)
                       : (Signed ? Intrinsic::smin : Intrinsic::umin);
  return invariant(SE.getConstant(
      MinMaxIntrinsic::getSaturationPoint(Kind, SE.getTypeSizeInBits(Ty))));
}

const SCEV *SteadyState::resize(const SCEV *S, Type *Ty, bool Signed) const {
  if (S->getType()->isPointerTy())
    S = SE.getLosslessPtrToIntExpr(S);
  unsigned Bits = S->getType()->getIntegerBitWidth();
  if (Bits == Ty->getIntegerBitWidth())
    return S;
  // Quantities are rebuilt, since SCEV has a separate vscale for each type.
  if (Bits > Ty->getIntegerBitWidth()) {
    Quantity Q = quantityTerms(S, VScale);
    S = SE.getMinusSCEV(S, asSCEV(Q, S->getType(), SE));
    return SE.getAddExpr(SE.getTruncateExpr(S, Ty), asSCEV(Q, Ty, SE));
  }
  if (std::optional<Quantity> Q = asQuantity(S, VScale))
    if (VScale.fits(*Q, Bits, Signed))
      return asSCEV(*Q, Ty, SE);
  return Signed ? SE.getSignExtendExpr(S, Ty) : SE.getZeroExtendExpr(S, Ty);
}

std::optional<Quantity> SteadyState::quantityOf(Value *V) {
  std::optional<Affine> A = affine(V);
  if (!A || !A->Step->isZero() || !A->Needs.empty())
    return std::nullopt;
  return asQuantity(A->Start, VScale);
}

std::optional<Affine> SteadyState::affine(Value *V) {
  if (!isScalar(V->getType()))
    return std::nullopt;
  if (auto Found = Known.find(V); Found != Known.end())
    return Found->second;
  SaveAndRestore Deeper(Depth, Depth + 1);
  std::optional<Affine> Result;
  if (Depth < MaxDepth)
    Result = L.isLoopInvariant(V) ? evaluateInvariant(V)
                                  : evaluate(*cast<Instruction>(V));
  if (Result && Result->Needs.size() > MaxNeeds)
    Result.reset();
  if (!Result && L.isLoopInvariant(V))
    Result = invariant(SE.getUnknown(V));
  return Known[V] = Result;
}

/// Looks into a value from outside the loop only as far as that shows
/// quantities: the rest is already computed, and best used as it is.
std::optional<Affine> SteadyState::evaluateInvariant(Value *V) {
  if (auto *Constant = dyn_cast<ConstantInt>(V))
    return invariant(SE.getConstant(Constant));
  if (Given && V == Given->Variable)
    return invariant(asSCEV(Given->Holds, V->getType(), SE));
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !isa<CastInst, BinaryOperator, GetElementPtrInst, CallInst>(I))
    return std::nullopt;
  std::optional<Affine> Result = evaluate(*I);
  if (!Result || !Result->Needs.empty())
    return std::nullopt;
  if (isa<CastInst>(I) || quantityTerms(Result->Start, VScale) ||
      asQuantity(Result->Start, VScale))
    return Result;
  return std::nullopt;
}

std::optional<Affine> SteadyState::evaluate(Instruction &I) {
  Type *Ty = I.getType();
  Value *X;
  uint64_t C;
  if (auto *Phi = dyn_cast<PHINode>(&I)) {
    auto Found = Inductions.find(Phi);
    return Found == Inductions.end() ? std::nullopt
                                     : std::optional(Found->second);
  }
  if (match(&I, m_VScale()))
    return invariant(asSCEV(VScale.scaled(1), Ty, SE));
  if (!L.isLoopInvariant(&I))
    if (std::optional<Affine> Counter = narrowCounter(I))
      return Counter;
  if (match(&I, m_SExtLike(m_Value(X))))
    return extended(X, Ty, /*Signed=*/true);
  if (isa<ZExtInst, TruncInst, PtrToIntInst>(I))
    return extended(I.getOperand(0), Ty, /*Signed=*/false);
  if (auto *GEP = dyn_cast<GetElementPtrInst>(&I))
    return address(*GEP);
  if (match(&I, m_Shr(m_Value(X), m_ConstantInt(C))) && C < 16)
    return quotient(X, uint64_t(1) << C, I.isArithmeticShift());
  if (match(&I, m_IDiv(m_Value(X), m_ConstantInt(C))) && C && C < 128)
    return quotient(X, C, I.getOpcode() == Instruction::SDiv);
  if (match(&I, m_And(m_Value(X), m_ConstantInt(C))))
    return unmasked(X, C);
  if (isa<BinaryOperator>(I))
    return arithmetic(I, Ty, /*Signed=*/false);

  if (auto *Select = dyn_cast<SelectInst>(&I))
    return unclamped(*Select);

  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call || L.isLoopInvariant(Call))
    return std::nullopt;
  if (auto *Clamp = dyn_cast<MinMaxIntrinsic>(Call))
    return unclamped(*Clamp);
  if (calls(Call, RowId::CntP))
    return activeLanes(Call->getArgOperand(0), Call->getArgOperand(1), Ty);
  return unsaturated(*Call);
}

/// How many lanes are active in both \p P and \p Q.
std::optional<Affine> SteadyState::activeLanes(Value *P, Value *Q, Type *Ty) {
  std::optional<FullPredicate> A = full(P), B = full(Q);
  if (!A || !B)
    return std::nullopt;
  Affine Count =
      invariant(asSCEV(VScale.scaled(std::min(A->Lanes, B->Lanes)), Ty, SE));
  Count.Needs = A->Needs;
  append_range(Count.Needs, B->Needs);
  return Count;
}

/// A 32-bit counter held in 64 bits: LLVM extends its low half with casts,
/// shifts or a mask, any of which changes nothing while the counter is in
/// range.
std::optional<Affine> SteadyState::narrowCounter(Instruction &I) {
  Type *Ty = I.getType();
  Value *X;
  uint64_t Up = 32, Down = 32, Mask;
  int64_t Least = 0, Greatest = UINT32_MAX;
  if (!Ty->isIntegerTy(64))
    return std::nullopt;
  if (match(&I, m_And(m_Value(X), m_ConstantInt(Mask)))) {
    unsigned Zeros =
        computeKnownBits(X, I.getDataLayout()).countMinTrailingZeros();
    Greatest = Mask | maskTrailingOnes<uint64_t>(Zeros);
    if (!isMask_64(Greatest) || Greatest < INT32_MAX)
      return std::nullopt;
  } else if (match(&I, m_AShr(m_Shl(m_Value(X), m_ConstantInt(Up)),
                              m_ConstantInt(Down))) ||
             (match(&I, m_ZExtOrSExt(m_Trunc(m_Value(X)))) &&
              X->getType() == Ty &&
              I.getOperand(0)->getType()->isIntegerTy(32))) {
    if (Up != 32 || Down > Up)
      return std::nullopt;
    if (!isa<ZExtInst>(I))
      std::tie(Least, Greatest) = std::pair(INT32_MIN, INT32_MAX);
  } else {
    return std::nullopt;
  }
  auto Bound = [&](int64_t Value) {
    return invariant(SE.getConstant(Ty, Value, /*isSigned=*/true));
  };
  std::optional<Affine> A = affine(X);
  if (!A || !requireRange(A->Needs, Bound(Least), *A, {}, /*Signed=*/true) ||
      !requireRange(A->Needs, *A, Bound(Greatest), {}, /*Signed=*/true))
    return std::nullopt;
  return product(*A, Bound(int64_t(1) << (Up - Down)));
}

/// The binary operator \p I, on its operands extended to \p Ty.
std::optional<Affine> SteadyState::arithmetic(Instruction &I, Type *Ty,
                                              bool Signed) {
  std::optional<Affine> A = extended(I.getOperand(0), Ty, Signed),
                        B = extended(I.getOperand(1), Ty, Signed);
  if (!A || !B)
    return std::nullopt;
  auto Negate = [&](const Affine &X) {
    return *product(X, invariant(SE.getMinusOne(Ty)));
  };
  uint64_t Shift;
  if (match(&I, m_AddLike(m_Value(), m_Value())) ||
      match(&I, m_Xor(m_Value(), m_SignMask())))
    return sum(*A, *B);
  if (match(&I, m_Not(m_Value())))
    return sum(Negate(*A), *B);
  if (I.getOpcode() == Instruction::Sub)
    return sum(*A, Negate(*B));
  if (I.getOpcode() == Instruction::Mul)
    return product(*A, *B);
  if (match(&I, m_Shl(m_Value(), m_ConstantInt(Shift))) &&
      Shift < I.getType()->getIntegerBitWidth())
    return product(*A, invariant(SE.getConstant(APInt::getOneBitSet(
                           Ty->getIntegerBitWidth(), Shift))));
  return std::nullopt;
}

/// \p V extended or truncated to the integer type \p Ty.
std::optional<Affine> SteadyState::extended(Value *V, Type *Ty, bool Signed) {
  std::optional<Affine> A = affine(V);
  if (!A || V->getType() == Ty)
    return A;
  if (SE.getTypeSizeInBits(V->getType()) >= Ty->getIntegerBitWidth() ||
      A->Step->isZero())
    return Affine{resize(A->Start, Ty, Signed), resize(A->Step, Ty, Signed),
                  A->Needs};

  // Where the source rules out wrapping, no limit is needed.
  SaveAndRestore Deeper(Depth, Depth + 4);
  if (cannotWrap(V, Signed) && Depth < MaxDepth)
    return arithmetic(*cast<Instruction>(V), Ty, Signed);
  if (auto *Phi = dyn_cast<PHINode>(V)) {
    Value *Next = Phi->getIncomingValueForBlock(L.getLoopLatch());
    if (match(Next, m_c_Add(m_Specific(Phi), m_Value())) &&
        cannotWrap(Next, Signed))
      return Affine{resize(A->Start, Ty, Signed), resize(A->Step, Ty, Signed),
                    A->Needs};
  }

  if (!requireNoWrap(A->Needs, *A, Signed))
    return std::nullopt;
  // requireNoWrap has shown that the terms which move the value towards the end
  // of its range do not wrap, so they can be extended on their own.
  Quantity Step = *asQuantity(A->Step, VScale);
  Quantity Terms = quantityTerms(A->Start, VScale);
  Quantity Lead =
      VScale.isPositive(Step)
          ? positivePart(Terms)
          : -positivePart(-Quantity::getScalable(Terms.getScalable()));
  const SCEV *Base = SE.getMinusSCEV(A->Start, asSCEV(Lead, V->getType(), SE));
  return Affine{SE.getAddExpr(resize(Base, Ty, Signed), asSCEV(Lead, Ty, SE)),
                asSCEV(Step, Ty, SE), A->Needs};
}

std::optional<Affine> SteadyState::address(GetElementPtrInst &GEP) {
  std::optional<Affine> Result = affine(GEP.getPointerOperand());
  Type *Ty = SE.getEffectiveSCEVType(GEP.getType());
  for (auto Index = gep_type_begin(GEP), End = gep_type_end(GEP);
       Result && Index != End; ++Index) {
    if (StructType *Struct = Index.getStructTypeOrNull()) {
      if (Struct->isScalableTy())
        return std::nullopt;
      unsigned Field =
          cast<Constant>(Index.getOperand())->getUniqueInteger().getZExtValue();
      Result = sum(*Result, invariant(SE.getOffsetOfExpr(Ty, Struct, Field)));
      continue;
    }
    std::optional<Affine> Count = extended(Index.getOperand(), Ty, true);
    if (!Count)
      return std::nullopt;
    TypeSize Size = Index.getSequentialElementStride(GEP.getDataLayout());
    Quantity Bytes = Size.isScalable()
                         ? VScale.scaled(Size.getKnownMinValue())
                         : Quantity::getFixed(Size.getFixedValue());
    Result = sum(*Result, *product(*Count, invariant(asSCEV(Bytes, Ty, SE))));
  }
  return Result;
}

/// A division that leaves the step whole, such as that of `end - p`.
std::optional<Affine> SteadyState::quotient(Value *V, uint64_t Divisor,
                                            bool Signed) {
  std::optional<Affine> A = affine(V);
  if (!A)
    return std::nullopt;
  Type *Ty = V->getType();
  unsigned Bits = Ty->getIntegerBitWidth();
  auto Divide = [&](const SCEV *S, bool Exact) -> const SCEV * {
    std::optional<Quantity> Q = asQuantity(S, VScale);
    int64_t By = Divisor;
    if (!Q || (Exact && Q->getFixed() % By) || Q->getScalable() % By)
      return nullptr;
    return asSCEV(Quantity::get(divideFloorSigned(Q->getFixed(), By),
                                Q->getScalable() / By),
                  Ty, SE);
  };
  const SCEV *Step = Divide(A->Step, /*Exact=*/true);
  if (!Step || !isUIntN(Bits - 1, Divisor))
    return std::nullopt;
  if (Step->isZero()) {
    const SCEV *Start = Divide(A->Start, /*Exact=*/false);
    if (!Start || !VScale.fits(*asQuantity(A->Start, VScale), Bits - 1, false))
      return std::nullopt;
    return Affine{Start, Step, A->Needs};
  }
  if (!requireRange(A->Needs, invariant(SE.getZero(Ty)), *A, {}, Signed))
    return std::nullopt;
  return Affine{SE.getUDivExpr(A->Start, SE.getConstant(Ty, Divisor)), Step,
                A->Needs};
}

/// A quantity that loses no bit to \p Mask, as in `bits / 32 * 8`.
std::optional<Affine> SteadyState::unmasked(Value *V, uint64_t Mask) {
  std::optional<Quantity> Q = quantityOf(V);
  if (!Q)
    return std::nullopt;
  for (unsigned At = VScale.Min; At <= VScale.Max; At *= 2)
    if (valueAt(*Q, At) & ~Mask)
      return std::nullopt;
  return affine(V);
}

/// Far from the end, `min(left, vl)` is `vl` and `min(i + vl, n)` is `i + vl`.
std::optional<Affine> SteadyState::unclamped(MinMaxIntrinsic &Clamp) {
  Value *Chosen = Clamp.getLHS(), *Other = Clamp.getRHS();
  if (L.isLoopInvariant(Chosen))
    std::swap(Chosen, Other);
  if (!L.isLoopInvariant(Other))
    return std::nullopt;
  bool IsMin = ICmpInst::isLT(Clamp.getPredicate());
  std::optional<Quantity> Bound = quantityOf(Other);
  // With a constant count, `min(i + vl, 1000)` has a quantity for its bound
  // too.
  if (IsMin && Bound && couldBeStep(*Bound)) {
    std::optional<Affine> Moving = affine(Chosen);
    std::optional<Quantity> Step =
        Moving ? asQuantity(Moving->Step, VScale) : std::nullopt;
    if (!Step || !VScale.isPositive(*Step))
      std::swap(Chosen, Other);
  }
  std::optional<Affine> A = affine(Chosen), B = affine(Other);
  if (!A || !B)
    return std::nullopt;
  Affine Result = *A;
  append_range(Result.Needs, B->Needs);
  if (!requireOrder(Result.Needs, IsMin ? *A : *B, IsMin ? *B : *A, {},
                    Clamp.isSigned()))
    return std::nullopt;
  return Result;
}

/// The same choices written as `left < vl ? n : i + vl`, or `? left : vl`.
std::optional<Affine> SteadyState::unclamped(SelectInst &Select) {
  Value *IfTrue = Select.getTrueValue(), *IfFalse = Select.getFalseValue();
  if (L.isLoopInvariant(IfTrue) == L.isLoopInvariant(IfFalse))
    return std::nullopt;
  bool Outcome = L.isLoopInvariant(IfTrue);
  std::optional<Quantity> Bound = quantityOf(Outcome ? IfTrue : IfFalse);
  if (!Bound || !couldBeStep(*Bound))
    Outcome = !Outcome;
  std::optional<Affine> Result = affine(Outcome ? IfTrue : IfFalse);
  std::optional<Limits> Needs = decide(Select.getCondition(), Outcome);
  // A condition that holds only from some iteration on, or never, is no clamp.
  if (!Result || !Needs ||
      (!Guessing && (Needs->empty() || !Needs->back().Speed)))
    return std::nullopt;
  append_range(Result->Needs, *Needs);
  return Result;
}

/// Saturating steps: `svqincw`, `svqdecb` and LLVM's own.
std::optional<Affine> SteadyState::unsaturated(IntrinsicInst &Call) {
  Type *Ty = Call.getType();
  std::optional<Affine> Amount;
  bool Signed = false, Adds = false;
  const Row *Called = calledRow(&Call);
  if (auto *Generic = dyn_cast<SaturatingInst>(&Call)) {
    Signed = Generic->isSigned();
    Adds = Generic->getBinaryOp() == Instruction::Add;
    Amount = affine(Generic->getRHS());
  } else if (Called && Called->StepsBy) {
    Signed = Called->Signed;
    Adds = Called->StepsBy > 0;
    Value *Counted = Call.getArgOperand(1);
    if (isPredicate(Counted)) {
      Amount = activeLanes(Counted, Counted, Ty);
    } else if (match(Counted, m_SpecificInt(PatternAll))) {
      int64_t Lanes = MVT(Called->Types.front()).getVectorMinNumElements();
      Lanes *= cast<ConstantInt>(Call.getArgOperand(2))->getZExtValue();
      Amount = invariant(asSCEV(VScale.scaled(Lanes), Ty, SE));
    }
  }
  std::optional<Affine> A = Amount ? affine(Call.getArgOperand(0)) : Amount;
  if (!A)
    return std::nullopt;
  Affine Result = sum(
      *A, Adds ? *Amount : *product(*Amount, invariant(SE.getMinusOne(Ty))));
  if (!Adds && !Signed)
    return requireOrder(Result.Needs, *Amount, *A, {}, Signed)
               ? std::optional(Result)
               : std::nullopt;

  std::optional<Quantity> By = asQuantity(Amount->Start, VScale);
  if (!By || !Amount->Step->isZero() ||
      !VScale.fits(*By, Ty->getIntegerBitWidth() - 1, false))
    return std::nullopt;
  Affine End = extreme(Ty, Signed, Adds);
  if (!requireRange(Result.Needs, Adds ? *A : End, Adds ? End : *A, *By,
                    Signed))
    return std::nullopt;
  return Result;
}

} // namespace svefold
