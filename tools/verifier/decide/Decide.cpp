#include "tools/verifier/decide/Decide.h"
#include "tools/verifier/decide/Lemmas.h"
#include "tools/verifier/decide/Witness.h"

using namespace llvm;

namespace svefold::verify {

/// The solver's budgets: for a lemma that may be false, and for a goal.
static constexpr unsigned LemmaUnits = 300'000, GoalUnits = 4'000'000;
/// How many inputs are tried before the solver, and after it gives up; fewer if
/// that would take more than the work beside them.
static constexpr unsigned QuickTests = 24, QuickWork = 150'000;
static constexpr unsigned LongTests = 1000, LongWork = 1'500'000;
static constexpr unsigned MaxConstants = 8;
/// How many goals the solver may fail on before the rest are left.
static constexpr unsigned MaxFailures = 2;
/// How often a model is sent back for being no input of the old function.
static constexpr unsigned MaxRounds = 8;

namespace {
class Decider {
public:
  Decider(const Means &With, Pair &Both) : With(With), T(With.T), Both(Both) {}
  Verdict run();

private:
  unsigned scaled(unsigned Units) const {
    return std::min(Units * With.Q.Effort, 4e9);
  }
  Observer &observer();
  bool shows(const Sample &S);
  void test(unsigned Count, uint64_t Work);
  void testConstants();
  bool isPlain(const Pair &Chosen) const;
  bool prove(Pair &Chosen, bool IsLikeliest);
  bool refutesAll(Lemmas &By, const Pair &Chosen, Topic About, unsigned Units);
  bool solve(Lemmas &By, const Goal &G, ArrayRef<Expr> Facts);
  std::vector<Expr> wishes() const;

  const Means &With;
  Terms &T;
  Pair &Both;
  std::optional<Observer> Watching;
  uint64_t NextSeed = 0;
  Verdict Made{Outcome::Undecided, OutOfBudget.str()};
};
} // namespace

Observer &Decider::observer() {
  if (!Watching)
    Watching.emplace(T, Both);
  return *Watching;
}

bool Decider::shows(const Sample &S) {
  if (!observer().compare(S)) {
    Made.Tried += observer().WasValid;
    return false;
  }
  Made.Result = Outcome::Different;
  Made.Found = observer().simplest(S);
  return true;
}

void Decider::test(unsigned Count, uint64_t Work) {
  uint64_t Limit = T.Work + Work;
  for (unsigned Done = 0; Done < Count && (Done < 6 || T.Work < Limit) &&
                          !Made.Found && !With.End.isPast();
       ++Done)
    shows(Sample{++NextSeed});
}

/// Tries in all lanes at once each constant that the code looks for.
void Decider::testConstants() {
  std::vector<Expr> Roots = Both.New.roots();
  append_range(Roots, Both.Old.roots());
  SmallPtrSet<Expr, 8> Tried;
  for (Expr E : partsOf(Roots, [](Expr) { return true; }))
    if (E->is(Op::Eq) && E->arg(1)->isConst() && E->arg(1)->Width % 8 == 0 &&
        Tried.size() < MaxConstants && Tried.insert(E->arg(1)).second) {
      // An even seed keeps the pointers apart.
      Sample Input{2};
      Input.Filler = E->arg(1);
      if (shows(Input))
        return;
    }
}

bool Decider::isPlain(const Pair &Chosen) const {
  return all_of(AllTopics, [&](Topic About) {
    auto Goals = goalsOf(T, Chosen, About, /*Exact=*/false);
    return Goals && Goals->empty();
  });
}

/// What makes a counterexample one that a program can be given.
std::vector<Expr> Decider::wishes() const {
  std::vector<Expr> Wishes;
  for (const Cells &Argument : Both.Arguments)
    for (Cell Lane : Argument) {
      Expr E = Lane.Bits;
      if (!E->is(Op::Var) || !(E->Traits & Pointer))
        continue;
      bool IsApart = is_contained(Both.Restricted, ownerOf(E) + 1);
      // The others share a place that is no argument's own.
      Expr Shared = T.variable(
          64, variableNumber(Role::Address, Both.Arguments.size()), Pointer);
      uint64_t Start = Sample().valueOf(IsApart ? E : Shared);
      Wishes.push_back(T.ult(T.offset(E, -Start), T.like(E, 1 << 20)));
    }
  return Wishes;
}

/// Asks for an input that violates \p G. True if there is none.
bool Decider::solve(Lemmas &By, const Goal &G, ArrayRef<Expr> Facts) {
  Expr Violated = G.violation(T);
  std::vector<Expr> All = By.factsAbout(Violated);
  All.push_back(Violated);
  Evaluator Values(T);
  Values.prepare(Facts);
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    Sample Model;
    Answer Result =
        With.Z.exactly(T, All, wishes(), {scaled(GoalUnits), With.End}, Model);
    if (Result != Answer::Possible || shows(Model))
      return Result == Answer::Impossible;
    Values.run(Model);
    size_t Before = All.size();
    for (Expr Fact : Facts)
      if (!Values[Fact].Bits && All.size() < Before + (8 << Round) &&
          !is_contained(All, Fact))
        All.push_back(Fact);
    if (All.size() == Before) {
      Made.Detail = "they may differ, but only through lanes or bits of a NaN "
                    "that are unspecified, or against alias metadata";
      break;
    }
  }
  return false;
}

bool Decider::refutesAll(Lemmas &By, const Pair &Chosen, Topic About,
                         unsigned Units) {
  for (bool Exact : {false, true}) {
    auto Goals = goalsOf(T, Chosen, About, Exact);
    if (Goals && all_of(*Goals, [&](const Goal &G) {
          return !With.End.isPast() && By.refutes(G, Units);
        }))
      return true;
    if (About != Topic::Memory)
      break;
  }
  return false;
}

bool Decider::prove(Pair &Chosen, bool IsLikeliest) {
  std::vector<Expr> Facts = Chosen.Assumed;
  for (auto &When : Chosen.Old.Undefined)
    Facts.push_back(T.negate(When.first));
  if (any_of(Facts, [](Expr E) { return E->isFalse(); }))
    return true;
  Lemmas By(T, With.Z, Facts, With.End);
  SmallVector<Topic, 4> Open(std::begin(AllTopics), std::end(AllTopics));
  auto Close = [&](unsigned Units) {
    erase_if(Open, [&](Topic About) {
      return refutesAll(By, Chosen, About, scaled(Units));
    });
    return Open.empty();
  };
  if (Close(LemmaUnits) ||
      (By.shareEqualParts(Chosen, scaled(LemmaUnits)) && Close(LemmaUnits)))
    return true;
  if (!IsLikeliest || !With.Q.Refutes)
    return Close(IsLikeliest ? GoalUnits : LemmaUnits);
  test(LongTests / 10, LongWork / 10);
  if (Made.Found || Close(GoalUnits))
    return !Made.Found;

  unsigned Failures = 0;
  for (Topic About : Open) {
    auto Goals = goalsOf(T, Chosen, About, /*Exact=*/true);
    Failures += !Goals;
    for (const Goal &G : Goals.value_or(std::vector<Goal>())) {
      if (Made.Found || Failures >= MaxFailures || With.End.isPast())
        return false;
      Failures += !By.refutes(G, scaled(LemmaUnits)) && !solve(By, G, Facts);
    }
  }
  return !Failures;
}

Verdict Decider::run() {
  // A choice that picks the case must be the same in every case.
  bool Chooses =
      any_of(Both.Old.roots(), [](Expr E) { return E->Traits & OldChoice; }) &&
      none_of(Both.Assumed, [](Expr E) { return E->Traits & OldChoice; });
  Substitution Known;
  for (Expr Fact : Both.Assumed)
    for (Expr Part : Fact->is(Op::And) ? Fact->Args : ArrayRef(Fact)) {
      Known[Part] = T.truth(true);
      Known[T.negate(Part)] = T.truth(false);
    }
  for (Witness How : {Witness::Solved, Witness::Computed, Witness::Kept}) {
    Pair Chosen = Both;
    if (Chooses)
      Chosen.Old = withWitness(T, Both.Old, Both.New, How);
    if (isPlain(Chosen))
      return {};
    if (How == Witness::Solved && (With.OnlyTests || !With.LemmasFirst))
      test(QuickTests, QuickWork);
    if (How == Witness::Solved && With.Q.Refutes && !Made.Found &&
        (With.OnlyTests || !With.LemmasFirst))
      testConstants();
    if (Made.Found || With.OnlyTests)
      return Made;
    if (!Known.empty())
      for (Behaviour *Did : {&Chosen.Old, &Chosen.New})
        Did->forEach([&](Expr &E) { E = T.substitute(E, Known); });
    if (prove(Chosen, How == Witness::Solved))
      return {Outcome::Proved, "", {}, Made.Tried};
    if (Made.Found || !Chooses)
      break;
  }
  if (With.Q.Refutes)
    test(LongTests, LongWork);
  if (!Both.Old.Opaque.empty() || !Both.New.Opaque.empty())
    Made.Detail = Both.Old.Opaque.empty() ? Both.New.Opaque : Both.Old.Opaque;
  else if (Both.Old.Latitude)
    Made.Detail = "fast-math flags let the results vary";
  return Made;
}

Verdict decide(const Means &With, Pair &Both) {
  Verdict Made = Decider(With, Both).run();
  if (Made.Result == Outcome::Proved && Both.New.Latitude & ~Both.Old.Latitude)
    return {Outcome::Undecided,
            "the new code has fast-math flags that the old lacks"};
  return Made;
}

} // namespace svefold::verify
