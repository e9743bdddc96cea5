// Evaluates operations on known values at every vector length, and looks for
// the cheapest expression that gives those lanes at all of them.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "intrinsics/analysis/Facts.h"
#include "intrinsics/analysis/Known.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace svefold {

namespace {
/// One value's lanes at each vector length.
struct Samples {
  Type *Ty;
  SmallVector<std::pair<unsigned, LaneValues>, 5> ByVScale;

  uint64_t lane(size_t Index) const {
    return *laneAt(ByVScale.back().second, Index);
  }
  /// Whether `Expected(VScale, Index)` gives every lane.
  template <class Function> bool are(Function Expected) const {
    uint64_t Mask = maxUIntN(Ty->getScalarSizeInBits());
    for (const auto &[VScale, Bits] : ByVScale)
      for (size_t I = 0; I < std::max(1U, VScale * lanesPerGranule(Ty)); ++I)
        if (laneAt(Bits, I) != (uint64_t(Expected(VScale, I)) & Mask))
          return false;
    return true;
  }
  bool repeatEvery(size_t Period) const {
    return are([&](unsigned, size_t I) { return lane(I % Period); });
  }
  uint64_t step() const {
    return (lane(1) - lane(0)) & maxUIntN(Ty->getScalarSizeInBits());
  }
  bool areSeries() const {
    return Ty->isIntOrIntVectorTy() &&
           are([First = lane(0), Step = step()](unsigned, size_t I) {
             return First + I * Step;
           });
  }
};
} // namespace

/// Whether \p I is one of the forms that constants are built from.
static bool buildsConstants(const Instruction &I) {
  if (const Row *Called = calledRow(&I))
    return is_contained({RowId::ToSvbool, RowId::FromSvbool, RowId::PTrue,
                         RowId::Index, RowId::DupQLane},
                        Called->Id);
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return isa<BitCastInst>(I) ||
         (Call && (Call->getIntrinsicID() == Intrinsic::stepvector ||
                   Call->getIntrinsicID() == Intrinsic::vector_insert));
}

/// Whether the lengths seen so far leave a simpler form of \p I possible.
static bool mayBeSimpler(const Instruction &I, const Samples &S) {
  if (buildsConstants(I))
    return S.repeatEvery(1);
  unsigned Lanes = lanesPerGranule(S.Ty);
  return !Lanes || S.Ty->isIntOrIntVectorTy(1) || S.repeatEvery(Lanes) ||
         S.areSeries();
}

/// The active lanes of the site's instruction.
static std::optional<Samples> sample(Site &At) {
  Type *Ty = At.Inst.getType();
  if (At.Op ? !all_of(At.Op->Operands, isKnown) ||
                  (At.Op->isFloatArithmetic() && !At.Machine.DefaultFloat)
            : !isa<ScalableVectorType>(Ty) || !isKnown(&At.Inst))
    return std::nullopt;
  Program P;
  if (At.Op)
    P = Program::forTerm(*At.Op->Kind->Meaning, Ty, typesOf(At.Op->Operands));

  Samples Result{Ty};
  Value *Self = &At.Inst;
  for (unsigned VScale : At.Machine.VScales) {
    SmallVector<LaneValues, 4> Inputs;
    for (Value *Input : At.Op ? ArrayRef(At.Op->Operands) : ArrayRef(Self))
      if (std::optional<LaneValues> Bits = knownLanes(Input, VScale))
        Inputs.push_back(std::move(*Bits));
      else
        return std::nullopt;
    std::optional<LaneValues> Bits =
        At.Op ? evaluate(P, Inputs, VScale) : Inputs[0];
    if (!Bits || is_contained(*Bits, std::nullopt))
      return std::nullopt;
    Result.ByVScale.emplace_back(VScale, std::move(*Bits));
    // The longest vectors are most of the work.
    if (!mayBeSimpler(At.Inst, Result))
      return std::nullopt;
  }
  return Result;
}

static Value *asScalar(Site &At, const Samples &S) {
  uint64_t Factor = S.lane(0) / S.ByVScale.back().first;
  if (!S.Ty->isIntegerTy() ||
      !S.are([&](unsigned VScale, size_t) { return Factor * VScale; }))
    return nullptr;
  return At.B.CreateMul(At.B.CreateVScale(S.Ty), constantOf(S.Ty, Factor));
}

/// The `sv_pattern` that selects \p Count lanes, or 0.
static unsigned patternOf(size_t Count) {
  return Count <= 8 ? Count : isPowerOf2_64(Count) ? 5 + Log2_64(Count) : 0;
}

static Value *asPredicate(Site &At, const Samples &S) {
  const LaneValues &Longest = S.ByVScale.back().second;
  size_t Count = count(Longest, Lane(1));
  unsigned Lanes = lanesPerGranule(S.Ty);
  for (unsigned Stride = 1; Lanes / Stride >= 2; Stride *= 2) {
    Type *Narrow = vectorOf(At.B.getInt1Ty(), Lanes / Stride);
    if (S.are([&](unsigned, size_t I) { return I % Stride == 0; }))
      return At.castPredicate(Constant::getAllOnesValue(Narrow), S.Ty);
    if (patternOf(Count) && S.are([&](unsigned VScale, size_t I) {
          return I % Stride == 0 && I / Stride < Count &&
                 Count * Stride <= Lanes * VScale;
        }))
      return At.castPredicate(
          At.build(RowId::PTrue, Narrow, At.B.getInt32(patternOf(Count))),
          S.Ty);
  }
  return nullptr;
}

static Value *asVector(Site &At, const Samples &S) {
  unsigned Bits = S.Ty->getScalarSizeInBits(), Lanes = lanesPerGranule(S.Ty);
  if (Bits * Lanes != 128)
    return nullptr;
  for (unsigned Period = 2; Period < Lanes; Period *= 2)
    if (S.repeatEvery(Period)) {
      uint64_t Unit = 0;
      for (unsigned I = 0; I < Period; ++I)
        Unit |= S.lane(I) << (I * Bits);
      Type *Wide = vectorOf(At.B.getIntNTy(Period * Bits), Lanes / Period);
      return At.B.CreateBitCast(constantOf(Wide, Unit), S.Ty);
    }

  Type *Element = S.Ty->getScalarType();
  if (S.areSeries())
    return At.build(
        RowId::Index, S.Ty,
        {constantOf(Element, S.lane(0)), constantOf(Element, S.step())});

  if (!At.Machine.HasNeon || !S.repeatEvery(Lanes))
    return nullptr;
  SmallVector<Constant *, 16> Quadword;
  for (unsigned I = 0; I < Lanes; ++I)
    Quadword.push_back(constantOf(Element, S.lane(I)));
  Value *Low = At.B.CreateInsertVector(
      S.Ty, PoisonValue::get(S.Ty), ConstantVector::get(Quadword), uint64_t(0));
  return At.build(RowId::DupQLane, S.Ty, {Low, At.B.getInt64(0)});
}

/// Whether \p V evaluates to the samples, at every length.
[[maybe_unused]] static bool gives(Value *V, const Samples &S) {
  return all_of(S.ByVScale, [&](const auto &Sample) {
    std::optional<LaneValues> Bits = knownLanes(V, Sample.first);
    return Bits && Samples{S.Ty, {Sample}}.are([&](unsigned, size_t I) {
      return laneAt(*Bits, I).value();
    });
  });
}

static Value *knownAtEveryLength(Site &At) {
  if ((At.Op && At.Op->touchesMemory()) ||
      (At.is(RowId::Dup) && At.Op->Inactive))
    return nullptr;
  std::optional<Samples> S = sample(At);
  if (!S)
    return nullptr;
  Value *Active = S->repeatEvery(1)              ? constantOf(S->Ty, S->lane(0))
                  : !S->Ty->isVectorTy()         ? asScalar(At, *S)
                  : S->Ty->isIntOrIntVectorTy(1) ? asPredicate(At, *S)
                                                 : asVector(At, *S);
  assert((!Active || gives(Active, *S)) && "the constant has other lanes");
  return Active && At.Op ? At.merged(Active) : Active;
}

static Value *knownByBits(Site &At) {
  if (!At.Op || !At.Op->IsCall || !At.Op->Kind->LaneWise)
    return nullptr;
  // Only what discards information can turn partial knowledge into a constant.
  const Operation &Op = *At.Op;
  bool Discards =
      Op.Kind->shape() == "PTT" || Op.Kind->Immediate == ImmediateKind::Byte ||
      Op.Kind->Immediate == ImmediateKind::Shift || Op.is(RowId::And) ||
      Op.is(RowId::Orr) || Op.is(RowId::UDiv) || Op.is(RowId::UMulH) ||
      Op.is(RowId::UQSub);
  if (!Discards ||
      (none_of(Op.Operands, IsaPred<Constant>) &&
       !all_of(Op.Operands, mayBeBounded)) ||
      (Op.isFloatArithmetic() && !At.Machine.DefaultFloat))
    return nullptr;
  Lane Bits = factsOf(&At.Inst, Op.Predicate).constant();
  return Bits ? At.merged(constantOf(Op.Ty, *Bits)) : nullptr;
}

ArrayRef<Fold> constantFolds() {
  static const Fold Folds[] = {
      {{"constant_lanes", "constant",
        "op(splats, series, quadwords, patterns) -> the same lanes as a "
        "constant"},
       knownAtEveryLength,
       Stage::Combine,
       "total"},
      {{"constant_bits", "constant",
        "op(x, y) -> c if bits, ranges or classes decide it"},
       knownByBits,
       Stage::Combine,
       "total"},
  };
  return Folds;
}

} // namespace svefold
