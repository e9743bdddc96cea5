#include "workarounds/Guards.h"
#include "llvm/ADT/Any.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Analysis/LazyCallGraph.h"

using namespace llvm;

namespace svefold {

/// The defined functions of the unit that a pass is about to run on, if \p W is
/// for their target.
static SmallVector<Function *, 1> functionsOf(const Any &Unit,
                                              const Workaround &W) {
  SmallVector<Function *, 1> Functions;
  auto Add = [&](const Function &F) {
    if (!F.isDeclaration() &&
        (W.guardsHost() || F.getParent()->getTargetTriple().isAArch64()))
      Functions.push_back(const_cast<Function *>(&F));
  };
  if (const auto *F = any_cast<const Function *>(&Unit))
    Add(**F);
  else if (const auto *M = any_cast<const Module *>(&Unit))
    for_each(**M, Add);
  else if (const auto *Group = any_cast<const LazyCallGraph::SCC *>(&Unit))
    for (const LazyCallGraph::Node &Member : **Group)
      Add(Member.getFunction());
  return Functions;
}

namespace {
struct Guarding {
  StringMap<Workarounds> ByPass;
  /// Guarded passes hold no others, so one list serves.
  SmallVector<Workaround::Afterwards> Pending;

  ArrayRef<const Workaround *> of(StringRef Pass) const {
    auto Found = ByPass.find(Pass);
    return Found == ByPass.end() ? ArrayRef<const Workaround *>()
                                 : ArrayRef(Found->second);
  }
};
} // namespace

void Guards::raise(const Workarounds &Active) const {
  PassInstrumentationCallbacks *Callbacks = std::exchange(*Unguarded, nullptr);
  if (!Callbacks)
    return;
  auto State = std::make_shared<Guarding>();
  for (const Workaround *W : Active)
    for (StringRef Pass : W->guardedPasses())
      State->ByPass[Pass].push_back(W);

  Callbacks->registerShouldRunOptionalPassCallback(
      [State](StringRef Pass, const Any &Unit) {
        return none_of(State->of(Pass), [&](const Workaround *W) {
          return any_of(functionsOf(Unit, *W),
                        [W](Function *F) { return W->skipsPass(*F); });
        });
      });
  Callbacks->registerBeforeNonSkippedPassCallback(
      [State](StringRef Pass, const Any &Unit) {
        for (const Workaround *W : State->of(Pass))
          for (Function *F : functionsOf(Unit, *W))
            if (Workaround::Afterwards Next = W->beforePass(*F))
              State->Pending.push_back(std::move(Next));
      });
  Callbacks->registerAfterPassCallback(
      [State](StringRef, const Any &, const PreservedAnalyses &) {
        while (!State->Pending.empty())
          State->Pending.pop_back_val()();
      },
      /*ToFront=*/true);
}

} // namespace svefold
