// The back end selects a rotate as an `xar` with a zero from Neon, which is
// illegal in streaming mode. The two shifts are kept apart there.
//
// Needed by: LLVM 22.1
// Reproducers: rotate_in_streaming_mode.c

#include "intrinsics/Evaluate.h"
#include "intrinsics/Operation.h"
#include "intrinsics/Target.h"
#include "workarounds/Barrier.h"
#include "workarounds/Workaround.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

static constexpr StringLiteral Purpose = "svefold.rotate";

static void splitRotate(Instruction &I) {
  if (!I.getType()->isScalableTy() || !canHide(I.getType()))
    return;
  IRBuilder<> B(&I);
  unsigned Bits = I.getType()->getScalarSizeInBits();
  Value *X;
  const APInt *Amount;
  if (match(&I,
            m_CombineOr(m_FShl(m_Value(X), m_Deferred(X), m_APInt(Amount)),
                        m_FShr(m_Value(X), m_Deferred(X), m_APInt(Amount))))) {
    I.setOperand(1, hide(B, X, Purpose));
    return;
  }
  std::optional<Operation> Left = matchOperation(&I, RowId::Lsl);
  Lane By = Left ? splatBits(Left->Operands[1]) : std::nullopt;
  if (By && isa<Instruction, Argument>(Left->Operands[0]) &&
      any_of(Left->Operands[0]->users(), [&](User *U) {
        std::optional<Operation> Right = matchOperation(U, RowId::Lsr);
        return Right && splatBits(Right->Operands[1]) == Bits - *By;
      }))
    I.replaceUsesOfWith(Left->Operands[0], hide(B, Left->Operands[0], Purpose));
}

namespace {
struct StreamingRotate final : Workaround {
  void close(Function &F) const override {
    if (Target(F).MayStream)
      for_each(instructions(F), splitRotate);
  }
};
} // namespace

SVEFOLD_WORKAROUND(StreamingRotate);

} // namespace svefold
