#include "tools/prover/Prove.h"
#include "tools/prover/Licence.h"
#include "tools/prover/Solver.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/ValueTypes.h"

using namespace llvm;

namespace svefold {

/// How many lanes are tested before the solver runs, and after it gives up.
static constexpr unsigned QuickTests = 128, LongTests = 4096;
/// The lengths, in units of 128 bits, at which cross-lane claims are proved.
static constexpr unsigned BoundedScales[] = {1, 2};

StringRef nameOf(Status S) {
  static constexpr StringLiteral Names[] = {"proved", "proved over the reals",
                                            "bounded", "tested only", "WRONG"};
  return Names[unsigned(S)];
}

std::string typeName(const Claim &C) {
  Type *Ty = C.At->isIntOrIntVectorTy(1) ? C.At : C.At->getScalarType();
  return EVT::getEVT(Ty).getEVTString();
}

static unsigned samplesFor(const Claim &C, unsigned Lanes) {
  return C.isLaneWise() ? Lanes : Lanes / 16;
}

std::optional<Sample> findWitness(const Claim &C) {
  if (auto Witness = test(C, samplesFor(C, QuickTests)).Witness)
    return Witness;
  Solver S;
  return S.satisfy(C) == z3::sat ? std::optional(S.Found) : std::nullopt;
}

Verdict prove(const Subject &Proving, unsigned Effort) {
  if (Proving.Claims.empty())
    return {Status::Wrong, "there is no type at which it can be built\n"};
  auto Refuted = [](const Claim &C, const Sample &S) {
    return Verdict{Status::Wrong,
                   "counterexample at " + typeName(C) + ":\n" + describe(C, S)};
  };
  std::vector<std::optional<Sample>> Witnesses;
  for (const Claim &C : Proving.Claims) {
    TestResult Quick = test(C, samplesFor(C, QuickTests));
    if (Quick.Refutes)
      return Refuted(C, *Quick.Witness);
    if (StringRef Step = unlicensedStep(C); !Step.empty())
      return {Status::Wrong, Step.str() + "\n"};
    Witnesses.push_back(Quick.Witness);
  }

  Solver S(Effort);
  Status Weakest = Status::Proved;
  SmallVector<std::string, 4> Unproved;
  for (auto [C, Witness] : zip(Proving.Claims, Witnesses)) {
    if (!Witness && S.satisfy(C) == z3::sat)
      Witness = S.Found;

    z3::check_result Result = z3::unsat;
    if (C.isLaneWise())
      Result = S.refute(C, 0);
    else
      for (unsigned VScale : BoundedScales)
        if (Result == z3::unsat)
          Result = S.refute(C, VScale);
    if (Result == z3::sat)
      return Refuted(C, S.Found);
    if (Result == z3::unsat) {
      Weakest = std::max(Weakest, !C.isLaneWise() ? Status::Bounded
                                  : C.OverReals   ? Status::OverReals
                                                  : Status::Proved);
      continue;
    }
    TestResult Long =
        test(C, samplesFor(C, LongTests), Witness.value_or(Sample()));
    if (Long.Refutes)
      return Refuted(C, *Long.Witness);
    Weakest = Status::Tested;
    if (!is_contained(Unproved, typeName(C)))
      Unproved.push_back(typeName(C));
  }
  if (none_of(Witnesses, [](const auto &W) { return W.has_value(); }))
    return {Status::Wrong, "its condition can never be met\n"};
  return {Weakest, join(Unproved, " ")};
}

} // namespace svefold
