// Folds that need only an opaque intrinsic's predicate, and not its meaning.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "intrinsics/Evaluate.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace svefold {

/// The row of \p I, if it is an opaque call whose predicate is all \p Active.
static const OpaqueRow *withUniformPredicate(Instruction &I, bool Active) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  const OpaqueRow *R = Call ? opaqueRowOf(Call->getIntrinsicID()) : nullptr;
  if (!R || R->Inactive == InactiveLanes::None || Call->isStrictFP())
    return nullptr;
  Lane Predicate = splatBits(Call->getArgOperand(R->Layout.find('p')));
  return Predicate == uint64_t(Active) ? R : nullptr;
}

static Value *noLaneActive(Site &At) {
  const OpaqueRow *R = withUniformPredicate(At.Inst, false);
  Type *Ty = At.Inst.getType();
  if (!R)
    return nullptr;
  if (Ty->isVoidTy())
    return At.erased();
  if (R->Inactive == InactiveLanes::Kept)
    return At.Inst.getOperand(R->Layout.find_first_not_of('p'));
  return R->Inactive == InactiveLanes::Zero ? Constant::getNullValue(Ty)
                                            : UndefValue::get(Ty);
}

static Value *allLanesActive(Site &At) {
  const OpaqueRow *R = withUniformPredicate(At.Inst, true);
  if (!R || R->Inactive != InactiveLanes::Kept)
    return nullptr;
  Type *Ty = At.Inst.getType();
  SmallVector<Value *, 4> Args(cast<CallBase>(At.Inst).args());
  if (R->Layout.front() == 'i')
    Args.front() = UndefValue::get(Ty);
  return At.B.CreateIntrinsic(Ty, R->Unmerged, Args);
}

ArrayRef<Fold> opaqueFolds() {
  static const Fold Folds[] = {
      {{"opaque_no_lane", "lanes", "opaque(none, ...) -> its inactive lanes"},
       noLaneActive},
      {{"opaque_all_lanes", "lanes",
        "opaque_m(all, ...) -> opaque_x(all, ...)"},
       allLanesActive},
  };
  return Folds;
}

} // namespace svefold
