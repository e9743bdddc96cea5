#include "tools/finder/Harvest.h"
#include "combine/idioms/Cuts.h"
#include "intrinsics/analysis/Demand.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace svefold::finder {

using Node = Expression::Node;

double Specimen::frequency() const {
  double Sum = 0;
  for (const Occurrence &Each : Occurrences)
    Sum += Each.Frequency;
  return Sum;
}

unsigned workOf(const Expression &E, unsigned Root) {
  std::vector<bool> Needed(Root + 1);
  Needed[Root] = true;
  unsigned Work = 0;
  for (unsigned Index = Root + 1; Index--;) {
    if (!Needed[Index] || E[Index].Kind != Node::Row)
      continue;
    Work += row(RowId(E[Index].Value)).Cost;
    for (unsigned Arg : E[Index].Args)
      Needed[Arg] = true;
  }
  return Work;
}

/// Whether a pattern can spell \p Part, and all of it would go.
static bool fitsPattern(const Cut &Part) {
  size_t Operations = 0;
  for (const Node &N : Part.Computes.Nodes) {
    if (N.Kind == Node::Known || N.Kind == Node::Primitive ||
        (N.Kind == Node::Leaf && N.Ty.isPredicate()) ||
        (N.Kind == Node::Row && !row(RowId(N.Value)).Cost))
      return false;
    Operations += N.Kind == Node::Row;
  }
  return Operations == Part.Dying.size() && Operations > 1 &&
         Operations <= Harvest::MaxOperations;
}

static std::string placeOf(const Cut &Part, StringRef File) {
  for (const Instruction *I : Part.Dying)
    if (const DILocation *At = I->getDebugLoc(); At && At->getLine())
      return (At->getFilename() + ":" + Twine(At->getLine())).str();
  return File.str();
}

void Harvest::add(Function &F, StringRef File) {
  Target Machine(F);
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  BranchProbabilityInfo Branches(F, Loops);
  BlockFrequencyInfo Frequencies(F, Branches, Loops);
  DenseMap<Instruction *, unsigned> Numbers;
  for (Instruction &I : instructions(F)) {
    Numbers[&I] = NumInstructions++;
    std::optional<Operation> Op = matchOperation(&I);
    if (!Op || !Op->Ty->isVectorTy() ||
        !Dominators.isReachableFromEntry(I.getParent()))
      continue;
    double Frequency =
        double(Frequencies.getBlockFreq(I.getParent()).getFrequency()) /
        double(Frequencies.getEntryFreq().getFrequency());
    Value *Lanes = Op->Predicate ? Op->Predicate : demandedLanes(I);
    Cuts(I, Lanes, Machine).forEach({2, false}, [&](Cut &Part) {
      if (!fitsPattern(Part))
        return false;
      for (Expression::LeafInfo &Leaf : Part.Computes.Leaves)
        Leaf.Holds = {};
      bool HasSVE2 = Machine.has(Extension::SVE2);
      SmallString<128> Key;
      Key.push_back(char(HasSVE2 << 1 | Machine.MayStream));
      Part.Computes.describe(Key);
      auto [It, IsNew] = Known.try_emplace(Key, Specimens.size());
      if (IsNew)
        Specimens.push_back({Part.Computes, HasSVE2, Machine.MayStream});
      Occurrence Here{placeOf(Part, File), demangle(F.getName()), Frequency,
                      Loops.getLoopFor(I.getParent()) != nullptr};
      for (Instruction *Each : Part.Dying)
        Here.Instructions.push_back(Numbers.lookup(Each));
      Specimens[It->second].Occurrences.push_back(std::move(Here));
      return false;
    });
  }
}

void Harvest::add(Module &M, StringRef File) {
  for (Function &F : M)
    if (!F.isDeclaration() && usesSVE(F))
      add(F, File);
}

std::vector<Specimen> Harvest::take() {
  std::vector<std::pair<double, size_t>> Order;
  for (auto [Index, Each] : enumerate(Specimens))
    Order.emplace_back(-Each.frequency(), Index);
  sort(Order);
  std::vector<Specimen> Sorted;
  for (size_t Index : make_second_range(Order))
    Sorted.push_back(std::move(Specimens[Index]));
  return Sorted;
}

} // namespace svefold::finder
