// Both sides are put in a normal form that forgets what is exact (operand order
// and where signs stand) and the steps that `contract` and `arcp` allow. Any
// difference that remains is a regrouping.

#include "tools/prover/Licence.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/IR/FMF.h"
#include <map>
#include <set>

using namespace llvm;

namespace svefold {
namespace {

/// Twice the number of an expression, plus one if it is negated.
using Normal = uint64_t;
constexpr Normal Negated = 1;

/// One side of a claim.
struct Side {
  Normal Whole;
  /// Its fused multiply-adds, its divisors, and those of them that divide one.
  std::set<Normal> Fused, Divisors, Reciprocals;
};

class Normaliser {
public:
  explicit Normaliser(const Program &P) : P(P) {}
  Side sideOf(unsigned Root);

private:
  Normal node(Step::StepKind Kind, uint64_t Tag, Type *Ty,
              std::vector<Normal> Args = {});
  Normal apply(Prim Op, Type *Ty, std::vector<Normal> Args);
  Normal literal(Type *Ty, uint64_t Bits);
  Normal sum(Type *Ty, Normal A, Normal B);
  Normal product(Type *Ty, Normal A, Normal B);
  Normal quotient(Type *Ty, Normal A, Normal B, Side &Seen);
  Normal normalOf(const Step &S, ArrayRef<Normal> Args, Side &Seen);

  const Program &P;
  std::map<std::tuple<Step::StepKind, uint64_t, Type *, std::vector<Normal>>,
           Normal>
      Nodes;
};

} // namespace

Normal Normaliser::node(Step::StepKind Kind, uint64_t Tag, Type *Ty,
                        std::vector<Normal> Args) {
  return Nodes.try_emplace({Kind, Tag, Ty, std::move(Args)}, 2 * Nodes.size())
      .first->second;
}

Normal Normaliser::apply(Prim Op, Type *Ty, std::vector<Normal> Args) {
  // Lane by lane, a scalar and its splat are the same.
  return node(Step::Apply, uint64_t(Op),
              primitive(Op).LaneWise ? Ty->getScalarType() : Ty,
              std::move(Args));
}

Normal Normaliser::literal(Type *Ty, uint64_t Bits) {
  uint64_t Sign =
      Ty->isFPOrFPVectorTy() ? 1ULL << (Ty->getScalarSizeInBits() - 1) : 0;
  return node(Step::Literal, Bits & ~Sign, Ty->getScalarType()) |
         (Bits & Sign ? Negated : 0);
}

Normal Normaliser::sum(Type *Ty, Normal A, Normal B) {
  return apply(Prim::P_fadd, Ty, {std::min(A, B), std::max(A, B)});
}

Normal Normaliser::product(Type *Ty, Normal A, Normal B) {
  return apply(Prim::P_fmul, Ty,
               {std::min(A, B) & ~Negated, std::max(A, B) & ~Negated}) |
         ((A ^ B) & Negated);
}

Normal Normaliser::quotient(Type *Ty, Normal A, Normal B, Side &Seen) {
  APFloat One = APFloat::getOne(Ty->getScalarType()->getFltSemantics());
  Normal Divisor = B & ~Negated,
         Reciprocal = apply(Prim::P_fdiv, Ty, {Divisor}) | (B & Negated);
  Seen.Divisors.insert(Divisor);
  if ((A & ~Negated) != literal(Ty, One.bitcastToAPInt().getZExtValue()))
    return product(Ty, A, Reciprocal);
  Seen.Reciprocals.insert(Divisor);
  return Reciprocal ^ (A & Negated);
}

Normal Normaliser::normalOf(const Step &S, ArrayRef<Normal> Args, Side &Seen) {
  if (S.Kind == Step::Input)
    return node(S.Kind, S.Value, nullptr);
  if (S.Kind == Step::Literal)
    return literal(S.Ty, S.Value);
  switch (S.Op) {
  case Prim::P_splat:
    return Args[0];
  case Prim::P_fneg:
    return Args[0] ^ Negated;
  case Prim::P_fadd:
    return sum(S.Ty, Args[0], Args[1]);
  case Prim::P_fsub:
    return sum(S.Ty, Args[0], Args[1] ^ Negated);
  case Prim::P_fmul:
    return product(S.Ty, Args[0], Args[1]);
  case Prim::P_fdiv:
    return quotient(S.Ty, Args[0], Args[1], Seen);
  case Prim::P_fma: {
    Normal Unrounded = product(S.Ty, Args[0], Args[1]);
    Seen.Fused.insert(apply(S.Op, S.Ty, {Unrounded, Args[2]}));
    return sum(S.Ty, Unrounded, Args[2]);
  }
  default:
    return apply(S.Op, S.Ty, Args);
  }
}

Side Normaliser::sideOf(unsigned Root) {
  std::vector<bool> Live(Root + 1);
  Live[Root] = true;
  for (unsigned I = Root + 1; I--;)
    if (Live[I])
      for (unsigned Arg : P.Steps[I].Args)
        Live[Arg] = true;
  Side Seen{};
  std::vector<Normal> Normals(Root + 1);
  for (unsigned I = 0; I <= Root; ++I)
    if (Live[I])
      Normals[I] = normalOf(
          P.Steps[I],
          to_vector(map_range(P.Steps[I].Args,
                              [&](unsigned Arg) { return Normals[Arg]; })),
          Seen);
  Seen.Whole = Normals[Root];
  return Seen;
}

static bool within(const std::set<Normal> &Some, const std::set<Normal> &All) {
  return std::includes(All.begin(), All.end(), Some.begin(), Some.end());
}

StringRef unlicensedStep(const Claim &C) {
  if (!C.OverReals)
    return "";
  assert(C.Source && "only rules have flags");
  Normaliser Forms(C.P);
  Side Before = Forms.sideOf(*C.Source), After = Forms.sideOf(C.Target);
  bool Regroups = C.FastMath & FastMathFlags::AllowReassoc;
  if (!Regroups && Before.Whole != After.Whole)
    return "it regroups, which needs reassoc";
  if (!Regroups && !within(Before.Fused, After.Fused))
    return "it splits a fused multiply-add, which needs reassoc";
  if (!(C.FastMath & FastMathFlags::AllowContract) &&
      After.Fused.size() > Before.Fused.size())
    return "it fuses a multiply into an add, which needs contract";
  // Regrouping may cancel a division, or turn x * (1 / y) into (x * 1) / y.
  if (!(C.FastMath & FastMathFlags::AllowReciprocal) &&
      !(within(After.Divisors, Before.Divisors) &&
        within(After.Reciprocals, Before.Reciprocals) &&
        (Regroups || After.Reciprocals == Before.Reciprocals)))
    return "it changes what divides, which needs arcp";
  return "";
}

} // namespace svefold
