#include "tools/prover/Prove.h"
#include "tools/prover/Encode.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/ValueTypes.h"
#include <map>
#include <set>

using namespace llvm;
using z3::expr;

namespace svefold {

/// The solver's budget for one attempt, in its own units of work. Unlike a time
/// limit, it gives the same verdict on every machine.
static unsigned Budget = getenv("BUDGET") ? atoi(getenv("BUDGET")) : 1'500'000;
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

namespace {
class Solver {
public:
  Solver() {
    Z3_set_error_handler(Z, [](Z3_context Z, Z3_error_code Code) {
      reportFatalInternalError(Twine("Z3: ") + Z3_get_error_msg(Z, Code));
    });
  }

  /// Whether \p C can be violated at \p VScale (0: in one lane).
  z3::check_result refute(const Claim &C, unsigned VScale, bool Hard);
  z3::check_result satisfy(const Claim &C);

  /// The inputs behind the last answer of `sat`.
  Sample Found;

private:
  expr simplified(const expr &Formula, Encoding How);
  z3::check_result check(const Encoder &E, Encoding How, expr Formula,
                         unsigned &Left);
  z3::check_result attempt(const Claim &C, unsigned VScale, Encoding How,
                           unsigned Allowed,
                           std::optional<unsigned> Split = {});

  z3::context Z;
  /// Many typings and lanes give the same formula. Holding each keeps its id.
  std::map<unsigned, expr> Unsatisfiable;
};
} // namespace

expr Solver::simplified(const expr &Formula, Encoding How) {
  z3::params Options(Z);
  Options.set("bv_sort_ac", true);
  Options.set("som", How == Encoding::Polynomial);
  Options.set("mul2concat", How != Encoding::Polynomial);
  return Formula.simplify(Options);
}

static unsigned workDone(const z3::solver &S) {
  z3::stats Statistics = S.statistics();
  for (unsigned I = 0; I < Statistics.size(); ++I)
    if (Statistics.key(I) == "rlimit count")
      return Statistics.is_uint(I) ? Statistics.uint_value(I) : 0;
  return 0;
}

z3::check_result Solver::check(const Encoder &E, Encoding How, expr Formula,
                               unsigned &Left) {
  Formula = simplified(Formula, How);
  if (Formula.is_false() || Unsatisfiable.count(Formula.id()))
    return z3::unsat;
  if (!Left)
    return z3::unknown;
  auto Step = [&](const char *Name) { return z3::tactic(Z, Name); };
  z3::solver S =
      How == Encoding::Real
          ? z3::solver(Z, z3::solver::simple())
          : (Step("propagate-values") & Step("solve-eqs") & Step("fpa2bv") &
             Step("simplify") & Step("ackermannize_bv") & Step("simplify") &
             Step("bit-blast") & Step("sat"))
                .mk_solver();
  S.set("rlimit", Left);
  S.add(Formula);
  unsigned Before = workDone(S);
  z3::check_result Result = S.check();
  Left -= std::min(Left, workDone(S) - Before);
  if (Result == z3::unsat)
    Unsatisfiable.try_emplace(Formula.id(), Formula);
  if (Result == z3::sat && How != Encoding::Real)
    Found = E.sampleOf(S.get_model());
  return Result;
}

/// Shift amounts, and powers of two with their negations and neighbours.
static std::set<uint64_t> specialValues(unsigned Bits) {
  std::set<uint64_t> Values;
  for (unsigned N = 0; N < Bits; ++N) {
    uint64_t Power = uint64_t(1) << N;
    for (uint64_t Value : {uint64_t(N), Power, -Power, Power - 1, Power + 1})
      Values.insert(Value & maxUIntN(Bits));
  }
  return Values;
}

/// \p Split is an input whose special values are each tried as a constant.
z3::check_result Solver::attempt(const Claim &C, unsigned VScale, Encoding How,
                                 unsigned Allowed,
                                 std::optional<unsigned> Split) {
  Encoder E(Z, C, How, VScale);
  if (!E.isComplete())
    return z3::unknown;
  for (expr Violation : E.violations()) {
    std::vector<expr> Cases = {Violation};
    if (Split && !simplified(Violation, How).is_false()) {
      z3::expr_vector From(Z);
      From.push_back(E.value(*Split).Lanes[0].Bits);
      expr Given = E.assumptions(), Others = Z.bool_val(true);
      for (uint64_t Value : specialValues(widthOf(From[0]))) {
        z3::expr_vector To(Z);
        To.push_back(like(From[0], Value));
        if (Given.substitute(From, To).simplify().is_false())
          continue;
        Others = Others && From[0] != To[0];
        Cases.push_back(Violation.substitute(From, To) && From[0] == To[0]);
      }
      // The remaining values come first: if they are too hard, all is lost.
      Cases[0] = Violation && Others;
      if (check(E, How, Given && Others, Allowed) == z3::unsat)
        Cases.erase(Cases.begin());
    }
    for (const expr &Case : Cases)
      if (z3::check_result Result = check(E, How, Case, Allowed);
          Result != z3::unsat)
        return Result;
  }
  return z3::unsat;
}

/// The input that is most likely a shift amount or a power of two.
static std::optional<unsigned> inputToSplit(const Claim &C) {
  for (const Claim::Use &U : C.Uses)
    if (U.InPattern && U.Kind->Immediate == ImmediateKind::Shift) {
      const Step &Amount = C.P.Steps[U.Operands[1]];
      if (Amount.Kind == Step::Input && C.isLaneWise())
        return Amount.Value;
      if (Amount.Kind == Step::Apply && Amount.Op == Prim::P_splat &&
          Amount.Args[0] < C.P.NumInputs)
        return Amount.Args[0];
    }
  for (unsigned I = C.P.NumInputs; I--;)
    if (C.IsConstant[I] && C.P.type(I)->isIntegerTy())
      return I;
  return std::nullopt;
}

z3::check_result Solver::refute(const Claim &C, unsigned VScale, bool Hard) {
  if (C.OverReals)
    return attempt(C, VScale, Encoding::Real, Budget / 8) == z3::unsat
               ? z3::unsat
               : z3::unknown;
  bool Costly = any_of(C.P.Steps, [](const Step &S) {
    return S.Kind == Step::Apply && isCostly(S.Op);
  });
  bool Multiplies =
      C.P.uses(Prim::P_mul) || C.P.uses(Prim::P_add) || C.P.uses(Prim::P_sub);
  if (Multiplies && attempt(C, VScale, Encoding::Polynomial, 0) == z3::unsat)
    return z3::unsat;
  if (Costly && attempt(C, VScale, Encoding::Abstract, Budget / 2) == z3::unsat)
    return z3::unsat;

  z3::check_result Result = z3::unknown;
  if (!Costly && !Hard)
    Result = attempt(C, VScale, Encoding::Exact, Budget);
  if (std::optional<unsigned> Split = inputToSplit(C)) {
    if (Result == z3::unknown)
      Result = attempt(C, VScale, Encoding::Exact, Budget, Split);
    if (Result == z3::unknown && C.P.uses(Prim::P_mul))
      Result = attempt(C, VScale, Encoding::Polynomial, Budget, Split);
  }
  if (Costly && Result == z3::unknown)
    Result = attempt(C, VScale, Encoding::Exact, Hard ? 0 : Budget);
  return Result;
}

z3::check_result Solver::satisfy(const Claim &C) {
  Encoder E(Z, C, Encoding::Exact, !C.isLaneWise());
  unsigned Allowed = Budget;
  return E.isComplete() ? check(E, Encoding::Exact, E.assumptions(), Allowed)
                        : z3::unknown;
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

Verdict prove(const Subject &Proving) {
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
    Witnesses.push_back(Quick.Witness);
  }

  Solver S;
  Status Weakest = Status::Proved;
  SmallVector<std::string, 4> Unproved;
  // What was too hard at one width is not tried in full at a greater one.
  unsigned HardFrom = ~0U;
  for (auto [C, Witness] : zip(Proving.Claims, Witnesses)) {
    if (!Witness && S.satisfy(C) == z3::sat)
      Witness = S.Found;

    unsigned Width = C.At->getScalarSizeInBits();
    z3::check_result Result = z3::unsat;
    if (C.isLaneWise())
      Result = S.refute(C, 0, Width >= HardFrom);
    else
      for (unsigned VScale : BoundedScales)
        if (Result == z3::unsat)
          Result = S.refute(C, VScale, Width >= HardFrom);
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
    HardFrom = std::min(HardFrom, Width);
    Weakest = Status::Tested;
    if (!is_contained(Unproved, typeName(C)))
      Unproved.push_back(typeName(C));
  }
  if (none_of(Witnesses, [](const auto &W) { return W.has_value(); }))
    return {Status::Wrong, "its condition can never be met\n"};
  return {Weakest, join(Unproved, " ")};
}

} // namespace svefold
