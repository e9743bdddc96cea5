#include "tools/svefold/explain/Verdict.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace svefold {

std::optional<std::pair<double, double>> Verdict::cycles() const {
  if (!StockIterations || !Stock->Cycles || !Folded->Cycles)
    return std::nullopt;
  return std::pair(*Stock->Cycles * StockIterations,
                   *Folded->Cycles * FoldedIterations);
}

std::string Verdict::text() const {
  if (!Stock || !Folded)
    return Stock ? "only stock has a loop here"
                 : "only SVEFold has a loop here";
  if (!Stock->Cycles || !Folded->Cycles)
    return "no verdict: " + (Stock->Cycles ? Folded : Stock)->WhyNoCycles;
  if (!cycles())
    return "no verdict: the work of an iteration is not known";
  auto [Old, New] = *cycles();
  double Ratio = std::max(Old, New) / std::min(Old, New);
  std::string Outcome = Ratio < 1.02 ? "no change"
                                     : formatv("{0:F2}x {1}", Ratio,
                                               New < Old ? "faster" : "slower")
                                           .str();
  std::string Text = formatv("{0}, {1:F1} -> {2:F1} cycles for the same work",
                             Outcome, Old, New);
  if (OfSlowest)
    Text += ", in the slowest version of each";
  if (Stock->IsElsewhere || Folded->IsElsewhere)
    Text += formatv(" ({0}'s is in another function)",
                    Stock->IsElsewhere ? "stock" : "SVEFold");
  return Text;
}

static bool calls(const AssemblyFunction &Caller, StringRef Callee) {
  return any_of(Caller.Lines, [&](const AssemblyLine &Line) {
    return StringRef(Line.Text).rsplit(' ').second == Callee;
  });
}

void borrowLoops(const AssemblyFunction &Own, AssemblyFunction &Theirs,
                 ArrayRef<AssemblyFunction> Functions) {
  for (const AssemblyLoop &Wanted : Own.Loops) {
    StringRef Origin = Wanted.Source.Origin;
    if (!Wanted.Source.Line || any_of(Theirs.Loops, [&](const AssemblyLoop &L) {
          return L.Source.Origin == Origin;
        }))
      continue;
    // Of several inlined copies, the first stands for all.
    std::optional<StringRef> Chosen;
    for (const AssemblyFunction &F : Functions)
      for (const AssemblyLoop &L : F.Loops) {
        StringRef Other = L.Source.Origin;
        if (!L.Source.Line || Other != Chosen.value_or(Other) ||
            !(Origin.starts_with(Other) || Other.starts_with(Origin)) ||
            !(Theirs.Lines.empty() || calls(Theirs, F.Name)))
          continue;
        Chosen = Other;
        AssemblyLoop &Copy = Theirs.Loops.emplace_back(L);
        Copy.Source.Origin = Origin;
        Copy.IsElsewhere = true;
      }
  }
}

using Versions = SmallVector<const AssemblyLoop *, 2>;

/// Keeps those that do the most in an iteration: several after unswitching.
static void keepMain(Versions &Loops) {
  Versions All = Loops;
  erase_if(Loops, [&](const AssemblyLoop *L) {
    return any_of(All, [&](const AssemblyLoop *Other) {
      return Other->Source.workOver(L->Source).value_or(1) > 1;
    });
  });
}

static const AssemblyLoop &slowest(const Versions &Loops) {
  return **max_element(Loops, [](const AssemblyLoop *A, const AssemblyLoop *B) {
    return A->Cycles < B->Cycles;
  });
}

static Verdict judge(const AssemblyLoop &Stock, const AssemblyLoop &Folded) {
  Verdict V{Stock, Folded};
  std::optional<double> Ratio = Folded.Source.workOver(Stock.Source);
  // A loop that steps by its data, as strlen does, is not unrolled unless it
  // has more accesses.
  if (!Ratio && Stock.MemoryAccesses == Folded.MemoryAccesses)
    Ratio = 1;
  if (Ratio) {
    V.StockIterations = std::max(*Ratio, 1.0);
    V.FoldedIterations = std::max(1 / *Ratio, 1.0);
  }
  return V;
}

std::vector<Verdict> judgeLoops(const AssemblyFunction &Stock,
                                const AssemblyFunction &Folded) {
  MapVector<StringRef, std::pair<Versions, Versions>> ByOrigin;
  for (const AssemblyLoop &L : Stock.Loops)
    ByOrigin[L.Source.Origin].first.push_back(&L);
  for (const AssemblyLoop &L : Folded.Loops)
    ByOrigin[L.Source.Origin].second.push_back(&L);
  ByOrigin.erase("");

  std::vector<Verdict> Verdicts;
  for (auto &[Old, New] : make_second_range(ByOrigin)) {
    keepMain(Old);
    keepMain(New);
    if (New.empty()) {
      Verdicts.push_back({*Old[0], std::nullopt});
    } else if (Old.empty()) {
      Verdicts.push_back({std::nullopt, *New[0]});
    } else if (Old.size() == New.size()) {
      for (auto [Before, After] : zip_equal(Old, New))
        Verdicts.push_back(judge(*Before, *After));
    } else {
      // Nothing says which versions match, so each side shows its worst.
      Verdicts.push_back(judge(slowest(Old), slowest(New)));
      Verdicts.back().OfSlowest = true;
    }
  }
  return Verdicts;
}

} // namespace svefold
