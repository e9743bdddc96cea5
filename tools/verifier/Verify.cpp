// Goes through the lengths, and at each through the cases, shortest first.

#include "tools/verifier/Cases.h"
#include "tools/verifier/decide/Decide.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace svefold::verify {

/// With no bound given, loops are followed for this many iterations, and until
/// each has repeated; or until this much work is done at one length.
static constexpr unsigned EnoughIterations = 16, LoopWork = 1'500'000;
/// A case with no more iterations than this must be proved.
static constexpr unsigned ShortRun = 4;
/// In longer ones, this many of the solver's units count as one of work.
static constexpr unsigned UnitsPerWork = 4;
/// What one length may take in all, which limits the memory in use.
static constexpr uint64_t MaxWork = 40'000'000;

StringRef nameOf(Outcome O) {
  static constexpr StringLiteral Names[] = {"proved", "bounded", "undecided",
                                            "different"};
  return Names[unsigned(O)];
}

namespace {
/// The check at one length.
class Exploration {
public:
  Exploration(Function &Old, Function &New, const Question &Q, Solver &Z,
              Flows &Order, const Deadline &End, unsigned Length)
      : Old(Old), New(New), Z(Z), S{T, Q, Order, End, Old, Length / 128} {
    T.Context = &Old.getContext();
  }
  Verdict run();
  /// Why the old function is undefined on every input, if it plainly is.
  const char *AlwaysUndefined = nullptr;

private:
  /// Nothing if the case is split, is empty or is too long to run.
  std::optional<Verdict> attempt(Case &C, uint64_t WorkLimit);
  void examine(Case C, uint64_t WorkLimit);
  bool isDeepEnough(const Case &C) const;
  void tryLongerRuns();
  /// Words for some inputs that no case left out has; empty if there are none.
  std::string bound() const;

  Function &Old, &New;
  Solver &Z;
  Terms T;
  Setting S;
  /// By their iterations.
  std::multimap<unsigned, Case> Waiting;
  std::vector<Case> LeftOut;
  /// The most runs of each loop's header in a case that is decided.
  DenseMap<const BasicBlock *, unsigned> Visits;
  unsigned Latitude = 0;
  bool HasTags = false, HasSplit = false, HasRun = false, HasProof = false;
  /// A long case was too hard, so the bound lies before it.
  bool IsPastReach = false;
  Verdict Made;
};
} // namespace

bool Exploration::isDeepEnough(const Case &C) const {
  if (S.Q.Iterations)
    return C.Iterations > *S.Q.Iterations;
  return C.Iterations > EnoughIterations * std::min(1., S.Q.Effort) &&
         all_of(S.Order.Headers, [&](const BasicBlock *Header) {
           return Visits.lookup(Header) > 2;
         });
}

std::optional<Verdict> Exploration::attempt(Case &C, uint64_t WorkLimit) {
  CaseGuide Path(S, Z, C, New);
  Machine Before(S, Path, /*IsOld=*/true, WorkLimit),
      After(S, Path, /*IsOld=*/false, WorkLimit);
  // One count may run for ever, as in `while (n -= 16)`. It must not starve
  // the others, so a long run is put off.
  if (HasSplit)
    Before.MaxIterations = SaturatingMultiplyAdd(C.Iterations, 4U, 64U);
  bool OldEnds = Before.run(Old, Path.Arguments);
  C.Iterations = std::max(C.Iterations, Before.Iterations);
  for (auto [When, Cause] : Before.Did.Undefined)
    if (OldEnds && When->isTrue()) {
      AlwaysUndefined = HasSplit ? nullptr : Cause;
      return Verdict();
    }
  After.Old = &Before;
  if (!OldEnds || !After.run(New, Path.Arguments)) {
    const Machine &Stopped = OldEnds ? After : Before;
    if (!Stopped.Failure.empty())
      return Verdict{Outcome::Undecided, "it cannot model " + Stopped.Failure};
    if (Stopped.IsSpent && After.Iterations > 1024 * (C.Iterations + 4))
      return Verdict{Outcome::Undecided, "the new function may never end"};
    bool IsPutOff =
        Before.Iterations > Before.MaxIterations && Path.Parts.empty();
    if (Stopped.IsSpent ||
        (IsPutOff && HasRun && S.Q.Iterations && isDeepEnough(C)))
      LeftOut.push_back(C);
    else if (IsPutOff)
      Waiting.emplace(C.Iterations, C);
    HasSplit = true;
    for (Case &Part : Path.Parts) {
      Part.Iterations = C.Iterations;
      bool IsShort = &Part == &Path.Parts.front() && Part.Sides == C.Sides;
      if (isDeepEnough(Part) && !IsShort)
        LeftOut.push_back(std::move(Part));
      else
        Waiting.emplace(C.Iterations, std::move(Part));
    }
    return std::nullopt;
  }

  for (const Machine *Ran : {&Before, &After})
    for (auto [Header, Count] : Ran->Visits)
      Visits[Header] = std::max(Visits[Header], Count);
  HasRun = true;
  Latitude = Before.Did.Latitude;
  HasTags = any_of(Before.Did.Tags,
                   [](const AccessTags &A) { return bool(A.Nodes); });
  Pair Both{Path.Arguments, std::move(Before.Did), std::move(After.Did),
            Path.Assumed, Path.Fields};
  for (auto [Mine, Theirs] : zip(Old.args(), New.args()))
    if (Mine.hasNoAliasAttr() || Theirs.hasNoAliasAttr())
      (Mine.hasNoAliasAttr() ? Both.Restricted : Both.NewlyRestricted)
          .push_back(Mine.getArgNo() + 1);
  return decide({T, Z, S.Q, S.End,
                 Made.Result == Outcome::Undecided || IsPastReach,
                 C.Iterations > ShortRun},
                Both);
}

void Exploration::examine(Case C, uint64_t WorkLimit) {
  unsigned Units = Z.unitsSpent();
  std::optional<Verdict> Own = attempt(C, WorkLimit);
  // What the flags and the metadata allow is tried only where it is needed.
  for (auto [Option, MayHelp] :
       {std::pair(&S.SplitsFused,
                  bool(Latitude & FastMathFlags::AllowContract)),
        std::pair(&S.UsesTags, HasTags)})
    if (Own && Own->Result == Outcome::Undecided && MayHelp && !*Option &&
        Made.Result != Outcome::Undecided && !IsPastReach) {
      *Option = true;
      Made.Tried += Own->Tried;
      Own = attempt(C, WorkLimit);
    }
  if (C.Iterations > ShortRun)
    T.Work += (Z.unitsSpent() - Units) / UnitsPerWork;
  if (!Own)
    return;
  Made.Tried += Own->Tried;
  HasProof |= Own->Result == Outcome::Proved;
  if (Own->Result == Outcome::Undecided && C.Iterations > ShortRun &&
      (Own->Detail == OutOfBudget || IsPastReach) && HasProof) {
    IsPastReach = true;
    LeftOut.push_back(std::move(C));
  } else if (Own->Result > Made.Result)
    Made = {Own->Result, Own->Detail, {}, Made.Tried, Own->Found};
}

/// Looks for a difference at a few counts past the bound. It claims nothing.
void Exploration::tryLongerRuns() {
  std::vector<Case> Kept = LeftOut;
  Verdict Before = Made;
  uint64_t Limit = T.Work + LoopWork * S.Q.Effort;
  auto Breadth = [](const Case &C) {
    uint64_t Most = 0;
    for (auto &Count : C.Ranges)
      Most = std::max(Most, Count.second.Span);
    return Most;
  };
  const Case &Last = *max_element(
      Kept, [&](auto &A, auto &B) { return Breadth(A) < Breadth(B); });
  for (unsigned Bytes : {5, 17, 33, 69, 133}) {
    Case Longer;
    Longer.Bases = Last.Bases;
    Longer.Fields = Last.Fields;
    Longer.Iterations = Bytes * S.VScale;
    for (auto [Number, Values] : Last.Ranges) {
      uint64_t Count = Bytes * S.VScale + 3;
      Longer.Ranges[Number] = {
          Values.Lo + (Count > Values.Lo
                           ? std::min(Count - Values.Lo, Values.Span)
                           : 0),
          0};
    }
    bool IsNew = any_of(Longer.Ranges, [&](auto &R) {
      return R.second.Lo > Last.Ranges.at(R.first).Lo;
    });
    Made.Result = Outcome::Undecided;
    if (IsNew && T.Work < Limit)
      examine(Longer, Limit);
    if (Made.Found)
      return;
  }
  Before.Tried = Made.Tried;
  Made = Before;
  LeftOut = std::move(Kept);
}

std::string Exploration::bound() const {
  // Each case that is left out lies past one of these limits.
  std::map<std::string, uint64_t> Below;
  auto NameOf = [&](unsigned Number) {
    return Old.getArg(Number)->hasName()
               ? Old.getArg(Number)->getName().str()
               : "argument " + std::to_string(Number + 1);
  };
  unsigned Iterations = ~0U;
  for (const Case &C : LeftOut) {
    auto Largest = max_element(
        C.Ranges, [](auto &A, auto &B) { return A.second.Lo < B.second.Lo; });
    if (Largest == C.Ranges.end() || Largest->first >= Old.arg_size() ||
        Largest->second.Lo < std::max(2U, C.Iterations)) {
      Iterations = std::min(Iterations, C.Iterations);
      continue;
    }
    std::string Count = NameOf(Largest->first);
    if (auto Base = C.Bases.find(Largest->first); Base != C.Bases.end())
      Count += " - " + NameOf(Base->second);
    uint64_t &Limit = Below.try_emplace(Count, -1).first->second;
    Limit = std::min(Limit, Largest->second.Lo);
  }
  if (!Iterations || !HasRun)
    return "";
  SmallVector<std::string, 2> Limits;
  for (auto &[Count, Limit] : Below)
    Limits.push_back(formatv("0 <= {0} <= {1}", Count, Limit - 1));
  if (Iterations != ~0U)
    Limits.push_back(formatv("up to {0} repeats of loops", Iterations - 1));
  return join(Limits, " and ");
}

Verdict Exploration::run() {
  uint64_t Budget = S.Q.Iterations
                        ? MaxWork
                        : std::min<double>(MaxWork, LoopWork * S.Q.Effort);
  examine({}, std::min<double>(MaxWork, MaxWork * S.Q.Effort / 4));
  Budget += T.Work;
  while (!Waiting.empty() && !Made.Found && T.Work < Budget &&
         !S.End.isPast()) {
    Case Next = std::move(Waiting.extract(Waiting.begin()).mapped());
    examine(std::move(Next), Budget + Budget / 2);
  }
  append_range(LeftOut, make_second_range(Waiting));
  if (LeftOut.empty() || Made.Found)
    return Made;
  if (S.Q.Refutes)
    tryLongerRuns();
  if (Made.Result == Outcome::Proved) {
    Made.Detail = bound();
    Made.Result = Made.Detail.empty() ? Outcome::Undecided : Outcome::Bounded;
    if (Made.Detail.empty())
      Made.Detail = "it has too many paths or steps for the budget";
  }
  return Made;
}

Checker::Checker() : Proofs(std::make_unique<Solver>()) {}
Checker::~Checker() = default;

Verdict Checker::check(Function &Old, Function &New, const Question &Q) {
  assert(Old.getFunctionType() == New.getFunctionType() &&
         "they take the same inputs");
  std::vector<unsigned> Lengths = Q.Lengths;
  if (Attribute Allowed = Old.getFnAttribute(Attribute::VScaleRange);
      Allowed.isValid())
    erase_if(Lengths, [&](unsigned Bits) {
      return Bits / 128 < Allowed.getVScaleRangeMin() ||
             Bits / 128 > Allowed.getVScaleRangeMax().value_or(16);
    });
  if (Lengths.empty())
    return {Outcome::Undecided, "it is compiled for other vector lengths"};

  Deadline End(Q.Seconds);
  Flows Order;
  Verdict Whole;
  MapVector<StringRef, std::vector<unsigned>> Bounds;
  BumpPtrAllocator Texts;
  size_t Vacuous = 0;
  for (auto [Index, Length] : enumerate(Lengths)) {
    // Time is kept for the later lengths, at which tests may find more.
    Deadline Share(End.left() / (Index + 1 == Lengths.size() ? 1 : 2));
    Exploration At(Old, New, Q, *Proofs, Order, Share, Length);
    Verdict Own = At.run();
    // A proof about no input at all would mislead.
    Vacuous += At.AlwaysUndefined != nullptr;
    if (Vacuous == Lengths.size() && !Q.TrustsAnnotations)
      return {Outcome::Undecided,
              formatv("the old function is undefined on every input: {0}",
                      At.AlwaysUndefined)};
    Whole.Tried += Own.Tried;
    if (Own.Found) {
      Own.Found->Length = Length;
      return {Outcome::Different, "", Whole.Lengths, Whole.Tried, Own.Found};
    }
    if (Own.Result == Outcome::Bounded)
      Bounds[StringRef(Own.Detail).copy(Texts)].push_back(Length);
    if (Own.Result != Outcome::Undecided)
      Whole.Lengths.push_back(Length);
    else if (Whole.Result != Outcome::Undecided)
      Whole.Detail = Share.isPast() ? "the time ran out" : Own.Detail;
    Whole.Result = std::max(Whole.Result, Own.Result);
    if (Whole.Result == Outcome::Undecided && !Q.Refutes)
      break;
  }
  ListSeparator Between("; ");
  for (auto &[Limits, At] : Bounds)
    Whole.Bound += formatv("{0}{1} at {2:$[, ]} bits", StringRef(Between),
                           Limits, iterator_range(At));
  return Whole;
}

} // namespace svefold::verify
