// SVE intrinsics, by running the programs of their rows.

#include "tools/verifier/execute/Machine.h"
#include "tools/verifier/terms/Extremes.h"

using namespace llvm;

namespace svefold::verify {

Cell Machine::reduce(Prim What, ArrayRef<Cell> Lanes, Type *Ty) {
  if (Lanes.size() == 1)
    return Lanes[0];
  // Integers go by halves, which keeps the flattened terms short on the way.
  bool InOrder = Ty->isFPOrFPVectorTy();
  Cell Total =
      InOrder ? Lanes[0] : reduce(What, Lanes.take_front(Lanes.size() / 2), Ty);
  if (!InOrder) {
    Cell Rest = reduce(What, Lanes.drop_front(Lanes.size() / 2), Ty);
    return apply(What, {Total, Rest}, Ty, Ty)[0];
  }
  for (const Cell &Next : Lanes.drop_front())
    Total = apply(What, {Total, Next}, Ty, Ty)[0];
  return Total;
}

Cells Machine::compress(ArrayRef<Cell> Lanes, ArrayRef<Cell> Mask) {
  // From the top down, each active lane pushes up those found so far.
  Cells Packed(Lanes.size(), defined(T.like(Lanes[0].Bits, 0)));
  Expr Poison = T.truth(false);
  for (size_t At = Lanes.size(); At--;) {
    for (size_t To = Lanes.size() - At; To--;)
      Packed[To] =
          choose(Mask[At].Bits, To ? Packed[To - 1] : Lanes[At], Packed[To]);
    Poison = T.either(Poison, Mask[At].Poison);
  }
  for (Cell &Lane : Packed)
    Lane.Poison = T.either(Lane.Poison, Poison);
  return Packed;
}

Cells Machine::acrossLanes(Prim What, ArrayRef<ArrayRef<Cell>> Args, Type *From,
                           Type *To) {
  size_t Count = S.laneCount(To);
  Cells Result;
  auto Each = [&](auto Lane) {
    for (size_t I = 0; I < Count; ++I)
      Result.push_back(Lane(I));
    return Result;
  };
  if (What == Prim::P_vscale || What == Prim::P_iota)
    return Each([&](size_t I) {
      return defined(
          T.constant(widthOf(To), What == Prim::P_iota ? I : S.VScale));
    });
  ArrayRef<Cell> A = Args.front(), B = Args.back();
  switch (What) {
  case Prim::P_reinterpret:
    return reinterpret(A, widthOf(To));
  case Prim::P_even:
  case Prim::P_odd:
    return Each([&](size_t I) { return A[2 * I + (What == Prim::P_odd)]; });
  case Prim::P_low:
    return Cells(A.take_front(Count));
  case Prim::P_high:
    return Cells(A.take_back(Count));
  case Prim::P_interleave:
    return Each(
        [&](size_t I) { return Args[I % Args.size()][I / Args.size()]; });
  case Prim::P_concat:
  case Prim::P_tuple:
    for (ArrayRef<Cell> Part : Args)
      append_range(Result, Part);
    return Result;
  case Prim::P_reverse:
    return Cells(A.rbegin(), A.rend());
  case Prim::P_extract:
  case Prim::P_permute: {
    Expr Entries = tableOf(A);
    return Each([&](size_t I) { return lookUp(A, Entries, B[I]); });
  }
  case Prim::P_compress:
    return compress(A, B);
  case Prim::P_reduce_fadd:
    Result = {A[0]};
    append_range(Result, B);
    return {reduce(What, Result, To)};
  case Prim::P_inttoptr:
    return Cells(A);
  case Prim::P_ptradd:
    return eachLane(Args, [&](ArrayRef<Expr> X) { return T.add(X[0], X[1]); });
  // An access promises its element's alignment, but the hardware needs none.
  case Prim::P_load:
    return load(A, B, widthOf(To), Align(IsOld ? widthOf(To) / 8 : 1));
  case Prim::P_store:
    store(A, Args[1], B, floatKindOf(From),
          Align(IsOld ? widthOf(From) / 8 : 1));
    return {};
  default:
    if (primitive(What).Types != Typing::Element)
      return fail("the primitive " + primitive(What).Name);
    return {reduce(What, A, From)};
  }
}

/// The steps X and Y, if \p S is the minimum or maximum of "X, or Y if X is a
/// NaN" and "Y, or X if Y is a NaN".
static std::optional<std::pair<unsigned, unsigned>>
skipsNaNBetween(const Program &P, const Step &S) {
  auto Applies = [](const Step &Any, Prim What) {
    return Any.Kind != Step::Input && Any.Kind != Step::Literal &&
           Any.Op == What;
  };
  if (!Applies(S, Prim::P_fminimum) && !Applies(S, Prim::P_fmaximum))
    return std::nullopt;
  for (unsigned Side : {0, 1}) {
    const Step &Own = P.Steps[S.Args[Side]], &Other = P.Steps[S.Args[!Side]];
    if (!Applies(Own, Prim::P_select) || !Applies(Other, Prim::P_select) ||
        Own.Args[1] != Other.Args[2])
      return std::nullopt;
    const Step &Test = P.Steps[Own.Args[0]];
    if (!Applies(Test, Prim::P_uno) || count(Test.Args, Own.Args[2]) != 2)
      return std::nullopt;
  }
  return std::pair(P.Steps[S.Args[0]].Args[2], P.Steps[S.Args[1]].Args[2]);
}

Cells Machine::runProgram(const Program &P, ArrayRef<Cells> Inputs) {
  std::vector<Cells> Values;
  Values.reserve(P.Steps.size());
  for (const Step &Next : P.Steps) {
    SmallVector<ArrayRef<Cell>, 4> Args;
    for (unsigned Arg : Next.Args)
      Args.push_back(Values[Arg]);
    Type *From = Args.empty() ? nullptr : P.type(Next.Args[0]);
    Cells Made;
    if (Next.Kind == Step::Input)
      Made = Inputs[Next.Value];
    else if (Next.Kind == Step::Literal)
      Made = {defined(T.constant(widthOf(Next.Ty), Next.Value))};
    else if (auto Sides = skipsNaNBetween(P, Next))
      Made = eachLane(
          {Values[Sides->first], Values[Sides->second]}, [&](ArrayRef<Expr> X) {
            return extreme(T, Next.Op, /*SkipsNaN=*/true, X[0], X[1], From);
          });
    else if (primitive(Next.Op).LaneWise)
      Made = apply(Next.Op, Args, From, Next.Ty);
    else
      Made = acrossLanes(Next.Op, Args, From, Next.Ty);
    if (T.Work > WorkLimit)
      IsSpent = IsStopped = true;
    if (IsStopped)
      return {};
    if (Made.size() == 1) {
      Made[0].Bits = Path.settle(Made[0].Bits);
      Made.resize(S.laneCount(Next.Ty), Cell(Made[0]));
    }
    Values.push_back(std::move(Made));
  }
  return std::move(Values[P.Result]);
}

void Machine::leaveUnspecified(Cells &Result, ArrayRef<Cell> Predicate,
                               ArrayRef<Cell> Kept) {
  for (auto [I, Lane] : enumerate(Result)) {
    // A narrowing convert's predicate governs whole containers.
    const Cell &Active = Predicate[I * Predicate.size() / Result.size()];
    bool Keeps =
        Kept.size() == Result.size() && Kept[I].Bits->Width == Lane.Bits->Width;
    if (!Active.Bits->isTrue())
      Lane = choose(Active.Bits, Lane,
                    defined(unspecified(Lane.Bits->Width, Lane.Bits,
                                        Keeps ? Kept[I].Bits : nullptr)));
    Lane.Poison = T.either(Lane.Poison, Active.Poison);
  }
}

Cells Machine::rowCall(CallBase &Call, const Form &F,
                       MutableArrayRef<Cells> Args) {
  const Row &R = F.row();
  SmallVector<Type *, 6> Types(R.numOperands());
  SmallVector<Cells, 6> Operands(R.numOperands());
  for (auto [Letter, Arg, Lanes] : zip(F.Layout, Call.args(), Args))
    if (Letter != 'p' && Letter != 'i') {
      Types[Letter - 'a'] = Arg->getType();
      Operands[Letter - 'a'] = Lanes;
    }
  if (!R.fits(Call.getType(), Types))
    return opaqueCall(Call, Args);
  if (R.Requires)
    for (Cell Holds :
         runProgram(Program::forTerm(*R.Requires,
                                     Type::getInt1Ty(Call.getContext()), Types),
                    Operands))
      undefinedIf(T.negate(Holds.Bits),
                  "an instruction does not exist at this vector length");

  auto [Found, IsNew] = S.Programs.try_emplace({&F, Call.getFunctionType()});
  if (IsNew)
    Found->second = Program::forCall(F, Call.getFunctionType());
  bool IsOpen = F.Inactive == InactiveLanes::Unknown;
  if (F.Inactive == InactiveLanes::Kept)
    IsOpen = Call.hasMetadata(UnspecifiedMark) ||
             (F.Layout[F.keptArgument()] == 'i' &&
              isa<UndefValue>(Call.getArgOperand(F.keptArgument())));
  if (!IsOpen)
    return runProgram(Found->second, Args);
  Cells &Governing = Args[F.Layout.find('p')];
  Cells Predicate = std::exchange(Governing, allTrue(Governing.size()));
  Cells Result = runProgram(Found->second, Args);
  leaveUnspecified(Result, Predicate, Operands[0]);
  return Result;
}

} // namespace svefold::verify
