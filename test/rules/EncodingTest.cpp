// The solver's encoding of each primitive agrees with the evaluator.

#include "tools/prover/Encode.h"
#include <gtest/gtest.h>
#include <set>

using namespace llvm;

namespace svefold {
namespace {

/// A claim that holds only the step \p S of \p P, on inputs.
Claim isolate(const Program &P, const Step &S) {
  Claim C;
  SmallVector<unsigned, 3> Args;
  for (unsigned Arg : S.Args) {
    Args.push_back(C.P.input(P.type(Arg)));
    C.Names.push_back("$" + std::to_string(Args.size()));
    C.IsConstant.push_back(false);
  }
  C.Target = C.P.Result = C.P.apply(S.Op, S.Ty, Args);
  return C;
}

/// Each primitive, at each typing that a row or a rule uses.
std::vector<Claim> primitivesInUse(LLVMContext &Context) {
  std::vector<Subject> Subjects;
  for (const Rule &R : rules())
    Subjects.push_back(subjectOf(R, Context));
  for (const Row &R : rows())
    append_range(Subjects, subjectsOf(R, Context));

  std::vector<Claim> Steps;
  std::set<std::tuple<Prim, Type *, Type *, Type *>> Seen;
  for (const Subject &Next : Subjects)
    for (const Claim &C : Next.Claims)
      for (const Step &S : C.P.Steps) {
        if (S.Kind != Step::Apply)
          continue;
        auto Key = [&](Type *Ty) {
          return primitive(S.Op).LaneWise ? Ty->getScalarType() : Ty;
        };
        Type *First = S.Args.empty() ? S.Ty : C.P.type(S.Args.front());
        Type *Last = S.Args.empty() ? S.Ty : C.P.type(S.Args.back());
        if (Seen.insert({S.Op, Key(S.Ty), Key(First), Key(Last)}).second)
          Steps.push_back(isolate(C.P, S));
      }
  return Steps;
}

bool isNaN(uint64_t Bits, Type *Ty) {
  return Ty->isFPOrFPVectorTy() &&
         constantOf(Ty->getScalarType(), Bits)->isNaN();
}

/// Input \p Early, if there is one, is a constant before it is encoded, as
/// literals are.
void compare(z3::context &Z, const Claim &C, Encoding How, const Sample &S,
             unsigned Early) {
  FixedInputs Fixed;
  if (C.isLaneWise() && C.P.NumInputs > std::max(Early, 1U))
    Fixed[Early] = *S.Inputs[Early][0];
  Encoder E(Z, C, How, C.isLaneWise() ? 0 : S.VScale, Fixed);
  ASSERT_TRUE(E.isComplete());
  z3::expr_vector From(Z), To(Z);
  for (auto [I, Input] : enumerate(S.Inputs))
    for (auto [Symbol, Bits] : zip(E.value(I).Lanes, Input)) {
      From.push_back(Symbol.Bits);
      To.push_back(like(Symbol.Bits, *Bits));
    }
  auto Concrete = [&](z3::expr X) { return X.substitute(From, To).simplify(); };

  LaneValues Expected = *evaluate(C.P, S.Inputs, S.VScale);
  const SymbolicValue &Result = E.value(C.Target);
  if (Concrete(Result.Traps).is_true()) {
    ASSERT_TRUE(is_contained(Expected, std::nullopt)) << describe(C, S);
    return;
  }
  Type *Ty = C.P.type(C.Target);
  for (auto [I, L] : enumerate(Result.Lanes)) {
    Lane Wanted = laneAt(Expected, I);
    ASSERT_EQ(Concrete(L.Poison).is_true(), !Wanted) << describe(C, S);
    if (!Wanted)
      continue;
    uint64_t Bits = 0;
    ASSERT_TRUE(Concrete(L.Bits).is_numeral_u64(Bits)) << describe(C, S);
    ASSERT_TRUE(Bits == *Wanted || (isNaN(Bits, Ty) && isNaN(*Wanted, Ty)))
        << describe(C, S) << "  encoded = " << std::hex << Bits;
  }
}

TEST(Encoding, AgreesWithTheEvaluator) {
  LLVMContext Context;
  z3::context Z;
  Sampler Random;
  for (const Claim &C : primitivesInUse(Context)) {
    const Step &S = C.P.Steps[C.Target];
    SCOPED_TRACE(primitive(S.Op).Name.str() + " of " +
                 std::to_string(S.Ty->getScalarSizeInBits()) + " bits");
    bool Intricate = isCostly(S.Op) || S.Ty->isFPOrFPVectorTy();
    unsigned Count = !C.isLaneWise() ? 2 : Intricate ? 120 : 24;
    for (unsigned I = 0; I < Count && !HasFatalFailure(); ++I) {
      Sample Inputs = Random.next(C, {});
      if (Inputs.VScale > 2)
        continue;
      compare(Z, C, I % 2 ? Encoding::Exact : Encoding::Polynomial, Inputs,
              ~0U);
      if (isCostly(S.Op))
        for (unsigned Early = 0; Early <= C.P.NumInputs; ++Early)
          compare(Z, C, Encoding::Factored, Inputs, Early);
    }
  }
}

} // namespace
} // namespace svefold
