#include "tools/prover/Sample.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;

namespace svefold {

static APFloat asFloat(uint64_t Bits, Type *Ty) {
  return {Ty->getScalarType()->getFltSemantics(),
          APInt(Ty->getScalarSizeInBits(), Bits)};
}

static uint64_t bitsOf(double Value, Type *Ty) {
  APFloat Real(Value);
  bool Inexact;
  Real.convert(Ty->getScalarType()->getFltSemantics(),
               APFloat::rmNearestTiesToEven, &Inexact);
  return Real.bitcastToAPInt().getZExtValue();
}

uint64_t Sampler::integer(unsigned Bits) {
  uint64_t Nudge = below(2) ? 0 : below(3) - 1;
  switch (below(8)) {
  case 0:
    return below(5) - 2;
  case 1:
    return below(Bits + 2);
  case 2:
    return (1ULL << (Bits - 1)) + Nudge;
  case 3:
    return (1ULL << below(Bits)) + Nudge;
  case 4:
    return (~0ULL << below(Bits)) + Nudge;
  case 5: {
    uint64_t Any = Random();
    return Any >> (63 - below(Bits));
  }
  default:
    return Random();
  }
}

uint64_t Sampler::real(Type *Ty) {
  unsigned Bits = Ty->getScalarSizeInBits();
  unsigned Fraction = Ty->getScalarType()->getFPMantissaWidth() - 1;
  Fraction = Ty->getScalarType()->isBFloatTy() ? 7 : Fraction;
  uint64_t Sign = below(2) << (Bits - 1), Infinity = bitsOf(INFINITY, Ty);
  const uint64_t Edges[] = {0,
                            0,
                            1,
                            1ULL << Fraction,
                            Infinity - 1,
                            Infinity,
                            bitsOf(NAN, Ty),
                            bitsOf(1, Ty)};
  switch (below(6)) {
  case 0:
  case 1:
    return Sign | Edges[below(std::size(Edges))];
  case 2:
    return Sign | bitsOf(double(below(12)) / 2, Ty);
  case 3:
    return Random() >> Fraction << Fraction;
  case 4:
    return Sign | (bitsOf(0.25, Ty) + below(8ULL << Fraction));
  default:
    return Random();
  }
}

uint64_t Sampler::lane(Type *Ty) {
  unsigned Bits = Ty->getScalarSizeInBits();
  return maxUIntN(Bits) & (Ty->isFPOrFPVectorTy() ? real(Ty)
                           : Bits == 1            ? Random()
                                                  : integer(Bits));
}

LaneValues Sampler::value(Type *Ty, unsigned VScale) {
  size_t Count = std::max(1U, lanesPerGranule(Ty) * VScale);
  LaneValues Value(Count, lane(Ty));
  // Predicates are mostly all true, all false or a prefix.
  if (Ty->isIntOrIntVectorTy(1) && below(2)) {
    std::fill(Value.begin() + below(Count + 1), Value.end(), 0);
    return Value;
  }
  for (Lane &L : Value)
    L = lane(Ty);
  return Value;
}

uint64_t Sampler::relativeOf(uint64_t Bits, Type *Ty) {
  unsigned Width = Ty->getScalarSizeInBits();
  const uint64_t Relatives[] = {
      Bits,  Bits,  Bits + 1,     Bits - 1,
      ~Bits, -Bits, Width - Bits, Bits ^ 1ULL << (Width - 1)};
  return Relatives[below(std::size(Relatives))] & maxUIntN(Width);
}

Sample Sampler::next(const Claim &C, const Sample &From) {
  bool LaneWise = C.isLaneWise(), AllNew = From.Inputs.empty();
  Sample S = From;
  if (AllNew && !LaneWise)
    S.VScale = 1U << below(below(4) ? 2 : 5);
  S.Inputs.resize(C.P.NumInputs);
  for (auto [I, Input] : enumerate(S.Inputs)) {
    if (!AllNew && below(2))
      continue;
    Type *Ty = C.P.type(I);
    size_t Other = below(AllNew ? I + 1 : S.Inputs.size());
    bool Related = Other != I && !below(2) &&
                   C.P.type(Other)->getScalarType() == Ty->getScalarType();
    Input = value(LaneWise ? Ty->getScalarType() : Ty, S.VScale);
    for (auto [At, L] : enumerate(Input))
      if (C.OverReals && Ty->isFPOrFPVectorTy())
        L = bitsOf((double(below(17)) - 8) / 2, Ty);
      else if (Related)
        L = relativeOf(*S.Inputs[Other][At % S.Inputs[Other].size()], Ty);
  }
  return S;
}

static bool allTrue(const StepValues &Values, ArrayRef<unsigned> Steps) {
  return all_of(Steps, [&](unsigned I) { return Values[I] == LaneValues{1}; });
}

bool meetsAssumptions(const Claim &C, const Sample &S) {
  return allTrue(*evaluateSteps(C.P, S.Inputs, S.VScale), C.Assumptions);
}

/// Whether two results on small inputs differ by more than rounding explains.
static bool areFarApart(uint64_t A, uint64_t B, Type *Ty) {
  double X = asFloat(A, Ty).convertToDouble();
  double Y = asFloat(B, Ty).convertToDouble();
  return std::isfinite(X) && std::isfinite(Y) &&
         std::abs(X - Y) > (1 + std::abs(X)) / 16;
}

static bool isBroken(const Claim &C, const StepValues &Values,
                     unsigned VScale) {
  Type *Ty = C.P.type(C.Target);
  size_t Count = C.isLaneWise() ? 1 : lanesPerGranule(Ty) * VScale;
  for (size_t I = 0; I < std::max<size_t>(Count, 1); ++I) {
    Lane Before = C.Source ? laneAt(Values[*C.Source], I) : Lane(0);
    Lane After = laneAt(Values[C.Target], I);
    if (!Before)
      continue;
    if (!After)
      return true;
    if (C.OverReals) {
      if (Ty->isFPOrFPVectorTy() && areFarApart(*Before, *After, Ty))
        return true;
    } else if (any_of(C.Goals, [&](unsigned Goal) {
                 return laneAt(Values[Goal], I % Values[Goal].size()) == 0U;
               })) {
      return true;
    }
  }
  return false;
}

TestResult test(const Claim &C, unsigned Count, Sample Start) {
  Sampler Random;
  TestResult Result;
  for (unsigned I = 0; I < Count && !Result.Refutes; ++I) {
    Sample S = Random.next(C, I % 4 ? Start : Sample());
    StepValues Values = *evaluateSteps(C.P, S.Inputs, S.VScale);
    if (!allTrue(Values, C.Assumptions))
      continue;
    Result = {S, isBroken(C, Values, S.VScale)};
    Start = std::move(S);
  }
  return Result;
}

static std::string describe(ArrayRef<Lane> Value, Type *Ty) {
  std::string Text;
  for (Lane L : Value) {
    Text += " ";
    if (!L)
      Text += "poison";
    else if (Ty->isFPOrFPVectorTy())
      Text += formatv("{0} ({1:x})",
                      format("%g", asFloat(*L, Ty).convertToDouble()), *L);
    else if (Ty->isIntOrIntVectorTy(1))
      Text += std::to_string(*L);
    else
      Text += std::to_string(SignExtend64(*L, Ty->getScalarSizeInBits()));
  }
  return Text;
}

std::string describe(const Claim &C, const Sample &S) {
  StepValues Values = *evaluateSteps(C.P, S.Inputs, S.VScale);
  std::string Text;
  auto Show = [&](StringRef Name, unsigned Step) {
    Text +=
        formatv("  {0} ={1}\n", Name, describe(Values[Step], C.P.type(Step)));
  };
  if (!C.isLaneWise())
    Text += formatv("  length = {0} bits\n", 128 * S.VScale);
  for (unsigned I = 0; I < C.P.NumInputs; ++I)
    Show(C.Names[I], I);
  if (C.Source)
    Show("before", *C.Source);
  Show("after", C.Target);
  return Text;
}

} // namespace svefold
