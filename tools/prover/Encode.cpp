#include "tools/prover/Encode.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using z3::expr;

namespace svefold {

/// `or`, keeping the common case of no poison out of the formulas.
static expr either(const expr &A, const expr &B) {
  return A.is_false() ? B : B.is_false() ? A : A || B;
}

LaneValues constantSteps(const Program &P, const FixedInputs &Fixed) {
  LaneValues Known;
  for (const Step &S : P.Steps) {
    LaneValues Args;
    for (unsigned Arg : S.Args)
      Args.push_back(Known[Arg]);
    if (S.Kind == Step::Literal)
      Known.push_back(S.Value);
    else if (S.Kind == Step::Input && Fixed.count(S.Value))
      Known.push_back(Fixed.at(S.Value));
    else if (S.Kind == Step::Apply && primitive(S.Op).LaneWise)
      Known.push_back(evaluateLane(P, S, Args));
    else
      Known.push_back(std::nullopt);
  }
  return Known;
}

Encoder::Encoder(z3::context &Z, const Claim &C, Encoding How, unsigned VScale,
                 const FixedInputs &Fixed)
    : Z(Z), C(C), How(How), VScale(VScale), Domain(Z.bool_val(true)) {
  expr No = Z.bool_val(false);
  for (auto [Index, S, Live, Known] :
       enumerate(C.P.Steps, C.liveSteps(), constantSteps(C.P, Fixed))) {
    // The evaluator rounds, and a select can hide undefined behaviour from it.
    bool Folds = Known && (S.Kind != Step::Apply ||
                           (How != Encoding::Real && S.Op != Prim::P_select &&
                            all_of(S.Args, [&](unsigned Arg) {
                              return Values[Arg].Traps.is_false();
                            })));
    if (Folds || (!Live && S.Kind != Step::Input))
      Values.push_back({{laneCount(S.Ty),
                         {literalLane(Z, How, S.Ty, Known.value_or(0)), No}},
                        No});
    else
      Values.push_back(S.Kind == Step::Input ? input(S) : apply(S));
    for (const Claim::Use &U : C.Uses)
      if (U.Result == Index && U.Kind->LaneWise && U.Kind->Id != RowId::Sel)
        applyRowPoison(U);
  }
}

size_t Encoder::laneCount(Type *Ty) const {
  return std::max(1U, lanesPerGranule(Ty) * VScale);
}

/// A row is total, which is a claim of its own, and passes on any poison.
void Encoder::applyRowPoison(const Claim::Use &U) {
  SymbolicValue Result = Values[U.Result];
  Result.Traps = Z.bool_val(false);
  for (SymbolicLane &L : Result.Lanes)
    L.Poison = Z.bool_val(false);
  for (unsigned Operand : U.Operands) {
    const SymbolicValue &From = Values[Operand];
    Result.Traps = either(Result.Traps, From.Traps);
    for (auto [I, L] : enumerate(Result.Lanes))
      L.Poison = either(L.Poison, From.Lanes[I % From.Lanes.size()].Poison);
  }
  Values[U.Result] = Result;
}

SymbolicValue Encoder::input(const Step &S) {
  SymbolicValue Result{{}, Z.bool_val(false)};
  z3::sort Sort = literalLane(Z, How, S.Ty, 0).get_sort();
  for (size_t I = 0; I < laneCount(S.Ty); ++I) {
    std::string Name = formatv("in{0}.{1}", S.Value, I);
    Result.Lanes.push_back({Z.constant(Name.c_str(), Sort),
                            C.mayBePoison(S.Value)
                                ? Z.bool_const((Name + ".poison").c_str())
                                : Z.bool_val(false)});
  }
  return Result;
}

SymbolicLane Encoder::laneWise(const Step &S, ArrayRef<SymbolicLane> Args,
                               expr &Traps) {
  if (S.Op == Prim::P_splat)
    return Args[0];
  if (S.Op == Prim::P_select) {
    if (Args[0].Bits.is_numeral() && Args[0].Poison.is_false())
      return Args[Args[0].Bits.get_numeral_uint() ? 1 : 2];
    expr Test = isSet(Args[0].Bits);
    bool Clean = Args[1].Poison.is_false() && Args[2].Poison.is_false();
    return {ite(Test, Args[1].Bits, Args[2].Bits),
            either(Args[0].Poison,
                   Clean ? Args[1].Poison
                         : ite(Test, Args[1].Poison, Args[2].Poison))};
  }
  SmallVector<expr, 3> Bits;
  expr Poison = Z.bool_val(false);
  for (const SymbolicLane &Arg : Args) {
    Bits.push_back(Arg.Bits);
    Poison = either(Poison, Arg.Poison);
  }
  Type *From = C.P.type(S.Args[0]);
  std::optional<expr> Result =
      From->isFPOrFPVectorTy() || S.Ty->isFPOrFPVectorTy()
          ? floatLane(How, S.Op, Bits, From, S.Ty)
          : integerLane(How, S.Op, Bits, S.Ty);
  if (!Result) {
    Complete = false;
    return {literalLane(Z, How, S.Ty, 0), Poison};
  }

  const expr &A = Bits.front(), &B = Bits.back();
  if (is_contained({Prim::P_shl, Prim::P_lshr, Prim::P_ashr}, S.Op))
    Poison = either(Poison, uge(B, like(B, widthOf(B))));
  if (S.Op == Prim::P_udiv || S.Op == Prim::P_sdiv)
    Traps = either(Traps, either(Args[1].Poison, B == like(B, 0)));
  if (S.Op == Prim::P_sdiv)
    Traps = Traps || (A == ~like(A, maxIntN(widthOf(A))) && B == ~like(B, 0));
  if (How == Encoding::Real && S.Op == Prim::P_fdiv)
    Domain = Domain && B != 0;
  if (How == Encoding::Real && S.Op == Prim::P_fsqrt)
    Domain = Domain && *Result >= 0 && *Result * *Result == A;
  return {*Result, Poison};
}

static SymbolicLane reinterpreted(ArrayRef<SymbolicLane> From, unsigned Bits,
                                  size_t Index) {
  unsigned FromBits = widthOf(From[0].Bits), Piece = std::min(Bits, FromBits);
  std::optional<SymbolicLane> Result;
  for (size_t At = Index * Bits; At < (Index + 1) * Bits; At += Piece) {
    const SymbolicLane &Part = From[At / FromBits];
    expr Next = Part.Bits.extract(At % FromBits + Piece - 1, At % FromBits);
    Result = Result ? SymbolicLane{concat(Next, Result->Bits),
                                   either(Result->Poison, Part.Poison)}
                    : SymbolicLane{Next, Part.Poison};
  }
  return *Result;
}

static SymbolicLane lookUp(ArrayRef<SymbolicLane> Table, const expr &Index) {
  SymbolicLane Result = Table.front();
  for (size_t At = 1; At < Table.size() && isUIntN(widthOf(Index), At); ++At) {
    expr Here = Index == like(Index, At);
    Result = {ite(Here, Table[At].Bits, Result.Bits),
              ite(Here, Table[At].Poison, Result.Poison)};
  }
  return Result;
}

/// The active lane that has \p Index active lanes below it, or zero.
static SymbolicLane packed(ArrayRef<SymbolicLane> From,
                           ArrayRef<SymbolicLane> Mask, size_t Index) {
  z3::context &Z = Mask[0].Bits.ctx();
  SymbolicLane Result{Z.num_val(0, From[0].Bits.get_sort()), Z.bool_val(false)};
  expr Below = Z.bv_val(0, 9);
  for (auto [Next, Active] : zip(From, Mask)) {
    expr Here = isSet(Active.Bits) && Below == like(Below, Index);
    Result = {ite(Here, Next.Bits, Result.Bits),
              Active.Poison || ite(Here, Next.Poison, Result.Poison)};
    Below = Below + zext(Active.Bits, 8);
  }
  return Result;
}

SymbolicLane Encoder::acrossLanes(const Step &S, size_t I, expr &Traps) {
  unsigned Bits = S.Ty->getScalarSizeInBits();
  if (S.Op == Prim::P_vscale || S.Op == Prim::P_iota)
    return {Z.bv_val(uint64_t(S.Op == Prim::P_iota ? I : VScale), Bits),
            Z.bool_val(false)};

  ArrayRef<SymbolicLane> A = Values[S.Args.front()].Lanes,
                         B = Values[S.Args.back()].Lanes;
  switch (S.Op) {
  case Prim::P_even:
  case Prim::P_odd:
    return A[2 * I + (S.Op == Prim::P_odd)];
  case Prim::P_low:
    return A[I];
  case Prim::P_high:
    return A[I + A.size() / 2];
  case Prim::P_interleave:
    return (I % 2 ? B : A)[I / 2];
  case Prim::P_concat:
    return (I < A.size() ? A : B)[I % A.size()];
  case Prim::P_reverse:
    return A[A.size() - 1 - I];
  case Prim::P_extract:
  case Prim::P_permute: {
    const SymbolicLane &Index = B[I];
    SymbolicLane Result = lookUp(A, Index.Bits);
    expr Wide = zext(Index.Bits, 16);
    expr &Bad = S.Op == Prim::P_extract ? Result.Poison : Traps;
    Bad = Bad || Index.Poison || uge(Wide, like(Wide, A.size()));
    return Result;
  }
  case Prim::P_compress:
    return packed(A, B, I);
  case Prim::P_reduce_fadd: {
    Step Add = S;
    Add.Op = Prim::P_fadd;
    SymbolicLane Total = A.front();
    for (const SymbolicLane &Next : B)
      Total = laneWise(Add, {Total, Next}, Traps);
    return Total;
  }
  default:
    break;
  }
  if (S.Op == Prim::P_reinterpret && A[0].Bits.is_bv() &&
      (How != Encoding::Real || !S.Ty->isFPOrFPVectorTy()))
    return reinterpreted(A, Bits, I);
  if (primitive(S.Op).Types != Typing::Element) {
    Complete = false;
    return {literalLane(Z, How, S.Ty, 0), Z.bool_val(false)};
  }
  SymbolicLane Total = A.front();
  for (const SymbolicLane &Next : A.drop_front())
    Total = laneWise(S, {Total, Next}, Traps);
  return Total;
}

SymbolicValue Encoder::apply(const Step &S) {
  SymbolicValue Result{{}, Z.bool_val(false)};
  for (unsigned Arg : S.Args)
    Result.Traps = either(Result.Traps, Values[Arg].Traps);
  for (size_t I = 0; I < laneCount(S.Ty); ++I) {
    if (!primitive(S.Op).LaneWise) {
      Result.Lanes.push_back(acrossLanes(S, I, Result.Traps));
      continue;
    }
    SmallVector<SymbolicLane, 3> Args;
    for (unsigned Arg : S.Args)
      Args.push_back(Values[Arg].Lanes[I % Values[Arg].Lanes.size()]);
    Result.Lanes.push_back(laneWise(S, Args, Result.Traps));
  }
  return Result;
}

expr Encoder::assumptions() const {
  expr All = Domain;
  for (unsigned Assumption : C.Assumptions)
    for (const SymbolicLane &L : Values[Assumption].Lanes)
      All = All && isSet(L.Bits);
  return All;
}

std::vector<expr> Encoder::violations() const {
  const SymbolicValue &Target = Values[C.Target];
  expr Given = assumptions();
  if (C.Source)
    Given = Given && !Values[*C.Source].Traps;

  std::vector<expr> Violations;
  if (!Target.Traps.is_false())
    Violations.push_back(Given && Target.Traps);
  for (auto [I, L] : enumerate(Target.Lanes)) {
    expr Wrong = L.Poison;
    for (unsigned Goal : C.Goals) {
      ArrayRef<SymbolicLane> Holds = Values[Goal].Lanes;
      Wrong = either(Wrong, !isSet(Holds[I % Holds.size()].Bits));
    }
    if (Wrong.is_false())
      continue;
    if (C.Source)
      Wrong = Wrong && !Values[*C.Source].Lanes[I].Poison;
    Violations.push_back(Given && Wrong);
  }
  return Violations;
}

Sample Encoder::sampleOf(const z3::model &Model) const {
  Sample Result{{}, std::max(VScale, 1U)};
  for (unsigned I = 0; I < C.P.NumInputs; ++I) {
    LaneValues &Input = Result.Inputs.emplace_back();
    for (const SymbolicLane &L : Values[I].Lanes)
      Input.push_back(Model.eval(L.Poison, true).is_true()
                          ? Lane()
                          : Model.eval(L.Bits, true).get_numeral_uint64());
  }
  return Result;
}

} // namespace svefold
