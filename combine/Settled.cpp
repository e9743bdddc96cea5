#include "combine/Settled.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace svefold {

/// How many operands deep a site's shape reaches.
static constexpr unsigned Reach = 3;

namespace {
struct SettledAnalysis : AnalysisInfoMixin<SettledAnalysis> {
  struct Result {
    DenseSet<uint64_t> Shapes;
    /// Code that another pass has changed has another shape.
    bool invalidate(Function &, const PreservedAnalyses &,
                    FunctionAnalysisManager::Invalidator &) {
      return false;
    }
  };
  Result run(Function &, FunctionAnalysisManager &) { return {}; }
  static inline AnalysisKey Key;
};
} // namespace

static DenseSet<uint64_t> &settledIn(Function &F, FunctionAnalysisManager &AM) {
  AM.registerPass([] { return SettledAnalysis(); });
  return AM.getResult<SettledAnalysis>(F).Shapes;
}

/// Constants and callees are part of it, and which operands are the same.
static hash_code ownShape(const Instruction &I) {
  hash_code Shape = hash_combine(I.getOpcode(), I.getType(), I.hasOneUse(),
                                 I.getRawSubclassOptionalData());
  if (isa<PHINode>(I))
    return Shape;
  for (const Value *Operand : I.operand_values())
    Shape = hash_combine(Shape, isa<Instruction>(Operand) ? nullptr : Operand,
                         find(I.operands(), Operand) - I.op_begin());
  return Shape;
}

static SmallVector<uint64_t, 0> shapesOf(ArrayRef<Instruction *> Sites) {
  DenseMap<const Value *, unsigned> Places(Sites.size());
  SmallVector<uint64_t, 0> Shapes;
  for (Instruction *I : Sites) {
    Places[I] = Shapes.size();
    Shapes.push_back(ownShape(*I));
  }
  SmallVector<std::pair<unsigned, unsigned>, 0> Uses;
  for (auto [Place, I] : enumerate(Sites))
    for (const Value *Operand : I->operand_values())
      if (auto Found = Places.find(Operand); Found != Places.end())
        Uses.emplace_back(Place, Found->second);
  for (unsigned Step = 0; Step < Reach; ++Step) {
    SmallVector<uint64_t, 0> Wider = Shapes;
    for (auto [User, Used] : Uses)
      Wider[User] = hash_combine(Wider[User], Shapes[Used]);
    // Users decide which lanes are seen.
    for (auto [User, Used] : Uses)
      if (!Step && Sites[Used]->hasOneUse())
        Wider[Used] += Shapes[User];
    Shapes = std::move(Wider);
  }
  // A DenseSet keeps the two greatest keys for itself.
  for (uint64_t &Shape : Shapes)
    Shape >>= 1;
  return Shapes;
}

void dropSettled(SmallVectorImpl<Instruction *> &Sites,
                 FunctionAnalysisManager &AM) {
  const DenseSet<uint64_t> &Known = settledIn(*Sites[0]->getFunction(), AM);
  if (Known.empty())
    return;
  for (auto [I, Shape] : zip(Sites, shapesOf(Sites)))
    if (Known.contains(Shape))
      I = nullptr;
  erase(Sites, nullptr);
}

void settle(ArrayRef<Instruction *> Sites, FunctionAnalysisManager &AM) {
  if (!Sites.empty())
    settledIn(*Sites[0]->getFunction(), AM) =
        DenseSet<uint64_t>(from_range, shapesOf(Sites));
}

} // namespace svefold
