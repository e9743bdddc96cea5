// Gives each primitive of the table's language its value on known lanes.

#include "intrinsics/Evaluate.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include <cmath>

using namespace llvm;

namespace svefold {

static constexpr auto Nearest = APFloat::rmNearestTiesToEven;

static APInt asInteger(uint64_t Bits, Type *Ty) {
  return {Ty->getScalarSizeInBits(), Bits};
}
static APFloat asFloat(uint64_t Bits, Type *Ty) {
  return {Ty->getScalarType()->getFltSemantics(), asInteger(Bits, Ty)};
}
static uint64_t bitsOf(const APFloat &Value) {
  return Value.bitcastToAPInt().getZExtValue();
}
static APFloat converted(APFloat Value, const fltSemantics &To) {
  bool Inexact;
  Value.convert(To, Nearest, &Inexact);
  return Value;
}
static APFloat rounded(APFloat Value, RoundingMode Mode) {
  Value.roundToIntegral(Mode);
  return Value;
}

static std::optional<APInt> integerLane(Prim Op, const APInt &A,
                                        const APInt &B) {
  unsigned Width = A.getBitWidth();
  auto Unless = [](bool Bad, auto Compute) -> std::optional<APInt> {
    return Bad ? std::nullopt : std::optional(Compute());
  };
  // clang-format off
  switch (Op) {
  case Prim::P_add: case Prim::P_reduce_add: return A + B;
  case Prim::P_and: case Prim::P_reduce_and: return A & B;
  case Prim::P_or: case Prim::P_reduce_or: return A | B;
  case Prim::P_xor: case Prim::P_reduce_xor: return A ^ B;
  case Prim::P_smin: case Prim::P_reduce_smin: return APIntOps::smin(A, B);
  case Prim::P_smax: case Prim::P_reduce_smax: return APIntOps::smax(A, B);
  case Prim::P_umin: case Prim::P_reduce_umin: return APIntOps::umin(A, B);
  case Prim::P_umax: case Prim::P_reduce_umax: return APIntOps::umax(A, B);
  case Prim::P_sub: return A - B;
  case Prim::P_mul: return A * B;
  case Prim::P_smulh: return APIntOps::mulhs(A, B);
  case Prim::P_umulh: return APIntOps::mulhu(A, B);
  case Prim::P_udiv: return Unless(B.isZero(), [&] { return A.udiv(B); });
  case Prim::P_sdiv:
    return Unless(B.isZero() || (A.isMinSignedValue() && B.isAllOnes()),
                  [&] { return A.sdiv(B); });
  case Prim::P_shl: return Unless(B.uge(Width), [&] { return A.shl(B); });
  case Prim::P_lshr: return Unless(B.uge(Width), [&] { return A.lshr(B); });
  case Prim::P_ashr: return Unless(B.uge(Width), [&] { return A.ashr(B); });
  case Prim::P_saddsat: return A.sadd_sat(B);
  case Prim::P_ssubsat: return A.ssub_sat(B);
  case Prim::P_uaddsat: return A.uadd_sat(B);
  case Prim::P_usubsat: return A.usub_sat(B);
  case Prim::P_abs: return A.abs();
  case Prim::P_ctpop: return APInt(Width, A.popcount());
  case Prim::P_ctlz: return APInt(Width, A.countl_zero());
  case Prim::P_cttz: return APInt(Width, A.countr_zero());
  case Prim::P_bswap: return A.byteSwap();
  case Prim::P_bitreverse: return A.reverseBits();
  default: llvm_unreachable("not an integer primitive");
  }
  // clang-format on
}

static APFloat floatLane(Prim Op, APFloat A, const APFloat &B,
                         const APFloat &C) {
  // clang-format off
  switch (Op) {
  case Prim::P_fadd: case Prim::P_reduce_fadd: return A + B;
  case Prim::P_fsub: return A - B;
  case Prim::P_fmul: return A * B;
  case Prim::P_fdiv: return A / B;
  case Prim::P_fneg: return -A;
  case Prim::P_fabs: return abs(A);
  case Prim::P_fminimum: return minimum(A, B);
  case Prim::P_fmaximum: return maximum(A, B);
  case Prim::P_ffloor: return rounded(A, APFloat::rmTowardNegative);
  case Prim::P_fceil: return rounded(A, APFloat::rmTowardPositive);
  case Prim::P_ftrunc: return rounded(A, APFloat::rmTowardZero);
  case Prim::P_fround: return rounded(A, APFloat::rmNearestTiesToAway);
  case Prim::P_froundeven: return rounded(A, Nearest);
  case Prim::P_fma: A.fusedMultiplyAdd(B, C, Nearest); return A;
  // A double has over twice the digits of the narrower types, so rounding its
  // root a second time is exact.
  case Prim::P_fsqrt:
    if (A.isNegative() && !A.isZero() && !A.isNaN())
      return APFloat::getQNaN(A.getSemantics());
    return converted(APFloat(std::sqrt(A.convertToDouble())), A.getSemantics());
  default: llvm_unreachable("not a floating-point primitive");
  }
  // clang-format on
}

static uint64_t castLane(Prim Op, uint64_t Bits, Type *From, Type *To) {
  unsigned Width = To->getScalarSizeInBits();
  switch (Op) {
  case Prim::P_scast:
    return asInteger(Bits, From).sextOrTrunc(Width).getZExtValue();
  case Prim::P_ucast:
  case Prim::P_bitcast:
  case Prim::P_ptrtoint:
    return Bits & maxUIntN(Width);
  case Prim::P_fcast:
    return bitsOf(
        converted(asFloat(Bits, From), To->getScalarType()->getFltSemantics()));
  case Prim::P_sitofp:
  case Prim::P_uitofp: {
    APFloat Result = asFloat(0, To);
    Result.convertFromAPInt(asInteger(Bits, From), Op == Prim::P_sitofp,
                            Nearest);
    return bitsOf(Result);
  }
  default: {
    APSInt Result(Width, Op == Prim::P_fptoui);
    bool Exact;
    asFloat(Bits, From).convertToInteger(Result, APFloat::rmTowardZero, &Exact);
    return Result.getZExtValue();
  }
  }
}

Lane evaluateLane(const Program &P, const Step &S, ArrayRef<Lane> Args) {
  if (S.Op == Prim::P_select)
    return Args[0] ? Args[*Args[0] ? 1 : 2] : std::nullopt;
  uint64_t Bits[3] = {};
  for (size_t I = 0; I < Args.size(); ++I) {
    if (!Args[I])
      return std::nullopt;
    Bits[I] = *Args[I];
  }

  const Primitive &Info = primitive(S.Op);
  Type *Ty = P.type(S.Args[0]);
  if (Info.Types == Typing::Splat)
    return Bits[0];
  if (Info.Types == Typing::Cast)
    return castLane(S.Op, Bits[0], Ty, S.Ty);
  if (Ty->isFPOrFPVectorTy()) {
    APFloat A = asFloat(Bits[0], Ty), B = asFloat(Bits[1], Ty);
    if (Info.Types == Typing::Compare)
      return FCmpInst::compare(A, B, Info.Predicate);
    return bitsOf(floatLane(S.Op, A, B, asFloat(Bits[2], Ty)));
  }
  APInt A = asInteger(Bits[0], Ty), B = asInteger(Bits[1], Ty);
  if (Info.Types == Typing::Compare)
    return ICmpInst::compare(A, B, Info.Predicate);
  std::optional<APInt> Result = integerLane(S.Op, A, B);
  return Result ? Lane(Result->getZExtValue()) : std::nullopt;
}

/// Lane \p Index of a little-endian vector, read at another lane width.
static Lane reinterpretedLane(ArrayRef<Lane> From, unsigned FromBits,
                              unsigned ToBits, size_t Index) {
  uint64_t Bits = 0;
  for (unsigned At = 0; At < ToBits; At += FromBits) {
    size_t Position = Index * ToBits + At;
    Lane Part = laneAt(From, Position / FromBits);
    if (!Part)
      return std::nullopt;
    Bits |= *Part >> (Position % FromBits) << At;
  }
  return Bits & maxUIntN(ToBits);
}

/// Lane \p I of a step that reads across lanes.
static Lane acrossLanes(const Program &P, const Step &S,
                        ArrayRef<LaneValues> Values, size_t I,
                        unsigned VScale) {
  if (S.Op == Prim::P_vscale)
    return VScale;
  if (S.Op == Prim::P_iota)
    return I & maxUIntN(S.Ty->getScalarSizeInBits());

  ArrayRef<Lane> A = Values[S.Args[0]], B = Values[S.Args.back()];
  Type *From = P.type(S.Args[0]);
  size_t Count = size_t(lanesPerGranule(From)) * VScale;
  switch (S.Op) {
  case Prim::P_reinterpret:
    return reinterpretedLane(A, From->getScalarSizeInBits(),
                             S.Ty->getScalarSizeInBits(), I);
  case Prim::P_even:
  case Prim::P_odd:
    return laneAt(A, 2 * I + (S.Op == Prim::P_odd));
  case Prim::P_low:
    return laneAt(A, I);
  case Prim::P_high:
    return laneAt(A, I + Count / 2);
  case Prim::P_interleave:
    return laneAt(I % 2 ? B : A, I / 2);
  case Prim::P_concat:
    return laneAt(I < Count ? A : B, I % Count);
  case Prim::P_reverse:
    return laneAt(A, Count - 1 - I);
  case Prim::P_extract:
  case Prim::P_permute: {
    Lane Index = laneAt(B, I);
    return Index && *Index < Count ? laneAt(A, *Index) : std::nullopt;
  }
  case Prim::P_inttoptr:
    return laneAt(A, I);
  case Prim::P_ptradd:
    return laneAt(A, I) && laneAt(B, I) ? Lane(*laneAt(A, I) + *laneAt(B, I))
                                        : std::nullopt;
  case Prim::P_compress:
    for (size_t At = 0; At < Count; ++At) {
      Lane Active = laneAt(B, At);
      if (!Active || (*Active && I-- == 0))
        return Active ? laneAt(A, At) : std::nullopt;
    }
    return 0;
  case Prim::P_reduce_fadd: {
    Lane Total = A[0];
    for (size_t At = 0; At < lanesPerGranule(P.type(S.Args[1])) * VScale; ++At)
      Total = evaluateLane(P, S, {Total, laneAt(B, At)});
    return Total;
  }
  default: {
    Lane Total = A[0];
    for (size_t At = 1; At < Count; ++At)
      Total = evaluateLane(P, S, {Total, laneAt(A, At)});
    return Total;
  }
  }
}

std::optional<StepValues>
evaluateSteps(const Program &P, ArrayRef<LaneValues> Inputs, unsigned VScale) {
  StepValues Values;
  for (const Step &S : P.Steps) {
    LaneValues Result;
    if (S.Kind == Step::Input) {
      Result = Inputs[S.Value];
    } else if (S.Kind == Step::Literal) {
      Result = {S.Value};
    } else if (S.Op == Prim::P_load || S.Op == Prim::P_store) {
      return std::nullopt;
    } else if (primitive(S.Op).LaneWise) {
      size_t Count = 1;
      for (unsigned Arg : S.Args)
        Count = std::max(Count, Values[Arg].size());
      Result.reserve(Count);
      SmallVector<Lane, 3> Args(S.Args.size());
      for (size_t I = 0; I < Count; ++I) {
        for (size_t At = 0; At < Args.size(); ++At)
          Args[At] = laneAt(Values[S.Args[At]], I);
        Result.push_back(evaluateLane(P, S, Args));
      }
    } else {
      size_t Count = std::max(1U, lanesPerGranule(S.Ty) * VScale);
      Result.reserve(Count);
      for (size_t I = 0; I < Count; ++I)
        Result.push_back(acrossLanes(P, S, Values, I, VScale));
    }
    if (all_equal(Result))
      Result.truncate(1);
    Values.push_back(std::move(Result));
  }
  return Values;
}

std::optional<LaneValues>
evaluate(const Program &P, ArrayRef<LaneValues> Inputs, unsigned VScale) {
  std::optional<StepValues> Values = evaluateSteps(P, Inputs, VScale);
  return Values ? std::optional(std::move((*Values)[P.Result])) : std::nullopt;
}

Lane splatBits(const Value *V) {
  const auto *C = dyn_cast<Constant>(V);
  if (!C || V->getType()->getScalarSizeInBits() > 64)
    return std::nullopt;
  if (const auto *Cast = dyn_cast<BitCastOperator>(C)) {
    // LLVM leaves a reinterpreted scalable splat unfolded.
    Type *From = Cast->getSrcTy();
    Lane Source = splatBits(Cast->getOperand(0));
    if (!Source)
      return std::nullopt;
    APInt Repeated = APInt::getSplat(64, asInteger(*Source, From));
    unsigned Width = V->getType()->getScalarSizeInBits();
    return Repeated.isSplat(Width)
               ? Lane(Repeated.getZExtValue() & maxUIntN(Width))
               : std::nullopt;
  }
  if (V->getType()->isVectorTy())
    C = C->getSplatValue();
  if (const auto *Integer = dyn_cast_or_null<ConstantInt>(C))
    return Integer->getZExtValue();
  if (const auto *Real = dyn_cast_or_null<ConstantFP>(C))
    return bitsOf(Real->getValue());
  return std::nullopt;
}

Constant *constantOf(Type *Ty, uint64_t Bits) {
  if (Ty->isFPOrFPVectorTy())
    return ConstantFP::get(Ty, asFloat(Bits, Ty));
  return ConstantInt::get(Ty, asInteger(Bits, Ty));
}

} // namespace svefold
