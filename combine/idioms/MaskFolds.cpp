// Code that was ported from other SIMD sets keeps its masks in vectors, and
// permutes them there. SVE permutes predicates.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "combine/permute/Shuffle.h"
#include "intrinsics/Evaluate.h"
#include "intrinsics/analysis/Masks.h"

using namespace llvm;

namespace svefold {

namespace {
/// A vector that is Then in the lanes of If, and Else in the rest.
struct Flags {
  Value *If;
  APInt Then, Else;
};
} // namespace

static std::optional<Flags> matchFlags(Value *V) {
  std::optional<Operation> Op = matchOperation(V, RowId::Sel);
  if (!Op || !isPacked(Op->Ty))
    return std::nullopt;
  Lane Then = splatBits(Op->Operands[1]), Else = splatBits(Op->Operands[2]);
  unsigned Bits = Op->Ty->getScalarSizeInBits();
  if (!Then || !Else)
    return std::nullopt;
  return Flags{Op->Operands[0], APInt(Bits, *Then), APInt(Bits, *Else)};
}

static bool interleavesOrReverses(const Shuffle &S) {
  return is_contained(
      {MoveKind::Zip, MoveKind::Unzip, MoveKind::Transpose, MoveKind::Reverse},
      S.Kind);
}

static Value *permuteOfFlags(Site &At) {
  Type *Ty = At.Inst.getType();
  std::optional<Shuffle> S =
      isPermute(&At.Inst) && isPacked(Ty) && Ty->isIntOrIntVectorTy()
          ? matchShuffle(&At.Inst)
          : std::nullopt;
  if (!S || !(interleavesOrReverses(*S) || S->Kind == MoveKind::Unpack) ||
      S->Size == 16)
    return nullptr;
  // Cores permute vectors faster, so a move or a compare must go as well.
  if (all_equal(S->Inputs) &&
      !all_of(At.Inst.users(), [](User *U) { return isPredicate(U); }))
    return nullptr;

  unsigned Bits = 8 * S->Size;
  bool TakesHalves =
      S->Kind == MoveKind::Unzip || S->Kind == MoveKind::Transpose;
  Shuffle Moved = *S;
  Moved.Signed = false;
  std::optional<Flags> Shared;
  for (Value *&Input : Moved.Inputs) {
    std::optional<Flags> Each = matchFlags(sourceOfBytes(Input));
    unsigned Own = Each ? Each->Then.getBitWidth() : 0;
    if (Own != Bits && !(Own == 2 * Bits && TakesHalves))
      return nullptr;
    // The flag of either half of a wider lane lies with the lower one.
    if (Own > Bits) {
      Moved.Amount = 0;
      for (APInt *Side : {&Each->Then, &Each->Else})
        *Side = Side->extractBits(Bits, S->Amount * Bits);
    }
    if (Shared && (Shared->If->getType() != Each->If->getType() ||
                   Shared->Then != Each->Then || Shared->Else != Each->Else))
      return nullptr;
    Shared = Each;
    // Then the bits between the flags are not read.
    bool IsCast = Own > Bits && matchOperation(Each->If, RowId::FromSvbool);
    Input = IsCast ? uncast(Each->If) : Each->If;
  }
  auto Splat = [&](const APInt &Side) {
    unsigned Wide = Ty->getScalarSizeInBits();
    return ConstantInt::get(Ty, S->Signed ? Side.sext(Wide) : Side.zext(Wide));
  };
  return At.B.CreateSelect(Moved.build(At.B, shapeType('P', Ty)),
                           Splat(Shared->Then), Splat(Shared->Else));
}

/// The back end would clear the bits between the result's lanes, which are
/// clear already if those of the inputs are.
static Value *permuteWidened(Site &At) {
  if (!At.is(RowId::ToSvbool))
    return nullptr;
  Value *Narrow = At.Op->Operands[0];
  std::optional<Shuffle> S = isPermute(Narrow) && Narrow->hasOneUse()
                                 ? matchShuffle(Narrow)
                                 : std::nullopt;
  if (!S || !interleavesOrReverses(*S) || S->Size == 1 ||
      S->Size != laneBytes(Narrow->getType()))
    return nullptr;
  for (Value *&Input : S->Inputs) {
    std::optional<Operation> Cast = matchOperation(Input, RowId::FromSvbool);
    if (Cast &&
        laneBytes(sourceOfBytes(Cast->Operands[0])->getType()) >= S->Size)
      Input = sourceOfBytes(Cast->Operands[0]);
    if (!matchComparison(Input))
      return nullptr;
  }
  At.IsSureToPay = true;
  return S->build(At.B, At.Inst.getType());
}

ArrayRef<Fold> maskFolds() {
  static const Fold Folds[] = {
      {{"permute_of_flags", "permute",
        "permute(sel(p, c, d), sel(q, c, d)) -> sel(permute(p, q), c, d)"},
       permuteOfFlags},
      {{"permute_widened", "permute",
        "svbool(permute(compares)) -> permute(svbool(compares))"},
       permuteWidened,
       Stage::Select},
  };
  return Folds;
}

} // namespace svefold
