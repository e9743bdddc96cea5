// Reads a reduction's step and identity from its row.

#include "combine/folds/Reduction.h"
#include "intrinsics/analysis/Masks.h"

using namespace llvm;

namespace svefold {

Constant *Reduction::identity() const {
  Program Value = Program::forTerm(*Kind->Identity, element(), {});
  return constantOf(element(), *evaluate(Value, {}, 1)->front());
}

Value *Reduction::ofOneLane(IRBuilderBase &B, Value *Lane) const {
  if (isSum())
    return B.CreateIntCast(Lane, Inst->getType(), Kind->Signed);
  if (isFloatSum())
    return B.CreateFAdd(Start ? Start : identity(), Lane);
  return Lane;
}

Value *Reduction::of(Site &At, Value *Active, Value *Other) const {
  SmallVector<Value *, 3> Operands{maskOrAll(Active, Other->getType()), Other};
  if (Start)
    Operands.insert(Operands.begin() + 1, Start);
  return At.build(Kind->Id, Inst->getType(), Operands);
}

std::optional<Reduction> asReduction(const std::optional<Operation> &Op,
                                     const Target &T) {
  if (!Op || !Op->Kind->Reduces || (Op->isFloatArithmetic() && !T.DefaultFloat))
    return std::nullopt;
  Value *Mask = Op->Operands.front();
  return Reduction{Op->Kind, Op->Inst, splatBits(Mask) == 1U ? nullptr : Mask,
                   Op->Operands.back(),
                   Op->Operands.size() == 3 ? Op->Operands[1] : nullptr};
}

} // namespace svefold
