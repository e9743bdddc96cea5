// Replaces a few operations by the one instruction that means the same.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "combine/idioms/Cuts.h"
#include "combine/idioms/Lift.h"
#include "combine/idioms/Selection.h"
#include "combine/permute/Shuffle.h"
#include "combine/select/Registers.h"
#include "intrinsics/analysis/Cost.h"
#include "intrinsics/analysis/Masks.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace svefold {

using Node = Expression::Node;

namespace {
/// Writes a replacement as IR.
class Emitter {
public:
  Emitter(Site &At, const Expression &E, ArrayRef<Value *> Leaves)
      : At(At), E(E), Leaves(Leaves) {}
  /// The node in \p Lanes (null: all), and \p Inactive (null: anything) in the
  /// other lanes.
  Value *emit(unsigned Index, Value *Lanes, Value *Inactive);

private:
  Value *repeatedQuadword(Type *Ty, ArrayRef<Lane> Lanes);

  Site &At;
  const Expression &E;
  ArrayRef<Value *> Leaves;
};
} // namespace

Value *Emitter::repeatedQuadword(Type *Ty, ArrayRef<Lane> Lanes) {
  Constant *Quadword = ConstantVector::get(map_to_vector(Lanes, [&](Lane Bits) {
    return constantOf(Ty->getScalarType(), *Bits);
  }));
  Value *First =
      At.B.CreateInsertVector(Ty, PoisonValue::get(Ty), Quadword, uint64_t(0));
  return At.build(RowId::DupQLane, Ty, {First, At.B.getInt64(0)});
}

Value *Emitter::emit(unsigned Index, Value *Lanes, Value *Inactive) {
  const Node &N = E[Index];
  Type *Ty = N.Ty.in(At.B.getContext());
  auto Merged = [&](Value *V) { return mergeLanes(At.B, Lanes, V, Inactive); };
  auto Operand = [&](unsigned Arg, bool LaneWise) {
    return emit(Arg,
                LaneWise && E[Arg].Ty.Lanes == N.Ty.Lanes ? Lanes : nullptr,
                nullptr);
  };
  if (N.Kind == Node::Leaf)
    return Merged(Leaves[N.Value]);
  if (N.Kind == Node::Literal)
    return Merged(constantOf(Ty, N.Value));
  if (N.Kind == Node::Known)
    return Merged(repeatedQuadword(Ty, E.Knowns[N.Value][0]));
  if (N.is(Prim::P_reinterpret))
    return Merged(At.B.CreateBitCast(Operand(N.Args[0], true), Ty));
  if (N.is(RowId::ToSvbool) || N.is(RowId::FromSvbool))
    return Merged(At.castPredicate(Operand(N.Args[0], false), Ty));
  if (N.is(Prim::P_select)) {
    Value *Governing = Operand(N.Args[0], false);
    return Merged(emit(N.Args[1], Governing, Constant::getNullValue(Ty)));
  }
  const Row &Made = row(RowId(N.Value));
  SmallVector<Value *, 4> Operands;
  for (unsigned Arg : N.Args)
    Operands.push_back(Operand(Arg, Made.LaneWise));
  // Without SVE2, or with lanes of two sizes, only the whole vector will do.
  if (!At.Machine.has(Made.Needs) || any_of(N.Args, [&](unsigned Arg) {
        return E[Arg].Ty.Lanes && E[Arg].Ty.Lanes < N.Ty.Lanes;
      }))
    return Merged(At.build(Made.Id, Ty, Operands));
  return At.build(Made.Id, Ty, Operands, Lanes, Inactive);
}

static bool isLaneWise(const Expression &E, unsigned Index) {
  const Node &N = E[Index];
  return (N.Kind != Node::Row || row(RowId(N.Value)).LaneWise) &&
         all_of(N.Args, [&](unsigned Arg) {
           return !E[Arg].Ty.Lanes ||
                  (E[Arg].Ty.Lanes == N.Ty.Lanes && isLaneWise(E, Arg));
         });
}

/// Whether what was built after \p Last for \p New costs less than \p Old.
static bool isCheaper(Site &At, Instruction *Last, Value *New, const Cut &Old) {
  SmallVector<Instruction *, 8> Created, Dying;
  for (Instruction *I = At.Inst.getPrevNode(); I != Last; I = I->getPrevNode())
    Created.push_back(I);
  copy_if(Old.Dying, std::back_inserter(Dying), [&](Instruction *I) {
    return I->getParent() == At.Inst.getParent();
  });
  Cost Before = costOf(Dying, At.Machine), After = costOf(Created, At.Machine);
  if (auto *C = dyn_cast<Constant>(New))
    After.Setup += materialisationCost(*C);
  const LoopInfo &Loops =
      At.Analyses.getResult<LoopAnalysis>(*At.Inst.getFunction());
  if (After.Work < Before.Work && !At.Inst.getFunction()->hasOptSize() &&
      Loops.getLoopFor(At.Inst.getParent()))
    return true;
  // Less work wins a tie, unless it must copy an operand that is still needed.
  std::optional<Operation> Op = matchOperation(sourceOfBytes(New));
  bool WinsTie = After.Work < Before.Work && Op &&
                 (needsPredicate(*Op, At.Machine)
                      ? diesAt(sourceOfBytes(Op->Operands[0]), At.Inst)
                      : Op->Kind->Cost > 1);
  return After.Work <= Before.Work && After.total() < Before.total() + WinsTie;
}

/// The flags that say how arithmetic may be rearranged later, if all of it has
/// them. The others could make poison where a select hid it.
static FastMathFlags flagsOf(const Cut &Old) {
  FastMathFlags Flags;
  Flags.setAllowContract();
  Flags.setAllowReassoc();
  bool HasFloat = false;
  for (Instruction *I : Old.Dying)
    if (std::optional<Operation> Op = matchOperation(I);
        Op && Op->isFloatArithmetic() && isa<FPMathOperator>(I)) {
      Flags &= I->getFastMathFlags();
      HasFloat = true;
    }
  return HasFloat ? Flags : FastMathFlags();
}

namespace {
/// Until the select stage, generic IR is InstCombine's ground, and a `freeze`
/// would hide values from other folds.
enum class Scope { Calls, All, Pairs };

/// What is asked of a value's replacement.
struct Need {
  /// As for Emitter::emit.
  Value *Lanes, *Inactive;
  Cuts::Saving Saves;
  /// As in Expression.
  uint64_t Wanted = ~uint64_t(0);
  Scope Within = Scope::Calls;
};
} // namespace

static Value *replacementOf(Site &At, Instruction &Root, const Need &Asked) {
  constexpr unsigned WorkPerPart = 4;
  Value *Result = nullptr;
  bool IsFirst = true;
  Cuts Ways(Root, Asked.Lanes, At.Machine);
  At.Spare->spend(Ways.size() * WorkPerPart);
  Ways.forEach(Asked.Saves, [&](Cut &Old) {
    // Pairs are sought for the largest cut alone.
    if (Asked.Within == Scope::Pairs ? !std::exchange(IsFirst, false)
                                     : At.Spare->isSpent())
      return true;
    At.Spare->spend(Old.Computes.Nodes.size() * WorkPerPart);
    Old.Computes.Wanted = Asked.Wanted;
    Old.Computes.HasPredicate = Asked.Lanes;
    const Expression *Better =
        (Asked.Within == Scope::Pairs ? cheaperPair : cheaperEqual)(
            Old.Computes, At.Machine, *At.Spare);
    if (!Better || (Old.BoundsArePartial && !isLaneWise(*Better, Better->Root)))
      return false;
    Instruction *Last = At.Inst.getPrevNode();
    for (Value *&Leaf : Old.Leaves)
      if (Better->FreezesLeaves && !isGuaranteedNotToBePoison(Leaf)) {
        if (Asked.Within == Scope::Calls)
          return false;
        Leaf = At.B.CreateFreeze(Leaf);
      }
    At.B.setFastMathFlags(flagsOf(Old));
    Value *New = Emitter(At, *Better, Old.Leaves)
                     .emit(Better->Root, Asked.Lanes, Asked.Inactive);
    Result = isCheaper(At, Last, New, Old) ? New : nullptr;
    // The driver removes what was built. Until then, it must not seem a user.
    for (Instruction *I = At.Inst.getPrevNode(); !Result && I != Last;
         I = I->getPrevNode())
      for (Use &Operand : I->operands())
        if (!isa<Constant>(Operand))
          Operand = PoisonValue::get(Operand->getType());
    return Result != nullptr;
  });
  if (Result)
    At.Spare->grant(Allowance::PerIdiom);
  return Result;
}

static bool isCompare(Value *P) {
  std::optional<Operation> Op = matchOperation(P);
  return Op && Op->Kind->isCompare();
}

/// The predicate that governs the compare by which \p Op selects, if any.
static Value *governorOfChoice(const Operation &Op) {
  Value *Choice = Op.is(RowId::Sel) ? Op.Operands[0] : Op.Predicate;
  std::optional<Operation> Test =
      Choice && !isPredicate(Op.Inst) && isCompare(Choice)
          ? matchOperation(Choice)
          : std::nullopt;
  return Test && lanesPerGranule(Choice->getType()) == lanesPerGranule(Op.Ty)
             ? Test->Predicate
             : nullptr;
}

template <Scope Within> static Value *selectByMeaning(Site &At) {
  if ((Within != Scope::Pairs && At.Spare->isSpent()) ||
      !isa<ScalableVectorType>(At.Inst.getType()) ||
      isa<PHINode, LoadInst, BitCastInst>(At.Inst) ||
      (At.Op && (!At.Op->Kind->Cost || At.Op->touchesMemory())))
    return nullptr;
  auto In = [&](Value *Lanes, Value *Inactive) {
    Cuts::Saving Least{Within == Scope::Pairs ? 3U : 2U,
                       Within == Scope::Calls};
    return replacementOf(At, At.Inst,
                         {Lanes, Inactive, Least, ~uint64_t(0), Within});
  };
  Value *Own = At.Op ? At.Op->Predicate : nullptr;
  if (Own && lanesPerGranule(Own->getType()) == lanesPerGranule(At.Op->Ty)) {
    bool IsLogic = isPredicate(At.Op->Operands[0]);
    if (Value *New = IsLogic ? nullptr : In(Own, At.Op->Inactive))
      return New;
    // The predicate may be part of the idiom.
    if (!At.Op->Inactive ||
        !(isPredicate(&At.Inst) || isKnown(Own) || isCompare(Own)))
      return nullptr;
  }
  Value *Seen = At.demandedLanes();
  if (Seen && !isAvailable(Seen, At))
    Seen = nullptr;
  // Outside its governing predicate, a compare makes no choice.
  if (Value *Governor = At.Op ? governorOfChoice(*At.Op) : nullptr;
      Governor && !isSubset(Seen, Governor)) {
    Value *Outside = outsideOf(&At.Inst, Governor);
    Value *New = Outside == &At.Inst ? nullptr : In(Governor, Outside);
    if (New || !isCompare(Governor))
      return New;
  }
  return In(Seen, nullptr);
}

/// Whether \p I has a user that no longer expression would take in with it.
static bool endsExpression(Instruction &I) {
  return I.hasNUsesOrMore(4) || any_of(I.users(), [&](User *U) {
           auto *Reader = cast<Instruction>(U);
           if (isa<BitCastInst>(Reader) || uncast(Reader))
             return endsExpression(*Reader);
           std::optional<Operation> Op = matchOperation(Reader);
           return !Op || !isLiftable(*Op->Kind) ||
                  isPredicate(&I) > isPredicate(Reader) ||
                  Reader->getParent() != I.getParent() ||
                  Op->Ty->isFPOrFPVectorTy() ||
                  any_of(Op->Operands, IsaPred<PHINode>);
         });
}

static Value *selectPair(Site &At) {
  return At.Spare->mayTryPair() && At.Inst.getType()->isIntOrIntVectorTy() &&
                 endsExpression(At.Inst)
             ? selectByMeaning<Scope::Pairs>(At)
             : nullptr;
}

/// Whether \p T reads operand \p Number through \p Half alone, which is `even`
/// or `odd`. \p Halved says that \p T is itself read so.
static bool readsOnly(const Term &T, unsigned Number, Prim Half, bool Halved) {
  if (T.isVariable())
    return T.Value != Number || Halved;
  if (T.Kind != Term::Primitive)
    return true;
  // These only take the type of their last argument.
  Typing Rule = primitive(T.prim()).Types;
  unsigned NumRead = Rule == Typing::Literal || Rule >= Typing::ResultType ? 0
                     : Rule == Typing::Cast ? 1
                                            : T.NumArgs;
  return all_of(seq(NumRead), [&](unsigned I) {
    return readsOnly(T.arg(I), Number, Half,
                     T.is(Half) || (Halved && T.is(Prim::P_concat)));
  });
}

/// The even lanes of a zip are those of an unpack, which a load can do.
static Value *unpackedLoad(Site &At, Instruction &Zip, unsigned Bits) {
  std::optional<Shuffle> S = matchShuffle(&Zip);
  if (!S || S->Kind != MoveKind::Zip || 8 * S->Size != Bits ||
      !S->Inputs[0]->hasOneUser() || !matchAccess(S->Inputs[0]))
    return nullptr;
  return Shuffle{MoveKind::Unpack, S->Size, {S->Inputs[0]}, S->Amount}.build(
      At.B, Format::packed(2 * Bits).in(At.B.getContext()));
}

/// Narrowing and widening forms and some permutes ignore every other lane.
static Value *halfOfOperandRead(Site &At) {
  if (!At.Op || !At.Op->IsCall || At.Op->Kind->LaneWise || At.Op->Inactive ||
      At.Spare->isSpent() || !isLiftable(*At.Op->Kind))
    return nullptr;
  for (auto [Number, Operand] : enumerate(At.Op->Operands)) {
    unsigned Bits = Operand->getType()->getScalarSizeInBits();
    auto *Made = dyn_cast<Instruction>(Operand);
    if (!Made || !Made->hasOneUse() || !isPacked(Made->getType()) || Bits == 64)
      continue;
    if (isa<BitCastInst>(Made))
      Made = dyn_cast<Instruction>(Made->getOperand(0));
    if (!Made || !Made->hasOneUse() || !isPacked(Made->getType()) ||
        Made->getParent() != At.Inst.getParent())
      continue;
    for (Prim Half : {Prim::P_even, Prim::P_odd}) {
      if (!readsOnly(*At.Op->Kind->Meaning, Number, Half, false))
        continue;
      uint64_t Even = repeated(maxUIntN(Bits), 2 * Bits);
      Value *New =
          Half == Prim::P_even ? unpackedLoad(At, *Made, Bits) : nullptr;
      if (!New)
        New = replacementOf(At, *Made,
                            {nullptr,
                             nullptr,
                             {1, false},
                             Half == Prim::P_even ? Even : ~Even});
      if (!New)
        continue;
      Instruction *Copy = At.Inst.clone();
      Copy->replaceUsesOfWith(Operand,
                              At.B.CreateBitCast(New, Operand->getType()));
      return At.B.Insert(Copy);
    }
  }
  return nullptr;
}

ArrayRef<Fold> idiomFolds() {
  static const Fold Folds[] = {
      {{"idiom", "idioms",
        "operations on up to three vectors -> the instruction proved equal"},
       selectByMeaning<Scope::Calls>,
       Stage::Idioms},
      {{"idiom_in_half", "idioms",
        "an operand of which every other lane is read -> a cheaper equal "
        "there"},
       halfOfOperandRead,
       Stage::Idioms},
      {{"generic_idiom", "idioms",
        "the same, once LLVM has simplified generic IR"},
       selectByMeaning<Scope::All>,
       Stage::Select},
      {{"generic_idiom_in_half", "idioms",
        "the same for an operand of which every other lane is read"},
       halfOfOperandRead,
       Stage::Select},
      {{"idiom_pair", "idioms",
        "three or more integer operations -> the two instructions proved "
        "equal"},
       selectPair,
       Stage::Select},
  };
  return Folds;
}

} // namespace svefold
