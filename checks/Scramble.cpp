#include "checks/UnspecifiedLanes.h"
#include "intrinsics/Names.h"
#include "intrinsics/analysis/Predicates.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace svefold {

Value *predicateOfXForm(const CallBase &Call) {
  StringRef Name = sveName(&Call);
  if (Name.empty() || Call.arg_size() < 2 || !Call.getType()->isVectorTy() ||
      isPredicate(&Call))
    return nullptr;
  Value *First = Call.getArgOperand(0), *Second = Call.getArgOperand(1);
  if (Name.ends_with(".u") && isPredicate(First))
    return First;
  // A unary `_x` form merges into an undefined value.
  if (isa<UndefValue>(First) && First->getType() == Call.getType() &&
      isPredicate(Second))
    return Second;
  return nullptr;
}

/// Large values of both signs that differ from lane to lane, so that they show
/// in a sum, a minimum and a maximum alike.
static Value *junk(IRBuilder<> &B, VectorType *Ty) {
  VectorType *Integers = VectorType::getInteger(Ty);
  unsigned Width = Ty->getScalarSizeInBits();
  constexpr uint64_t GoldenRatio = 0x9E3779B97F4A7C15;
  Value *Step = ConstantInt::get(Integers, GoldenRatio >> (64 - Width) | 1);
  Value *Bits =
      B.CreateAdd(B.CreateMul(B.CreateStepVector(Integers), Step), Step);
  if (!Ty->isFPOrFPVectorTy())
    return Bits;

  const fltSemantics &Format = Ty->getScalarType()->getFltSemantics();
  APFloat Large = scalbn(APFloat::getOne(Format),
                         std::min(APFloat::semanticsMaxExponent(Format), 60),
                         RoundingMode::TowardZero);
  Bits = B.CreateAnd(Bits, ~APFloat::getInf(Format).bitcastToAPInt());
  return B.CreateBitCast(B.CreateOr(Bits, Large.bitcastToAPInt()), Ty);
}

PreservedAnalyses ScramblePass::run(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      auto *Call = dyn_cast<CallInst>(&I);
      Value *Predicate = Call ? predicateOfXForm(*Call) : nullptr;
      if (!Predicate)
        continue;
      Changed = true;
      IRBuilder<> B(Call);
      Value *Junk = junk(B, cast<VectorType>(Call->getType()));
      if (Predicate != Call->getArgOperand(0)) {
        Call->setArgOperand(0, Junk);
        continue;
      }
      Instruction *Copy = B.Insert(Call->clone());
      Call->replaceAllUsesWith(B.CreateSelect(Predicate, Copy, Junk));
      Call->eraseFromParent();
    }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace svefold
