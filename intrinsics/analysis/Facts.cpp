// Runs each primitive on known bits, ranges and floating-point classes.

#include "intrinsics/analysis/Facts.h"
#include "intrinsics/Operation.h"
#include "intrinsics/analysis/Predicates.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/KnownFPClass.h"

using namespace llvm;

namespace svefold {

Facts::Facts(const KnownBits &Bits)
    : Bits(Bits),
      Range(ConstantRange::fromKnownBits(Bits, false)
                .intersectWith(ConstantRange::fromKnownBits(Bits, true))) {}

Facts::Facts(const ConstantRange &Range)
    : Bits(Range.toKnownBits()), Range(Range) {}

Facts Facts::unknown(Type *Ty) {
  return Facts(ConstantRange::getFull(
      Ty->isPtrOrPtrVectorTy() ? 64 : Ty->getScalarSizeInBits()));
}

Facts Facts::exactly(Type *Ty, uint64_t Bits) {
  APInt Value(Ty->getScalarSizeInBits(), Bits);
  Facts Result{ConstantRange(Value)};
  if (Ty->isFPOrFPVectorTy())
    Result.Classes =
        APFloat(Ty->getScalarType()->getFltSemantics(), Value).classify();
  return Result;
}

Lane Facts::constant() const {
  return Bits.isConstant() ? Lane(Bits.getConstant().getZExtValue())
                           : std::nullopt;
}

/// Both \p Bits and \p Range hold. They conflict only for poison.
static Facts both(const KnownBits &Bits, const ConstantRange &Range) {
  Facts Result(Bits.unionWith(Range.toKnownBits()));
  Result.Range = Result.Range.intersectWith(Range);
  if (Result.Bits.hasConflict() || Result.Range.isEmptySet())
    return Facts(KnownBits(Bits.getBitWidth()));
  return Result;
}

static Facts either(const Facts &A, const Facts &B) {
  Facts Result = both(A.Bits.intersectWith(B.Bits), A.Range.unionWith(B.Range));
  Result.Classes = A.Classes | B.Classes;
  return Result;
}

static KnownBits integerBits(Prim Op, const KnownBits &A, const KnownBits &B) {
  // clang-format off
  switch (Op) {
  case Prim::P_add: return KnownBits::add(A, B);
  case Prim::P_sub: return KnownBits::sub(A, B);
  case Prim::P_mul: return KnownBits::mul(A, B);
  case Prim::P_umulh: return KnownBits::mulhu(A, B);
  case Prim::P_smulh: return KnownBits::mulhs(A, B);
  case Prim::P_and: return A & B;
  case Prim::P_or: return A | B;
  case Prim::P_xor: return A ^ B;
  case Prim::P_shl: return KnownBits::shl(A, B);
  case Prim::P_lshr: return KnownBits::lshr(A, B);
  case Prim::P_ashr: return KnownBits::ashr(A, B);
  case Prim::P_bswap: return A.byteSwap();
  case Prim::P_bitreverse: return A.reverseBits();
  case Prim::P_smin: case Prim::P_smax: case Prim::P_umin: case Prim::P_umax:
    return A.intersectWith(B);
  default: return KnownBits(A.getBitWidth());
  }
  // clang-format on
}

static Facts integerFacts(Prim Op, const Facts &A, const Facts &B) {
  const Primitive &Info = primitive(Op);
  ConstantRange Range = ConstantRange::getFull(A.Bits.getBitWidth());
  if (Info.Opcode) {
    Range = A.Range.binaryOp(Instruction::BinaryOps(Info.Opcode), B.Range);
  } else if (ConstantRange::isIntrinsicSupported(Info.Callee)) {
    bool HasPoisonFlag =
        is_contained({Prim::P_abs, Prim::P_ctlz, Prim::P_cttz}, Op);
    Range = ConstantRange::intrinsic(
        Info.Callee,
        {A.Range, HasPoisonFlag ? ConstantRange(APInt(1, 0)) : B.Range});
  }
  return both(integerBits(Op, A.Bits, B.Bits), Range);
}

static Lane integerComparison(CmpInst::Predicate Test, const Facts &A,
                              const Facts &B) {
  if (std::optional<bool> Known = ICmpInst::compare(A.Bits, B.Bits, Test))
    return *Known;
  if (A.Range.icmp(Test, B.Range))
    return 1;
  if (A.Range.icmp(CmpInst::getInversePredicate(Test), B.Range))
    return 0;
  return std::nullopt;
}

/// Classes lie in order along the number line, but for the two zeros.
static Lane floatComparison(CmpInst::Predicate Test, FPClassTest A,
                            FPClassTest B) {
  unsigned Outcomes = (A | B) & fcNan ? CmpInst::FCMP_UNO : CmpInst::FCMP_FALSE;
  for (unsigned X = fcNegInf; X <= fcPosInf; X *= 2)
    for (unsigned Y = fcNegInf; Y <= fcPosInf; Y *= 2) {
      if (!(A & X) || !(B & Y))
        continue;
      if (!((X | Y) & ~unsigned(fcZero)) || (X == Y && X & fcInf))
        Outcomes |= CmpInst::FCMP_OEQ;
      else
        Outcomes |= X == Y  ? CmpInst::FCMP_ORD
                    : X < Y ? CmpInst::FCMP_OLT
                            : CmpInst::FCMP_OGT;
    }
  if (!(Outcomes & Test))
    return 0;
  return Outcomes & ~unsigned(Test) ? Lane() : Lane(1);
}

static FPClassTest floatClasses(const Step &S, FPClassTest A, FPClassTest B) {
  bool NeverNegative = !((A | B) & fcNegative);
  FPClassTest MaybeNaN = (A | B) & fcNan ? fcNan : fcNone;
  switch (S.Op) {
  case Prim::P_fneg:
    return fneg(A);
  case Prim::P_fabs:
    return (A | fneg(A)) & (fcPositive | fcNan);
  case Prim::P_fsqrt:
    return fcPositive | (NeverNegative ? MaybeNaN : fcNan | fcNegZero);
  case Prim::P_fadd:
    return NeverNegative ? fcPositive | MaybeNaN : fcAllFlags;
  case Prim::P_fmul:
    if (S.Args[0] == S.Args[1])
      return fcPositive | MaybeNaN;
    [[fallthrough]];
  case Prim::P_fdiv:
    return NeverNegative ? fcPositive | fcNan : fcAllFlags;
  case Prim::P_fmaximum:
    if (!(A & fcNegative) || !(B & fcNegative))
      return ((A | B) & fcPositive) | MaybeNaN;
    [[fallthrough]];
  case Prim::P_fminimum:
    return A | B | MaybeNaN;
  case Prim::P_ffloor:
  case Prim::P_fceil:
  case Prim::P_ftrunc:
  case Prim::P_fround:
  case Prim::P_froundeven:
  case Prim::P_fcast:
    return (NeverNegative ? fcPositive : ~fcNan) | MaybeNaN;
  case Prim::P_uitofp:
    return fcPositive;
  case Prim::P_sitofp:
    return ~(fcNan | fcNegZero);
  default:
    return fcAllFlags;
  }
}

static Facts stepFacts(const Program &P, const Step &S, ArrayRef<Facts> Known) {
  const Primitive &Info = primitive(S.Op);
  if (S.Args.empty())
    return Facts::unknown(S.Ty);
  const Facts &A = Known[S.Args[0]], &B = Known[S.Args.back()];
  switch (Info.Types) {
  case Typing::Splat:
  case Typing::Half:
  case Typing::Permute:
    return A;
  case Typing::Double:
    return either(A, B);
  case Typing::Select:
    if (Lane Choice = A.constant())
      return Known[S.Args[*Choice ? 1 : 2]];
    return either(Known[S.Args[1]], B);
  default:
    if (!Info.LaneWise)
      return S.Op == Prim::P_reverse ? A : Facts::unknown(S.Ty);
  }

  LaneValues Constants;
  for (unsigned Arg : S.Args)
    Constants.push_back(Known[Arg].constant());
  Lane Value = evaluateLane(P, S, Constants);
  bool FromFloat = P.type(S.Args[0])->isFPOrFPVectorTy();
  if (!Value && Info.Types == Typing::Compare)
    Value = FromFloat ? floatComparison(Info.Predicate, A.Classes, B.Classes)
                      : integerComparison(Info.Predicate, A, B);
  if (Value)
    return Facts::exactly(S.Ty, *Value);

  Facts Result = Facts::unknown(S.Ty);
  unsigned Width = S.Ty->getScalarSizeInBits();
  if (S.Ty->isFPOrFPVectorTy())
    Result.Classes = floatClasses(S, A.Classes, B.Classes);
  else if (S.Op == Prim::P_bitcast && FromFloat && !(A.Classes & ~fcPositive))
    return Facts(
        ConstantRange(APInt::getZero(Width), APInt::getSignMask(Width)));
  else if (S.Op == Prim::P_scast)
    return both(A.Bits.sextOrTrunc(Width), A.Range.sextOrTrunc(Width));
  else if (S.Op == Prim::P_ucast)
    return both(A.Bits.zextOrTrunc(Width), A.Range.zextOrTrunc(Width));
  else if (Info.Types == Typing::Same)
    return integerFacts(S.Op, A, B);
  return Result;
}

static Facts termFacts(const Term &Body, Type *Result,
                       ArrayRef<Value *> Variables, Value *Predicate,
                       unsigned Depth) {
  // Equal operands share an input, so that steps can see that they are equal.
  Program P;
  SmallVector<unsigned, 6> Inputs;
  for (Value *V : Variables) {
    P.input(V->getType());
    Inputs.push_back(find(Variables, V) - Variables.begin());
  }
  P.Result = P.term(Body, Result, Inputs);
  auto IsRead = [&](unsigned Index) {
    return Index == P.Result || any_of(P.Steps, [&](auto &S) {
             return is_contained(S.Args, Index);
           });
  };

  SmallVector<Facts, 16> Known;
  for (const Step &S : P.Steps)
    if (S.Kind == Step::Input)
      Known.push_back(IsRead(S.Value)
                          ? factsOf(Variables[S.Value], Predicate, Depth)
                          : Facts::unknown(S.Ty));
    else if (S.Kind == Step::Literal)
      Known.push_back(Facts::exactly(S.Ty, S.Value));
    else
      Known.push_back(stepFacts(P, S, Known));
  return Known[P.Result];
}

/// What LLVM knows of a value that is no operation of the table.
static Facts genericFacts(Value *V) {
  Facts Result = Facts::unknown(V->getType());
  auto *I = dyn_cast<Instruction>(V);
  if (I && V->getType()->isIntOrIntVectorTy()) {
    unsigned Significant = ComputeMaxSignificantBits(V, I->getDataLayout());
    return both(computeKnownBits(V, I->getDataLayout()),
                ConstantRange::getFull(Significant)
                    .sextOrTrunc(Result.Bits.getBitWidth()));
  }
  if (I && V->getType()->isFPOrFPVectorTy())
    Result.Classes = computeKnownFPClass(V, I->getDataLayout()).KnownFPClasses;
  return Result;
}

static Facts deriveFacts(Value *V, Value *Predicate, unsigned Depth) {
  std::optional<Operation> Op = matchOperation(V);
  if (!Op || !V->getType()->isVectorTy() || Op->touchesMemory())
    return genericFacts(V);

  bool Covered = isSubset(Predicate, Op->Predicate);
  std::optional<Facts> Inactive;
  if (!Covered) {
    if (!Op->Inactive)
      return Facts::unknown(Op->Ty);
    Inactive = factsOf(Op->Inactive, Predicate, Depth + 1);
    if (Inactive->Bits.isUnknown() && Inactive->Range.isFullSet() &&
        Inactive->Classes == fcAllFlags)
      return *Inactive;
  }
  Value *Read = !Op->Kind->LaneWise    ? nullptr
                : Covered && Predicate ? Predicate
                                       : Op->Predicate;
  Facts Active =
      termFacts(*Op->Kind->Meaning, Op->Ty, Op->Operands, Read, Depth + 1);
  return Inactive ? either(Active, *Inactive) : Active;
}

Facts factsOf(Value *V, Value *Predicate, unsigned Depth) {
  if (Predicate &&
      lanesPerGranule(Predicate->getType()) != lanesPerGranule(V->getType()))
    Predicate = nullptr;
  V = insideOf(V, Predicate);
  if (Lane Bits = splatBits(V))
    return Facts::exactly(V->getType(), *Bits);
  if (const Facts *Known = FactsCache::lookup(V, Predicate))
    return *Known;
  if (Depth >= Facts::MaxDepth || isa<Argument>(V))
    return Facts::unknown(V->getType());
  Facts Known = deriveFacts(V, Predicate, Depth);
  // A deeper answer was cut shorter than a direct question would be.
  if (Depth <= 1)
    FactsCache::remember(V, Predicate, Known);
  return Known;
}

bool mayBeBounded(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  auto IsData = [](Value *Operand) {
    return Operand->getType()->isVectorTy() &&
           !Operand->getType()->isIntOrIntVectorTy(1);
  };
  return isa<Constant>(V) ||
         (I && (count_if(I->operands(), IsData) < 2 ||
                any_of(I->operands(), [&](Value *Operand) {
                  return IsData(Operand) && isa<Constant>(Operand);
                })));
}

bool holds(const Term &Condition, ArrayRef<Value *> Variables,
           Value *Predicate) {
  Type *Bit = Type::getInt1Ty(Variables.front()->getContext());
  return termFacts(Condition, Bit, Variables, Predicate, 0).constant() == 1U;
}

} // namespace svefold
