#include "tools/prover/Solver.h"
#include "llvm/ADT/DenseSet.h"
#include <set>

using namespace llvm;
using z3::check_result;
using z3::expr;

namespace svefold {

/// In the solver's own units of work. Unlike a time limit, it gives the same
/// verdict on every machine.
static constexpr unsigned BaseBudget = 500'000;
/// A split by constants has many small cases, so it gets this many budgets.
static constexpr unsigned CasesFactor = 4;
/// A method reaches 64 bits only if it settled 32, so it is worth more there.
static constexpr unsigned WideFactor = 3;
/// How many predicates, and how many nested choices, are split into cases.
static constexpr unsigned MaxPredicates = 2, MaxBranches = 4;
/// Each branch simplifies the whole claim again, outside the budget.
static constexpr unsigned MaxStepsToBranch = 500;

Solver::Solver(unsigned Effort)
    : Budget(SaturatingMultiply(BaseBudget, Effort)) {
  Z3_set_error_handler(Z, [](Z3_context Z, Z3_error_code Code) {
    reportFatalInternalError(Twine("Z3: ") + Z3_get_error_msg(Z, Code));
  });
}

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
    if (Statistics.key(I) == "rlimit count" && Statistics.is_uint(I))
      return Statistics.uint_value(I);
  return 0;
}

check_result Solver::check(const Encoder &E, Encoding How, expr Formula) {
  Formula = simplified(Formula, How);
  if (Formula.is_false() || Unsatisfiable.count(Formula.id()))
    return z3::unsat;
  if (!Left)
    return z3::unknown;
  if (!BitBlast) {
    BitBlast = z3::tactic(Z, "propagate-values");
    for (const char *Next : {"solve-eqs", "fpa2bv", "simplify",
                             "ackermannize_bv", "bit-blast", "sat"})
      BitBlast = *BitBlast & z3::tactic(Z, Next);
  }
  z3::solver S = How == Encoding::Real ? z3::solver(Z, z3::solver::simple())
                                       : BitBlast->mk_solver();
  S.set("rlimit", Left);
  S.add(Formula);
  unsigned Before = workDone(S);
  check_result Result = S.check();
  Left -= Result == z3::unknown ? Left : std::min(Left, workDone(S) - Before);
  if (Result == z3::unsat)
    Unsatisfiable.try_emplace(Formula.id(), Formula);
  if (Result != z3::sat)
    return Result;
  if (How == Encoding::Real || How == Encoding::Abstract)
    return z3::unknown;
  Found = E.sampleOf(S.get_model());
  return Result;
}

/// The condition of an innermost choice between lanes.
static std::optional<expr> firstBranch(const expr &Formula,
                                       DenseSet<unsigned> &Seen) {
  if (!Formula.is_app() || !Seen.insert(Formula.id()).second)
    return std::nullopt;
  for (unsigned I = 0; I < Formula.num_args(); ++I)
    if (std::optional<expr> Inner = firstBranch(Formula.arg(I), Seen))
      return Inner;
  if (Formula.is_ite() && Formula.is_bv() && widthOf(Formula) > 1)
    return Formula.arg(0);
  return std::nullopt;
}

/// With its choices made, a formula is often an identity of polynomials.
check_result Solver::byBranches(const Encoder &E, Encoding How,
                                const expr &Formula, const expr &Path,
                                unsigned Depth) {
  expr Simple = simplified(Formula, How);
  DenseSet<unsigned> Seen;
  std::optional<expr> Test = firstBranch(Simple, Seen);
  if (!Test || Depth == MaxBranches)
    return check(E, How, Simple && Path);
  for (bool Taken : {true, false}) {
    z3::expr_vector From(Z), To(Z);
    From.push_back(*Test);
    To.push_back(Z.bool_val(Taken));
    check_result Result = byBranches(E, How, Simple.substitute(From, To),
                                     Path && *Test == To[0], Depth + 1);
    if (Result != z3::unsat)
      return Result;
  }
  return z3::unsat;
}

/// The input that is a shift amount, if there is one.
static std::optional<unsigned> shiftAmount(const Claim &C) {
  for (const Claim::Use &U : C.Uses) {
    if (U.Kind->Immediate != ImmediateKind::Shift && !U.Kind->Requires)
      continue;
    unsigned Amount = U.Operands.back();
    if (const Step &S = C.P.Steps[Amount];
        S.Kind == Step::Apply && S.Op == Prim::P_splat)
      Amount = S.Args[0];
    if (Amount < C.P.NumInputs &&
        (C.isLaneWise() || !C.P.type(Amount)->isVectorTy()))
      return Amount;
  }
  return std::nullopt;
}

namespace {
struct Cases {
  unsigned Input;
  std::set<uint64_t> Values;
};
} // namespace

/// Each amount of a shift, or else a constant's powers of two and their
/// negations.
static std::optional<Cases> constantCases(const Claim &C) {
  if (std::optional<unsigned> Amount = shiftAmount(C)) {
    auto Amounts = seq_inclusive<uint64_t>(0, C.At->getScalarSizeInBits());
    return Cases{*Amount, {Amounts.begin(), Amounts.end()}};
  }
  // Across lanes the cases are dear, and only a multiply gains by them.
  if (!C.isLaneWise() &&
      none_of(C.Uses, [](const Claim::Use &U) { return U.Kind->Cost > 1; }))
    return std::nullopt;
  for (unsigned I = C.P.NumInputs; I--;) {
    if (!C.IsConstant[I] || !C.P.type(I)->isIntegerTy() ||
        C.Assumptions.empty())
      continue;
    unsigned Bits = C.P.type(I)->getIntegerBitWidth();
    Cases Powers{I, {}};
    for (unsigned N = 0; N < Bits; ++N)
      Powers.Values.insert(
          {uint64_t(1) << N, ~uint64_t(0) << N & maxUIntN(Bits)});
    return Powers;
  }
  return std::nullopt;
}

check_result Solver::byConstants(const Goal &G, Encoding How) {
  auto [Input, Values] = *constantCases(G.C);
  Encoder E(Z, G.C, How, G.VScale, G.Fixed);
  if (!E.isComplete())
    return z3::unknown;
  expr Variable = E.value(Input).Lanes[0].Bits, Others = Z.bool_val(true);
  std::vector<Goal> Each;
  for (uint64_t Value : Values) {
    Goal Case = G;
    Case.Fixed[Input] = Value;
    LaneValues Known = constantSteps(G.C.P, Case.Fixed);
    if (any_of(G.C.Assumptions, [&](unsigned I) { return Known[I] == 0U; }))
      continue;
    Others = Others && Variable != like(Variable, Value);
    Each.push_back(Case);
  }
  // The remaining values come first: if they are too hard, all is lost.
  unsigned Reserve = Left - std::min(Left, Budget);
  Left -= Reserve;
  if (check(E, How, E.assumptions() && Others) != z3::unsat)
    for (const expr &Violation : E.violations())
      if (check_result Result = check(E, How, Violation && Others);
          Result != z3::unsat)
        return Result;
  Left += Reserve;
  for (const Goal &Case : Each)
    if (check_result Result = tryMethod(Case, {How, Split::None});
        Result != z3::unsat)
      return Result;
  return z3::unsat;
}

check_result Solver::tryMethod(const Goal &G, Method M) {
  if (M.Cases == Split::Constant)
    return byConstants(G, M.How);
  Encoder E(Z, G.C, M.How, G.VScale, G.Fixed);
  if (!E.isComplete())
    return z3::unknown;
  for (const expr &Violation : E.violations()) {
    check_result Result =
        M.Cases == Split::Branches
            ? byBranches(E, M.How, Violation, Z.bool_val(true), 0)
            : check(E, M.How, Violation);
    if (Result != z3::unsat)
      return Result;
  }
  return z3::unsat;
}

SmallVector<Solver::Method> Solver::methodsFor(const Claim &C) {
  if (C.OverReals)
    return {{Encoding::Real, Split::None}};
  bool Costly = false, Floats = false;
  for (auto [S, Live] : zip(C.P.Steps, C.liveSteps())) {
    Costly |= Live && S.Kind == Step::Apply && isCostly(S.Op);
    Floats |= Live && S.Ty->isFPOrFPVectorTy();
  }
  bool Splits = !Floats && constantCases(C);
  SmallVector<Method> Methods;
  if (Splits && C.P.uses(Prim::P_mul))
    Methods.push_back({Encoding::Polynomial, Split::Constant});
  if (Splits && (Costly || shiftAmount(C)))
    Methods.push_back({Encoding::Exact, Split::Constant});
  if (Costly)
    Methods.push_back({Encoding::Abstract, Split::None});
  if (!Floats && !Splits && C.P.Steps.size() <= MaxStepsToBranch)
    Methods.push_back({Encoding::Polynomial, Split::Branches});
  // A circuit is the cheapest way to settle most claims that are not costly.
  Methods.insert(Costly ? Methods.end() : Methods.begin(),
                 {Encoding::Exact, Split::None});
  return Methods;
}

check_result Solver::tryMethods(const Goal &G) {
  Left = 0;
  if (!G.C.OverReals &&
      tryMethod(G, {Encoding::Polynomial, Split::None}) == z3::unsat)
    return z3::unsat;
  unsigned Width = G.C.At->getScalarSizeInBits();
  for (Method M : methodsFor(G.C)) {
    auto Exhausted = ExhaustedAt.find({M.How, M.Cases});
    Left = Exhausted != ExhaustedAt.end() && Exhausted->second < Width
               ? 0
               : SaturatingMultiply(
                     Budget, (M.Cases == Split::Constant ? CasesFactor : 1) *
                                 (Width == 64 ? WideFactor : 1));
    if (check_result Result = tryMethod(G, M); Result != z3::unknown)
      return Result;
    if (!Left)
      ExhaustedAt.try_emplace({M.How, M.Cases}, Width);
  }
  return z3::unknown;
}

check_result Solver::refute(const Claim &C, unsigned VScale) {
  SmallVector<unsigned, MaxPredicates> Predicates;
  for (unsigned I = 0; I < C.P.NumInputs && !VScale; ++I)
    if (C.P.type(I)->isIntOrIntVectorTy(1) && Predicates.size() < MaxPredicates)
      Predicates.push_back(I);
  for (unsigned Choice = 0; Choice < 1U << Predicates.size(); ++Choice) {
    Goal Case{C, VScale, {}};
    for (auto [Bit, Input] : enumerate(Predicates))
      Case.Fixed[Input] = Choice >> Bit & 1;
    if (check_result Result = tryMethods(Case); Result != z3::unsat)
      return Result;
  }
  return z3::unsat;
}

check_result Solver::satisfy(const Claim &C) {
  Encoder E(Z, C, Encoding::Exact, C.isLaneWise() ? 0 : 2);
  Left = Budget;
  return E.isComplete() ? check(E, Encoding::Exact, E.assumptions())
                        : z3::unknown;
}

} // namespace svefold
